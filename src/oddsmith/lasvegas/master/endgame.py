"""The last few dice of a round, worked out exactly.

Every roll and every move is tried, to the end of the round. A position's chances are the mean over the mover's rolls
of those after the move that it would make. A seat that plays well makes the move that is best for itself,
which is the rule called maxⁿ. In the last round the result is exact, and in the others the network judges the money.

A compiled function cannot call itself, so the positions on the way down are kept in a stack.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import copy_into
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.protocol import Array, State
from oddsmith.lasvegas.engine import MAX_SEATS, ROLL, LasVegasEngine, new_states
from oddsmith.lasvegas.master.turns import MOVES, Turn, make_move, new_turn, parts_of
from oddsmith.lasvegas.rolls import FACES
from oddsmith.lasvegas.strong.player import Strong

MOST_DICE = 6  # each one more takes seven times as long
BEFORE_FIRST_MOVE = FACES - 1  # the moves up to this one place no die


@kernel
def dice_to_come(engine: LasVegasEngine, state: State) -> int:
    """White dice count double, since two colours make many more moves than one."""
    dice = 0
    for seat in range(engine.seats):
        dice += state.hand[seat] + 2 * state.white[seat]
    return dice


@compiled
class Endgame(NamedTuple):
    """Scratch space."""

    turn: Turn
    stack: Array  # [depth] a state
    moves: Array  # [depth] the move being tried there
    worth: Array  # [depth, move, seat] the chances after each move
    chances: Array  # [seat] of the position last finished


@outlined_kernel
def solve(endgame: Endgame, strong: Strong, engine: LasVegasEngine, root: State, styles: Array, seat: int) -> float:
    """A seat's chance of winning, from a state in which nobody has rolled yet. `styles` is by seat."""
    endgame.stack[0] = root
    endgame.moves[0] = BEFORE_FIRST_MOVE
    depth = 0
    while True:
        state = endgame.stack[depth]
        if state.phase != ROLL:  # the round is over
            strong.net.estimate(engine, state, styles, strong.weights, endgame.chances)
        elif _find_next_move(state, endgame.moves, depth):
            endgame.stack[depth + 1] = state
            make_move(engine, endgame.stack[depth + 1], endgame.moves[depth])
            depth += 1
            endgame.moves[depth] = BEFORE_FIRST_MOVE
            continue
        else:
            endgame.turn.list_all_rolls(state)
            endgame.turn.average(engine, state, styles[state.turn], endgame.worth[depth], endgame.chances)

        if depth == 0:
            return endgame.chances[seat]
        depth -= 1
        copy_into(endgame.worth[depth, endgame.moves[depth]], endgame.chances)


def new_endgame() -> Endgame:
    return Endgame(
        turn=new_turn(),
        stack=new_states(MOST_DICE),
        moves=np.zeros(MOST_DICE, np.int64),
        worth=np.zeros((MOST_DICE, MOVES, MAX_SEATS)),
        chances=np.zeros(MAX_SEATS),
    )


@kernel
def _find_next_move(state: State, moves: Array, depth: int) -> bool:
    """Step `moves[depth]` on to one for which the mover has the dice. Returns whether there was one."""
    while True:
        moves[depth] += 1
        _, own, white = parts_of(moves[depth])
        if own > state.hand[state.turn]:
            return False
        if white <= state.white[state.turn]:
            return True
