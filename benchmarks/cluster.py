"""Dask workers of one core each, and the scheduler's cost."""

import atexit
from functools import cache

import oddsmith
from benchmarks.harness import Race, rate
from oddsmith.workbench.sampling.cluster import TASK_SECONDS, ClusterExecutor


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
    """Empty tasks. A worker needs one every TASK_SECONDS, so the ratio is how many workers one job can feed."""

    def empty() -> float:
        return rate(lambda: list(_workers(2).map(len, [""] * 300)), 300)

    return Race("scheduling", "tasks/s", "what one worker needs", empty, lambda: 1 / TASK_SECONDS, 2)
