"""The immediate value of standing, hitting and doubling, from the dealer's sums.

Standing and doubling end a hand, so all their value is immediate. A hit's immediate value is what the
cards that bust it lose; the rest depends on how the other cards are played.

Busts are not nodes. But a node's weight is the sum of the weights of all its continuations, so a draw is
first valued as if every card busted, and then each card that does not is put right:

    hit(h)    = bust(h)          +  Σ over links h → g of  − bust(g)
    double(h) = doubled bust(h)  +  Σ over links h → g of  doubled stand(g) − doubled bust(g)

Here bust(h) is the value of busting with all of the weight of h.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.constants import ADDED, DOUBLED, FIRST, NOT_DOUBLED, PLAYS
from oddsmith.blackjack.exact.dealer import ADDED_NATURAL, FIRST_NATURAL, STANDING, WEIGHT
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.tables import BUST, DEALER_NATURAL, DOUBLE, DRAWS, HIT, STAND, Tables
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array


@compiled
class Pays(NamedTuple):
    """What the dealer's sums leave out."""

    bust: Array  # [NOT_DOUBLED or DOUBLED] when the dealer has no natural
    against_natural: Array  # [FIRST or ADDED, NOT_DOUBLED or DOUBLED, rule hand, up]; 0 if a peek would have found it


@compiled
class _Nodes(NamedTuple):
    wanted: Array  # those to work on, rising
    rule_hand: Array  # [node]
    links: Array  # [node, card]


def pays_of(tables: Tables) -> Pays:
    against_natural = tables.pay[..., DEALER_NATURAL, None] * np.where(tables.peeks, 0.0, 1.0)
    return Pays(tables.pay[FIRST, :, BUST, DRAWS].copy(), against_natural)


def immediate_values(graph: HandGraph, wanted: Array, pays: Pays, sums: Array) -> Array:
    """[node, action, up] for the `wanted` nodes, given `Dealer.against`'s sums. Split and surrender are left at 0."""
    nodes, ups = graph.links.shape
    immediate = np.zeros((nodes, PLAYS, ups))
    corrections = np.zeros((nodes, 2, ups))
    _fill_immediate(_Nodes(np.sort(wanted), graph.rule_hand, graph.links), pays, sums, corrections, immediate)
    return immediate


@kernel
def _fill_immediate(nodes: _Nodes, pays: Pays, sums: Array, corrections: Array, immediate: Array) -> None:
    """`corrections[node, NOT_DOUBLED or DOUBLED, up]` is room for what a node adds to a draw that leads to it."""
    links, natural = nodes.links, pays.against_natural
    cards = ups = links.shape[1]
    doubled_stake = pays.bust[DOUBLED] / pays.bust[NOT_DOUBLED]
    for node in nodes.wanted[::-1]:
        hand = nodes.rule_hand[node]
        for up in range(ups):
            first = sums[FIRST_NATURAL, node, up]
            added = sums[ADDED_NATURAL, node, up]
            no_natural = sums[WEIGHT, node, up] - first - added
            standing = sums[STANDING, node, up]

            stand = standing + first * natural[FIRST, NOT_DOUBLED, hand, up]
            stand += added * natural[ADDED, NOT_DOUBLED, hand, up]
            doubled_stand = doubled_stake * standing + first * natural[FIRST, DOUBLED, hand, up]
            doubled_stand += added * natural[ADDED, DOUBLED, hand, up]

            bust = no_natural * pays.bust[NOT_DOUBLED]
            bust += first * natural[FIRST, NOT_DOUBLED, BUST, up] + added * natural[ADDED, NOT_DOUBLED, BUST, up]
            doubled_bust = no_natural * pays.bust[DOUBLED]
            doubled_bust += first * natural[FIRST, DOUBLED, BUST, up] + added * natural[ADDED, DOUBLED, BUST, up]

            immediate[node, STAND, up] = stand
            immediate[node, HIT, up] = bust
            immediate[node, DOUBLE, up] = doubled_bust
            corrections[node, NOT_DOUBLED, up] = -bust
            corrections[node, DOUBLED, up] = doubled_stand - doubled_bust
        for card in range(cards):
            if links[node, card] >= 0:
                correction = corrections[np.uint32(links[node, card])]
                for up in range(ups):
                    immediate[node, HIT, up] += correction[NOT_DOUBLED, up]
                    immediate[node, DOUBLE, up] += correction[DOUBLED, up]
