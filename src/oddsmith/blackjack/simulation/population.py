"""Many players, each a table of actions, all playing the very same cards.

Players that agree need a round played only once. So a round starts with all of them in it and *forks* where they
differ, and each ending is credited to those who reach it. A population that has mostly converged costs little more
than one player.

A set of players is a row of 64-bit words with a bit for each, so that one `&` asks 64 players at once.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import ACTIONS
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import NOBODY, Array
from oddsmith.core.rng import Stream, below, stream

WORD_BITS = 64
ACTION_COUNT = len(ACTIONS)
NO_OPENINGS = np.zeros((0, 3), np.int64)


@compiled
class Population(NamedTuple):
    everyone: Array  # [word] the set of all players
    takers: Array  # [table index, action, word] the set of those who take the action there
    shared_winnings: Array  # [1] the part of their winnings that all have in common
    own_winnings: Array  # [player] the rest


@compiled
class Forks(NamedTuple):
    """A stack of the forks of one round that are still to be finished."""

    states: Array  # [fork]; one more, at the end, keeps the shoe for the next round
    streams: Array  # [fork, 1] a fork copies its stream, so all draw the same cards
    players: Array  # [fork, word] the set of those in it


def play_population(game: Blackjack, actions: Array, openings: Array, seed: int, chunk: Chunk) -> Array:
    """What each player of `actions[player, table index]` wins in all.

    If there are `openings`, each round starts with one of those (first, up, second) cards, drawn evenly.
    Otherwise the shoe is dealt to the cut, and goes on as the first player left it.
    """
    players = len(actions)
    population = _new_population(actions)
    depth = players + 1  # no fork is empty, so there are never more forks than players
    forks = Forks(
        states=game.new_states(depth),
        streams=np.zeros((depth, 1), np.uint64),
        players=np.zeros((depth, len(population.everyone)), np.uint64),
    )
    _play_rounds(game.engine, population, forks, openings, stream(seed, chunk.number), chunk.size)
    return population.own_winnings[:players] + population.shared_winnings


def _new_population(actions: Array) -> Population:
    players, table_size = actions.shape
    places = math.ceil(players / WORD_BITS) * WORD_BITS
    padded = np.full((table_size, places), -1, np.int8)  # the spare places take no action
    padded[:, :players] = actions.T
    takes = padded[:, None] == np.arange(ACTION_COUNT)[:, None]  # [table index, action, player]
    takers = np.packbits(takes, axis=2, bitorder="little").view(np.uint64)
    return Population(
        everyone=np.bitwise_or.reduce(takers[0]),
        takers=takers,
        shared_winnings=np.zeros(1),
        own_winnings=np.zeros(places),
    )


@kernel
def _play_rounds(
    engine: BlackjackEngine, population: Population, forks: Forks, openings: Array, rng: Stream, rounds: int
) -> None:
    states = forks.states
    next_shoe = len(states) - 1
    for _ in range(rounds):
        # The round starts as a single fork, with everyone in it.
        states[0] = states[next_shoe]
        engine.start(states[0])
        if len(openings):
            for card in openings[below(rng, len(openings))]:
                engine.resolve(states[0], card)
        high_bits = below(rng, 1 << 31)
        low_bits = below(rng, 1 << 31)
        forks.streams[0, 0] = high_bits << 32 | low_bits
        for word in range(len(population.everyone)):
            forks.players[0, word] = population.everyone[word]

        # All are paid the result of the first fork to end, so only forks that end otherwise need any more work.
        is_first_ending = True
        first_result = 0.0
        top = 0
        while top >= 0:
            engine.advance(states[top], forks.streams[top])
            if engine.mover(states[top]) != NOBODY:
                top = _fork(engine, population.takers[engine.table_index(states[top])], forks, top)
                continue

            result = engine.payoff(states[top], 0)
            has_first_player = forks.players[top, 0] & np.uint64(1)
            if has_first_player:
                states[next_shoe] = states[top]
            if is_first_ending:
                is_first_ending = False
                first_result = result
                population.shared_winnings[0] += result
            elif result != first_result:
                _credit(population.own_winnings, forks.players[top], result - first_result)
            top -= 1


@kernel
def _fork(engine: BlackjackEngine, takers: Array, forks: Forks, top: int) -> int:
    """Replace the top fork by one for each action that its players take. Returns the new top."""
    words = forks.players.shape[1]
    actions_left = 0  # a mask
    for action in range(ACTION_COUNT):
        for word in range(words):
            is_taken = (forks.players[top, word] & takers[action, word]) != 0
            actions_left |= int(is_taken) << action  # no `if`: this is the hot loop, and the answer is hard to predict

    new_top = top
    for action in range(ACTION_COUNT):
        action_bit = 1 << action
        if not actions_left & action_bit:
            continue
        actions_left -= action_bit
        fork = top  # the last action takes over the old fork, and the others play on copies of it
        if actions_left:
            new_top += 1
            fork = new_top
            forks.states[fork] = forks.states[top]
            forks.streams[fork, 0] = forks.streams[top, 0]
        for word in range(words):
            forks.players[fork, word] = forks.players[top, word] & takers[action, word]
        engine.apply(forks.states[fork], action)
    return new_top


@kernel
def _credit(winnings: Array, players: Array, amount: float) -> None:
    """Add the amount to the winnings of each player in the set."""
    for word in range(len(players)):
        members = players[word]
        if not members:
            continue
        theirs = winnings[word * WORD_BITS : (word + 1) * WORD_BITS]
        for bit in range(len(theirs)):
            is_member = members >> np.uint64(bit) & np.uint64(1)
            theirs[bit] += amount if is_member else 0.0  # adding to all lets the compiler use vectors
