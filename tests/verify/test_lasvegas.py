import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import oddsmith
from oddsmith.core.rng import stream
from oddsmith.lasvegas.engine import SUPPLY
from oddsmith.lasvegas.game import lasvegas
from oddsmith.lasvegas.positions import set_position
from tests.support import load_player

pytestmark = pytest.mark.verify


@pytest.mark.parametrize(
    "player, others, n, least",
    [
        ("network", "random", 20_000, 0.72),
        ("network", "greedy", 20_000, 0.41),
        ("expert", "greedy", 4400, 0.45),
    ],
)
def test_win_rates(player, others, n, least):
    result = oddsmith.simulate("lasvegas", player, *[others] * 4, n=n, seed=1)
    print(f"{result.players[0].win_rate:.1%} ± {result.players[0].ci95:.1%} in {result.seconds:.0f} s")
    assert result.players[0].win_rate >= least


@pytest.mark.parametrize("others, rate", [("random", 0.665), ("greedy", 0.413)])
def test_the_flat_monte_carlo_baseline(others, rate):
    """An independent prototype found these rates, to ± 1.8 points."""
    players = ["flat-mc:playouts=200,rollout=greedy", *[others] * 4]
    seat = oddsmith.simulate("lasvegas", *players, n=3000, seed=1).players[0]
    print(f"{seat.win_rate:.1%} ± {seat.ci95:.1%}")
    assert seat.win_rate == pytest.approx(rate, abs=np.hypot(seat.ci95, 0.018))


def wins_against_greedy_first(seed, n):
    from lasvegas.act import BasePlayer
    from lasvegas.act.policy import greedy_first
    from lasvegas.game import Game

    game, won = lasvegas(), 0.0
    net, state, rng = load_player("network", game).make(), game.new_states()[0], stream(1)

    def ours(env, **_):
        order = list(env.round_order)
        position = {
            "round": env.current_round,
            "starter": 0,
            "to_move": order.index(0),
            "cash": (env.scores[order, 0] // 1000).tolist(),
            "notes": [[int(note) // 1000 for note in notes] for notes in env.casinos_bills],
            "dice": env.casinos_dice[:, order].tolist(),
            "roll": [face + 1 for face, count in env.rolled[0].items() for _ in range(count)],
        }
        set_position(game, state, position)
        return int(net.choose(game.engine, state, rng))

    random.seed(seed)
    np.random.seed(seed)
    notes = [10_000 * value for value, count in enumerate(SUPPLY) for _ in range(count)]
    theirs = Game([BasePlayer(play_func=policy) for policy in (ours, *[greedy_first] * 4)], bills_pool=notes)
    for _ in range(n):
        theirs.run()
        scores = [tuple(row) for row in theirs.env.scores.tolist()]
        won += (scores[0] == max(scores)) / scores.count(max(scores))
    return won


def test_the_network_beats_the_best_public_bot_in_its_own_engine():
    n, seeds = 19_000, range(1, 5)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        won = sum(pool.map(wins_against_greedy_first, seeds, [n // len(seeds)] * len(seeds)))
    print(f"{won / n:.1%} ± {1.96 * (won / n * (1 - won / n) / n) ** 0.5:.1%}")
    assert won / n >= 0.37


def test_the_flat_network(tmp_path):
    trained = oddsmith.train("lasvegas", "dqn:net=flat", seconds=120, seed=1)
    print(f"{trained.win_rate:.1%} ± {trained.ci95:.1%} after {trained.n:,} games")
    assert trained.win_rate >= 0.62 and trained.ci95 < 0.007


def test_dqn_on_hitstick():
    trained = oddsmith.train("hitstick", "dqn", seconds=60, seed=1)
    print(f"{trained.chart_regret:.1e} after {trained.n:,} rounds")
    assert trained.chart_regret <= 1e-3
