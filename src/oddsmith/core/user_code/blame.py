"""Naming the user's file and line when their code fails."""

import inspect
import traceback
from collections.abc import Callable
from pathlib import Path

from oddsmith.core.errors import InputError
from oddsmith.core.storage.files import shown_path
from oddsmith.core.user_code.libraries import is_users_source


def place(file: str, line: int | None) -> str:
    return f"{shown_path(Path(file))}, line {line}" if line else shown_path(Path(file))


def place_of(function: Callable[..., object], with_line: bool = True) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return repr(function)
    return place(code.co_filename, code.co_firstlineno if with_line else None)


def users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [frame for frame in traceback.extract_tb(error.__traceback__) if is_users_source(frame.filename)]


def blame(where: str, error: BaseException, when: str) -> InputError:
    """One line that names the user's deepest line in the traceback, or else `where`, and what went wrong."""
    text = str(error)
    frames = users_frames(error)
    if isinstance(error, SyntaxError) and is_users_source(error.filename or ""):
        where = place(error.filename or "", error.lineno)
        text = error.msg
    elif frames:
        where = place(frames[-1].filename, frames[-1].lineno)
    reason = f": {text[:200].rstrip('.')}" if text else ""
    return InputError(f"{where}: {type(error).__name__} {when}{reason}. Fix it and run again.")
