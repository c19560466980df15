"""Telling a user's own files from those of Python, of installed libraries and of the system."""

import sysconfig
from functools import cache
from pathlib import Path

_INSTALLED = {"site-packages", "dist-packages"}


def is_users(path: Path) -> bool:
    return not _INSTALLED & set(path.parts) and not any(path.is_relative_to(folder) for folder in _not_theirs())


def is_users_source(file_name: str) -> bool:
    """For the name in a traceback, which need not be a file's."""
    path = Path(file_name)
    return path.is_absolute() and is_users(path.resolve())


@cache
def _not_theirs() -> list[Path]:
    oddsmith, standard = Path(__file__).parents[2], Path(sysconfig.get_path("stdlib"))
    return [oddsmith.resolve(), standard.resolve(), Path("/proc"), Path("/sys")]
