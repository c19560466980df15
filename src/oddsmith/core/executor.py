"""Runs fixed chunks of work side by side and hands back their results in order.

A chunk's randomness comes from the seed and its number alone, so the thread count changes no result.
"""

import contextvars
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Self, TypeVar

from oddsmith.core.errors import InputError, quoted

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 1024


class Chunk(NamedTuple):
    number: int
    size: int


def chunks(total: int, size: int) -> Iterator[Chunk]:
    for number, first in enumerate(range(0, total, size)):
        yield Chunk(number, min(size, total - first))


class Executor:
    remote = False  # whether work runs where our files are not

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and not (isinstance(threads, int) and 1 <= threads <= MAX_THREADS):
            raise InputError(f"Cannot run on {quoted(threads)} threads. Give 1 to {MAX_THREADS}.")
        self.threads = threads or _cores()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def one_at_a_time(self) -> "Executor":
        """For work that must not share a process with its like."""
        return Executor(1)

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Lazy, so memory does not grow with the number of items."""
        if self.threads == 1:
            yield from map(work, items)
            return
        pool = ThreadPoolExecutor(self.threads)
        running: deque[Future[Result]] = deque()
        try:
            for item in items:
                running.append(pool.submit(contextvars.copy_context().run, work, item))
                if len(running) >= 3 * self.threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
