"""The ways people publish a count's tags: the cards along a row or down a column, one by one or in groups."""

import re
from collections.abc import Sequence

from oddsmith.blackjack.chart_files.labels import up_card
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.storage.columns import layouts, plain_name
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read, is_unread

MAX_CELLS = 10_000


def tags_in(sheets: Sequence[Sheet], labels: Sequence[str], wanted: str | None) -> dict[str, str]:
    """By card, as written. `wanted` names the row, in a table of several systems."""
    name = sheets[0].name if sheets else "The workbook"
    if sum(len(row.cells) for sheet in sheets for row in sheet.rows) > MAX_CELLS:
        raise InputError(f"{name} is too large for a table of tags. Check that it is the right file.")
    for sheet in sheets:
        for rows in layouts(sheet):
            for at, header in enumerate(rows):
                cards = [_cards_in(cell, labels) for cell in header.cells]
                if sum(map(bool, cards)) > 1 and set(labels) <= {card for group in cards for card in group}:
                    row = _chosen(sheet.name, rows[:at] + rows[at + 1 :], cards, wanted)
                    return _tags_of(f"{sheet.name}, line {row.line}", row, cards)
    check_read((cell for sheet in sheets for row in sheet.rows for cell in row.cells), name)
    raise InputError(f"{name} does not name the card of each tag. Give it a header of {' '.join(labels)}.")


def _cards_in(cell: str, labels: Sequence[str]) -> list[str]:
    """`5`, `2-6`, `10-A` or `10, J, Q, K`. Empty if the cell names no cards."""
    if card := _card(cell, labels):
        return [card]
    cards: list[str] = []
    for part in re.split(r"[,/&]|\band\b|(?<=\w) (?=\w)", re.sub(r" ?(?:[-–—]|\bto\b) ?", "-", cell[:100])):
        ends = [_card(end.strip(), labels) for end in part.split("-")] if part.strip() else []
        if not all(ends):
            return []
        places = [labels.index(end) for end in ends]
        cards += labels[min(places) : max(places) + 1] if len(places) == 2 else ends
    return cards


def _card(word: str, labels: Sequence[str]) -> str:
    card = up_card(word, labels) or up_card(re.sub(r"'?s$", "", word.lower()), labels)
    card = "T" if card in ("J", "Q", "K") else card
    return card if card and card in labels else ""


def _chosen(name: str, rows: list[Row], cards: list[list[str]], wanted: str | None) -> Row:
    systems: dict[str, Row] = {}
    for row in rows:
        under = [cell for cell, group in zip(row.cells, cards, strict=False) if group]
        if sum(bool(re.search(r"\d", cell)) or is_unread(cell) for cell in under) > 1:
            title = next((cell for cell, group in zip(row.cells, cards, strict=False) if cell and not group), "")
            systems[title if title and title not in systems else f"line {row.line}"] = row
    if not systems:
        raise InputError(f"{name} names the cards, but gives no tags. Add them.")
    pattern = re.escape(plain_name(wanted)) if wanted else r"(count |card )?tags?|count( value)?"
    named = [row for title, row in systems.items() if re.fullmatch(pattern, plain_name(title))]
    if wanted and not named:
        raise unknown(f"row of {name},", wanted, systems)
    if len(systems) > 1 and len(named) != 1:
        raise InputError(
            f"{name} holds several sets of tags: {either(list(systems)[:8])}. Pick one with FILE:row=NAME."
        )
    return (named or list(systems.values()))[0]


def _tags_of(where: str, row: Row, cards: list[list[str]]) -> dict[str, str]:
    if re.search(r"\d", "".join(row.cells[len(cards) :])):
        raise InputError(f"{where} has more cells than the header. Put a decimal comma in quotes.")
    tags: dict[str, str] = {}
    for group, cell in zip(cards, row.cells + [""] * len(cards), strict=False):
        for card in group:
            check_read([cell], where)
            tag = _as_decimal(cell)
            if tags.setdefault(card, tag) != tag:
                raise InputError(
                    f"{where}: {card} has the tags {quoted(tags[card])} and {quoted(tag)}. Make them agree."
                )
    return tags


def _as_decimal(cell: str) -> str:
    """From `+1`, `−0,5` or `1½`."""
    text = re.sub("[–—−]", "-", cell).replace(",", ".").replace(" ", "").removeprefix("+")
    return re.sub(r"1[⁄/]2$", ".5", text)
