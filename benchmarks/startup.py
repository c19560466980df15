"""Whole commands, timed from outside."""

import os
import shlex
import subprocess
import sys
import tempfile
import time

from benchmarks.table import time_row

AS_INSTALLED = ("-m", "oddsmith")
WITH_NO_EXTRAS = ("-c", "import sys; sys.modules['jax'] = None; from oddsmith.cli import main; main()")
COMPARISONS = 3  # first runs, and as many later ones


def run(
    *words: str, start: tuple[str, ...] = AS_INSTALLED, stdout: int = subprocess.DEVNULL, **env: str
) -> tuple[float, float]:
    """Wall seconds, and the peak gigabytes of its largest process."""
    started = time.perf_counter()
    command = [sys.executable, *start, *words]
    child = subprocess.Popen(command, env=os.environ | env, stdout=stdout, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def rows() -> list[list[str]]:
    found = []
    for words, limit in ((["--help"], 0.4), (["solve", "6D H17"], 1.5), (["solve", "lab", "--deck", "low"], 5)):
        found.append(_row(f"`{shlex.join(words)}`", [run(*words) for _ in range(8)][1:], limit))
    with tempfile.TemporaryDirectory() as empty:
        for command in ("solve 6D", "simulate 6D basic", "train 6D q-learning -n 1M", "compare -n 100"):
            words = command.split()
            if words[0] == "compare":
                words += ["--out", f"{empty}/report.html"]
            first = run(*words, NUMBA_CACHE_DIR=f"{empty}/{words[0]}")
            found.append(_row(f"`{command}`, the first run ever", [first], 30))
    return found + _main_job()


def _main_job() -> list[list[str]]:
    """That of `make run`."""
    first = []
    later = []
    for _ in range(COMPARISONS):
        with tempfile.TemporaryDirectory() as empty:
            words = ("compare", "6D H17 DAS LS", "--out", f"{empty}/report.html", "--force")
            first.append(run(*words, start=WITH_NO_EXTRAS, NUMBA_CACHE_DIR=empty))
            later.append(run(*words, start=WITH_NO_EXTRAS, NUMBA_CACHE_DIR=empty))
    name = "`compare '6D H17 DAS LS'` with no extras"
    return [_row(f"{name}, the first run ever", first, 25), _row(f"{name}, a later run", later, 14)]


def _row(name: str, runs: list[tuple[float, float]], limit: float) -> list[str]:
    seconds, memory = zip(*runs, strict=True)
    return time_row(name, seconds, "s", limit, f", {max(memory):.2f} GB")
