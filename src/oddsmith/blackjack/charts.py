"""Strategy charts, and how they map to and from a table of actions."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from oddsmith.blackjack.chart_codes import (
    ALL_CODES,
    CODES,
    DOUBLED_CODES,
    IMPLIED_HITS,
    LIMITED_CODES,
    Case,
    action_for,
    case_of,
)
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, SPLIT, UNSPLIT
from oddsmith.blackjack.rulebook.situations import KINDS, SECTIONS, ChartRow, in_section
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.tables import Tables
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
        for row in IMPLIED_HITS:  # a free hand with no row plays like any other
            is_gone = row in implied or row not in self
            if is_gone and set(self.get(f"free {row}", {}).values()) == {"H"}:
                implied.append(f"free {row}")
        return Chart({row: cells for row, cells in self.items() if row not in implied})

    def __rich__(self) -> "Group":
        from oddsmith.blackjack.chart_views import terminal_chart

        return terminal_chart(self)

    def _repr_html_(self) -> str:
        from oddsmith.blackjack.chart_views import html_chart

        return html_chart(self)


def codes_for(row: str, game: Blackjack) -> list[str]:
    """Those that the row may hold. Limits and a doubled hand's codes are left out where they add no way to play."""
    cases = _cases_by_row(game.tables).get(row, set())
    if ChartRow.of(row).is_doubled:
        return _with_new_plays([], DOUBLED_CODES, cases)
    plain = [code for code, actions in CODES.items() if row.startswith("pair") or SPLIT not in actions]
    counts_cards = any(case.cards for case in cases)
    return _with_new_plays(plain, LIMITED_CODES, cases) if counts_cards else plain


def _with_new_plays(codes: list[str], others: Sequence[str], cases: set[Case]) -> list[str]:
    def plays(code: str) -> tuple[int, ...]:
        return tuple(action_for(code, case) for case in cases)

    known = set(map(plays, codes))
    new: dict[tuple[int, ...], str] = {}
    for code in others:
        new.setdefault(plays(code), code)
    return codes + [code for its_plays, code in new.items() if its_plays not in known]


@lru_cache(maxsize=8)
def _cases_by_row(tables: Tables) -> dict[str, set[Case]]:
    cases: dict[str, set[Case]] = {}
    for situation in tables.situations:
        cases.setdefault(situation.row, set()).add(case_of(situation))
    return cases


def allowed_codes(game: Blackjack, rows: Sequence[str]) -> Array:
    """[row, place in ALL_CODES] whether the row may hold it."""
    allowed = np.zeros((len(rows), len(ALL_CODES)), bool)
    for number, row in enumerate(rows):
        allowed[number, [ALL_CODES.index(code) for code in codes_for(row, game)]] = True
    return allowed


def row_number(name: str) -> float:
    """A total, or a pair's card with the ace last."""
    row = ChartRow.of(name)
    if row.kind == "bonus":
        return sum(map(float, row.label.split("-")))
    letters = {"T": 10.0, "A": math.inf}
    return letters[row.label] if row.label in letters else float(row.label)


def row_order(name: str) -> tuple[int, int, float, str]:
    row = ChartRow.of(name)
    return SECTIONS.index(row.section), KINDS.index(row.kind), row_number(name), row.label


def chart_rows(game: Blackjack) -> list[str]:
    return sorted({situation.row for situation in game.tables.situations} - {"insurance"}, key=row_order)


def chart_from(rows: Sequence[str], ups: Sequence[str], codes: Array) -> Chart:
    """`codes[row, up]` are places in ALL_CODES."""
    names = np.array(ALL_CODES)[codes].tolist()
    return Chart({row: dict(zip(ups, cells, strict=True)) for row, cells in zip(rows, names, strict=True)})


def stand_ins(name: str, game: Blackjack) -> list[str]:
    """The rows by which a hand of this one is played, of which the first that a chart has applies.

    A free hand plays like any other, and a pair or an open run as its total.
    """
    row = ChartRow.of(name)
    sections = dict.fromkeys((row.section, row.section.removeprefix("free").strip()))
    itself = f"{row.kind} {row.label}"
    hands = dict.fromkeys((itself, totals_of(game).get(itself, itself)))
    return [in_section(section, hand) for hand in hands for section in sections]


def cells_for(chart: Chart, row: str, game: Blackjack, name: str = "The chart") -> dict[str, str]:
    """The codes by which a hand of this row is played. With no row of its own, a doubled hand stands."""
    candidates = stand_ins(row, game)
    used = next((candidate for candidate in candidates if candidate in chart), candidates[-1])
    cells = chart.get(used, {})
    if used in (*IMPLIED_HITS, "insurance"):  # a hit that is not legal declines the offer
        cells = dict.fromkeys(game.labels, "H") | cells
    if not cells and ChartRow.of(used).is_doubled:
        cells = dict.fromkeys(game.labels, "S")
    if missing := [up for up in game.labels if up not in cells]:
        what = f"no column for {missing[0]}" if cells else f"no row {used!r}"
        raise InputError(f"{name} has {what}, which this game needs. Add it, or use the deck it was made for.")
    return cells


def chart_actions(chart: Chart, game: Blackjack, name: str = "The chart") -> Array:
    """The action at each table index."""
    actions = []
    for situation in game.tables.situations:
        cells = cells_for(chart, situation.row, game, name)
        codes = [cells[up] for up in game.labels]
        action_of = {code: action_for(code, case_of(situation)) for code in set(codes)}
        actions += [action_of[code] for code in codes]
    return np.array(actions, np.int64)


def chart_of(actions: Array, game: Blackjack) -> Chart:
    """The chart nearest to a table, which may play a total in more ways than one code can say.

    The first two cards decide a cell, then longer hands, then split hands.
    """
    rows = chart_rows(game)
    ups = len(game.labels)
    weights = _weights_in_a_chart(game)
    agreement = np.zeros((len(rows), ups, len(ALL_CODES)))  # [row, up, code] the weight of the plays that it makes
    for number, situation in enumerate(game.tables.situations):
        if situation.row in rows:
            span = slice(number * ups, (number + 1) * ups)
            agrees = actions[span, None] == action_of_each_code(case_of(situation))
            agreement[rows.index(situation.row)] += np.where(agrees, weights[span, None], 0)
    for two_cards, total in totals_of(game).items():  # a fallback that is never used follows the total's
        if two_cards in rows and total in rows:
            agreement[rows.index(two_cards)] += agreement[rows.index(total)] / 1000
    for number, row in enumerate(rows):  # where a double is always allowed, a low hand is not said to stand instead
        if not ChartRow.of(row).is_doubled and row_number(totals_of(game).get(row, row)) < 18:
            agreement[number, :, ALL_CODES.index("Ds")] -= 1e-6
    agreement = np.where(allowed_codes(game, rows)[:, None], agreement, -1.0)
    return chart_from(rows, game.labels, agreement.argmax(axis=2)).without_implied_rows()


@lru_cache(maxsize=512)
def action_of_each_code(case: Case) -> Array:
    """[place in ALL_CODES]"""
    return np.array([action_for(code, case) for code in ALL_CODES])


def _weights_in_a_chart(game: Blackjack) -> Array:
    """[table index]"""
    tables = game.tables
    weights = np.ones(game.table_size)
    for cards, weight in ((3, 10), (2, 100)):
        hands = np.array([hand.cards == cards for hand in tables.hands])
        for context in (UNSPLIT, BEFORE_PEEK):
            is_asked = tables.asked[context, FIRST_BET, hands]
            weights[tables.index[context, FIRST_BET, hands][is_asked]] = weight
    return weights


def totals_of(game: Blackjack) -> dict[str, str]:
    """The row of its total, for each row that names two cards."""
    return _totals_of(game.tables)


@lru_cache(maxsize=8)
def _totals_of(tables: Tables) -> dict[str, str]:
    two_cards = [hand for hand in tables.hands if hand.cards == 2]
    pairs = {f"pair {hand.pair}": hand.row for hand in two_cards if hand.pair}
    runs = {f"bonus {hand.run}": hand.row for hand in two_cards if hand.run}
    return pairs | runs
