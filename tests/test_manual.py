"""The manual's examples run, each page in a folder of its own, and print what the manual shows.

A block marked `sh` or `python` is run, and one with a file's name after its language is saved under that name.
The block after one that is run is marked `output`. Its lines must be printed in that order, where `…` stands for
whatever is left out. Times may differ, and under `output varying` any number may.
"""

import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
NUMBER = r"[-+]?\d[\d,.]*(e[-+]\d+)?"
TIME_OR_RATE = rf"{NUMBER}[kM]?(?= (s|ms|seconds|a second)\b)"


class Block(NamedTuple):
    language: str
    name: str
    text: str

    @property
    def is_run(self):
        return self.language in RUNNERS and not self.name


def blocks(page):
    found = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [Block(*parts) for parts in found]


def with_the_next(page):
    return pairwise([*blocks(page), Block("", "", "")])


def has_examples(page):
    return any(block.is_run for block in blocks(page))


def comparable(text, numbers_vary):
    """Its lines, without their spacing, the rules of tables, or the figures that may differ."""
    lines = []
    ends_in_seconds = False
    for line in text.splitlines():
        line = " ".join(line.replace("─", "").split())
        if line.endswith("Seconds"):
            ends_in_seconds = True
        elif ends_in_seconds:
            line = re.sub(r" \d+\.\d+$", " #", line)
        line = re.sub(TIME_OR_RATE, "#", line)
        if numbers_vary:
            line = re.sub(NUMBER, "#", line)
        if line:
            lines.append(line)
    return lines


def shows(shown, printed, numbers_vary=False):
    pattern = ""
    for line in comparable(shown, numbers_vary):
        if line == "…":
            pattern += r"(.*\n)*?"
        else:
            pattern += ".*".join(map(re.escape, line.split("…"))) + r"\n"
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in comparable(printed, numbers_vary))))


def test_an_output_must_be_what_was_printed():
    printed = "Rule  Worth\n─────\nH17   -0.22\nDAS   +0.14\n1,000 rounds in 0.02 s\n"
    assert shows("Rule Worth\n…\nDAS +0.1…\n1,000 rounds in 9.5 s", printed)
    assert shows("Rule Worth\nH17 -0.5\n…", printed, numbers_vary=True)
    assert not shows("Rule Worth\nH17 -0.5\n…", printed)
    assert not shows("Rule Worth\nDAS +0.14\n…", printed)
    assert not shows("Rule Worth", printed)
    assert shows("2 games (1.79k a second)", "3 games (950 a second)", numbers_vary=True)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "110"}
    for block, following in with_the_next(page):
        if block.is_run:
            words = [*RUNNERS[block.language], block.text]
            done = subprocess.run(words, cwd=tmp_path, env=env, input="", capture_output=True, text=True)
            assert done.returncode == 0 and done.stdout, f"{block.text}\n{done.stderr}"
            assert following.language == "output", f"No output is shown for:\n{block.text}"
            assert shows(following.text, done.stdout, following.name == "varying"), f"{block.text}\n{done.stdout}"
        elif block.name and block.language != "output":
            (tmp_path / block.name).write_text(block.text, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
