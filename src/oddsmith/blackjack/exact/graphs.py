"""The hands that can follow some openings, with their legal actions. No shoe enters here.

A link always adds a card, so the graph has no cycle. Its nodes are kept in order of size: a pass from
the last to the first meets every hand after all that it can become, and a pass the other way meets it
after all that it can come from.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.constants import MASKS, MAY_DOUBLE, MAY_HIT, MAY_STAND, MAY_SURRENDER, NONE
from oddsmith.blackjack.exact.hands import NO_CARDS, HandList
from oddsmith.blackjack.tables import BEFORE_PEEK, BUST, EMPTY, UNSPLIT, Tables, after_the_deal
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

Opening = tuple[int, int]  # two ranks


@compiled
class Held(NamedTuple):
    """The player's hands, in the form that the dealer's kernel reads."""

    counts: Array  # [node, card]
    rule_hand: Array  # [node]
    order: Array  # the nodes to work on, by rising total


@dataclass(frozen=True, eq=False)
class HandGraph:
    """The first nodes are the openings, in the order given. A hand may be several openings, if ranks matter."""

    context: int  # which of the rule tables' contexts its hands are played in
    openings: int  # how many there are
    hand: Array  # [node] its number in the hand list; NONE if it was dealt bust
    counts: Array  # [node, card] the copies that it holds
    keys: Array  # [node] the sum of its cards' keys
    rule_hand: Array  # [node]
    links: Array  # [node, card] the node that drawing the card leads to, or NONE
    legal: Array  # [node, up] mask, early surrender included; stand alone if there is no choice
    index: Array  # [node, up] the table index, or NONE if there is no choice
    early_index: Array  # [opening, up] that of the decision on early surrender, or NONE
    cell: Array  # [node, up] its place in a flattened [row, legal mask, up], with the rows of `row_names`
    held: Held


@lru_cache(maxsize=8)
def row_names(hands: HandList) -> list[str]:
    return list(dict.fromkeys(situation.row for situation in hands.tables.situations))


@lru_cache(maxsize=512)
def hand_graph(
    hands: HandList, card_of_rank: tuple[int, ...], openings: tuple[Opening, ...], context: int
) -> HandGraph:
    tables = hands.tables
    may_draw = (tables.legal[context] & (MAY_HIT | MAY_DOUBLE)).any(axis=1)  # [rule hand]

    ranks = np.array(openings, np.int64).reshape(-1, 2)  # [opening, first or second]
    cards = np.array(card_of_rank)[ranks]
    opening_rule_hand = _opening_rule_hands(tables, ranks, context)
    opening_hand = _opening_hands(hands, cards, opening_rule_hand)
    opening_counts = np.eye(len(hands.card_keys), dtype=np.int64)[cards].sum(axis=1)
    opening_keys = hands.card_keys[cards].sum(axis=1)

    later = _later_hands(hands, opening_hand[may_draw[opening_rule_hand] & (opening_hand != NONE)], may_draw)
    hand = np.concatenate([opening_hand, later])
    rule_hand = np.concatenate([opening_rule_hand, hands.rule_hand[later]])
    counts = np.concatenate([opening_counts, hands.counts[later]])

    node_of_hand = np.full(len(hands.keys) + 1, NONE, np.int32)  # the spare entry sends NONE to NONE
    node_of_hand[later] = np.arange(len(openings), len(hand))
    draws = may_draw[rule_hand] & (hand != NONE)
    links = np.where(draws[:, None], node_of_hand[hands.links[hand]], np.int32(NONE))

    index = _table_indices(tables, context, rule_hand)
    early_index = _table_indices(tables, BEFORE_PEEK, opening_rule_hand)
    if context != UNSPLIT:
        early_index[:] = NONE
    legal = (tables.legal[context, rule_hand] | MAY_STAND).astype(np.int64)
    legal[: len(openings)] |= np.where(early_index != NONE, MAY_SURRENDER, 0)

    return HandGraph(
        context=context,
        openings=len(openings),
        hand=hand,
        counts=counts,
        keys=np.concatenate([opening_keys, hands.keys[later]]),
        rule_hand=rule_hand,
        links=links,
        legal=legal,
        index=index,
        early_index=early_index,
        cell=_cells(hands, index, legal),
        held=_held(tables, counts, rule_hand),
    )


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


def _table_indices(tables: Tables, context: int, rule_hand: Array) -> Array:
    has_choice = tables.legal[context, rule_hand] != 0
    return np.where(has_choice, tables.index[context, rule_hand].astype(np.int64), NONE)


def _cells(hands: HandList, index: Array, legal: Array) -> Array:
    """A node with no choice is filed under the first row, where its mask keeps it apart."""
    names = row_names(hands)
    ups = index.shape[1]
    row_of_situation = [names.index(situation.row) for situation in hands.tables.situations]
    row = np.array([*row_of_situation, 0])[index // ups]
    return (row * MASKS + legal) * ups + np.arange(ups)


def _held(tables: Tables, counts: Array, rule_hand: Array) -> Held:
    totals = np.array([hand.total for hand in tables.hands])
    by_total = np.argsort(totals[rule_hand], kind="stable")
    return Held(counts.astype(np.uint32), rule_hand.astype(np.uint32), by_total.astype(np.uint32))
