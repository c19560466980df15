"""States from older checkpoints, rewritten to mean the same now.

Version 1 had the same fields, and knew only classic rules. Three of them meant something else:

- `dealer` was numbered among the player's hands.
- `wager` only told whether the hand was doubled. That a split had added it was read off its branch.
- The phase 2 waited for the card to a doubled hand.
"""

import numpy as np

from oddsmith.blackjack.rulebook.choices import DOUBLE, SPLIT
from oddsmith.blackjack.rulebook.hands import EMPTY, Hand
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.state import DRAW
from oddsmith.blackjack.tables import Tables
from oddsmith.core.protocol import Array

_LAST_DRAW = 2  # a phase of version 1


def upgrade(states: Array, version: int, tables: Tables, seats: int) -> None:
    if version == 1:
        states["dealer"] = _as_dealers_hands(tables)[states["dealer"]]
        states["wager"][:, seats:] = _as_added_wagers(tables)[states["wager"][:, seats:]]
        states["phase"][states["phase"] == _LAST_DRAW] = DRAW


def _as_dealers_hands(tables: Tables) -> Array:
    """[player's hand] the dealer's with the same cards, or EMPTY if the dealer never holds it."""
    numbers = {hand: number for number, hand in enumerate(tables.dealer_hands)}
    found = []
    for hand in tables.hands:
        without_pair = hand._replace(pair="")
        longer = Hand(hand.total, hand.soft)
        found.append(numbers.get(without_pair, numbers.get(longer, EMPTY)))
    return np.array(found)


def _as_added_wagers(tables: Tables) -> Array:
    """[whether it is doubled] the wager of a hand that a split added."""
    added = tables.wager_after[FIRST_BET, SPLIT].max()
    return np.array([added, tables.wager_after[added, DOUBLE, EMPTY]])
