"""The weight of each of the player's hands, and the value of standing on it.

A shoe of N cards holds n[c] copies of card c. The chance of drawing K cards in a given order, k[c] of
them copies of c, is a ratio of falling factorials (n)_k = n (n − 1) … (n − k + 1):

    P = Π over c of (n[c])_k[c]  /  (N)_K

With the player's cards and the dealer's taken together, the value of standing is the sum of P × pay over
all the ways that the dealer can draw. Most of those bust, so the sum is arranged to leave them out:

    pay(bust) × P(no natural)  +  Σ over totals of  (pay(total) − pay(bust)) × P(total)

What a natural pays depends on the peek, so only its chance is found here.

The second part is found by going back from the dealer's longest hands to the up cards. With left(c) the copies of c
that neither the player nor the dealer's hand d holds, what is still to come from d is

    F(d) = Σ over the cards c that leave the dealer drawing of  left(c) × F(d + c)
         + Σ over the cards c that end on a total of            left(c) × (pay(total) − pay(bust)) / (N)_K

The second sum is taken once for each of the dealer's totals, as if d held no card. Then each hand takes off
what it counted too much, for the few cards that it does hold.

A split asks for Σ over j of coefficient[j] × P with j more copies of the pair's card drawn. Those change
only that card's own factor and the divisor. So the sum over j is taken once, in a small table that stands in
for 1 / (N)_K, and the pair's card has no other factor. The table is read by the *shape* of the cards: how many
there are and how many are copies of the pair's card, as one number.

The player's hands lie side by side in vector lanes. A hand of the dealer's is skipped when no lane stands
against an up card that it can begin with.
"""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.dealer_hands import DealerHands, dealer_hands
from oddsmith.blackjack.exact.graphs import Held
from oddsmith.blackjack.exact.hands import HandList
from oddsmith.blackjack.rulebook.dealer import DEALER_BUST, DEALER_NATURAL, DRAWS
from oddsmith.blackjack.rules import MAX_HANDS
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, add_product, aligned, load_row, store_row
from oddsmith.core.protocol import Array

# The sums found for each node and up card.
SUMS = 3
WEIGHT = 0
NATURALS = 1  # the part of the weight in which the dealer has a natural
STANDING = 2  # the value of standing, over the rounds in which the dealer has no natural

_MOST_COEFFICIENTS = 2 * MAX_HANDS - 2
_PRODUCT, _BUST_PAY = range(2)  # of the player's hand


@compiled
class _Factors(NamedTuple):
    """The factors of P."""

    pair_card: int
    pair_copy: int  # what a copy of it adds to a shape, beside the 1 that any card adds
    removal: float  # what drawing a card takes from the shoe
    left: Array  # [card, copies drawn] n − k
    falling: Array  # [card, copies drawn] (n)_k
    by_shape: Array  # [shape] the pair's card's factor over the divisor


@compiled
class _Lanes(NamedTuple):
    """Room to work on WIDTH of the player's hands, each in a lane of its own."""

    shape: Array  # [lane] of the player's cards
    player: Array  # [_PRODUCT or _BUST_PAY, lane] the factors of those cards, and what they win if the dealer busts
    left: Array  # [card, lane] what they leave of it, or 1 for the pair's card
    gain: Array  # [result, lane] pay(total) − pay(bust), and 0 for what is no total
    by_shape: Array  # [kind of the dealer's hand, lane]
    endings: Array  # [dealer's rule hand, lane] the second sum of F, as if the dealer held no card
    to_come: Array  # [dealer's hand, lane] F
    sums: Array  # [sum, lane] for one up card


class Dealer:
    """For one shoe. Every count is divided by the shoe's size, so that long products stay in range."""

    def __init__(self, players: HandList, listed: HandList, counts: Array, removal: int) -> None:
        """`listed` has the dealer's hands. `counts[card]` is the shoe, and `removal` 1, or 0 for an infinite deck."""
        size = counts.sum()
        self.listed = listed
        self.removal = removal / size

        self.most_cards = int(players.counts[-1].sum() + listed.counts[-1].sum()) + 3  # with room to spare
        drawn = np.arange(self.most_cards + _MOST_COEFFICIENTS) * removal
        self.left = np.maximum(counts[:, None] - drawn, 0) / size  # [card, copies drawn]
        self.falling = _products_before(self.left)

        shoe_left = 1 - drawn / size  # [cards drawn]
        reciprocals = np.divide(1, shoe_left, out=np.zeros_like(shoe_left), where=shoe_left > 0)
        plus_j = np.arange(self.most_cards)[:, None] + np.arange(_MOST_COEFFICIENTS)  # [k, j] k + j
        self.falling_on = self.falling[:, plus_j]  # [card, copies, j] (n)_(k + j)
        self.over_divisor = _products_before(reciprocals)[plus_j].T  # [j, cards] 1 / (N)_(K + j)

    def against(self, held: Held, pay: Array, pair_card: int, coefficients: Array) -> Array:
        """[sum, node, up] for those in `held.order`, given `pay[rule hand, dealer's result]` and `coefficients[j]`."""
        js = len(coefficients)
        by_shape = (self.falling_on[pair_card, :, :js] * coefficients) @ self.over_divisor[:js]  # [copies, cards]
        factors = _Factors(pair_card, self.most_cards, self.removal, self.left, self.falling, by_shape.ravel())
        hands = dealer_hands(self.listed, pair_card, self.most_cards)
        lanes = _lanes_of_thread(threading.get_ident(), self.listed)
        sums = np.empty((SUMS, len(held.rule_hand), len(self.left)))
        _sum_over_dealer(hands, factors, held, pay, lanes, sums)
        return sums


@lru_cache(maxsize=8)
def _lanes_of_thread(thread: int, listed: HandList) -> _Lanes:
    """They are kept, since making them would take as long as a short pass does. Each thread needs its own."""
    must_draw = listed.tables.dealer[listed.rule_hand] == DRAWS
    longest = listed.counts[must_draw].sum(axis=1).max() + 1
    return _Lanes(
        shape=np.zeros(WIDTH, np.uint32),
        player=aligned((2, WIDTH)),
        left=aligned((len(listed.card_keys), WIDTH)),
        gain=aligned((listed.tables.pay.shape[-1], WIDTH)),
        by_shape=aligned(((longest + 1) ** 2, WIDTH)),
        endings=aligned((len(listed.add), WIDTH)),
        to_come=aligned((must_draw.sum(), WIDTH)),
        sums=aligned((SUMS, WIDTH)),
    )


def _products_before(factors: Array) -> Array:
    """Along the last axis, the product of the factors before each."""
    products = np.ones_like(factors)
    np.cumprod(factors[..., :-1], axis=-1, out=products[..., 1:])
    return products


@kernel
def _sum_over_dealer(dealer: DealerHands, factors: _Factors, held: Held, pay: Array, lanes: _Lanes, out: Array) -> None:
    """Fill `out[sum, node, up]`."""
    for start in range(0, len(held.order), WIDTH):
        nodes = held.order[start : start + WIDTH]
        stands_against = 0
        for lane in range(len(nodes)):
            node = nodes[lane]
            _fill_lane(factors, held.counts[node], pay[held.rule_hand[node]], lanes, unsigned(lane))
            stands_against |= held.stands_against[node]

        for kind in range(len(dealer.shapes)):
            after_dealer = factors.by_shape[dealer.shapes[kind] :]  # the shape of two hands is the sum of theirs
            for lane in range(len(nodes)):
                lanes.by_shape[kind, lane] = after_dealer[lanes.shape[lane]]

        _add_up_endings(dealer, lanes)
        _go_back(dealer, lanes, factors.removal, stands_against)
        for up in range(out.shape[2]):
            _sum_for_up_card(dealer, factors, lanes, up)
            for which in range(SUMS):
                for lane in range(len(nodes)):
                    out[which, nodes[lane], up] = lanes.sums[which, lane]


@kernel
def _fill_lane(factors: _Factors, counts: Array, pay: Array, lanes: _Lanes, lane: int) -> None:
    """Take one of the player's hands out of the shoe. It has `counts[card]`, and wins `pay[dealer's result]`."""
    product = 1.0
    cards = 0
    for card in range(len(counts)):
        lanes.left[card, lane] = factors.left[card, counts[card]]
        product *= 1.0 if card == factors.pair_card else factors.falling[card, counts[card]]
        cards += counts[card]
    lanes.left[factors.pair_card, lane] = 1.0
    lanes.shape[lane] = cards + factors.pair_copy * counts[factors.pair_card]
    lanes.player[_PRODUCT, lane] = product
    lanes.player[_BUST_PAY, lane] = pay[DEALER_BUST]
    for total in range(unsigned(DEALER_NATURAL + 1), unsigned(len(pay))):
        lanes.gain[total, lane] = pay[total] - pay[DEALER_BUST]


@kernel
def _add_up_endings(dealer: DealerHands, lanes: _Lanes) -> None:
    for rule_hand in range(len(dealer.totals)):
        endings = load_row(lanes.gain, DRAWS)  # a vector of zeros
        for card in range(len(lanes.left)):
            total = dealer.totals[rule_hand, card]
            if total != DRAWS:
                endings = add_product(endings, load_row(lanes.left, card), load_row(lanes.gain, total))
        store_row(lanes.endings, rule_hand, endings)


@outlined_kernel
def _go_back(dealer: DealerHands, lanes: _Lanes, removal: float, ups: int) -> None:
    """Work out F for the hands that can begin with an up card of the mask. Its running sum stays in registers."""
    for number in range(len(dealer.hands)):
        hand = dealer.hands[number]
        if not hand["ups"] & ups:
            continue

        # The cards that end on a total.
        to_come = load_row(lanes.endings, hand["rule_hand"])
        for at in range(hand["first_repeat"], hand["end_repeat"]):
            repeat = dealer.repeats[at]
            to_come = add_product(to_come, -removal * repeat["copies"], load_row(lanes.gain, repeat["leads_to"]))
        to_come = to_come * load_row(lanes.by_shape, hand["kind_with_other"])
        if hand["total_with_pair"] != DRAWS:
            gain = load_row(lanes.gain, hand["total_with_pair"])
            to_come = add_product(to_come, gain, load_row(lanes.by_shape, hand["kind_with_pair"]))

        # The cards that leave the dealer drawing.
        for at in range(hand["first_draw"], hand["end_draw"]):
            draw = dealer.draws[at]
            left = load_row(lanes.left, draw["card"]) - removal * draw["copies"]
            to_come = add_product(to_come, left, load_row(lanes.to_come, draw["leads_to"]))
        store_row(lanes.to_come, number, to_come)


@kernel
def _sum_for_up_card(dealer: DealerHands, factors: _Factors, lanes: _Lanes, up: int) -> None:
    """Fill `lanes.sums`."""
    cards = len(lanes.left)
    alone = len(dealer.hands) - cards + up  # the dealer's hand that is just this card
    so_far = load_row(lanes.player, _PRODUCT) * load_row(lanes.left, up)
    weight = so_far * load_row(lanes.by_shape, dealer.hands[alone]["kind"])

    naturals = 0.0 * weight
    for hole in range(cards):
        if dealer.naturals[up, hole] >= 0:
            drawn = factors.removal if hole == up and hole != factors.pair_card else 0.0
            left = load_row(lanes.left, hole) - drawn
            naturals = add_product(naturals, so_far * left, load_row(lanes.by_shape, dealer.naturals[up, hole]))

    as_if_bust = load_row(lanes.player, _BUST_PAY) * (weight - naturals)
    store_row(lanes.sums, WEIGHT, weight)
    store_row(lanes.sums, NATURALS, naturals)
    store_row(lanes.sums, STANDING, add_product(as_if_bust, so_far, load_row(lanes.to_come, alone)))
