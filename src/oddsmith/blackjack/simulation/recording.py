"""Rounds played through the engine, with the shoe noted before each. Bets change no card, so they come after."""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes, shoes_for, symbols_of
from oddsmith.blackjack.state import SUITING
from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import play_out
from oddsmith.core.protocol import CHANCE, NOBODY, AnyEngine, Array, Engine, Policy, State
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
    return _recording(game, payoffs, starts)


def play_lanes_shoes(game: Blackjack, policy: Policy, seed: int, chunk: Chunk) -> Recording:
    """For one seat, on the very shoes that this seed deals to the fast simulator."""
    ranks, counts, _ = symbols_of(game)
    shoes, _ = shoes_for(game, counts, ranks)
    full = np.zeros_like(game.engine.full)
    full[ranks] = counts  # one rank stands for all those of its symbol
    payoffs = np.empty((chunk.size, 1))
    starts = np.empty((chunk.size, len(game.shoe.ranks)), np.int16)
    engine = game.engine._replace(full=full)
    _play_in_order(engine, game.new_states()[0], policy, shoes, stream(seed, chunk.number), payoffs, starts)
    return _recording(game, payoffs, starts)


def _recording(game: Blackjack, payoffs: Array, starts: Array) -> Recording:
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


@kernel
def _play_in_order(
    engine: BlackjackEngine, state: State, policy: Policy, shoes: Shoes, luck: Stream, payoffs: Array, starts: Array
) -> None:
    """One lane after another. The engine takes each card from its own shoe too, which is all that a policy sees."""
    lane = LANES - 1
    for played in range(len(payoffs)):
        place = shoes.dealer["place"]
        if state.before_cut <= 0:
            lane = (lane + 1) % LANES
            place = 0
            if lane == 0:
                shoes.shuffle(luck)
        shoes.seek(lane, place, place)
        engine.start(state)
        for rank in range(starts.shape[1]):
            starts[played, rank] = state.left[rank]
        while engine.mover(state) != NOBODY:
            if state.phase == SUITING:
                engine.resolve(state, signed(shoes.next_suiting(engine, state)))
            elif engine.mover(state) == CHANCE:
                engine.resolve(state, shoes.next_card(engine, state))
            else:
                engine.apply(state, policy.choose(engine, state, shoes.rng))
        payoffs[played, 0] = engine.payoff(state, 0)
