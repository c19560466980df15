"""The player `strong`: it takes the face after which the network gives it the best chance of winning."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import first_of, holds, without_first
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream
from oddsmith.lasvegas.engine import CASINOS, MAX_SEATS, LasVegasEngine, new_states
from oddsmith.lasvegas.strong.inputs import all_play_well
from oddsmith.lasvegas.strong.network import WinNetwork, new_win_network, padded

KIND = "self-play player"  # of its saved file
EFFORT = 80  # of a decision, in rounds of plain play


@compiled
class Strong(NamedTuple):
    """It can also play by other weights than its own, and against other styles. Each thread needs one of its own."""

    net: WinNetwork
    weights: Array  # [weight] padded
    styles: Array  # [seat] it expects everyone to play well
    after: Array  # [1] the state after a move
    chances: Array  # [face, seat] after each face of the state last valued

    @property
    def fixed(self) -> bool:
        return True

    def choose(self, engine: LasVegasEngine, state: State, rng: Stream) -> int:
        return self.play(engine, state, self.styles, self.weights)

    def play(self, engine: LasVegasEngine, state: State, styles: Array, weights: Array) -> int:
        legal = engine.legal(state)
        if without_first(legal) == 0:  # there is no choice
            return first_of(legal)
        return self.best_face(engine, state, styles, weights)

    def best_face(self, engine: LasVegasEngine, state: State, styles: Array, weights: Array) -> int:
        """Fill `chances`, and return the face that is best for the mover. A face that no die shows gets -∞."""
        legal = engine.legal(state)
        mover = state.turn
        best = first_of(legal)
        for face in range(CASINOS):
            if not holds(legal, face):
                self.chances[face, mover] = -math.inf
                continue
            self.after[0] = state
            engine.apply(self.after[0], face)
            self.net.estimate(engine, self.after[0], styles, weights, self.chances[face])
            if self.chances[face, mover] > self.chances[best, mover]:
                best = face
        return best


def new_strong(hidden: Sequence[int], weights: Array) -> Strong:
    return Strong(
        net=new_win_network(hidden),
        weights=padded(weights),
        styles=all_play_well(),
        after=new_states(),
        chances=np.zeros((CASINOS, MAX_SEATS)),
    )
