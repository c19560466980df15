"""Where a round of blackjack stands, as one fixed-size record.

Checkpoints hold its bytes. So a change in what they mean needs a new STATE_VERSION, and a step in `upgrading`.

Each hand at the table is a *branch*. Seat s starts on branch s, and each split opens the next free one.
`after` links the branches in the order of play.
"""

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS
from oddsmith.blackjack.rules import MAX_HANDS, MAX_SEATS

STATE_VERSION = 2

# The phases: what comes next. The first four wait for chance.
DEAL = 0  # of the opening deal
DRAW = 1  # to a hand that was hit, doubled or split
SUITING = 2  # not a card, but the suiting of a run that has just been made
DEALER_DRAW = 3
OFFER = 4  # of insurance or early surrender
PLAY = 5
OVER = 6

NO_CARD = 255  # in place of a rank
END = 255  # in place of a branch
BRANCHES = MAX_SEATS * MAX_HANDS

STATE = np.dtype(
    [
        # The shoe, which outlives a round.
        ("left", "i2", MAX_RANKS),  # [rank] cards in the shoe
        ("left_at_start", "i2", MAX_RANKS),  # [rank] the same when this round began
        ("remaining", "i4"),  # the sum of `left`
        ("before_cut", "i4"),  # cards that may yet be dealt before a shuffle is due
        # How far the round has come.
        ("mover", "i1"),  # a seat, CHANCE or NOBODY
        ("phase", "u1"),
        ("dealt", "u1"),  # cards of the opening deal so far
        ("turn", "u1"),  # the branch being dealt or played
        ("context", "u1"),  # of that branch: one of the CONTEXTS in `choices`
        ("opened", "u1"),  # branches opened by splits
        ("live", "u1"),  # whether the dealer has a hand to beat
        # The dealer's cards.
        ("up", "u1"),  # a rank
        ("up_column", "u1"),  # its column in a chart
        ("hole", "u1"),  # NO_CARD unless one lies face down
        ("dealer", "u2"),  # its number in `Tables.dealer_hands`, without a face-down card
        # The players' cards and bets.
        ("held", "u1", MAX_RANKS),  # [rank] the cards of the hand in play
        ("hand", "u2", BRANCHES),  # [branch] its number in `Tables.hands`
        ("first", "u1", BRANCHES),  # [branch] the rank of its first card
        ("second", "u1", BRANCHES),  # [branch] NO_CARD while a split hand waits for it
        ("wager", "u1", BRANCHES),  # [branch] its number in `Tables.wagers`
        ("owner", "u1", BRANCHES),  # [branch] a seat
        ("after", "u1", BRANCHES),  # [branch] the branch played next, or END
        ("hands", "u1", MAX_SEATS),  # [seat] how many it has
        ("insured", "u1", MAX_SEATS),  # [seat]
        # Of the shoe too, and kept only where the rounds are limited. It fills what was padding.
        ("rounds_left", "u2"),  # that may yet begin before a shuffle is due
    ],
    align=True,
)
