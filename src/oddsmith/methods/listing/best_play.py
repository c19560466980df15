"""Best play and its values, in the forms that kernels can read and that a file can hold."""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.compiling.memory import bytes_of
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Engine, Game, State
from oddsmith.core.rng import Stream
from oddsmith.methods.listing.graph import Graph
from oddsmith.methods.listing.numbering import NOT_LISTED, Numbering, numbering_for
from oddsmith.methods.listing.values import Values

KIND = "policy"  # of a saved `ByState`
NEVER_MET = (
    "Best play met a state that was never listed. "
    "Let start reset every field that it can, and let sample draw only what outcomes lists."
)


@compiled
class ByState(NamedTuple):
    """A policy that looks up the whole state, for a game that hides nothing."""

    numbering: Numbering
    actions: Array  # [node]

    @property
    def fixed(self) -> bool:
        return True

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        node = self.numbering.find(bytes_of(state))
        if node == NOT_LISTED:
            raise InputError(NEVER_MET)
        return int(self.actions[node])


@compiled
class ListedValues(NamedTuple):
    """An `Appraiser`, which files each mistake under its node."""

    numbering: Numbering
    graph: Graph
    best: Values

    def appraise(self, engine: Engine, state: State, values: Array) -> int:
        node = self.situation(engine, state)
        for edge in range(self.graph.first_edge[node], self.graph.first_edge[node + 1]):
            values[self.graph.actions[edge]] = self.graph.action_value(self.best.values, node, edge)
        return int(self.best.choices[node])

    def situation(self, engine: Engine, state: State) -> int:
        node = self.numbering.find(bytes_of(state))
        if node == NOT_LISTED:
            raise InputError(NEVER_MET)
        return node


def layout_of(game: Game) -> str:
    """A saved state's bytes mean something only to a game with the same fields."""
    return str(np.dtype(game.state).descr)


def policy_from(game: Game, state_bytes: Array, actions: Array) -> ByState:
    """From `state_bytes[decision, byte]` and each decision's action."""
    states = game.new_states(len(actions) + 1)  # one more, since a game may have no decision
    states.view(np.uint8).reshape(len(states), -1)[:-1] = state_bytes
    numbering = numbering_for(game, states)
    nodes = np.zeros(len(actions), np.int32)
    numbering.number(0, len(actions), nodes)
    by_node = np.zeros(len(actions), np.int8)
    by_node[nodes] = actions
    return ByState(numbering, by_node)
