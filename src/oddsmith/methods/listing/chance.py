"""Following chance through a listing, until a seat is to move or the round is over."""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.judge import TooLarge
from oddsmith.core.protocol import CHANCE, Array
from oddsmith.methods.listing.graph import Graph

MOST_EVENTS = 100_000  # in a row
LONG = 50  # events
NEGLIGIBLE = 1e-18  # of a probability that has long been going round a cycle of chance
ENDLESS = -1


@compiled
class Spread(NamedTuple):
    """Probabilities of nodes, for many owners at once: for states, or for the moves that are made from them."""

    owners: Array
    nodes: Array
    probabilities: Array


def part_of(spread: Spread, chosen: Array | slice) -> Spread:
    return Spread(spread.owners[chosen], spread.nodes[chosen], spread.probabilities[chosen])


@compiled
class _Bag(NamedTuple):
    """Some nodes, each with a probability. Adding to one and emptying it cost nothing for the nodes that it lacks."""

    nodes: Array  # the first `size[0]` of them
    size: Array  # [1]
    probabilities: Array  # [node] 0 if it is not in the bag

    def add(self, node: int, probability: float) -> None:
        if probability > 0 and self.probabilities[node] == 0:
            self.nodes[self.size[0]] = node
            self.size[0] += 1
        self.probabilities[node] += probability

    def take(self, node: int) -> float:
        probability = self.probabilities[node]
        self.probabilities[node] = 0
        return probability


def _new_bag(nodes: int) -> _Bag:
    return _Bag(np.zeros(nodes, np.int32), np.zeros(1, np.int64), np.zeros(nodes))


class ChanceFollower:
    def __init__(self, graph: Graph) -> None:
        nodes = len(graph.movers)
        self.graph = graph
        self.bags = (_new_bag(nodes), _new_bag(nodes), _new_bag(nodes))
        room = 2 * nodes  # one owner may reach them all
        self.found = Spread(np.zeros(room, np.int64), np.zeros(room, np.int32), np.zeros(room))

    def follow(self, spread: Spread) -> Spread:
        """Where chance stops, with each owner's node once. `spread` is in order of owner, and so is the result."""
        parts = []
        done = 0
        while done < len(spread.nodes):
            done, count = _follow(self.graph, spread, done, self.bags, self.found)
            if count == ENDLESS:
                raise TooLarge(f"chance may move over {MOST_EVENTS:,} times running")
            parts.append(part_of(self.found, np.arange(count)))
        return Spread(*map(np.concatenate, zip(*parts, strict=True)))


@kernel
def _follow(graph: Graph, spread: Spread, at: int, bags: tuple[_Bag, _Bag, _Bag], found: Spread) -> tuple[int, int]:
    """Owner by owner from `at`, while there is room. Returns how far it came, and how much of `found` it filled."""
    waiting, spare, stopped = bags
    count = 0
    while at < len(spread.nodes) and count + len(graph.movers) <= len(found.nodes):
        owner = spread.owners[at]
        while at < len(spread.nodes) and spread.owners[at] == owner:
            _arrive(graph, spread.nodes[at], spread.probabilities[at], waiting, stopped)
            at += 1
        if not _settle(graph, waiting, spare, stopped):
            return at, ENDLESS
        for node in stopped.nodes[: stopped.size[0]]:
            found.owners[count] = owner
            found.nodes[count] = node
            found.probabilities[count] = stopped.take(node)
            count += 1
        stopped.size[0] = 0
    return at, count


@kernel
def _settle(graph: Graph, waiting: _Bag, following: _Bag, stopped: _Bag) -> bool:
    """Let chance move, event by event. Returns whether it came to an end."""
    for events in range(MOST_EVENTS):
        if waiting.size[0] == 0:
            return True
        for node in waiting.nodes[: waiting.size[0]]:
            probability = waiting.take(node)
            if events <= LONG or probability > NEGLIGIBLE:
                for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
                    _arrive(graph, graph.targets[edge], probability * graph.probabilities[edge], following, stopped)
        waiting.size[0] = 0
        waiting, following = following, waiting
    return False


@kernel
def _arrive(graph: Graph, node: int, probability: float, waiting: _Bag, stopped: _Bag) -> None:
    if graph.movers[node] == CHANCE:
        waiting.add(node, probability)
    else:
        stopped.add(node, probability)
