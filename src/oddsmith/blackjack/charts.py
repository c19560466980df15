"""Strategy charts, and how they map to and from a table of actions."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from oddsmith.blackjack.chart_codes import CODES, IMPLIED_HITS, KINDS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    DECLINE,
    SPLIT,
    STAND,
    UNSPLIT,
)
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array

if TYPE_CHECKING:
    from rich.console import Group


class Chart(dict[str, dict[str, str]]):
    """`{row: {up card: code}}`. It prints in colour with Rich and displays in a notebook."""

    @property
    def ups(self) -> list[str]:
        return list(next(iter(self.values()), {}))

    def copy(self) -> "Chart":
        return Chart({row: dict(cells) for row, cells in self.items()})

    def without_implied_rows(self) -> "Chart":
        if not any(row.startswith("pair") for row in self):
            return self
        implied = [row for row in IMPLIED_HITS if set(self.get(row, {}).values()) == {"H"}]
        return Chart({row: cells for row, cells in self.items() if row not in implied})

    def __rich__(self) -> "Group":
        from oddsmith.blackjack.chart_views import terminal_chart

        return terminal_chart(self)

    def _repr_html_(self) -> str:
        from oddsmith.blackjack.chart_views import html_chart

        return html_chart(self)


def action_for(code: str, legal: int) -> int:
    fallback = DECLINE if legal >> DECLINE & 1 else STAND
    return next((action for action in CODES[code] if legal >> action & 1), fallback)


def codes_for(row: str) -> list[str]:
    return [code for code, actions in CODES.items() if row.startswith("pair") or SPLIT not in actions]


def row_order(row: str) -> tuple[int, float]:
    kind, label = row.split()
    letters = {"T": 10.0, "A": math.inf}
    return KINDS.index(kind), letters[label] if label in letters else float(label)


def chart_rows(game: Blackjack) -> list[str]:
    return sorted({row for row, _ in game.tables.situations} - {"insurance"}, key=row_order)


def chart_from(rows: Sequence[str], ups: Sequence[str], codes: Array) -> Chart:
    """`codes[row, up]` are places in CODES."""
    names = np.array(list(CODES))[codes].tolist()
    return Chart({row: dict(zip(ups, cells, strict=True)) for row, cells in zip(rows, names, strict=True)})


def chart_actions(chart: Chart, game: Blackjack, name: str = "The chart") -> Array:
    """The action at each table index. A pair with no row plays as its total."""
    totals = pair_totals(game)
    actions = []
    for row, legal in game.tables.situations:
        used = row if row in chart else totals.get(row, row)
        cells = chart.get(used, {})
        if used in (*IMPLIED_HITS, "insurance"):  # a hit that is not legal declines the offer
            cells = dict.fromkeys(game.labels, "H") | cells
        if missing := [up for up in game.labels if up not in cells]:
            what = f"no column for {missing[0]}" if cells else f"no row {used!r}"
            raise InputError(f"{name} has {what}, which this game needs. Add it, or use the deck it was made for.")
        actions += [action_for(cells[up], legal) for up in game.labels]
    return np.array(actions, np.int64)


def chart_of(actions: Array, game: Blackjack) -> Chart:
    """The chart nearest to a table, which may play a total in more ways than one code can say.

    The first two cards decide a cell, then longer hands, then split hands.
    """
    rows = chart_rows(game)
    ups = len(game.labels)
    weights = _weights_in_a_chart(game)
    agreement = np.zeros((len(rows), ups, len(CODES)))  # [row, up, code] the weight of the table's plays that it makes
    for number, (row, legal) in enumerate(game.tables.situations):
        if row in rows:
            span = slice(number * ups, (number + 1) * ups)
            meant = [action_for(code, legal) for code in CODES]
            agreement[rows.index(row)] += np.where(actions[span, None] == meant, weights[span, None], 0)
    for pair, total in pair_totals(game).items():  # a fallback that is never used follows the total's
        if pair in rows and total in rows:
            agreement[rows.index(pair)] += agreement[rows.index(total)] / 1000
    return chart_from(rows, game.labels, agreement.argmax(axis=2)).without_implied_rows()


def _weights_in_a_chart(game: Blackjack) -> Array:
    """[table index]"""
    tables = game.tables
    weights = np.ones(game.table_size)
    for cards, weight in ((3, 10), (2, 100)):
        hands = [hand.cards == cards for hand in tables.hands]
        for context in (UNSPLIT, BEFORE_PEEK):
            has_a_choice = tables.legal[context, hands] > 0
            weights[tables.index[context, hands][has_a_choice]] = weight
    return weights


def pair_totals(game: Blackjack) -> dict[str, str]:
    return {f"pair {hand.pair}": hand.row for hand in game.tables.hands if hand.cards == 2 and hand.pair}
