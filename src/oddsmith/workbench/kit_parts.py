"""The smaller things that a kit hands to the workbench, or is handed by it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import AnyEngine, Array, Game, State
from oddsmith.core.rounds import Round
from oddsmith.core.stats import Tally
from oddsmith.workbench.results.scores import Score
from oddsmith.workbench.results.studies import Outcome
from oddsmith.workbench.specs import PlayerSpec


class Simulator(NamedTuple):
    play: Callable[[Chunk], list[Tally]]  # what each player won in a chunk; it may be sent to a cluster
    chunk_size: int


class Scorekeeper(Protocol):
    """What a study adds up while it plays one seat's numbered deals. It is compiled if the study is to be fast."""

    def is_new_deal(self, engine: AnyEngine, state: State) -> bool:
        """Whether the coming round's luck starts afresh."""

    def stake(self, engine: AnyEngine, state: State) -> float:
        """The bet on a round that has just started."""

    def on_choice(self, engine: AnyEngine, state: State, action: int) -> float:
        """What to add for an action that is about to be taken."""

    def on_end(self, engine: AnyEngine, state: State) -> float:
        """What to add for a finished round, for a bet of one."""


Measurement = Callable[[int | None, int], Outcome]  # of a number of rounds and a seed; it may be sent to a cluster


class Measure(Protocol):
    """A study's `measure` that is one game's own."""

    def suits(self, player: PlayerSpec) -> bool: ...

    def prepare(self, game: Game, player: PlayerSpec) -> Measurement:
        """Read the player's files, and leave the work for later."""


class ExactValues(NamedTuple):
    values: dict[str, float]
    best: str
    insurance: float | None = None


class Position(Protocol):
    """What `advise` was asked about."""

    @property
    def game(self) -> Game:
        """The game that it belongs to, which a position may settle further."""

    def set_up(self, seed: int) -> Round:
        """A round that stands at the position. The seed draws whatever is hidden."""

    def exact_values(self) -> ExactValues | None:
        """None to have the values from the kit's hints."""


class Coach(Protocol):
    """It says in words what earlier rounds have shown, and what to do about it."""

    limits: tuple[float, float]  # of a bet, in money

    def before_round(self, state: State) -> str: ...

    def in_round(self, state: State) -> str:
        """For whoever is to move."""


@dataclass(frozen=True)
class Learned:
    """What one method learned, for a kit to show in a report."""

    method: str
    score: Score
    actions: Array | None = None  # [table index]; only in a report on this method alone, and if it has a table
    values: Array | None = None  # [table index] what it thinks each state is worth, likewise
