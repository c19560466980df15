"""What standing is worth against the dealer, for many of the player's hands at once.

The chance of some cards in a given order is a falling factorial for each value, over one for the whole
shoe. A split needs a weighted sum of such chances with more and more pair cards gone, but those change
only the pair's own factor and the divisor. So that sum is a small table, and the rest is done once.

The player's hands lie side by side in vector lanes, in order of total. A result of the dealer's is
skipped when it pays the same as a bust in every lane, as most do against a strong hand.
"""

from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.dealer_hands import ANY, DealerHands, dealer_hands
from oddsmith.blackjack.exact.hands import HandList
from oddsmith.blackjack.rules import MAX_HANDS
from oddsmith.blackjack.tables import DEALER_BUST, DEALER_NATURAL
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, add_product, aligned, as_mask, load, store
from oddsmith.core.protocol import Array

# What is summed, each weighted by the chance of the player's cards and the up card. A split's first hand
# and those that it added are told apart only against a natural.
FIRST_NATURAL, ADDED_NATURAL, MASS, PLAIN = range(4)  # PLAIN: what standing wins when the dealer has no natural
_BOTH = 2  # after the first and the added
_SHORT = 5  # the most shapes of one or two cards, among which is a natural's
MOST_GONE = 2 * MAX_HANDS - 2  # cases of pair cards out


@compiled
class Held(NamedTuple):
    """The player's hands."""

    counts: Array  # [node, value]
    state: Array  # [node] its row of the pay table
    order: Array  # the nodes to work on, by total


@compiled
class _Odds(NamedTuple):
    """Counts are shares of the shoe, so that long products stay in range."""

    pair: int  # the value that `joint` covers
    removal: float
    left: Array  # [value, copies gone]
    falling: Array  # [value, copies] of drawing so many, without the divisor
    joint: Array  # [first, added or both; copies of the pair's value; cards] that value's factor over the divisor
    shapes: Array  # [shape, 2] cards, and copies of the pair's value, in some hand of the dealer's; shortest first
    shape_of: Array  # [dealer's hand]


@compiled
class _Scratch(NamedTuple):
    """The last axis is the lane."""

    left: Array  # [value]
    gains: Array  # [result] the hand's chance times its pay over a bust's; see `_fill_lane` for the first three
    joint: Array  # [first, added or both; shape]
    halves: Array  # [half]
    hands: Array  # [hand of one result]
    sums: Array  # [what is summed, up]


class Dealer:
    """For one shoe."""

    def __init__(self, listed: HandList, shoe: Array, removal: int) -> None:
        self.listed, self.hands, self.removal = listed, dealer_hands(listed), removal / shoe.sum()
        longest = 2 * int(listed.counts[-1].sum()) + 3  # the player's cards and the dealer's
        drawn = np.arange(longest + MOST_GONE) * removal
        self.left, rest = np.maximum(shoe[:, None] - drawn, 0) / shoe.sum(), 1 - drawn / shoe.sum()
        self.falling = _running_product(self.left)
        self.shifted = np.arange(longest)[:, None] + np.arange(MOST_GONE)
        self.inverse = _running_product(np.divide(1, rest, out=np.zeros_like(rest), where=rest > 0))[self.shifted].T

    def against(self, held: Held, pay: Array, pair: int, gone: Array) -> Array:
        """[what is summed, node, up]

        `gone[first or added, j]` weighs the case that `j` more cards of the value `pair` are out.
        """
        (shapes, shape_of), values, depth = _shapes(self.listed, pair), len(self.left), gone.shape[1]
        weights = np.concatenate([gone, gone[:1] + gone[1:]])
        joint = (self.falling[pair, self.shifted[:, :depth]] * weights[:, None]) @ self.inverse[:depth]
        factors, falling = self.left.copy(), self.falling.copy()
        factors[pair] = falling[pair] = 1
        odds = _Odds(pair, self.removal, factors, falling, joint, shapes, shape_of)

        rows = [values, pay.shape[1], 3 * len(shapes), len(self.hands.halves), self.hands.most, 4 * values]
        space = aligned((sum(rows), WIDTH))
        left, gains, joints, halves, hands, sums = (space[a:b] for a, b in pairwise([0, *accumulate(rows)]))
        scratch = _Scratch(left, gains, joints.reshape(3, -1, WIDTH), halves, hands, sums.reshape(4, -1, WIDTH))
        found = np.zeros((4, len(held.state), values))
        _sum_up(self.hands, odds, held, pay, scratch, found)
        return found


def _running_product(factors: Array) -> Array:
    """Of those before each."""
    products = np.ones_like(factors)
    np.cumprod(factors[..., :-1], axis=-1, out=products[..., 1:])
    return products


@lru_cache(maxsize=128)
def _shapes(listed: HandList, pair: int) -> tuple[Array, Array]:
    counts = dealer_hands(listed).counts
    distinct, shape_of = np.unique(counts.sum(axis=1) << 16 | counts[:, pair], return_inverse=True)
    return np.stack(np.divmod(distinct, 1 << 16), axis=1).astype(np.uint32), shape_of.astype(np.uint32)


@kernel
def _sum_up(dealer: DealerHands, odds: _Odds, held: Held, pay: Array, scratch: _Scratch, found: Array) -> None:
    sums, halves = scratch.sums, scratch.halves
    halves[0] = 1.0
    for first in range(0, len(held.order), WIDTH):
        nodes = held.order[first : first + WIDTH]
        for lane in range(len(nodes)):
            _fill_lane(odds, held.counts[nodes[lane]], pay[held.state[nodes[lane]]], scratch, lane)
        for half in range(1, len(halves)):
            shorter, value, copies = dealer.halves[half, 0], dealer.halves[half, 1], dealer.halves[half, 2]
            left = load(scratch.left, (value, 0)) - copies * odds.removal * (value != odds.pair)
            store(halves, (half, 0), load(halves, (shorter, 0)) * left)

        for kind in (FIRST_NATURAL, ADDED_NATURAL):
            _add_result(dealer, odds, scratch, signed(DEALER_NATURAL), kind, kind)
        _add_result(dealer, odds, scratch, signed(ANY), signed(_BOTH), signed(MASS))
        for result in range(DEALER_NATURAL + 1, len(scratch.gains)):
            if as_mask(load(scratch.gains, (result, 0))):
                _add_result(dealer, odds, scratch, result, signed(_BOTH), signed(PLAIN))

        for up in range(sums.shape[1]):  # so far PLAIN is what the totals gain over a bust
            naturals = load(sums, (FIRST_NATURAL, up, 0)) + load(sums, (ADDED_NATURAL, up, 0))
            busts = load(scratch.gains, (DEALER_BUST, 0)) * (load(sums, (MASS, up, 0)) - naturals)
            store(sums, (PLAIN, up, 0), load(sums, (PLAIN, up, 0)) + busts)
            for what in range(PLAIN + 1):
                for lane in range(len(nodes)):
                    found[what, nodes[lane], up] = sums[what, up, lane]
                store(sums, (what, up, 0), 0.0 * busts)


@kernel
def _fill_lane(odds: _Odds, counts: Array, pay: Array, scratch: _Scratch, lane: int) -> None:
    chance, cards = 1.0, np.uint32(0)
    for value in range(len(counts)):
        scratch.left[value, lane] = odds.left[value, counts[value]]
        chance, cards = chance * odds.falling[value, counts[value]], np.uint32(cards + counts[value])
    for kind in range(_BOTH + 1):
        joint = odds.joint[kind, counts[odds.pair] :, cards:]
        for shape in range(len(odds.shapes) if kind == _BOTH else min(len(odds.shapes), _SHORT)):
            scratch.joint[kind, shape, lane] = joint[odds.shapes[shape, 1], odds.shapes[shape, 0]]
    scratch.gains[ANY, lane] = scratch.gains[DEALER_NATURAL, lane] = chance
    scratch.gains[DEALER_BUST, lane] = pay[DEALER_BUST]
    for result in range(DEALER_NATURAL + 1, len(pay)):
        scratch.gains[result, lane] = chance * (pay[result] - pay[DEALER_BUST])


@outlined_kernel
def _add_result(dealer: DealerHands, odds: _Odds, scratch: _Scratch, result: int, kind: int, what: int) -> None:
    """Add to the sum `what`, with the weights of `kind`. No loop branches, and each sum stays in registers."""
    first, ups = dealer.first_hand[result], scratch.sums.shape[1]
    for hand in range(unsigned(first), unsigned(dealer.first_hand[result + 1])):
        cards = load(scratch.halves, (dealer.hands[hand, 0], 0)) * load(scratch.halves, (dealer.hands[hand, 1], 0))
        store(scratch.hands, (signed(hand) - first, 0), cards * load(scratch.joint, (kind, odds.shape_of[hand], 0)))
    gains = load(scratch.gains, (result, 0))
    for up in range(ups):
        total, cell = 0.0 * gains, result * ups + up
        for term in range(unsigned(dealer.first_term[cell]), unsigned(dealer.first_term[cell + 1])):
            total = add_product(total, dealer.orderings[term], load(scratch.hands, (dealer.terms[term], 0)))
        store(scratch.sums, (what, up, 0), add_product(load(scratch.sums, (what, up, 0)), gains, total))
