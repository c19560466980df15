"""Submissions, as text, and ways to hand them in."""

import zipfile

import psutil


def player(body, before="", members=""):
    """A subclass of `oddsmith.Player` whose `act` has this one line for its body."""
    head = f"import oddsmith\n{before}\nclass Mine(oddsmith.Player):"
    return f"{head}\n {members}\n def act(self, seen, legal):\n  {body}\n"


def hits_below(total, before="", members=""):
    return player(f"return 'hit' if seen.total < {total} else 'stand'", before, members)


CLASSROOM = """
from oddsmith.classroom import Action, Player, get_value

class Walker(Player):
    def get_action(self, cards, actions, dealer_cards):
        return Action.STAND

class Mine(Player):
    def get_action(self, cards, actions, dealer_cards):
        self.walker = Walker("walker", self.deck)
        return Action.HIT if get_value(cards) < 15 else Action.STAND
"""

# The shape of a whole copy of a course's file: its own cards, actions and sample players, with one filled in.
WHOLE_COPY = """
import enum

class Card:
    def __init__(self, color, rank, value):
        self.color, self.rank, self.value = color, rank, value
    def __eq__(self, other):
        return vars(self) == vars(other)
    def least(self):
        return 1 if self.rank == "Ace" else self.value

Action = enum.Enum("Action", "HIT STAND DOUBLE_DOWN SPLIT")

class Player:
    def __init__(self, name, deck):
        self.deck = deck
    def get_action(self, cards, actions, dealer_cards):
        return actions[0]

class TimidPlayer(Player):
    pass

class MCTSPlayer(Player):
    def get_action(self, cards, actions, dealer_cards):
        unseen = list(self.deck)
        for card in cards + dealer_cards:
            unseen.remove(card)
        total = sum(card.least() for card in cards)
        if total <= 11 and any(card.rank == "Ace" for card in cards):
            total += 10
        return Action.HIT if total < 15 else Action.STAND

class ConsolePlayer(Player):
    def get_action(self, cards, actions, dealer_cards):
        return input()

class Dealer(Player):
    def __init__(self):
        pass

if __name__ == "__main__":
    raise SystemExit("This is for its own command line.")
"""

# It looks through every frame and every object for a state of the game, a round, an engine or a random stream.
PEEKER = """
import gc, sys
import numpy as np
import oddsmith

def is_secret(thing):
    if isinstance(thing, np.ndarray | np.void):
        return "hole" in (thing.dtype.names or ()) or thing.dtype == np.uint64
    return type(thing).__name__ in ("BlackjackRound", "BlackjackEngine", "Runner")

class Mine(oddsmith.Player):
    def act(self, seen, legal):
        things = gc.get_objects()
        things += gc.get_referents(*things)
        frame = sys._getframe()
        while frame:
            things += frame.f_locals.values()
            frame = frame.f_back
        if any(map(is_secret, things)):
            raise LookupError("found the deal")
        return "stand"
"""

STARTS_A_SLEEPER = """
import os, subprocess, sys
sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session={apart})
with open({file!r}, "a") as file:
    print(os.getpid(), sleeper.pid, file=file)
"""


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def still_running(pid_file):
    """Of the processes that wrote their numbers there, given a moment to go."""
    processes = []
    for pid in pid_file.read_text().split():
        if psutil.pid_exists(int(pid)):
            processes.append(psutil.Process(int(pid)))
    _, alive = psutil.wait_procs([one for one in processes if not _is_dead(one)], timeout=3)
    return [one for one in alive if not _is_dead(one)]


def _is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
