"""The player's hand as an automaton: a card leads from one hand to the next.

A hand keeps only what the rules at this table ask about, so the classic game has few of them.

Suits matter only to the bonus for 6-7-8 and 7-7-7, and no play depends on them. So they are left to chance until
a hand has made such a *run*, and are then drawn with the odds that whole decks give.
"""

from typing import NamedTuple, TypeVar

from oddsmith.blackjack.decks import POINT, Rank, points
from oddsmith.blackjack.rules import Rules
from oddsmith.core.compiling.kernels import formula
from oddsmith.core.protocol import Array

BLACKJACK = 21 * POINT

# Hands with fixed numbers.
EMPTY, BUST, NATURAL, GAVE_UP_LATE, GAVE_UP_EARLY, TWENTY_ONE = range(6)

WHOLE_RUNS = ("6-7-8", "7-7-7")
OPEN_RUNS = ("6-7", "6-8", "7-7", "7-8")  # one card short
SUITINGS = ("mixed", "suited", "spades")  # "suited" is any one suit but spades
MIXED, SUITED, SPADES = range(3)
LONGEST_BONUS = 7  # cards; a longer 21 pays no more

Hands = TypeVar("Hands", int, Array)


class Hand(NamedTuple):
    """All that the rules ask about a hand."""

    total: int
    soft: bool = False
    cards: int = 3  # the highest that the rules count stands for any more
    pair: str = ""  # of one card, what would pair it; of two, their label if they pair
    run: str = ""  # under BONUS21, its cards if they are an open or a whole run
    suiting: int | None = None  # of a whole run, once chance has settled it

    @property
    def row(self) -> str:
        return f"{'soft' if self.soft else 'hard'} {points(self.total)}"


FIXED = {
    EMPTY: Hand(0, cards=0),
    BUST: Hand(BLACKJACK + 1),
    NATURAL: Hand(BLACKJACK, soft=True, cards=2),
    GAVE_UP_LATE: Hand(-1),  # surrendered hands have no total; the negative ones only tell them apart
    GAVE_UP_EARLY: Hand(-2),
    TWENTY_ONE: Hand(BLACKJACK),
}


def cards_counted(rules: Rules) -> int:
    """Beyond so many cards, no rule cares how many a hand has."""
    if rules.charlie:
        return rules.charlie
    return LONGEST_BONUS if rules.bonus_21 else 3


def total_with(hand: Hand, card: Rank) -> tuple[int, bool]:
    """The new total, and whether it is soft."""
    total = hand.total + card.value
    elevens = int(hand.soft) + int(card.is_ace)  # aces that count as 11
    while total > BLACKJACK and elevens:
        total -= 10 * POINT
        elevens -= 1
    return total, elevens > 0


def add_card(rules: Rules, hand: Hand, card: Rank) -> Hand:
    if hand.total < 0:  # surrendered
        return hand
    total, soft = total_with(hand, card)
    if total > BLACKJACK:
        return FIXED[BUST]

    pairs_as = card.name if rules.split_by_rank else card.label
    if hand.cards == 0:
        return Hand(total, soft, cards=1, pair=pairs_as)

    run = _run_with(hand, card) if rules.bonus_21 else ""
    if hand.cards == 1:
        if total == BLACKJACK:
            return FIXED[NATURAL if soft else TWENTY_ONE]
        return Hand(total, soft, cards=2, pair=card.label if hand.pair == pairs_as else "", run=run)

    cards = min(hand.cards + 1, cards_counted(rules))
    if total == BLACKJACK:  # it stands by itself, so whether it is soft no longer matters
        return Hand(total, cards=cards, run=run)
    if not rules.charlie:  # one card short of the longest bonus, any 21 will earn it
        cards = min(cards, LONGEST_BONUS - 1)
    return Hand(total, soft, cards)


def _run_with(hand: Hand, card: Rank) -> str:
    held = [points(hand.total)] if hand.cards == 1 else hand.run.split("-")
    run = "-".join(sorted([*held, card.label]))
    return run if run in OPEN_RUNS or run in WHOLE_RUNS else ""


def is_charlie(rules: Rules, hand: Hand) -> bool:
    return hand.cards == rules.charlie


def is_finished(rules: Rules, hand: Hand) -> bool:
    """Whether it is past all choice: surrendered, bust, 21 or a Charlie."""
    return not 0 < hand.total < BLACKJACK or is_charlie(rules, hand)


def suitings_of(hand: Hand) -> list[Hand]:
    """The hands that chance may turn it into, in the order of SUITINGS. Only a whole run has any."""
    if hand.run not in WHOLE_RUNS or hand.suiting is not None:
        return []
    return [hand._replace(suiting=suiting) for suiting in range(len(SUITINGS))]


def suiting_chances(rules: Rules, hand: Hand) -> list[float]:
    """Of a whole run, in the order of SUITINGS. A suit holds as many sevens as the shoe has decks."""
    decks = rules.decks
    one_suit = 1 / 16
    if hand.run == "7-7-7" and decks is not None:
        one_suit = (decks - 1) / (4 * decks - 1) * max(decks - 2, 0) / (4 * decks - 2)
    return [1 - one_suit, one_suit * 3 / 4, one_suit / 4]


@formula
def after_the_deal(hand: Hands) -> Hands:
    """Only the deal makes a natural: the same two cards after a split are a plain 21."""
    return hand + (hand == NATURAL) * (TWENTY_ONE - NATURAL)  # with no `if`, since it also takes whole arrays
