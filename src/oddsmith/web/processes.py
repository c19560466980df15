"""The processes that work on runs. One may belong to another server that has the same data folder."""

import subprocess
import sys
from contextlib import suppress

import psutil

from oddsmith.web.store.runs import KeptRun


class Processes:
    def __init__(self) -> None:
        self._ours: dict[int, subprocess.Popen[bytes]] = {}

    def start(self, run: KeptRun) -> int:
        """Returns its id. It ends with this server, whose end closes its input."""
        command = [sys.executable, "-m", "oddsmith.web.worker", run.fields["kind"], str(run.folder)]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        self._ours[process.pid] = process
        return process.pid

    def is_ours(self, run: KeptRun) -> bool:
        return run.process in self._ours

    def is_running(self, run: KeptRun) -> bool:
        if run.process in self._ours:
            return self._ours[run.process].poll() is None
        return self._anothers(run) is not None

    def stop(self, run: KeptRun) -> None:
        """Its last checkpoint is half a second old at most, and whole."""
        if run.process in self._ours:
            _end(self._ours.pop(run.process))
        elif process := self._anothers(run):
            with suppress(psutil.Error):
                process.kill()
                process.wait(timeout=0.2)  # it lingers until its own server asks after it

    def stop_all(self) -> None:
        while self._ours:
            _, process = self._ours.popitem()
            _end(process)

    def _anothers(self, run: KeptRun) -> psutil.Process | None:
        """An id may have passed to some other program, so the command must name this run."""
        if run.process is None:
            return None
        with suppress(psutil.Error):
            process = psutil.Process(run.process)
            words = process.cmdline()
            if "oddsmith.web.worker" in words and words[-1].endswith(run.id):
                return process
        return None


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.communicate()
