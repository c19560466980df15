"""Rollouts with the luck taken out.

A rollout plays on for some turns, each seat in its style, and lets the network judge where that has led. Its
result would mostly show who rolled well. So at each turn we also work out the mean of the network's chances over all
rolls, and subtract the roll's *luck*, which is by how much it beat that mean:

    result = the chance at the end - the sum over turns of (the chance after the turn - its mean over rolls)

Luck is zero on average, whether the network is right or not, so this changes no expected result. It is a control
variate. What is left varies only as much as the network contradicts itself from one turn to the next.

The network errs most in the last round, where one note can decide the game. There a rollout goes on until the last
few dice, which are worked out exactly.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.masks import any_of, first_of, without_first
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream, mix
from oddsmith.lasvegas.engine import MAX_SEATS, ROLL, ROUNDS, LasVegasEngine, new_states
from oddsmith.lasvegas.master.endgame import Endgame, dice_to_come, new_endgame, solve
from oddsmith.lasvegas.master.turns import MOVES, WHITE_COUNTS, make_move, move_in
from oddsmith.lasvegas.strong.inputs import GREEDILY
from oddsmith.lasvegas.strong.player import Strong

EXACT_DICE = 4  # at the end of a rollout, where they cost about as much as playing them would


@compiled
class Rollouts(NamedTuple):
    endgame: Endgame
    turns: int  # the most in a rollout before the last round; it also ends with its round
    states: Array  # [1] the rollout's
    luck: Stream
    wanted: Array  # [move] whether this turn needs its `worth`
    worth: Array  # [move, seat] the chances after it
    mean: Array  # [seat] over this turn's rolls


@outlined_kernel
def roll_out(
    rollouts: Rollouts, strong: Strong, engine: LasVegasEngine, root: State, styles: Array, seat: int, seed: np.uint64
) -> float:
    """A sample of a seat's chance, from a state in which nobody has rolled yet. One seed gives like luck."""
    rollouts.states[0] = root
    state = rollouts.states[0]
    is_last_round = state.round == ROUNDS - 1

    total_luck = 0.0
    turns = 0
    while state.phase == ROLL and (turns < rollouts.turns or is_last_round):
        if is_last_round and dice_to_come(engine, state) <= EXACT_DICE:
            return solve(rollouts.endgame, strong, engine, state, styles, seat) - total_luck
        rollouts.luck[0] = _luck_of_turn(state, seed)
        move = _play_turn(rollouts, strong, engine, state, styles)
        total_luck += rollouts.worth[move, seat] - rollouts.mean[seat]
        turns += 1

    strong.net.estimate(engine, state, styles, strong.weights, rollouts.mean)
    return rollouts.mean[seat] - total_luck


def new_rollouts(turns: int) -> Rollouts:
    return Rollouts(
        endgame=new_endgame(),
        turns=turns,
        states=new_states(),
        luck=np.zeros(1, np.uint64),
        wanted=np.zeros(MOVES, bool),
        worth=np.zeros((MOVES, MAX_SEATS)),
        mean=np.zeros(MAX_SEATS),
    )


@kernel
def _luck_of_turn(state: State, seed: np.uint64) -> np.uint64:
    """A seat that holds as many dice rolls alike, however the turns before it went."""
    seat = state.turn
    hand_number = state.hand[seat] * WHITE_COUNTS + state.white[seat]
    turn_number = hand_number * MAX_SEATS + seat
    return mix(seed + np.uint64(turn_number))


@kernel
def _play_turn(rollouts: Rollouts, strong: Strong, engine: LasVegasEngine, state: State, styles: Array) -> int:
    """Fill `mean`, then roll and move. Returns the move."""
    turn = rollouts.endgame.turn
    style = styles[state.turn]
    roll = engine.sample(state, rollouts.luck)
    turn.list_rolls(engine, state, rollouts.luck)

    for move in range(MOVES):
        rollouts.wanted[move] = False
    _want_moves(rollouts, engine, state, style, roll)
    for listed in turn.rolls[: turn.size[0]]:
        _want_moves(rollouts, engine, state, style, listed["roll"])

    for move in range(MOVES):
        if rollouts.wanted[move]:
            strong.after[0] = state
            make_move(engine, strong.after[0], move)
            strong.net.estimate(engine, strong.after[0], styles, strong.weights, rollouts.worth[move])

    turn.average(engine, state, style, rollouts.worth, rollouts.mean)

    state.roll = roll
    face = any_of(turn.faces_taken(engine, state, style, rollouts.worth), rollouts.luck)
    engine.apply(state, face)
    return move_in(roll, face)


@kernel
def _want_moves(rollouts: Rollouts, engine: LasVegasEngine, state: State, style: int, roll: int) -> None:
    """Mark those moves of a roll that such a player might make."""
    state.roll = roll
    faces = rollouts.endgame.turn.greedy.best_faces(state) if style == GREEDILY else engine.legal(state)
    while faces:
        rollouts.wanted[move_in(roll, first_of(faces))] = True
        faces = without_first(faces)
