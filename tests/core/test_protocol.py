"""One contract, run over every kind of game."""

import math
from typing import NamedTuple

import numpy as np
import pytest

from oddsmith import InputError
from oddsmith.core.compiling.kernels import compiled, is_compiled
from oddsmith.core.policies import Lookup, Uniform, play_rounds, seat
from oddsmith.core.protocol import CHANCE, NOBODY, Game
from oddsmith.core.rng import stream
from tests.support import duel, load_game

GAMES = {
    "duel": duel,
    "casino": lambda: load_game("1D H17 RSA ES 90%").with_seats(3),
    "european": lambda: load_game("2D OBO LS RANK").with_seats(7),
    "low": lambda: load_game("lab", deck="low"),
    "lasvegas": lambda: load_game("lasvegas"),
    "neutral": lambda: load_game("lasvegas:players=3,neutral=true"),
    "infinite": lambda: load_game("hitstick"),
}


@pytest.mark.parametrize("name", GAMES)
def test_contract(name):
    game = GAMES[name]()
    engine, states, rng = game.engine, game.new_states(2), stream(1)
    state = states[0]
    for _ in range(2 if game.score_unit else 150):
        engine.start(state)
        decisions = 0
        while (mover := engine.mover(state)) != NOBODY:
            states[1] = state
            before = states[1].tobytes()
            if mover == CHANCE:
                outcomes = dict(game.outcomes(state))
                assert math.isclose(sum(outcomes.values()), 1) and min(outcomes.values()) > 0
                outcome = engine.sample(state, rng)
                assert outcome in outcomes
                engine.resolve(state, outcome)
            else:
                assert 0 <= mover < game.seats
                assert 0 < engine.legal(state) < 1 << len(game.actions)
                assert not game.table_size or 0 <= engine.table_index(state) < game.table_size
                assert 0 <= engine.branch(state) < game.seats + engine.branches(state)
                engine.apply(state, Uniform().choose(engine, state, rng))
                decisions += 1
            assert states[1].tobytes() == before != state.tobytes()  # copies are independent
        assert decisions <= game.max_decisions and engine.branches(state) <= game.max_branches
        by_seat = sum(engine.payoff(state, place) for place in range(game.seats))
        by_branch = sum(engine.branch_payoff(state, b) for b in range(game.seats + engine.branches(state)))
        assert by_seat == pytest.approx(by_branch)
        assert not game.contest or by_seat == pytest.approx(1)


def test_a_loop_gives_the_same_rounds_compiled_and_interpreted():
    class PlainUniform:
        def choose(self, engine, state, rng):
            return Uniform().choose(engine, state, rng)

    game, results = GAMES["casino"](), []
    for policy in (Uniform(), PlainUniform()):
        results.append(np.empty((300, 3)))
        play_rounds(game.engine, game.new_states()[0], policy, stream(1), stream(2), results[-1])
    assert is_compiled(game.engine, Uniform()) and not is_compiled(game.engine, PlainUniform())
    assert (results[0] == results[1]).all() and results[0].std() > 1


def test_each_seat_gets_its_own_policy():
    game, payoffs = duel(), np.empty((3000, 2))
    always_roll = Lookup(np.ones(49, np.int64))
    roll_if_behind = Lookup(np.array([index % 7 < index // 7 for index in range(49)], np.int64))
    play_rounds(game.engine, game.new_states()[0], seat([always_roll, roll_if_behind]), stream(1), stream(2), payoffs)
    by_hand = np.mean([p + (first - 1) / 6 * p for first in range(1, 7) for p in [(6.5 - first) / 6]])
    assert payoffs[:, 1].mean() == pytest.approx(by_hand, abs=0.03)


def test_a_missing_verb_is_named():
    class Lame(NamedTuple):
        size: int = 1

    with pytest.raises(InputError, match="no method 'start'"):
        Game(name="lame", engine=Lame(), state=[("x", "i8")], actions=("a",))


def test_a_users_helper_may_share_its_name_with_any_method_of_ours():
    @compiled
    class Helpers(NamedTuple):
        shuffle: int

        def choose(self, extra=1):
            return self.shuffle + extra

        def total(self):
            return self.choose() + self.choose(10)

    assert is_compiled(Helpers(3)) and Helpers(3).total() == 17


def test_twin_classes_each_run_their_own_code():
    def twin(answer):
        @compiled
        class Twin(NamedTuple):
            x: int

            def total(self):
                return self.x + answer

        return Twin(1)

    first, second = twin(10), twin(20)
    assert is_compiled(first, second) and [first.total(), second.total(), first.total()] == [11, 21, 11]
