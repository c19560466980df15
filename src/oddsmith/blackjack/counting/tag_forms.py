"""The ways people publish a count's tags: the cards along a row or down a column, one by one or in groups."""

import re
from collections.abc import Sequence

from oddsmith.blackjack.chart_files.labels import up_card
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.storage.columns import layouts, plain_name
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read, is_unread

MAX_CELLS = 10_000

_RANGE_SIGN = re.compile(r" ?(?:[-–—]|\bto\b) ?")  # 2-6, 2 to 6
_BETWEEN_CARDS = re.compile(r"[,/&]|\band\b|(?<=\w) (?=\w)")
_ROW_OF_TAGS = r"(count |card )?tags?|count( value)?"  # its title, among rows of other figures

Columns = list[list[str]]  # for each column, the cards that its header names


def tags_in(sheets: Sequence[Sheet], labels: Sequence[str], wanted: str | None) -> dict[str, str]:
    """By card, as written. `wanted` names the row, in a table of several systems."""
    name = sheets[0].name if sheets else "The workbook"
    if sum(len(row.cells) for sheet in sheets for row in sheet.rows) > MAX_CELLS:
        raise InputError(f"{name} is too large for a table of tags. Check that it is the right file.")
    for sheet in sheets:
        for rows in layouts(sheet):
            for at, header in enumerate(rows):
                columns = [_cards_in(cell, labels) for cell in header.cells]
                if _names_every_card(columns, labels):
                    other_rows = rows[:at] + rows[at + 1 :]
                    row = _chosen(sheet.name, other_rows, columns, wanted)
                    return _tags_of(f"{sheet.name}, line {row.line}", row, columns)
    check_read((cell for sheet in sheets for row in sheet.rows for cell in row.cells), name)
    raise InputError(f"{name} does not name the card of each tag. Give it a header of {' '.join(labels)}.")


def _names_every_card(columns: Columns, labels: Sequence[str]) -> bool:
    """And in more than one cell, since a title may list them all."""
    with_cards = [cards for cards in columns if cards]
    named = {card for cards in with_cards for card in cards}
    return len(with_cards) > 1 and named >= set(labels)


def _cards_in(cell: str, labels: Sequence[str]) -> list[str]:
    """`5`, `2-6`, `10-A` or `10, J, Q, K`. Empty if the cell names no cards."""
    if card := _card(cell, labels):
        return [card]
    cards: list[str] = []
    for part in _BETWEEN_CARDS.split(_RANGE_SIGN.sub("-", cell[:100])):
        if not part.strip():
            continue
        named = [_card(word.strip(), labels) for word in part.split("-")]
        if not all(named):
            return []
        if len(named) == 2:  # the ends of a range
            low, high = sorted(labels.index(end) for end in named)
            cards += labels[low : high + 1]
        else:
            cards += named
    return cards


def _card(word: str, labels: Sequence[str]) -> str:
    """Its label, or nothing."""
    singular = re.sub(r"'?s$", "", word.lower())
    card = up_card(word, labels) or up_card(singular, labels)
    if card in ("J", "Q", "K"):
        card = "T"
    return card if card and card in labels else ""


def _chosen(name: str, rows: list[Row], columns: Columns, wanted: str | None) -> Row:
    """The row that is wanted, or the only one with numbers, or the only one that is called the tags."""
    systems = _rows_with_numbers(rows, columns)
    if not systems:
        raise InputError(f"{name} names the cards, but gives no tags. Add them.")
    pattern = re.escape(plain_name(wanted)) if wanted else _ROW_OF_TAGS
    named = [row for title, row in systems.items() if re.fullmatch(pattern, plain_name(title))]
    if wanted and not named:
        raise unknown(f"row of {name},", wanted, systems)
    if len(named) == 1:
        return named[0]
    if len(systems) == 1:
        return next(iter(systems.values()))
    raise InputError(f"{name} holds several sets of tags: {either(list(systems)[:8])}. Pick one with FILE:row=NAME.")


def _rows_with_numbers(rows: list[Row], columns: Columns) -> dict[str, Row]:
    """By title, which is the first cell that is under no card."""
    found: dict[str, Row] = {}
    for row in rows:
        numbers = 0
        title = ""
        for cell, cards in zip(row.cells, columns, strict=False):
            if not cards:
                title = title or cell
            elif re.search(r"\d", cell) or is_unread(cell):
                numbers += 1
        if numbers > 1:
            if not title or title in found:
                title = f"line {row.line}"
            found[title] = row
    return found


def _tags_of(where: str, row: Row, columns: Columns) -> dict[str, str]:
    beyond_header = "".join(row.cells[len(columns) :])
    if re.search(r"\d", beyond_header):
        raise InputError(f"{where} has more cells than the header. Put a decimal comma in quotes.")
    tags: dict[str, str] = {}
    for at, cards in enumerate(columns):
        cell = row.cells[at] if at < len(row.cells) else ""
        for card in cards:
            check_read([cell], where)
            tag = _as_decimal(cell)
            earlier = tags.setdefault(card, tag)
            if earlier != tag:
                raise InputError(f"{where}: {card} has the tags {quoted(earlier)} and {quoted(tag)}. Make them agree.")
    return tags


def _as_decimal(cell: str) -> str:
    """From `+1`, `−0,5` or `1½`."""
    text = re.sub("[–—−]", "-", cell)
    text = text.replace(",", ".").replace(" ", "").removeprefix("+")
    return re.sub(r"1[⁄/]2$", ".5", text)  # the sheet has already spelled ½ out
