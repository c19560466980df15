"""What the workbench asks of a method that learns. A user's `Learner` is wrapped in one of these."""

from typing import ClassVar, Protocol

from oddsmith.core.executor import Executor
from oddsmith.core.pages import ChartCells
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.settings import Settings
from oddsmith.core.storage.records import Json


class Opponents(Protocol):
    """Where a method finds other players to train against."""

    @property
    def usual(self) -> str:
        """Those that suit the game, as names joined by +."""

    def policy(self, name: str, wanted_by: str) -> Policy: ...


class Trainer:
    """Learns in chunks. Where they end must not change the result, so that a run can resume."""

    settings_class: ClassVar[type[Settings]]
    unit: ClassVar[str] = "rounds"  # what `n` counts
    kind: ClassVar[str] = "table"  # of the saved player

    executor = Executor(1)
    n = 0
    finished: str | None = None  # why there is nothing more to learn, whatever the budget
    first_review = 1000  # the `n` of the learning curve's first point
    chunk_size = 1000  # of `n`: about a twentieth of a second's work
    effort = 1.0  # of its policy, as `Bot` counts it
    quick_budget = 1000  # what `compare` allows

    def __init__(self, game: Game, settings: Settings, seed: int) -> None:
        """`settings` is a `settings_class`."""

    @classmethod
    def against(cls, opponents: Opponents, game: Game, settings: Settings, seed: int) -> "Trainer":
        """How the workbench makes a trainer. Only a method that seats other players needs more than the default."""
        return cls(game, settings, seed)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        """Why the method cannot learn this game, if it cannot."""
        return None

    def learn(self, amount: int) -> None:
        """Add `amount` to `n`. With 0, only get ready: compile, but learn nothing."""
        raise NotImplementedError

    def policy(self) -> Policy:
        raise NotImplementedError

    def reason_to_stop(self) -> str | None:
        """Asked at each point of the learning curve, when no budget was given."""
        return None

    def chart(self) -> ChartCells | None:
        """The player as it was written down, for a method that works on such a form."""
        return None

    def remarks(self) -> dict[str, float]:
        """Figures of its own for the learning curve."""
        return {}

    def state_values(self) -> Array | None:
        """[table index] what the trainer thinks each state is worth."""
        return None

    def saving_objection(self) -> str | None:
        """Why its player cannot be saved, if it cannot."""
        return None

    def facts(self) -> Json:
        """What a saved player needs beside its arrays."""
        return {}

    def player_arrays(self) -> dict[str, Array]:
        """Enough to play, but not to go on learning."""
        return {name: array for name, array in self.arrays().items() if name in ("actions", "value")}

    def arrays(self) -> dict[str, Array]:
        """The player, and all that is needed to go on learning."""
        raise NotImplementedError

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        raise NotImplementedError
