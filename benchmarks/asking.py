"""Asking a saved count again, from Python and as a whole command."""

import tempfile
import time

import oddsmith
from benchmarks.startup import run
from benchmarks.table import time_row

QUESTIONS = {"ramp": "1:10,2:50,4:150", "kelly": "0.5", "max_risk": "5%"}
LIMIT = 100  # ms


def rows() -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        saved = f"{folder}/count.json"
        run("count", "6D S17 DAS LS 5/6", "--bets", "10-2000", "--bankroll", "10k", "--seed", "1", "--save", saved)
        found = []
        for name, value in QUESTIONS.items():
            flag = "--" + name.replace("_", "-")
            milliseconds = [1000 * run("ask", saved, flag, value)[0] for _ in range(15)]
            found.append(time_row(f"`ask {flag} {value}`", milliseconds, "ms", LIMIT))
        found.append(time_row("`oddsmith.ask(max_risk=0.05)`", [_in_python(saved) for _ in range(15)], "ms", LIMIT))
    return found


def _in_python(saved: str) -> float:
    started = time.perf_counter()
    oddsmith.ask(saved, max_risk=0.05)
    return 1000 * (time.perf_counter() - started)
