"""Calling a user's player or method."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import TypeVar

from oddsmith.core.user_code.blame import blame
from oddsmith.core.user_code.folders import take_back_names

Answer = TypeVar("Answer")


def call_users(function: Callable[..., Answer], where: str, when: object, *args: object) -> Answer:
    """A failure is blamed on the user's line, or else on `where`. `when` ends the sentence that tells of it."""
    try:
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the JSON
            return function(*args)
    except (Exception, SystemExit) as error:
        raise blame(where, error, str(when)) from error
    finally:
        take_back_names()


@dataclass
class On:
    """A `when` that puts an observation in words only if the call fails."""

    observation: object

    def __str__(self) -> str:
        return "on " + " ".join(str(self.observation).split())
