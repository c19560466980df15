"""How good a player is: held against best play by a judge, or else by what it won."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from oddsmith.core.bot import ChartCells
from oddsmith.core.judge import Mistake
from oddsmith.workbench.results.base import GameResult, Result


@dataclass(kw_only=True)
class Grade(GameResult):
    player: str
    ev: float
    regret: float | None  # the best play's value less the player's; None for a player that varies its bet
    exact: bool
    ci95: float
    n: int | None = None  # rounds sampled, unless exact
    seed: int | None = None
    chart_regret: float | None = None  # the same against the best chart, for a chart or a table
    chart: ChartCells | None = field(default=None, repr=False)
    notes: Sequence[str] = field(default=(), repr=False)  # how a chart file was understood, and any caution
    _find_mistakes: Callable[[], list[Mistake]] = field(default=list, repr=False)
    _find_played: Callable[[], ChartCells] | None = field(default=None, repr=False)

    computed = ("mistakes",)

    def chart_as_played(self) -> ChartCells | None:
        """`chart` for showing, without the plays that it never comes to make."""
        return self._find_played() if self._find_played else None

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Costliest first. A chart or table is held against the best chart, any other player against best play."""
        return self._find_mistakes()


@dataclass(kw_only=True)
class SeatResult(Result):
    player: str
    ev: float  # the mean payoff
    sd: float
    ci95: float
    win_rate: float | None  # in a contest, with shared wins split
    wins: float  # the shares of rounds with a payoff above, at and below zero
    pushes: float
    losses: float
    outcomes: dict[float, float] | None  # the share of rounds that netted each amount


@dataclass(kw_only=True)
class Simulation(GameResult):
    n: int
    seed: int
    seconds: float
    players: list[SeatResult]


Score = Grade | SeatResult
