"""The executor's chunks on Dask distributed. A lost worker's chunks are simply run again."""

import logging
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, nullcontext, suppress
from copy import copy
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Self

from oddsmith.core.errors import InputError, Interruption, quoted
from oddsmith.core.executor import Chunk, Executor, Item, Result
from oddsmith.core.extras import require_extra
from oddsmith.core.storage import fingerprint
from oddsmith.workbench.sampling import versions
from oddsmith.workbench.sampling.parcels import pack, unpack
from oddsmith.workbench.specs import RunSpec

if TYPE_CHECKING:
    from distributed import Future

PATIENCE = 4  # seconds, for a scheduler to answer and for a first worker
RESTART_SECONDS = 10  # for a worker to come back, once all are lost
TASK_SECONDS = 0.4
MOST_CHUNKS = 64  # in one task
# Dask's watch on itself would take a tenth of a core from local workers.
_DASK = {
    "distributed.admin.large-graph-warning-threshold": "1GB",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.profile.enabled": False,
}
_alone = threading.Lock()


def executor_on(run: RunSpec) -> Executor:
    """Use it as a context."""
    if run.cluster is None:
        return Executor(run.threads)
    return ClusterExecutor(run.threads, str(run.cluster))


class ClusterExecutor(Executor):
    """`local` starts one worker on loopback for each thread."""

    remote = True

    def __init__(self, threads: int | None, address: str) -> None:
        require_extra("--cluster", "cluster", "distributed")
        super().__init__(threads)
        self.address = address
        self.alone = False  # whether a worker may run only one item at a time

    def __enter__(self) -> Self:
        import dask
        from distributed import Client, LocalCluster

        with ExitStack() as stack:
            for name in ("distributed", "distributed.client"):  # what goes wrong is told in one line of ours
                logging.getLogger(name).setLevel(logging.CRITICAL)
            stack.enter_context(dask.config.set(_DASK))
            target: object = self.address
            if target == "local":
                loopback = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
                quiet = {"silence_logs": logging.CRITICAL, "scheduler_kwargs": {"dashboard": False}, "memory_limit": 0}
                workers = LocalCluster(
                    host="127.0.0.1", n_workers=self.threads, threads_per_worker=1, **loopback, **quiet
                )
                target = stack.enter_context(workers)
            try:
                with warnings.catch_warnings(action="ignore"):
                    self.client = stack.enter_context(Client(target, timeout=PATIENCE, set_as_default=False))
            except (OSError, ValueError, TypeError):
                fix = "Start `dask scheduler` there, or give local."
                raise InputError(f"No Dask scheduler answers at {quoted(self.address)}. {fix}") from None
            self._check_workers()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _check_workers(self) -> None:
        wanted = versions.here()
        try:
            found = self.client.run_on_scheduler(eval, versions.ASK_PYTHON)
            versions.check_python("The scheduler", found, wanted.python)
            self.client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(f"The scheduler has no workers. Start `dask worker {self.address}`.") from None
        for worker, found in self.client.run(eval, versions.ASK_PYTHON, on_error="ignore").items():
            versions.check_python(f"The worker at {worker}", found, wanted.python)
        for worker, found in self.client.run(eval, versions.ASK_ODDSMITH, on_error="ignore").items():
            versions.check_oddsmith(f"The worker at {worker}", found, wanted.oddsmith)

    def one_at_a_time(self) -> Executor:
        other = copy(self)
        other.alone = True
        return other

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError, FutureCancelledError

        try:
            yield from self._map(work, items)
        except (KilledWorker, FutureCancelledError, ClosedClientError, OSError) as error:
            raise Interruption(f"The cluster was lost ({type(error).__name__}). Restart it and add --resume.") from None

    def _map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        # A task, and not scattered data, so that the scheduler can make it again when a worker is lost.
        packed = self.client.submit(bytes, pack(work, [fingerprint.current()]))
        window = 3 * max(sum(self.client.nthreads().values()), 2)  # tasks sent ahead
        running: deque[Future] = deque()
        waiting = iter(items)
        size = 1
        try:
            while True:
                while len(running) < window and (batch := list(islice(waiting, size))):
                    own = [item.fingerprint for item in batch if hasattr(item, "fingerprint")]
                    task = (versions.here(), packed, pack(batch, own), self.alone)
                    running.append(self.client.submit(_run, *task, pure=False))
                    alike = isinstance(batch[0], Chunk)
                if not running:
                    return
                results: list[Result]
                results, seconds = self._result(running.popleft())
                if alike:  # they take equal times, so several can share the scheduler's cost for a task
                    size = min(max(int(TASK_SECONDS * len(results) / seconds), 1), 2 * size, MOST_CHUNKS)
                yield from results
        finally:
            for future in running:
                future.release()

    def _result(self, future: "Future") -> tuple[list[Result], float]:
        """Dask itself would wait for ever for a new worker."""
        last_worker_seen = time.monotonic()
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=1)
            if self.client.nthreads():
                last_worker_seen = time.monotonic()
            elif time.monotonic() - last_worker_seen > RESTART_SECONDS:
                raise Interruption(f"Every worker was lost. Start `dask worker {self.address}` and add --resume.")


_unpack_work = lru_cache(maxsize=4)(unpack)


def _run(wanted: versions.Versions, work: bytes, batch: bytes, alone: bool) -> tuple[list[object], float]:
    versions.check_worker(wanted)
    with _alone if alone else nullcontext():
        function = _unpack_work(work)
        items = unpack(batch)
        started = time.perf_counter()
        return [function(item) for item in items], time.perf_counter() - started + 1e-6
