"""Where each decision belongs in a chart, and sums over the decisions of a round by that place."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.chart_codes import Case, case_of
from oddsmith.blackjack.exact.constants import MASKS, MAY_STAND, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import ACTIONS, BEFORE_PEEK
from oddsmith.blackjack.rulebook.situations import with_cards
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.judge import NEGLIGIBLE, Mistake, ranked_mistakes
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array


class Layout(NamedTuple):
    """The axes [row, case, up] of some rules' cells. Each `…_of` ends with a spare entry, for a node with no choice."""

    rows: list[str]
    cases: list[Case]
    row_of: Array  # [situation]
    case_of: Array  # [situation]
    early_case_of: Array  # [situation] the case if early surrender came before it


@lru_cache(maxsize=8)
def layout_of(tables: Tables) -> Layout:
    rows = list(dict.fromkeys(situation.row for situation in tables.situations))
    no_choice = Case(MAY_STAND)
    # An offer is no play. It is never looked up here, and early surrender is counted with the play that follows it.
    played = [case_of(situation) if situation.legal < MASKS else no_choice for situation in tables.situations]
    played.append(no_choice)
    early = played
    if tables.legal[BEFORE_PEEK].any():
        early = [case._replace(legal=case.legal | MAY_SURRENDER) for case in played]
    cases = sorted({*played, *early})
    return Layout(
        rows=rows,
        cases=cases,
        row_of=np.array([*(rows.index(situation.row) for situation in tables.situations), 0]),
        case_of=np.array([cases.index(case) for case in played]),
        early_case_of=np.array([cases.index(case) for case in early]),
    )


def places_of(tables: Tables, index: Array, early_index: Array) -> Array:
    """[node, up] the place in a flattened [row, case, up]. With no choice it is the first row, where none other is."""
    layout = layout_of(tables)
    ups = index.shape[1]
    situation = index // ups
    case = layout.case_of[situation]
    openings = len(early_index)
    case[:openings] = np.where(early_index != NONE, layout.early_case_of[situation[:openings]], case[:openings])
    return (layout.row_of[situation] * len(layout.cases) + case) * ups + np.arange(ups)


class Cells:
    """Each sum is [row, case, up, action]."""

    values: Array  # of the action
    costs: Array  # what taking it gave up
    taken: Array  # how often a round takes it

    def __init__(self, game: Blackjack) -> None:
        layout = layout_of(game.tables)
        self.rows = layout.rows
        self.cases = layout.cases
        self.ups = game.labels
        self.values, self.costs, self.taken = np.zeros((3, len(self.rows), len(self.cases), len(self.ups), PLAYS))

    def mistakes(self) -> list[Mistake]:
        found = []
        for row, case, up, action in np.argwhere(self.costs > NEGLIGIBLE).tolist():
            legal, cards = self.cases[case]
            others = [other for other in actions_in(legal) if other != action]
            if not others:
                continue
            values = self.values[row, case, up]
            best = max(others, key=lambda other: values[other])
            cost = self.costs[row, case, up, action]
            frequency = self.taken[row, case, up, action]
            hand = with_cards(self.rows[row], cards)
            found.append(Mistake(hand, self.ups[up], ACTIONS[action], ACTIONS[best], cost, frequency))
        return ranked_mistakes(found)


def add_by_cell(sums: Array, places: Array, times: Array, amounts: Array) -> None:
    """Add `times[node, up]` × `amounts[node, action, up]` to one of the sums of `Cells`, at `places[node, up]`."""
    _add_by_place(sums.reshape(-1, PLAYS), places, times, amounts)


@kernel
def _add_by_place(sums: Array, places: Array, times: Array, amounts: Array) -> None:
    for node in range(len(places)):
        for up in range(places.shape[1]):
            for action in range(amounts.shape[1]):
                sums[places[node, up], action] += times[node, up] * amounts[node, action, up]
