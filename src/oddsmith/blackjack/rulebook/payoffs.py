"""What a finished hand wins, in initial bets.

Where rules meet, we read them so:
- WIN21 comes before all that would make a 21 push or lose: a dealer's natural or 22, and TIESLOSE.
- PUSH21 makes a tie of a 21 against a natural, so under TIESLOSE it loses.
- A Charlie that is 21 is a winning 21, and gets its bonus.
"""

from typing import TypeVar

from oddsmith.blackjack.rulebook.dealer import TWENTY_TWO
from oddsmith.blackjack.rulebook.hands import (
    BLACKJACK,
    BUST,
    FIXED,
    GAVE_UP_EARLY,
    GAVE_UP_LATE,
    LONGEST_BONUS,
    MIXED,
    NATURAL,
    SPADES,
    SUITED,
    Hand,
    is_charlie,
)
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.blackjack.rules import Rules
from oddsmith.core.compiling.kernels import formula
from oddsmith.core.protocol import Array

LOSES, PUSHES, WINS = range(3)

BONUS_BY_CARDS = {5: 1.5, 6: 2.0, LONGEST_BONUS: 3.0}
BONUS_BY_SUITING = {MIXED: 1.5, SUITED: 2.0, SPADES: 3.0}
INSURANCE_STAKE = 0.5
INSURANCE_PAYS = 2.0

Chances = TypeVar("Chances", float, Array)


def payoff_of(rules: Rules, wager: Wager, hand: Hand, dealer: Hand) -> float:
    against_natural = dealer == FIXED[NATURAL]
    if hand == FIXED[GAVE_UP_EARLY] or (hand == FIXED[GAVE_UP_LATE] and not against_natural):
        return -wager.own / 2

    outcome = _outcome(rules, hand, dealer)
    if outcome == WINS:
        return wager.stake * odds_paid(rules, wager, hand)
    if outcome == PUSHES:
        return 0.0
    if against_natural and rules.hole == "OBO":  # the original bet only is lost
        return 0.0 if wager.refunded else -1.0
    return -wager.own


def _outcome(rules: Rules, hand: Hand, dealer: Hand) -> int:
    if hand in (FIXED[BUST], FIXED[GAVE_UP_LATE]):
        return LOSES
    if rules.win_21 and hand.total == BLACKJACK:
        return WINS
    tie = LOSES if rules.ties_lose else PUSHES
    if dealer == FIXED[NATURAL]:
        ties_as_21 = rules.push_21 and rules.hole != "PEEK" and hand.total == BLACKJACK
        return tie if hand == FIXED[NATURAL] or ties_as_21 else LOSES
    if hand == FIXED[NATURAL] or is_charlie(rules, hand):
        return WINS
    if dealer == TWENTY_TWO:  # without PUSH22, the dealer's 22 is a bust like any other
        return PUSHES
    if dealer == FIXED[BUST] or hand.total > dealer.total:
        return WINS
    return LOSES if hand.total < dealer.total else tie


def odds_paid(rules: Rules, wager: Wager, hand: Hand) -> float:
    """To one, if the hand wins."""
    if hand == FIXED[NATURAL]:
        return float(rules.natural_pays)
    if not rules.bonus_21 or hand.total != BLACKJACK or wager.doubles:
        return 1.0
    if hand.suiting is not None:
        return BONUS_BY_SUITING[hand.suiting]
    return BONUS_BY_CARDS.get(min(hand.cards, LONGEST_BONUS), 1.0)


@formula
def insurance_value(natural: Chances) -> Chances:
    """What taking insurance adds, in initial bets, given the chance of a natural."""
    return INSURANCE_STAKE * (INSURANCE_PAYS * natural - (1 - natural))
