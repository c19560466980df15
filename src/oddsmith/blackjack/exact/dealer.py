"""The weight of each of the player's hands, and the value of standing on it.

A shoe of N cards holds n[c] copies of card c. The chance of drawing K cards in a given order, k[c] of
them copies of c, is a ratio of falling factorials (n)_k = n (n − 1) … (n − k + 1):

    P = Π over c of (n[c])_k[c]  /  (N)_K

With the player's cards and the dealer's taken together, the value of standing is the sum of P × pay over
the dealer's hands in `dealer_hands`. Busts are not listed there, so the sum is arranged as

    pay(bust) × P(no natural)  +  Σ over totals of  (pay(total) − pay(bust)) × P(total)

What a natural pays depends on the peek, so only its chance is found here.

A split asks for Σ over j of coefficient[j] × P with j more copies of the pair's card drawn. Those change
only that card's own factor and the divisor. So the sum over j is taken once, in a small table that is
read by the *shape* of the cards: how many there are, and how many are copies of the pair's card.

The player's hands lie side by side in vector lanes, in order of total. A total of the dealer's is
skipped when it pays the same as a bust in every lane, as most do against a strong hand.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.dealer_hands import (
    ANY_RESULT,
    EARLIER_COPIES,
    EMPTY_HALF,
    LARGE_CARDS,
    LAST_CARD,
    SHORTER_HALF,
    SMALL_CARDS,
    DealerHands,
    dealer_hands,
)
from oddsmith.blackjack.exact.graphs import Held
from oddsmith.blackjack.exact.hands import HandList
from oddsmith.blackjack.rulebook.dealer import DEALER_BUST, DEALER_NATURAL
from oddsmith.blackjack.rules import MAX_HANDS
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, add_product, aligned, as_mask, load, store
from oddsmith.core.protocol import Array

# The sums found for each node and up card.
SUMS = 3
WEIGHT = 0
NATURALS = 1  # the part of the weight in which the dealer has a natural
STANDING = 2  # the value of standing, over the rounds in which the dealer has no natural

_CARDS, _PAIR_COPIES = range(2)  # of a shape
_MOST_COEFFICIENTS = 2 * MAX_HANDS - 2


@compiled
class _Factors(NamedTuple):
    """The factors of P. In `left` and `falling` the pair's card has ones, since `by_shape` covers it."""

    pair_card: int
    removal: float  # what drawing a card takes from the shoe
    left: Array  # [card, copies drawn] n − k
    falling: Array  # [card, copies drawn] (n)_k
    by_shape: Array  # [copies of the pair's card, cards] that card's factor over the divisor
    shapes: Array  # [shape, _CARDS or _PAIR_COPIES] those that the dealer's hands have, shortest first
    shape_of: Array  # [dealer's hand]


@compiled
class _Lanes(NamedTuple):
    """Room to work on WIDTH of the player's hands, each in a lane of its own."""

    left: Array  # [card, lane] what the player's cards leave of it
    bust_pay: Array  # [1, lane]
    multiplier: Array  # [result, lane] the player's cards' factors; for a total, times its pay less a bust's
    by_shape: Array  # [shape of the dealer's hand, lane]
    halves: Array  # [half, lane] its cards' factors
    hands: Array  # [dealer's hand of one result, lane] all its factors
    sums: Array  # [sum, up, lane]


class Dealer:
    """For one shoe. Every count is divided by the shoe's size, so that long products stay in range."""

    def __init__(self, players: HandList, listed: HandList, counts: Array, removal: int) -> None:
        """`listed` has the dealer's hands. `counts[card]` is the shoe, and `removal` 1, or 0 for an infinite deck."""
        size = counts.sum()
        self.listed = listed
        self.hands = dealer_hands(listed)
        self.removal = removal / size

        most_cards = int(players.counts[-1].sum() + listed.counts[-1].sum()) + 3  # with room to spare
        drawn = np.arange(most_cards + _MOST_COEFFICIENTS) * removal
        self.left = np.maximum(counts[:, None] - drawn, 0) / size  # [card, copies drawn]
        self.falling = _products_before(self.left)

        shoe_left = 1 - drawn / size  # [cards drawn]
        reciprocals = np.divide(1, shoe_left, out=np.zeros_like(shoe_left), where=shoe_left > 0)
        self.plus_j = np.arange(most_cards)[:, None] + np.arange(_MOST_COEFFICIENTS)  # [k, j] k + j
        self.over_divisor = _products_before(reciprocals)[self.plus_j].T  # [j, cards] 1 / (N)_(K + j)

    def against(self, held: Held, pay: Array, pair_card: int, coefficients: Array) -> Array:
        """[sum, node, up], given `pay[rule hand, dealer's result]` and `coefficients[j]`."""
        factors = self._factors(pair_card, coefficients)
        lanes = self._new_lanes(pay.shape[1], len(factors.shapes))
        sums = np.zeros((SUMS, len(held.rule_hand), len(self.left)))
        _sum_over_dealer(self.hands, factors, held, pay, lanes, sums)
        return sums

    def _factors(self, pair_card: int, coefficients: Array) -> _Factors:
        js = len(coefficients)
        pair_falling = self.falling[pair_card, self.plus_j[:, :js]]  # [copies, j] (n)_(k + j)
        by_shape = (pair_falling * coefficients) @ self.over_divisor[:js]

        left = self.left.copy()
        falling = self.falling.copy()
        left[pair_card] = falling[pair_card] = 1
        shapes, shape_of = _shapes(self.listed, pair_card)
        return _Factors(pair_card, self.removal, left, falling, by_shape, shapes, shape_of)

    def _new_lanes(self, results: int, shapes: int) -> _Lanes:
        cards = len(self.left)
        rows = (cards, 1, results, shapes, len(self.hands.halves), self.hands.most_hands, SUMS * cards)
        left, bust_pay, multiplier, by_shape, halves, hands, sums = _aligned_blocks(rows)
        sums = sums.reshape(SUMS, cards, WIDTH)
        return _Lanes(left, bust_pay, multiplier, by_shape, halves, hands, sums)


def _aligned_blocks(rows: tuple[int, ...]) -> list[Array]:
    """Zeros [row, lane] of each height. They are cut from one array, which is quicker than making each."""
    space = aligned((sum(rows), WIDTH))
    blocks = []
    start = 0
    for height in rows:
        blocks.append(space[start : start + height])
        start += height
    return blocks


def _products_before(factors: Array) -> Array:
    """Along the last axis, the product of the factors before each."""
    products = np.ones_like(factors)
    np.cumprod(factors[..., :-1], axis=-1, out=products[..., 1:])
    return products


@lru_cache(maxsize=128)
def _shapes(listed: HandList, pair_card: int) -> tuple[Array, Array]:
    """`_Factors.shapes` and `_Factors.shape_of`."""
    counts = dealer_hands(listed).counts
    cards = counts.sum(axis=1)
    base = cards.max() + 1  # a shape is written as two digits in this base, since numbers sort faster than rows
    distinct, shape_of = np.unique(cards * base + counts[:, pair_card], return_inverse=True)
    shapes = np.stack(np.divmod(distinct, base), axis=1)
    return shapes.astype(np.uint32), shape_of.astype(np.uint32)


@kernel
def _sum_over_dealer(dealer: DealerHands, factors: _Factors, held: Held, pay: Array, lanes: _Lanes, out: Array) -> None:
    """Fill `out[sum, node, up]`. A constant goes through `signed`, or `_add_result` would be compiled for each."""
    halves, sums = lanes.halves, lanes.sums
    halves[EMPTY_HALF] = 1.0
    for start in range(0, len(held.order), WIDTH):
        nodes = held.order[start : start + WIDTH]
        for lane in range(len(nodes)):
            _fill_lane(factors, held.counts[nodes[lane]], pay[held.rule_hand[nodes[lane]]], lanes, lane)

        # A half's product is a shorter half's, times what is left of its last card.
        for half in range(EMPTY_HALF + 1, len(halves)):
            card = dealer.halves[half, LAST_CARD]
            drawn = 0.0 if card == factors.pair_card else dealer.halves[half, EARLIER_COPIES] * factors.removal
            shorter = load(halves, (dealer.halves[half, SHORTER_HALF], 0))
            store(halves, (half, 0), shorter * (load(lanes.left, (card, 0)) - drawn))

        # The dealer's results, but for a bust.
        _add_result(dealer, factors, lanes, signed(DEALER_NATURAL), signed(NATURALS))
        _add_result(dealer, factors, lanes, signed(ANY_RESULT), signed(WEIGHT))
        for total in range(DEALER_NATURAL + 1, len(lanes.multiplier)):
            if as_mask(load(lanes.multiplier, (total, 0))):  # in some lane it pays otherwise than a bust
                _add_result(dealer, factors, lanes, total, signed(STANDING))

        # Add pay(bust) × P(no natural), hand the sums over, and clear them.
        for up in range(sums.shape[1]):
            naturals = load(sums, (NATURALS, up, 0))
            as_if_bust = load(lanes.bust_pay, (0, 0)) * (load(sums, (WEIGHT, up, 0)) - naturals)
            store(sums, (STANDING, up, 0), load(sums, (STANDING, up, 0)) + as_if_bust)
            zeros = 0.0 * as_if_bust
            for which in range(SUMS):
                for lane in range(len(nodes)):
                    out[which, nodes[lane], up] = sums[which, up, lane]
                store(sums, (which, up, 0), zeros)


@kernel
def _fill_lane(factors: _Factors, counts: Array, pay: Array, lanes: _Lanes, lane: int) -> None:
    """Take one of the player's hands out of the shoe. It has `counts[card]`, and wins `pay[dealer's result]`."""
    product = 1.0
    cards = np.uint32(0)
    for card in range(len(counts)):
        lanes.left[card, lane] = factors.left[card, counts[card]]
        product *= factors.falling[card, counts[card]]
        cards = np.uint32(cards + counts[card])

    shapes = factors.shapes
    after_player = factors.by_shape[counts[factors.pair_card] :, cards:]
    for shape in range(len(shapes)):
        lanes.by_shape[shape, lane] = after_player[shapes[shape, _PAIR_COPIES], shapes[shape, _CARDS]]

    lanes.bust_pay[0, lane] = pay[DEALER_BUST]
    lanes.multiplier[ANY_RESULT, lane] = product
    lanes.multiplier[DEALER_NATURAL, lane] = product
    for total in range(DEALER_NATURAL + 1, len(pay)):
        lanes.multiplier[total, lane] = product * (pay[total] - pay[DEALER_BUST])


@outlined_kernel
def _add_result(dealer: DealerHands, factors: _Factors, lanes: _Lanes, result: int, into: int) -> None:
    """Add one result's terms to the sum `into`. No loop branches, and each running sum stays in registers."""
    first = dealer.first_hand[result]
    for hand in range(unsigned(first), unsigned(dealer.first_hand[result + 1])):
        small = load(lanes.halves, (dealer.hands[hand, SMALL_CARDS], 0))
        large = load(lanes.halves, (dealer.hands[hand, LARGE_CARDS], 0))
        of_shape = load(lanes.by_shape, (factors.shape_of[hand], 0))
        store(lanes.hands, (signed(hand) - first, 0), small * large * of_shape)

    multiplier = load(lanes.multiplier, (result, 0))
    ups = lanes.sums.shape[1]
    for up in range(ups):
        group = result * ups + up
        chance = 0.0 * multiplier  # a vector of zeros
        for term in range(unsigned(dealer.first_term[group]), unsigned(dealer.first_term[group + 1])):
            chance = add_product(chance, dealer.orderings[term], load(lanes.hands, (dealer.term_hand[term], 0)))
        store(lanes.sums, (into, up, 0), add_product(load(lanes.sums, (into, up, 0)), multiplier, chance))
