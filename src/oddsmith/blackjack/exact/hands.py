"""Every hand that can be held, as a multiset of cards, with links that add a card.

The hands of n + 1 cards are found by adding each card to each hand of n cards, and merging those that
come out alike. To tell which are alike, each card has a random 64-bit key and a hand's key is the sum
of its cards' keys, which is the same in any order.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.exact.constants import MAY_DOUBLE, MAY_HIT, NONE
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.dealer import DRAWS
from oddsmith.blackjack.rulebook.hands import BLACKJACK, BUST, EMPTY
from oddsmith.blackjack.tables import Tables
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array

MAX_HANDS_LISTED = 100_000
NO_CARDS = 0  # the number of the empty hand
_FEW_HANDS = 20_000  # up to this many, hands are listed as if cards never ran out, so that all shoes share one list


@dataclass(frozen=True, eq=False)
class HandList:
    """The player's hands or the dealer's, in order of size."""

    tables: Tables
    add: Array  # [rule hand, card] the rule hand with that card added
    counts: Array  # [hand, card] the copies that it holds
    rule_hand: Array  # [hand]
    links: Array  # [hand, card] the hand with that card added; NONE if that busts, or if this one draws no more
    keys: Array  # [hand] the sum of its cards' keys
    card_keys: Array  # [card]

    def find(self, cards: list[int]) -> int:
        """The hand holding these cards, or NONE."""
        found = np.flatnonzero(self.keys == self.card_keys[cards].sum())
        return int(found[0]) if len(found) else NONE


class _Level(NamedTuple):
    """The hands of one size. The fields are `HandList`'s."""

    counts: Array
    rule_hand: Array
    keys: Array


def card_counts(shoe: Deck) -> Array:
    """[card] its copies in the shoe, over all its ranks."""
    return np.bincount(shoe.columns, [rank.copies for rank in shoe.ranks])


def rank_of_each_card(shoe: Deck) -> tuple[int, ...]:
    """[card] the first of its ranks, which stands for it in the rule tables."""
    return tuple(shoe.columns.index(card) for card in range(len(shoe.labels)))


def hand_lists(game: Blackjack) -> tuple[HandList, HandList]:
    """The player's and the dealer's."""
    ranks = rank_of_each_card(game.shoe)
    points = tuple(game.shoe.ranks[rank].low_value for rank in ranks)
    most_copies = tuple(BLACKJACK // each for each in points)
    if game.rules.decks is not None and _count_hands(points, most_copies) > _FEW_HANDS:
        in_shoe = card_counts(game.shoe).astype(int)
        most_copies = tuple(map(min, most_copies, in_shoe))
    count = _count_hands(points, most_copies)
    if count > MAX_HANDS_LISTED:
        raise InputError(
            f"This shoe makes {count:,.0f} different hands, over the solver's limit of {MAX_HANDS_LISTED:,}. "
            "Use fewer small card values or fewer decks."
        )
    return _hand_lists(game.tables, ranks, most_copies)


@lru_cache(maxsize=64)
def _count_hands(points: tuple[int, ...], most_copies: tuple[int, ...]) -> float:
    """How many multisets total 21 or less. They are counted as ways to make change are, one card after another."""
    ways = np.zeros(BLACKJACK + 1)  # [total]
    ways[0] = 1
    for each, most in zip(points, most_copies, strict=True):
        without_card = ways.copy()
        for copies in range(1, most + 1):
            added = copies * each
            ways[added:] += without_card[: len(ways) - added]
    return float(ways.sum())


@lru_cache(maxsize=8)
def _hand_lists(tables: Tables, ranks: tuple[int, ...], most_copies: tuple[int, ...]) -> tuple[HandList, HandList]:
    being_dealt = np.array([hand.cards < 2 for hand in tables.hands])
    may_draw = being_dealt | (tables.legal & (MAY_HIT | MAY_DOUBLE)).any(axis=(0, 1, 3))
    players = _list_hands(tables, tables.add[:, ranks], may_draw, np.array(most_copies))
    one_more = np.array(most_copies) + 1  # the dealer may end on 22
    dealers = _list_hands(tables, tables.dealer_add[:, ranks], tables.dealer == DRAWS, one_more)
    return players, dealers


def _list_hands(tables: Tables, add: Array, draws: Array, most_copies: Array) -> HandList:
    """Given `add[rule hand, card]`, and whether each rule hand `draws` another card."""
    cards = len(most_copies)
    card_keys = np.random.default_rng(0).integers(0, 2**64, cards, np.uint64)
    one_card = np.eye(cards, dtype=np.int64)
    level = _Level(np.zeros((1, cards), np.int64), np.array([EMPTY]), np.zeros(1, np.uint64))
    levels, links = [], []
    listed = 0
    while len(level.keys):
        levels.append(level)
        listed += len(level.keys)

        # Every way to add a card to a hand of this size.
        following = add[level.rule_hand]  # [hand, card] rule hand
        parent, card = np.nonzero((following != BUST) & (level.counts < most_copies) & draws[level.rule_hand, None])

        # Ways that give the same key lead to the same child.
        keys, first_way, child = np.unique(level.keys[parent] + card_keys[card], return_index=True, return_inverse=True)
        level_links = np.full(following.shape, NONE, np.int32)
        level_links[parent, card] = listed + child
        links.append(level_links)

        parent, card = parent[first_way], card[first_way]
        level = _Level(level.counts[parent] + one_card[card], following[parent, card].astype(np.int64), keys)
    return HandList(
        tables=tables,
        add=add,
        counts=np.concatenate([level.counts for level in levels]),
        rule_hand=np.concatenate([level.rule_hand for level in levels]),
        links=np.concatenate(links),
        keys=np.concatenate([level.keys for level in levels]),
        card_keys=card_keys,
    )
