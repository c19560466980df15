"""The rules of blackjack, written once and turned into look-up tables.

Every hand that the deck can make gets a number. The rules are plain functions of a hand, and each is asked
once about every hand, so that the engine, the simulator and the solver only ever look an answer up.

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
from typing import NamedTuple, TypeVar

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
DRAWS, DEALER_BUST, DEALER_NATURAL, LOWEST_STANDING = range(4)

# The first two axes of `Tables.pay`.
ORIGINAL_HAND, ADDED_HAND = range(2)
UNDOUBLED, DOUBLED = range(2)

BLACKJACK = 21 * POINT
INSURANCE_STAKE = 0.5
INSURANCE_PAYS = 2.0
MAX_TOTALS = 3000

Hands = TypeVar("Hands", int, Array)
Chances = TypeVar("Chances", float, Array)


class Hand(NamedTuple):
    """All that the rules ask about a hand."""

    total: int
    soft: bool = False
    cards: int = 3  # 3 stands for any more
    pair: str = ""  # of one card, what would pair it; of two, their label if they pair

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

    def ever_allows(self, action: int) -> bool:
        return bool(np.any(self.legal & _mask([action])))


def tables_for(rules: Rules, deck: Deck) -> Tables:
    one_of_each = deck.with_copies([1] * len(deck.ranks))  # so that all shoes of these ranks share their tables
    return _build(rules, one_of_each.ranks)


@lru_cache(maxsize=32)
def _build(rules: Rules, ranks: tuple[Rank, ...]) -> Tables:
    deck = Deck("", ranks)
    ups = [ranks[deck.columns.index(column)] for column in range(len(deck.labels))]
    hands, add = _list_hands(rules, ranks)
    situations, legal, index = _list_situations(rules, hands, ups)
    standing = sorted({hand.total for hand in hands if dealer_stands(rules, hand) and hand.total <= BLACKJACK})
    after_split = [[context_after_split(rules, rank, held) for held in range(rules.hands + 1)] for rank in ranks]
    surrendered = GAVE_UP_LATE if "LS" in rules.surrender else GAVE_UP_EARLY
    return Tables(
        hands=hands,
        situations=situations,
        add=add,
        legal=legal,
        index=index,
        after_split=np.array(after_split, np.uint8),
        gave_up=np.full(len(ups), surrendered, np.uint16),
        peeks=np.array([_peeks(rules, up) for up in ups]),
        dealer=np.array([_dealer_result(rules, hand, standing) for hand in hands], np.uint16),
        pay=_list_payoffs(rules, hands, standing),
    )


def _list_hands(rules: Rules, ranks: tuple[Rank, ...]) -> tuple[list[Hand], Array]:
    """`Tables.hands` and `Tables.add`, by drawing every card to every hand found so far."""
    hands = list(FIXED.values())
    numbers = {hand: number for number, hand in FIXED.items()}
    add = []
    for hand in hands:  # grows as new ones are found
        following = [add_card(rules, hand, rank) for rank in ranks]
        for found in following:
            if found not in numbers:
                numbers[found] = len(hands)
                hands.append(found)
        add.append([numbers[found] for found in following])
        if len(hands) > MAX_TOTALS:
            raise InputError(f"This deck makes over {MAX_TOTALS:,} different totals. Use rounder card values.")
    return hands, np.array(add, np.uint16)


def _list_situations(rules: Rules, hands: list[Hand], ups: list[Rank]) -> tuple[list[Situation], Array, Array]:
    """`Tables.situations`, `Tables.legal` and `Tables.index`."""
    numbers: dict[Situation, int] = {}
    legal = np.zeros((len(CONTEXTS), len(hands), len(ups)), np.uint8)
    index = np.zeros(legal.shape, np.uint32)
    for context, (number, hand), (column, up) in product(CONTEXTS, enumerate(hands), enumerate(ups)):
        actions = legal_actions(rules, context, hand, up)
        if actions:
            mask = _mask(actions)
            situation = Situation(_row(rules, context, hand, actions), mask)
            situation_number = numbers.setdefault(situation, len(numbers))
            legal[context, number, column] = mask
            index[context, number, column] = situation_number * len(ups) + column
    return list(numbers), legal, index


def _list_payoffs(rules: Rules, hands: list[Hand], standing: list[int]) -> Array:
    """`Tables.pay`. A dealer stays at DRAWS only when no hand is live, and then any result but a natural pays alike."""
    results = [FIXED[BUST], FIXED[BUST], FIXED[NATURAL]]  # for DRAWS, DEALER_BUST and DEALER_NATURAL
    results += [Hand(total) for total in standing]
    cases = product((False, True), (1, 2), hands, results)
    pay = [payoff_of(rules, added, stake, hand, dealer) for added, stake, hand, dealer in cases]
    return np.array(pay).reshape(2, 2, len(hands), len(results))


def add_card(rules: Rules, hand: Hand, card: Rank) -> Hand:
    if hand.total < 0:  # surrendered
        return hand
    total = hand.total + card.value
    elevens = int(hand.soft) + int(card.is_ace)  # aces that count as 11
    while total > BLACKJACK and elevens:
        total -= 10 * POINT
        elevens -= 1
    soft = elevens > 0
    pairs_as = card.name if rules.split_by_rank else card.label
    if total > BLACKJACK:
        return FIXED[BUST]
    if hand.cards == 0:
        return Hand(total, soft, cards=1, pair=pairs_as)
    if total == BLACKJACK:
        return FIXED[NATURAL if hand.cards == 1 and soft else TWENTY_ONE]
    if hand.cards == 1:
        return Hand(total, soft, cards=2, pair=card.label if hand.pair == pairs_as else "")
    return Hand(total, soft)


def legal_actions(rules: Rules, context: int, hand: Hand, up: Rank) -> list[int]:
    """Empty if the hand has no choice."""
    if context == INSURING:
        just_dealt = hand.cards == 2 or hand == FIXED[TWENTY_ONE]
        return [INSURE, DECLINE] if rules.insurance and up.is_ace and just_dealt else []
    if hand.cards < 2 or not 0 < hand.total < BLACKJACK:
        return []
    may_surrender = hand.cards == 2 and _may_surrender(rules, up)
    surrender_comes_first = "LS" not in rules.surrender and _peeks(rules, up)
    if context == BEFORE_PEEK:
        return [SURRENDER, DECLINE] if may_surrender and surrender_comes_first else []
    if context != UNSPLIT and not _can_follow_split(rules, context, hand):
        return []
    may_split = hand.pair != "" and rules.hands > 1 and context in (UNSPLIT, AFTER_SPLIT, AFTER_ACES)
    if context in (AFTER_ACES, AFTER_LAST_ACES) and not rules.hit_split_aces:
        return _legal_on_split_ace(rules, hand, may_split)

    actions = [STAND, HIT]
    if _may_double(rules, hand) and (context == UNSPLIT or rules.double_after_split):
        actions.append(DOUBLE)
    if may_split:
        actions.append(SPLIT)
    if may_surrender and context == UNSPLIT and not surrender_comes_first:
        actions.append(SURRENDER)
    return actions


def _can_follow_split(rules: Rules, context: int, hand: Hand) -> bool:
    """A split hand that is a pair is a pair of the card that was split."""
    if rules.hands == 1:
        return False
    aces_were_split = context in (AFTER_ACES, AFTER_LAST_ACES)
    return not hand.pair or (hand.pair == "A") == aces_were_split


def _legal_on_split_ace(rules: Rules, hand: Hand, may_split: bool) -> list[int]:
    """Where it cannot be hit. Standing is a choice only if there is another."""
    others = []
    if rules.double_split_aces and hand.cards == 2:
        others.append(DOUBLE)
    if may_split and hand.pair == "A" and rules.resplit_aces:
        others.append(SPLIT)
    return [STAND, *others] if others else []


def _may_double(rules: Rules, hand: Hand) -> bool:
    if rules.double in ("D8", "D9", "D10", "D11"):
        lowest = int(rules.double.removeprefix("D")) * POINT
        return hand.cards == 2 and not hand.soft and lowest <= hand.total <= 11 * POINT
    return rules.double == "DAN" or (rules.double == "DOA" and hand.cards == 2)


def _may_surrender(rules: Rules, up: Rank) -> bool:
    if rules.surrender in ("LS10", "ES10"):
        return up.label == "T"
    return rules.surrender != "NS"


def context_after_split(rules: Rules, card: Rank, hands: int) -> int:
    if card.is_ace:
        return AFTER_ACES if hands < rules.hands and rules.resplit_aces else AFTER_LAST_ACES
    return AFTER_SPLIT if hands < rules.hands else AFTER_LAST_SPLIT


def _row(rules: Rules, context: int, hand: Hand, actions: list[int]) -> str:
    if context == INSURING:
        return "insurance"
    may_split_after_peek = context == BEFORE_PEEK and hand.pair != "" and rules.hands > 1
    if SPLIT in actions or may_split_after_peek:
        return f"pair {hand.pair}"
    return hand.row


def _peeks(rules: Rules, up: Rank) -> bool:
    return rules.hole == "PEEK" and up.label in ("A", "T")


def dealer_stands(rules: Rules, hand: Hand) -> bool:
    hits_this_17 = rules.hit_soft_17 and hand.soft and hand.total == 17 * POINT
    return hand.cards >= 2 and hand.total >= 17 * POINT and not hits_this_17


def _dealer_result(rules: Rules, hand: Hand, standing: list[int]) -> int:
    if hand == FIXED[NATURAL]:
        return DEALER_NATURAL
    if hand == FIXED[BUST]:
        return DEALER_BUST
    if dealer_stands(rules, hand):
        return LOWEST_STANDING + standing.index(hand.total)
    return DRAWS


def payoff_of(rules: Rules, added: bool, stake: int, hand: Hand, dealer: Hand) -> float:
    """What a hand wins, in initial bets. `added`: a split opened it."""
    if hand == FIXED[GAVE_UP_EARLY]:
        return -0.5
    if dealer == FIXED[NATURAL]:
        pushes_as_21 = rules.push_21 and rules.hole != "PEEK" and hand.total == BLACKJACK
        if hand == FIXED[NATURAL] or pushes_as_21:
            return 0.0
        if rules.hole == "OBO":  # the original bet only is lost
            return 0.0 if added else -1.0
        return -stake
    if hand == FIXED[GAVE_UP_LATE]:
        return -0.5
    if hand == FIXED[NATURAL]:
        return float(rules.natural_pays)
    if hand == FIXED[BUST]:
        return -stake
    if dealer == FIXED[BUST] or hand.total > dealer.total:
        return stake
    return -stake if hand.total < dealer.total else 0.0


def _mask(actions: list[int]) -> int:
    mask = 0
    for action in actions:
        mask |= 1 << action
    return mask


@formula
def allows(legal: int, action: int) -> bool:
    """Whether a mask of legal actions holds this one."""
    return legal >> action & 1 != 0


@formula
def after_the_deal(hand: Hands) -> Hands:
    """Only the deal makes a natural: the same two cards after a split are a plain 21."""
    return hand + (hand == NATURAL) * (TWENTY_ONE - NATURAL)  # with no `if`, since it also takes whole arrays


@formula
def insurance_value(natural: Chances) -> Chances:
    """What taking insurance adds, in initial bets, given the chance of a natural."""
    return INSURANCE_STAKE * (INSURANCE_PAYS * natural - (1 - natural))


def describe_legal(mask: int) -> str:
    return "/".join(ACTIONS[action] for action in actions_in(mask))
