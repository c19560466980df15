"""A game as a graph. Each state is a *node*, and each legal action or chance outcome is an *edge* to another."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.compiling.memory import bytes_of
from oddsmith.core.protocol import CHANCE, Array, Game, State
from oddsmith.methods.listing.numbering import Numbering

START = 0  # the node at which the first round begins

# `plays[node]` says how the mover plays there. It is an action, or one of these.
AT_RANDOM = -1
AT_BEST = -2


@compiled
class Graph(NamedTuple):
    movers: Array  # [node] a seat, CHANCE or NOBODY
    first_edge: Array  # [node] its edges run from here to the next node's first; one more item ends the last node's
    targets: Array  # [edge] the node that it leads to
    actions: Array  # [edge] if a seat moves
    probabilities: Array  # [edge] if chance moves

    def share(self, node: int, edge: int, play: int) -> float:
        """The probability that this edge is taken from its node."""
        if self.movers[node] == CHANCE:
            return self.probabilities[edge]
        if play == AT_RANDOM:
            return 1 / (self.first_edge[node + 1] - self.first_edge[node])
        return 1.0 if self.actions[edge] == play else 0.0

    def action_value(self, values: Array, node: int, edge: int) -> float:
        """For the mover, given each node's value for the first seat. In a contest the second seat gets the rest."""
        value = values[self.targets[edge]]
        return value if self.movers[node] == 0 else 1 - value


@dataclass(frozen=True, eq=False)
class Listing:
    game: Game
    graph: Graph
    states: Array  # [node]
    numbering: Numbering
    decisions: Array  # the nodes at which a seat moves, in order
    legal: Array  # [decision] a mask
    indices: Array  # [decision] its table index, or 0 in a game with no table
    endings: Array  # the nodes at which the round is over, in order
    payoffs: Array  # [ending, seat]

    @property
    def nodes(self) -> int:
        return len(self.states)

    def node_of(self, state: State) -> int:
        """NOT_LISTED for a state that was never reached."""
        return self.numbering.find(bytes_of(state))
