"""The ways a network can be shown a decision. Each fills `inputs[slot, part, feature]`."""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, Game, State


@compiled
class FeatureSense(NamedTuple):
    """One vector, from which the network values every action at once."""

    per_action: bool = False

    def sense(self, engine: Any, state: State, action: int, out: Array) -> None:
        engine.features(state, out[0])


@compiled
class TableSense(NamedTuple):
    """The same, with the vector looked up by table index."""

    vectors: Array
    per_action: bool = False

    def sense(self, engine: Any, state: State, action: int, out: Array) -> None:
        vector = self.vectors[engine.table_index(state)]
        for at in range(len(vector)):
            out[0, at] = vector[at]


@compiled
class AfterstateSense(NamedTuple):
    """The position after one action, in parts that share weights."""

    per_action: bool = True

    def sense(self, engine: Any, state: State, action: int, out: Array) -> None:
        engine.afterstate(state, action, out)


def sense_for(game: Game, afterstates: bool) -> tuple[Any, tuple[int, int]]:
    """With its number of parts and of features."""
    if afterstates and game.afterstate:
        return AfterstateSense(), game.afterstate
    if game.features:
        return FeatureSense(), (1, game.features)
    vectors = game.table_features()
    return TableSense(vectors.astype(np.float32)), (1, vectors.shape[1])
