"""Printing results. Users' text is printed as text, and never as markup or control codes."""

import json
from collections.abc import Callable

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from oddsmith.core.bot import ChartCells
from oddsmith.core.errors import printable
from oddsmith.core.lazy import imported
from oddsmith.workbench.document import TextTable
from oddsmith.workbench.results.base import GameResult, Result, with_deck

console = Console(markup=False, highlight=False, emoji=False)


def show(result: Result, view: str, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), allow_nan=False))
        return
    if isinstance(result, GameResult):
        say(with_deck(result.rules, result.deck), "bold")
    print_result: Callable[[Result], None] = imported(view)
    print_result(result)


def say(text: str, style: str = "") -> None:
    console.print(_harmless(text), style=style, soft_wrap=True)


def say_where_saved(out: str | None, what: str) -> None:
    say(f"Saved to {out}" if out else f"Not saved: add --out FILE to keep {what}.")


def print_table(table: TextTable) -> None:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for at, column in enumerate(table.columns):
        drawn.add_column(Text(_harmless(column)), justify="left" if at < table.words else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(Text(_harmless(cell)) for cell in row))
    console.print(drawn)


def print_chart(chart: ChartCells, saved_to: str | None = None) -> None:
    """A game's own class of chart draws itself."""
    console.print(chart)
    if saved_to:
        say(f"Chart saved to {saved_to}")


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
