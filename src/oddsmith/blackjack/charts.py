"""Strategy charts: what their codes mean, and how they map to and from a table of actions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    DECLINE,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
)
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array

# Each code's actions, in the order tried. Standing is the last resort.
CODES = {
    "S": (STAND,),
    "H": (HIT,),
    "Ds": (DOUBLE, STAND),
    "Dh": (DOUBLE, HIT),
    "P": (SPLIT,),
    "Rs": (SURRENDER, STAND),
    "Rh": (SURRENDER, HIT),
    "Rp": (SURRENDER, SPLIT),
}
NEVER_MET = "·"  # only for showing: the player never comes to this cell
KINDS = ("hard", "soft", "pair")
IMPLIED_HITS = ("hard 4", "soft 12")  # only an unsplittable pair makes these, so charts leave them out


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

    def __rich__(self) -> Any:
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
    return KINDS.index(kind), {"T": 10.0, "A": 99.0}.get(label) or float(label)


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
        cells = dict.fromkeys(game.labels, "H") if used in (*IMPLIED_HITS, "insurance") else {}
        cells |= chart.get(used, {})
        if missing := [up for up in game.labels if up not in cells]:
            what = f"no column for {missing[0]}" if cells else f"no row {used!r}"
            raise InputError(f"{name} has {what}, which this game needs. Add it, or use the deck it was made for.")
        actions += [action_for(cells[up], legal) for up in game.labels]
    return np.array(actions, np.int64)


def chart_of(actions: Array, game: Blackjack) -> Chart:
    """The chart nearest to a table, which may play a total in more ways than one code can say.

    The first two cards decide a cell, then longer hands, then split hands.
    """
    rows, ups, tables = chart_rows(game), len(game.labels), game.tables
    weights = np.ones(len(actions))
    for cards, weight in ((3, 10), (2, 100)):
        for context in (UNSPLIT, BEFORE_PEEK):
            hands = [hand.cards == cards for hand in tables.hands]
            weights[tables.index[context, hands][tables.legal[context, hands] > 0]] = weight
    agreement = np.zeros((len(rows), ups, len(CODES)))
    for number, (row, legal) in enumerate(tables.situations):
        if row in rows:
            span = slice(number * ups, (number + 1) * ups)
            meant = [action_for(code, legal) for code in CODES]
            agreement[rows.index(row)] += (actions[span, None] == meant) * weights[span, None]
    for pair, total in pair_totals(game).items():  # a fallback that is never used follows the total's
        if pair in rows and total in rows:
            agreement[rows.index(pair)] += agreement[rows.index(total)] / 1000
    return chart_from(rows, game.labels, agreement.argmax(axis=2)).without_implied_rows()


def pair_totals(game: Blackjack) -> dict[str, str]:
    return {f"pair {hand.pair}": hand.row for hand in game.tables.hands if hand.cards == 2 and hand.pair}
