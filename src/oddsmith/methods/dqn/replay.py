"""The replay memory: the latest transitions (s, a, r, s'), sampled uniformly (Mnih et al., 2015, Methods).

It is a ring, in which the newest transition replaces the oldest. A transition's s' is the s of a later one, so it
holds only that one's row, and each state is stored once.

A transition is stored when its action is taken, but r and s' are known only once chance and the opponents have
moved. Until then it is incomplete, and is not sampled.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array, Game
from oddsmith.core.rng import Stream, below

TERMINAL = -1  # in place of the row of s', where the episode ended

TRANSITION = np.dtype(
    [
        ("reward", "f4"),
        ("next_row", "i4"),  # of s', or TERMINAL
        ("action", "u1"),
        ("variant", "u1"),  # of the game: which engine understands its states
        ("awaited", "u1"),  # how many parts of the reward are still to come; 0 once it is complete
    ],
    align=True,
)

TRANSITIONS_STORED, ROUNDS_FINISHED = range(2)


@compiled
class ReplayMemory(NamedTuple):
    counts: Array  # [TRANSITIONS_STORED or ROUNDS_FINISHED] since training began
    states: Array  # [row] s
    transitions: Array  # [row] TRANSITION


def new_memory(game: Game, capacity: int) -> ReplayMemory:
    return ReplayMemory(
        counts=np.zeros(2, np.int64),
        states=game.new_states(capacity),
        transitions=np.zeros(capacity, TRANSITION),
    )


def is_mostly_incomplete(memory: ReplayMemory) -> bool:
    stored = memory.transitions[: memory.counts[TRANSITIONS_STORED]]
    return bool(np.mean(stored["awaited"] > 0) > 0.5)


def sample_rows(memory: ReplayMemory, count: int, rng: Stream) -> Array:
    """The rows of `count` complete transitions, drawn with replacement."""
    filled = memory.transitions[: memory.counts[TRANSITIONS_STORED]]
    rows = np.zeros(count, np.int64)
    _sample_rows(filled, rng, rows)
    return rows


@kernel
def _sample_rows(transitions: Array, rng: Stream, rows: Array) -> None:
    found = 0
    while found < len(rows):
        row = below(rng, len(transitions))
        if transitions[row]["awaited"] == 0:
            rows[found] = row
            found += 1
