"""A chart named as a player: `FILE`, `A+B+C`, a folder or `-`, perhaps followed by `:option=value,…`."""

import re
from pathlib import Path

from oddsmith.blackjack.chart_files.reading import parse_chart
from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.game import Blackjack
from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_spec
from oddsmith.core.storage.files import is_file, is_folder
from oddsmith.core.storage.sheets import read_sheets
from oddsmith.workbench.players.paths import split_path

MAX_FILES = 20


def names_chart(text: str) -> bool:
    paths = _sources(text)[0]
    return paths == ["-"] or any(is_file(path) or is_folder(path) or re.search(r"[./\\]", path) for path in paths)


def read_chart(text: str, game: Blackjack) -> tuple[Chart, list[str]]:
    """The chart, and how it was understood, which is also told to whoever is watching."""
    paths, options = _sources(text)
    if is_folder(paths[0]):
        tables = (
            path for path in Path(paths[0]).iterdir() if path.suffix.lower() in (".csv", ".tsv", ".txt", ".md", ".xlsx")
        )
        paths = sorted(map(str, tables))
    if not 0 < len(paths) <= MAX_FILES:
        raise InputError(f"{text} names {len(paths)} tables. A chart may have 1 to {MAX_FILES}.")
    chart, notes = parse_chart([sheet for path in paths for sheet in read_sheets(path)], game, options)
    for note in notes:
        progress.note(note)
    return chart, notes


def _sources(text: str) -> tuple[list[str], dict[str, str]]:
    names, options = split_path(text)
    return [names] if is_file(names) else names.split("+"), parse_spec(options).settings
