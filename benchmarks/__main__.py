import sys
from importlib import import_module

TABLES = ("startup", "scaling", "web")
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


def main(wanted: list[str]) -> None:
    # Children start from their parent's peak memory, so whole commands are timed before anything is imported.
    for table in (import_module(f"benchmarks.{name}") for name in TABLES if name in wanted):
        show(table.COLUMNS, table.rows())
    if races := [name for name in wanted if name in RACES]:
        run = import_module("benchmarks.harness").run
        results = (run(getattr(import_module(f"benchmarks.{RACES[name]}"), name)()) for name in races)
        show(["Work", "Ours", "Peer", "Ratio (range)", "Target"], results)


main(sys.argv[1:] or [*TABLES, *RACES])
