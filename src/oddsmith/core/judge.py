"""The judge's contract: what a game needs for its players to be graded against best play.

A judge is for a game of one seat. It knows two things for certain: what a round is worth under best play, and what
each action is worth in a state. From those any player can be graded *by decision*: play rounds, and add up what each
choice gave away. That sum has the same mean as the player's regret. A judge that can also value a fixed player
outright grades it exactly.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, Protocol

from oddsmith.core.bot import Bot, ChartCells
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import AnyEngine, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.core.storage.files import PathLike

NEGLIGIBLE = 1e-12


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


@dataclass(frozen=True)
class ExactGrade:
    ev: float
    mistakes: Callable[[], list[Mistake]] = list  # costliest first; it is called only if someone asks
    chart: ChartGrade | None = None


class Appraiser(Protocol):
    """A judge's values in the form that a kernel can read. It is compiled if grading by decision is to be fast."""

    def appraise(self, engine: AnyEngine, state: State, values: Array) -> int:
        """Fill `values[action]` for the legal actions. Returns what best play does."""

    def situation(self, engine: AnyEngine, state: State) -> int:
        """The place in `Judge.situations()` that a mistake in this state is filed under."""


class Judge(ABC):
    """Write `optimum` and `action_values`. The rest have defaults, which a judge may better.

    Making one must be cheap, so do the solving when it is first needed.
    """

    compiled: ClassVar[bool] = False  # whether its appraiser is; if not, fewer rounds are sampled by default

    def __init__(self, game: Game) -> None:
        self.game = game  # as it is graded: a subclass may keep a plainer form than it was given

    @property
    @abstractmethod
    def optimum(self) -> float:
        """What a round is worth under best play."""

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

    def save_best_chart(self, path: PathLike, title: str) -> None:
        raise InputError(f"{self.game.name} has no chart to save. Leave out --out.")

    def appraiser(self) -> Appraiser:
        return _ByActionValues(self)

    def situations(self) -> list[tuple[str, str]]:
        """What mistakes are filed under, each as a `Mistake`'s `hand` and `up`."""
        names = self.game.situations() or ["any"]
        return [(name, "") for name in names]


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
