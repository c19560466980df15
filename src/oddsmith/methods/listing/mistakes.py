"""A fixed player's mistakes. Each costs what its action gives away, times how often the player comes to it.

In all they cost the player's regret (Kakade and Langford, 2002, lemma 6.1).
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.judge import NEGLIGIBLE
from oddsmith.core.protocol import Array
from oddsmith.methods.listing.graph import Graph
from oddsmith.methods.listing.solution import Solved
from oddsmith.methods.listing.values import TIE, Values
from oddsmith.methods.listing.views import Views

MOST_MISTAKES = 50_000  # each is named in Python


class Slip(NamedTuple):
    """A mistake that has no names yet."""

    node: int
    action: int
    cost: float
    frequency: float


def costliest_slips(solved: Solved, views: Views, actions: Array, visits: Array) -> list[Slip]:
    """`actions` and `visits` are the player's own, by decision."""
    listing = solved.listing
    costs = np.zeros(len(listing.graph.targets))
    frequencies = np.zeros(len(costs))
    firsts = listing.decisions[views.firsts[views.of_decision]]
    _charge(listing.graph, solved.best, (listing.decisions, firsts, actions, visits), costs, frequencies)

    edges = np.flatnonzero(costs > NEGLIGIBLE)
    edges = edges[np.argsort(-costs[edges], kind="stable")][:MOST_MISTAKES]
    nodes = np.searchsorted(listing.graph.first_edge, edges, side="right") - 1
    columns = (nodes, listing.graph.actions[edges], costs[edges], frequencies[edges])
    return [Slip(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


@kernel
def _charge(graph: Graph, best: Values, played: tuple[Array, ...], costs: Array, frequencies: Array) -> None:
    """Add each mistake to its action's edge from the first node that has the same view."""
    nodes, firsts, actions, visits = played
    for at in range(len(nodes)):
        node = nodes[at]
        highest = best.values[node] if graph.movers[node] == 0 else 1 - best.values[node]
        for step in range(graph.first_edge[node + 1] - graph.first_edge[node]):
            edge = graph.first_edge[node] + step
            loss = highest - graph.action_value(best.values, node, edge)
            if loss > 2 * TIE * best.scale:
                times = visits[at] * graph.share(node, edge, actions[at])
                filed_under = graph.first_edge[firsts[at]] + step
                costs[filed_under] += times * loss
                frequencies[filed_under] += times
