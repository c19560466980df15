"""Solving each preset in full: its value and its best chart, with nothing kept from an earlier solve."""

import subprocess
import sys

from benchmarks.table import time_row

REPEATS = 7

# A small game comes first, so that the kernels are loaded before the clock starts.
_SOLVE = """
import sys, time, oddsmith
oddsmith.solve("1D SP2", deck="high").chart_ev
started = time.perf_counter()
solved = oddsmith.solve(sys.argv[1])
solved.ev, solved.chart_ev
print(time.perf_counter() - started)
"""


def rows() -> list[list[str]]:
    found = []
    for preset in ("spanish21", "freebet"):
        command = [sys.executable, "-c", _SOLVE, preset]
        seconds = [float(subprocess.check_output(command)) for _ in range(REPEATS)]
        found.append(time_row(f"solve {preset}, with its best chart", seconds, "s", 1))
    return found
