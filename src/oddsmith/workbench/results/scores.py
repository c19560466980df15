"""How good a player is: held against best play by a judge, or else by what it won."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from oddsmith.core.frames import Columns
from oddsmith.core.judge import Mistake
from oddsmith.core.pages import ChartCells
from oddsmith.core.storage.records import Json
from oddsmith.workbench.results.base import VIEWS, GameResult, Result, flat_columns


@dataclass(kw_only=True)
class Grade(GameResult):
    player: str
    ev: float  # in a contest, its share of wins against best play
    regret: float | None  # the best play's value less the player's; None for a player that varies its bet
    exact: bool
    ci95: float
    n: int | None = None  # rounds sampled, or if it is exact those that it learned from
    seed: int | None = None
    chart_regret: float | None = None  # the same against the best chart, for a chart or a table
    chart: ChartCells | None = field(default=None, repr=False)
    notes: Sequence[str] = field(default=(), repr=False)  # how a chart file was understood, and any caution
    _find_mistakes: Callable[[], list[Mistake]] = field(default=list, repr=False)
    _find_played: Callable[[], ChartCells] | None = field(default=None, repr=False)
    _find_exploitability: Callable[[], float] | None = field(default=None, repr=False)

    computed = ("mistakes", "exploitability")
    view = f"{VIEWS}:show_grade"

    def main_columns(self) -> Columns:
        return flat_columns(self.mistakes, Mistake)

    def chart_as_played(self) -> ChartCells | None:
        """`chart` for showing, without the plays that it never comes to make."""
        return self._find_played() if self._find_played else None

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Costliest first. A chart or table is held against the best chart, any other player against best play."""
        return self._find_mistakes()

    @cached_property
    def exploitability(self) -> float | None:
        """Of a fixed player in a contest: a half, less its share of wins against the best response to it."""
        return self._find_exploitability() if self._find_exploitability else None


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

    view = f"{VIEWS}:show_simulation"

    def main_columns(self) -> Columns:
        return flat_columns(self.players)


@dataclass(frozen=True)
class Score:
    """It has at least one of its two parts. `player`, `ev` and `ci95` are from `played`, if that is there."""

    grade: Grade | None  # against best play, where the game has a judge
    played: SeatResult | None  # against `random`

    @property
    def _first(self) -> Grade | SeatResult:
        return cast(Grade | SeatResult, self.played or self.grade)

    @property
    def player(self) -> str:
        return self._first.player

    @property
    def ev(self) -> float:
        return self._first.ev

    @property
    def ci95(self) -> float:
        return self._first.ci95

    @property
    def exact(self) -> bool:
        return self.grade is not None and self.grade.exact and self.ci95 == 0

    @property
    def win_rate(self) -> float | None:
        return self.played.win_rate if self.played else None

    def to_dict(self) -> Json:
        fields: Json = {}
        for part in filter(None, (self.grade, self.played)):
            fields |= part.to_dict()
        return fields
