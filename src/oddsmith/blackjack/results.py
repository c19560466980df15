"""What blackjack's own jobs give back."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith.blackjack.charts import Chart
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
