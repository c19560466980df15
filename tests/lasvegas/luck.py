"""A win rate with most of the luck taken out, for players too slow to play thousands of games.

At each turn, the same position is also rolled and played many more times. The turn's luck is by how much the real one
came out better than those, as `strong` judges. That is zero on average however it judges, so taking it from the
results leaves their mean alone. It makes them vary about a tenth as much.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import BoundKernel, bound, kernel
from oddsmith.core.rng import stream
from oddsmith.core.stats import mean_interval
from oddsmith.lasvegas.engine import MAX_SEATS, OVER, ROUNDS, new_states
from oddsmith.lasvegas.master.endgame import dice_to_come, new_endgame, solve
from oddsmith.lasvegas.strong.inputs import AT_RANDOM, GREEDILY, WELL, all_play_well
from tests.support import load_game, load_player

OTHER_ROLLS = 64
STYLE_OF = {"greedy": GREEDILY, "random": AT_RANDOM}


class Rates(NamedTuple):
    without_luck: tuple[float, float]  # a mean and its 95% half-width
    plain: tuple[float, float]
    seconds_a_move: float


def win_rates(player, rival, games, seed, threads=2):
    """Of a player against four of a rival, taking each seat in turn."""
    game = load_game("lasvegas")
    bots = [load_player(name, game) for name in (player, rival, "strong")]

    def play(number):
        return _play(game.engine, *[bot.policy() for bot in bots], STYLE_OF.get(rival, WELL), seed, number)

    play(0)  # it compiles, which is no part of a move's time
    with ThreadPoolExecutor(threads) as pool:
        results, luck, seconds = np.array(list(pool.map(play, range(games)))).T
    return Rates(mean_interval(results - luck), mean_interval(results), seconds.mean())


def _play(engine, player, rival, strong, rivals_style, seed, number):
    seat = number % MAX_SEATS
    styles = all_play_well()
    styles[np.arange(MAX_SEATS) != seat] = rivals_style
    dice, choices, others = (stream(seed, number, use) for use in range(3))
    scratch = new_states()
    try_turn = BoundKernel(_try_turn, engine, strong, new_endgame(), rival, styles, seat, scratch, others)
    rules = bound(engine)
    mind = bound(player)

    states = new_states()
    state = states[0]
    rules.start(state)
    luck = 0.0
    seconds = []
    while state["phase"] != OVER:
        luck -= try_turn(state, OTHER_ROLLS)[0]
        rules.advance(state, dice)
        chance, face = try_turn(state, 1)
        luck += chance
        if state["turn"] == seat:
            started = time.thread_time()
            face = mind.choose(engine, state, choices)
            seconds.append(time.thread_time() - started)
        if hasattr(player, "watch"):
            mind.watch(engine, state, face)
        rules.apply(state, face)
    return rules.payoff(state, seat), luck, np.mean(seconds)


@kernel
def _try_turn(engine, strong, endgame, rival, styles, seat, scratch, rng, state, times):
    """The seat's mean chance after the turn, and the last face taken. `strong` stands in for the player."""
    total = 0.0
    face = 0
    for _ in range(times):
        scratch[0] = state
        after = scratch[0]
        engine.advance(after, rng)
        if after.turn == seat:
            face = strong.play(engine, after, styles, strong.weights)
        else:
            face = rival.choose(engine, after, rng)
        engine.apply(after, face)
        if after.round == ROUNDS - 1 and dice_to_come(engine, after) <= 5:
            total += solve(endgame, strong, engine, after, styles, seat)
        else:
            strong.net.estimate(engine, after, styles, strong.weights, strong.chances[0])
            total += strong.chances[0, seat]
    return total / times, face
