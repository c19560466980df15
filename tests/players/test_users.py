import json
import random
import subprocess
import sys
from collections import Counter

import pytest

import oddsmith
from oddsmith import classroom
from oddsmith.classroom import Action, Card
from tests.support import ROOT, cli

EXAMPLE = f"{ROOT / 'examples/my_player.py'}:RuleOfThumb"


class Threshold(oddsmith.Player):
    fixed = True

    def act(self, observation, legal):
        hits = observation.total < (12 if observation.up.value < 7 else 17)
        return "decline" if "decline" in legal else "hit" if hits else "stand"


def test_a_users_player_equals_its_built_in_twin():
    assert oddsmith.grade("1D ES", Threshold).ev == pytest.approx(oddsmith.grade("1D ES", "threshold").ev, abs=1e-14)
    mine, built_in = (oddsmith.simulate("1D", player, "random", n=500, seed=1) for player in (Threshold, "threshold"))
    assert mine.players[0].outcomes == built_in.players[0].outcomes


def test_the_example_is_graded_exactly_and_by_decision():
    exact, sampled = oddsmith.grade("6D", EXAMPLE), oddsmith.grade("6D", EXAMPLE, by_decision=True, n=4000, seed=1)
    assert exact.exact and sampled.regret == pytest.approx(exact.regret, abs=2 * sampled.ci95)


@pytest.mark.parametrize("rules", ["1D 50%", "1D 100%"])
def test_a_counter_sees_each_card_once_and_no_hole_card_early(rules):
    class Watcher(Threshold):
        def shuffled(self):
            self.seen = Counter()

        def bet(self, limits):
            self.this_round = []
            return limits.high

        def see(self, card):
            self.seen[card] += 1
            self.this_round.append(card)
            assert self.seen[card] <= 4

        def act(self, observation, legal):
            assert set(self.this_round) == {*observation.cards, observation.up, *observation.others}
            return super().act(observation, legal)

    assert oddsmith.simulate(rules, "random", Watcher, n=600, bets="1-4", seed=1).players[1].sd > 3


@pytest.mark.parametrize(
    "body, named",
    [
        ("return 1 / 0", ["line 4", "ZeroDivisionError", "against"]),
        ("return 'fold'", ["line 3", "'fold'", "against"]),
        ("return (", ["line 4", "SyntaxError"]),
        ("pass\nimport no_such_module", ["line 5", "no_such_module"]),
    ],
)
def test_a_failing_player_is_blamed(body, named, tmp_path):
    (tmp_path / "mine.py").write_text(f"import oddsmith\nclass P(oddsmith.Player):\n def act(s, o, l):\n  {body}")
    done = cli("simulate", "hitstick", "mine.py:P", "-n", "50", cwd=tmp_path)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert all(word in done.stderr.splitlines()[-1] for word in ["mine.py", *named])


def test_settings_reach_a_player_and_its_prints_stay_out_of_the_json(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class P:\n def __init__(s, below): s.n = below\n"
        " def act(s, o, l):\n  print('hm')\n  return 'hit' if o.total < s.n else 'stand'"
    )
    graded = json.loads(cli("grade", "hitstick", "mine.py:P:below=0", "-n", "2000", "--json", cwd=tmp_path).stdout)
    assert graded["ev"] == pytest.approx(oddsmith.grade("hitstick", "timid").ev, abs=3 * graded["ci95"])


def test_classroom_rounds_earn_the_exact_value():
    random.seed(1)
    deck = classroom.deck_types["high"]
    game = classroom.Game(deck, classroom.BasicStrategyPlayer("basic", deck), verbose=False)
    exact = oddsmith.grade("lab", "threshold", deck="high").ev
    assert sum(game.round() for _ in range(4000)) / 4000 == pytest.approx(2 * exact, abs=0.11)
    assert oddsmith.grade("lab", classroom.BasicStrategyPlayer, deck="high", n=2000, seed=1).ev == pytest.approx(
        exact, abs=0.05
    )


def test_a_students_search_runs_on_continue_round():
    random.seed(1)
    deck = classroom.generate_deck()
    hand, up = [Card("Hearts", "King", 10), Card("Clubs", "6", 6), Card("Clubs", "4", 4)], [Card("Spades", "6", 6)]
    for card in hand + up:
        deck.remove(card)
    player, won = classroom.RolloutPlayer("rollout", deck), Counter()
    game = classroom.Game(deck, player, verbose=False)
    for _ in range(90):
        player.reset()
        points = game.continue_round(hand, up, 2)
        won[player.actions[0]] += points
    assert won[Action.STAND] > 0 > won[Action.HIT] > won[Action.DOUBLE_DOWN] and len(deck) == 48
    assert classroom.MCTSPlayer("m", deck).get_action(hand, list(Action)[:3], up) == Action.STAND


def test_classroom_values_and_split_rules():
    ace, king, ten = Card("Hearts", "Ace", 11), Card("Hearts", "King", 10), Card("Hearts", "10", 10)
    assert [classroom.get_value(cards) for cards in ([ace, ace], [ace, king, ten], [king] * 3)] == [12, 21, 30]

    class Notes(classroom.Player):
        def get_action(self, cards, actions, dealer_cards):
            self.offered = actions
            return Action.STAND

    for rule, splits in ((classroom.same_value, True), (classroom.same_rank, False)):
        player = Notes("n", [])
        classroom.Game([ten] * 9, player, rule, False).continue_round([king, ten], [ten], 2)
        assert (Action.SPLIT in player.offered) == splits


def test_the_classroom_command_line():
    words = [sys.executable, "-m", "oddsmith.classroom", "timid", "-n", "20", "-s", "-r", "-d", "low"]
    assert subprocess.run(words, capture_output=True, text=True).stdout == "Average points: -2.0\n"


def test_play_hints_and_steps_back():
    shown = cli("play", "hitstick", "--seed", "3", stdin="?\nnonsense\ns\nb\ns\nq\n").stdout
    first, again = shown.split("Back in round 1")
    assert "Hint: " in first and "Type stand, hit" in first
    assert first.split("Player stands.")[1].split("So far")[0] == again.split("Player stands.")[1].split("So far")[0]
    assert cli("play", "6D", "basic", "mcts", "-n", "3", "--hints").stdout.count("So far") == 3


class Sometimes(Threshold):
    def act(self, observation, legal):
        only_cell = sorted(observation.cards) == ["8", "8"] and observation.up.value == 9 and "split" in legal
        return "split" if only_cell and random.random() < 0.5 else super().act(observation, legal)


class Forgetful(Threshold):
    def __init__(self):
        self.rng = random.Random(0)

    def act(self, observation, legal):
        return self.rng.choice(legal)


@pytest.mark.parametrize("player", [Sometimes, Forgetful])
def test_a_player_that_chooses_at_random_is_not_graded_as_fixed(player):
    random.seed(1)
    with pytest.raises(oddsmith.InputError, match=r"declares fixed = True, but chose \w+ and then \w+ on"):
        oddsmith.grade("1D", player)


class Planned(classroom.Player):
    """Its second step is never allowed when it comes."""

    def reset(self):
        self.plan = [Action.HIT, Action.SPLIT]

    def get_action(self, cards, actions, dealer_cards):
        return self.plan.pop(0) if self.plan else Action.STAND


class Stubborn(classroom.Player):
    def get_action(self, cards, actions, dealer_cards):
        return Action.SPLIT


def test_a_classroom_agent_is_asked_again_after_an_illegal_action():
    three, ten = Card("Hearts", "3", 3), Card("Hearts", "10", 10)
    player = Planned("Planned", [])
    player.reset()
    assert classroom.Game([ten] * 9, player, verbose=False).continue_round([three, three], [ten], 2) == -2
    assert oddsmith.simulate("lab", Planned, n=50, seed=1).n == 50
    with pytest.raises(oddsmith.InputError, match="kept choosing SPLIT"):
        classroom.Game([ten] * 9, Stubborn("s", []), verbose=False).continue_round([three, ten], [ten], 2)
    with pytest.raises(oddsmith.InputError, match="illegal action 'SPLIT'"):
        oddsmith.simulate("lab", Stubborn, n=50, seed=1)
