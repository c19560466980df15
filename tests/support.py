"""What several test files share."""

import csv
import os
import random
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from oddsmith.core import progress
from oddsmith.core.protocol import CHANCE, NOBODY, Game
from oddsmith.workbench.loading import kit_for, load_kit
from oddsmith.workbench.players import lookup, methods
from oddsmith.workbench.specs import GameSpec, MethodSpec, PlayerSpec

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"

POSITION = {
    "round": 1,
    "starter": 0,
    "to_move": 0,
    "cash": [0, 0],
    "notes": [[80, 20], [50], [40, 30], [90], [60], [20, 20, 10]],
    "dice": [[2, 0], [0, 3], [0, 0], [0, 0], [0, 0], [0, 0]],
    "roll": [1, 1, 3, 5, 6, 6],
}


def load_game(game, deck=None, shoe=None, seen=None, seed=0):
    return load_kit(GameSpec.of(game, deck, shoe, seen), seed).game


def load_player(player, game):
    return lookup.load_player(PlayerSpec.parse(player), kit_for(game))


def load_method(method, game):
    return methods.load_method(MethodSpec.parse(method), kit_for(game))


def reference(name):
    with (DATA / "reference" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def command(*words):
    return [sys.executable, "-m", "oddsmith", *map(str, words)]


def cli(*words, cwd=None, stdin="", **env):
    return subprocess.run(
        command(*words),
        cwd=cwd,
        input=stdin,
        capture_output=True,
        encoding=env.get("PYTHONIOENCODING", "utf-8"),
        env=os.environ | env,
        timeout=300,
    )


def random_rules(seed, decks="1D"):
    choose = random.Random(seed).choice
    groups = [
        "S17 H17",
        "DOA D9 D10 DAN ND",
        "DAS NDAS",
        "SP1 SP2 SP3 SP4",
        "NRSA RSA",
        "NHSA HSA",
        "NS LS ES ES10",
        "PEEK NOPEEK ENHC OBO",
        "3:2 6:5 1:1",
        "NPUSH21 PUSH21",
    ]
    return " ".join([decks, "CSM", *(choose(group.split()) for group in groups), choose(["", "", "RANK"])])


def random_variant(seed, decks="1D"):
    """Random classic rules, with each rule of the variants about half of the time."""
    choose = random.Random(f"variant {seed}").choice
    groups = [
        "NCHARLIE NCHARLIE CHARLIE4 CHARLIE5",
        "NPUSH22 PUSH22",
        "NTIESLOSE NTIESLOSE TIESLOSE",
        "NWIN21 WIN21",
        "NBONUS21 BONUS21",
        "NRESCUE RESCUE",
        "NREDOUBLE NREDOUBLE REDOUBLE2 REDOUBLE3",
        "NFREEDOUBLE FREEDOUBLE",
        "NFREESPLIT FREESPLIT",
    ]
    return " ".join([random_rules(seed, decks), *(choose(group.split()) for group in groups)])


def first_are_quick(count, cases):
    """The rest wait for `make verify`."""
    return [*cases[:count], *(pytest.param(case, marks=pytest.mark.verify) for case in cases[count:])]


def agrees(played, exact):
    """Whether a simulated value is within about four standard errors of an exact one."""
    return abs(played.ev - exact) <= 2 * played.ci95


def deck_file(folder, **ranks):
    """Each rank is (value, count)."""
    path = folder / "deck.csv"
    lines = [f"{name.lstrip('_')},{value},{count}" for name, (value, count) in ranks.items()]
    path.write_text("\n".join(["rank,value,count", *lines]))
    return path


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


class StopAfter(progress.Watcher):
    """Presses Ctrl-C at the given report of progress in the given task."""

    def __init__(self, label, updates):
        super().__init__()
        self.label, self.updates, self.current = label, updates, ""

    def begin(self, label, total):
        self.current = label

    def update(self, done):
        self.updates -= self.current.startswith(self.label)
        if not self.updates:
            self.stop.set()


class Duel(NamedTuple):
    """Plain Python, two seats: each sees a die and keeps it or rolls once more. The higher wins."""

    sides: int = 6

    def start(self, state):
        state["dice"], state["seat"], state["rerolled"] = 0, 0, 0

    def mover(self, state):
        seat = int(state["seat"])
        return NOBODY if seat == 2 else seat if state["dice"][seat] else CHANCE

    def legal(self, state):
        return 0b11

    def apply(self, state, action):
        if action:
            state["dice"][state["seat"]], state["rerolled"] = 0, 1
        else:
            state["seat"] += 1

    def outcomes(self, state):
        return [(face, 1 / self.sides) for face in range(1, self.sides + 1)]

    def resolve(self, state, face):
        state["dice"][state["seat"]] = face
        state["seat"] += state["rerolled"]
        state["rerolled"] = 0

    def payoff(self, state, seat):
        mine, theirs = state["dice"][seat], state["dice"][1 - seat]
        return 1.0 if mine > theirs else 0.5 if mine == theirs else 0.0

    def table_index(self, state):
        return int(state["dice"][0] * 7 + state["dice"][1])


def duel(engine=None):
    return Game(
        name="duel",
        engine=engine or Duel(),
        state=[("dice", "i8", 2), ("seat", "i8"), ("rerolled", "i8")],
        actions=("keep", "roll"),
        seats=2,
        table_size=49,
        contest=True,
    )


def published_indices():
    rows = reference("hilo_indices")
    return [{**row, "action": row["at_or_above"], "direction": ">="} for row in rows]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
