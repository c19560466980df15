"""On random mixtures of all the rules, the solver, the simulator, the tracker and brute force must agree.

They must also agree when the table holds payoffs that no rule gives, which shows that none of them restates a rule.
"""

import random
import re

import numpy as np
import pytest

import oddsmith
from oddsmith.blackjack import tables
from oddsmith.blackjack.charts import Chart, chart_actions, chart_rows, codes_for
from oddsmith.blackjack.counting.tracker import new_tracker
from oddsmith.blackjack.exact.batch import chart_values
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.rulebook.hands import BLACKJACK, FIXED, NATURAL
from oddsmith.core.bot import Bot
from oddsmith.core.executor import Chunk
from oddsmith.core.masks import actions_in
from oddsmith.core.policies import Lookup
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.sampling.simulation import ProtocolSimulation
from tests.blackjack.brute_force import PromisedSearch, policy_value
from tests.support import agrees, deck_file, first_are_quick, load_game, load_player, random_variant

# Each is dealt three times over. They make runs, free doubles, long hands and 22s, and yet few rounds in all.
TINY = [
    {"_6": (6, 1), "_7": (7, 2), "_8": (8, 1), "T": (10, 3)},
    {"_4": (4, 1), "_5": (5, 1), "T": (10, 4), "A": (11, 1)},
    {"_3": (3, 1), "_7": (7, 1), "Fool": (12, 2), "T": (10, 2), "A": (11, 1)},
]


def tiny_game(seed, folder, splits, decks="3D", prefix=""):
    rules = re.sub(r"SP\d", splits, random_variant(seed, decks))
    ranks = {name if name == "A" else prefix + name: rank for name, rank in TINY[seed % 3].items()}
    return load_game(f"{rules} NINS", deck_file(folder, **ranks)).off_the_top


def random_chart(game, seed):
    choose = random.Random(seed).choice
    chart = {}
    for row in chart_rows(game):
        codes = codes_for(row, game) + ["P"] * 4 * row.startswith("pair")
        chart[row] = {up: choose(codes) for up in game.labels}
    return chart


def random_table(game, seed):
    """Unlike a chart, it may resplit with the first hand and not with a free one."""
    choose = random.Random(seed).choice
    return Lookup(np.array([choose(actions_in(legal)) for legal in game.table_masks().tolist()]))


def check_all_routes(game, seed):
    assert oddsmith.solve(game).ev == pytest.approx(PromisedSearch(game).round_value(), abs=1e-12)
    for player in ("optimal", random_chart(game, seed)):
        exact = oddsmith.grade(game, player).ev
        assert exact == pytest.approx(policy_value(game, load_player(player, game).make()), abs=1e-12)
        assert agrees(oddsmith.simulate(game, player, n=400_000, seed=seed).players[0], exact)


@pytest.mark.parametrize("seed", first_are_quick(6, range(90)))
def test_without_splits(seed, tmp_path):
    check_all_routes(tiny_game(seed, tmp_path, "SP1"), seed)


@pytest.mark.parametrize("seed", first_are_quick(1, range(100, 130)))
def test_with_splits(seed, tmp_path):
    check_all_routes(tiny_game(seed, tmp_path, "SP2"), seed)


@pytest.mark.parametrize("rules", first_are_quick(2, ["SP3", "SP4 ENHC", "SP3 OBO RANK WIN21 RESCUE", "SP4 NOPEEK"]))
def test_a_free_hand_may_resplit_otherwise_than_the_first(rules, tmp_path):
    deck = deck_file(tmp_path, _9=(9, 9), Nine=(9, 3 if "RANK" in rules else 0), T=(10, 8))
    game = load_game(f"1D {rules} FREESPLIT PUSH22", deck).off_the_top
    for seed in range(3):
        table = random_table(game, seed)
        exact = kit_for(game).judge.exact_grade(Bot.of("table", table))
        assert exact.ev == pytest.approx(policy_value(game, table), abs=1e-12)


@pytest.fixture
def arbitrary_payoffs(monkeypatch):
    """Only a hand that is out of the game must be paid alike whatever the dealer draws."""

    def payoff_of(rules, wager, hand, dealer):
        is_out = not 0 < hand.total <= BLACKJACK
        against = dealer == FIXED[NATURAL] if is_out else dealer
        return random.Random(repr((wager, hand, against))).uniform(-2, 2)

    monkeypatch.setattr(tables, "payoff_of", payoff_of)


@pytest.mark.parametrize(
    "seed, splits",
    [(200, "SP1"), (201, "SP1"), (202, "SP1"), (204, "SP2")]
    + [pytest.param(seed, "SP1", marks=pytest.mark.verify) for seed in range(205, 245)]
    + [pytest.param(seed, "SP2", marks=pytest.mark.verify) for seed in range(245, 260)],
)
def test_with_arbitrary_payoffs(seed, splits, tmp_path, arbitrary_payoffs):
    game = tiny_game(seed, tmp_path, splits, prefix="odd")  # so that no other test gets these tables from the cache
    assert len(np.unique(game.tables.pay)) > 100
    check_all_routes(game, seed)


def test_the_fast_path_counts_any_number_of_payoffs(tmp_path, arbitrary_payoffs):
    """There are more than the machine has events for, and than the engine's rounds have slots for."""
    deck = deck_file(tmp_path, odd2=(2, 8), odd3=(3, 8), odd7=(7, 8), oddT=(10, 12), A=(11, 4))
    game = load_game("1D spanish21 REDOUBLE3 FREESPLIT NINS", deck)
    chart = random_chart(game, 0)
    fast = oddsmith.simulate(game, chart, n=600_000, seed=1)
    plain = ProtocolSimulation(kit_for(game), [load_player(chart, game)], 2)(Chunk(0, 600_000))[0].moments
    (played,) = fast.players
    assert fast.n == 600_000
    assert played.ev == pytest.approx(plain.mean, abs=2 * np.hypot(played.ci95, plain.ci95))
    assert played.sd == pytest.approx(plain.sd, rel=0.01)


def check_tracker(game):
    """With an infinite deck its sums are exact, as long as no split hand does better than it would unsplit."""
    found = new_tracker(game, 1, 1).round_value(game.engine, game.engine.full)
    assert found == pytest.approx(oddsmith.solve(game).ev, abs=1e-12)


@pytest.mark.parametrize("seed", first_are_quick(6, range(40)))
def test_the_tracker_reads_every_rule(seed):
    splits = "SP1" if re.search("OBO|NDAS|NHSA", random_variant(seed)) else "SP2"
    check_tracker(load_game(re.sub(r"SP\d", splits, random_variant(seed, "INF")).replace("RANK", "") + " NINS"))


@pytest.mark.parametrize("seed", first_are_quick(4, range(300, 330)))
def test_the_tracker_reads_arbitrary_payoffs(seed, tmp_path, arbitrary_payoffs):
    check_tracker(tiny_game(seed, tmp_path, "SP1", "INF", prefix="odd"))


@pytest.mark.parametrize("seed", first_are_quick(2, range(400, 430)))
def test_on_real_decks(seed):
    """Best play's winnings, a batch of charts, the sum of the mistakes, and grading by decision."""
    deck = ["spanish", "default", "odd", "high", "even", "red"][seed % 6]
    game = load_game(random_variant(seed, ["6D", "INF", "2D", "8D"][seed % 4]) + " NINS", deck).off_the_top
    chart = random_chart(game, seed)
    graded = oddsmith.grade(game, chart)
    assert agrees(oddsmith.simulate(game, chart, n=1_000_000, seed=seed).players[0], graded.ev)
    assert agrees(oddsmith.simulate(game, "optimal", n=1_000_000, seed=seed).players[0], oddsmith.solve(game).ev)

    actions = chart_actions(Chart(chart), game)
    assert chart_values(solver_for(game).weighted, actions[None]) == pytest.approx([graded.ev], abs=1e-12)

    by_chance = oddsmith.grade(game, "random")
    assert sum(mistake.cost for mistake in by_chance.mistakes) == pytest.approx(by_chance.regret, abs=2e-3)
    assert agrees(oddsmith.grade(game, "random", by_decision=True, n=200_000, seed=seed), by_chance.ev)


@pytest.mark.parametrize("rules", ["spanish21 1D 100%", "freebet 1D 90% ENHC CHARLIE5 REDOUBLE2"])
def test_the_fast_path_deals_to_the_cut_as_the_engine_does(rules):
    game = load_game(rules)
    fast = oddsmith.simulate(game, "basic", n=2_000_000, seed=1).players[0]
    plain = ProtocolSimulation(kit_for(game), [load_player("basic", game)], 2)(Chunk(0, 2_000_000))[0]
    assert fast.ev == pytest.approx(plain.moments.mean, abs=2 * np.hypot(fast.ci95, plain.moments.ci95))
    assert fast.outcomes[2] == pytest.approx(plain.outcomes[2] / 2e6, abs=1e-3)


@pytest.mark.parametrize("decks, one_suit", [("1D", 0), ("3D", 2 / 110), ("INF", 1 / 16)])
def test_three_sevens_are_paid_by_their_suits(decks, one_suit, tmp_path):
    """A deck of nothing but sevens makes 7-7-7 in every round."""
    game = load_game(f"{decks} SP1 ND WIN21 BONUS21", deck_file(tmp_path, _7=(7, 30)))
    chart = oddsmith.solve(game).chart
    outcomes = oddsmith.simulate(game, chart, n=400_000, seed=1).players[0].outcomes
    expected = {1.5: 1 - one_suit, 2.0: one_suit * 3 / 4, 3.0: one_suit / 4}
    assert outcomes == pytest.approx({net: share for net, share in expected.items() if share}, abs=1.5e-3)
    assert oddsmith.grade(game, chart).ev == pytest.approx(sum(net * share for net, share in expected.items()))
