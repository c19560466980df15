"""Tables with a header, whose columns are found by their meaning, in any order and either way up."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read

MAX_TURNED_ROWS = 100
HEADER_WITHIN = 500  # rows from the top, and columns from the left

# For each meaning, patterns of the names that a column may have. One that fits an earlier pattern is preferred.
Meanings = Mapping[str, Sequence[str]]


class Entry(NamedTuple):
    where: str
    cells: dict[str, str]  # by meaning; empty where the row has nothing
    beyond: list[str]  # cells to the right of the header


def find_entries(
    sheets: Sequence[Sheet], meanings: Meanings, suffices: Callable[[set[str]], bool]
) -> list[Entry] | None:
    """The rows under each sheet's header, which is its first row whose meanings suffice. None if no sheet has one."""
    tables = [_entries_of(sheet, meanings, suffices) for sheet in sheets]
    found = [table for table in tables if table is not None]
    return [entry for table in found for entry in table] if found else None


def layouts(sheet: Sheet) -> Iterator[list[Row]]:
    """The ways to take its rows: as they are, cut at wide gaps or at every space, and each of those turned."""
    rows = [row for row in sheet.rows if not row.comment or not row.cells[0]]  # a column may be headed #
    upright = [rows]
    unsplit = [row for row in rows if len(row.cells) <= 1]
    mostly_unsplit = len(unsplit) >= len(rows) / 2
    if mostly_unsplit or any(map(_has_wide_gap, rows)):
        upright.append([row._replace(cells=re.split(r"\s\s+", row.typed.strip())) for row in rows])
        upright.append([row._replace(cells=row.typed.split()) for row in rows])
    yield from upright
    for table in upright:
        body = [row for row in table if len(row.cells) > 1]
        if 0 < len(body) <= MAX_TURNED_ROWS:
            yield [Row(body[0].line, list(cells)) for cells in zip_longest(*(r.cells for r in body), fillvalue="")]


def plain_name(cell: str) -> str:
    """`True_Count`, `trueCount` and `True count:` are all `true count`."""
    return " ".join(re.findall(r"[^\W_]+|[$€£]", re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b", " ", cell[:100]).lower()))


def _has_wide_gap(row: Row) -> bool:
    return re.search(r"\S  +\S", row.typed) is not None


def _entries_of(sheet: Sheet, meanings: Meanings, suffices: Callable[[set[str]], bool]) -> list[Entry] | None:
    headed = []
    for rows in layouts(sheet):
        top = next(
            (at for at, row in enumerate(rows[:HEADER_WITHIN]) if suffices(set(_candidates(row, meanings)))), None
        )
        if top is not None:
            headed.append(rows[top:])
    if not headed:
        return None
    # The right layout gives every row as many cells as the header.
    header, *body = next(filter(_is_even, headed), headed[0])
    places = _places(header, meanings, sheet.name)
    headings = [plain_name(cell) for cell in header.cells]
    entries = []
    for row in body:
        where = f"{sheet.name}, line {row.line}"
        names = [plain_name(cell) for cell in row.cells]
        if names == headings or names[0] in ("total", "sum"):
            continue
        if _is_prose(row, len(header.cells)):
            progress.note(f"{where}: took {quoted(row.typed.strip(), 40)} for a title or a note.")
            continue
        cells = {meaning: row.cells[at] if at < len(row.cells) else "" for meaning, at in places.items()}
        check_read(cells.values(), where)
        entries.append(Entry(where, cells, row.cells[len(header.cells) :]))
    return entries


def _is_prose(row: Row, width: int) -> bool:
    """A title or a footer: some words alone in their row, and not a row that has only lost its separators."""
    words = row.typed.split() if len(row.cells) > 1 else row.cells[0].split()
    if len(words) < 2 or not re.search(r"[^\W\d]{3}", " ".join(words)):
        return False
    if len(row.cells) > 1:  # it may have been cut at its spaces
        return row.cells == words and not re.search(r"\d", row.typed)
    return not (len(words) == width and re.search(r"\d", words[-1]))


def _is_even(rows: list[Row]) -> bool:
    width = len(rows[0].cells)
    return all(len(row.cells) == width or _is_prose(row, width) for row in rows)


def _candidates(row: Row, meanings: Meanings) -> dict[str, list[int]]:
    """By meaning, the columns that fit it best. A column has the first meaning that it fits."""
    fits: dict[str, dict[int, list[int]]] = {}
    for at, cell in enumerate(row.cells[:HEADER_WITHIN]):
        if fit := _meaning_of(cell, meanings):
            meaning, preference = fit
            fits.setdefault(meaning, {}).setdefault(preference, []).append(at)
    return {meaning: by_preference[min(by_preference)] for meaning, by_preference in fits.items()}


def _meaning_of(cell: str, meanings: Meanings) -> tuple[str, int] | None:
    if not re.search(r"[^\d\s.,+-]", cell):
        return None
    for name in (plain_name(cell), plain_name(re.sub(r"[(\[].*", "", cell))):
        for meaning, patterns in meanings.items():
            for preference, pattern in enumerate(patterns):
                if re.fullmatch(pattern, name):
                    return meaning, preference
    return None


def _places(header: Row, meanings: Meanings, name: str) -> dict[str, int]:
    places = {}
    for meaning, (first, *others) in _candidates(header, meanings).items():
        if others:
            both = f"{quoted(header.cells[first])} and {quoted(header.cells[others[0]])}"
            raise InputError(f"{name}, line {header.line}: both {both} could be the {meaning}. Rename or remove one.")
        places[meaning] = first
    return places
