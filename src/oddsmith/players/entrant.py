"""A player made ready for one game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from oddsmith.core.protocol import Array, Policy, State
from oddsmith.games.blackjack.charts import Chart


@dataclass(frozen=True)
class Shared:
    """Makes the same player every time. Unlike a lambda, it can be pickled with an environment that seats it."""

    player: Any

    def __call__(self) -> Any:
        return self.player


@dataclass(frozen=True)
class Entrant:
    name: str
    make: Callable[[], Any]  # a `Policy`, or a `Guest` for a user's player; each thread makes its own
    chart: Chart | None = None  # as written, for a player that is one
    effort: float = 1  # its work for a decision, in rounds of plain play, to size chunks and budgets
    values: Callable[[State], Array] | None = None  # its own estimate of each action
    bets: bool = False  # whether its policy has `stake`, and so lives off the shoe's history
    notes: Sequence[str] = ()  # how its file was understood
    is_guest: bool = False  # a user's own code
    spots: int = 1  # seats that it takes, on one bankroll
    chose_ramp: bool = False  # a counter that was given none

    @classmethod
    def of(cls, name: str, policy: Policy, chart: Chart | None = None, effort: float = 1) -> "Entrant":
        """For a policy with no scratch space, which threads can share."""
        return cls(name, Shared(policy), chart, effort)
