"""The rules of blackjack, written once and turned into look-up tables.

Where sources differ, we read them so:
- A hand over 21 is bust even if it was dealt so, and then cannot be split.
- `ES10` and `LS10` allow surrender against a ten and nothing else.
- Early surrender is a decision of its own only before a peek. Otherwise nothing happens between it
  and the first play, so the two are offered together.
- Under `OBO` the first split hand carries the original bet.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from oddsmith.blackjack.decks import POINT, Deck, Rank, points
from oddsmith.blackjack.rules import Rules
from oddsmith.core.compiling.kernels import formula
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array

ACTIONS = ("stand", "hit", "double", "split", "surrender", "insure", "decline")
STAND, HIT, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = range(7)

# The moments at which a hand may have a choice. LAST: no further split is allowed.
CONTEXTS = range(7)
UNSPLIT, AFTER_SPLIT, AFTER_LAST_SPLIT, AFTER_ACES, AFTER_LAST_ACES, INSURING, BEFORE_PEEK = CONTEXTS

# Hands with fixed numbers. Those from TWENTY_ONE on are live: the dealer must draw against them.
EMPTY, BUST, NATURAL, GAVE_UP_LATE, GAVE_UP_EARLY, TWENTY_ONE = range(6)

# The dealer's results. Standing totals follow, rising.
DRAWS, DEALER_BUST, DEALER_NATURAL = range(3)

BLACKJACK = 21 * POINT
INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2.0
MAX_TOTALS = 3000


class Hand(NamedTuple):
    """All that the rules ask about a hand."""

    total: int
    soft: bool = False
    cards: int = 3  # 3 stands for any more
    pair: str = ""  # of one card, what would pair it; of two, their label if they pair

    @property
    def row(self) -> str:
        return f"{'soft' if self.soft else 'hard'} {points(self.total)}"


# Surrendered hands have no total; the negative ones only tell them apart.
_FIXED = [
    Hand(0, cards=0),
    Hand(BLACKJACK + 1),
    Hand(BLACKJACK, True, 2),
    Hand(-1),
    Hand(-2),
    Hand(BLACKJACK),
]


class Situation(NamedTuple):
    """What a table player sees, less the up card."""

    row: str
    legal: int


@dataclass(frozen=True, eq=False)
class Tables:
    hands: list[Hand]
    situations: list[Situation]
    add: Array  # [hand, rank] the hand that a card leads to
    legal: Array  # [context, hand, up column] mask of actions; 0 if the hand has no choice
    index: Array  # [context, hand, up column] situation * columns + up column
    after_split: Array  # [rank, hands the seat now has] context
    gave_up: Array  # [up column] the hand that a surrender leaves
    peeks: Array  # [up column] whether the dealer checks for a natural
    dealer: Array  # [hand] the dealer's result on holding it
    pay: Array  # [added by a split, doubled, hand, dealer's result]


def tables_for(rules: Rules, deck: Deck) -> Tables:
    return _build(rules, deck.with_copies([1] * len(deck.ranks)).ranks)


@lru_cache(maxsize=32)
def _build(rules: Rules, ranks: tuple[Rank, ...]) -> Tables:
    deck = Deck("", ranks)
    ups = [ranks[deck.columns.index(column)] for column in range(len(deck.labels))]
    hands, add = _list_hands(rules, ranks)

    situations: dict[Situation, int] = {}
    legal = np.zeros((len(CONTEXTS), len(hands), len(ups)), np.uint8)
    index = np.zeros(legal.shape, np.uint32)
    for context, (number, hand), (column, up) in product(CONTEXTS, enumerate(hands), enumerate(ups)):
        if mask := _legal(rules, context, hand, up):
            situation = Situation(_row(rules, context, hand, mask), mask)
            legal[context, number, column] = mask
            index[context, number, column] = situations.setdefault(situation, len(situations)) * len(ups) + column

    totals = sorted({hand.total for hand in hands if _dealer_stands(rules, hand) and hand.total <= BLACKJACK})
    results = [_FIXED[BUST], _FIXED[BUST], _FIXED[NATURAL], *map(Hand, totals)]  # DRAWS pays as no natural
    pay = [_pay(rules, *case) for case in product((False, True), (1, 2), hands, results)]
    return Tables(
        hands=hands,
        situations=list(situations),
        add=add,
        legal=legal,
        index=index,
        after_split=np.array([[_after_split(rules, r, n) for n in range(rules.hands + 1)] for r in ranks], np.uint8),
        gave_up=np.array([GAVE_UP_LATE if "LS" in rules.surrender else GAVE_UP_EARLY for _ in ups], np.uint16),
        peeks=np.array([_peeks(rules, up) for up in ups]),
        dealer=np.array([_dealer_result(rules, hand, totals) for hand in hands], np.uint16),
        pay=np.array(pay).reshape(2, 2, len(hands), len(results)),
    )


def _list_hands(rules: Rules, ranks: tuple[Rank, ...]) -> tuple[list[Hand], Array]:
    hands, add = list(_FIXED), []
    numbers = {hand: number for number, hand in enumerate(hands)}
    for hand in hands:  # grows as new ones are found
        following = [_add(rules, hand, rank) for rank in ranks]
        for found in following:
            if numbers.setdefault(found, len(hands)) == len(hands):
                hands.append(found)
        add.append([numbers[found] for found in following])
        if len(hands) > MAX_TOTALS:
            raise InputError(f"This deck makes over {MAX_TOTALS:,} different totals. Use rounder card values.")
    return hands, np.array(add, np.uint16)


def _add(rules: Rules, hand: Hand, card: Rank) -> Hand:
    if hand.total < 0:
        return hand
    total, elevens = hand.total + card.value, hand.soft + card.is_ace
    while total > BLACKJACK and elevens:
        total, elevens = total - 10 * POINT, elevens - 1
    mate = card.name if rules.split_by_rank else card.label
    if total > BLACKJACK:
        return _FIXED[BUST]
    if hand.cards == 0:
        return Hand(total, elevens > 0, 1, mate)
    if total == BLACKJACK:
        return _FIXED[NATURAL if hand.cards == 1 and elevens else TWENTY_ONE]
    if hand.cards == 1:
        return Hand(total, elevens > 0, 2, card.label if hand.pair == mate else "")
    return Hand(total, elevens > 0)


def _legal(rules: Rules, context: int, hand: Hand, up: Rank) -> int:
    if context == INSURING:
        offered = rules.insurance and up.is_ace and (hand.cards == 2 or hand == _FIXED[TWENTY_ONE])
        return 1 << INSURE | 1 << DECLINE if offered else 0
    if hand.cards < 2 or not 0 < hand.total < BLACKJACK:
        return 0
    surrender = hand.cards == 2 and _may_surrender(rules, up)
    before_peek = "LS" not in rules.surrender and _peeks(rules, up)
    if context == BEFORE_PEEK:
        return 1 << SURRENDER | 1 << DECLINE if surrender and before_peek else 0
    aces = context in (AFTER_ACES, AFTER_LAST_ACES)
    if context != UNSPLIT and (rules.hands == 1 or (hand.pair and (hand.pair == "A") != aces)):
        return 0  # cannot happen
    split = hand.pair != "" and rules.hands > 1 and context in (UNSPLIT, AFTER_SPLIT, AFTER_ACES)
    if aces and not rules.hit_split_aces:
        resplit = hand.pair == "A" and split and rules.resplit_aces
        options = resplit << SPLIT | (rules.double_split_aces and hand.cards == 2) << DOUBLE
        return options and options | 1 << STAND
    double = _may_double(rules, hand) and (context == UNSPLIT or rules.double_after_split)
    surrender = surrender and context == UNSPLIT and not before_peek
    return 1 << STAND | 1 << HIT | double << DOUBLE | split << SPLIT | surrender << SURRENDER


def _may_double(rules: Rules, hand: Hand) -> bool:
    if rules.double in ("D8", "D9", "D10", "D11"):
        return hand.cards == 2 and not hand.soft and int(rules.double[1:]) * POINT <= hand.total <= 11 * POINT
    return rules.double == "DAN" or (rules.double == "DOA" and hand.cards == 2)


def _may_surrender(rules: Rules, up: Rank) -> bool:
    return up.label == "T" if "10" in rules.surrender else rules.surrender != "NS"


def _after_split(rules: Rules, card: Rank, hands: int) -> int:
    if card.is_ace:
        return AFTER_ACES if hands < rules.hands and rules.resplit_aces else AFTER_LAST_ACES
    return AFTER_SPLIT if hands < rules.hands else AFTER_LAST_SPLIT


def _row(rules: Rules, context: int, hand: Hand, mask: int) -> str:
    if context == INSURING:
        return "insurance"
    splittable = mask >> SPLIT & 1 or (context == BEFORE_PEEK and hand.pair and rules.hands > 1)
    return f"pair {hand.pair}" if splittable else hand.row


def _peeks(rules: Rules, up: Rank) -> bool:
    return rules.hole == "PEEK" and up.label in ("A", "T")


def _dealer_stands(rules: Rules, hand: Hand) -> bool:
    hits_this_17 = rules.hit_soft_17 and hand.soft and hand.total == 17 * POINT
    return hand.cards >= 2 and hand.total >= 17 * POINT and not hits_this_17


def _dealer_result(rules: Rules, hand: Hand, totals: list[int]) -> int:
    if hand == _FIXED[NATURAL]:
        return DEALER_NATURAL
    if hand == _FIXED[BUST]:
        return DEALER_BUST
    return DEALER_NATURAL + 1 + totals.index(hand.total) if _dealer_stands(rules, hand) else DRAWS


def _pay(rules: Rules, added: bool, stake: int, hand: Hand, dealer: Hand) -> float:
    if hand == _FIXED[GAVE_UP_EARLY]:
        return -0.5
    if dealer == _FIXED[NATURAL]:
        if hand == _FIXED[NATURAL] or (rules.push_21 and rules.hole != "PEEK" and hand.total == BLACKJACK):
            return 0.0
        return -stake if rules.hole != "OBO" else 0.0 if added else -1.0
    if hand == _FIXED[GAVE_UP_LATE]:
        return -0.5
    if hand == _FIXED[NATURAL]:
        return float(rules.natural_pays)
    if hand == _FIXED[BUST]:
        return -stake
    if dealer == _FIXED[BUST]:
        return stake
    return stake * ((hand.total > dealer.total) - (hand.total < dealer.total))


@formula
def after_the_deal(hand: Any) -> Any:
    """Only the deal makes a natural: the same two cards after a split are a plain 21."""
    return hand + (hand == NATURAL) * (TWENTY_ONE - NATURAL)


@formula
def insurance_value(natural: Any) -> Any:
    """What taking insurance adds, in initial bets, given the chance of a natural."""
    return INSURANCE_STAKE * (INSURANCE_PAYS * natural - (1 - natural))


def describe_legal(mask: int) -> str:
    return "/".join(ACTIONS[action] for action in actions_in(mask))
