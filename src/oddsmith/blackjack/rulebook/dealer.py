"""The dealer's hand, an automaton of its own. It keeps its total, and never its number of cards or a pair.

Its fixed hands have the same numbers as the player's.
"""

from oddsmith.blackjack.decks import POINT, Rank
from oddsmith.blackjack.rulebook.hands import BLACKJACK, BUST, FIXED, NATURAL, TWENTY_ONE, Hand, total_with
from oddsmith.blackjack.rules import Rules

# The dealer's results. Standing totals follow, rising, and under PUSH22 the last of them is 22.
DRAWS, DEALER_BUST, DEALER_NATURAL, LOWEST_STANDING = range(4)

TWENTY_TWO = Hand(22 * POINT)


def add_dealers_card(rules: Rules, hand: Hand, card: Rank) -> Hand:
    if hand.total < 0 or dealer_stands(rules, hand):
        return hand
    total, soft = total_with(hand, card)
    if total == TWENTY_TWO.total and rules.push_22:
        return TWENTY_TWO
    if total > BLACKJACK:
        return FIXED[BUST]
    if hand.cards == 0:
        return Hand(total, soft, cards=1)
    if total == BLACKJACK:
        return FIXED[NATURAL if hand.cards == 1 and soft else TWENTY_ONE]
    return Hand(total, soft)


def dealer_stands(rules: Rules, hand: Hand) -> bool:
    hits_this_17 = rules.hit_soft_17 and hand.soft and hand.total == 17 * POINT
    return hand.cards >= 2 and hand.total >= 17 * POINT and not hits_this_17


def peeks_under(rules: Rules, up: Rank) -> bool:
    return rules.hole == "PEEK" and up.label in ("A", "T")


def dealer_result(rules: Rules, hand: Hand, standing: list[int]) -> int:
    """`standing` lists the totals that the dealer can end on."""
    if hand == FIXED[NATURAL]:
        return DEALER_NATURAL
    if hand == FIXED[BUST]:
        return DEALER_BUST
    if dealer_stands(rules, hand):
        return LOWEST_STANDING + standing.index(hand.total)
    return DRAWS
