"""A chart with one row for each cell, as programs write them, turned into a row for each hand."""

import re
from collections.abc import Sequence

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


def names_hand(name: str) -> bool:
    """Whether a column of this name is part of the hand's label."""
    return re.fullmatch(rf"(?:(?:{_HAND_WORDS}) ?)+(?:value|score|[12])?|value", plain_name(name)) is not None


def is_header(cells: Sequence[str]) -> bool:
    names = [plain_name(cell) for cell in cells]
    return len(names) > 2 and any(map(_names_up_card, names)) and any(map(_names_play, names))


def as_grid(table: list[Row], ups: Sequence[str], name: str) -> list[Row] | None:
    """None if the table is not of this form."""
    usual = len(table[len(table) // 2].cells)
    named = len(table[0].cells) >= usual and not any(up_card(cell, ups) for cell in table[0].cells)
    header = next((row for row in table[:5] if is_header(row.cells)), table[0] if named else None)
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

    hands: dict[str, list[tuple[int, dict[str, str]]]] = {}
    for row in body:
        where = f"{name}, line {row.line}"
        check_read((row.cells[at] for at in (up, play, *parts)), where)
        if not up_card(row.cells[up], ups):
            raise InputError(f"{where}: cannot read the up card {quoted(row.cells[up])}. Write it like 7, T or A.")
        groups = hands.setdefault(_label([(names[at], row.cells[at]) for at in parts]), [])
        if not groups or row.cells[up] in groups[-1][1]:
            groups.append((row.line, {}))
        groups[-1][1][row.cells[up]] = row.cells[play]
    order = list(dict.fromkeys(columns[up]))
    grid = [
        Row(line, [hand, *(plays.get(card, "") for card in order)]) for hand in hands for line, plays in hands[hand]
    ]
    return [Row(0, ["", *order]), *sorted(grid)]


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
    cards = [{TENS.get(card := up_card(cell, ups) or "", card) for cell in set(column)} for column in columns]
    named = [at for at, name in enumerate(names) if _names_up_card(name) and cards[at] >= set(ups)]
    found = named or [at for at in range(len(columns)) if cards[at] == set(ups)]
    return found[-1] if found else None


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
    for parts in ([at for at in kept if names[at] != "value"], kept):
        hands = {tuple((names[at], columns[at][row]) for at in parts) for row in range(len(columns[0]))}
        labels = set(map(_label, hands))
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
            return cell if (label := parse_label(cell)) and label.kind == "pair" else f"pair {cell}"
        words.append(word)
    kinds = dict.fromkeys(word for word in words if heading_kind(word))
    return " ".join([*kinds, *(word for word in words if word and word not in kinds)])


def _flag(name: str, cell: str) -> str:
    """A yes or no column, such as `usable_ace`, as a word of the label."""
    kind = "soft" if re.search("soft|ace", name) else "pair" if re.search("pair|split", name) else ""
    answers = dict.fromkeys(("true", "yes", "y", "1"), kind) | dict.fromkeys(("false", "no", "n", "0"), "")
    return answers.get(cell.lower(), cell) if kind else cell
