"""The result of `train`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from oddsmith.core.frames import Columns
from oddsmith.core.judge import Mistake
from oddsmith.core.pages import ChartCells
from oddsmith.core.storage.records import Json
from oddsmith.workbench.results.base import VIEWS, GameResult, flat_columns
from oddsmith.workbench.results.scores import Grade, Score, SeatResult

CurvePoint = dict[str, float]  # n and seconds, the score then, and any figures of the method's own


def comparable_points(curve: Sequence[CurvePoint]) -> list[CurvePoint]:
    """A run that was begun without a judge, and resumed with one, has regrets only from then on."""
    return [point for point in curve if "regret" in point] or list(curve)


def regret_interval(point: CurvePoint) -> float:
    return point.get("regret_ci95", point.get("ci95", 0.0))


@dataclass(kw_only=True)
class Training(GameResult):
    """It also has the attributes of its score: those of a `Grade` and of a `SeatResult`, as far as it has each."""

    method: str
    settings: Json
    seed: int
    out: str | None
    n: int
    unit: str  # what `n` counts
    resumed_from: int
    seconds: float
    stopped: str  # why
    curve: list[CurvePoint] = field(repr=False)
    _score: Score
    _floor: float | None = field(default=None, repr=False)
    _seats: int = 1

    view = f"{VIEWS}:show_training"

    @property
    def floor(self) -> float | None:
        """The best chart's regret, below which no table's curve can go."""
        return self._floor

    def main_columns(self) -> Columns:
        return flat_columns(self.curve)

    def to_dict(self) -> Json:
        return self._score.to_dict() | super().to_dict()

    @property
    def score(self) -> Score:
        return self._score

    @property
    def seats(self) -> int:
        return self._seats

    @property
    def player(self) -> str:
        return self._score.player

    @property
    def ev(self) -> float:
        return self._score.ev

    @property
    def ci95(self) -> float:
        return self._score.ci95

    # With a judge:

    @property
    def _grade(self) -> Grade:
        if self._score.grade is None:
            raise AttributeError(f"{self.rules} has no judge, so this training result has no grade")
        return self._score.grade

    @property
    def regret(self) -> float | None:
        return self._grade.regret

    @property
    def exact(self) -> bool:
        return self._grade.exact

    @property
    def exploitability(self) -> float | None:
        return self._grade.exploitability

    @property
    def chart_regret(self) -> float | None:
        return self._grade.chart_regret

    @property
    def chart(self) -> ChartCells | None:
        return self._grade.chart

    @property
    def notes(self) -> Sequence[str]:
        return self._grade.notes

    @property
    def mistakes(self) -> list[Mistake]:
        return self._grade.mistakes

    def chart_as_played(self) -> ChartCells | None:
        return self._grade.chart_as_played()

    # Against `random`:

    @property
    def _played(self) -> SeatResult:
        if self._score.played is None:
            raise AttributeError(f"{self.rules} is graded and not played, so this training result has no winnings")
        return self._score.played

    @property
    def sd(self) -> float:
        return self._played.sd

    @property
    def win_rate(self) -> float | None:
        return self._played.win_rate

    @property
    def wins(self) -> float:
        return self._played.wins

    @property
    def pushes(self) -> float:
        return self._played.pushes

    @property
    def losses(self) -> float:
        return self._played.losses

    @property
    def outcomes(self) -> dict[float, float] | None:
        return self._played.outcomes
