"""Running unlike jobs at once, such as the methods of `compare`.

A job has two stages. Calling it gets it ready, which may compile, and returns the work itself. Jobs are made ready in
their order by threads that compile elsewhere, and each is worked on as soon as it is ready and a thread is free.
Both stages come from one pool of threads, so no more cores are busy than were asked for.
"""

import contextvars
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from typing import Generic, Self, TypeVar

from oddsmith.core import progress
from oddsmith.core.compiling.elsewhere import Compiler, compiling_with
from oddsmith.core.protocol import Game

Result = TypeVar("Result")
Work = Callable[[], Result]
Job = Callable[[], Work[Result]]
Outcome = TypeVar("Outcome")

MOST_COMPILERS = 3  # each takes a third of a gigabyte, and compiles the game's rules for itself
WATCH_SECONDS = 0.1


class SideBySide(Generic[Result]):
    """For a built-in game, and at least two threads. Leaving it stops whatever still runs."""

    def __init__(self, game: Game, threads: int, is_light: bool = False) -> None:
        """Half the threads compile, while there is anything to compile. If the work `is_light`, they all do."""
        compilers = min(threads if is_light else threads // 2, MOST_COMPILERS)
        self.pool = ThreadPoolExecutor(threads)
        self.watcher = progress.Relay()
        self.unready: queue.SimpleQueue[tuple[Job[Result], Future[Work[Result]]] | None] = queue.SimpleQueue()
        self.compilers = [Compiler(game) for _ in range(compilers)]
        for compiler in self.compilers:
            self._start(self._make_ready, compiler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.watcher.stop.set()
        self._no_more_jobs()
        for compiler in self.compilers:
            compiler.abandon()
        self.pool.shutdown(cancel_futures=True)

    def add(self, job: Job[Result]) -> Future[Result]:
        ready: Future[Work[Result]] = Future()
        self.unready.put((job, ready))
        return self._start(self._work, ready)

    def finish(self, jobs: Sequence[Future[Result]], reached: Callable[[int], None]) -> list[Result]:
        """Their results. `reached` is told how many are done, and the first failure is raised at once."""
        self._no_more_jobs()
        while True:
            done, running = wait(jobs, WATCH_SECONDS, FIRST_EXCEPTION)
            for job in done:
                job.result()
            reached(len(done))
            if not running:
                return [job.result() for job in jobs]

    def _start(self, function: Callable[..., Outcome], argument: object) -> Future[Outcome]:
        with progress.watched_by(self.watcher):
            return self.pool.submit(contextvars.copy_context().run, function, argument)

    def _no_more_jobs(self) -> None:
        for _ in self.compilers:
            self.unready.put(None)

    def _make_ready(self, compiler: Compiler) -> None:
        with compiling_with(compiler):
            for job, ready in iter(self.unready.get, None):
                try:
                    if self.watcher.stop.is_set():
                        raise KeyboardInterrupt
                    ready.set_result(job())
                except BaseException as error:
                    ready.set_exception(error)

    @staticmethod
    def _work(ready: Future[Work[Result]]) -> Result:
        work = ready.result()
        return work()
