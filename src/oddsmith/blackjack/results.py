"""What blackjack's own jobs give back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.counting.indices import Index
from oddsmith.core.frames import Columns, chart_columns
from oddsmith.workbench.results.base import GameResult, Result, flat_columns

VIEWS = "oddsmith.blackjack.views"


@dataclass(kw_only=True)
class ReadChart(GameResult):
    chart: Chart
    notes: Sequence[str]  # how it was understood
    out: str | None

    view = f"{VIEWS}:show_chart"

    def main_columns(self) -> Columns:
        return chart_columns(self.chart)


@dataclass(kw_only=True)
class Replay(GameResult):
    net: float  # of all seats together
    nets: list[float]  # by seat
    log: list[str]

    view = f"{VIEWS}:show_replay"

    def main_columns(self) -> Columns:
        return {"event": self.log}


@dataclass(kw_only=True)
class RuleList(Result):
    tokens: dict[str, str]  # by rule
    presets: dict[str, str]
    decks: list[str]

    view = f"{VIEWS}:show_rule_list"

    def main_columns(self) -> Columns:
        return {"rule": list(self.tokens), "tokens": list(self.tokens.values())}


@dataclass
class RuleWorth:
    """A worth is None where the game that it needs cannot be solved."""

    rule: str
    words: str
    usual: bool  # whether the usual game has it too
    worth: float | None  # if it alone is brought into the usual game
    worth_here: float | None  # what this game would lose with the usual rule in its place


@dataclass(kw_only=True)
class ExplainedRules(GameResult):
    ev: float
    usual_rules: str
    usual_ev: float
    rows: list[RuleWorth]

    view = f"{VIEWS}:show_explained_rules"

    def main_columns(self) -> Columns:
        return flat_columns(self.rows)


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
    report: str | None
    rounding: str  # of the true count
    estimate: str  # of the decks left
    spots: dict[int, float]  # by count, as `ramp` is
    rounds_per_hour: float
    imbalance: float = 0.0  # the sum of the tags over one deck

    view = f"{VIEWS}:show_count"

    def main_columns(self) -> Columns:
        return flat_columns(self.by_count)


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

    view = f"{VIEWS}:show_evolved_count"

    def main_columns(self) -> Columns:
        return flat_columns(self.scores)
