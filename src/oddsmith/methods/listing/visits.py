"""How often a round comes to each node, when every seat's play is fixed.

One unit of probability is put at the start, and each node passes on what it receives along its edges. In a cycle some
comes back, and goes round again until next to nothing is left. What reaches an ending is the chance of that ending.
"""

import numpy as np

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.judge import CannotSolve
from oddsmith.core.protocol import Array
from oddsmith.methods.listing.components import Components
from oddsmith.methods.listing.graph import START, Graph
from oddsmith.methods.listing.values import TOO_SLOW, most_backups

LEFT_OVER = 1e-15  # the share of what entered a component that may be left in it


def count_visits(graph: Graph, components: Components, plays: Array, trapped: Array) -> Array:
    """[node] the mean number of visits in a round. Nothing is passed on from a node that is `trapped` for ever."""
    visits = np.zeros(len(graph.movers))
    arriving = np.zeros(len(graph.movers))
    arriving[START] = 1
    if not _flow(graph, components, plays, trapped, arriving, visits, most_backups(graph)):
        raise CannotSolve(TOO_SLOW)
    return visits


@kernel
def _flow(
    graph: Graph, components: Components, plays: Array, trapped: Array, arriving: Array, visits: Array, allowed: int
) -> bool:
    """Returns whether it finished."""
    for component in range(len(components.starts) - 2, -1, -1):
        nodes = components.order[components.starts[component] : components.starts[component + 1]]
        entered = _total(arriving, nodes)
        left = entered
        while left > LEFT_OVER * entered and left > 1e-300:  # smaller floats lose their precision, and never drain
            for node in nodes[::-1]:
                amount = arriving[node]
                if amount > 0:
                    arriving[node] = 0
                    visits[node] += amount
                    if not trapped[node]:
                        _pass_on(graph, node, plays[node], amount, arriving)
            left = _total(arriving, nodes)
            allowed -= len(nodes)
            if allowed < 0:
                return False
    return True


@kernel
def _pass_on(graph: Graph, node: int, play: int, amount: float, arriving: Array) -> None:
    for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
        arriving[graph.targets[edge]] += amount * graph.share(node, edge, play)


@kernel
def _total(amounts: Array, nodes: Array) -> float:
    total = 0.0
    for node in nodes:
        total += amounts[node]
    return total
