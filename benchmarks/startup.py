"""Whole commands, timed from outside."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

COLUMNS = ["Command", "Seconds (range)", "Peak GB", "Limit"]


def run(*words: str, **env: str) -> tuple[float, float]:
    """Wall seconds and peak gigabytes."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "oddsmith", *words]
    child = subprocess.Popen(command, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def rows() -> list[list[str]]:
    found = []
    for words, limit in (
        (["--help"], 0.4),
        (["solve", "6D H17"], 1.5),
        (["solve", "lab", "--deck", "low"], 5),
    ):
        seconds, memory = zip(*[run(*words) for _ in range(6)][1:], strict=True)
        found.append(_row(" ".join(words), seconds, max(memory), limit))
    with tempfile.TemporaryDirectory() as empty:
        seconds, memory = run("solve", "6D H17", NUMBA_CACHE_DIR=empty)
        found.append(_row("solve, first run ever", [seconds], memory, 30))
        seconds, memory = run("compare", "-n", "100", "--out", f"{empty}/report.html", NUMBA_CACHE_DIR=f"{empty}/new")
        found.append(_row("compare -n 100, first run ever", [seconds], memory, 30))
    return found


def _row(name: str, seconds: list[float], memory: float, limit: float) -> list[str]:
    middle = statistics.median(seconds)
    spread = f" ({min(seconds):.2f}–{max(seconds):.2f})" * (len(seconds) > 1)
    return [
        name,
        f"{middle:.2f}{spread}",
        f"{memory:.2f}",
        f"{limit:g} {'met' if middle <= limit else 'MISSED'}",
    ]
