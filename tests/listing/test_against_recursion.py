"""On random tiny games, the judge agrees with a plain recursion."""

import random

import pytest

import oddsmith
from tests.listing.tiny_games import (
    ACTIONS,
    NODES,
    at_random,
    best,
    by_table,
    game_of,
    legal_at,
    random_engine,
    recursion,
    share_of,
)

SEEDS = range(12)
EACH_KIND = pytest.mark.parametrize(
    "cycles, compiled",
    [(False, False), (True, False), (True, True)],
    ids=["plain", "plain with cycles", "compiled with cycles"],
)


def close(value):
    return pytest.approx(value, abs=1e-10)


class ByTable(oddsmith.Player):
    fixed = True

    def __init__(self, table):
        self.table = table

    def act(self, observation, legal):
        return ACTIONS[self.table[observation]]


def random_table(engine, seed):
    rng = random.Random(seed)
    return [rng.choice(legal_at(engine, node)) for node in range(NODES)]


@EACH_KIND
def test_one_seat(cycles, compiled):
    for seed in SEEDS:
        engine = random_engine(seed, 1, cycles)
        game = game_of(engine, compiled)
        optimum = recursion(engine, best(0))(0)
        assert oddsmith.solve(game).ev == close(optimum)

        table = random_table(engine, seed)
        for player, way in [(ByTable(table), by_table(table)), ("random", at_random), ("optimal", best(0))]:
            graded = oddsmith.grade(game, player)
            assert graded.exact and graded.exploitability is None
            assert graded.ev == close(recursion(engine, way)(0))
            assert graded.regret == close(optimum - graded.ev)
            assert sum(mistake.cost for mistake in graded.mistakes) == close(graded.regret)


@EACH_KIND
def test_a_contest(cycles, compiled):
    exploited = 0
    for seed in SEEDS:
        engine = random_engine(seed, 2, cycles)
        game = game_of(engine, compiled)
        assert oddsmith.solve(game).ev == close(recursion(engine, best(0), best(1))(0))

        table = random_table(engine, seed)
        for player, way in [(ByTable(table), by_table(table)), ("random", at_random)]:
            graded = oddsmith.grade(game, player)
            assert graded.ev == close(share_of(engine, way, rival=lambda _, e=engine: by_table(best_table(e))))
            assert graded.regret == close(0.5 - graded.ev)
            assert graded.exploitability == close(0.5 - share_of(engine, way, rival=best))
            assert sum(mistake.cost for mistake in graded.mistakes) == close(graded.regret)
            exploited += graded.exploitability > graded.regret + 1e-3
        assert oddsmith.grade(game, "optimal").exploitability == close(0)
    assert exploited  # or the two measures could have been mixed up


def best_table(engine):
    """Best play, which takes the first of equal actions."""
    value = recursion(engine, best(0), best(1))
    table = []
    for node in range(NODES):
        sign = 1 if engine.movers[node] == 0 else -1
        values = {action: round(sign * value(engine.targets[node, action]), 11) for action in legal_at(engine, node)}
        table.append(max(values, key=values.get))
    return table


@pytest.mark.parametrize("seats", [1, 2])
def test_advice_is_each_actions_value_for_the_mover(seats):
    for seed in SEEDS[:4]:
        engine = random_engine(seed, seats, cycles=True)
        game = game_of(engine, compiled=False)
        value = recursion(engine, best(0), best(1))
        for node in range(NODES):
            if engine.movers[node] < 0:
                continue
            for_first = {ACTIONS[action]: value(engine.targets[node, action]) for action in legal_at(engine, node)}
            expected = for_first if engine.movers[node] == 0 else {name: 1 - v for name, v in for_first.items()}
            assert oddsmith.advise(game, position={"node": node}).values == close(expected)


@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_the_iteration_methods_reach_the_optimum(method):
    for seed in SEEDS[:5]:
        game = game_of(random_engine(seed, 1, cycles=True), compiled=False)
        assert oddsmith.train(game, method).regret == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("seats", [1, 2])
def test_grading_by_decision_has_the_same_mean(seats):
    for seed in SEEDS[:4]:
        game = game_of(random_engine(seed, seats, cycles=True), compiled=False)
        sampled = oddsmith.grade(game, "random", by_decision=True, n=1500, seed=seed)
        assert not sampled.exact
        assert sampled.regret == pytest.approx(oddsmith.grade(game, "random").regret, abs=1.5 * sampled.ci95)
