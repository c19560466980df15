"""What `count`, `ask` and `evolve-count` give back. It imports nothing slow, so that `ask` can answer at once."""

from dataclasses import dataclass, field
from typing import TypedDict

from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.saved_counts import SavedCount
from oddsmith.core.frames import Columns
from oddsmith.workbench.results.base import GameResult, flat_columns

VIEWS = "oddsmith.blackjack.count_views"


@dataclass
class AtCount:
    count: int
    rounds: int
    frequency: float
    advantage: float | None  # of one spot; None where `rare`
    ci95: float | None
    variance: float | None
    bet: float
    rare: bool  # too rare to estimate


@dataclass(kw_only=True)
class CountResult(GameResult):
    system: str
    tags: dict[str, float]
    balanced: bool  # else counts are running counts, from `initial_count`
    initial_count: float
    n: int
    seed: int
    seconds: float
    win_per_round: float  # in money, like the bets
    sd_per_round: float
    ci95: float
    win_per_hour: float
    sd_per_hour: float
    average_bet: float
    advantage: float
    n0: float | None
    score: float | None
    bankroll: float
    risk_of_ruin: float
    trip_rounds: int
    trip_risk: float
    goal: float
    risk_before_goal: float
    risk: float
    bankroll_for_risk: float | None
    correlations: dict[str, float]
    effects_of_removal: dict[str, float] = field(repr=False)
    ramp: dict[int, float]  # the first and last steps stand for all counts beyond them
    by_count: list[AtCount] = field(repr=False)
    indices: list[Index] = field(repr=False)
    report: str | None = None
    rounding: str  # of the true count
    estimate: str  # of the decks left
    spots: dict[int, float]  # by count, as `ramp` is
    rounds_per_hour: float
    imbalance: float = 0.0  # the sum of the tags over one deck
    score_ci95: float | None
    n0_ci95: float | None  # None while the win's interval includes zero
    model_score: float | None  # of the same bets
    certainty_equivalent: float  # the sure win a round that a Kelly bettor would like as much
    risk_of_ruin_range: list[float] | None  # over the win's interval
    kelly: float | None
    max_risk: float | None
    spread: float | None
    wong: int | None  # the count to sit down at
    leave: int | None  # and to get up below, if it is another
    others: int
    side_count: str | None
    ace_weight: float  # what each ace too many adds to the running count
    warning: str | None = None
    saved: str | None = None
    _asked: SavedCount = field(repr=False, compare=False)

    view = f"{VIEWS}:show_count"

    @property
    def as_saved(self) -> SavedCount:
        return self._asked

    def main_columns(self) -> Columns:
        return flat_columns(self.by_count)


class AskedCount(CountResult):
    view = f"{VIEWS}:show_answer"


class SimulatedScore(TypedDict):
    system: str
    indices: int
    score: float
    ci95: float


class ModelledScore(TypedDict):
    system: str
    indices: int
    score: float


@dataclass(kw_only=True)
class EvolvedCount(GameResult):
    tags: dict[str, float]
    indices: list[Index] = field(repr=False)
    n: int
    seed: int
    scores: list[SimulatedScore]
    curve: list[ModelledScore] = field(repr=False)
    out: str | None
    report: str | None
    balanced: bool
    initial_count: float
    side_count: str | None
    ace_weight: float

    view = f"{VIEWS}:show_evolved_count"

    def main_columns(self) -> Columns:
        return flat_columns(self.scores)
