"""The immediate value of each action but a split, from the dealer's sums.

Standing and surrender end a hand, so all their value is immediate. A hit's immediate value is what the cards that
bust it lose; the rest depends on how the other cards are played. A double's is the same with the doubled wager,
and the value of standing on each card that leaves no further choice.

Busts are not nodes. But a node's weight is the sum of the weights of all its continuations, so

    weight of busting(h) = weight(h) − Σ over links h → g of weight(g)
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.constants import MAY_DOUBLE, MAY_HIT, MAY_STAND, MAY_SURRENDER, PLAYS
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.exact.prices import Prices
from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, STAND, SURRENDER
from oddsmith.blackjack.rulebook.hands import BUST
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array

_WEIGHT, _NATURALS = range(2)  # of busting


@compiled
class Sums(NamedTuple):
    """The dealer's, for the plain nodes of a graph."""

    weight: Array  # [plain node, up]
    naturals: Array  # [plain node, up]
    standing: Array  # [profile, plain node, up]


@compiled
class _Nodes(NamedTuple):
    """The fields are `HandGraph`'s."""

    plays: Array
    plain: Array
    wager: Array
    rule_hand: Array
    links: Array
    double_links: Array


def immediate_values(graph: HandGraph, plays: Array, prices: Prices, sums: Sums) -> Array:
    """[node, action, up] for the actions in each mask `plays[node]`, and else 0. A node with no play is not set.

    A split's is 0 too, and a surrender is a late one.
    """
    nodes, ups = graph.links.shape
    immediate = np.empty((nodes, PLAYS, ups))
    fields = _Nodes(plays, graph.plain, graph.wager, graph.rule_hand, graph.links, graph.double_links)
    _fill_immediate(fields, prices, sums, np.zeros((2, ups)), immediate)
    return immediate


@kernel
def _fill_immediate(nodes: _Nodes, prices: Prices, sums: Sums, busting: Array, immediate: Array) -> None:
    """`busting[_WEIGHT or _NATURALS, up]` is room for the part of a node's weight in which its next card busts it."""
    cards = ups = nodes.links.shape[1]
    for node in range(len(nodes.plays)):
        plays = nodes.plays[node]
        if not plays:
            continue
        immediate[node] = 0.0
        plain = unsigned(nodes.plain[node])
        wager = unsigned(nodes.wager[node])
        doubled = unsigned(prices.doubled[wager, nodes.rule_hand[node]])

        if plays & MAY_STAND:
            _add_standing(prices, sums, plain, nodes.rule_hand[node], wager, immediate[node, STAND])
        if plays & MAY_SURRENDER:
            for up in range(ups):
                naturals = sums.naturals[plain, up]
                others = sums.weight[plain, up] - naturals
                against_natural = prices.natural[wager, prices.gave_up[wager], up]
                immediate[node, SURRENDER, up] = others * prices.surrender[wager] + naturals * against_natural
        if not plays & (MAY_HIT | MAY_DOUBLE):
            continue

        for up in range(ups):
            busting[_WEIGHT, up] = sums.weight[plain, up]
            busting[_NATURALS, up] = sums.naturals[plain, up]
        for card in range(cards):
            if nodes.links[plain, card] < 0:
                continue
            drawn = unsigned(nodes.links[plain, card])
            for up in range(ups):
                busting[_WEIGHT, up] -= sums.weight[drawn, up]
                busting[_NATURALS, up] -= sums.naturals[drawn, up]
            has_choice = nodes.double_links.shape[1] > 0 and nodes.double_links[node, card] >= 0
            if plays & MAY_DOUBLE and not has_choice:
                _add_standing(prices, sums, drawn, nodes.rule_hand[drawn], doubled, immediate[node, DOUBLE])

        _add_busting(prices, busting, wager, immediate[node, HIT])
        if plays & MAY_DOUBLE:
            _add_busting(prices, busting, doubled, immediate[node, DOUBLE])


@kernel
def _add_busting(prices: Prices, busting: Array, wager: int, values: Array) -> None:
    """Add to `values[up]` what the cards that bust a hand lose with this wager."""
    for up in range(len(values)):
        naturals = busting[_NATURALS, up]
        others = busting[_WEIGHT, up] - naturals
        values[up] += others * prices.bust[wager] + naturals * prices.natural[wager, BUST, up]


@kernel
def _add_standing(prices: Prices, sums: Sums, plain: int, rule_hand: int, wager: int, values: Array) -> None:
    """Add to `values[up]` that of standing on a plain node's cards with this wager."""
    profile = prices.profile[wager]
    scale = prices.scale[wager]
    for up in range(len(values)):
        against_natural = sums.naturals[plain, up] * prices.natural[wager, rule_hand, up]
        values[up] += scale * sums.standing[profile, plain, up] + against_natural
