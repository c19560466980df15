"""Rows as a data frame, of whichever library the user has."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from oddsmith.core.errors import InputError
from oddsmith.core.pages import ChartCells

Columns = Mapping[str, Any]  # by name, each a list or an array


def frame_of(columns: Columns) -> Any:
    if find_spec("pandas"):
        return import_module("pandas").DataFrame(columns)
    if find_spec("polars"):
        return import_module("polars").DataFrame(columns, strict=False)  # a column may mix 1 and 0.5
    raise InputError("to_frame needs pandas or Polars. Install one, or use to_dict().")


def columns_of(rows: Sequence[Mapping[str, object]], names: Iterable[str] = ()) -> Columns:
    """A row that lacks a key has None there. `names` are columns even if there is no row."""
    keys = dict.fromkeys([*names, *(key for row in rows for key in row)])
    return {key: [row.get(key) for row in rows] for key in keys}


def chart_columns(chart: ChartCells) -> Columns:
    return columns_of([{"hand": hand, **cells} for hand, cells in chart.items()])
