"""Encoders: how a state becomes the network's input, an array [part, feature].

Usually the network is shown the state s, and has an output Q(s, a) for each action. If the game can describe
*afterstates*, the positions just after an action and before chance or an opponent moves, the network is shown one
of those at a time and has a single output (Sutton and Barto, 2018, section 6.8). It then need not learn what each
action does, and actions that lead to the same position share what is learned.
"""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.core.compiling.intrinsics import copy_into
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, Engine, Game, State


class Encoder(Protocol):
    @property
    def per_action(self) -> bool:
        """Whether each action has an input of its own."""

    def encode(self, engine: Engine, state: State, action: int, out: Array) -> None:
        """Fill `out[part, feature]`."""


@compiled
class FeatureEncoder(NamedTuple):
    """The game's own features of the state."""

    per_action: bool = False

    def encode(self, engine: Engine, state: State, action: int, out: Array) -> None:
        engine.features(state, out[0])


@compiled
class LookupEncoder(NamedTuple):
    """Features that are looked up by the state's table index."""

    features: Array  # [table index, feature]
    per_action: bool = False

    def encode(self, engine: Engine, state: State, action: int, out: Array) -> None:
        copy_into(out[0], self.features[engine.table_index(state)])


@compiled
class AfterstateEncoder(NamedTuple):
    """The position after the action, in parts that play alike, such as the places on a board."""

    per_action: bool = True

    def encode(self, engine: Engine, state: State, action: int, out: Array) -> None:
        engine.afterstate(state, action, out)


class Encoding(NamedTuple):
    """An encoder, and the size of what it writes."""

    encoder: Encoder
    parts: int
    features: int  # of each part


def encoding_for(game: Game, afterstates: bool) -> Encoding:
    if afterstates and game.afterstate:
        parts, features = game.afterstate
        return Encoding(AfterstateEncoder(), parts, features)
    if game.features:
        return Encoding(FeatureEncoder(), parts=1, features=game.features)
    listed = np.ascontiguousarray(game.table_features(), np.float32)
    return Encoding(LookupEncoder(listed), parts=1, features=listed.shape[1])
