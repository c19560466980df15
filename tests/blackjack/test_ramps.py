"""The default ramp must not lose to a guess."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting.bands import rising_fit
from tests.ramps import check_against_guesses, random_counting_game


def test_the_rising_fit_is_scipys():
    rng = np.random.default_rng(1)
    for size in range(1, 40):
        values, weights = rng.normal(size=size).cumsum(), rng.exponential(size=size)
        assert rising_fit(values, weights) == pytest.approx(isotonic_regression(values, weights=weights).x)


def test_one_deck_beats_a_hand_written_ramp():
    ours = oddsmith.count("1D H17", n="20M", seed=1)
    written = oddsmith.count("1D H17", n="20M", seed=1, ramp="0:1,1:2,2:3,3:5,4:7,5:9,6:12")
    assert ours.score >= written.score > 360 and {at.bet for at in ours.by_count if at.count < 0} == {1}


@pytest.mark.parametrize("game", ["2D H17 85%", "6D H17 95%"])
def test_deeply_dealt_games(game):
    check_against_guesses({"game": game}, "4M", 1)


@pytest.mark.parametrize("seed", range(7))
def test_a_spread_of_games(seed):
    check_against_guesses(random_counting_game(seed), "4M", seed)


def test_tags_of_the_other_sign_bet_high_at_low_counts():
    result = oddsmith.count("1D H17", tags="1 -1 -1 -1 -1 -1 0 0 0 1", n="4M", seed=1)
    bets = list(result.ramp.values())
    assert bets == sorted(bets, reverse=True) and result.score > 300


def test_the_player_counter_bets_the_least_at_very_low_counts():
    from oddsmith.blackjack.players.plans import CounterSettings, make_plan
    from tests.support import load_game

    bets = make_plan(load_game("1D H17"), CounterSettings()).bets
    assert set(bets[:60]) == {1} and list(bets) == sorted(bets)


@pytest.mark.parametrize("shoe", ["0 0 0 0 0 0 0 0 0 96", "0 0 0 0 0 0 30 30 30 0"])
def test_a_shoe_with_nothing_to_count_is_refused(shoe):
    with pytest.raises(InputError, match="nothing to count"):
        oddsmith.count("6D", shoe=shoe, n=1000)


@pytest.mark.parametrize("typed", ["10,000", "10k", "$10,000", "1e4", "10 000 €", 10_000])
def test_money_is_typed_as_counts_are(typed):
    result = oddsmith.count("1D H17", bets="$25-1k", chip="$25", bankroll=typed, goal=typed, n=1000, seed=1)
    assert (result.bankroll, result.goal, min(result.ramp.values())) == (10_000, 10_000, 25)
