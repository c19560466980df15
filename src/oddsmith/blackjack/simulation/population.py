"""Many tables of actions, all playing the very same cards.

Players that agree need a round played only once, so the round forks where they differ and each
ending is credited to those who reach it. A population that has mostly converged costs little more
than one player.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import ACTIONS
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import NOBODY, Array
from oddsmith.core.rng import Stream, below, stream

WORD = 64
CHOICES = len(ACTIONS)


@compiled
class Forks(NamedTuple):
    """A stack of rounds still to finish, and the totals so far."""

    states: Array  # [fork]; the last is the shoe that the next round starts from
    lucks: Array  # [fork, 1]
    members: Array  # [fork, word] a bit for each player on it
    totals: Array  # [player] less `common`
    common: Array  # [1] won by all


def play_population(game: Blackjack, actions: Array, openings: Array, seed: int, chunk: Chunk) -> Array:
    """What each row of `actions` wins in all.

    If there are `openings`, each round starts with one of those (first, up, second) cards, drawn evenly.
    Otherwise the shoe is dealt to the cut, and goes on as the first player left it.
    """
    padded = np.full((actions.shape[1], -(-len(actions) // WORD) * WORD), -1, np.int8)
    padded[:, : len(actions)] = actions.T
    takes = np.packbits(padded[:, None] == np.arange(CHOICES)[:, None], axis=2, bitorder="little").view(np.uint64)
    depth, words = len(actions) + 1, takes.shape[2]
    lucks, members = np.zeros((depth, 1), np.uint64), np.zeros((depth, words), np.uint64)
    forks = Forks(game.new_states(depth), lucks, members, np.zeros(words * WORD), np.zeros(1))
    everyone = np.bitwise_or.reduce(takes[0])
    _play(game.engine, takes, everyone, openings, forks, stream(seed, chunk.number), chunk.size)
    return forks.totals[: len(actions)] + forks.common


@kernel
def _play(engine: Any, takes: Array, everyone: Array, openings: Array, forks: Forks, rng: Stream, rounds: int) -> None:
    states, lucks, members, shoe = forks.states, forks.lucks, forks.members, len(forks.states) - 1
    for _ in range(rounds):
        states[0] = states[shoe]
        engine.start(states[0])
        if len(openings):
            for card in openings[below(rng, len(openings))]:
                engine.resolve(states[0], card)
        lucks[0, 0] = below(rng, 1 << 31) << 32 | below(rng, 1 << 31)
        for word in range(len(everyone)):
            members[0, word] = everyone[word]
        top, baseline, first = 0, 0.0, True
        while top >= 0:
            engine.advance(states[top], lucks[top])
            if engine.mover(states[top]) != NOBODY:
                top = _fork(engine, takes[engine.table_index(states[top])], forks, top)
                continue
            won = engine.payoff(states[top], 0)
            if members[top, 0] & np.uint64(1):
                states[shoe] = states[top]
            if first:
                baseline, first = won, False
                forks.common[0] += won
            elif won != baseline:
                _credit(forks.totals, members[top], won - baseline)
            top -= 1


@kernel
def _fork(engine: Any, takes: Array, forks: Forks, top: int) -> int:
    """Replace the top round by one for each action that its players take. Returns the new top."""
    members, taken = forks.members, 0
    for action in range(CHOICES):
        for word in range(members.shape[1]):
            taken |= int((members[top, word] & takes[action, word]) != 0) << action
    new_top = top
    for action in range(CHOICES):
        if taken >> action & 1:
            taken ^= 1 << action
            at = top
            if taken:  # others are still to come, and need the round as it is
                at = new_top = new_top + 1
                forks.states[at], forks.lucks[at, 0] = forks.states[top], forks.lucks[top, 0]
            for word in range(members.shape[1]):
                members[at, word] = members[top, word] & takes[action, word]
            engine.apply(forks.states[at], action)
    return new_top


@kernel
def _credit(totals: Array, members: Array, amount: float) -> None:
    for word in range(len(members)):
        bits, row = members[word], totals[word * WORD : (word + 1) * WORD]
        for bit in range(len(row) if bits else 0):
            row[bit] += amount if bits >> np.uint64(bit) & np.uint64(1) else 0.0
