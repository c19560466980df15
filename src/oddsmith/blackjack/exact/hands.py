"""Every hand that can be held, as a multiset of card values, with "add a card" links."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import BLACKJACK, BUST, EMPTY, NATURAL, TWENTY_ONE, Tables
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array

MAX_HANDS_LISTED = 100_000
_SMALL = 20_000  # below this, list hands as if cards never ran out, so that all shoes share one list


@dataclass(frozen=True, eq=False)
class HandList:
    """Hands in order of size. Hand 0 is empty. A card value is a column of the chart."""

    tables: Tables
    counts: Array  # [hand, value]
    state: Array  # [hand] its number in the rule tables
    links: Array  # [hand, value] the hand with that card added; -1 if bust, or drawn to 21
    keys: Array  # [hand] the sum of its cards' `card_keys`
    card_keys: Array  # [value] random, so that sums tell multisets apart

    def find(self, values: list[int]) -> int:
        """The hand holding these cards, or -1."""
        found = np.flatnonzero(self.keys == self.card_keys[values].sum())
        return int(found[0]) if len(found) else -1


def hand_list(game: Blackjack) -> HandList:
    ranks = tuple(game.shoe.columns.index(column) for column in range(len(game.labels)))
    values = tuple(game.shoe.ranks[rank].low_value for rank in ranks)
    caps = tuple(BLACKJACK // value for value in values)
    if game.rules.decks is not None and _how_many(values, caps) > _SMALL:
        caps = tuple(map(min, caps, np.bincount(game.shoe.columns, [r.copies for r in game.shoe.ranks]).astype(int)))
    if (count := _how_many(values, caps)) > MAX_HANDS_LISTED:
        raise InputError(
            f"This shoe makes {count:,.0f} different hands, over the solver's limit of {MAX_HANDS_LISTED:,}. "
            "Use fewer small card values or fewer decks."
        )
    return _list(game.tables, ranks, caps)


@lru_cache(maxsize=64)
def _how_many(values: tuple[int, ...], caps: tuple[int, ...]) -> float:
    ways = np.zeros(BLACKJACK + 1)
    ways[0] = 1
    for value, cap in zip(values, caps, strict=True):
        before = ways.copy()
        for copies in range(1, cap + 1):
            ways[copies * value :] += before[: len(ways) - copies * value]
    return float(ways.sum())


@lru_cache(maxsize=8)
def _list(tables: Tables, ranks: tuple[int, ...], caps: tuple[int, ...]) -> HandList:
    card_keys = np.random.default_rng(0).integers(0, 2**64, len(ranks), np.uint64)
    counts, state, keys = [np.zeros((1, len(ranks)), np.int64)], [np.array([EMPTY])], [np.zeros(1, np.uint64)]
    links, listed = [], 1
    while len(state[-1]):
        following = tables.add[state[-1]][:, ranks]
        draws = ~np.isin(state[-1], (NATURAL, TWENTY_ONE))
        parent, card = np.nonzero((following != BUST) & (counts[-1] < caps) & draws[:, None])
        found, first, child = np.unique(keys[-1][parent] + card_keys[card], return_index=True, return_inverse=True)
        links.append(np.full(following.shape, -1, np.int32))
        links[-1][parent, card] = listed + child
        parent, card = parent[first], card[first]
        counts.append(counts[-1][parent] + np.eye(len(ranks), dtype=np.int64)[card])
        state.append(following[parent, card].astype(np.int64))
        keys.append(found)
        listed += len(found)
    return HandList(
        tables,
        np.concatenate(counts),
        np.concatenate(state),
        np.concatenate(links),
        np.concatenate(keys),
        card_keys,
    )
