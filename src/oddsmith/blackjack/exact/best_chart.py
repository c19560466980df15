"""The best chart, by policy iteration (Sutton and Barto, section 4.3) over its cells.

A cell such as hard 16 against a ten holds many hands, which must all play alike. So each sweep values the
present chart, and then gives every cell the code with the highest

    Σ over the cell's hands h of  paths(h) × Q(h, the action that the code takes on h)

Unlike the textbook's states, a cell's mix of hands depends on the other cells. So the result is a chart that
no change of one cell improves, and changing all cells at once might go round in a circle.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import ALL_CODES, Case
from oddsmith.blackjack.charts import Chart, action_of_each_code, allowed_codes, chart_actions, chart_from, chart_rows
from oddsmith.blackjack.exact.cells import Cells, add_by_cell, layout_of
from oddsmith.blackjack.exact.constants import MAY_DOUBLE, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.exact.strategies import TIE, TableStrategy, Values, evaluate, paths_through
from oddsmith.blackjack.exact.weights import WeightedGraph, WeightedHands
from oddsmith.blackjack.rulebook.choices import ACTIONS, SPLIT, STAND
from oddsmith.blackjack.rulebook.situations import ChartRow
from oddsmith.core.protocol import Array

TRACE = 1e-9  # how much a case counts that the chart never meets, so that it is settled sensibly too
FREE_SWEEPS = 12  # after these, only one cell of a column changes at a time, which cannot cycle


class _CodeValues(NamedTuple):
    values: Array  # [row, up, code]; minus infinity for a code that the row cannot have
    frequency: Array  # [row, up] how often a round meets the cell


def _actions_of_codes(cases: list[Case]) -> Array:
    """[code, case, action] the chance that the code takes the action.

    A trace of the code's fallback settles that where it is never used, as on a pair of fives.
    """
    without_choices = [case._replace(legal=case.legal & ~(MAY_DOUBLE | MAY_SURRENDER)) for case in cases]
    action = np.column_stack([action_of_each_code(case) for case in cases])
    fallback = np.column_stack([action_of_each_code(case) for case in without_choices])
    certainly = np.eye(PLAYS)
    return (1 - TRACE) * certainly[action] + TRACE * certainly[fallback]


def chart_strategy(weighted: WeightedHands, chart: Chart) -> TableStrategy:
    certainly = np.eye(len(ACTIONS))
    return TableStrategy(certainly[chart_actions(chart, weighted.game)])


def best_chart(weighted: WeightedHands) -> Chart:
    rows = chart_rows(weighted.game)
    ups = weighted.game.labels
    allowed = allowed_codes(weighted.game, rows)
    actions_of_codes = _actions_of_codes(layout_of(weighted.tables).cases)
    codes = np.array([[_starting_code(row)] * len(ups) for row in rows], np.int64)  # [row, up] places in ALL_CODES
    for sweep in range(FREE_SWEEPS + codes.size):
        by_code = _evaluate_codes(weighted, chart_from(rows, ups, codes), allowed, actions_of_codes)
        improved = _improve(codes, by_code)
        if sweep >= FREE_SWEEPS:
            improved = np.where(_gains_most_in_column(codes, by_code), improved, codes)
        if (improved == codes).all():
            break
        codes = improved
    return chart_from(rows, ups, codes).without_implied_rows()


def _starting_code(name: str) -> int:
    """Hit below 17, and stand on any pair and after a double."""
    row = ChartRow.of(name)
    stands = row.kind == "pair" or row.is_doubled or (row.kind != "bonus" and float(row.label) >= 17)
    return ALL_CODES.index("S" if stands else "H")


def _evaluate_codes(weighted: WeightedHands, chart: Chart, allowed: Array, actions_of_codes: Array) -> _CodeValues:
    """Policy evaluation: the value of each code in each cell, if the chart is followed everywhere else."""
    cells = action_values(weighted, chart_strategy(weighted, chart))
    rows = [cells.rows.index(row) for row in chart]
    # The letters are row, case (l), up, action and code.
    values = np.einsum("rlua,cla->ruc", cells.values[rows], actions_of_codes, optimize=True)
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
    cells = Cells(weighted.game)
    unsplit = weighted.unsplit
    choices = strategy.choices(unsplit.graph)
    splits = np.zeros((unsplit.graph.openings, weighted.ups))
    for pair in weighted.possible_pairs:
        for hands in weighted.weigh_split(pair, weighted.always_resplit):
            values = evaluate(hands, strategy.choices(hands.graph))
            _add_decisions(cells, hands, values, entering=choices[pair.node, SPLIT])
            splits[pair.node] += hands.total(values.nodes) / unsplit.opening_paths[pair.node]
    _add_decisions(cells, unsplit, evaluate(unsplit, choices, splits), entering=np.ones(weighted.ups))
    return cells


def _add_decisions(cells: Cells, hands: WeightedGraph, values: Values, entering: Array) -> None:
    """Those of one graph, which the strategy enters with the chance `entering[up]`."""
    every_action = np.ones_like(values.choices)
    paths = paths_through(hands, values.choices) * entering + TRACE * paths_through(hands, every_action)
    paths[hands.graph.index == NONE] = 0.0  # a node with no choice is no decision
    add_by_cell(cells.values, hands.graph.cell, paths, values.actions)
    add_by_cell(cells.taken, hands.graph.cell, paths * hands.weight, every_action)
