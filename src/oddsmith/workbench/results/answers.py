"""The results of `solve` and `advise`."""

import copy
from dataclasses import dataclass, field

from oddsmith.core.frames import Columns
from oddsmith.core.judge import Judge
from oddsmith.core.pages import ChartCells
from oddsmith.workbench.results.base import VIEWS, GameResult


@dataclass(kw_only=True)
class Solution(GameResult):
    ev: float  # of one round under best play; in a contest, the first seat's share of the win
    out: str | None
    _judge: Judge = field(repr=False, compare=False)

    computed = ("chart_ev", "chart", "states")
    view = f"{VIEWS}:show_solution"

    def main_columns(self) -> Columns:
        return self._judge.best_plays() or super().main_columns()

    @property
    def chart(self) -> ChartCells | None:
        """None in a game that has no charts."""
        return copy.deepcopy(self._judge.best_chart())

    @property
    def chart_ev(self) -> float | None:
        return self._judge.best_chart_value()

    @property
    def states(self) -> int | None:
        """The situations to decide in, in a game that is solved by listing them."""
        return self._judge.states


@dataclass(kw_only=True)
class Advice(GameResult):
    values: dict[str, float]
    best: str
    insurance: float | None = None  # what taking it adds, where it is on offer
    player: str | None = None
    visits: dict[str, int] | None = None  # of a search
    seed: int | None = None
    tree: list[str] | None = None
    true_count: float | None = None  # at which a counter was asked

    view = f"{VIEWS}:show_advice"

    def main_columns(self) -> Columns:
        columns = {
            "action": list(self.values),
            "value": list(self.values.values()),
            "best": [action == self.best for action in self.values],
        }
        if self.visits:
            columns["visits"] = [self.visits[action] for action in self.values]
        return columns
