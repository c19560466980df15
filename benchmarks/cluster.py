"""Dask workers of one core each, and the scheduler's cost."""

import atexit
from functools import cache

import oddsmith
from benchmarks.harness import Race, rate
from oddsmith.core.executor import chunks
from oddsmith.games.blackjack.simulation.flat import CHUNK_ROUNDS
from oddsmith.workbench.sampling.cluster import ClusterExecutor


@cache
def _workers(count: int) -> ClusterExecutor:
    executor = ClusterExecutor(count, "local").__enter__()
    atexit.register(executor.__exit__)
    return executor


def _simulated(count: int) -> float:
    result = oddsmith.simulate("6D", "basic", n=count * 400_000_000, cluster=_workers(count).client.scheduler.address)
    return result.n / result.seconds


def workers() -> Race:
    return Race("simulate, two workers", "rounds/s", "one worker", lambda: _simulated(2), lambda: _simulated(1), 1.7)


def scheduler() -> Race:
    """The ratio is how many workers one job can feed."""

    def empty() -> float:
        return rate(lambda: list(_workers(2).map(len, chunks(3000, 1))), 3000)

    return Race("scheduling", "chunks/s", "one worker simulating", empty, lambda: _simulated(1) / CHUNK_ROUNDS, 2)
