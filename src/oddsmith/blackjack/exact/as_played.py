"""A learned chart as it really plays. Where a learner is never asked, its answer is noise, and should not be shown.

A cell is met if Σ over its hands of paths × weight is more than a trace, with the chart's own paths.
"""

import numpy as np

from oddsmith.blackjack.chart_codes import NEVER_MET, Case, action_for
from oddsmith.blackjack.charts import Chart, cells_for, codes_for
from oddsmith.blackjack.exact.best_chart import chart_strategy
from oddsmith.blackjack.exact.mistakes import compare_strategies
from oddsmith.blackjack.exact.weights import WeightedHands

RARELY = 1e-9  # times a round


def as_played(weighted: WeightedHands, chart: Chart, best: Chart) -> Chart:
    """With the rows of `best`. A cell that plays as `best` does wherever it is met has that chart's code."""
    strategy = chart_strategy(weighted, chart)
    cells = compare_strategies(weighted, strategy, strategy)
    met = cells.taken.sum(axis=3) > RARELY  # [row, case, up]
    shown = Chart()
    for row, best_codes in best.items():
        own_codes = cells_for(chart, row, weighted.game)
        met_in_row = met[cells.rows.index(row)]
        allowed = codes_for(row, weighted.game)
        shown[row] = {}
        for column, up in enumerate(cells.ups):
            cases = [cells.cases[case] for case in np.flatnonzero(met_in_row[:, column])]
            shown[row][up] = _code_to_show(own_codes[up], [best_codes[up], *allowed], cases)
    return shown


def _code_to_show(own: str, preferred: list[str], cases: list[Case]) -> str:
    """The first preferred code that takes the same actions as its own in each of these cases."""
    if not cases:
        return NEVER_MET
    for code in preferred:
        if all(action_for(code, case) == action_for(own, case) for case in cases):
            return code
    return own
