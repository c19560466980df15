"""The order in which a graph is solved: by its strongly connected components (Tarjan, 1972).

A *component* is a largest set of nodes that can all reach one another. In a game with no cycles each node is one.
In Pig, each pair of scores has one, since both players may roll a 1 for ever. Play that leaves a component never
comes back, so they can be solved one at a time, starting from the end of the round.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import CHANCE, Array
from oddsmith.methods.listing.graph import Graph

UNSEEN = 0  # as a rank
PLACED = np.iinfo(np.int32).max

# A node on the path of the depth-first search.
_STEP = np.dtype(
    [
        ("node", "i4"),
        ("edge", "i4"),  # the next to follow
        ("lowest", "i4"),  # the least rank that it is known to reach
        ("waiting", "i4"),  # how many nodes were waiting when it was found
    ],
    align=True,
)


@compiled
class Components(NamedTuple):
    """Each comes after all those that it leads to. Within one, nodes do too, as far as its cycles allow."""

    order: Array  # the nodes
    starts: Array  # [component] its place in `order`; one more item ends the last


@kernel
def has_cycle(graph: Graph, nodes: Array) -> bool:
    """For the nodes of one component."""
    if len(nodes) > 1:
        return True
    loops = False
    for edge in range(graph.first_edge[nodes[0]], graph.first_edge[nodes[0] + 1]):
        if graph.targets[edge] == nodes[0]:
            loops = True
    return loops


def components_of(graph: Graph) -> Components:
    nodes = len(graph.movers)
    found = Components(np.zeros(nodes, np.int32), np.zeros(nodes + 1, np.int32))
    count = _search(graph, found, np.zeros(nodes, np.int32), np.zeros(nodes, _STEP), np.zeros(nodes, np.int32))
    return Components(found.order, found.starts[: count + 1])


@kernel
def _search(graph: Graph, found: Components, ranks: Array, path: Array, waiting: Array) -> int:
    """Returns how many components there are.

    Nodes are ranked as they are found. A finished node waits until the first-found node of its component is finished
    too, which is the one that reaches no lower rank than its own.
    """
    components = 0
    ranked = 0
    waiters = 0
    for root in range(len(ranks)):
        depth = -1
        unseen = root if ranks[root] == UNSEEN else -1
        while unseen >= 0 or depth >= 0:
            if unseen >= 0:  # step down to it
                depth += 1
                ranked += 1
                ranks[unseen] = ranked
                path[depth]["node"] = unseen
                path[depth]["edge"] = graph.first_edge[unseen]
                path[depth]["lowest"] = ranked
                path[depth]["waiting"] = waiters

            step = path[depth]
            unseen = _next_unseen(graph, ranks, step)
            if unseen >= 0:
                continue

            node = step["node"]  # it is finished
            waiting[waiters] = node
            waiters += 1
            depth -= 1
            if step["lowest"] < ranks[node]:
                ranks[node] = step["lowest"]
            else:
                _place(found, components, waiting[step["waiting"] : waiters], ranks)
                components += 1
                waiters = step["waiting"]
    return components


@kernel
def _next_unseen(graph: Graph, ranks: Array, step: Array) -> int:
    """The next node after this step's that is still to be searched, or -1. Its edge is met again when it has been."""
    while step["edge"] < graph.first_edge[step["node"] + 1]:
        target = graph.targets[step["edge"]]
        if ranks[target] == UNSEEN:
            return target
        step["lowest"] = min(step["lowest"], ranks[target])
        step["edge"] += 1
    return -1


@kernel
def _place(found: Components, component: int, nodes: Array, ranks: Array) -> None:
    start = found.starts[component]
    for at in range(len(nodes)):
        found.order[start + at] = nodes[at]
        ranks[nodes[at]] = PLACED
    found.starts[component + 1] = start + len(nodes)


def can_stall(graph: Graph, components: Components) -> bool:
    """Whether the seats could keep a round going for ever, whatever the luck, as by always passing."""
    return _can_stall(graph, components, np.zeros(len(graph.movers), bool))


@kernel
def _can_stall(graph: Graph, components: Components, may_end: Array) -> bool:
    """Mark the nodes from which luck may end the round whatever is played. It stalls if some are left."""
    for component in range(len(components.starts) - 1):
        nodes = components.order[components.starts[component] : components.starts[component + 1]]
        unmarked = len(nodes)
        while unmarked:
            before = unmarked
            for node in nodes:
                if not may_end[node] and _leads_to_marked(graph, node, may_end):
                    may_end[node] = True
                    unmarked -= 1
            if unmarked == before:
                return True
    return False


@kernel
def _leads_to_marked(graph: Graph, node: int, marked: Array) -> bool:
    """By some outcome of chance, or by every action."""
    edges = range(graph.first_edge[node], graph.first_edge[node + 1])
    count = 0
    for edge in edges:
        if marked[graph.targets[edge]]:
            count += 1
    return count > 0 if graph.movers[node] == CHANCE else count == len(edges)
