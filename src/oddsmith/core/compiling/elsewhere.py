"""Compiling in another process.

Numba compiles one kernel at a time in a process, and much of that is Python, which holds up every other thread. So
a thread may hand its kernels to a process of its own, which leaves them in the cache. If that fails in any way, the
kernel is not in the cache, and is compiled here as usual.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import IO, cast

_COMMAND = [sys.executable, "-P", "-m", "oddsmith.core.compiling.compiler_process"]


class Compiler:
    """The process starts when the first kernel needs it, so with a full cache it costs nothing."""

    def __init__(self, game: object) -> None:
        self.game = game  # it is sent first, since a game gives its engine's class some methods
        self.process: subprocess.Popen[bytes] | None = None
        self.is_abandoned = False

    def compile(self, order: tuple[object, ...]) -> None:
        """Wait until the process has dealt with it."""
        with suppress(OSError, pickle.PicklingError):
            if self.process is None:
                pipe = subprocess.PIPE
                self.process = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                self._send(self.process, self.game)
            self._send(self.process, order)
            cast(IO[bytes], self.process.stdout).readline()
        if self.is_abandoned:
            raise KeyboardInterrupt

    def abandon(self) -> None:
        """From another thread: whoever waits for a kernel is interrupted."""
        self.is_abandoned = True
        if self.process is not None:
            self.process.kill()

    def close(self) -> None:
        if self.process is not None:
            self.process.kill()
            with suppress(OSError), self.process:  # which closes its pipes, and waits for it
                pass

    @staticmethod
    def _send(process: subprocess.Popen[bytes], thing: object) -> None:
        orders = cast(IO[bytes], process.stdin)
        orders.write(pickle.dumps(thing))
        orders.flush()


current: ContextVar[Compiler | None] = ContextVar("compiler", default=None)


@contextmanager
def compiling_with(compiler: Compiler) -> Iterator[None]:
    """In this thread. The compiler is closed afterwards."""
    token = current.set(compiler)
    try:
        yield
    finally:
        current.reset(token)
        compiler.close()
