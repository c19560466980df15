"""The best chart, by policy iteration over its cells."""

import numpy as np

from oddsmith.blackjack.charts import CODES, Chart, action_for, chart_actions, chart_from, chart_rows, codes_for
from oddsmith.blackjack.exact.layouts import MASKS, PLAYS
from oddsmith.blackjack.exact.mistakes import Cells
from oddsmith.blackjack.exact.strategies import (
    TIE,
    TableStrategy,
    paths_through,
    split_pieces,
    value_piece,
)
from oddsmith.blackjack.exact.weights import Piece, WeightedHands
from oddsmith.blackjack.tables import ACTIONS, DOUBLE, HIT, SPLIT, STAND, SURRENDER
from oddsmith.core.protocol import Array

RARELY = 1e-9  # the weight of hands that the chart never reaches, so that their cells are sensible too
FREE_SWEEPS = 12  # after these, change one cell a column at a time, which cannot cycle
_ACTION = np.array([[action_for(code, legal | 1 << STAND) for legal in range(MASKS)] for code in CODES])
# [code, legal, action]. A trace of the fallback settles it where it is never used, as on a pair of fives.
_FALLBACK = _ACTION[:, np.arange(MASKS) & ~(1 << DOUBLE | 1 << SURRENDER)]
_TAKES = (1 - RARELY) * np.eye(PLAYS)[_ACTION] + RARELY * np.eye(PLAYS)[_FALLBACK]


def chart_strategy(weighted: WeightedHands, chart: Chart) -> TableStrategy:
    return TableStrategy(np.eye(len(ACTIONS))[chart_actions(chart, weighted.game)])


def best_chart(weighted: WeightedHands) -> Chart:
    """No change of one cell improves it."""
    game, rows = weighted.game, chart_rows(weighted.game)
    allowed = np.array([[code in codes_for(row) for code in CODES] for row in rows])
    start = [0 if row.startswith("pair") or float(row.split()[1]) >= 17 else 1 for row in rows]
    codes = np.repeat(np.array(start, np.int64)[:, None], len(game.labels), axis=1)
    for sweep in range(FREE_SWEEPS + codes.size):
        cells = action_values(weighted, chart_strategy(weighted, chart_from(rows, game.labels, codes)))
        at = [cells.rows.index(row) for row in rows]
        values = np.einsum("rlua,cla->ruc", cells.values[at], _TAKES)
        values = np.where(allowed[:, None], values, -np.inf)
        met = cells.taken[at, :, :, STAND].sum(axis=1)
        best = (values >= (values.max(axis=2) - TIE * np.abs(met))[..., None]).argmax(axis=2)
        best = np.where(met > 0, best, codes)
        if sweep >= FREE_SWEEPS:
            gain = values.max(axis=2) - np.take_along_axis(values, codes[..., None], 2)[..., 0]
            best = np.where((gain == gain.max(axis=0)) & (gain > TIE * met), best, codes)
        if (best == codes).all():
            break
        codes = best
    return chart_from(rows, game.labels, codes).without_implied_rows()


def action_values(weighted: WeightedHands, strategy: TableStrategy) -> Cells:
    cells, main = Cells(weighted), weighted.main
    choices = strategy.choices(main.layout)
    splits = np.zeros_like(main.mass[: len(main.starts)])
    for pair in weighted.pairs:
        if main.starts[pair.node]:
            for piece in split_pieces(weighted, strategy, pair, always=True):
                total = _add(cells, piece, strategy.choices(piece.layout), choices[pair.node, SPLIT], None)
                splits[pair.node] += total / main.starts[pair.node]
    _add(cells, main, choices, np.ones(len(weighted.counts)), splits)
    return cells


def _add(cells: Cells, piece: Piece, choices: Array, share: Array, splits: Array | None) -> Array:
    valued = value_piece(piece, choices, splits)
    paths = paths_through(piece, choices) * share
    choices = np.zeros_like(choices)
    choices[:, HIT] = 1
    paths = ((paths + RARELY * paths_through(piece, choices)) * (piece.layout.index >= 0))[:, None]
    cells.add(cells.values, piece, paths * valued.actions)
    cells.add(cells.taken, piece, np.broadcast_to(paths * piece.mass[:, None], choices.shape))
    return valued.total
