"""The best chart, by policy iteration (Sutton and Barto, section 4.3) over its cells.

A cell such as hard 16 against a ten holds many hands, which must all play alike. So each sweep values the
present chart, and then gives every cell the code with the highest

    Σ over the cell's hands h of  paths(h) × Q(h, the action that the code takes on h)

Unlike the textbook's states, a cell's mix of hands depends on the other cells. So the result is a chart that
no change of one cell improves, and changing all cells at once might go round in a circle.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import CODES
from oddsmith.blackjack.charts import Chart, action_for, chart_actions, chart_from, chart_rows, codes_for
from oddsmith.blackjack.exact.constants import MASKS, MAY_DOUBLE, MAY_STAND, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.exact.mistakes import Cells
from oddsmith.blackjack.exact.strategies import TIE, TableStrategy, Values, evaluate, paths_through
from oddsmith.blackjack.exact.weights import WeightedGraph, WeightedHands
from oddsmith.blackjack.tables import ACTIONS, HIT, SPLIT, STAND
from oddsmith.core.protocol import Array

TRACE = 1e-9  # how much a case counts that the chart never meets, so that it is settled sensibly too
FREE_SWEEPS = 12  # after these, only one cell of a column changes at a time, which cannot cycle


class _CodeValues(NamedTuple):
    values: Array  # [row, up, code]; minus infinity for a code that the row cannot have
    frequency: Array  # [row, up] how often a round meets the cell


def _actions_of_codes() -> Array:
    """[code, legal mask, action] the chance that the code takes the action.

    A trace of the code's fallback settles that where it is never used, as on a pair of fives.
    """
    action = np.zeros((len(CODES), MASKS), np.int64)
    for number, code in enumerate(CODES):
        action[number] = [action_for(code, legal | MAY_STAND) for legal in range(MASKS)]
    fallback = action[:, np.arange(MASKS) & ~(MAY_DOUBLE | MAY_SURRENDER)]
    certainly = np.eye(PLAYS)
    return (1 - TRACE) * certainly[action] + TRACE * certainly[fallback]


_ACTIONS_OF_CODES = _actions_of_codes()


def chart_strategy(weighted: WeightedHands, chart: Chart) -> TableStrategy:
    certainly = np.eye(len(ACTIONS))
    return TableStrategy(certainly[chart_actions(chart, weighted.game)])


def best_chart(weighted: WeightedHands) -> Chart:
    rows = chart_rows(weighted.game)
    ups = weighted.game.labels
    allowed = np.array([_allowed_codes(row) for row in rows])  # [row, code]
    codes = np.array([[_starting_code(row)] * len(ups) for row in rows], np.int64)  # [row, up] places in CODES
    for sweep in range(FREE_SWEEPS + codes.size):
        by_code = _evaluate_codes(weighted, chart_from(rows, ups, codes), allowed)
        improved = _improve(codes, by_code)
        if sweep >= FREE_SWEEPS:
            improved = np.where(_gains_most_in_column(codes, by_code), improved, codes)
        if (improved == codes).all():
            break
        codes = improved
    return chart_from(rows, ups, codes).without_implied_rows()


def _allowed_codes(row: str) -> list[bool]:
    allowed = codes_for(row)
    return [code in allowed for code in CODES]


def _starting_code(row: str) -> int:
    """Hit below 17, and stand on any pair."""
    kind, label = row.split()
    stands = kind == "pair" or float(label) >= 17
    return list(CODES).index("S" if stands else "H")


def _evaluate_codes(weighted: WeightedHands, chart: Chart, allowed: Array) -> _CodeValues:
    """Policy evaluation: the value of each code in each cell, if the chart is followed everywhere else."""
    cells = action_values(weighted, chart_strategy(weighted, chart))
    rows = [cells.rows.index(row) for row in chart]
    # The letters are row, legal mask, up, action and code.
    values = np.einsum("rlua,cla->ruc", cells.values[rows], _ACTIONS_OF_CODES)
    frequency = cells.taken[rows, :, :, STAND].sum(axis=1)
    return _CodeValues(np.where(allowed[:, None], values, -np.inf), frequency)


def _improve(codes: Array, by_code: _CodeValues) -> Array:
    """Policy improvement: each cell that is ever met takes the first code that ties for the best."""
    good_enough = by_code.values.max(axis=2) - TIE * np.abs(by_code.frequency)
    first_best = (by_code.values >= good_enough[..., None]).argmax(axis=2)
    return np.where(by_code.frequency > 0, first_best, codes)


def _gains_most_in_column(codes: Array, by_code: _CodeValues) -> Array:
    """[row, up] whether changing this cell gains something, and changing no other of its column gains more."""
    present = np.take_along_axis(by_code.values, codes[..., None], axis=2)[..., 0]
    gain = by_code.values.max(axis=2) - present
    return (gain == gain.max(axis=0)) & (gain > TIE * by_code.frequency)


def action_values(weighted: WeightedHands, strategy: TableStrategy) -> Cells:
    """Each action's value in each cell, if the strategy plays on. Every action counts as `taken` there."""
    cells = Cells(weighted)
    unsplit = weighted.unsplit
    choices = strategy.choices(unsplit.graph)
    always = np.ones(weighted.ups)
    splits = np.zeros((unsplit.graph.openings, weighted.ups))
    for pair in weighted.possible_pairs:
        for hands in weighted.weigh_split(pair, resplit=always):
            values = evaluate(hands, strategy.choices(hands.graph))
            _add_decisions(cells, hands, values, entering=choices[pair.node, SPLIT])
            splits[pair.node] += hands.total(values.nodes) / unsplit.opening_paths[pair.node]
    _add_decisions(cells, unsplit, evaluate(unsplit, choices, splits), entering=always)
    return cells


def _add_decisions(cells: Cells, hands: WeightedGraph, values: Values, entering: Array) -> None:
    """Those of one graph, which the strategy enters with the chance `entering[up]`."""
    always_hit = np.zeros_like(values.choices)
    always_hit[:, HIT] = 1
    paths = paths_through(hands, values.choices) * entering + TRACE * paths_through(hands, always_hit)
    paths = np.where(hands.graph.index != NONE, paths, 0.0)[:, None]  # a node with no choice is no decision
    frequency = np.broadcast_to(paths * hands.weight[:, None], values.actions.shape)
    cells.values += cells.summed(hands.graph, paths * values.actions)
    cells.taken += cells.summed(hands.graph, frequency)
