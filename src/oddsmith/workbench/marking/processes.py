"""The agents' processes, from the dealer's side: starting them, asking them, and ending every one."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, cast

import psutil

from oddsmith.core import progress
from oddsmith.workbench.marking.brief import PRINTED_FILE, START_SECONDS, Allowance

MOST_REPLY_BYTES = 1_000_000
_COMMAND = [sys.executable, "-P", "-m", "oddsmith.workbench.marking.agent_process"]
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # or the order of a set of names would change from run to run
    "MPLBACKEND": "Agg",  # a plot must not wait for someone to close it
    "OMP_NUM_THREADS": "1",  # the agents share the cores
    "OPENBLAS_NUM_THREADS": "1",
}


class AgentFailed(Exception):
    """Its text is for the student."""

    status = "error"

    def __init__(self, text: str, traceback: str = "", may_pass: bool = False) -> None:
        super().__init__(text)
        self.traceback = traceback
        self.may_pass = may_pass  # whether the same submission may do better next time, as once a library is installed


class OutOfTime(AgentFailed):
    status = "timeout"


class AgentProcess:
    """Its clock runs only while it works on an answer, so a busy dealer costs it nothing."""

    def __init__(self, folder: Path, allowance: Allowance, dealing: threading.Lock) -> None:
        self.folder = folder
        self.dealing = dealing
        self.allowance = allowance
        self.seconds = 0.0
        self.process = subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,  # a group that can be ended as one, and that the terminal's Ctrl-C leaves to us
        )
        self._family = {psutil.Process(self.process.pid)}  # with all that it has been seen to start
        self._deadline: float | None = None  # of the answer that is awaited
        self._stopped_for: AgentFailed | None = None
        self._ending = threading.Lock()

    def ask(self, message: bytes, is_timed: bool = True) -> Any:
        """The answer to the last of some pickled calls. The caller holds `dealing`, and lets go while it waits."""
        allowed = self.allowance.seconds - self.seconds if is_timed else START_SECONDS
        self.dealing.release()
        try:
            asked_at = time.monotonic()
            self._deadline = asked_at + allowed
            reply = self._exchange(message)
            waited = time.monotonic() - asked_at
        finally:
            self._deadline = None
            self.dealing.acquire()

        if is_timed:
            self.seconds += reply["seconds"] if reply else waited
        if reply is None and not is_timed:
            raise AgentFailed("Its process could not start, or could not unpack it in time.", may_pass=True)
        if reply is None:
            raise self._stopped_for or self._why_it_ended()
        if "error" in reply:
            raise AgentFailed(reply["error"], reply["traceback"], reply["lacks_library"])
        if self.seconds > self.allowance.seconds:
            raise self._out_of_time()
        return reply["answer"]

    def check(self) -> None:
        """Stop it if it is over a limit. Another thread calls this, since the one that asked is waiting."""
        deadline = self._deadline
        if deadline is not None and time.monotonic() > deadline:
            self.stop(self._out_of_time())
        elif self._memory() > self.allowance.gigabytes * 1e9:
            self.stop(AgentFailed(f"It needed more memory than the {self.allowance.gigabytes:g} GB allowed."))

    def stop(self, reason: AgentFailed | None = None) -> None:
        """End it, with all that it started."""
        with self._ending:
            if self.process.returncode is not None:
                return
            self._stopped_for = reason
            family = self._relatives()
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self.process.pid, signal.SIGKILL)
            for member in family:
                with suppress(psutil.Error):
                    member.kill()
            self.process.wait()

    def close(self) -> None:
        self.stop()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                cast(IO[bytes], pipe).close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def printed(self) -> str:
        try:
            return (self.folder / PRINTED_FILE).read_text("utf-8", "replace")
        except OSError:
            return ""

    def _exchange(self, message: bytes) -> Any:
        """None if it has ended."""
        questions = cast(IO[bytes], self.process.stdin)
        answers = cast(IO[bytes], self.process.stdout)
        try:
            questions.write(len(message).to_bytes(4) + message)
            questions.flush()
            return json.loads(answers.readline(MOST_REPLY_BYTES))
        except (OSError, ValueError):
            return None

    def _relatives(self) -> set[psutil.Process]:
        family = set(self._family)
        for member in self._family:
            try:
                family.update(member.children(recursive=True))
            except psutil.Error:
                family.discard(member)
        self._family = family
        return family

    def _memory(self) -> int:
        total = 0
        for member in self._relatives():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def _out_of_time(self) -> OutOfTime:
        return OutOfTime(f"It ran out of its {self.allowance.seconds:g} seconds.")

    def _why_it_ended(self) -> AgentFailed:
        self.stop()
        status = self.process.returncode
        how = f"was ended by a signal ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
        return AgentFailed(f"Its process {how} before it had answered.")


class Supervisor:
    """As a context, it leaves no process and no working folder behind, however the job ends."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.root = Path(tempfile.mkdtemp(prefix="oddsmith-mark-")).resolve()
        # Threads that deal at once would hand Python's own lock back and forth at every card.
        self.dealing = threading.Lock()
        self._running: set[AgentProcess] = set()
        self._is_closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        progress.on_stop(self.close)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> AgentProcess:
        with self._lock:
            if self._is_closed:
                raise AgentFailed("The marking was stopped.")
            process = AgentProcess(Path(tempfile.mkdtemp(dir=self.root)), self.allowance, self.dealing)
            self._running.add(process)
        return process

    def finish(self, process: AgentProcess) -> None:
        process.close()
        with self._lock:
            self._running.discard(process)

    def check(self) -> None:
        with self._lock:
            running = list(self._running)
        for process in running:
            process.check()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._running:
                process.stop()
        shutil.rmtree(self.root, ignore_errors=True)
