"""A user's game that breaks the protocol gets one line, whether it is compiled or not."""

import re

import pytest

import oddsmith
from oddsmith import InputError
from tests.support import cli

DICE = """
from typing import NamedTuple

import oddsmith

#decorator
class Dice(NamedTuple):
    goal: int

    def start(self, state):
        state["total"], state["phase"] = 0, 1

    def mover(self, state):
        if state["phase"] == 2 or state["total"] > self.goal:
            return oddsmith.NOBODY
        return oddsmith.CHANCE if state["phase"] == 1 else 0

    def legal(self, state):
        return 3

    def apply(self, state, action):
        state["phase"] = 1 + action

    def outcomes(self, state):
        return (1, 1 / 3), (2, 1 / 3), (3, 1 / 3)

    def resolve(self, state, face):
        state["total"] += face
        state["phase"] = 0

    def payoff(self, state, seat):
        return 0.0 if state["total"] > self.goal else float(state["total"])

    def table_index(self, state):
        return state["total"]

fields = [("total", "i8"), ("phase", "i8"), ("faces", "i8", 3)]
game = oddsmith.Game(name="Dice", engine=Dice(40), state=fields, actions=("roll", "stop"), table_size=41)
"""
ENDLESS = {'state["phase"] = 1 + action': 'state["phase"] = 1', '["total"] += face': '["total"] += 0'}
INDEX = 'return state["total"]\n'
BOTH = pytest.mark.parametrize("compiled", [False, True], ids=["plain", "compiled"])


@pytest.fixture
def dice(tmp_path):
    def write(changes, compiled, name="dice"):
        text = DICE.replace("#decorator", "@oddsmith.compiled" if compiled else "")
        for right, wrong in changes.items():
            assert right in text
            text = text.replace(right, wrong)
        (tmp_path / f"{name}.py").write_text(text)
        return f"{tmp_path / name}.py:game"

    return write


@BOTH
@pytest.mark.parametrize(
    "right, wrong, named",
    [
        ("1 / 3", "1 / 6", "line 24: outcomes gave probabilities that sum to 0.5 in the state total=0, phase=1"),
        ("1 / 3", "1.0", "outcomes gave probabilities that sum to 3"),
        ("(1, 1 / 3), (2, 1 / 3)", "(1, 1.0), (2, -1 / 3)", "outcomes gave the probability -0.33"),
        (INDEX, 'return state["total"] - 2\n', "table_index gave -1 in the state total=1"),
        ("return 3", "return 0", "legal gave no legal action in the state"),
        ("return 3", "return 7", "legal gave 7"),
        ("return 3", "return [0, 1]", "line 18: legal gave [0, 1] in the state"),
        ('float(state["total"])', 'float("nan")', "payoff gave nan in the state"),
        ("== 1 else 0", "== 1 else 1", "mover gave 1 in the state"),
        ('state["total"] += face', 'state["totl"] += face', "line 28: ValueError in resolve"),
        ("+= face", '+= face; state["faces"][face] = 1', "line 28: IndexError in resolve"),
    ],
)
def test_the_trial_names_the_verb_and_the_state(right, wrong, named, compiled, dice):
    with pytest.raises(InputError, match=r"dice\.py.*" + re.escape(named)):
        oddsmith.simulate(dice({right: wrong}, compiled), "random", n=1, seed=1)


@BOTH
@pytest.mark.parametrize("method", ["q-learning", "value-iteration"])
def test_a_state_that_random_play_never_meets_is_guarded(method, compiled, dice):
    game = dice({"table_size=41": "table_size=38"}, compiled)
    assert oddsmith.simulate(game, "random", n=100, seed=1).players[0].ev > 0
    with pytest.raises(InputError, match=r"line 34: table_index gave (38|39|40) .* raise the game's table_size"):
        oddsmith.train(game, method, n=50_000, seed=1)


def test_a_rare_index_in_a_compiled_verb_writes_nothing(dice):
    game = dice({"+= face": '+= face; state["faces"][state["total"] // 12] = 1'}, True)
    with pytest.raises(InputError, match=r"dice\.py: IndexError in a compiled verb"):
        oddsmith.train(game, "q-learning", n=50_000, seed=1)


def test_a_table_seated_in_a_game_with_too_large_an_index(dice, tmp_path):
    oddsmith.train(dice({}, True), "q-learning", n=1000, out=tmp_path / "table")
    broken = dice({INDEX: 'return state["total"] * 1000000\n'}, True, "broken")
    done = cli("simulate", broken, tmp_path / "table")
    assert done.returncode == 2 and "table_index gave" in done.stderr.splitlines()[-1]


class Roller(oddsmith.Player):
    def act(self, observation, legal):
        return "roll"


@BOTH
@pytest.mark.parametrize("player", ["random", "flat-mc", "mcts", Roller])
def test_an_endless_round_stops_at_max_decisions(player, compiled, dice):
    with pytest.raises(InputError, match=r"after 1,000 decisions in the state total=0.*max_decisions"):
        oddsmith.simulate(dice(ENDLESS, compiled), player, n=1)


def test_an_endless_round_stops_a_study_and_a_network(dice, tmp_path):
    dice(ENDLESS, False)
    (tmp_path / "s.toml").write_text('games = "dice.py:game"\nplayers = "random"\nmethods = "dqn:games=1"\nn = 40')
    rows = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out").rows
    assert len(rows) == 2 and all("max_decisions" in row.error for row in rows)


def test_endless_chance_stops(dice):
    with pytest.raises(InputError, match="mover gave CHANCE 1000000 times running"):
        oddsmith.simulate(dice({"+= face": "+= 0; return"}, True), "random", n=1)


@pytest.mark.parametrize(
    "right, wrong, named",
    [
        ("(1, 1 / 3), (2, 1 / 3), (3, 1 / 3)", "[(f, 1 / 3) for f in range(1, 4)]", "line 25: .*cannot make a list"),
        ("return 3", "return mask()", "line 19: Numba cannot use mask"),
        ("(1, 1 / 3), (2, 1 / 3), (3, 1 / 3)", "(1, 1), (2, 0.0)", "of one type"),
        ("+= face", "+= sum(pips for pips in (face,))", "line 28: .*yield in a closure is unsupported"),
    ],
)
def test_what_numba_cannot_compile_is_one_line(right, wrong, named, dice):
    game = dice({right: wrong, "fields = [": "mask = lambda: 3\nfields = ["}, True)
    with pytest.raises(InputError, match=rf"dice\.py.*{named}.*remove @oddsmith.compiled") as caught:
        oddsmith.train(game, "q-learning", n=10)
    assert "\n" not in str(caught.value)


@BOTH
def test_the_guards_change_no_seeded_result(compiled, dice):
    """The figure is version 0.2.0's, which had none."""
    assert oddsmith.simulate(dice({}, compiled), "random", n=1000, seed=1).players[0].ev == pytest.approx(4.151)


def test_a_game_that_works_only_compiled_passes_the_trial(dice):
    game = dice({"+= face": "+= face; 1 / (face - face)"}, True)  # Numba divides by zero as NumPy does
    assert oddsmith.simulate(game, "random", n=1000, seed=1).players[0].ev == pytest.approx(4.151)


def test_a_class_defined_again_runs_its_new_code():
    found = []
    for pays in ("1.0", "2.0"):
        cell = {"__name__": "notebook"}
        source = DICE.replace("#decorator", "@oddsmith.compiled").replace('float(state["total"])', pays)
        exec(source, cell)
        found.append(cell["game"])
    assert [oddsmith.simulate(game, "random", n=20, seed=1).players[0].ev for game in found] == [1, 2]


def test_a_declaration_that_is_no_number_is_named(dice):
    with pytest.raises(InputError, match="declares table_size='-1'"):
        oddsmith.simulate(dice({"table_size=41": "table_size=-1"}, False), "random")


@BOTH
def test_outcomes_may_be_a_generator(compiled, dice):
    game = dice({"return (1, 1 / 3), (2, 1 / 3), (3, 1 / 3)": "for face in range(1, 4): yield face, 1 / 3"}, compiled)
    assert oddsmith.simulate(game, "random", n=1000, seed=1).players[0].ev == pytest.approx(4.151)
    assert oddsmith.mdp(game).value_iteration().ev == pytest.approx(oddsmith.mdp(dice({}, False)).value_iteration().ev)


@BOTH
def test_probabilities_are_checked_in_every_state_that_is_listed(compiled, dice):
    game = dice({"(3, 1 / 3)": '(3, 1 / 3 if state["total"] < 39 else 0.5)'}, compiled)
    with pytest.raises(InputError, match=r"sum to 1\.16.* total=(39|40)"):
        oddsmith.mdp(game)
