"""Programs are written against data/surface.txt. Its lines may grow, and nothing in them may go or change."""

import re

from tests import surface
from tests.support import DATA, ROOT


def test_the_public_surface_is_the_listed_one():
    found = [*surface.python_names(), *surface.commands(), *surface.routes()]
    assert found == (DATA / "surface.txt").read_text(encoding="utf-8").splitlines()


def test_every_name_argument_flag_and_field_is_in_the_manual():
    """The routes are described by /openapi.json."""
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))
    listed = re.sub(r"=('[^']*'|\([^)]*\)|[^,)]*)", "", " ".join([*surface.python_names(), *surface.commands()]))
    known, words = set(re.findall(r"--[\w-]+|\w+", code)), set(re.findall(r"--[\w-]+|\w+", listed))
    known |= {word[2:].replace("-", "_") for word in known if word.startswith("--")}  # arguments are named as flags
    assert sorted(words - known) == [], sorted(words - known)
