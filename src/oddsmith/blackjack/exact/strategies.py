"""The exact value of a fixed strategy, by backward induction over a graph.

With π(a | h) the chance that the strategy takes action a on hand h, and for each up card:

    Q(h, a) = immediate(h, a) + Σ over the links h → g of that action of V(g)
    V(h)    = Σ over a of π(a | h) Q(h, a)

Only a hit has links, and a double where the hand has a choice after it.

These are Bellman's equations with no transition probabilities in sight, because each value already
carries its weight. Q(h, split) is the total of the split's own graphs, which are valued in the same way.

Going the other way counts paths: paths(g) = Σ over links h → g of paths(h) π(the link's action | h).
"""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.exact.constants import ANY_PLAY, MAY_STAND, PLAYS
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.exact.openings import Pair
from oddsmith.blackjack.exact.weights import WeightedGraph, WeightedHands
from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array

TIE = 1e-12  # conditional values this close are equal, and the earlier action wins
_ANY_PLAY_BUT_STAND = ANY_PLAY & ~MAY_STAND


class Strategy(Protocol):
    """A way to play that depends only on the hand, the up card and what is legal."""

    def choices(self, graph: HandGraph) -> Array:
        """[node, action, up] the chance of each action."""


class TableStrategy(NamedTuple):
    chances: Array  # [table index, action]

    def choices(self, graph: HandGraph) -> Array:
        standing = np.eye(PLAYS)[[STAND]]  # the spare row, for a node with no choice
        table = np.concatenate([self.chances[:, :PLAYS], standing])
        choices = table.take(graph.index, axis=0).transpose(0, 2, 1).copy()

        # Early surrender is decided first, and the plays share what chance it leaves.
        early_surrender = table[graph.early_index, SURRENDER]
        openings = choices[: graph.openings]
        openings *= 1 - early_surrender[:, None]
        openings[:, SURRENDER] += early_surrender
        return choices


@compiled
class Values(NamedTuple):
    """A graph under a strategy."""

    choices: Array  # [node, action, up] π
    actions: Array  # [node, action, up] Q
    nodes: Array  # [node, up] V


def evaluate(weighted: WeightedGraph, choices: Array, splits: Array | None = None) -> Values:
    """The values of playing by `choices`. `splits[opening, up]` is the value of splitting, or else 0."""
    return _backward_induction(weighted, choices, splits, choose_best=False)


def optimise(weighted: WeightedGraph, splits: Array) -> Values:
    """The same, with the best action chosen at each node."""
    return _backward_induction(weighted, np.empty_like(weighted.immediate), splits, choose_best=True)


def choose_again(weighted: WeightedGraph, values: Values, splits: Array) -> Values:
    """The openings' part of the best `values`, given another value of splitting. No node leads to an opening."""
    graph = weighted.graph
    again = Values(*(array[: graph.openings].copy() for array in values))
    again.actions[:, SPLIT] = splits
    no_links = np.zeros((graph.openings, 0), np.int32)  # what follows each action is in its value already
    _back_up(no_links, no_links, graph.legal, weighted.weight, True, again)
    return again


def _backward_induction(weighted: WeightedGraph, choices: Array, splits: Array | None, choose_best: bool) -> Values:
    graph = weighted.graph
    values = Values(choices, weighted.immediate.copy(), np.empty_like(weighted.weight))
    if splits is not None:
        values.actions[: graph.openings, SPLIT] = splits
    _back_up(graph.links, graph.double_links, graph.legal, weighted.weight, choose_best, values)
    return values


def paths_through(weighted: WeightedGraph, choices: Array) -> Array:
    """[node, up] by how many orderings of its cards the strategy reaches each node."""
    paths = np.zeros_like(weighted.weight)
    paths[: weighted.graph.openings] = weighted.opening_paths[:, None]
    _count_paths(weighted.graph.links, weighted.graph.double_links, choices, paths)
    return paths


def resplit_chances(weighted: WeightedHands, strategy: Strategy, pair: Pair) -> Array:
    """[FIRST or ADDED, up] the chance that the strategy splits this pair again when it may."""
    the_pair = 0  # the only opening of these graphs
    graphs = [weighted.splits.pair_again(pair, 2, wager) for wager in weighted.splits.wagers(pair)]
    chances = {graph: strategy.choices(graph)[the_pair, SPLIT] for graph in dict.fromkeys(graphs)}
    return np.array([chances[graph] for graph in graphs])


def split_value(weighted: WeightedHands, strategy: Strategy, pair: Pair, resplit: Array) -> Array:
    """[up] Q(pair, split), if the pair is split again with the chance `resplit[FIRST or ADDED, up]`."""
    total = np.zeros(weighted.ups)
    for hands in weighted.weigh_split(pair, resplit):
        total += hands.total(evaluate(hands, strategy.choices(hands.graph)).nodes)
    return total / weighted.unsplit.opening_paths[pair.node]  # a value is for one path


def round_value(weighted: WeightedHands, values: Values) -> float:
    """The value of a round, given that of each node of the unsplit graph."""
    played = weighted.unsplit.total(values.nodes).sum()
    peeked = weighted.unsplit.total(weighted.peeked).sum()
    return float(played + peeked)


def exact_value(weighted: WeightedHands, strategy: Strategy) -> float:
    unsplit = weighted.unsplit
    choices = strategy.choices(unsplit.graph)
    splits = np.zeros((unsplit.graph.openings, weighted.ups))
    for pair in weighted.possible_pairs:
        if choices[pair.node, SPLIT].any():
            splits[pair.node] = split_value(weighted, strategy, pair, resplit_chances(weighted, strategy, pair))
    return round_value(weighted, evaluate(unsplit, choices, splits))


@kernel
def best_action(actions: Array, node: int, up: int, legal: int, weight: float) -> int:
    """The legal play with the highest `actions[node, action, up]`. A tie is scaled by the values' `weight`."""
    best = STAND
    highest = actions[node, STAND, up]
    untried = signed(legal) & _ANY_PLAY_BUT_STAND
    while untried:
        action = first_of(untried)
        untried = without_first(untried)
        if actions[node, action, up] > highest + TIE * weight:
            best = action
            highest = actions[node, action, up]
    return best


@kernel
def _back_up(links: Array, double_links: Array, legal: Array, weight: Array, choose_best: bool, values: Values) -> None:
    """`values.actions` comes in as the immediate values."""
    choices, actions, nodes = values
    ups = nodes.shape[1]
    for from_end in range(len(nodes)):
        node = unsigned(len(nodes) - 1 - from_end)
        _add_children(links, node, signed(HIT), values)
        _add_children(double_links, node, signed(DOUBLE), values)
        if choose_best:
            for up in range(ups):
                best = best_action(actions, signed(node), up, legal[node, up], weight[node, up])
                for action in range(PLAYS):
                    choices[node, action, up] = action == best
        for up in range(ups):
            value = 0.0
            for action in range(PLAYS):
                value += choices[node, action, up] * actions[node, action, up]
            nodes[node, up] = value


@kernel
def _add_children(links: Array, node: int, action: int, values: Values) -> None:
    """An index is made unsigned to spare a check on its sign."""
    for card in range(links.shape[1]):
        if links[node, card] >= 0:
            child = np.uint32(links[node, card])
            for up in range(values.nodes.shape[1]):
                values.actions[node, action, up] += values.nodes[child, up]


@kernel
def _count_paths(links: Array, double_links: Array, choices: Array, paths: Array) -> None:
    for node in range(len(paths)):
        _pass_on_paths(links, node, signed(HIT), choices, paths)
        _pass_on_paths(double_links, node, signed(DOUBLE), choices, paths)


@kernel
def _pass_on_paths(links: Array, node: int, action: int, choices: Array, paths: Array) -> None:
    for card in range(links.shape[1]):
        if links[node, card] >= 0:
            child = np.uint32(links[node, card])
            for up in range(paths.shape[1]):
                paths[child, up] += paths[node, up] * choices[node, action, up]
