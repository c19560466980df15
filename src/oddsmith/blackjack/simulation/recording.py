"""Rounds played through the engine, with the shoe noted before each. Bets change no card, so they come after."""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import play_out
from oddsmith.core.protocol import AnyEngine, Array, Engine, Policy, State
from oddsmith.core.rng import Stream, stream


class Bettor(Protocol):
    def stake(self, engine: AnyEngine, shoe: Array) -> float:
        """The bet on a round that is dealt from `shoe[rank]` cards."""


class Recording(NamedTuple):
    payoffs: Array  # [round, seat] for a bet of one
    starts: Array  # [round, rank] the cards left before it
    shoes: Array  # [round] the number of its shoe


def play_shoes(game: Blackjack, policy: Policy, seed: int, chunk: Chunk) -> Recording:
    payoffs = np.empty((chunk.size, game.seats))
    starts = np.empty((chunk.size, len(game.shoe.ranks)), np.int16)
    luck = stream(seed, chunk.number, 0)
    choices = stream(seed, chunk.number, 1)
    _play(game.engine, game.new_states()[0], policy, luck, choices, payoffs, starts)
    after_shuffle = starts.sum(axis=1) == game.shoe.size
    return Recording(payoffs, starts, shoes=np.cumsum(after_shuffle) - 1)


@kernel
def apply_stakes(engine: Engine, bettor: Bettor, starts: Array, payoffs: Array, seat: int) -> None:
    """Scale one seat's payoffs by its bets."""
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
