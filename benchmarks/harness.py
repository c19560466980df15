"""Timing ours and a peer in turns, so that the machine's drift hits both alike."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from benchmarks.table import race_row

REPEATS = 11
Work = Callable[[], float]  # does a slice of work and returns its rate


class Race(NamedTuple):
    work: str
    unit: str
    peer: str
    ours: Work
    theirs: Work
    target: float


def rate(work: Callable[[], object], amount: float) -> float:
    started = time.perf_counter()
    work()
    return amount / (time.perf_counter() - started)


def yardsticks() -> float:
    """Rows of 312 int64 that NumPy shuffles in a second: the stand-in for peers that are not packages."""
    rng, rows = np.random.default_rng(0), np.zeros((200, 312), np.int64)
    return rate(lambda: [rng.permuted(rows, axis=1, out=rows) for _ in range(300)], 200 * 300)


def run(race: Race) -> list[str]:
    race.ours(), race.theirs()  # compile and warm up
    ours, theirs = zip(*[(race.ours(), race.theirs()) for _ in range(REPEATS)], strict=True)
    return race_row(race.work, race.unit, race.peer, ours, theirs, race.target)
