"""Rows of cells from a text file, whatever separates them."""

import csv
import io
import re
from typing import NamedTuple

from oddsmith.core.errors import InputError
from oddsmith.core.files import PathLike, read_text


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: PathLike) -> list[Row]:
    """The rows that hold something, with cells stripped and empty outer columns dropped."""
    text = read_text(path)
    lines = [line for line in text.split("\n") if not line.lstrip().startswith("#")]
    declared = re.match(r'"?sep=(.)"?\n', text)
    # Commas come last because they also occur inside cells, as decimal commas.
    separator = declared[1] if declared else max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
        rows = [Row(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
    except (csv.Error, ValueError, TypeError) as error:
        raise InputError(f"{path} cannot be read as a table: {error}. Save it as CSV.") from None
    rows = [row for row in rows[bool(declared) :] if any(row.cells) and not row.cells[0].startswith("#")]
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    for row in rows:
        del row.cells[:margin]
        while not row.cells[-1]:
            row.cells.pop()
    return rows
