"""Rows of cells from CSV, Markdown, pasted text or xlsx, and cells that stay text when written."""

import csv
import io
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oddsmith.core.errors import InputError
from oddsmith.core.storage.files import MAX_TEXT_BYTES, PathLike, decode, read_bytes
from oddsmith.core.storage.workbooks import read_workbook

MAX_CELLS = 500_000
_MARKUP = re.compile(r"^[*_`]{1,3}(?=\S)|(?<=\S)[*_`]{1,3}$|[\u200b-\u200f\u202a-\u202e\u2060\ufeff]|^'(?=[-+\d])")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")


class Row(NamedTuple):
    line: int
    cells: list[str]
    comment: bool = False
    typed: str = ""  # the whole line, for what is not in columns after all


class Sheet(NamedTuple):
    name: str  # for messages
    form: str  # how it was understood
    rows: list[Row]


def read_sheets(path: PathLike) -> list[Sheet]:
    return parse_sheets(read_bytes(path, MAX_TEXT_BYTES), "The pasted text" if path == "-" else str(path))


def parse_sheets(data: bytes, name: str) -> list[Sheet]:
    """Cells are stripped, and empty rows and columns dropped."""
    if data.startswith(b"PK\3\4"):
        grids = read_workbook(data, name, MAX_CELLS)
        return [Sheet(f"{name}, sheet {title}", "xlsx", _tidy(grid, map("\t".join, grid))) for title, grid in grids]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old Excel file. Save it as xlsx or CSV.")
    return [parse_text(decode(data, name), name)]


def parse_text(text: str, name: str) -> Sheet:
    lines = text.split("\n")
    declared = re.fullmatch(r'"?sep=([^"\w])"?', lines[0])
    if declared:
        lines[0] = ""  # blanked and not dropped, so that the other lines keep their numbers
    fence_or_rule = re.compile(r"\s*(```|~~~).*|[-=:|+\s]*")
    lines = ["" if fence_or_rule.fullmatch(line) else line for line in lines]
    body = [line for line in lines if not line.lstrip().startswith("#")]
    # Commas come last because they also occur inside cells, as decimal commas.
    separator = declared[1] if declared else max("\t;|,", key=lambda mark: sum(mark in line for line in body))
    if sum(line.count(separator) + 1 for line in lines) > MAX_CELLS:
        raise InputError(f"{name} has over {MAX_CELLS:,} cells. Check that it is the right file.")
    try:
        cells = [next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "), []) for line in lines]
    except (csv.Error, ValueError, TypeError) as error:
        raise InputError(f"{name} cannot be read as a table: {error}. Save it as CSV.") from None
    between = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}.get(separator, repr(separator))
    if 2 * sum(len(row) > 1 for row in cells) <= sum(map(bool, cells)) - 1 and not declared:
        between = "spaces"
    return Sheet(name, f"text separated by {between}", _tidy(cells, lines))


def _tidy(table: Iterable[Sequence[str]], lines: Iterable[str]) -> list[Row]:
    rows = []
    for line, (typed, whole) in enumerate(zip(table, lines, strict=True), 1):
        cells = [_MARKUP.sub("", " ".join(unicodedata.normalize("NFKC", cell).split())) for cell in typed]
        first = next(filter(None, cells), "")
        comment = first.startswith(("#", "//")) and not _SPREADSHEET_ERROR.fullmatch(first)
        if comment:
            cells = [cell.lstrip("#/ ") for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        rows += [Row(line, cells, comment, unicodedata.normalize("NFKC", whole))] if cells else []
    used = sorted({at for row in rows if row.cells[1:] for at, cell in enumerate(row.cells) if cell})
    return [
        row._replace(cells=[row.cells[at] for at in used[: bisect_left(used, len(row.cells))]])
        if row.cells[1:]
        else row
        for row in rows
    ]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe first. Numbers stay numbers."""
    out = io.StringIO()
    for row in rows:
        cells = (f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell for cell in row)
        csv.writer(out, lineterminator="\n").writerow(cells)
    return out.getvalue()
