"""The result of `train`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from oddsmith.core.bot import ChartCells
from oddsmith.core.judge import Mistake
from oddsmith.core.storage.records import Json
from oddsmith.workbench.results.base import GameResult
from oddsmith.workbench.results.scores import Grade, Score, SeatResult

CurvePoint = dict[str, float]  # n and seconds, the score then, and any figures of the method's own


@dataclass(kw_only=True)
class Training(GameResult):
    """It also has the attributes of its score: a `Grade` where the game has a judge, and a `SeatResult` elsewhere."""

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
    _seats: int = 1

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
        if not isinstance(self._score, Grade):
            raise AttributeError(f"{self.rules} has no judge, so this training result has no grade")
        return self._score

    @property
    def regret(self) -> float | None:
        return self._grade.regret

    @property
    def exact(self) -> bool:
        return self._grade.exact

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

    # With no judge:

    @property
    def _played(self) -> SeatResult:
        if not isinstance(self._score, SeatResult):
            raise AttributeError(f"{self.rules} has a judge, so this training result was graded and not played")
        return self._score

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
