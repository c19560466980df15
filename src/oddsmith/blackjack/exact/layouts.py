"""The hands that can follow some opening two cards, with their legal actions. No shoe enters here."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oddsmith.blackjack.exact.dealer import Held
from oddsmith.blackjack.exact.hands import HandList
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    BUST,
    DOUBLE,
    EMPTY,
    HIT,
    STAND,
    SURRENDER,
    UNSPLIT,
    after_the_deal,
)
from oddsmith.core.protocol import Array

PLAYS = SURRENDER + 1  # the actions that play a hand; insurance is valued apart
MASKS = 1 << PLAYS

Opening = tuple[int, int]  # two ranks


@dataclass(frozen=True, eq=False)
class Layout:
    """Nodes in order of size. The first are the openings, in the order given."""

    context: int
    hand: Array  # [node] in the hand list; -1 if dealt bust
    counts: Array  # [node, value]
    keys: Array  # [node]
    state: Array  # [node] in the rule tables
    links: Array  # [node, value] the node that a card leads to, or -1
    legal: Array  # [node, up] mask, early surrender included; stand alone if there is no choice
    index: Array  # [node, up] the table index, or -1 if there is no choice
    early_index: Array  # [opening, up] that of the decision on early surrender, or -1
    cell: Array  # [node, up] (row * MASKS + legal) * ups + up, with rows as in `row_names`
    held: Held


@lru_cache(maxsize=8)
def row_names(hands: HandList) -> list[str]:
    return list(dict.fromkeys(situation.row for situation in hands.tables.situations))


@lru_cache(maxsize=512)
def layout(hands: HandList, columns: tuple[int, ...], openings: tuple[Opening, ...], context: int) -> Layout:
    tables, ups = hands.tables, hands.counts.shape[1]
    first, second = np.array(openings, np.int64).reshape(-1, 2).T
    opening_state = tables.add[tables.add[EMPTY, first], second].astype(np.int64)
    if context != UNSPLIT:
        opening_state = after_the_deal(opening_state)
    first, second = np.array(columns)[first], np.array(columns)[second]
    one_card = hands.links[0, first]
    opening_hand = np.where((one_card >= 0) & (opening_state != BUST), hands.links[one_card, second], -1)

    may_draw = (tables.legal[context] & (1 << HIT | 1 << DOUBLE)).any(axis=1)
    levels = [opening_hand]
    drawing = opening_hand[may_draw[opening_state] & (opening_hand >= 0)]
    while len(drawing):
        children = hands.links[drawing]
        levels.append(np.unique(children[children >= 0]))
        drawing = levels[-1][may_draw[hands.state[levels[-1]]]]
    hand = np.concatenate(levels)
    later = hand[len(openings) :]
    state = np.concatenate([opening_state, hands.state[later]])
    node_of = np.full(len(hands.state) + 1, -1, np.int32)  # the spare entry sends -1 to -1
    node_of[later] = np.arange(len(openings), len(hand))
    links = np.where((may_draw[state] & (hand >= 0))[:, None], node_of[hands.links[hand]], np.int32(-1))

    offered = tables.legal[context, state]
    index = np.where(offered, tables.index[context, state].astype(np.int64), -1)
    legal = (offered | 1 << STAND).astype(np.int64)
    early = (tables.legal[BEFORE_PEEK, opening_state] != 0) & (context == UNSPLIT)
    legal[: len(openings)] |= early << SURRENDER
    names = row_names(hands)
    rows = np.array([names.index(situation.row) for situation in tables.situations] + [0])
    one_of = np.eye(ups, dtype=np.int64)
    counts = np.concatenate([one_of[first] + one_of[second], hands.counts[later]])
    by_total = np.argsort(np.array([hand.total for hand in tables.hands])[state], kind="stable")
    return Layout(
        context=context,
        hand=hand,
        counts=counts,
        keys=np.concatenate([hands.card_keys[first] + hands.card_keys[second], hands.keys[later]]),
        state=state,
        links=links,
        legal=legal,
        index=index,
        early_index=np.where(early, tables.index[BEFORE_PEEK, opening_state].astype(np.int64), -1),
        cell=(rows[index // ups] * MASKS + legal) * ups + np.arange(ups),
        held=Held(*(part.astype(np.uint32) for part in (counts, state, by_total))),
    )
