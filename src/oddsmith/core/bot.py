"""A bot is a player made ready for one game: how to make its policy, and what jobs need to know about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar, cast, runtime_checkable

from oddsmith.core.pages import ChartCells
from oddsmith.core.protocol import Array, Policy, State

Made = TypeVar("Made")
Question = tuple[object, list[int]]  # an observation, and the legal actions


@runtime_checkable
class Asked(Protocol):
    """A player that is shown an observation and never the state, as a user's own is."""

    name: str

    @property
    def fixed(self) -> bool:
        """Whether it promises always to answer alike."""

    def answer(self, questions: Sequence[Question]) -> list[int]:
        """One of the legal actions for each, in turn. They go together, since the player may be in another process."""

    def afresh(self, seat: int = 0) -> "Asked":
        """Another of its kind for that seat, which remembers nothing. One that learns has no other, and just moves."""


@dataclass(frozen=True)
class Shared(Generic[Made]):
    """Makes the same player every time. Unlike a lambda, it can be pickled with an environment that seats it."""

    player: Made

    def __call__(self) -> Made:
        return self.player


@dataclass(frozen=True)
class Bot:
    name: str
    make: Callable[[], Policy | Asked]  # each thread makes its own
    chart: ChartCells | None = None  # as written, for a player that is one
    effort: float = 1  # its work for a decision, in rounds of plain play, to size chunks and budgets
    values: Callable[[State], Array] | None = None  # its own estimate of each action
    bets: bool = False  # whether its policy varies its bet by what earlier rounds showed
    notes: Sequence[str] = ()  # how its file was understood
    is_users: bool = False  # a user's own code, so that `make` gives one that is `Asked`
    learns: bool = False  # whether `make` gives one player for the whole run, which must be played in order
    is_best: bool = False  # the judge's own best play
    least_bet: float = 1  # the money that its minimum bet stands for
    spots: int = 1  # seats that it takes, on one bankroll
    chose_ramp: bool = False  # whether Oddsmith chose its bets

    @classmethod
    def of(cls, name: str, policy: Policy, chart: ChartCells | None = None, effort: float = 1) -> "Bot":
        """For a policy with no scratch space, which threads can share."""
        return cls(name, Shared(policy), chart, effort)

    def policy(self) -> Policy:
        """`make`, for a bot that is known not to be a user's."""
        return cast(Policy, self.make())
