"""Printing results. Users' text is printed as text, and never as markup or control codes."""

import sys
from collections.abc import Callable, Iterable

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from oddsmith.core.errors import printable
from oddsmith.core.pages import ChartCells, Figure, TextTable
from oddsmith.workbench.results.base import Result

console = Console(markup=False, highlight=False, emoji=False)


def show(result: Result, as_json: bool) -> None:
    if as_json:
        print(result.to_json())
    else:
        result.show_on(_TerminalPage())


class _TerminalPage:
    def say(self, text: str, style: str = "") -> None:
        say(text, style)

    def table(self, table: TextTable) -> None:
        print_table(table)

    def chart(self, chart: ChartCells) -> None:
        console.print(chart)

    def plots(self, draw: Callable[[], Iterable[Figure]]) -> None:
        """They are in the reports."""

    def where_saved(self, out: str | None, what: str) -> None:
        say(f"Saved to {out}" if out else f"Not saved: add --out FILE to keep {what}.")


def say(text: str, style: str = "") -> None:
    console.print(_harmless(text), style=style, soft_wrap=True)


def print_table(table: TextTable) -> None:
    """Figures that do not fit the terminal go on in another table, beside the same words."""
    words = list(range(table.words))
    figures = list(range(table.words, len(table.columns)))
    fits = _width(table, words + figures) <= console.width
    if fits or _width(table, words) > console.width // 2:  # long words are better folded
        console.print(_drawn(table, words + figures))
        return

    shown = words + figures[:1]
    for column in figures[1:]:
        if _width(table, [*shown, column]) > console.width:
            console.print(_drawn(table, shown))
            shown = words.copy()
        shown.append(column)
    console.print(_drawn(table, shown))


def _drawn(table: TextTable, columns: list[int]) -> rich.table.Table:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for at in columns:
        heading = Text(_harmless(table.columns[at]))
        drawn.add_column(heading, justify="left" if at < table.words else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(Text(_harmless(row[at])) for at in columns))
    return drawn


def _width(table: TextTable, columns: list[int]) -> int:
    """With nothing folded."""
    unlimited = console.options.update_width(sys.maxsize)
    return console.measure(_drawn(table, columns), options=unlimited).maximum


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
