"""The result of `compare`."""

from dataclasses import dataclass, field

from oddsmith.core.frames import Columns
from oddsmith.workbench.results.base import VIEWS, GameResult, Result, flat_columns
from oddsmith.workbench.results.scores import Grade, Score
from oddsmith.workbench.results.training import CurvePoint


@dataclass(kw_only=True)
class Standing(Result):
    """A row of the ranked table."""

    player: str
    seconds: float  # to train it, or else to grade it
    ev: float
    ci95: float
    exact: bool = False
    regret: float | None = None  # where the game has a judge
    chart_regret: float | None = None
    win_rate: float | None = None  # in a contest
    money: float | None = None  # in a league: its mean score, and in how many games
    money_ci95: float | None = None
    games: int | None = None
    n: int | None = None  # its training budget
    unit: str | None = None
    regret_ci95: float | None = None  # in a contest, `ev` and `ci95` are of the score against `random`
    rating: float | None = None  # in a league, if it played
    rating_ci95: float | None = None

    @classmethod
    def of(cls, score: Score, seconds: float = 0.0) -> "Standing":
        row = cls(player=score.player, seconds=seconds, ev=score.ev, ci95=score.ci95)
        row.exact = score.exact
        row.win_rate = score.win_rate
        if score.grade is not None:
            row.add_grade(score.grade)
        return row

    def add_grade(self, grade: Grade) -> None:
        self.regret = grade.regret
        self.regret_ci95 = grade.ci95
        self.chart_regret = grade.chart_regret


@dataclass
class Meeting:
    player: str
    rival: str
    games: int
    ahead: float  # the share of them in which the player ended with more money, with equal money as a half
    ci95: float


@dataclass(kw_only=True)
class Comparison(GameResult):
    seed: int
    rows: list[Standing]  # best first
    meetings: list[Meeting]  # who beats whom, in a league
    report: str
    curves: dict[str, list[CurvePoint]] = field(repr=False)  # of the methods, by their rows' `player`
    _floor: float | None = field(default=None, repr=False)

    view = f"{VIEWS}:show_comparison"

    @property
    def floor(self) -> float | None:
        """The best chart's regret, below which no table's curve can go."""
        return self._floor

    def main_columns(self) -> Columns:
        return flat_columns(self.rows)
