import numpy as np
import pytest

from oddsmith.core.executor import Executor
from oddsmith.workbench.league import league as play_league
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.ratings import rate_players
from oddsmith.workbench.reports.tables import standings_table
from oddsmith.workbench.results.comparing import Standing
from tests.support import load_game, load_player

TRUE_RATINGS = np.array([1200, 1400, 1500, 1550, 1650, 1700])


def league(rng, line_ups, seats_at_table=4):
    seats = np.zeros((line_ups, len(TRUE_RATINGS)))
    for row in seats:
        row[rng.permutation(len(row))[:seats_at_table]] = 1
    weights = seats * 10 ** (TRUE_RATINGS / 400)
    return seats, rng.multinomial(seats_at_table, weights / weights.sum(axis=1, keepdims=True))


def test_intervals_hold_the_true_ratings_about_95_times_in_100():
    rng = np.random.default_rng(1)
    held = []
    for _ in range(150):
        rated = rate_players(*league(rng, 80))
        held.append(abs(rated.ratings - TRUE_RATINGS) < rated.ci95)
    assert 0.93 < np.mean(held) < 0.98


def test_two_players_are_rated_as_elo_would():
    rated = rate_players(np.ones((1000, 2)), np.tile([10, 1], (1000, 1)))
    assert rated.ratings == pytest.approx([1700, 1300], abs=0.1)


def test_a_player_with_two_seats_must_win_twice_as_often_to_be_equal():
    assert rate_players(np.tile([2, 1], (50, 1)), np.tile([2, 1], (50, 1))).ratings == pytest.approx([1500, 1500])


def test_one_who_never_won_or_never_played_has_a_wide_interval():
    rated = rate_players(np.tile([1, 1, 0], (20, 1)), np.tile([2, 0, 0], (20, 1)))
    assert rated.ratings[0] > rated.ratings[2] > rated.ratings[1]
    assert (rated.ci95 > 250).all() and np.isfinite(rated.ci95).all()


def test_a_league_gives_no_figures_for_a_player_who_was_never_drawn():
    game = load_game("lasvegas:players=2")
    kit = kit_for(game)
    bots = [load_player(name, game) for name in ("random", "greedy", "network")]
    rows, _ = play_league(kit, bots, 2, 1, Executor())
    assert sorted((row.games, row.rating is None) for row in rows) == [(0, True), (2, False), (2, False)]

    (absent,) = [row for row in standings_table(rows, kit.terms).rows if row[5] == "0"]
    assert absent[2:5] == ["–"] * 3


def test_a_standing_with_no_rating_is_still_shown():
    row = Standing(player="greedy", seconds=0.0, ev=0.5, win_rate=0.5, ci95=0.1, money=300.0, money_ci95=9.0, games=50)
    table = standings_table([row], kit_for(load_game("lasvegas")).terms)
    assert "Money" in table.columns and "Rating" not in table.columns
