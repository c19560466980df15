"""One contract, run over every kind of game."""

import math
from collections import Counter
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
every_game = pytest.mark.parametrize("name", GAMES)


class Step(NamedTuple):
    before: bytes  # the state
    mover: int
    event: int | None  # the action or the chance outcome; None once the round is over


def random_rounds(game, rounds):
    """Each round as a list of steps. A round of a game that keeps score is long, so such a game plays only two."""
    engine = game.engine
    state = game.new_states()[0]
    rng = stream(1)
    for _ in range(2 if game.score_unit else rounds):
        engine.start(state)
        steps = []
        while engine.mover(state) != NOBODY:
            mover = engine.mover(state)
            event = engine.sample(state, rng) if mover == CHANCE else Uniform().choose(engine, state, rng)
            steps.append(Step(state.tobytes(), mover, event))
            take_step(engine, state, steps[-1])
        yield [*steps, Step(state.tobytes(), NOBODY, None)]


def take_step(engine, state, step):
    if step.mover == CHANCE:
        engine.resolve(state, step.event)
    else:
        engine.apply(state, step.event)


def random_steps(game, rounds):
    return [step for steps in random_rounds(game, rounds) for step in steps]


def state_from(game, raw):
    states = game.new_states()
    states.view(np.uint8)[:] = np.frombuffer(raw, np.uint8)
    return states[0]


def movers_view(game, state):
    """The answer to every question that a player may ask."""
    engine = game.engine
    view = {verb: getattr(engine, verb)(state) for verb in ("mover", "legal", "view_key", "branch", "branches")}
    if game.table_size:
        view["table_index"] = engine.table_index(state)
    if game.features:
        features = np.zeros(game.features, np.float32)
        engine.features(state, features)
        view["features"] = features.tobytes()
    if game.afterstate:
        afterstate = np.zeros(game.afterstate, np.float32)
        engine.afterstate(state, game.legal_actions(state)[0], afterstate)
        view["afterstate"] = afterstate.tobytes()
    if hasattr(engine, "unseen"):
        view["unseen"] = [engine.unseen(state, rank) for rank in range(len(game.shoe.ranks))]
    return view


@every_game
def test_contract(name):
    game = GAMES[name]()
    engine = game.engine
    for *steps, end in random_rounds(game, 150):
        for step, following in zip(steps, [*steps[1:], end], strict=True):
            assert following.before != step.before
            state = state_from(game, step.before)
            if step.mover == CHANCE:
                outcomes = dict(game.outcomes(state))
                assert math.isclose(sum(outcomes.values()), 1) and min(outcomes.values()) > 0
                assert step.event in outcomes
            else:
                assert 0 <= step.mover < game.seats
                assert 0 < engine.legal(state) < 1 << len(game.actions)
                assert not game.table_size or 0 <= engine.table_index(state) < game.table_size
                assert 0 <= engine.branch(state) < game.seats + engine.branches(state)

        state = state_from(game, end.before)
        decisions = [step for step in steps if step.mover != CHANCE]
        assert len(decisions) <= game.max_decisions and engine.branches(state) <= game.max_branches
        by_seat = sum(engine.payoff(state, place) for place in range(game.seats))
        by_branch = sum(engine.branch_payoff(state, b) for b in range(game.seats + engine.branches(state)))
        assert by_seat == pytest.approx(by_branch)
        assert not game.contest or by_seat == pytest.approx(1)


@every_game
def test_nothing_about_a_round_is_kept_outside_its_state(name):
    """A copy taken midway is played on much later, by another engine, and must pass through the same states."""
    rounds = list(random_rounds(GAMES[name](), 30))
    game = GAMES[name]()
    for steps in reversed(rounds):
        *rest, end = steps[len(steps) // 2 :]
        copy = state_from(game, rest[0].before)
        for step in rest:
            assert copy.tobytes() == step.before
            take_step(game.engine, copy, step)
        assert copy.tobytes() == end.before


@every_game
def test_questions_change_nothing(name):
    game = GAMES[name]()
    engine = game.engine
    tables = [np.copy(field) for field in engine]
    for step in random_steps(game, 20):
        state = state_from(game, step.before)
        if step.mover == CHANCE:
            assert engine.sample(state, stream(1)) == engine.sample(state, stream(1))
            game.outcomes(state)
        elif step.mover == NOBODY:
            engine.payoff(state, 0)
            engine.branch_payoff(state, 0)
        else:
            assert movers_view(game, state) == movers_view(game, state)
            engine.stage(state)
            engine.score(state, step.mover)
            engine.outlook(state, step.mover)
        assert state.tobytes() == step.before
    assert all(np.array_equal(field, before) for field, before in zip(engine, tables, strict=True))


@every_game
def test_advancing_is_sampling_and_resolving(name):
    game = GAMES[name]()
    engine = game.engine
    for seed, step in enumerate(random_steps(game, 10)):
        at_once = state_from(game, step.before)
        engine.advance(at_once, stream(seed))
        one_by_one = state_from(game, step.before)
        rng = stream(seed)
        while engine.mover(one_by_one) == CHANCE:
            engine.resolve(one_by_one, engine.sample(one_by_one, rng))
        assert at_once.tobytes() == one_by_one.tobytes()


def chi_square(drawn, outcomes):
    """Pearson's statistic and its degrees of freedom. Neighbouring outcomes are pooled until 20 draws are expected."""
    draws = drawn.total()
    pools = [{"expected": 0, "found": 0}]
    for outcome, probability in outcomes:
        if pools[-1]["expected"] >= 20:
            pools.append({"expected": 0, "found": 0})
        pools[-1]["expected"] += draws * probability
        pools[-1]["found"] += drawn[outcome]
    return sum((pool["found"] - pool["expected"]) ** 2 / pool["expected"] for pool in pools), len(pools) - 1


@every_game
def test_samples_follow_the_listed_probabilities(name):
    game = GAMES[name]()
    waiting = [step for step in random_steps(game, 20) if step.mover == CHANCE]
    rng = stream(2)
    total = 0
    freedom = 0
    for step in waiting[:: len(waiting) // 10]:
        state = state_from(game, step.before)
        drawn = Counter(game.engine.sample(state, rng) for _ in range(1000))
        assert set(drawn) <= set(dict(game.outcomes(state)))
        statistic, degrees = chi_square(drawn, game.outcomes(state))
        total += statistic
        freedom += degrees
    assert total < freedom + 4 * math.sqrt(2 * freedom)  # its mean, and four standard deviations


@every_game
def test_a_redraw_keeps_what_the_mover_sees_and_forgets_the_rest(name):
    game = GAMES[name]()
    has_secrets = name in ("casino", "low", "infinite")  # a hole card
    changed = False
    for seed, step in enumerate(random_steps(game, 30)):
        if step.mover in (CHANCE, NOBODY):
            continue
        truth = state_from(game, step.before)
        guess = state_from(game, step.before)
        game.engine.redraw(guess, stream(seed, 0))
        assert movers_view(game, guess) == movers_view(game, truth)
        changed |= guess.tobytes() != truth.tobytes()

        for state in (truth, guess):  # they differ only in secrets, so the same luck must make them one
            game.engine.redraw(state, stream(seed, 1))
        assert guess.tobytes() == truth.tobytes()
    assert changed == has_secrets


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
