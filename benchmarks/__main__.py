import sys
from importlib import import_module

from benchmarks import startup

RACES = {
    "simulate": "blackjack",
    "threads": "blackjack",
    "counting": "blackjack",
    "tracker": "blackjack",
    "solve": "blackjack",
    "q_learning": "blackjack",
    "mcts": "search",
    "genetic": "genetic",
    "lasvegas": "lasvegas",
    "dqn": "deep",
    "workers": "cluster",
    "scheduler": "cluster",
}


def show(columns: list[str], rows: list[list[str]]) -> None:
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


wanted = sys.argv[1:] or [*RACES, "startup"]
# Children start from their parent's peak memory, so the commands are timed before anything is imported.
timings = startup.rows() if "startup" in wanted else []
if races := [name for name in wanted if name != "startup"]:
    run = import_module("benchmarks.harness").run
    results = (run(getattr(import_module(f"benchmarks.{RACES[name]}"), name)()) for name in races)
    show(["Work", "Ours", "Peer", "Ratio (range)", "Target"], results)
if timings:
    show(["Command", "Seconds (range)", "Peak GB", "Limit"], timings)
