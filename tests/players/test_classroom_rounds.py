"""The classroom's quick round against the engine's, and a student's own agent on its command line."""

import random
import subprocess
import sys

import pytest

import oddsmith
from oddsmith import classroom
from oddsmith.classroom import Card
from tests.support import ROOT, write_files

SEARCH = ROOT / "examples/assignments/search"


class Witness(classroom.Player):
    """It plays at random, is fond of splits, and notes all that it is asked."""

    def __init__(self):
        self.name = "witness"
        self.asked = []

    def get_action(self, cards, actions, dealer_cards):
        self.asked.append((cards, actions, dealer_cards))
        return random.choice([*actions, actions[-1], classroom.Action.HIT])


def play(deck, seed, verbose):
    random.seed(seed)
    shuffled = random.sample(deck, len(deck))
    hand = shuffled[: random.choice([2, 2, 3, 4])]
    dealer = shuffled[4 : random.choice([5, 6])]
    rule = random.choice([classroom.same_value, classroom.same_rank])
    player = Witness()
    if seed % 3 == 0 or classroom.get_value(hand) > 21:
        won = classroom.Game(deck, player, rule, verbose).round()
    else:
        won = classroom.Game(shuffled[6:], player, rule, verbose).continue_round(hand, dealer, 3)
    return won, player.asked, random.random()


@pytest.mark.parametrize("name", ["default", "high", "low", "even", "odd"])
def test_a_silent_round_is_the_engines_round(name):
    deck = classroom.deck_types[name] * 2
    payoffs = set()
    for seed in range(400):
        silent = play(deck, seed, verbose=False)
        assert silent == play(deck, seed, verbose=True), seed
        payoffs.add(silent[0])
    assert len(payoffs) >= 9


@pytest.mark.parametrize("verbose", [False, True])
def test_a_hand_is_the_same_in_any_order(verbose, capsys):
    ace, king, five = Card("Hearts", "Ace", 11), Card("Hearts", "King", 10), Card("Hearts", "5", 5)
    game = classroom.Game([king] * 5, classroom.TimidPlayer("timid", []), verbose=verbose)
    assert game.continue_round([ace, king, five], [king], 2) == -2
    assert ("Player loses 2." in capsys.readouterr().out) == verbose


def test_the_command_line_runs_a_students_class(tmp_path):
    def run(player):
        words = [sys.executable, "-m", "oddsmith.classroom", player, "-n", "30", "-s", "--seed", "1"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    agent = """from oddsmith.classroom import Action, Player
class Mine(Player):
    def __init__(self, name, deck, action="FOLD"):
        self.action = action
    def get_action(self, cards, actions, dealer_cards):
        return Action[self.action]"""
    write_files(tmp_path, {"mine.py": agent})
    random.seed(1)
    deck = classroom.deck_types["default"]
    game = classroom.Game(deck, classroom.TimidPlayer("timid", deck), verbose=False)
    average = sum(game.round() for _ in range(30)) / 30
    assert float(run("mine.py:Mine:action=STAND").stdout.split()[-1]) == pytest.approx(average)
    failed = run("mine.py:Mine")
    assert failed.returncode == 2 and failed.stderr.startswith("mine.py, line 6: KeyError")


def test_the_example_search_beats_its_starter_on_the_odd_deck():
    starter, solution = (
        oddsmith.grade("lab", f"{SEARCH / name}.py:Searcher:simulations=150", deck="odd", n=250, seed=1)
        for name in ("starter", "solution")
    )
    assert solution.regret + solution.ci95 < starter.regret - starter.ci95
