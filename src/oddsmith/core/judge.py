"""The judge's contract: what a game needs for its players to be graded against best play.

A judge is for a game of one seat, or a contest of two. It knows two things for certain: what a round is worth under
best play, and what each action is worth in a state. From those any player can be graded *by decision*: play rounds,
and add up what each choice gave away. That sum has the same mean as the player's regret. A judge that can also value
a fixed player outright grades it exactly.

In a contest, a player is graded against best play, with half of its rounds in each seat.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.frames import Columns, chart_columns
from oddsmith.core.masks import actions_in
from oddsmith.core.pages import ChartCells
from oddsmith.core.protocol import AnyEngine, Array, Engine, Game, Policy, State, writes_own
from oddsmith.core.rng import Stream
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.records import Json

NEGLIGIBLE = 1e-12


class CannotSolve(InputError):
    """The game is sound, but has no exact answer here. The message is a clause that says why."""


class TooLarge(CannotSolve):
    pass


class NotExact(InputError):
    """A fixed player is sound, but looks at more than the judge tells apart. It can still be graded by decision."""


def seats_objection(game: Game) -> str | None:
    """Why no judge can grade the game."""
    if game.seats > 2:
        return f"it has {game.seats} seats, and a judge takes one seat or a contest of two"
    if game.seats == 2 and not game.contest:
        return "its two seats are not a contest for one win"
    return None


def listing_objection(game: Game) -> str | None:
    """Why it cannot be solved by listing its states, as far as that can be told without trying."""
    if objection := seats_objection(game):
        return objection
    if game.has_secrets:
        return "it hides information, as its redraw shows"
    if writes_own(game.own_engine, "sample") and not game.lists_outcomes:
        return "it does not list its chance outcomes, since it has sample and no outcomes"
    return None


@dataclass(frozen=True)
class Mistake:
    hand: str  # the situation in which it is made
    up: str  # where a chart has columns, the column; else empty
    action: str
    best: str
    cost: float  # per round played, in initial bets
    frequency: float  # times made per round


@dataclass(frozen=True)
class ChartGrade:
    """What more can be said of a player that is a chart, or can be written as one."""

    cells: ChartCells
    regret: float  # against the best chart
    as_played: Callable[[], ChartCells]  # without the plays that it never comes to make


class Payoffs(NamedTuple):
    """All that a player may win in a round."""

    amounts: Array  # in order
    probabilities: Array

    @property
    def mean(self) -> float:
        return float(self.amounts @ self.probabilities)


@dataclass(frozen=True)
class ExactGrade:
    """Its functions are called only if someone asks."""

    ev: float
    mistakes: Callable[[], list[Mistake]] = list  # costliest first
    chart: ChartGrade | None = None
    against_random: Callable[[], Payoffs] | None = None  # with `random` in any other seat
    exploitability: Callable[[], float] | None = None  # in a contest: a half, less its share against its best response
    notes: Sequence[str] = ()


class Appraiser(Protocol):
    """A judge's values in the form that a kernel can read. It is compiled if grading by decision is to be fast."""

    def appraise(self, engine: AnyEngine, state: State, values: Array) -> int:
        """Fill `values[action]` for the legal actions. Returns what best play does."""

    def situation(self, engine: AnyEngine, state: State) -> int:
        """The number that a mistake in this state is filed under. `Judge.situation` names it."""


class Judge(ABC):
    """Write `optimum` and `action_values`. The rest have defaults, which a judge may better."""

    compiled = False  # whether its appraiser is; if not, fewer rounds are sampled by default

    def __init__(self, game: Game) -> None:
        self.game = game  # as it is graded: a subclass may keep a plainer form than it was given

    @property
    @abstractmethod
    def optimum(self) -> float:
        """What a round is worth under best play. In a contest, it is the first seat's share of the win."""

    @property
    def par(self) -> float:
        """What best play is worth to a player that takes each seat in turn. Regret is what falls short of it."""
        return self.optimum if self.game.seats == 1 else 0.5

    @property
    def states(self) -> int | None:
        """How many situations there are to decide in, if the judge lists them."""
        return None

    @abstractmethod
    def action_values(self, state: State) -> Array:
        """[action] what each legal action is worth to the mover, with best play after it.

        The values may depend only on what the mover can see.
        """

    def exact_grade(self, bot: Bot) -> ExactGrade | None:
        """None for a player that has no exact value here. It is then graded by decision."""
        return None

    def best_policy(self) -> Policy:
        return _ByActionValues(self)

    def best_chart(self) -> ChartCells | None:
        """The best strategy that can be written down as a chart, in a game that has charts."""
        return None

    def best_chart_value(self) -> float | None:
        """It may fall a little short of the optimum."""
        return None

    def best_chart_regret(self) -> float | None:
        chart_value = self.best_chart_value()
        return None if chart_value is None else self.optimum - chart_value

    def best_plays(self) -> Columns:
        """Best play as a table, with a row for each situation, if the judge can list them."""
        chart = self.best_chart()
        return {} if chart is None else chart_columns(chart)

    def save_best(self, path: PathLike, title: str, identity: Json) -> None:
        """The best chart under this title, or else the best player, with the game's identity in its header."""
        raise InputError(f"{self.game.name} has no chart to save. Leave out --out.")

    def appraiser(self) -> Appraiser:
        return _ByActionValues(self)

    def situation(self, number: int) -> tuple[str, str]:
        """What an appraiser's number stands for, as a `Mistake`'s `hand` and `up`."""
        return self._situations[number], ""

    @cached_property
    def _situations(self) -> list[str]:
        return self.game.situations() or ["any"]


@dataclass(frozen=True)
class _ByActionValues:
    """Best play and its values, in plain Python."""

    judge: Judge

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        return _best_legal(engine, state, self.judge.action_values(state))

    def appraise(self, engine: Engine, state: State, values: Array) -> int:
        values[:] = self.judge.action_values(state)
        return _best_legal(engine, state, values)

    def situation(self, engine: Engine, state: State) -> int:
        return engine.table_index(state) if self.judge.game.table_size else 0


def _best_legal(engine: Engine, state: State, values: Array) -> int:
    legal = actions_in(engine.legal(state))
    return max(legal, key=lambda action: values[action])


def ranked_mistakes(mistakes: Iterable[Mistake]) -> list[Mistake]:
    """Costliest first. Those with the same names are added up into one."""
    sums: dict[tuple[str, str, str, str], tuple[float, float]] = {}
    for mistake in mistakes:
        names = (mistake.hand, mistake.up, mistake.action, mistake.best)
        cost, frequency = sums.get(names, (0.0, 0.0))
        sums[names] = (cost + float(mistake.cost), frequency + float(mistake.frequency))
    merged = [Mistake(*names, cost, frequency) for names, (cost, frequency) in sums.items() if cost > NEGLIGIBLE]
    return sorted(merged, key=lambda mistake: -mistake.cost)
