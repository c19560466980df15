"""The exact values of many charts at once, side by side in vector lanes."""

import numpy as np

from oddsmith.blackjack.exact.weights import Piece, WeightedHands
from oddsmith.blackjack.tables import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.protocol import Array

LANES = 32


def chart_values(weighted: WeightedHands, actions: Array) -> Array:
    """`actions[chart, table index]` must resplit whenever they split, as a chart does."""
    main, ups, count = weighted.main, len(weighted.counts), len(actions)
    padded = np.zeros((-(-count // LANES) * LANES, actions.shape[1] + 1))  # index -1, no choice, stands
    padded[:count, :-1] = actions
    values = []
    for block in np.split(padded, len(padded) // LANES):
        lanes, splits = block.T.copy(), np.zeros((ups, len(main.starts), LANES))
        for pair in weighted.pairs:
            if main.starts[pair.node] and (lanes[main.layout.index[pair.node]] == SPLIT).any():
                for piece in weighted.split(pair, np.ones(ups)):
                    splits[:, pair.node] += _totals(piece, lanes, splits[:, :0].copy()) / main.starts[pair.node]
        values.append(_totals(main, lanes, splits).sum(axis=0))
    return np.concatenate(values)[:count] + (main.starts @ weighted.peeked[: len(main.starts)]).sum()


def _totals(piece: Piece, lanes: Array, splits: Array) -> Array:
    nodes, (size, ups) = piece.layout, piece.mass.shape
    totals = np.zeros((ups, LANES))
    scratch = np.empty((size, LANES))
    _back_up(nodes.links, nodes.index, nodes.early_index, piece.worth, piece.starts, lanes, splits, scratch, totals)
    return totals


@kernel
def _back_up(
    links: Array,
    index: Array,
    early: Array,
    worth: Array,
    starts: Array,
    actions: Array,  # [table index, lane]
    splits: Array,  # [up, opening, lane]; no openings for a split hand
    values: Array,  # [node, lane]
    totals: Array,  # [up, lane]
) -> None:
    width = values.shape[1]
    for up in range(len(totals)):
        for node in range(len(values) - 1, -1, -1):
            row, chosen = values[node], actions[index[node, up]]
            stand, double, surrender = worth[node, STAND, up], worth[node, DOUBLE, up], worth[node, SURRENDER, up]
            row[:] = worth[node, HIT, up]
            for card in range(links.shape[1]):
                if links[node, card] >= 0:
                    child = values[links[node, card]]
                    for lane in range(width):
                        row[lane] += child[lane]
            for lane in range(width):
                other = double if chosen[lane] == DOUBLE else surrender if chosen[lane] == SURRENDER else stand
                row[lane] = row[lane] if chosen[lane] == HIT else other
            if node < len(starts):
                for lane in range(width):
                    won = splits[up, node, lane] if chosen[lane] == SPLIT and node < splits.shape[1] else row[lane]
                    totals[up, lane] += starts[node] * (
                        surrender if actions[early[node, up], lane] == SURRENDER else won
                    )
