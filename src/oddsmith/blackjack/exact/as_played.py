"""A learned chart as it really plays. Where a learner is never asked, its answer is noise, and should not be shown.

A cell is met if Σ over its hands of paths × weight is more than a trace, with the chart's own paths.
"""

import numpy as np

from oddsmith.blackjack.chart_codes import NEVER_MET
from oddsmith.blackjack.charts import Chart, action_for, codes_for, pair_totals
from oddsmith.blackjack.exact.best_chart import chart_strategy
from oddsmith.blackjack.exact.mistakes import compare_strategies
from oddsmith.blackjack.exact.weights import WeightedHands

RARELY = 1e-9  # times a round


def as_played(weighted: WeightedHands, chart: Chart, best: Chart) -> Chart:
    """With the rows of `best`. A cell that plays as `best` does wherever it is met has that chart's code."""
    strategy = chart_strategy(weighted, chart)
    cells = compare_strategies(weighted, strategy, strategy)
    met = cells.taken.sum(axis=3) > RARELY  # [row, legal mask, up]
    total_of_pair = pair_totals(weighted.game)
    shown = Chart()
    for row, best_codes in best.items():
        # A pair with no row plays as its total, and a total with no row is one that always hits.
        own_codes = chart.get(row) or chart.get(total_of_pair.get(row, row)) or dict.fromkeys(best_codes, "H")
        met_in_row = met[cells.rows.index(row)]
        shown[row] = {}
        for column, up in enumerate(cells.ups):
            masks = np.flatnonzero(met_in_row[:, column]).tolist()
            shown[row][up] = _code_to_show(own_codes[up], [best_codes[up], *codes_for(row)], masks)
    return shown


def _code_to_show(own: str, preferred: list[str], masks: list[int]) -> str:
    """The first preferred code that takes the same actions as its own, given each of these sets of legal ones."""
    if not masks:
        return NEVER_MET
    for code in preferred:
        if all(action_for(code, legal) == action_for(own, legal) for legal in masks):
            return code
    return own
