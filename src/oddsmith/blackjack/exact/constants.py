"""Names for places along the axes of the solver's arrays."""

from oddsmith.blackjack.rulebook.choices import DECLINE, DOUBLE, HIT, SPLIT, STAND, SURRENDER

PLAYS = SURRENDER + 1  # the actions that play a hand; insurance is valued apart
MASKS = 1 << PLAYS  # the sets of them that could be legal

# Each action's bit in a mask of legal actions.
MAY_STAND = 1 << STAND
MAY_HIT = 1 << HIT
MAY_DOUBLE = 1 << DOUBLE
MAY_SPLIT = 1 << SPLIT
MAY_SURRENDER = 1 << SURRENDER
MAY_DECLINE = 1 << DECLINE
ANY_PLAY = MASKS - 1

EVERY_UP = -1  # a mask of up cards

# The hands of a split.
FIRST, ADDED = range(2)

# In place of a hand, a node or a table index. It picks an array's last entry, so some arrays end with a spare one.
NONE = -1
