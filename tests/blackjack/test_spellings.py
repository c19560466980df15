import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting.betting import parse_ramp
from oddsmith.blackjack.counting.systems import HIGHEST_COUNT
from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.shorthand import format_rules, parse_rules


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("$10–$1,000 6D 3:2 H17 DAS LS NRSA", "6D H17 LS"),
        ("6D H17 DAS LS 3:2 · cut 1.5", "6D H17 LS 75%"),
        ("cut 1 8D · $15–$5,000", "7/8"),
        ("1D H17 noDAS noSurr SP2", "1D H17 NDAS NS SP2"),
        ("6D, S17, DAS, DO9, RS=3, RSA, 1 card on RSA, LS10", "D9 SP4 RSA LS10"),
        ("enhc-s17-das-doa", "ENHC"),
        ("6deck_h17_nodas_nopeek", "H17 NDAS NOPEEK"),
        ("8-deck no-DAS no-peek D10/11 SPL1 LSR 21E", "8D NDAS NOPEEK D10 SP2 LS 1:1"),
        ("4 deck D1011 nDAS ESR ALL 7:5 0.8", "4D D10 NDAS ES ENHC 7:5 80%"),
        ("DD D9-11 DS NLS AHC", "2D D9"),
        ("SD nDD noLS", "1D ND"),
        ("2x65 DAX", "2D 65% DAN"),
        ("2D D2 dealt to 1.5 decks", "2D 75%"),
        ("single deck, dealer hits soft 17, late surrender, BJ pays 6 to 5", "1D H17 LS 6:5"),
        ("d8 dsa", "D8 DSA"),
        ("8D H17 1.5 cut", "6.5/8 H17"),
        ("1 deck cut off 8D", "7/8"),
        ("8 decks, 1.5 decks cut off, 3:2", "6.5/8"),
        ("2D 1.25 decks dealt", "1.25/2"),
        ("80% dealt 2D", "2D 80%"),
        ("6D European", "ENHC"),
        ("6D NHC", "ENHC"),
        ("European no hole card", "ENHC"),
    ],
)
def test_rules(typed, meant):
    assert parse_rules(typed) == parse_rules(meant) == parse_rules(format_rules(parse_rules(typed)))


@pytest.mark.parametrize(
    "weaker, stronger", [("D11", "D10"), ("D9", "D8"), ("NHSA", "DSA"), ("DSA", "HSA"), ("NS", "LS10"), ("LS10", "LS")]
)
def test_the_rarer_rules_are_worth_what_they_should_be(weaker, stronger):
    assert oddsmith.solve(f"1D H17 {weaker}").ev < oddsmith.solve(f"1D H17 {stronger}").ev


@pytest.mark.parametrize(
    "typed, bets",
    [
        ("$10,$10,$50,$100,$150", [10, 10, 10, 50, 100, 150]),
        ("TC 0–1: $10, TC 2: $50, TC 3: $100, TC 4+: $1,500", [10, 10, 10, 50, 100, 1500]),
        ("1,1,2,4,6,8", [25, 25, 25, 50, 100, 150]),
        (
            "Count | Units | Bet\n≤ +1 | 1 unit | $25\n+2 | 4 units | $100\n≥ +4 | 12 units | $300",
            [25, 25, 25, 100, 100, 300],
        ),
        ("-b 10 --bet-per-tc=5 --bet-max-tc=3", [10, 10, 15, 20, 25, 25]),
        ("<1:0, 1:25, >2:100", [0, 0, 25, 25, 100, 100]),
        ("25,50,100,150", [25, 25, 50, 100, 150, 150]),
    ],
)
def test_ramps(typed, bets):
    assert parse_ramp(typed, 25)[HIGHEST_COUNT - 1 : HIGHEST_COUNT + 5] == bets


@pytest.mark.parametrize("typed", ["K 7", "k,7", "Kh 7s", "K♥7♠", "K7", "king 7", "K-7", "[K, 7]"])
def test_cards(typed):
    deck = load_deck("default")
    assert [deck.ranks[card].name for card in deck.parse(typed)] == ["K", "7"]


@pytest.mark.parametrize(
    "options, hint", [({"game": "6D H71"}, "H17"), ({"cards": "quen 7"}, "queen"), ({"deck": "hihg"}, "high")]
)
def test_a_typo_gets_a_suggestion(options, hint):
    with pytest.raises(InputError, match=f"Did you mean {hint}"):
        oddsmith.advise(**{"game": "6D", "cards": "K 7", "up": "9"} | options)


@pytest.mark.parametrize("rule", ["PUSH23", "NMSE", "PUSH20", "D7", "SP6", "H18", "RDS"])
def test_another_rule_is_not_taken_for_a_typo(rule):
    with pytest.raises(InputError, match=rule) as caught:
        parse_rules(f"6D {rule}")
    assert "Did you mean" not in str(caught.value)
