"""A transcript: what Oddsmith prints and saves for a series of commands, with all that varies masked.

Only entry points that a user has are imported here, so that a transcript outlives any change behind them.
"""

import html
import io
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zlib
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from unittest import mock

import numpy as np
from rich.console import Console, ConsoleDimensions
from safetensors import safe_open

import oddsmith
from oddsmith.cli.app import app

ROOT = Path(__file__).parent.parent
TERMINAL = ConsoleDimensions(width=150, height=50)
JSON_WIDTH = 200  # a value that is longer takes several lines
ITEMS_SHOWN = 4  # of a long list; the others are summed up
LONG_LIST = 14
MASK = "~"

_NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)?(?:e[-+]\d+)?)")
_VARYING_KEYS = {"seconds", "id", "oddsmith"}  # the last holds the version
_VARYING_TEXT = {
    r"\x1b\[[\d;]*m": "",  # colour
    r"\bin \d+\.\d+ s\b": f"in {MASK} s",
    r"\(\S+ a second\)": f"({MASK} a second)",
    r"\b(Oddsmith|oddsmith|Numba|NumPy|Python|JAX) \d+\.\d+[\w.]*\w": rf"\1 {MASK}",
    r"(?m) +$": "",
}


class Transcript:
    def __init__(self, folder):
        self.folder = folder
        self.parts = []

    def text(self):
        text = "\n".join(self.parts).replace(str(self.folder), "FOLDER")
        for pattern, replacement in _VARYING_TEXT.items():
            text = re.sub(pattern, replacement, text)
        return text

    def add(self, heading, body):
        lines = [line for line in body.splitlines() if line.strip(" ─")]
        self.parts.append("\n".join([heading, *lines, ""]))

    def value(self, heading, value):
        self.add(heading, _as_lines(_shortened(value)))

    def run(self, command, typed=""):
        """Record a command's output, or its refusal. `typed` is its input."""
        heading = f"$ oddsmith {command}"
        if typed:
            heading += f"  <<< {typed!r}"
        self.add(heading, _without_seconds(_output_of(command, typed)))

    def run_json(self, command):
        self.value(f"$ oddsmith {command} --json", json.loads(_output_of(f"{command} --json")))

    def run_both(self, command):
        self.run(command)
        self.run_json(command)

    def run_apart(self, command):
        """Run in a process of its own, which alone shows the notes on stderr and the exit status."""
        words = [sys.executable, "-m", "oddsmith", *shlex.split(command)]
        environment = os.environ | {"COLUMNS": str(TERMINAL.width), "PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(words, input="", capture_output=True, encoding="utf-8", env=environment)
        notes = [f"stderr: {line}" for line in done.stderr.splitlines() if not line.startswith("Compiling")]
        self.add(f"$ oddsmith {command}", "\n".join([*notes, done.stdout, f"exit status {done.returncode}"]))

    def write(self, name, text):
        Path(name).write_text(text, encoding="utf-8")

    def text_file(self, name):
        self.add(f"# {name}", Path(name).read_text(encoding="utf-8"))

    def csv_file(self, name):
        self.add(f"# {name}", _without_column(Path(name).read_text(encoding="utf-8"), ",", "seconds"))

    def json_file(self, name):
        self.value(f"# {name}", json.loads(Path(name).read_text(encoding="utf-8")))

    def saved_player(self, name):
        """The header, and each array's type, shape and weighted sum."""
        with safe_open(name, framework="numpy") as file:
            header = json.loads(file.metadata()["oddsmith"])["header"]
            names = sorted(file.keys())
            arrays = {name: _described(file.get_tensor(name)) for name in names}
        self.value(f"# {name}", {"header": header, "arrays": arrays})

    def report(self, name):
        self.add(f"# {name}", _without_column(_text_of_page(Path(name).read_text(encoding="utf-8")), "|", "Seconds"))


@contextmanager
def new_transcript():
    """Its commands run in an empty folder that holds a copy of the examples."""
    with tempfile.TemporaryDirectory() as name, chdir(name), mock.patch.object(Console, "size", TERMINAL):
        folder = Path(name).resolve()
        shutil.copytree(ROOT / "examples", folder / "examples")
        yield Transcript(folder)


def same_line(recorded, found):
    """Whether two lines are equal but for the last digits of fractions, which differ among processors."""
    recorded_parts = _NUMBER.split(recorded)
    found_parts = _NUMBER.split(found)
    if recorded_parts[::2] != found_parts[::2]:  # the words between the numbers
        return False
    return all(map(_same_number, recorded_parts[1::2], found_parts[1::2]))


def _same_number(recorded, found):
    if recorded == found:
        return True
    if not all("." in number or "e" in number for number in (recorded, found)):
        return False
    if float(recorded) == float(found):  # only a zero may be spelled in two ways, by its sign
        return recorded.lstrip("+-") == found.lstrip("+-") and float(recorded) == 0
    return math.isclose(float(recorded), float(found), rel_tol=1e-9, abs_tol=1e-12)


def _output_of(command, typed=""):
    output = io.StringIO()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as keyboard:  # a real file, since `play` polls it
        keyboard.write(typed)
        keyboard.seek(0)
        with mock.patch.object(sys, "stdin", keyboard), redirect_stdout(output):
            try:
                app(shlex.split(command), prog_name="oddsmith", standalone_mode=False)
            except oddsmith.InputError as error:
                print(f"Refused: {error}")
    return output.getvalue()


def _without_seconds(text):
    """Mask the column of seconds in each table that the terminal shows."""
    lines = []
    column = None
    for line in text.splitlines():
        heading = re.search(r" Seconds\b", line)
        if heading:
            column = slice(*heading.span())
        elif not line.strip():
            column = None
        elif column and "─" not in line:
            line = line[: column.start] + MASK.rjust(len(" Seconds")) + line[column.stop :]
        lines.append(line)
    return "\n".join(lines)


def _without_column(text, separator, name):
    """Mask a column. It is counted from the right, since a quoted cell to its left may hold the separator."""
    lines = []
    column = None
    for line in text.splitlines():
        cells = line.split(separator)
        if name in cells:
            column = cells.index(name) - len(cells)
        elif len(cells) == 1:
            column = None
        elif column:
            cells[column] = MASK
        lines.append(separator.join(cells))
    return "\n".join(lines)


def _text_of_page(page):
    """A line for each block or row of a table, with bars between the cells."""
    page = re.sub(r"(?s)<(svg|style).*?</\1>", "", page)
    page = re.sub(r'<figure[^>]*aria-label="([^"]*)">', r"Figure: \1", page)
    page = re.sub(r"</t[dh]>\s*(?=<t[dh])", "|", page)
    page = re.sub(r"</(tr|h\d|p|div)>", "\n", page)
    page = re.sub(r"</table>", "\n(end of table)\n", page)
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def _described(array):
    description = f"{array.dtype} {list(array.shape)}"
    numbers = np.nan_to_num(array.ravel().astype(float), posinf=0, neginf=0)
    weights = np.linspace(1, 2, len(numbers))  # so that a change of order shows
    return f"{description}, weighted sum {math.fsum(numbers * weights)!r}"


def _shortened(value, key=None):
    """A JSON value with what varies masked, a chart's rows as text, and long lists of records cut."""
    if key in _VARYING_KEYS and value is not None:
        return MASK
    if key == "Playing":  # a checkpoint's count of chunks, their seconds and their sums
        return [value[0], MASK, *value[2:]]
    if key == "situations":
        return [*value[:ITEMS_SHOWN], f"{len(value)} in all, with the checksum {zlib.crc32(str(value).encode())}"]
    if key == "files" and isinstance(value, dict):  # their digests change with any edit of the examples
        return dict.fromkeys(value, MASK)
    if key in ("chart", "best") and _is_chart(value):
        return [f"{hand}: {' '.join(row.values())}" for hand, row in value.items()]
    if isinstance(value, dict):
        return {name: _shortened(item, name) for name, item in value.items()}
    if not isinstance(value, list):
        return value
    items = [_shortened(item) for item in value]
    if len(items) > LONG_LIST and key != "rows" and isinstance(items[0], dict | list):
        return [*items[:ITEMS_SHOWN], _summary(items[ITEMS_SHOWN:])]
    return items


def _is_chart(value):
    return isinstance(value, dict) and all(isinstance(row, dict) for row in value.values())


def _summary(items):
    """It ignores the order, which among equal costs may hang on the last bit."""
    words = []
    numbers = []
    for item in items:
        parts = _NUMBER.split(json.dumps(item))
        words.append("".join(parts[::2]))
        numbers += [abs(float(number)) for number in parts[1::2]]
    checksum = zlib.crc32("".join(sorted(words)).encode())
    return f"and {len(items)} more: their words' checksum is {checksum}, their numbers' sum {math.fsum(numbers)!r}"


def _as_lines(value, indent=""):
    """JSON without its outer brackets, as many short items to a line as fit."""
    if isinstance(value, dict):
        items = [(f"{name}: ", item) for name, item in value.items()]
    elif isinstance(value, list):
        items = [("", item) for item in value]
    else:
        return indent + json.dumps(value, ensure_ascii=False)
    lines = [indent]
    for label, item in items:
        text = label + json.dumps(item, ensure_ascii=False) + ", "
        if len(lines[-1] + text) <= JSON_WIDTH:
            lines[-1] += text
        elif len(indent + text) <= JSON_WIDTH or not isinstance(item, dict | list):
            lines.append(indent + text)
        else:
            lines += [indent + (label or "-"), _as_lines(item, indent + "  "), indent]
    return "\n".join(lines)
