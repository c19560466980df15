"""Running a command that answers in less time than Typer and Rich take to load.

Its options are read from the same declarations as ever. Help, and any slip in what was typed, are left to Typer.
"""

import argparse
import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NoReturn, cast

from oddsmith.cli.catalogue import name_of, option_of, own_commands
from oddsmith.core import progress
from oddsmith.core.errors import printable

if TYPE_CHECKING:
    from oddsmith.core.pages import ChartCells, Figure, TextTable
    from oddsmith.workbench.results.base import Result


class _NotUnderstoodError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _NotUnderstoodError


class PlainNotes(progress.Watcher):
    def note(self, text: str) -> None:
        print(printable(text), file=sys.stderr)


def quick_call(typed: Sequence[str]) -> Callable[[], None] | None:
    """What the typed words ask for, if that is such a command."""
    quick = {name_of(command): command.function for command in own_commands() if command.is_quick}
    if not typed or typed[0] not in quick:
        return None
    function = quick[typed[0]]
    try:
        options = vars(_parser_for(function).parse_args(typed[1:]))
    except _NotUnderstoodError:
        return None
    as_json = options.pop("json")
    return lambda: _show(cast("Result", function(**options)), as_json)


def _parser_for(function: Callable[..., object]) -> _Parser:
    formatter = partial(argparse.HelpFormatter, width=80)  # or it would import shutil, to measure the terminal
    parser = _Parser(add_help=False, allow_abbrev=False, formatter_class=formatter)
    parser.add_argument("--json", action="store_true")
    for name, parameter in inspect.signature(function).parameters.items():
        flag = "--" + name.replace("_", "-")
        if parameter.kind is not parameter.KEYWORD_ONLY:
            parser.add_argument(name)
        elif parameter.default is False:
            parser.add_argument(flag, action="store_true")
        else:
            parser.add_argument(flag, type=option_of(parameter).typed_as, default=parameter.default)
    return parser


def _show(result: "Result", as_json: bool) -> None:
    if as_json:
        print(result.to_json())
    else:
        result.show_on(_PlainPage())


class _PlainPage:
    def say(self, text: str, style: str = "") -> None:
        print(printable(text))

    def table(self, table: "TextTable") -> None:
        rows = [[printable(cell) for cell in row] for row in (table.columns, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = []
        for row in rows:
            words = map(str.ljust, row[: table.words], widths)
            figures = map(str.rjust, row[table.words :], widths[table.words :])
            lines.append(" " + "  ".join([*words, *figures]))
        header, *body = lines
        print("", header.rstrip(), " " + "-" * (len(header) - 1), *body, "", sep="\n")

    def chart(self, chart: "ChartCells") -> None:
        print(chart)

    def plots(self, draw: Callable[[], Iterable["Figure"]]) -> None:
        """They are in the reports."""

    def where_saved(self, out: str | None, what: str) -> None:
        if out:
            self.say(f"Saved to {out}")
