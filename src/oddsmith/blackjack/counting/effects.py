"""Effects of removal: how one card fewer changes the round's value, and each question of the chart."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oddsmith.blackjack.charts import Chart, action_for
from oddsmith.blackjack.counting.indices import LADDER, chart_says
from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.exact.best_chart import action_values
from oddsmith.blackjack.exact.layouts import MASKS, PLAYS
from oddsmith.blackjack.exact.mistakes import Cells
from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.exact.strategies import paths_through
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.tables import DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER, insurance_value
from oddsmith.core import progress
from oddsmith.core.protocol import Array

Question = tuple[str, str, int]  # row, up card, action


@dataclass(frozen=True)
class Effects:
    chart: Chart
    chart_ev: float
    counts: Array  # [value] of the full shoe
    on_round: Array  # [value] with best play
    questions: list[Question]  # the first is insurance
    said: Array  # [question] the chart's answer
    frequency: Array  # [question] times asked in a round
    margin: Array  # [question] what yes gains over no, off the top
    on_margin: Array  # [question, value]
    held: Array  # [question, value] the mean cards in sight when it is asked


def effects_for(game: Blackjack) -> Effects:
    return _effects(game.off_the_top.rules, game.shoe, game.rules.insurance)


@lru_cache(maxsize=8)
def _effects(rules: Rules, shoe: Deck, insures: bool) -> Effects:
    whole = solver_for(blackjack(rules, shoe))
    counts, labels, chart = whole.weighted.counts, shoe.labels, whole.chart
    cells = action_values(whole.weighted, whole.basic)
    questions, weights = _questions(cells, chart, whole.game)
    frequency, margin = _margins(cells, questions, weights)
    on_round, on_margin = np.zeros(len(labels)), np.zeros((len(questions), len(labels)))
    with progress.task("Removing each card", len(labels)) as reached:
        for value in np.flatnonzero(counts).tolist():
            copies = [rank.copies for rank in shoe.ranks]
            copies[next(r for r, column in enumerate(shoe.columns) if column == value and copies[r])] -= 1
            less = Solver(blackjack(rules, shoe.with_copies(copies)))
            on_round[value] = less.optimal.ev - whole.optimal.ev
            asked, changed = _margins(action_values(less.weighted, whole.basic), questions, weights)
            on_margin[:, value] = np.where(asked > 0, changed - margin, 0)
            reached(value + 1)

    tens, aces, cards = (np.array(labels) == "T") * 1.0, (np.array(labels) == "A") * 1.0, counts.sum()
    insuring = insurance_value(tens @ counts / (cards - 1))
    return Effects(
        chart=chart,
        chart_ev=whole.chart_ev,
        counts=counts,
        on_round=on_round,
        questions=[("insurance", "A", INSURE), *questions],
        said=np.array([False, *(chart_says(chart, *question) for question in questions)]),
        frequency=np.append(insures * aces @ counts / cards, frequency),
        margin=np.append(insuring, margin),
        on_margin=np.vstack([insurance_value((tens @ counts - tens) / (cards - 2)) - insuring, on_margin]),
        held=np.vstack([aces, _in_sight(whole, cells, questions, weights)]),
    )


def _questions(cells: Cells, chart: Chart, game: Blackjack) -> tuple[list[Question], Array]:
    """Each with weights [legal mask, action]: plus one on yes and minus one on no, wherever it is asked."""
    questions, weights = [], []
    met = cells.taken[..., STAND]
    for row, up in np.argwhere(met.sum(axis=1) > 1e-7).tolist():
        name, label = cells.rows[row], cells.ups[up]
        code = chart.get(name, {}).get(label, "H")
        for action in (SURRENDER, SPLIT) if name.startswith("pair") else (SURRENDER, DOUBLE, STAND):
            weight = np.zeros((MASKS, PLAYS))
            for legal in np.flatnonzero(met[row, :, up]).tolist():
                earlier = LADDER[: LADDER.index(action)]
                if legal >> action & 1 and action_for(code, legal) not in earlier:
                    below = [a for a in (*LADDER[LADDER.index(action) + 1 :], HIT) if legal >> a & 1]
                    if below:
                        weight[legal, action] = 1
                        weight[legal, max(below, key=cells.values[row, legal, up].__getitem__)] = -1
            if (met[row, :, up] @ weight[:, action]) > 1e-7:
                questions.append((name, label, action))
                weights.append(weight)
    return questions, np.array(weights).reshape(-1, MASKS, PLAYS)


def _places(cells: Cells, questions: list[Question]) -> tuple[list[int], list[int]]:
    return [cells.rows.index(row) for row, _, _ in questions], [cells.ups.index(up) for _, up, _ in questions]


def _margins(cells: Cells, questions: list[Question], weights: Array) -> tuple[Array, Array]:
    rows, ups = _places(cells, questions)
    asked = (cells.taken[rows, :, ups] * (weights > 0)).sum(axis=(1, 2))
    return asked, (cells.values[rows, :, ups] * weights).sum(axis=(1, 2)) / np.maximum(asked, 1e-300)


def _in_sight(solver: Solver, cells: Cells, questions: list[Question], weights: Array) -> Array:
    main, values = solver.weighted.main, len(cells.ups)
    reach = paths_through(main, solver.basic.choices(main.layout)) * main.mass + 1e-12 * main.mass
    amounts = [reach, *(reach * main.layout.counts[:, [value]] for value in range(values))]
    size, (rows, ups) = len(cells.rows) * MASKS * values, _places(cells, questions)
    sums = np.array([np.bincount(main.layout.cell.ravel(), amount.ravel(), size) for amount in amounts])
    sums = (sums.T.reshape(-1, MASKS, values, values + 1)[rows, :, ups] * (weights.max(axis=2) > 0)[..., None]).sum(1)
    return sums[:, 1:] / np.maximum(sums[:, :1], 1e-300) + np.eye(values)[ups]
