"""The cells of an xlsx workbook as text.

A merged cell counts in each place that it covers. A cell whose text cannot be known, such as a formula with no
saved value, gets a stand-in. That is refused by name if the table needs the cell, and is harmless beside it.
"""

import datetime
import io
import re
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from oddsmith.core.errors import InputError

MAX_UNPACKED = 20_000_000

Grid = list[list[str]]

_STAND_IN = re.compile(r"⟨(formula|date|error):([A-Z]+\d+)⟩")
_WHY_UNREAD = {
    "formula": "a formula with no saved value. Open the workbook in a spreadsheet program and save it again",
    "date": "a date or a time, which a spreadsheet may have made of 5-8 or 1:10. Format it as text and type it again",
    "error": "a formula's error. Correct it",
}


class _Block(NamedTuple):
    rows: range
    columns: range


def is_unread(cell: str) -> bool:
    return _STAND_IN.search(cell) is not None


def check_read(cells: Iterable[str], where: str) -> None:
    for cell in cells:
        if match := _STAND_IN.search(cell):
            raise InputError(f"{where}: the cell {match[2]} holds {_WHY_UNREAD[match[1]]}.")


def read_workbook(data: bytes, name: str, most_cells: int) -> list[tuple[str, Grid]]:
    """The visible sheets, with their titles."""
    import zipfile  # these are slow to import

    import openpyxl

    too_large = InputError(
        f"{name} is over the limit of {most_cells:,} cells or {MAX_UNPACKED // 10**6} MB unpacked. Trim it."
    )
    grids, room = [], most_cells
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise too_large
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs write wrong ones
                unsaved, merged = _formulas_and_merges(sheet)
                grid = []
                for row in sheet.iter_rows():
                    room -= len(row) + 1
                    if room < 0:
                        raise too_large
                    grid.append([_text_of(cell, unsaved) for cell in row])
                room -= _fill_merged(grid, merged, room)
                if room < 0:
                    raise too_large
                if sheet.sheet_state == "visible":
                    grids.append((sheet.title, grid))
    except InputError:
        raise
    except Exception:  # the zip, XML and workbook layers each have errors of their own
        raise InputError(f"{name} is cut short, or is not an xlsx workbook. Save it as xlsx or CSV.") from None
    return grids


def _formulas_and_merges(sheet: Any) -> tuple[set[str | None], list[_Block]]:
    """openpyxl tells of neither in the mode that keeps its memory bounded, so they come from the sheet's XML."""
    from xml.etree import ElementTree

    from openpyxl.utils import range_boundaries

    unsaved, merged = set(), []
    with sheet._get_source() as source:
        for _, element in ElementTree.iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "c" and element.find("{*}f") is not None:
                if not element.findtext("{*}v") and element.get("t") != "str":
                    unsaved.add(element.get("r"))
            elif tag == "mergeCell":
                left, top, right, bottom = range_boundaries(element.get("ref"))
                merged.append(_Block(range(top - 1, bottom), range(left - 1, right)))
            elif tag == "row":
                element.clear()
    return unsaved, merged


def _text_of(cell: Any, unsaved: set[str | None]) -> str:
    value = cell.value
    if value is None:
        place = getattr(cell, "coordinate", None)
        return f"⟨formula:{place}⟩" if place and place in unsaved else ""
    if cell.data_type == "e":
        return f"⟨error:{cell.coordinate}⟩"
    if isinstance(value, datetime.date) and value.day == value.month:
        return f"{value.day}-{value.month}"  # a pair, such as 8-8, whichever comes first in the user's dates
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return f"⟨date:{cell.coordinate}⟩"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _fill_merged(grid: Grid, merged: list[_Block], room: int) -> int:
    """Returns the work done, in cells. A row of titles is left alone, as are rows and columns with nothing else."""
    filled = {(row, column) for row, cells in enumerate(grid) for column, cell in enumerate(cells) if cell}
    wide = {(block.rows[0], block.columns[0]) for block in merged if len(block.columns) > 1}
    rows_of_data = {row for row, _ in filled - wide}
    rows = {row for row, _ in filled}
    columns = {column for _, column in filled}
    height, width, work = len(grid), max(columns, default=0) + 1, 0
    for block in merged:
        corner = (block.rows[0], block.columns[0])
        is_title = corner in wide and corner[0] not in rows_of_data
        if corner not in filled or is_title:
            continue
        down, across = range(corner[0], min(block.rows.stop, height)), range(corner[1], min(block.columns.stop, width))
        work += len(down) * width
        if work > room:
            break
        for row in rows.intersection(down):
            grid[row] += [""] * (across.stop - len(grid[row]))
            for column in columns.intersection(across):
                grid[row][column] = grid[corner[0]][corner[1]]
    return work
