"""The exact values of many charts at once, side by side in vector lanes.

This is the backward induction of `strategies`. A chart is certain of its action, so V(h) is the Q of that action.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.weights import WeightedGraph, WeightedHands
from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array

LANES = 32


@compiled
class _GraphArrays(NamedTuple):
    """What the kernel reads of a `WeightedGraph`."""

    links: Array  # [node, card]
    double_links: Array  # [node, card]
    table_index: Array  # [node, up]
    early_index: Array  # [opening, up]
    immediate: Array  # [node, action, up]
    opening_paths: Array  # [opening]


def chart_values(weighted: WeightedHands, actions: Array) -> Array:
    """[chart] its value. `actions[chart, table index]` must resplit whenever they split, as a chart does."""
    charts, indices = actions.shape
    blocks = math.ceil(charts / LANES)
    padded = np.full((blocks * LANES, indices + 1), float(STAND))  # the spare index is for a node with no choice
    padded[:charts, :indices] = actions
    played = [_block_values(weighted, block.T.copy()) for block in np.split(padded, blocks)]
    peeked = weighted.unsplit.total(weighted.peeked).sum()
    return np.concatenate(played)[:charts] + peeked


def _block_values(weighted: WeightedHands, actions: Array) -> Array:
    """[lane] the value of the rounds that are played out, given `actions[table index, lane]`."""
    unsplit = weighted.unsplit
    no_splits = np.zeros((weighted.ups, 0, LANES))
    splits = np.zeros((weighted.ups, unsplit.graph.openings, LANES))
    for pair in weighted.possible_pairs:
        on_pair = actions[unsplit.graph.index[pair.node]]
        if (on_pair == SPLIT).any():
            for hands in weighted.weigh_split(pair, weighted.always_resplit):
                splits[:, pair.node] += _totals(hands, actions, no_splits) / unsplit.opening_paths[pair.node]
    return _totals(unsplit, actions, splits).sum(axis=0)


def _totals(hands: WeightedGraph, actions: Array, splits: Array) -> Array:
    """[up, lane] the value of a graph. `splits[up, opening, lane]` has no openings for a split hand."""
    graph = hands.graph
    nodes, ups = hands.weight.shape
    arrays = _GraphArrays(
        graph.links, graph.double_links, graph.index, graph.early_index, hands.immediate, hands.opening_paths
    )
    totals = np.zeros((ups, LANES))
    _back_up(arrays, actions, splits, np.empty((nodes, LANES)), np.zeros(LANES), totals)
    return totals


@kernel
def _back_up(
    graph: _GraphArrays, actions: Array, splits: Array, values: Array, after_double: Array, totals: Array
) -> None:
    """`values[node, lane]` is room for V under one up card, and `after_double[lane]` for what follows a double."""
    links, double_links, table_index, early_index, immediate, opening_paths = graph
    lanes = values.shape[1]
    for up in range(len(totals)):
        for node in range(len(values) - 1, -1, -1):
            value = values[node]
            chosen = actions[table_index[node, up]]
            stand = immediate[node, STAND, up]
            double = immediate[node, DOUBLE, up]
            surrender = immediate[node, SURRENDER, up]

            # Every lane hits, and then those that chose otherwise are overwritten.
            value[:] = immediate[node, HIT, up]
            _add_children(links, node, values, value)
            for lane in range(lanes):
                ending = surrender if chosen[lane] == SURRENDER else stand
                ending = double if chosen[lane] == DOUBLE else ending
                value[lane] = value[lane] if chosen[lane] == HIT else ending

            # After a double there may be more to choose.
            if double_links.shape[1] > 0:
                after_double[:] = 0.0
                _add_children(double_links, node, values, after_double)
                for lane in range(lanes):
                    value[lane] += after_double[lane] if chosen[lane] == DOUBLE else 0.0

            # Only an opening can be split or surrendered early.
            if node < len(opening_paths):
                for lane in range(lanes):
                    won = value[lane]
                    if chosen[lane] == SPLIT and node < splits.shape[1]:
                        won = splits[up, node, lane]
                    if actions[early_index[node, up], lane] == SURRENDER:
                        won = surrender
                    totals[up, lane] += opening_paths[node] * won


@kernel
def _add_children(links: Array, node: int, values: Array, total: Array) -> None:
    for card in range(links.shape[1]):
        if links[node, card] >= 0:
            child = values[links[node, card]]
            for lane in range(len(total)):
                total[lane] += child[lane]
