"""How `master` infers each seat's style from the moves that it has seen there, by Bayes's rule.

    P(style | moves so far) ∝ P(style) · P(first move | style) · P(second move | style) · …

A seat that plays at random takes any face that it rolled, and a greedy one takes a face that `greedy` would. One that
plays well is the likelier to take a face the better the network thinks it, as in a softmax. The last two also slip now
and then, so no single move rules a style out.

A few moves leave little doubt, so the search takes each seat to have its likeliest style.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import copy_into
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.masks import SIZES, holds
from oddsmith.core.protocol import Array, State
from oddsmith.lasvegas.engine import CASINOS, DICE, MAX_SEATS, LasVegasEngine
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.strong.inputs import AT_RANDOM, GREEDILY, STYLES, WELL
from oddsmith.lasvegas.strong.player import Strong

USUAL_PRIOR = (0.6, 0.2, 0.2)  # [style]
SLIP = 0.03  # the chance that a seat takes any face, whatever its style
SHARPNESS = 10.0  # a face that multiplies a good player's odds of winning by r is taken r ** SHARPNESS times as often
TINY = 1e-3  # added to chances, since a seat that is sure to win or to lose may take any face


@compiled
class Observer(NamedTuple):
    greedy: Greedy
    prior: Array  # [style]

    def begin(self, engine: LasVegasEngine, state: State, beliefs: Array) -> None:
        """At a game's first move, forget the last game. `beliefs` is [seat, style]."""
        if _is_first_move(engine, state):
            for seat in range(MAX_SEATS):
                copy_into(beliefs[seat], self.prior)

    def update(self, strong: Strong, engine: LasVegasEngine, state: State, face: int, beliefs: Array) -> None:
        """The mover is about to take this face."""
        legal = engine.legal(state)
        if SIZES[legal] == 1:
            return
        at_random = 1 / SIZES[legal]
        greedy_faces = self.greedy.best_faces(state)
        greedily = 1 / SIZES[greedy_faces] if holds(greedy_faces, face) else 0.0
        well = _chance_if_well_played(strong, engine, state, face)

        belief = beliefs[state.turn]
        belief[AT_RANDOM] *= at_random
        belief[GREEDILY] *= (1 - SLIP) * greedily + SLIP * at_random
        belief[WELL] *= (1 - SLIP) * well + SLIP * at_random
        total = belief[AT_RANDOM] + belief[GREEDILY] + belief[WELL]
        for style in range(STYLES):
            belief[style] /= total


@kernel
def set_likeliest(beliefs: Array, mover: int, styles: Array) -> None:
    """Fill `styles[seat]` from `beliefs[seat, style]`."""
    for seat in range(MAX_SEATS):
        likeliest = 0
        for style in range(STYLES):
            if beliefs[seat, style] > beliefs[seat, likeliest]:
                likeliest = style
        styles[seat] = likeliest
    styles[mover] = WELL


def first_beliefs(prior: Array) -> Array:
    return np.tile(prior, (MAX_SEATS, 1))


@kernel
def _is_first_move(engine: LasVegasEngine, state: State) -> bool:
    seat = state.turn
    has_all_dice = state.hand[seat] == DICE and state.white[seat] == engine.whites
    return state.round == 0 and seat == state.starter and has_all_dice


@outlined_kernel
def _chance_if_well_played(strong: Strong, engine: LasVegasEngine, state: State, taken: int) -> float:
    strong.best_face(engine, state, strong.styles, strong.weights)
    legal = engine.legal(state)
    total = 0.0
    for face in range(CASINOS):
        if holds(legal, face):
            total += _appeal(strong.chances[face, state.turn])
    return _appeal(strong.chances[taken, state.turn]) / total


@kernel
def _appeal(chance: float) -> float:
    odds = (chance + TINY) / (1 - chance + TINY)
    return math.pow(odds, SHARPNESS)
