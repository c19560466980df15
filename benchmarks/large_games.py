"""The largest games that the judge lists. Whole commands are timed from outside, with the compiling of the game."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.startup import run
from benchmarks.table import time_row

ROOT = Path(__file__).parent.parent
PIG = f"{ROOT}/examples/pig.py:pig:goal=100"
SOLO_PIG = f"{ROOT}/benchmarks/solo_pig.py:solo_pig"
TURNS = (100, 500, 2500)
EDGES_A_STATE = 8  # two actions, and six faces
LEEWAY = 1.25


def rows() -> list[list[str]]:
    seconds, memory = zip(*[run("solve", PIG) for _ in range(4)][1:], strict=True)
    return [
        time_row("`solve examples/pig.py:pig:goal=100`", seconds, "s", 10),
        time_row("the same, its memory", memory, "GB", 1),
        _memory_row(),
    ]


class Solved(NamedTuple):
    states: int
    seconds: float
    gigabytes: float


def _memory_row() -> list[str]:
    """An edge must take no more in a large game than in a small one."""
    small, middle, large = map(_solve_solo_pig, TURNS)
    in_small = _bytes_an_edge(small, middle)
    in_large = _bytes_an_edge(middle, large)
    in_all = f"{large.gigabytes:.1f} GB and {large.seconds:.0f} s in all"
    remark = f" an edge, against {in_small:.1f} at a fifth of the size; {in_all}"
    return time_row(f"memory for {large.states:,} states", [in_large], "bytes", round(LEEWAY * in_small), remark)


def _bytes_an_edge(smaller: Solved, larger: Solved) -> float:
    """By their difference, which leaves out what Python and the compiler take."""
    edges = EDGES_A_STATE * (larger.states - smaller.states)
    return 1e9 * (larger.gigabytes - smaller.gigabytes) / edges


def _solve_solo_pig(turns: int) -> Solved:
    with tempfile.TemporaryFile() as printed:
        seconds, memory = run("solve", f"{SOLO_PIG}:turns={turns}", "--json", stdout=printed.fileno())
        printed.seek(0)
        return Solved(json.load(printed)["states"], seconds, memory)
