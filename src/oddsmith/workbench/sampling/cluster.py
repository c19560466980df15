"""The executor's chunks on Dask distributed. A lost worker's chunks are simply run again."""

import hashlib
import logging
import pickle
import sys
import tempfile
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, nullcontext
from copy import copy
from functools import cache, lru_cache
from importlib import invalidate_caches
from itertools import islice
from pathlib import Path
from typing import Any, Self

from oddsmith import __version__
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Chunk, Executor, Item, Result
from oddsmith.core.extras import require_extra
from oddsmith.players.guests.user_code import loaded_sources

PATIENCE = 4  # seconds, for a scheduler to answer and for a first worker
TASK_SECONDS, MOST_CHUNKS = 0.4, 64
# Dask's watch on itself would take a tenth of a core from local workers.
_DASK = {
    "distributed.admin.large-graph-warning-threshold": "1GB",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.profile.enabled": False,
}
_alone = threading.Lock()


def executor_on(threads: int | None, cluster: str | None) -> Executor:
    """Use it as a context."""
    return Executor(threads) if cluster is None else ClusterExecutor(threads, str(cluster))


class ClusterExecutor(Executor):
    """`local` starts one worker on loopback for each thread."""

    remote = True

    def __init__(self, threads: int | None, address: str) -> None:
        require_extra("--cluster", "cluster", "distributed")
        super().__init__(threads)
        self.address, self.alone = address, False

    def __enter__(self) -> Self:
        import dask
        from distributed import Client, LocalCluster

        with ExitStack() as stack:
            logging.getLogger("distributed").setLevel(logging.CRITICAL)
            stack.enter_context(dask.config.set(_DASK))
            target: Any = self.address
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
        def version() -> str | None:  # nested, so that it travels by value to a worker that lacks the package
            try:
                return str(__import__("oddsmith").__version__)
            except ImportError:
                return None

        try:
            self.client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(f"The scheduler has no workers. Start `dask worker {self.address}`.") from None
        for worker, found in self.client.run(version).items():
            _check_version(f"The worker at {worker}", found, __version__)

    def one_at_a_time(self) -> Executor:
        other = copy(self)
        other.alone = True
        return other

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        # A task, and not scattered data, so that the scheduler can make it again when a worker is lost.
        packed = self.client.submit(bytes, _pack(work))
        window, running = 3 * max(sum(self.client.nthreads().values()), 2), deque[Any]()
        waiting, size = iter(items), 1
        try:
            while True:
                while len(running) < window and (batch := list(islice(waiting, size))):
                    running.append(self.client.submit(_run, __version__, packed, _pack(batch), self.alone, pure=False))
                    alike = isinstance(batch[0], Chunk)
                if not running:
                    return
                results, seconds = self._result(running.popleft())
                if alike:  # they take equal times, so several can share the scheduler's cost for a task
                    size = min(max(int(TASK_SECONDS * len(results) / seconds), 1), 2 * size, MOST_CHUNKS)
                yield from results
        finally:
            for future in running:
                future.release()

    def _result(self, future: Any) -> Any:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            return future.result()
        except (KilledWorker, FutureCancelledError, OSError) as error:
            raise InputError(f"The cluster was lost ({type(error).__name__}). Restart it and add --resume.") from None


def _check_version(worker: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"Oddsmith {found}" if found else "no Oddsmith"
        raise InputError(f"{worker} has {has}, and this job needs {wanted}. Install the same version there.")


def _pack(thing: Any) -> bytes:
    """With the source of users' files, which unpickling will import."""
    import cloudpickle

    return pickle.dumps((loaded_sources(), cloudpickle.dumps(thing)))


@cache
def _inbox() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="oddsmith-")


def _unpack(packed: bytes) -> Any:
    sources, thing = pickle.loads(packed)
    folder = Path(_inbox().name, hashlib.sha256(repr(sources).encode()).hexdigest()[:16])
    with _alone if sources else nullcontext():
        if sources and sys.path[0] != str(folder):
            folder.mkdir(exist_ok=True)
            for name, source in sources.items():
                (folder / f"{name}.py").write_bytes(source)
                held = getattr(sys.modules.get(name), "__file__", None)
                if held and Path(held).read_bytes() != source:  # an earlier job's
                    del sys.modules[name]
            sys.path.insert(0, str(folder))
            invalidate_caches()
        return pickle.loads(thing)


_unpack_work = lru_cache(maxsize=4)(_unpack)


def _run(version: str, work: bytes, batch: bytes, alone: bool) -> tuple[list[Any], float]:
    _check_version("A worker", __version__, version)
    function, items = _unpack_work(work), _unpack(batch)
    with _alone if alone else nullcontext():
        started = time.perf_counter()
        return [function(item) for item in items], time.perf_counter() - started + 1e-6
