"""The solver, the simulator and brute force through the protocol must agree."""

import random

import pytest

import oddsmith
from oddsmith.blackjack.charts import CODES
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.sampling.simulation import ProtocolSimulation
from tests.support import deck_file, load_game, load_player, random_rules

# High cards keep hands short, so that every way a round can go can be listed.
TINY = [
    {"A": (11, 4), "T": (10, 7), "K": (10, 4), "_8": (8, 5)},
    {"_5": (5, 2), "_9": (9, 7), "T": (10, 8), "A": (11, 1)},
    {"_7": (7.5, 6), "Fool": (12, 5), "T": (10, 5), "A": (11, 2)},
]


def first_are_quick(count, cases):
    """The rest wait for `make verify`."""
    return [*cases[:count], *(pytest.param(case, marks=pytest.mark.verify) for case in cases[count:])]


def brute_force(game, policy):
    """The mean payoff over every card and every choice, knowing nothing of blackjack but what matters in a state."""
    engine, known = game.engine, {}

    def after(states, verb, argument):
        following = states.copy()
        verb(following[0], argument)
        return value(following)

    def value(states):
        state = states[0]
        if state["mover"] == NOBODY:
            return engine.payoff(state, 0)
        key = state.tobytes()
        if key not in known:
            if state["mover"] == CHANCE:
                known[key] = sum(p * after(states, engine.resolve, card) for card, p in game.outcomes(state))
            else:
                uniform = isinstance(policy, Uniform)
                actions = game.legal_actions(state) if uniform else [policy.choose(engine, state, stream(0))]
                known[key] = sum(after(states, engine.apply, action) for action in actions) / len(actions)
        return known[key]

    states = game.new_states()
    engine.start(states[0])
    return value(states)


def random_chart(game, seed):
    choose = random.Random(seed).choice
    plain = [code for code in CODES if "p" not in code.lower()]
    best = oddsmith.solve(game).chart
    return {row: {up: choose(["P", "P", *CODES] if "pair" in row else plain) for up in best[row]} for row in best}


@pytest.mark.parametrize("seed", first_are_quick(3, range(15)))
def test_brute_force_agrees_with_the_solver(seed, tmp_path):
    game = load_game(random_rules(seed), deck_file(tmp_path, **TINY[seed % 3])).off_the_top
    for player in ("optimal", random_chart(game, seed), *["random"] * (game.rules.hands < 3)):
        expected = brute_force(game, load_player(player, game).make())
        assert oddsmith.grade(game, player).ev == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "rules",
    first_are_quick(3, ["ES RSA SP3 RANK", "NOPEEK ES10 D9 SP3", "DSA RSA SP3 LS10 D11", "OBO PUSH21 HSA RSA SP3 LS"]),
)
def test_brute_force_agrees_on_random_resplitting(rules, tmp_path):
    game = load_game(f"1D {rules}", deck_file(tmp_path, A=(11, 3), T=(10, 8), K=(10, 3))).off_the_top
    assert oddsmith.grade(game, "random").ev == pytest.approx(brute_force(game, Uniform()), abs=1e-12)


@pytest.mark.parametrize("seed", first_are_quick(8, range(24)))
def test_the_simulator_agrees_with_the_solver(seed):
    deck = ["default", "low", "odd", "high", "even", "random"][seed % 6]
    game = load_game(random_rules(100 + seed, ["2D", "INF", "3D", "8D"][seed % 4]) + " NINS", deck, seed=seed)
    for player in ("optimal", random_chart(game, seed), "random"):
        played = oddsmith.simulate(game, player, n=400_000 if player == "random" else 2_000_000, seed=seed).players[0]
        assert played.ev == pytest.approx(oddsmith.grade(game, player).ev, abs=2 * played.ci95)


@pytest.mark.parametrize("rules, deck", [("1D 100%", "red"), ("1D 50% ENHC", "default"), ("2D 95% RANK", "odd")])
def test_the_fast_path_deals_to_the_cut_as_the_engine_does(rules, deck):
    game = load_game(rules, deck)
    fast = oddsmith.simulate(game, "basic", n=6_000_000, seed=1).players[0]
    plain = ProtocolSimulation(kit_for(game), [load_player("basic", game)], 2)(Chunk(0, 6_000_000))[0]
    assert fast.ev == pytest.approx(plain.moments.mean, abs=2 * (fast.ci95**2 + plain.moments.ci95**2) ** 0.5)
    assert fast.outcomes[2] == pytest.approx(plain.outcomes[2] / 6e6, abs=7e-4)


@pytest.mark.parametrize("seed", range(4))
def test_no_change_of_one_cell_improves_the_best_chart(seed, tmp_path):
    game = load_game(random_rules(seed + 40), deck_file(tmp_path, **TINY[seed % 3]))
    best = oddsmith.solve(game)
    for row, cells in best.chart.items():
        for up in cells:
            for code in (code for code in CODES if "pair" in row or "p" not in code.lower()):
                changed = best.chart
                changed[row][up] = code
                assert oddsmith.grade(game, changed).ev <= best.chart_ev + 1e-11


@pytest.mark.parametrize("rules", ["6D H17 LS", "1D ES RSA", "2D OBO"])
def test_mistakes_add_up_to_the_regret(rules):
    graded = oddsmith.grade(rules, "random")
    assert sum(mistake.cost for mistake in graded.mistakes) == pytest.approx(graded.regret, abs=1e-5)
    chart = oddsmith.solve(rules).chart
    chart["hard 12"]["7"] = "S"
    graded = oddsmith.grade(rules, chart)
    assert [(m.hand, m.up, m.action, m.best) for m in graded.mistakes] == [("hard 12", "7", "stand", "hit")]
    assert sum(mistake.cost for mistake in graded.mistakes) == pytest.approx(graded.chart_regret, abs=1e-12)
