"""Rounds played through the engine, with the shoe noted before each. Bets change no card, so they come after."""

from typing import Any

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import play_out
from oddsmith.core.protocol import Array, Engine, Policy, State
from oddsmith.core.rng import Stream, stream


def play_shoes(game: Blackjack, policy: Policy, seed: int, chunk: Chunk) -> tuple[Array, Array, Array]:
    """Payoffs [round, seat], the cards left before each round [round, rank], and the number of each round's shoe."""
    payoffs, starts = np.empty((chunk.size, game.seats)), np.empty((chunk.size, len(game.shoe.ranks)), np.int16)
    luck, choices = stream(seed, chunk.number, 0), stream(seed, chunk.number, 1)
    _play(game.engine, game.new_states()[0], policy, luck, choices, payoffs, starts)
    return payoffs, starts, np.cumsum(starts.sum(axis=1) == game.shoe.size) - 1


@kernel
def apply_stakes(engine: Engine, bettor: Any, starts: Array, payoffs: Array, seat: int) -> None:
    for played in range(len(payoffs)):
        payoffs[played, seat] *= bettor.stake(engine, starts[played])


@kernel
def _play(
    engine: Engine, state: State, policy: Policy, luck: Stream, choices: Stream, payoffs: Array, starts: Array
) -> None:
    for played in range(len(payoffs)):
        engine.start(state)
        for rank in range(starts.shape[1]):
            starts[played, rank] = state.left[rank]
        play_out(engine, state, policy, luck, choices)
        for seat in range(payoffs.shape[1]):
            payoffs[played, seat] = engine.payoff(state, seat)
