"""A learned chart as it really plays. Where a learner is never asked, its answer is noise, and should not be shown."""

import numpy as np

from oddsmith.blackjack.chart_codes import NEVER_MET
from oddsmith.blackjack.charts import Chart, action_for, codes_for, pair_totals
from oddsmith.blackjack.exact.best_chart import chart_strategy
from oddsmith.blackjack.exact.mistakes import compare_strategies
from oddsmith.blackjack.exact.weights import WeightedHands

RARELY = 1e-9  # times a round


def as_played(weighted: WeightedHands, chart: Chart, best: Chart) -> Chart:
    """With the rows of `best`. A cell that plays as `best` does wherever it is met has that chart's code."""
    strategy, totals = chart_strategy(weighted, chart), pair_totals(weighted.game)
    cells = compare_strategies(weighted, strategy, strategy)
    met = cells.taken.sum(axis=3) > RARELY  # [row, legal mask, up]
    shown = Chart()
    for row, best_codes in best.items():
        own_codes = chart.get(row) or chart.get(totals.get(row, row)) or dict.fromkeys(best_codes, "H")
        shown[row] = {}
        for column, up in enumerate(cells.ups):
            masks = np.flatnonzero(met[cells.rows.index(row), :, column]).tolist()
            shown[row][up] = _code_for(own_codes[up], [best_codes[up], *codes_for(row)], masks)
    return shown


def _code_for(own: str, preferred: list[str], masks: list[int]) -> str:
    """The first code that takes the same actions as its own, given each of these sets of legal ones."""
    if not masks:
        return NEVER_MET
    alike = (code for code in preferred if all(action_for(code, legal) == action_for(own, legal) for legal in masks))
    return next(alike, own)
