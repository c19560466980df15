"""What must be alike on every machine of a cluster."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from oddsmith.core import version
from oddsmith.core.errors import InputError

# Sent as text: a function's bytecode would crash another version of Python, and Oddsmith may be missing there.
ASK_PYTHON = "'%d.%d' % __import__('sys').version_info[:2]"
ASK_ODDSMITH = "__import__('importlib.util').util.find_spec('oddsmith') and __import__('oddsmith').__version__"


class Versions(NamedTuple):
    python: str
    oddsmith: str
    source: str  # two checkouts may differ under one version number


def here() -> Versions:
    return Versions("{}.{}".format(*sys.version_info), version.__version__, _source_digest())


def check_python(machine: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise InputError(f"{machine} has Python {found}, and this job needs {wanted}. Start it with that version.")


def check_oddsmith(machine: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"Oddsmith {found}" if found else "no Oddsmith"
        raise InputError(f"{machine} has {has}, and this job needs {wanted}. Install the same version there.")


def check_worker(wanted: Versions) -> None:
    """On a worker, which may have joined after the job began."""
    found = here()
    check_python("A worker", found.python, wanted.python)
    check_oddsmith("A worker", found.oddsmith, wanted.oddsmith)
    if found.source != wanted.source:
        raise InputError(f"A worker has other code as its Oddsmith {found.oddsmith}. Install the same there.")


@cache
def _source_digest() -> str:
    package = Path(version.__file__).parents[1]
    texts = sorted(path.read_text(encoding="utf-8") for path in package.rglob("*.py"))
    return hashlib.sha256("".join(texts).encode()).hexdigest()
