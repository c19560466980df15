"""Printing results. Users' text is printed as text, and never as markup or control codes."""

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
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for at, column in enumerate(table.columns):
        drawn.add_column(Text(_harmless(column)), justify="left" if at < table.words else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(Text(_harmless(cell)) for cell in row))
    console.print(drawn)


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
