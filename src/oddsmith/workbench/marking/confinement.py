"""What an agent's process does to itself before the agent runs. It guards against accidents, not against malice."""

import io
import math
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NoReturn

from oddsmith.workbench.marking.brief import START_SECONDS, Allowance
from oddsmith.workbench.marking.submissions import MOST_BYTES

MOST_PRINTED = 4000  # bytes


def take_the_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Standard input and output lead to the dealer. From now on they lead nowhere, and only these two do."""
    questions = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return questions, answers


def replace_the_console(printed: Path) -> None:
    sys.stdin = _NoKeyboard()
    sys.stdout = io.TextIOWrapper(_FirstBytes(printed), "utf-8", "replace", write_through=True)
    sys.stderr = sys.stdout


class _NoKeyboard(io.StringIO):
    def readline(self, *_: Any) -> NoReturn:
        raise EOFError("nobody is at the keyboard while an agent is marked")


class _FirstBytes(io.RawIOBase):
    """Keeps the start of what is written, and drops the rest."""

    name = "<stdout>"

    def __init__(self, path: Path) -> None:
        self.file = path.open("wb", buffering=0)
        self.room = MOST_PRINTED

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.file.write(data[: self.room])
            self.room -= len(data)
        return len(data)


def set_limits(allowance: Allowance) -> None:
    """The dealer watches time and memory too. These fail at the agent's own line, and outlast a dealer that dies."""
    if sys.platform == "win32":
        return
    import resource

    _limit(resource.RLIMIT_DATA, allowance.gigabytes * 1e9)
    _limit(resource.RLIMIT_FSIZE, MOST_BYTES)
    _limit(resource.RLIMIT_CPU, 2 * (allowance.seconds + START_SECONDS))
    _limit(resource.RLIMIT_CORE, 0)
    threading.Thread(target=_leave_with, args=[os.getppid()], daemon=True).start()


def lift_memory_limit() -> None:
    """So that there is room to say what went wrong."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _limit(kind: int, amount: float) -> None:
    import resource

    with suppress(ValueError, OSError, OverflowError):  # the system's own limit is lower, or it has none of this kind
        resource.setrlimit(kind, (math.ceil(amount), resource.getrlimit(kind)[1]))


def _leave_with(dealer: int) -> None:
    while os.getppid() == dealer:
        time.sleep(0.2)
    leave()


def leave() -> NoReturn:
    """With any process that the agent started."""
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)
