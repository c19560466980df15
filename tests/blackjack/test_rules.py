"""The shorthand, the decks, and rounds worked out from the rules."""

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.shorthand import format_rules, parse_rules
from oddsmith.blackjack.state import NO_CARD
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import NOBODY
from oddsmith.core.rng import stream
from tests.support import load_game, load_player, random_rules


@pytest.mark.parametrize("text", [*map(random_rules, range(20)), "5/6", "4.5/6", "hitstick 6D", "lab NHSA", "INF 7:5"])
def test_rules_echo_in_a_form_that_parses_back(text):
    assert parse_rules(format_rules(parse_rules(text))) == parse_rules(text)


def test_order_case_and_separators_do_not_matter():
    assert parse_rules("ls,das-h17_6d") == parse_rules("6D H17 DAS LS")


@pytest.mark.parametrize(
    "game, options, words",
    [
        ("6D H17 S17", {}, "'H17' and 'S17' conflict"),
        ("2D 4.5/6", {}, "conflict"),
        ("lab hitstick", {}, "conflict"),
        ("6D H71", {}, "Unknown rule 'H71'"),
        ("101D", {}, "1D to 100D"),
        ("120%", {}, "at most all"),
        ("3:0", {}, "ratio"),
        ("", {}, "No rules"),
        ("RANK", {"shoe": [4] * 10}, "RANK"),
        ("INF", {"seen": "5"}, "INF"),
        ("1D", {"seen": "5 5 5 5 5"}, "only 4"),
        ("1D", {"shoe": "4 4 4"}, "3 counts"),
        ("1D", {"shoe": [4] * 9 + [-1]}, "count of T"),
        ("1D", {"shoe": [0] * 9 + [4]}, "cannot always finish"),
        ("1D", {"deck": "hihg"}, "Did you mean high"),
    ],
)
def test_bad_games_are_refused_by_name(game, options, words):
    with pytest.raises(InputError, match=words):
        oddsmith.solve(game, **options)


@pytest.mark.parametrize(
    "cards, words", [("T T 5", "bust"), ("T", "two cards"), ("A A A A", "only 4"), ("X 2", "no card")]
)
def test_impossible_hands(cards, words):
    with pytest.raises(InputError, match=words):
        oddsmith.advise("1D", cards=cards, up="A")


@pytest.mark.parametrize(
    "rules, cards, actions, net",
    [
        ("ES", "T A 6 K", "surrender", -0.5),
        ("ES", "T A 6 K", "insure surrender", 0.5),
        ("ES", "T A 6 K", "", -1),
        ("LS NOPEEK", "T A 6 K", "surrender", -1),
        ("LS ENHC", "T A 6 K", "surrender", -1),
        ("ES ENHC", "T A 6", "surrender", -0.5),
        ("ENHC", "A T K A", "", 0),
        ("ENHC", "A 9 K", "", 1.5),
        ("OBO", "8 T 8 T T 7 T A", "split hit hit", -1),
        ("ENHC", "8 T 8 T T 7 T", "split hit hit", -2),
        ("RSA", "A 6 A T A 9 9 9 T", "split split", 3),
        ("HSA", "A 6 A T 5 5 9 T", "split double stand", 3),
        ("DAN", "2 6 3 T 6 T T", "hit double", 2),
        ("6:5", "A 6 K 5", "", 1.2),
        ("6D", "A A K K", "insure", 1),
    ],
)
def test_rounds(rules, cards, actions, net):
    assert oddsmith.replay(rules, cards=cards, actions=actions).net == pytest.approx(net)


@pytest.mark.parametrize(
    "rules, cards, up, legal",
    [
        ("D9", "5 3", "6", "stand hit"),
        ("D9", "5 4", "6", "stand hit double"),
        ("D9", "A 8", "6", "stand hit"),
        ("D10", "5 4", "6", "stand hit"),
        ("ES10", "T 6", "A", "stand hit double"),
        ("ES10", "T 6", "K", "stand hit double surrender"),
        ("LS", "T 4 2", "K", "stand hit"),
        ("RANK", "K Q", "6", "stand hit double"),
        ("RANK", "K K", "6", "stand hit double split"),
        ("6D", "A K", "6", "stand"),
    ],
)
def test_legal_actions(rules, cards, up, legal):
    assert list(oddsmith.advise(rules, cards=cards, up=up).values) == legal.split()


def test_odd_cards():
    assert oddsmith.replay("lab", deck="high", cards="Fool Fool Fool Fool").net == -1
    on_16_9 = oddsmith.replay("lab", deck="low", cards="A A 4 2.2 2.2 1.5 4", actions="stand")
    assert on_16_9.log[-2].startswith("Dealer draws 4")


def test_seats_are_dealt_in_turn():
    played = oddsmith.replay("6D", seats=2, cards="T 8 9 T 8 9 T 3 T", actions="stand split stand double")
    assert played.nets == [1, 2] and "Seat 2, hand 2, doubles." in played.log


def test_early_surrender_values_are_unconditional():
    peeked, early = (oddsmith.advise(rules, cards="T 6", up="A") for rules in ("1D", "1D ES"))
    natural = 15 / 49
    assert early.values["hit"] == pytest.approx((1 - natural) * peeked.values["hit"] - natural)
    assert (early.best, early.insurance) == ("surrender", pytest.approx(natural - (1 - natural) / 2))


def test_seen_cards_equal_a_smaller_shoe():
    assert oddsmith.solve("1D", seen="5 5 K").ev == oddsmith.solve("6D", shoe="4 4 4 4 2 4 4 4 4 15").ev


def test_the_random_deck_follows_the_seed():
    assert {len(load_deck("random", seed).ranks) for seed in range(99)} == set(range(5, 14))
    assert load_deck("random", 4) == load_deck("random", 4) != load_deck("random", 5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_deck_file_as_a_spreadsheet_saves_it(encoding, tmp_path):
    lines = [
        "Mon jeu à moi;;",
        "Count;Rank;Value",
        *(f"7;{v};{v}" for v in ["1,5", 2, "2,2", 3, 4]),
        "7;Ace;11",
        ";;",
    ]
    (tmp_path / "deck.csv").write_bytes("\r\n".join(lines).encode(encoding))
    assert oddsmith.solve("lab", deck=tmp_path / "deck.csv").ev == oddsmith.solve("lab", deck="low").ev


def test_a_round_starts_only_before_the_cut_and_goes_on_with_the_discards():
    for rules, cut in (("1D 50%", 26), ("1D 100%", 52)):
        game = load_game(rules).with_seats(3)
        engine, state, rng, starts, emptied = game.engine, game.new_states()[0], stream(1), set(), 0
        for _ in range(1500):
            engine.start(state)
            starts.add(52 - int(state["remaining"]))
            before = state["remaining"]
            while engine.advance(state, rng) or engine.mover(state) != NOBODY:
                engine.apply(state, Uniform().choose(engine, state, rng))
            emptied += state["remaining"] > before
            assert state["left"].min() >= 0 and state["left"].sum() == state["remaining"]
        assert max(starts) == cut - 1 and (emptied > 50) == (cut == 52)


@pytest.mark.parametrize("player", ["optimal", "basic", "random", "mcts:simulations=30", "flat-mc"])
def test_the_hole_card_changes_no_observation_and_no_decision(player):
    game = load_game("1D ES")
    engine, policy = game.engine, load_player(player, game).make()
    for cards in np.random.default_rng(1).integers(0, 13, (40, 3)).tolist():
        views = set()
        for hole in range(8):  # none of them makes a natural
            state = game.new_states()[0]
            engine.start(state)
            for card in (*cards, hole):
                engine.resolve(state, card)
            if state["hole"] != NO_CARD:
                view = engine.table_index(state), engine.legal(state), policy.choose(engine, state, stream(7))
                engine.redraw(state, stream(8))
                views.add((*view, state.tobytes()))
        assert len(views) <= 1


def test_a_redrawn_hole_card_respects_the_peek():
    game = load_game("1D NINS")
    state, rng, holes = game.new_states()[0], stream(1), set()
    game.engine.start(state)
    for card in game.shoe.parse("9 A 7 5"):
        game.engine.resolve(state, card)
    for _ in range(300):
        game.engine.redraw(state, rng)
        holes.add(game.shoe.ranks[state["hole"]].name)
    assert holes == set("23456789A")
