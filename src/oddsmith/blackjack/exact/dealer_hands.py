"""The hands that the dealer must draw to, listed once for each set of rules in the form that `dealer` goes through.

A card either leaves the dealer to draw again, or ends the hand with a *result*. Only the first kind of card leads to
another listed hand. The second kind is told by the rule hand alone, so finished hands need no list.

`dealer` keeps the factor of a split pair's card apart from the others, so there is a listing for each such card.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.constants import NONE
from oddsmith.blackjack.exact.hands import NO_CARDS, HandList
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL, DRAWS
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

HAND = np.dtype(
    [
        ("ups", "i8"),  # mask of the up cards that it can begin with
        ("rule_hand", "u4"),  # its row of `totals`
        ("kind", "u4"),  # of its shape
        ("kind_with_other", "u4"),  # the same with one more card that is not the pair's
        ("kind_with_pair", "u4"),  # and with one more of the pair's card
        ("total_with_pair", "u4"),  # the result that the pair's card ends it on, or DRAWS unless that is a total
        ("first_draw", "u4"),  # its part of `draws`
        ("end_draw", "u4"),
        ("first_repeat", "u4"),  # its part of `repeats`
        ("end_repeat", "u4"),
    ],
    align=True,
)
# A card that a hand may take. `copies` is how many of it the hand holds already, or 0 for the pair's card.
STEP = np.dtype([("copies", "f8"), ("card", "u4"), ("leads_to", "u4")], align=True)


@compiled
class DealerHands(NamedTuple):
    """Each hand comes after all that it can become, so the up cards alone are the last, in their own order."""

    hands: Array  # [hand] HAND
    draws: Array  # STEP that leads to another hand
    repeats: Array  # STEP that leads to a total, with a card that the hand holds already
    naturals: Array  # [up card, hole card] the kind of their shape if they make a natural, or else NONE
    totals: Array  # [rule hand, card] the result that it leads to, or DRAWS if that is no total or the card the pair's
    shapes: Array  # [kind]


@lru_cache(maxsize=128)
def dealer_hands(listed: HandList, pair_card: int, pair_copy: int) -> DealerHands:
    """From the list of all that the dealer can hold. Each card adds 1 to a shape, and the pair's `pair_copy` more."""
    tables = listed.tables
    is_pairs = np.arange(len(listed.card_keys)) == pair_card  # [card]
    card_shapes = 1 + pair_copy * is_pairs  # [card]
    kept = _drawing_hands(listed)
    counts = listed.counts[kept]  # [hand, card]
    copies = np.where(is_pairs, 0, counts)

    rule_hands, rule_hand = np.unique(listed.rule_hand[kept], return_inverse=True)
    results = tables.dealer[listed.add[rule_hands]]  # [rule hand, card]
    totals = np.where(results > DEALER_NATURAL, results, DRAWS)
    totals_of_others = np.where(is_pairs, DRAWS, totals)

    place_of = np.full(len(listed.keys) + 1, NONE)  # the spare entry sends NONE to NONE
    place_of[kept] = np.arange(len(kept))
    children = place_of[listed.links[kept]]  # [hand, card]
    draws_again = children != NONE
    repeats = (totals_of_others[rule_hand] != DRAWS) & (copies > 0)

    shape = counts @ card_shapes  # [hand]
    shapes, kinds = np.unique([shape, shape + 1, shape + 1 + pair_copy], return_inverse=True)

    hands = np.zeros(len(kept), HAND)
    hands["ups"] = _up_cards(listed)[kept]
    hands["rule_hand"] = rule_hand
    hands["kind"], hands["kind_with_other"], hands["kind_with_pair"] = kinds.reshape(3, -1)
    hands["total_with_pair"] = totals[rule_hand, pair_card]
    hands["first_draw"], hands["end_draw"] = _parts(draws_again)
    hands["first_repeat"], hands["end_repeat"] = _parts(repeats)

    up_cards = hands[-len(is_pairs) :, None]
    kind_of_two = np.where(is_pairs, up_cards["kind_with_pair"], up_cards["kind_with_other"]).astype(np.int64)
    is_natural = results[up_cards["rule_hand"].ravel()] == DEALER_NATURAL
    return DealerHands(
        hands=hands,
        draws=_steps(draws_again, copies, children),
        repeats=_steps(repeats, copies, totals[rule_hand]),
        naturals=np.where(is_natural, kind_of_two, NONE),
        totals=totals_of_others.astype(np.uint32),
        shapes=shapes.astype(np.uint32),
    )


def _drawing_hands(listed: HandList) -> Array:
    """Their numbers in the list, in the order of `DealerHands`."""
    must_draw = listed.tables.dealer[listed.rule_hand] == DRAWS
    longer = np.flatnonzero(must_draw & (listed.counts.sum(axis=1) > 1))
    return np.append(longer[::-1], listed.links[NO_CARDS])


@lru_cache(maxsize=8)
def _up_cards(listed: HandList) -> Array:
    """[listed hand] a mask of those that it can begin with. Each hand passes its own on to its children."""
    sizes = listed.counts.sum(axis=1)
    ups = np.zeros(len(sizes), np.int64)
    ups[listed.links[NO_CARDS]] = 1 << np.arange(len(listed.card_keys))
    for size in range(1, sizes[-1]):
        parents = np.flatnonzero(sizes == size)
        for children in listed.links[parents].T:  # one card at a time, so that no child occurs twice
            survives = children != NONE
            ups[children[survives]] |= ups[parents[survives]]
    return ups


def _steps(is_step: Array, copies: Array, leads_to: Array) -> Array:
    """A STEP wherever `is_step[hand, card]`, in order of hand."""
    hand, card = np.nonzero(is_step)
    steps = np.zeros(len(hand), STEP)
    steps["copies"] = copies[hand, card]
    steps["card"] = card
    steps["leads_to"] = leads_to[hand, card]
    return steps


def _parts(is_step: Array) -> tuple[Array, Array]:
    """[hand] where its steps begin, and where they end."""
    lengths = is_step.sum(axis=1)
    ends = np.cumsum(lengths)
    return ends - lengths, ends
