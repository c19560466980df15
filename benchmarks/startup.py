"""Whole commands, timed from outside."""

import os
import shlex
import subprocess
import sys
import tempfile
import time

from benchmarks.table import time_row


def run(*words: str, stdout: int = subprocess.DEVNULL, **env: str) -> tuple[float, float]:
    """Wall seconds and peak gigabytes."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "oddsmith", *words]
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
            out = ["--out", f"{empty}/report.html"] * (words[0] == "compare")
            first = run(*words, *out, NUMBA_CACHE_DIR=f"{empty}/{words[0]}")
            found.append(_row(f"`{command}`, the first run ever", [first], 30))
    return found


def _row(name: str, runs: list[tuple[float, float]], limit: float) -> list[str]:
    seconds, memory = zip(*runs, strict=True)
    return time_row(name, seconds, "s", limit, f", {max(memory):.2f} GB")
