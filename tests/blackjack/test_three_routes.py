"""The solver, the simulator and brute force through the protocol must agree."""

import random
import re
from itertools import combinations_with_replacement, product

import pytest

import oddsmith
from oddsmith.blackjack.chart_codes import CODES
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import Uniform
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.sampling.simulation import ProtocolSimulation
from tests.blackjack.brute_force import PromisedSearch, Search, policy_value
from tests.support import agrees, deck_file, first_are_quick, load_game, load_player, random_rules

# High cards keep hands short, so that every way a round can go can be listed.
TINY = [
    {"A": (11, 4), "T": (10, 7), "K": (10, 4), "_8": (8, 5)},
    {"_5": (5, 2), "_9": (9, 7), "T": (10, 8), "A": (11, 1)},
    {"_7": (7.5, 6), "Fool": (12, 5), "T": (10, 5), "A": (11, 2)},
]


def tiny_game(seed, folder, splits=None):
    """Random rules on a tiny deck. `splits`, such as SP1, replaces the rule that was drawn."""
    rules = random_rules(seed)
    if splits:
        rules = re.sub(r"SP\d", splits, rules)
    return load_game(rules, deck_file(folder, **TINY[seed % 3])).off_the_top


def random_chart(game, seed):
    choose = random.Random(seed).choice
    plain = [code for code in CODES if "p" not in code.lower()]
    best = oddsmith.solve(game).chart
    return {row: {up: choose(["P", "P", *CODES] if "pair" in row else plain) for up in best[row]} for row in best}


@pytest.mark.parametrize("seed", first_are_quick(3, range(15)))
def test_brute_force_agrees_with_the_solver(seed, tmp_path):
    game = tiny_game(seed, tmp_path)
    players = ["optimal", random_chart(game, seed)]
    if game.rules.hands < 3:  # with more, random play has too many rounds to list
        players.append("random")
    for player in players:
        expected = policy_value(game, load_player(player, game).make())
        assert oddsmith.grade(game, player).ev == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "rules",
    first_are_quick(3, ["ES RSA SP3 RANK", "NOPEEK ES10 D9 SP3", "DSA RSA SP3 LS10 D11", "OBO PUSH21 HSA RSA SP3 LS"]),
)
def test_brute_force_agrees_on_random_resplitting(rules, tmp_path):
    game = load_game(f"1D {rules}", deck_file(tmp_path, A=(11, 3), T=(10, 8), K=(10, 3))).off_the_top
    assert oddsmith.grade(game, "random").ev == pytest.approx(policy_value(game, Uniform()), abs=1e-12)


def check_advice(game, search):
    """Compare every action's value, for every hand of two or three cards that has a choice."""
    ranks = game.shoe.ranks
    hands = [hand for size in (2, 3) for hand in combinations_with_replacement(range(len(ranks)), size)]
    compared = 0
    for hand, up in product(hands, range(len(ranks))):
        expected = {game.actions[action]: value for action, value in search.advice(hand, up).items()}
        if expected:
            advice = oddsmith.advise(game, cards=[ranks[card].name for card in hand], up=ranks[up].name)
            assert advice.values == pytest.approx(expected, abs=1e-12), (hand, up)
            compared += 1
    assert compared >= 10


@pytest.mark.parametrize("seed", first_are_quick(9, range(60)))
def test_without_splits_no_play_beats_the_solver(seed, tmp_path):
    game = tiny_game(seed, tmp_path, "SP1")
    search = Search(game)
    assert oddsmith.solve(game).ev == pytest.approx(search.round_value(), abs=1e-12)
    check_advice(game, search)


@pytest.mark.parametrize(
    "seed, splits",
    [(1, "SP3"), (2, "SP3"), (4, "SP2"), (6, "SP2")]
    + [pytest.param(seed, "SP2", marks=pytest.mark.verify) for seed in range(7, 19)]
    + [pytest.param(*case, marks=pytest.mark.verify) for case in [(0, "SP3"), (3, "SP3"), (1, "SP4"), (2, "SP4")]],
)
def test_with_splits_no_play_of_the_promised_kind_beats_the_solver(seed, splits, tmp_path):
    game = tiny_game(seed, tmp_path, splits)
    search = PromisedSearch(game)
    assert oddsmith.solve(game).ev == pytest.approx(search.round_value(), abs=1e-12)
    check_advice(game, search)


@pytest.mark.parametrize(
    "seed, gain", [(1, 0), *(pytest.param(*case, marks=pytest.mark.verify) for case in [(2, 0), (0, 1.725656524e-4)])]
)
def test_looking_at_the_other_split_hand_gains_little(seed, gain, tmp_path):
    """The one thing that the solver forgoes. It can only help, and often changes no decision."""
    game = tiny_game(seed, tmp_path, "SP2")
    assert Search(game).round_value() - oddsmith.solve(game).ev == pytest.approx(gain, abs=1e-12)


@pytest.mark.parametrize(
    "seed, rounds",
    [(seed, 2_000_000) for seed in range(8)]
    + [pytest.param(seed, 50_000_000, marks=pytest.mark.verify) for seed in range(24)],
)
def test_the_simulator_agrees_with_the_solver(seed, rounds):
    deck = ["default", "low", "odd", "high", "even", "random"][seed % 6]
    game = load_game(random_rules(100 + seed, ["2D", "INF", "3D", "8D"][seed % 4]) + " NINS", deck, seed=seed)
    for player in ("optimal", random_chart(game, seed), "random"):
        n = rounds // 5 if player == "random" else rounds  # it has no fast path
        played = oddsmith.simulate(game, player, n=n, seed=seed).players[0]
        assert agrees(played, oddsmith.grade(game, player).ev)


# With the usual deck, a rule may be worth less than the error of a short simulation. These make each worth far more.
MANY_ACES = {"A": (11, 8), "_6": (6, 4), "T": (10, 4), "K": (10, 4)}
SMALL_CARDS = {"_3": (3, 4), "_4": (4, 4), "_5": (5, 4), "_6": (6, 4), "T": (10, 8)}

# Two games that differ by one rule, and the deck that shows it.
ONE_RULE_APART = [
    ("2D S17", "2D H17", MANY_ACES),
    ("2D DOA", "2D ND", SMALL_CARDS),
    ("2D DOA", "2D D8", SMALL_CARDS),
    ("2D D8", "2D D9", SMALL_CARDS),
    ("2D D9", "2D D10", SMALL_CARDS),
    ("2D D10", "2D D11", SMALL_CARDS),
    ("2D SP1 NOPEEK DOA", "2D SP1 NOPEEK DAN", MANY_ACES),
    ("2D DAS", "2D NDAS", SMALL_CARDS),
    ("2D SP1", "2D SP2", MANY_ACES),
    ("2D SP2", "2D SP3", MANY_ACES),
    ("2D SP3", "2D SP4", MANY_ACES),
    ("2D", "2D RANK", MANY_ACES),
    ("2D NRSA", "2D RSA", MANY_ACES),
    ("2D NHSA", "2D HSA", MANY_ACES),
    ("2D NOPEEK NHSA", "2D NOPEEK DSA", MANY_ACES),
    ("2D NS", "2D LS", SMALL_CARDS),
    ("2D LS", "2D LS10", SMALL_CARDS),
    ("2D LS", "2D ES", MANY_ACES),
    ("2D ES", "2D ES10", MANY_ACES),
    ("2D PEEK", "2D NOPEEK", MANY_ACES),
    ("2D PEEK", "2D ENHC", MANY_ACES),
    ("2D ENHC", "2D OBO", MANY_ACES),
    ("2D 3:2", "2D 6:5", MANY_ACES),
    ("2D NOPEEK NPUSH21", "2D NOPEEK PUSH21", MANY_ACES),
    ("2D", "INF", MANY_ACES),
]


def bold_code(row):
    """Split, double or surrender at nearly every chance, so that the rules about them matter."""
    kind, total = row.split()
    if kind == "pair":
        return "P"
    if row == "soft 12":
        return "H"  # which leads to hands of three cards that would double
    if kind == "soft":
        return "Dh" if int(total) < 19 else "S"
    if int(total) <= 12:
        return "Dh"
    return "Rh" if int(total) < 17 else "S"


def bold_chart(game):
    return {row: dict.fromkeys(cells, bold_code(row)) for row, cells in oddsmith.solve(game).chart.items()}


def check_told_apart(games, players, rounds):
    """Each game's simulation must agree with its own exact value, and would not had it played the other game."""
    exact = [oddsmith.grade(game, player).ev for game, player in zip(games, players, strict=True)]
    for game, player, own, others in zip(games, players, exact, reversed(exact), strict=True):
        played = oddsmith.simulate(game, player, n=rounds, seed=1).players[0]
        assert agrees(played, own)
        assert not agrees(played, others)


@pytest.mark.parametrize("rounds", [1_500_000, pytest.param(50_000_000, marks=pytest.mark.verify)])
@pytest.mark.parametrize("one, other, deck", ONE_RULE_APART, ids=[f"{a} or {b}" for a, b, _ in ONE_RULE_APART])
def test_the_simulator_plays_each_rule(one, other, deck, rounds, tmp_path):
    games = [load_game(f"{rules} CSM NINS", deck_file(tmp_path, **deck)) for rules in (one, other)]
    check_told_apart(games, [bold_chart(game) for game in games], rounds)


@pytest.mark.parametrize("decks", ["1D", "INF"])
def test_under_rank_a_pair_is_split_again_with_the_odds_of_its_own_rank(decks, tmp_path):
    game = load_game(f"{decks} RANK SP4 CSM NINS", deck_file(tmp_path, _6=(6, 12), T=(10, 6), K=(10, 24)))
    played = oddsmith.simulate(game, bold_chart(game), n=1_500_000, seed=1).players[0]
    assert agrees(played, oddsmith.grade(game, bold_chart(game)).ev)


@pytest.mark.verify
@pytest.mark.parametrize("rule", ["H17", "LS", "RSA", "NDAS"])
def test_the_simulator_plays_the_slightest_rules_of_a_real_game(rule):
    check_told_apart(["6D CSM", f"6D CSM {rule}"], ["basic", "basic"], 400_000_000)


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
