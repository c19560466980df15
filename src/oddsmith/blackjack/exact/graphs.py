"""The hands that can follow some openings, with their legal actions. No shoe enters here.

A link always adds a card, so the graph has no cycle. Its nodes are kept in order of wager and then of size:
a pass from the last to the first meets every node after all that it can become, and a pass the other way
meets it after all that it can come from.

The plain nodes come first, and hold every hand of the graph. A hand is a node again with another wager if it
has a choice there: after a double that may be rescued or redoubled. The unsplit round also has every hand with
a free stake. No path leads there, but a free hand is played as is best for those nodes.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.cells import places_of
from oddsmith.blackjack.exact.constants import (
    ANY_PLAY,
    EVERY_UP,
    MAY_DOUBLE,
    MAY_HIT,
    MAY_SPLIT,
    MAY_STAND,
    MAY_SURRENDER,
    NONE,
)
from oddsmith.blackjack.exact.hands import NO_CARDS, HandList
from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, DOUBLE, UNSPLIT
from oddsmith.blackjack.rulebook.hands import BUST, EMPTY, after_the_deal
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

Opening = tuple[int, int]  # two ranks


@compiled
class Held(NamedTuple):
    """The player's hands, in the form that the dealer's kernel reads."""

    counts: Array  # [node, card]
    rule_hand: Array  # [node]
    order: Array  # the nodes to work on
    stands_against: Array  # [node] mask of the up cards for which the value of standing is wanted


@dataclass(frozen=True, eq=False)
class HandGraph:
    """The first nodes are the openings, in the order given. A hand may be several openings, if ranks matter."""

    context: int  # which of the rule tables' contexts its hands are played in
    openings: int  # how many there are
    hand: Array  # [node] its number in the hand list; NONE if it was dealt bust
    counts: Array  # [node, card] the copies that it holds
    keys: Array  # [plain node] the sum of its cards' keys
    rule_hand: Array  # [node]
    wager: Array  # [node]
    plain: Array  # [node] the plain node with the same cards
    node_with: Array  # [wager, plain node] the node with those cards and that wager, or NONE
    priced: list[int]  # the wagers that its nodes have, or would have after a double
    links: Array  # [node, card] the node that a hit leads to, or NONE
    double_links: Array  # [node, card] the same for a double; with no columns if a double always ends the hand
    plays: Array  # [node] mask of the plays that have a value: all, but a double only where some context allows it
    legal: Array  # [node, up] mask, early surrender included; stand alone if there is no choice
    index: Array  # [node, up] the table index, or NONE if a round asks nothing there
    early_index: Array  # [opening, up] that of the decision on early surrender, or NONE
    cell: Array  # [node, up] its place among `Cells`
    held: Held  # the plain nodes


class _PlainNodes(NamedTuple):
    """The fields are `HandGraph`'s."""

    hand: Array
    counts: Array
    keys: Array
    rule_hand: Array
    links: Array


@lru_cache(maxsize=512)
def hand_graph(
    hands: HandList, card_of_rank: tuple[int, ...], openings: tuple[Opening, ...], context: int, first_wager: int
) -> HandGraph:
    tables = hands.tables
    plain_nodes = _plain_nodes(hands, card_of_rank, openings, context)
    wager, plain = _with_wagers(tables, plain_nodes, context, first_wager)
    rule_hand = plain_nodes.rule_hand[plain]

    node_with = np.full((len(tables.wagers), len(plain_nodes.hand) + 1), NONE, np.int32)  # the spare sends NONE to NONE
    node_with[wager, plain] = np.arange(len(plain))
    drawn = plain_nodes.links[plain]  # [node, card] plain node
    doubled = tables.wager_after[wager, DOUBLE, rule_hand]
    is_doubled = np.array([one.doubles > 0 for one in tables.wagers])[wager]
    links = np.where(is_doubled[:, None], np.int32(NONE), node_with[wager[:, None], drawn])
    double_links = np.zeros((len(plain), 0), np.int32)
    if is_doubled.any():
        may_double = _may_double(tables)[wager, rule_hand]
        double_links = np.where(may_double[:, None], node_with[doubled[:, None], drawn], np.int32(NONE))

    index = _table_indices(tables, context, wager, rule_hand)
    early_index = _table_indices(tables, BEFORE_PEEK, wager[: len(openings)], rule_hand[: len(openings)])
    if context != UNSPLIT:
        early_index[:] = NONE
    legal = (tables.legal[context, wager, rule_hand] | MAY_STAND).astype(np.int64)
    legal[: len(openings)] |= np.where(early_index != NONE, MAY_SURRENDER, 0)
    legal[len(openings) :] &= ~MAY_SPLIT

    return HandGraph(
        context=context,
        openings=len(openings),
        hand=plain_nodes.hand[plain],
        counts=plain_nodes.counts[plain],
        keys=plain_nodes.keys,
        rule_hand=rule_hand.astype(np.uint32),
        wager=wager.astype(np.uint32),
        plain=plain.astype(np.uint32),
        node_with=node_with,
        priced=np.union1d(wager, doubled).tolist(),
        links=links,
        double_links=double_links,
        plays=np.where(_may_double(tables)[wager, rule_hand], ANY_PLAY, ANY_PLAY & ~MAY_DOUBLE),
        legal=legal,
        index=index,
        early_index=early_index,
        cell=places_of(tables, index, early_index),
        held=_held(plain_nodes),
    )


def _plain_nodes(
    hands: HandList, card_of_rank: tuple[int, ...], openings: tuple[Opening, ...], context: int
) -> _PlainNodes:
    tables = hands.tables
    may_draw = (tables.legal[context] & (MAY_HIT | MAY_DOUBLE)).any(axis=(0, 2))  # [rule hand] with any wager

    ranks = np.array(openings, np.int64).reshape(-1, 2)  # [opening, first or second]
    cards = np.array(card_of_rank)[ranks]
    opening_rule_hand = _opening_rule_hands(tables, ranks, context)
    opening_hand = _opening_hands(hands, cards, opening_rule_hand)
    opening_counts = np.eye(len(hands.card_keys), dtype=np.int64)[cards].sum(axis=1)
    opening_keys = hands.card_keys[cards].sum(axis=1)

    later = _later_hands(hands, opening_hand[may_draw[opening_rule_hand] & (opening_hand != NONE)], may_draw)
    hand = np.concatenate([opening_hand, later])
    rule_hand = np.concatenate([opening_rule_hand, hands.rule_hand[later]])

    node_of_hand = np.full(len(hands.keys) + 1, NONE, np.int32)  # the spare entry sends NONE to NONE
    node_of_hand[later] = np.arange(len(openings), len(hand))
    draws = may_draw[rule_hand] & (hand != NONE)
    return _PlainNodes(
        hand=hand,
        counts=np.concatenate([opening_counts, hands.counts[later]]),
        keys=np.concatenate([opening_keys, hands.keys[later]]),
        rule_hand=rule_hand,
        links=np.where(draws[:, None], node_of_hand[hands.links[hand]], np.int32(NONE)),
    )


def _with_wagers(tables: Tables, nodes: _PlainNodes, context: int, first_wager: int) -> tuple[Array, Array]:
    """`HandGraph.wager` and `HandGraph.plain`."""
    has_choice = tables.legal[context].any(axis=2)  # [wager, rule hand]
    may_double = _may_double(tables)
    is_node = np.zeros((len(tables.wagers), len(nodes.hand)), bool)  # [wager, plain node]
    is_node[first_wager] = True
    if context == UNSPLIT:
        is_node[[wager.free > 0 and not wager.doubles for wager in tables.wagers]] = True

    def place(wager: int) -> tuple[int, bool]:
        return tables.wagers[wager].doubles, wager != first_wager

    in_order = np.array(sorted(range(len(tables.wagers)), key=place))
    if not has_choice[[wager.doubles > 0 for wager in tables.wagers]].any():
        may_double = np.zeros_like(may_double)  # no double leads to a node, so none need be followed
    for wager in in_order:
        doubling = np.flatnonzero(is_node[wager] & may_double[wager, nodes.rule_hand])
        at, card = np.nonzero(nodes.links[doubling] != NONE)
        drawn = nodes.links[doubling[at], card]
        doubled = tables.wager_after[wager, DOUBLE, nodes.rule_hand[doubling[at]]]
        is_node[doubled, drawn] = has_choice[doubled, nodes.rule_hand[drawn]]

    places, plain = np.nonzero(is_node[in_order])
    return in_order[places], plain


@lru_cache(maxsize=8)
def _may_double(tables: Tables) -> Array:
    """[wager, rule hand] in any context, since a split hand goes by the unsplit values of what is legal for it."""
    return np.any(tables.legal & MAY_DOUBLE, axis=(0, 3))


def _opening_rule_hands(tables: Tables, ranks: Array, context: int) -> Array:
    first, second = ranks.T
    one_card = tables.add[EMPTY, first]
    two_cards = tables.add[one_card, second].astype(np.int64)
    return two_cards if context == UNSPLIT else after_the_deal(two_cards)


def _opening_hands(hands: HandList, cards: Array, rule_hand: Array) -> Array:
    first, second = cards.T
    one_card = hands.links[NO_CARDS, first]
    listed = (one_card != NONE) & (rule_hand != BUST)
    return np.where(listed, hands.links[one_card, second], NONE)


def _later_hands(hands: HandList, drawing: Array, may_draw: Array) -> Array:
    """All that the `drawing` hands can become, in order of size."""
    levels = [np.zeros(0, hands.links.dtype)]
    while len(drawing):
        children = hands.links[drawing]
        level = np.unique(children[children != NONE])
        levels.append(level)
        drawing = level[may_draw[hands.rule_hand[level]]]
    return np.concatenate(levels)


def _table_indices(tables: Tables, context: int, wager: Array, rule_hand: Array) -> Array:
    is_asked = tables.asked[context, wager, rule_hand]
    return np.where(is_asked, tables.index[context, wager, rule_hand].astype(np.int64), NONE)


def _held(nodes: _PlainNodes) -> Held:
    return Held(
        counts=nodes.counts.astype(np.uint32),
        rule_hand=nodes.rule_hand.astype(np.uint32),
        order=np.arange(len(nodes.hand)),
        stands_against=np.full(len(nodes.hand), EVERY_UP),
    )
