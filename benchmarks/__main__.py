import sys
from importlib import import_module
from itertools import chain

from benchmarks.table import COLUMNS, show

# Whole commands come first: a child starts from its parent's peak memory, which the races would raise.
COMMANDS = ("startup", "asking", "variants", "large_games", "web")
RACES = {
    "simulate": "blackjack",
    "spanish21": "blackjack",
    "freebet": "blackjack",
    "counting": "blackjack",
    "full_table": "blackjack",
    "solve": "blackjack",
    "listing": "listing",
    "q_learning": "blackjack",
    "environment": "environments",
    "environments": "environments",
    "playouts": "classroom",
    "mcts": "search",
    "genetic": "genetic",
    "lasvegas": "lasvegas",
    "dqn": "deep",
    "threads": "blackjack",
    "tracker": "blackjack",
    "workers": "cluster",
    "scheduler": "cluster",
}


def race(name: str) -> list[str]:
    return import_module("benchmarks.harness").run(getattr(import_module(f"benchmarks.{RACES[name]}"), name)())


def main(wanted: list[str]) -> None:
    if strange := set(wanted) - {*COMMANDS, *RACES, "scaling"}:
        sys.exit(f"There is no benchmark {min(strange)}. Choose from {', '.join([*COMMANDS, *RACES])} and scaling.")
    if "scaling" in wanted:
        scaling = import_module("benchmarks.scaling")
        show(scaling.COLUMNS, scaling.rows())
    timed = [row for name in COMMANDS if name in wanted for row in import_module(f"benchmarks.{name}").rows()]
    if timed or set(wanted) & set(RACES):
        show(COLUMNS, chain((race(name) for name in RACES if name in wanted), timed))


main(sys.argv[1:] or [*COMMANDS, *RACES])
