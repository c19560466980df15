"""The ways in which the dealer's hands lead to each other, in the order that the tracker goes through them.

Each has a *place*: first the results, then the hands of two cards or more that must draw, and last the up cards alone.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import POINT
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL, DRAWS
from oddsmith.blackjack.rulebook.hands import EMPTY
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

_TARGET = np.dtype([("place", "u4"), ("first_way", "u4"), ("end_way", "u4")], align=True)
_WAY = np.dtype([("source", "u4"), ("card", "u4")], align=True)


@compiled
class DealerWays(NamedTuple):
    places: int  # how many there are
    targets: Array  # _TARGET, for each place but a bust and the up cards, and each after all that lead to it
    ways: Array  # _WAY: a card, and the place of the hand that it is added to


@lru_cache(maxsize=8)
def dealer_ways(tables: Tables, ranks: tuple[int, ...]) -> DealerWays:
    """`ranks[card]` stands for each card value."""
    results = tables.pay.shape[-1]
    longer = _longer_hands(tables)
    drawing = [*longer, *tables.dealer_add[EMPTY, list(ranks)]]
    place_of = tables.dealer.astype(np.int64)  # [dealer's hand]
    place_of[longer] = results + np.arange(len(longer))
    leads_to = place_of[tables.dealer_add[drawing][:, ranks]]  # [drawing hand, card]

    targets = []
    ways: list[tuple[int, int]] = []
    for place in [*place_of[longer], *range(DEALER_NATURAL, results)]:
        first_way = len(ways)
        ways += [(results + hand, card) for hand, card in np.argwhere(leads_to == place).tolist()]
        targets.append((place, first_way, len(ways)))
    return DealerWays(results + len(drawing), np.array(targets, _TARGET), np.array(ways, _WAY))


def _longer_hands(tables: Tables) -> list[int]:
    """A card raises the total with every ace as 1, so the lowest of those come first."""
    hard_totals = {}
    for number, hand in enumerate(tables.dealer_hands):
        if tables.dealer[number] == DRAWS and hand.total > 0 and hand.cards > 1:
            hard_totals[number] = hand.total - 10 * POINT if hand.soft else hand.total
    return sorted(hard_totals, key=lambda number: hard_totals[number])
