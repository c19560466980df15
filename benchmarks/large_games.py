"""The largest games that the judge lists. Whole commands are timed from outside, with the compiling of the game."""

import json
import tempfile
from pathlib import Path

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


def _memory_row() -> list[str]:
    """An edge must take no more in a large game than in a small one."""
    (few, _, least), (more, _, middle), (most, seconds, peak) = map(_solve_solo_pig, TURNS)
    in_small = 1e9 * (middle - least) / (more - few) / EDGES_A_STATE
    in_large = 1e9 * (peak - middle) / (most - more) / EDGES_A_STATE
    remark = f" an edge, against {in_small:.1f} at a fifth of the size; {peak:.1f} GB and {seconds:.0f} s in all"
    return time_row(f"memory for {most:,} states", [in_large], "bytes", round(LEEWAY * in_small), remark)


def _solve_solo_pig(turns: int) -> tuple[int, float, float]:
    """States, seconds and peak gigabytes."""
    with tempfile.TemporaryFile() as printed:
        seconds, memory = run("solve", f"{SOLO_PIG}:turns={turns}", "--json", stdout=printed.fileno())
        printed.seek(0)
        return json.load(printed)["states"], seconds, memory
