"""What a report is made of. All text is plain, and renderers escape it."""

import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from oddsmith.core.pages import Figure, TextTable
from oddsmith.core.version import __version__


@dataclass(frozen=True)
class Heading:
    text: str
    new_page: bool = False  # in print


@dataclass(frozen=True)
class Paragraph:
    text: str


class OwnBlock(Protocol):
    """A block of one game's own, such as a strategy chart. It draws itself, and escapes its own text.

    It may have `files`, by name, for its Typst to read.
    """

    def html(self) -> str: ...

    def typst(self) -> str: ...


Block = Heading | Paragraph | TextTable | Figure | OwnBlock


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


def command_line(words: Sequence[object], options: Mapping[str, object]) -> str:
    """Options that are None or False are left out."""
    parts = ["oddsmith", *map(str, words)]
    for name, value in options.items():
        flag = "-n" if name == "n" else "--" + name.replace("_", "-")
        if value is True:
            parts.append(flag)
        elif isinstance(value, list | tuple):
            parts += [flag, " ".join(map(str, value))]
        elif value is not None and value is not False:
            parts += [flag, str(value)]
    return subprocess.list2cmdline(parts) if sys.platform == "win32" else shlex.join(parts)
