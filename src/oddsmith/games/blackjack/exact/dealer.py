"""The odds of the dealer's results, for many sets of removed cards at once.

Every ordering of a finished hand is equally likely, so its probability is one product times the
number of legal orderings. The products share prefixes and serve all up cards. A bust is whatever
probability is left over, so bust hands are never listed.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.core.kernels import compiled, kernel
from oddsmith.core.protocol import Array
from oddsmith.games.blackjack.exact.hands import HandList
from oddsmith.games.blackjack.tables import DEALER_BUST, DEALER_NATURAL, DRAWS

ANY = DRAWS  # the dealer never ends on DRAWS, so that column holds the sum of the others
LANES = 64  # removed sets worked on side by side: enough to vectorise, few enough for the L1 cache


@compiled
class DealerTree(NamedTuple):
    """The finished hands, as a prefix tree of their sorted cards in depth-first order."""

    steps: Array  # [node, 4] depth, card value, earlier copies of that value, end of its terms
    cells: Array  # [term] result * values + up card
    orderings: Array  # [term]


def dealer_odds(hands: HandList, shoe: Array, removal: int, removed: Array) -> Array:
    """[set, result, up]: the probability of drawing a set of cards in one given order, then that up
    card, and of the dealer's ending on that result."""
    tree = _tree(hands)
    values, results = len(shoe), hands.tables.pay.shape[-1]
    depth = int(tree.steps[:, 0].max(initial=0)) + 1
    odds = np.empty((len(removed), results, values))
    scratch = (np.zeros((rows, LANES)) for rows in (values, depth, depth + 1, results * values))
    _fill(tree, shoe.astype(float), float(removal), removed, odds, *scratch)
    return odds


@lru_cache(maxsize=8)
def _tree(hands: HandList) -> DealerTree:
    values = hands.counts.shape[1]
    result = hands.tables.dealer[hands.state]
    sizes = hands.counts.sum(axis=1)
    orderings = np.zeros((len(sizes), values))
    ups = np.flatnonzero(hands.links[0] >= 0)
    orderings[hands.links[0, ups], ups] = 1
    for size in range(1, sizes[-1]):
        drawing = np.flatnonzero((sizes == size) & (result == DRAWS))
        for children in hands.links[drawing].T:
            orderings[children[children >= 0]] += orderings[drawing[children >= 0]]

    finished = np.flatnonzero((result != DRAWS) & orderings.any(axis=1))
    order = np.roll(np.arange(values), 1)  # small cards first, the ace among them, share the most
    sorted_cards = [tuple(np.repeat(np.arange(values), row).tolist()) for row in hands.counts[finished][:, order]]
    steps: list[list[int]] = []
    cells: list[int] = []
    weights: list[float] = []
    previous: tuple[int, ...] = ()
    for cards, hand in sorted(zip(sorted_cards, finished.tolist(), strict=True)):
        for depth, card in enumerate(cards):
            if cards[: depth + 1] != previous[: depth + 1]:
                steps.append([depth, order[card], cards[:depth].count(card), len(cells)])
        for up, ways in enumerate(orderings[hand].tolist()):
            if ways:
                cells.append(int(result[hand]) * values + up)
                weights.append(ways)
        steps[-1][3], previous = len(cells), cards
    return DealerTree(np.array(steps, np.uint32).reshape(-1, 4), np.array(cells, np.uint32), np.array(weights))


@kernel
def _fill(
    tree: DealerTree,
    shoe: Array,
    removal: float,
    removed: Array,
    odds: Array,
    left: Array,  # [value, lane] cards left
    inverse: Array,  # [depth, lane] one over the number of cards left after so many more
    product: Array,  # [depth, lane] along the current path of the tree
    sums: Array,  # [cell, lane]
) -> None:
    sets, results, values = odds.shape
    width, cards = product.shape[1], shoe.sum()
    for first in range(0, sets, width):
        lanes = min(width, sets - first)
        for lane in range(lanes):
            chance, remaining = 1.0, cards
            for value in range(values):
                count = shoe[value]
                for _ in range(removed[first + lane, value]):
                    chance *= count / remaining if count > 0 else 0.0
                    count, remaining = count - removal, remaining - removal
                left[value, lane] = count
            product[0, lane] = chance
            for depth in range(len(inverse)):
                inverse[depth, lane] = 1 / remaining if remaining > 0 else 0.0
                remaining -= removal

        sums[:] = 0.0
        term = 0
        for node in range(len(tree.steps)):
            depth, value, gone = tree.steps[node, 0], tree.steps[node, 1], tree.steps[node, 2] * removal
            below, row, count, share = product[depth], product[depth + 1], left[value], inverse[depth]
            for lane in range(width):
                row[lane] = below[lane] * (count[lane] - gone) * share[lane]
            while term < tree.steps[node, 3]:
                cell, ways = sums[tree.cells[term]], tree.orderings[term]
                for lane in range(width):
                    cell[lane] += ways * row[lane]
                term += 1

        for lane in range(lanes):
            out = odds[first + lane]
            for up in range(values):
                out[ANY, up] = bust = product[0, lane] * left[up, lane] * inverse[0, lane]
                for result in range(DEALER_NATURAL, results):
                    out[result, up] = sums[result * values + up, lane]
                    bust -= out[result, up]
                out[DEALER_BUST, up] = bust
