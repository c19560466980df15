"""Effects of removal: how one card fewer changes the round's value, and each question of the chart.

    effect of removing c  =  value(the shoe less one c) − value(the full shoe)

A question, such as whether to stand with 16 against a ten, has a *margin*: what yes gains over the best
play that no leaves. Its effects of removal say which cards turn the answer round.

Each value is the exact solver's, run once more for each card value. The round is valued twice: with the best
play for each shoe, and with the full shoe's chart. The margins have that chart played from there on.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import Case, action_for, is_past_limit
from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.counting.curvature import Curvature, curvature_of
from oddsmith.blackjack.counting.indices import Question, chart_says, code_in, ladder_for
from oddsmith.blackjack.decks import Deck, are_aces
from oddsmith.blackjack.exact.best_chart import action_values
from oddsmith.blackjack.exact.cells import Cells
from oddsmith.blackjack.exact.constants import PLAYS
from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.exact.strategies import exact_value, paths_through
from oddsmith.blackjack.exact.weights import WeightedGraph
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER, allows
from oddsmith.blackjack.rulebook.payoffs import insurance_value
from oddsmith.blackjack.rules import Rules
from oddsmith.core import progress
from oddsmith.core.protocol import Array

INSURANCE = 0  # its place among the questions
RAREST = 1e-7  # a question that fewer rounds ask is left out
TINY = 1e-300  # in place of a zero that would be divided by


@dataclass(frozen=True)
class Effects:
    chart: Chart
    chart_ev: float
    counts: Array  # [value] of the full shoe
    on_round: Array  # [value] with best play
    curvature: Curvature  # its parts add up to the effects with the full shoe's chart
    questions: list[Question]  # the first is insurance
    chart_answers: Array  # [question] the chart's answer
    frequency: Array  # [question] times asked in a round
    margin: Array  # [question] what yes gains over no, off the top
    on_margin: Array  # [question, value]
    held: Array  # [question, value] the mean cards in sight when it is asked


class _Insurance(NamedTuple):
    """Its entries in `Effects`."""

    frequency: float
    margin: float
    on_margin: Array  # [value]
    held: Array  # [value]


def effects_for(game: Blackjack) -> Effects:
    return _effects(game.off_the_top.rules, game.shoe, game.rules.insurance)


@lru_cache(maxsize=8)
def _effects(rules: Rules, shoe: Deck, insures: bool) -> Effects:
    whole = solver_for(blackjack(rules, shoe))
    counts = whole.weighted.counts
    chart = whole.chart
    cells = action_values(whole.weighted, whole.basic)
    questions, signs = _questions(cells, chart)
    frequency, margin = _margins(cells, questions, signs)

    values = len(shoe.labels)
    on_round = np.zeros(values)
    on_chart = np.zeros(values)
    on_margin = np.zeros((len(questions), values))
    with progress.task("Removing each card", values) as reached:
        for value in np.flatnonzero(counts).tolist():
            less = Solver(blackjack(rules, without_one(shoe, value)))
            on_round[value] = less.optimal.ev - whole.optimal.ev
            on_chart[value] = exact_value(less.weighted, whole.basic) - whole.chart_ev
            still_asked, new_margin = _margins(action_values(less.weighted, whole.basic), questions, signs)
            on_margin[:, value] = np.where(still_asked > 0, new_margin - margin, 0)
            reached(value + 1)

    insurance = _insurance(shoe, counts, insures)
    answers = [chart_says(chart, row, up, action) for row, up, action in questions]
    return Effects(
        chart=chart,
        chart_ev=whole.chart_ev,
        counts=counts,
        on_round=on_round,
        curvature=curvature_of(whole, on_chart),
        questions=[Question("insurance", "A", INSURE), *questions],
        chart_answers=np.array([False, *answers]),
        frequency=np.append(insurance.frequency, frequency),
        margin=np.append(insurance.margin, margin),
        on_margin=np.vstack([insurance.on_margin, on_margin]),
        held=np.vstack([insurance.held, _in_sight(whole, cells, questions, signs)]),
    )


def without_one(shoe: Deck, value: int) -> Deck:
    copies = [rank.copies for rank in shoe.ranks]
    removed = next(rank for rank, column in enumerate(shoe.columns) if column == value and copies[rank])
    copies[removed] -= 1
    return shoe.with_copies(copies)


def _insurance(shoe: Deck, counts: Array, offered: bool) -> _Insurance:
    """It needs no solver: it wins if the hole card is a ten, and only the dealer's ace is known to be gone."""
    is_ten = np.array([label == "T" for label in shoe.labels], float)
    is_ace = np.array(are_aces(shoe.labels), float)
    cards = counts.sum()
    tens = is_ten @ counts
    margin = insurance_value(tens / (cards - 1))
    margin_without = insurance_value((tens - is_ten) / (cards - 2))  # [value]
    frequency = is_ace @ counts / cards if offered else 0.0
    return _Insurance(frequency, margin, on_margin=margin_without - margin, held=is_ace)


def _questions(cells: Cells, chart: Chart) -> tuple[list[Question], Array]:
    """Those that come up, and their signs [question, case, action]."""
    questions = []
    all_signs = []
    met = cells.taken[..., STAND]  # [row, case, up] in a round
    for row, up in np.argwhere(met.sum(axis=1) > RAREST).tolist():
        row_name, up_name = cells.rows[row], cells.ups[up]
        code = code_in(chart, row_name, up_name)
        actions = (SURRENDER, SPLIT) if row_name.startswith("pair") else (SURRENDER, DOUBLE, STAND)
        for action in actions:
            question = Question(row_name, up_name, action)
            signs = _signs(question, code, cells.cases, met[row, :, up], cells.values[row, :, up])
            if met[row, :, up] @ signs[:, action] > RAREST:
                questions.append(question)
                all_signs.append(signs)
    return questions, np.array(all_signs).reshape(-1, len(cells.cases), PLAYS)


def _signs(question: Question, code: str, cases: list[Case], met: Array, values: Array) -> Array:
    """[case, action] of one question in one cell: wherever it is asked, +1 on yes and -1 on no.

    It is asked where the action is legal, and the chart has not said yes to a question higher up the ladder.
    """
    action = question.action
    ladder = ladder_for(question.row)
    rung = ladder.index(action)
    higher = ladder[:rung]
    lower = (*ladder[rung + 1 :], HIT)
    signs = np.zeros((len(cases), PLAYS))
    for number in np.flatnonzero(met).tolist():
        case = cases[number]
        if not allows(case.legal, action) or action_for(code, case) in higher or is_past_limit(code, case.cards):
            continue
        others = [other for other in lower if allows(case.legal, other)]
        if others:
            best_other = others[values[number, others].argmax()]
            signs[number, action] = 1
            signs[number, best_other] = -1
    return signs


def _places(cells: Cells, questions: list[Question]) -> tuple[list[int], list[int]]:
    """The row and the up card of each, as `cells` numbers them."""
    rows = [cells.rows.index(question.row) for question in questions]
    ups = [cells.ups.index(question.up) for question in questions]
    return rows, ups


def _margins(cells: Cells, questions: list[Question], signs: Array) -> tuple[Array, Array]:
    """[question] how often it is asked in a round, and its margin."""
    rows, ups = _places(cells, questions)
    is_yes = signs > 0
    frequency = (cells.taken[rows, :, ups] * is_yes).sum(axis=(1, 2))
    gain = (cells.values[rows, :, ups] * signs).sum(axis=(1, 2))
    return frequency, gain / np.maximum(frequency, TINY)


def _in_sight(solver: Solver, cells: Cells, questions: list[Question], signs: Array) -> Array:
    """[question, value] the mean cards of the hands that ask it, and its up card."""
    values = len(cells.ups)
    rows, ups = _places(cells, questions)
    is_asked = signs.max(axis=2) > 0  # [question, case]
    size = len(cells.rows) * len(cells.cases) * values

    by_amount = np.zeros((1 + values, size))
    for hands in unsplit_and_free(solver):
        # [hand, up] how often the chart comes to it. The trace gives a mean even where the chart never does.
        reach = paths_through(hands, solver.basic.choices(hands.graph)) * hands.weight + 1e-12 * hands.weight
        amounts = [reach] + [reach * hands.graph.counts[:, [value]] for value in range(values)]
        by_amount += [np.bincount(hands.graph.cell.ravel(), amount.ravel(), size) for amount in amounts]
    by_cell = by_amount.T.reshape(len(cells.rows), len(cells.cases), values, 1 + values)
    by_question = (by_cell[rows, :, ups] * is_asked[..., None]).sum(axis=1)

    times, cards = by_question[:, :1], by_question[:, 1:]
    up_cards = np.eye(values)[ups]
    return cards / np.maximum(times, TINY) + up_cards


def unsplit_and_free(solver: Solver) -> list[WeightedGraph]:
    """Other split hands ask the same questions as unsplit ones, and with much the same cards."""
    weighted = solver.weighted
    graphs = [weighted.unsplit]
    for pair in weighted.possible_pairs:
        for hands in weighted.weigh_split(pair, weighted.always_resplit):
            if weighted.tables.wagers[hands.graph.wager[0]].free:
                graphs.append(hands)
    return graphs
