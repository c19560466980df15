"""Users' players that are told of the table and of their winnings, that learn, and whose settings are varied."""

import random

import gymnasium
import numpy as np
import pytest

import oddsmith
from oddsmith import InputError, classroom
from oddsmith.workbench import scoring
from oddsmith.workbench.sampling import budgets
from tests.support import ROOT, duel, write_files

SOLUTION = ROOT / "examples/assignments/mdp/solution.py"


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(budgets, "MOST_IN_A_CHUNK", 20)


def diarist(does_learn):
    """A class whose instances are listed, each with all that it was told."""

    class Diarist(oddsmith.Player):
        made = []  # noqa: RUF012

        def __init__(self):
            self.learns = does_learn
            self.tables = []
            self.nets = []
            self.seats = set()
            self.made.append(self)

        def seated(self, table):
            assert not self.nets
            self.tables.append(table)

        def bet(self, limits):
            return limits.high

        def act(self, observation, legal):
            self.seats.add(self.tables[0].seat)
            return random.choice(legal)

        def settled(self, net):
            self.nets.append(net)

    return Diarist


@pytest.mark.parametrize("does_learn", [False, True])
def test_a_player_is_told_its_table_once_and_every_round_what_it_won(does_learn, small_chunks):
    player = diarist(does_learn)
    played = oddsmith.simulate("2D H17", "basic", player, n=100, bets="5-15", seen="K", seed=1)
    nets = [net for one in player.made for net in one.nets]
    assert len(nets) == 100 and np.mean(nets) == pytest.approx(played.players[1].ev) and -3 in nets
    assert [len(one.nets) for one in player.made if one.nets] == ([100] if does_learn else [20] * 5)
    for one in player.made:
        (table,) = one.tables
        assert (table.rules, table.decks, table.seat, table.seats) == (played.rules, 2, 1, 2)
        assert (table.cards["K"], table.cards["A"], sum(table.cards.values())) == (7, 8, 103)


def test_each_seat_has_its_own_learner_which_follows_its_seat_in_a_contest(small_chunks):
    player = diarist(True)
    played = oddsmith.simulate(duel(), player, player, n=60, seed=1)
    assert [np.mean(one.nets) for one in player.made] == pytest.approx([seat.ev for seat in played.players])
    assert all(one.seats == {0, 1} and len(one.tables) == 1 for one in player.made)
    assert (player.made[0].tables[0].decks, player.made[0].tables[0].cards) == (None, {})


def test_one_learner_plays_a_whole_grade_and_all_an_environments_episodes(small_chunks):
    player = diarist(True)
    graded = oddsmith.grade("hitstick", player, n=50, seed=1)
    assert [len(one.nets) for one in player.made] == [50] and scoring.STILL_LEARNING in graded.notes

    player = diarist(True)
    env = gymnasium.make("oddsmith.gym:oddsmith/Game-v0", game=duel(), opponents=player)
    for seed in range(5):
        env.reset(seed=seed)
        env.step(0)
    assert [len(one.nets) for one in player.made] == [5]


def test_a_learners_run_keeps_no_checkpoint_that_would_forget_what_it_learned(tmp_path, small_chunks):
    class Stops(diarist(True)):
        def settled(self, net):
            super().settled(net)
            if len(self.nets) == 45:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        oddsmith.simulate("hitstick", Stops, n=60, seed=1, checkpoint=tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_a_classroom_agent_may_learn_too():
    class Pupil(classroom.TimidPlayer):
        learns = True

        def seated(self, table):
            self.rounds = 0

        def settled(self, net):
            self.rounds += 1
            self.fixed = self.rounds == 10

    assert oddsmith.grade("hitstick", Pupil, n=10).regret == pytest.approx(oddsmith.grade("hitstick", "timid").regret)


def test_a_fixed_player_that_trains_as_it_is_made_is_graded_exactly():
    class Trained(oddsmith.Player):
        fixed = True

        def seated(self, table):
            self.stops = {card.label: random.randrange(12, 19) for card in table.cards}

        def act(self, observation, legal):
            return "hit" if observation.total < self.stops[observation.up.label] else "stand"

    first, again, other = (oddsmith.grade("hitstick", Trained, seed=seed) for seed in (1, 1, 2))
    assert first.exact and first.regret == again.regret != other.regret


@pytest.mark.parametrize("rank", ["T", "K"])
def test_a_fixed_player_that_tells_a_king_from_a_ten_is_not_called_exact(rank):
    class Superstitious(oddsmith.Player):
        fixed = True

        def act(self, observation, legal):
            return "hit" if observation.total < 17 and observation.up != rank else "stand"

    graded = oddsmith.grade("hitstick", Superstitious, n=3000, seed=1)
    assert not graded.exact and graded.regret == pytest.approx(0.0432, abs=graded.ci95)


def test_the_example_q_learner_learns_and_is_then_graded_exactly():
    early, late = (oddsmith.grade("hitstick", f"{SOLUTION}:QLearner:rounds={n}", n=n, seed=1) for n in (300, 8000))
    assert early.exact and late.exact and (late.n, late.seed, late.ci95) == (8000, 1, 0)
    assert late.regret < 0.04 < 0.08 < early.regret


class Stopper(oddsmith.Player):
    fixed = True
    space = {"Stop": "10..20"}  # noqa: RUF012

    def __init__(self, Stop=10, bold=False):
        self.stop = 21 if bold else len(range(Stop))

    def act(self, observation, legal):
        return "hit" if observation.total < self.stop else "stand"


def test_tune_finds_a_players_best_setting(tmp_path):
    by_stop = {stop: oddsmith.grade("hitstick", Stopper(stop)).ev for stop in (10, 15, 19)}
    tuned = oddsmith.tune("hitstick", Stopper, space="stop=10|15|19", trials=6, seed=1, out=tmp_path / "a")
    assert all(trial.score == by_stop[int(trial.settings["stop"])] for trial in tuned.trials)
    assert tuned.best.method == "Stopper:stop=15" and tuned.best.score > tuned.defaults.score == by_stop[10]
    with pytest.raises(InputError, match="Did you mean stop"):
        oddsmith.tune("hitstick", Stopper, space="stpo=1..2", out=tmp_path / "b")
    with pytest.raises(InputError, match="Give -n, not --seconds"):
        oddsmith.tune("hitstick", Stopper, seconds=1, out=tmp_path / "b")


def test_a_setting_reaches_its_keyword_as_the_kind_of_value_that_its_default_is():
    def ev(settings):
        return oddsmith.grade("hitstick", f"{__file__}:Stopper:{settings}").ev

    assert ev("stop=1.5e1,bold=false") == oddsmith.grade("hitstick", Stopper(15)).ev != ev("bold=true")


AGENTS = """
import oddsmith
from oddsmith.classroom import Action, Player, get_value

class Student(Player):
    fixed = True
    def __init__(self, *args, stop=17):
        self.stop = stop
    def get_action(self, cards, actions, dealer_cards):
        return Action.HIT if get_value(cards) < self.stop else Action.STAND

class Slow(oddsmith.Player):
    learns = True
    rounds = 0
    def act(self, observation, legal):
        return "stand" if self.fixed else "hit"
    def settled(self, net):
        self.rounds += 1
        self.fixed = self.rounds >= 79
"""


def test_a_study_varies_a_players_settings_and_lets_one_learn(tmp_path):
    study = 'games = "hitstick"\nplayers = ["a.py:Student", "a.py:Slow"]\nsettings = { stop = [12, 15] }\nn = 80'
    write_files(tmp_path, {"a.py": AGENTS, "s.toml": study})
    result = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out")
    expected = [oddsmith.grade("hitstick", player).regret for player in (Stopper(12), Stopper(15), "timid")]
    assert [row.value for row in result.rows] == pytest.approx(expected)
    assert [row.settings for row in result.rows] == [{"stop": 12}, {"stop": 15}, {}]
    assert "Regret a round by stop" in (tmp_path / "out/report.html").read_text(encoding="utf-8")

    write_files(tmp_path, {"s.toml": study.replace("stop", "deck")})
    with pytest.raises(InputError, match="Unknown setting 'deck'"):
        oddsmith.study(tmp_path / "s.toml", dry_run=True)
