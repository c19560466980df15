"""How long work reports to whoever is watching, and how it is stopped."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar


class Watcher:
    """Hears nothing by default; the command line subclasses it to draw bars."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self.farewells: list[Callable[[], None]] = []  # to call if the process must end at once

    def begin(self, label: str, total: float | None) -> None:
        """A task starts. The tasks of one thread nest."""

    def update(self, done: float) -> None:
        """This thread's innermost task has got this far."""

    def end(self) -> None:
        """This thread's innermost task is over."""

    def close(self) -> None:
        """Nothing more will be reported."""

    def note(self, text: str) -> None:
        """Something the user should know that is not part of the result."""


class Relay(Watcher):
    """Passes everything on to whoever is watching now, but is stopped on its own."""

    def __init__(self) -> None:
        super().__init__()
        self.watcher = _watcher.get()

    def begin(self, label: str, total: float | None) -> None:
        self.watcher.begin(label, total)

    def update(self, done: float) -> None:
        self.watcher.update(done)

    def end(self) -> None:
        self.watcher.end()

    def note(self, text: str) -> None:
        self.watcher.note(text)


_SILENT = Watcher()
_watcher = ContextVar("watcher", default=_SILENT)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def quietly() -> AbstractContextManager[None]:
    """For work too short to deserve a bar."""
    return watched_by(_SILENT)


@contextmanager
def task(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields `reached(done)`, which raises KeyboardInterrupt once the watcher asks to stop."""
    watcher = _watcher.get()

    def reached(done: float) -> None:
        watcher.update(done)
        if watcher.stop.is_set():
            raise KeyboardInterrupt

    watcher.begin(label, total)
    try:
        yield reached
    finally:
        watcher.end()


def on_stop(farewell: Callable[[], None]) -> None:
    _watcher.get().farewells.append(farewell)


def note(text: str) -> None:
    _watcher.get().note(text)
