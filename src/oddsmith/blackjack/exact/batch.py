"""The exact values of many charts at once, side by side in vector lanes.

This goes forward from the openings, as `strategies` does to count paths, and adds up paths × immediate value on the
way. Most charts stand on most hands, so a node that no chart in the lanes reaches is skipped.

A chart's value is the sum of its columns' values, one for each up card. Charts that are bred from each other share most
of their columns, so each different column is valued once.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.weights import WeightedGraph, WeightedHands
from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.compiling.vectors import WIDTH, Vector, aligned, as_mask, load, load_row, store, store_row, where
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array


@compiled
class _Graph(NamedTuple):
    """What the kernel reads of a `WeightedGraph`."""

    links: Array  # [node, card]
    double_links: Array  # [node, card]
    table_index: Array  # [node, up]
    early_index: Array  # [opening, up]
    immediate: Array  # [node, action, up]


@compiled
class _Charts(NamedTuple):
    """A *block* has WIDTH columns for each up card. The last table index is a spare one, for a node with no choice."""

    actions: Array  # [block, table index, lane]
    taken: Array  # [block, table index] mask of the actions that some lane takes
    won: Array  # [block, up, lane] the values so far
    paths: Array  # [node, lane] room for one block under one up card
    reached: Array  # [node] whether its row of `paths` is in use


def chart_values(weighted: WeightedHands, actions: Array) -> Array:
    """[chart] its value. `actions[chart, table index]` must resplit whenever they split, as a chart does."""
    unsplit = weighted.unsplit
    columns, place = _distinct_columns(actions, weighted.ups)
    charts = _in_blocks(columns, most_nodes=len(unsplit.weight), ups=weighted.ups)
    blocks = len(charts.won)

    is_used = np.arange(blocks * WIDTH) <= place.max(axis=1)[:, None]  # [up, place]
    by_block = is_used.reshape(weighted.ups, blocks, WIDTH).transpose(1, 0, 2)  # [block, up, lane]
    entering = np.ascontiguousarray(by_block, float)
    splitting = _play(unsplit, charts, entering)
    for pair in weighted.possible_pairs:
        splits = splitting[pair.node] / unsplit.opening_paths[pair.node]  # a split's weights are for all its paths
        if splits.any():
            for hands in weighted.weigh_split(pair, weighted.always_resplit):
                _play(hands, charts, splits)

    won = charts.won.transpose(1, 0, 2).reshape(weighted.ups, -1)  # [up, place]
    peeked = unsplit.total(weighted.peeked).sum()
    return np.take_along_axis(won, place, axis=1).sum(axis=0) + peeked


def _distinct_columns(actions: Array, ups: int) -> tuple[Array, Array]:
    """The charts' different columns as [place, table index], and [up, chart] the place of each chart's own."""
    by_up = actions.astype(np.uint8).reshape(len(actions), -1, ups).transpose(2, 0, 1).copy()  # [up, chart, row]
    columns = np.full(by_up.shape, STAND, np.uint8)
    place = np.zeros((ups, len(actions)), np.int64)
    for up, rows in enumerate(by_up):
        as_bytes = rows.view(f"V{rows.shape[1]}").ravel()
        _, first_chart, place[up] = np.unique(as_bytes, return_index=True, return_inverse=True)
        columns[up, : len(first_chart)] = rows[first_chart]
    places = place.max() + 1
    return columns[:, :places].transpose(1, 2, 0).reshape(places, -1), place


def _in_blocks(columns: Array, most_nodes: int, ups: int) -> _Charts:
    places, indices = columns.shape
    blocks = math.ceil(places / WIDTH)
    padded = np.full((blocks * WIDTH, indices + 1), STAND, np.uint8)
    padded[:places, :indices] = columns
    by_block = padded.reshape(blocks, WIDTH, -1)
    return _Charts(
        actions=by_block.transpose(0, 2, 1).copy(),
        taken=np.bitwise_or.reduce(np.uint8(1) << by_block, axis=1),
        won=np.zeros((blocks, ups, WIDTH)),
        paths=aligned((most_nodes, WIDTH)),
        reached=np.zeros(most_nodes, bool),
    )


def _play(hands: WeightedGraph, charts: _Charts, entering: Array) -> Array:
    """Add a graph's value to `won`. The share `entering[block, up, lane]` of its opening paths is played.

    Returns [opening, block, up, lane] the paths that go on to a split.
    """
    graph = hands.graph
    if len(hands.weight) > len(charts.reached):  # a split may have hands and wagers that the unsplit round lacks
        charts = charts._replace(paths=aligned((len(hands.weight), WIDTH)), reached=np.zeros(len(hands.weight), bool))
    arrays = _Graph(graph.links, graph.double_links, graph.index, graph.early_index, hands.immediate)
    splitting = np.zeros((graph.openings, *entering.shape))
    _play_blocks(arrays, charts, hands.opening_paths, entering, splitting)
    return splitting


@kernel
def _play_blocks(graph: _Graph, charts: _Charts, opening_paths: Array, entering: Array, splitting: Array) -> None:
    for up in range(entering.shape[1]):  # first, so that its part of the graph stays in the cache for every block
        for block in range(len(charts.won)):
            share = load(entering, (block, up, 0))
            if not as_mask(share):
                continue
            won = load(charts.won, (block, up, 0))

            # Early surrender is decided first, and the plays have the paths that it leaves.
            for opening in range(len(opening_paths)):
                paths = opening_paths[opening] * share
                if graph.early_index[opening, up] >= 0:
                    early = load(charts.actions, (block, graph.early_index[opening, up], 0))
                    giving_up = where(early == SURRENDER, paths, 0.0 * paths)
                    won = won + giving_up * graph.immediate[opening, SURRENDER, up]
                    paths = paths - giving_up
                store_row(charts.paths, opening, paths)
                charts.reached[opening] = True

            for node in range(len(graph.links)):
                if charts.reached[node]:
                    won = won + _play_node(graph, charts, block, up, node, splitting)
                    charts.reached[node] = False
            store(charts.won, (block, up, 0), won)


@kernel
def _play_node(graph: _Graph, charts: _Charts, block: int, up: int, node: int, splitting: Array) -> Vector:
    """Send each lane's paths the way that its chart goes. Returns what they win at once."""
    index = graph.table_index[node, up]
    if index < 0:
        index = charts.actions.shape[1] - 1
    chosen = load(charts.actions, (block, index, 0))
    paths = load_row(charts.paths, node)
    won = none = 0.0 * paths

    actions = charts.taken[block, index]
    while actions:
        action = first_of(actions)
        actions = without_first(actions)
        taking = where(chosen == action, paths, none)
        won = won + taking * graph.immediate[node, action, up]
        if action == SPLIT and node < len(splitting):
            store(splitting, (node, block, up, 0), taking)
        elif action in (HIT, DOUBLE) and as_mask(taking):
            _pass_on(graph.links if action == HIT else graph.double_links, node, taking, charts)
    return won


@kernel
def _pass_on(links: Array, node: int, paths: Vector, charts: _Charts) -> None:
    for card in range(links.shape[1]):
        if links[node, card] < 0:
            continue
        child = unsigned(links[node, card])
        if charts.reached[child]:
            store_row(charts.paths, child, load_row(charts.paths, child) + paths)
        else:
            store_row(charts.paths, child, paths)
            charts.reached[child] = True
