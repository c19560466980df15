"""The dealer's finished hands, listed once for each set of rules in the form that `dealer` sums over.

Every ordering of a hand's cards is equally likely, so

    P(up card, result) = Σ over hands with that result of  orderings(hand, up card) × P(one ordering)

where `orderings` counts those that start with the up card and in which the dealer does not stop sooner.
Each summand is called a *term*. No bust is listed: a bust is whatever probability is left over.

P(one ordering) is a product with a factor for each card. Many hands share their small cards, or their
large ones, so each is cut into those two *halves*, and a half's product is worked out only once.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.constants import NONE
from oddsmith.blackjack.exact.hands import NO_CARDS, HandList
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL, DRAWS
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

# The dealer never ends on DRAWS. The up card alone is listed under that result, and its chance is that of any result.
ANY_RESULT = DRAWS

EMPTY_HALF = 0
SMALL_CARDS, LARGE_CARDS = range(2)  # a hand's halves
SHORTER_HALF, LAST_CARD, EARLIER_COPIES = range(3)  # a half is a shorter one and one more copy of some card


@compiled
class DealerHands(NamedTuple):
    """Hands are in order of result, and terms in order of result and up card. A `first_…` ends with their number."""

    halves: Array  # [half, SHORTER_HALF or LAST_CARD or EARLIER_COPIES]
    hands: Array  # [hand, SMALL_CARDS or LARGE_CARDS] half
    counts: Array  # [hand, card] the copies that it holds
    first_hand: Array  # [result]
    most_hands: int  # of any one result
    term_hand: Array  # [term] counted from its result's first hand
    orderings: Array  # [term]
    first_term: Array  # [result * ups + up]


@lru_cache(maxsize=8)
def dealer_hands(listed: HandList) -> DealerHands:
    """From the list of all that the dealer can hold."""
    ups = len(listed.card_keys)
    results = listed.tables.pay.shape[-1]
    orderings = _count_orderings(listed)
    result = listed.tables.dealer[listed.rule_hand].astype(np.int64)

    stands = result >= DEALER_NATURAL
    up_card_alone = listed.counts.sum(axis=1) == 1
    kept = np.flatnonzero(orderings.any(axis=1) & (stands | up_card_alone))
    kept = kept[np.argsort(result[kept], kind="stable")]
    counts, result, orderings = listed.counts[kept], result[kept], orderings[kept]
    first_hand = np.searchsorted(result, np.arange(results + 1))

    hand, up = np.nonzero(orderings)  # one of each for a term
    group = result[hand] * ups + up
    by_group = np.argsort(group, kind="stable")
    hand, up, group = hand[by_group], up[by_group], group[by_group]

    halves, hands = _cut_in_halves(counts, listed.card_keys)
    return DealerHands(
        halves=halves,
        hands=hands,
        counts=counts,
        first_hand=first_hand,
        most_hands=int(np.diff(first_hand).max()),
        term_hand=(hand - first_hand[result[hand]]).astype(np.uint32),
        orderings=orderings[hand, up],
        first_term=np.searchsorted(group, np.arange(results * ups + 1)),
    )


def _count_orderings(listed: HandList) -> Array:
    """[hand, up] in how many orders the dealer comes to hold it. Each hand passes its count on to its children."""
    sizes = listed.counts.sum(axis=1)
    must_draw = listed.tables.dealer[listed.rule_hand] == DRAWS
    orderings = np.zeros(listed.counts.shape)
    ups = np.flatnonzero(listed.links[NO_CARDS] != NONE)
    orderings[listed.links[NO_CARDS, ups], ups] = 1
    for size in range(1, sizes[-1]):
        drawing = np.flatnonzero((sizes == size) & must_draw)
        for children in listed.links[drawing].T:  # one card at a time, so that no child occurs twice
            survives = children != NONE
            orderings[children[survives]] += orderings[drawing[survives]]
    return orderings


def _cut_in_halves(counts: Array, card_keys: Array) -> tuple[Array, Array]:
    """`DealerHands.halves` and `DealerHands.hands`."""
    halves = [(0, 0, 0)]  # the empty half's row is never read
    numbers = {(0,) * len(card_keys): EMPTY_HALF}

    def number_of(half: tuple[int, ...]) -> int:
        """Given its copies of each card. A new half is listed after the shorter one that it is built from."""
        if half not in numbers:
            last_card = max(card for card, copies in enumerate(half) if copies)
            shorter = list(half)
            shorter[last_card] -= 1
            halves.append((number_of(tuple(shorter)), last_card, shorter[last_card]))
            numbers[half] = len(halves) - 1
        return numbers[half]

    is_small = _small_cards(counts, card_keys)
    small = [number_of(tuple(half)) for half in np.where(is_small, counts, 0).tolist()]
    large = [number_of(tuple(half)) for half in np.where(is_small, 0, counts).tolist()]
    return np.array(halves, np.uint32), np.stack([small, large], axis=1).astype(np.uint32)


def _small_cards(counts: Array, card_keys: Array) -> Array:
    """[card] whether it counts as small. The line is drawn where it leaves the fewest distinct halves."""
    cards = np.arange(len(card_keys))
    rising = np.roll(cards, 1)  # the ace is the last card, but the smallest

    def distinct_halves(in_half: Array) -> int:
        keys = counts.astype(np.uint64) @ np.where(in_half, card_keys, np.uint64(0))
        return len(np.unique(keys))

    candidates = [np.isin(cards, rising[:cut]) for cut in range(len(cards))]
    return min(candidates, key=lambda is_small: distinct_halves(is_small) + distinct_halves(~is_small))
