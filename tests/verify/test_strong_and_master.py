import numpy as np
import pytest

import oddsmith
from oddsmith.core.rng import stream
from oddsmith.lasvegas.engine import MAX_SEATS
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.strong.games import LEARNER, LineUps, Players, new_record, play_games
from oddsmith.lasvegas.strong.inputs import all_play_well
from tests.lasvegas.luck import win_rates
from tests.support import load_game, load_player

pytestmark = pytest.mark.verify


def first_seat(game, *players):
    seat = oddsmith.simulate(game, *players, n=20_000, seed=1).players[0]
    print(f"{seat.win_rate:.1%} ± {seat.ci95:.1%}")
    return seat


@pytest.mark.parametrize("others, least", [("network", 0.25), ("greedy", 0.3), ("random", 0.65)])
def test_strong_at_five_seats(others, least):
    assert first_seat("lasvegas", "strong", *[others] * 4).win_rate >= least


@pytest.mark.parametrize("neutral", ["false", "true"])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_strong_beats_network_at_other_tables(seats, neutral):
    seat = first_seat(f"lasvegas:neutral={neutral}", "strong", *["network"] * (seats - 1))
    assert seat.win_rate - seat.ci95 > 1 / seats


def test_a_rival_trained_against_strong_gains_little(tmp_path):
    oddsmith.train("lasvegas", "dqn:opponents=strong", n=150_000, seed=1, out=tmp_path / "rival")
    assert first_seat("lasvegas", str(tmp_path / "rival"), *["strong"] * 4).win_rate <= 0.22


def test_strong_is_calibrated_in_its_own_games():
    """Every seat's chance after every move of 20,000 games. A batch of games is one sample of the intervals."""
    game = load_game("lasvegas")
    strong = load_player("strong", game).policy()
    batches, games = 40, 500
    line_ups = LineUps(np.zeros(games, int), np.full((games, MAX_SEATS), LEARNER), np.tile(all_play_well(), (games, 1)))
    players = Players(strong, strong.weights, np.tile(strong.weights, (1, 1)), Greedy(), epsilon=0.0, trace=1.0)
    record = new_record(games * game.max_decisions)

    errors = np.zeros((batches, 10))
    for batch in range(batches):
        moves = record.moves[: play_games((game.engine,), line_ups, players, record, stream(1, batch))]
        said = moves["chances"].ravel()
        happened = moves["target"].ravel()  # with a trace of 1, it is the game's result
        tenths = np.minimum(10 * said, 9).astype(int)
        errors[batch] = np.bincount(tenths, happened - said) / np.bincount(tenths)
    for tenth, error in enumerate(errors.T):
        print(f"from {tenth / 10:.0%}: {error.mean():+.1%} ± {2.02 * error.std(ddof=1) / np.sqrt(batches):.1%}")
    assert abs(errors.mean(axis=0)).max() <= 0.03


def test_taking_luck_out_leaves_a_win_rate_alone():
    rate, ci95 = win_rates("strong", "greedy", 500, seed=1).without_luck
    plain = first_seat("lasvegas", "strong", *["greedy"] * 4)
    assert rate == pytest.approx(plain.win_rate, abs=1.5 * np.hypot(ci95, plain.ci95))


@pytest.mark.parametrize("others, least", [("network", 0.31), ("greedy", 0.45), ("random", 0.75)])
def test_master(others, least):
    rates = win_rates("master", others, 420, seed=2)
    print(rates)
    assert rates.without_luck[0] >= least
