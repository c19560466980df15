"""Telling in seconds that a compiled game is far too large, where listing up to the limit would take gigabytes.

Random walks go on from the *frontier*, the states that are listed but have no edges yet, and count the different states
that they pass. They keep no state: one hash in SAMPLE is noted, and the count is SAMPLE times the different ones among
those. Every state that they pass can be reached, so the count is too high only by chance, which LEEWAY allows for.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.compiling.memory import bytes_of
from oddsmith.core.protocol import CHANCE, NOBODY, AnyEngine, Array, Engine, Game, State
from oddsmith.core.rng import Stream, below, stream
from oddsmith.methods.listing.children import after_actions, after_outcomes
from oddsmith.methods.listing.numbering import hash_of

SAMPLE = 1024
LEEWAY = 1.05  # ten standard errors of a count of 40 million
AT_A_TIME = 5_000_000  # states passed
FEWEST_NEW = 0.05  # as a share of those, or the walks give up
MOST_CHILDREN = 4096
RECENT = 1 << 16
MOST_DOUBLINGS = 7  # of how long a walk keeps its habits
STUCK = -1


@compiled
class Walk(NamedTuple):
    here: Array  # [1] a state
    children: Array  # [MOST_CHILDREN] states
    actions: Array  # [child] scratch
    probabilities: Array  # [child] scratch
    habits: Array  # [mover + 1] which child it took last. Long runs of one move lead to a game's far corners
    recent: Array  # [RECENT] hashes of states that it stood on, so that it does not go round in circles
    noted: Array  # [place] the sampled hashes
    noted_count: Array  # [1] how many of them there are


def has_more_states_than(limit: int, game: Game, frontier: Array) -> bool:
    """False if the walks cannot tell. `frontier` holds the states that they start from."""
    walk = Walk(
        here=game.new_states(),
        children=game.new_states(MOST_CHILDREN),
        actions=np.zeros(MOST_CHILDREN, np.int8),
        probabilities=np.zeros(MOST_CHILDREN),
        habits=np.zeros(game.seats + 1, np.int64),
        recent=np.zeros(RECENT, np.int64),
        noted=np.zeros(AT_A_TIME + MOST_CHILDREN, np.int64),
        noted_count=np.zeros(1, np.int64),
    )
    rng = stream(0)
    child = STUCK
    noted: set[int] = set()
    with progress.task("Looking ahead") as reached:
        while True:
            before = len(noted) * SAMPLE
            walk.noted_count[0] = 0
            child = _walk(game.engine, game.own_engine, frontier, walk, rng, child)
            noted.update(walk.noted[: walk.noted_count[0]].tolist())
            found = len(noted) * SAMPLE
            reached(found)
            if found > LEEWAY * limit:
                return True
            if found - before < FEWEST_NEW * AT_A_TIME:
                return False


@kernel
def _walk(engine: Engine, chance: AnyEngine, frontier: Array, walk: Walk, rng: Stream, child: int) -> int:
    """Go on to this child, and return the one to go on to next time. Whenever a walk is stuck, another begins."""
    to_pass = AT_A_TIME
    habit_lasts = 1
    while to_pass > 0:
        if child == STUCK:
            walk.here[0] = frontier[below(rng, len(frontier))]
            habit_lasts = 1 << below(rng, MOST_DOUBLINGS)
        else:
            walk.here[0] = walk.children[child]

        mover = engine.mover(walk.here[0])
        count = 0
        if mover == CHANCE:
            count = after_outcomes(engine, chance, walk.here[0], walk.children, walk.probabilities)
        elif mover != NOBODY:
            count = after_actions(engine, walk.here[0], walk.children, walk.actions)
        for at in range(count):
            _note(walk, walk.children[at])
        to_pass -= max(count, 1)

        child = STUCK
        if count > 0:
            if below(rng, habit_lasts) == 0:
                walk.habits[mover + 1] = below(rng, count)
            child = _way_on(engine, walk, walk.habits[mover + 1], count)
    return child


@kernel
def _note(walk: Walk, state: State) -> None:
    hashed = signed(hash_of(bytes_of(state)))
    if hashed % SAMPLE == 0:
        walk.noted[walk.noted_count[0]] = hashed
        walk.noted_count[0] += 1


@kernel
def _way_on(engine: Engine, walk: Walk, habit: int, count: int) -> int:
    """The first child from its habit on that neither ends the round nor was stood on lately."""
    for step in range(count):
        child = (habit + step) % count
        hashed = signed(hash_of(bytes_of(walk.children[child])))
        if walk.recent[hashed % RECENT] != hashed and engine.mover(walk.children[child]) != NOBODY:
            walk.recent[hashed % RECENT] = hashed
            return child
    return STUCK
