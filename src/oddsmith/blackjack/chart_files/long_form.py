"""A chart with one row for each cell, as programs write them, turned into a row for each hand."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.blackjack.chart_files.codes import code_of, joined
from oddsmith.blackjack.chart_files.labels import TENS, heading_kind, parse_label, up_card
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.columns import plain_name
from oddsmith.core.storage.sheets import Row
from oddsmith.core.storage.workbooks import check_read

MAX_UNNAMED_COLUMNS = 6
_HAND_WORDS = (
    "hands?|players?|your|my|totals?|sum|kind|type|category|cards?|is|has|can|usable|ace|hard|soft|pairs?|split|row"
)
_MISSING = ("na", "n/a", "nan", "null", "none", "-")


class _Hand(NamedTuple):
    """A row of the grid, while it is gathered."""

    line: int  # of its first cell
    label: str
    plays: dict[str, str]  # by up card


def names_hand(name: str) -> bool:
    """Whether a column of this name is part of the hand's label."""
    return re.fullmatch(rf"(?:(?:{_HAND_WORDS}) ?)+(?:value|score|[12])?|value", plain_name(name)) is not None


def is_header(cells: Sequence[str]) -> bool:
    names = [plain_name(cell) for cell in cells]
    return len(names) > 2 and any(map(_names_up_card, names)) and any(map(_names_play, names))


def as_grid(table: list[Row], ups: Sequence[str], name: str) -> list[Row] | None:
    """None if the table is not of this form."""
    usual = len(table[len(table) // 2].cells)
    header = _header(table, ups, usual)
    names = [plain_name(cell) for cell in header.cells] if header else [""] * usual
    body = [_padded(row, len(names)) for row in table if _is_entry(row, ups, len(names), header is not None)]
    if len(body) < 3 * len(ups) or (header is None and usual > MAX_UNNAMED_COLUMNS):
        return None
    columns = list(zip(*(row.cells for row in body), strict=True))
    up = _column_of_up_cards(names, columns, ups)
    if up is None:
        return None
    play = _column_of_plays(names, columns)
    parts = _columns_of_the_hand(names, columns, [at for at in range(len(names)) if at not in (up, play)])

    hands: list[_Hand] = []
    latest: dict[str, _Hand] = {}  # by label
    for row in body:
        where = f"{name}, line {row.line}"
        check_read((row.cells[at] for at in (up, play, *parts)), where)
        card = row.cells[up]
        if not up_card(card, ups):
            raise InputError(f"{where}: cannot read the up card {quoted(card)}. Write it like 7, T or A.")
        label = _label([(names[at], row.cells[at]) for at in parts])
        if label not in latest or card in latest[label].plays:  # a label may come twice, once hard and once soft
            latest[label] = _Hand(row.line, label, {})
            hands.append(latest[label])
        latest[label].plays[card] = row.cells[play]

    cards = list(dict.fromkeys(columns[up]))
    grid = []
    for hand in hands:
        plays = [hand.plays.get(card, "") for card in cards]
        grid.append(Row(hand.line, [hand.label, *plays]))
    return [Row(0, ["", *cards]), *sorted(grid)]


def _header(table: list[Row], ups: Sequence[str], usual_width: int) -> Row | None:
    """One near the top with names that we know, or else a full first row with no card in it."""
    for row in table[:5]:
        if is_header(row.cells):
            return row
    first = table[0]
    if len(first.cells) >= usual_width and not any(up_card(cell, ups) for cell in first.cells):
        return first
    return None


def _names_up_card(name: str) -> bool:
    return re.search(r"dealer|\bup|^(vs?|versus|against)$", name) is not None


def _names_play(name: str) -> bool:
    return re.search(r"action|move|decision|code|play$|^do$|policy|strategy", name) is not None


def _is_entry(row: Row, ups: Sequence[str], width: int, headed: bool) -> bool:
    """Under a header, empty cells at the end may be left out."""
    fits = len(row.cells) <= width if headed else len(row.cells) == width
    return fits and row.cells[0].lower() not in ("total", "sum") and any(up_card(cell, ups) for cell in row.cells)


def _padded(row: Row, width: int) -> Row:
    cells = ["" if cell.lower() in _MISSING else cell for cell in row.cells]
    return row._replace(cells=cells + [""] * (width - len(cells)))


def _column_of_up_cards(names: list[str], columns: list[tuple[str, ...]], ups: Sequence[str]) -> int | None:
    cards = [_cards_in(column, ups) for column in columns]
    named = [at for at, name in enumerate(names) if _names_up_card(name) and cards[at] >= set(ups)]
    found = named or [at for at in range(len(columns)) if cards[at] == set(ups)]
    return found[-1] if found else None


def _cards_in(column: Sequence[str], ups: Sequence[str]) -> set[str]:
    """Their labels, and an empty one for anything else."""
    cards = {up_card(cell, ups) or "" for cell in set(column)}
    return {TENS.get(card, card) for card in cards}


def _column_of_plays(names: list[str], columns: list[tuple[str, ...]]) -> int:
    """By its name and what it holds, or by either alone. Failing both, it is the last."""
    named = [at for at, name in enumerate(names) if _names_play(name)]
    coded = [at for at, column in enumerate(columns) if all(code_of(joined(cell), {}) for cell in set(column))]
    both = [at for at in named if at in coded]
    if both:
        return both[0]
    if named:
        return named[0]
    if coded:
        return coded[-1]
    return len(names) - 1


def _columns_of_the_hand(names: list[str], columns: list[tuple[str, ...]], others: list[int]) -> list[int]:
    """Further columns, such as an action's value or its visits, are left out if the hands can be read without them."""
    kept = [at for at in others if names_hand(names[at]) or _holds_kinds(columns[at])]
    without_value = [at for at in kept if names[at] != "value"]  # it may be the hand's, or the action's
    for parts in (without_value, kept):
        part_names = [names[at] for at in parts]
        hands = set(zip(*(columns[at] for at in parts), strict=True))
        labels = {_label(list(zip(part_names, cells, strict=True))) for cells in hands}
        if labels and all(map(parse_label, labels)):
            return parts
    return others


def _holds_kinds(column: Sequence[str]) -> bool:
    return all(heading_kind(cell) or cell.lower() in ("", "h", "s", "p") for cell in set(column))


def _label(parts: Sequence[tuple[str, str]]) -> str:
    """From each column's name and cell. A pair's own card says more than its total."""
    words = []
    for name, cell in parts:
        word = _flag(name, cell)
        is_yes_or_no = word != cell
        if "pair" in name and cell and not is_yes_or_no and not heading_kind(cell):
            label = parse_label(cell)
            return cell if label and label.kind == "pair" else f"pair {cell}"
        words.append(word)
    kinds = dict.fromkeys(word for word in words if heading_kind(word))
    return " ".join([*kinds, *(word for word in words if word and word not in kinds)])


def _flag(name: str, cell: str) -> str:
    """A yes or no column, such as `usable_ace`, as a word of the label."""
    if re.search("soft|ace", name):
        kind = "soft"
    elif re.search("pair|split", name):
        kind = "pair"
    else:
        return cell
    if cell.lower() in ("true", "yes", "y", "1"):
        return kind
    if cell.lower() in ("false", "no", "n", "0"):
        return ""
    return cell
