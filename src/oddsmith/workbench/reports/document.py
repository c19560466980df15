"""What a report is made of. All text is plain, and renderers escape it."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from oddsmith import __version__
from oddsmith.blackjack.charts import Chart


@dataclass(frozen=True)
class Heading:
    text: str
    new_page: bool = False  # in print


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1  # how many columns, from the left, hold words and not figures


@dataclass(frozen=True)
class Figure:
    svg: str
    description: str


@dataclass(frozen=True)
class Charts:
    """Side by side, under their titles. Cells that differ from `against` are boxed."""

    charts: dict[str, Chart]
    against: Chart | None = None
    marks: dict[tuple[str, str], str] | None = None  # notes in cells, by (row, up card)


Block = Heading | Paragraph | Table | Figure | Charts


@dataclass
class Document:
    title: str
    subtitle: str
    command: str  # that makes it again
    blocks: list[Block] = field(default_factory=list)

    @property
    def versions(self) -> str:
        from importlib.metadata import version  # slow to import

        libraries = f"NumPy {version('numpy')} and Numba {version('numba')}"
        return f"with Oddsmith {__version__}, Python {sys.version.split()[0]}, {libraries}."


def command_line(*words: Any, **options: Any) -> str:
    parts = ["oddsmith", *map(str, words)]
    for name, value in options.items():
        flag = "-n" if name == "n" else "--" + name.replace("_", "-")
        if isinstance(value, bool):
            parts += [flag] if value else []
        elif value is not None:
            text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            parts += [flag, text]
    return subprocess.list2cmdline(parts) if sys.platform == "win32" else shlex.join(parts)
