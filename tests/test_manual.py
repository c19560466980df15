"""The manual's examples run, each page in a folder of its own.

A block marked `sh` or `python` is run, and one with a file's name after its language is saved under that name.
A `print` with a number for its comment must print that number, or one that starts so.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}


def blocks(page):
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def has_examples(page):
    return any(language in RUNNERS for language, _, _ in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, name, text in blocks(page):
        if name:
            (tmp_path / name).write_text(text, encoding="utf-8")
        elif language in RUNNERS:
            words = [*RUNNERS[language], text]
            done = subprocess.run(words, cwd=tmp_path, env=env, input="", capture_output=True, text=True)
            assert done.returncode == 0 and done.stdout, f"{text}\n{done.stderr}"
            for promised in re.findall(r"print\(.*\)  # (-?[\d.]+)", text):
                assert any(line.startswith(promised) for line in done.stdout.splitlines()), done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
