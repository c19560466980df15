"""The dealer's finished hands, listed once for each set of rules in the form that `dealer` sums over.

Every ordering of a hand's cards is equally likely, so its probability is one product times the number
of legal orderings. Many hands share their small cards, or their large ones, so each is listed as two
*halves* whose products are worked out once. A bust is whatever probability is left over.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.hands import HandList
from oddsmith.blackjack.tables import DEALER_NATURAL, DRAWS
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

ANY = DRAWS  # the dealer never ends on DRAWS, so that result stands for the up card alone


@compiled
class DealerHands(NamedTuple):
    halves: Array  # [half, 3] a shorter half, the value added to it, and its earlier copies of that value
    hands: Array  # [hand, 2] its halves; hands are in order of result
    counts: Array  # [hand, value]
    first_hand: Array  # [result + 1]
    most: int  # hands of any one result
    terms: Array  # [term] a hand, counted from its result's first; terms are in order of result and up card
    orderings: Array  # [term] that start with the up card
    first_term: Array  # [result * values + up card + 1]


@lru_cache(maxsize=8)
def dealer_hands(listed: HandList) -> DealerHands:
    values, results = listed.counts.shape[1], listed.tables.pay.shape[-1]
    orderings, result = _orderings(listed), listed.tables.dealer[listed.state].astype(np.int64)
    finished = np.flatnonzero(orderings.any(axis=1) & ((result >= DEALER_NATURAL) | (listed.counts.sum(axis=1) == 1)))
    finished = finished[np.argsort(result[finished], kind="stable")]
    counts, result = listed.counts[finished], result[finished]
    first_hand = np.searchsorted(result, np.arange(results + 1))
    hand, up = np.nonzero(orderings[finished])
    order = np.argsort(cells := result[hand] * values + up, kind="stable")
    hand, up = hand[order], up[order]
    return DealerHands(
        *_halves(counts, listed.card_keys),
        counts=counts,
        first_hand=first_hand,
        most=int(np.diff(first_hand).max()),
        terms=(hand - first_hand[result[hand]]).astype(np.uint32),
        orderings=orderings[finished[hand], up],
        first_term=np.searchsorted(cells[order], np.arange(results * values + 1)),
    )


def _orderings(listed: HandList) -> Array:
    """[hand, up card] in how many orders the dealer comes to hold it."""
    sizes, draws = listed.counts.sum(axis=1), listed.tables.dealer[listed.state] == DRAWS
    orderings, ups = np.zeros(listed.counts.shape), np.flatnonzero(listed.links[0] >= 0)
    orderings[listed.links[0, ups], ups] = 1
    for size in range(1, sizes[-1]):
        drawing = np.flatnonzero((sizes == size) & draws)
        for children in listed.links[drawing].T:
            orderings[children[children >= 0]] += orderings[drawing[children >= 0]]
    return orderings


def _halves(counts: Array, keys: Array) -> tuple[Array, Array]:
    """The values are cut where that leaves the fewest distinct halves."""
    rising = np.roll(np.arange(counts.shape[1]), 1)  # the ace is the smallest
    sides = [np.isin(np.arange(len(rising)), rising[:cut]) for cut in range(len(rising))]
    small = min(
        sides, key=lambda side: sum(len(np.unique(counts.astype(np.uint64) @ (keys * s))) for s in (side, ~side))
    )
    numbers, halves = {(0,) * len(rising): 0}, [(0, 0, 0)]

    def number(half: tuple[int, ...]) -> int:
        if half not in numbers:
            value = max(value for value, copies in enumerate(half) if copies)
            halves.append((number((*half[:value], half[value] - 1, *half[value + 1 :])), value, half[value] - 1))
            numbers[half] = len(halves) - 1
        return numbers[half]

    hands = [[number(tuple(half)) for half in (counts * side).tolist()] for side in (small, ~small)]
    return np.array(halves, np.uint32), np.array(hands, np.uint32).T.copy()
