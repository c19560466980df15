"""What each node is worth to the first seat, by value iteration in place (Sutton and Barto, section 4.4).

    at the end               V = the payoff
    where chance moves       V = Σ p · V(next)
    where a player is fixed  the same, with its probabilities
    under best play          V = max V(next) for the first seat, and min V(next) for the second

A component with no cycle takes one such backup. Any other is swept until its values settle.

Every value starts as what a round is worth if it never ends. From a start that is bad for a seat, its values only
improve, and it changes its choice only for a better one. So it never takes up an action that just goes round in a
circle, though once the values have settled such an action looks as good as any.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.judge import CannotSolve
from oddsmith.core.protocol import NOBODY, Array
from oddsmith.methods.listing.components import Components, has_cycle
from oddsmith.methods.listing.graph import AT_BEST, Graph, Listing

SETTLED = 2e-15  # a change this small, beside the largest payoff, is rounding
TIE = 1e-13  # likewise, between two actions
MOST_SWEEPS = 2000  # of the whole graph, beyond the backups that any game may have
BACKUPS_ALLOWED = 1_000_000_000
SLICES = 20  # between which progress is shown
TOO_SLOW = "play can go round its cycles for so long that the values do not settle"


@compiled
class Values(NamedTuple):
    values: Array  # [node] for the first seat
    choices: Array  # [node] the best action, where it is played AT_BEST
    scale: float  # the size of the payoffs


def most_backups(graph: Graph) -> int:
    return BACKUPS_ALLOWED + MOST_SWEEPS * len(graph.movers)


def scale_of(payoffs: Array) -> float:
    return float(np.abs(payoffs).max(initial=0)) or 1.0


def solve_values(listing: Listing, components: Components, plays: Array, payoffs: Array, endless: float) -> Values:
    """`payoffs` are by ending, and `endless` is the payoff of a round that never ends."""
    graph = listing.graph
    solved = Values(np.full(listing.nodes, float(endless)), np.zeros(listing.nodes, np.int8), scale_of(payoffs))
    solved.values[listing.endings] = payoffs
    solved.choices[listing.decisions] = graph.actions[graph.first_edge[listing.decisions]]

    allowed = most_backups(graph)
    count = len(components.starts) - 1
    at_a_time = count // SLICES + 1
    with progress.task("Solving", count) as reached:
        for first in range(0, count, at_a_time):
            last = min(first + at_a_time, count)
            allowed = _settle(graph, components, plays, solved, first, last, allowed)
            if allowed < 0:
                raise CannotSolve(TOO_SLOW)
            reached(last)
    return solved


@kernel
def _settle(
    graph: Graph, components: Components, plays: Array, solved: Values, first: int, last: int, allowed: int
) -> int:
    """Returns how many backups are still allowed."""
    for component in range(first, last):
        nodes = components.order[components.starts[component] : components.starts[component + 1]]
        if graph.movers[nodes[0]] == NOBODY:
            continue
        is_cyclic = has_cycle(graph, nodes)
        while True:
            change = _sweep(graph, nodes, plays, solved)
            allowed -= len(nodes)
            if allowed < 0:
                return allowed
            if not is_cyclic or change <= SETTLED * solved.scale:
                break
    return allowed


@kernel
def _sweep(graph: Graph, nodes: Array, plays: Array, solved: Values) -> float:
    """Returns the largest change."""
    change = 0.0
    for node in nodes:
        if graph.movers[node] >= 0 and plays[node] == AT_BEST:
            value = _best_value(graph, node, solved)
        else:
            value = 0.0
            for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
                value += graph.share(node, edge, plays[node]) * solved.values[graph.targets[edge]]
        change = max(change, abs(value - solved.values[node]))
        solved.values[node] = value
    return change


@kernel
def _best_value(graph: Graph, node: int, solved: Values) -> float:
    """It notes the choice too. A tie goes to the earlier choice, and else to the first action."""
    sign = 1.0 if graph.movers[node] == 0 else -1.0
    tie = TIE * solved.scale
    highest = -np.inf
    best = 0
    of_choice = -np.inf
    for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
        value = sign * solved.values[graph.targets[edge]]
        if value > highest + tie:
            best = graph.actions[edge]
        if graph.actions[edge] == solved.choices[node]:
            of_choice = value
        highest = max(highest, value)
    if highest > of_choice + tie:
        solved.choices[node] = best
    return sign * highest
