"""The rulebook as look-up tables.

Every hand that the deck can make gets a number, and so does every wager. Each rule is asked once about each of
them, so that the engine, the simulator, the solver and the tracker only ever look an answer up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import Deck, Rank
from oddsmith.blackjack.rulebook.choices import (
    ACTIONS,
    CONTEXTS,
    DOUBLE,
    HIT,
    SPLIT,
    UNSPLIT,
    allows,
    context_after_split,
    hand_after_surrender,
    legal_actions,
    mask_of,
)
from oddsmith.blackjack.rulebook.dealer import (
    DEALER_NATURAL,
    add_dealers_card,
    dealer_result,
    dealer_stands,
    peeks_under,
)
from oddsmith.blackjack.rulebook.hands import (
    BUST,
    EMPTY,
    FIXED,
    GAVE_UP_EARLY,
    GAVE_UP_LATE,
    MIXED,
    NATURAL,
    SUITINGS,
    Hand,
    add_card,
    cards_counted,
    suiting_chances,
    suitings_of,
)
from oddsmith.blackjack.rulebook.payoffs import payoff_of
from oddsmith.blackjack.rulebook.situations import Situation, situation_of
from oddsmith.blackjack.rulebook.wagers import FIRST_BET, Wager, added_by_split, after_double
from oddsmith.blackjack.rules import Rules
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array

MAX_TOTALS = 3000


@dataclass(frozen=True, eq=False)
class Tables:
    # The player's hand.
    hands: list[Hand]
    add: Array  # [hand, rank] the hand that a card leads to
    suitings: (
        Array  # [wager, hand, suiting] its chance, or 0 where suits change nothing; it leads to hand + 1 + suiting
    )
    live: Array  # [hand] whether its payoff hangs on the dealer's draw

    # The dealer's.
    dealer_hands: list[Hand]
    dealer_add: Array  # [dealer's hand, rank]
    dealer: Array  # [dealer's hand] the result of holding it
    peeks: Array  # [up column] whether the dealer checks for a natural

    # The stakes.
    wagers: list[Wager]
    wager_after: Array  # [wager, action, hand]; after a split, that of the added hand
    pay: Array  # [wager, hand, dealer's result]; of a run whose suits are still open, the mean

    # The choices.
    legal: Array  # [context, wager, hand, up column] mask of actions; 0 if the hand has no choice
    asked: Array  # [context, wager, hand, up column] whether a round can come to that choice
    index: Array  # [context, wager, hand, up column] situation * columns + up column, where it is asked
    situations: list[Situation]
    examples: list[Hand]  # [situation] a hand that is in it
    after_split: Array  # [rank, hands the seat now has] context
    gave_up: Array  # [wager] the hand that a surrender leaves

    def two_cards(self, first: int, second: int) -> int:
        """The hand that is dealt these ranks."""
        return int(self.add[self.add[EMPTY, first], second])

    def ever_allows(self, action: int) -> bool:
        return bool(np.any(self.legal & mask_of([action])))


class _Moves(NamedTuple):
    """The tables that say how a round goes on."""

    add: Array
    wager_after: Array
    after_split: Array
    legal: Array


def tables_for(rules: Rules, deck: Deck) -> Tables:
    one_of_each = deck.with_copies([1] * len(deck.ranks))  # so that all shoes of these ranks share their tables
    return build_tables(rules, one_of_each.ranks)


@lru_cache(maxsize=32)
def build_tables(rules: Rules, ranks: tuple[Rank, ...]) -> Tables:
    deck = Deck("", ranks)
    ups = [ranks[deck.columns.index(column)] for column in range(len(deck.labels))]
    most_hands = MAX_TOTALS * (cards_counted(rules) - 2)  # a total may come with each number of cards from three up
    hands, add = _list_hands(partial(add_card, rules), ranks, most_hands)
    dealer_hands, dealer_add = _list_hands(partial(add_dealers_card, rules), ranks, MAX_TOTALS)
    wagers, wager_after = _list_wagers(rules, hands)

    ends = [hand for hand in dealer_hands if dealer_stands(rules, hand) and hand != FIXED[BUST]]
    standing = sorted({hand.total for hand in ends})
    pay = _list_payoffs(rules, wagers, hands, standing)
    suitings = _average_over_suits(rules, hands, pay)

    contexts = [[context_after_split(rules, rank, held) for held in range(rules.hands + 1)] for rank in ranks]
    after_split = np.array(contexts, np.uint8)
    legal = _list_legal(rules, wagers, hands, ups)
    asked = (legal != 0) & _reached(_Moves(add, wager_after, after_split, legal))[..., None]
    legal[UNSPLIT + 1 :] *= asked[UNSPLIT + 1 :]  # a split hand plays as it would unsplit, so those choices all stay
    examples, index = _list_situations(rules, wagers, hands, legal * asked)

    return Tables(
        hands=hands,
        add=add,
        suitings=suitings,
        live=_live_hands(pay),
        dealer_hands=dealer_hands,
        dealer_add=dealer_add,
        dealer=np.array([dealer_result(rules, hand, standing) for hand in dealer_hands], np.uint16),
        peeks=np.array([peeks_under(rules, up) for up in ups]),
        wagers=wagers,
        wager_after=wager_after,
        pay=pay,
        legal=legal,
        asked=asked,
        index=index,
        situations=list(examples),
        examples=list(examples.values()),
        after_split=after_split,
        gave_up=np.array([hand_after_surrender(rules, wager) for wager in wagers], np.uint16),
    )


def _list_hands(add_to: Callable[[Hand, Rank], Hand], ranks: tuple[Rank, ...], most: int) -> tuple[list[Hand], Array]:
    """The hands and `add[hand, rank]`, by drawing every card to every hand found so far."""
    hands = list(FIXED.values())
    numbers = {hand: number for number, hand in FIXED.items()}
    add = []
    for hand in hands:  # grows as new ones are found
        following = [add_to(hand, rank) for rank in ranks]
        for found in following:
            if found not in numbers:
                numbers[found] = len(hands)
                hands += [found, *suitings_of(found)]
        add.append([numbers[found] for found in following])
        if len(hands) > most:
            raise InputError(f"This deck makes over {MAX_TOTALS:,} different totals. Use rounder card values.")
    return hands, np.array(add, np.uint16)


def _list_wagers(rules: Rules, hands: list[Hand]) -> tuple[list[Wager], Array]:
    """`Tables.wagers` and `Tables.wager_after`, by doubling and splitting with every wager found so far."""
    wagers = [Wager()]

    def number_of(wager: Wager) -> int:
        if wager not in wagers:
            wagers.append(wager)
        return wagers.index(wager)

    wager_after = []
    for number, wager in enumerate(wagers):  # grows as new ones are found
        after = np.full((len(ACTIONS), len(hands)), number, np.uint8)
        after[DOUBLE] = [number_of(after_double(rules, wager, hand)) for hand in hands]
        for at, hand in enumerate(hands):
            if hand.cards == 2 and hand.pair and rules.hands > 1:
                after[SPLIT, at] = number_of(added_by_split(rules, hand))
        wager_after.append(after)
    return wagers, np.array(wager_after)


def _list_payoffs(rules: Rules, wagers: list[Wager], hands: list[Hand], standing: list[int]) -> Array:
    """`Tables.pay`. A dealer stays at DRAWS only when no hand is live, and then any result but a natural pays alike."""
    results = [FIXED[BUST], FIXED[BUST], FIXED[NATURAL]]  # for DRAWS, DEALER_BUST and DEALER_NATURAL
    results += [Hand(total) for total in standing]
    pay = [payoff_of(rules, wager, hand, dealer) for wager, hand, dealer in product(wagers, hands, results)]
    return np.array(pay, float).reshape(len(wagers), len(hands), len(results))


def _average_over_suits(rules: Rules, hands: list[Hand], pay: Array) -> Array:
    """Give each run whose suits are open its mean in `pay`, and return `Tables.suitings`."""
    suitings = np.zeros((len(pay), len(hands), len(SUITINGS)))
    for wager, (number, hand) in product(range(len(pay)), enumerate(hands)):
        if not suitings_of(hand):
            continue
        by_suiting = pay[wager, number + 1 : number + 1 + len(SUITINGS)]
        pay[wager, number] = by_suiting[MIXED]
        if (by_suiting != by_suiting[MIXED]).any():
            suitings[wager, number] = suiting_chances(rules, hand)
            pay[wager, number] = suitings[wager, number] @ by_suiting
    return suitings


def _live_hands(pay: Array) -> Array:
    """`Tables.live`. The solver and the tracker never look at the cards of a hand that is out of the game."""
    by_total = np.delete(pay, DEALER_NATURAL, axis=2)
    live = (by_total != by_total[..., :1]).any(axis=(0, 2))
    if live[[BUST, GAVE_UP_LATE, GAVE_UP_EARLY]].any():
        raise InputError("Oddsmith plays no rule by which a bust or surrendered hand is paid by the dealer's total.")
    return live.astype(np.uint8)


def _list_legal(rules: Rules, wagers: list[Wager], hands: list[Hand], ups: list[Rank]) -> Array:
    cases = product(CONTEXTS, wagers, hands, ups)
    masks = [mask_of(legal_actions(rules, context, wager, hand, up)) for context, wager, hand, up in cases]
    return np.array(masks, np.uint8).reshape(len(CONTEXTS), len(wagers), len(hands), len(ups))


def _reached(moves: _Moves) -> Array:
    """[context, wager, hand] whether a round can come to it. The first bet is taken to come to every hand."""
    legal = np.bitwise_or.reduce(moves.legal, axis=3)  # against any up card
    reached = np.zeros(legal.shape, bool)
    waiting = [(context, FIRST_BET, hand) for context, hand in np.ndindex(legal[:, FIRST_BET].shape)]
    waiting += _added_hands(moves, legal)
    while waiting:
        context, wager, hand = waiting.pop()
        if reached[context, wager, hand]:
            continue
        reached[context, wager, hand] = True
        for action in (HIT, DOUBLE):
            if allows(legal[context, wager, hand], action):
                after = moves.wager_after[wager, action, hand]
                waiting += [(context, after, drawn) for drawn in moves.add[hand].tolist()]
    return reached


def _added_hands(moves: _Moves, legal: Array) -> list[tuple[int, int, int]]:
    """The context, wager and first two cards of each hand that a split can add."""
    found = []
    for rank, one_card in enumerate(moves.add[EMPTY]):
        pair = moves.add[one_card, rank]
        if allows(legal[UNSPLIT, FIRST_BET, pair], SPLIT):
            wager = moves.wager_after[FIRST_BET, SPLIT, pair]
            contexts = moves.after_split[rank, 2:].tolist()  # for a seat of 2 hands, 3, and so on
            found += [(context, wager, hand) for context, hand in product(contexts, moves.add[one_card].tolist())]
    return found


def _list_situations(
    rules: Rules, wagers: list[Wager], hands: list[Hand], legal: Array
) -> tuple[dict[Situation, Hand], Array]:
    """Each situation with an example of it, and `Tables.index`. Those of the first bet come first."""
    examples: dict[Situation, Hand] = {}
    numbers: dict[Situation, int] = {}
    index = np.zeros(legal.shape, np.uint32)
    ups = legal.shape[-1]
    for wager in range(len(wagers)):
        for context, hand in np.argwhere(legal[:, wager].any(axis=2)).tolist():
            masks = legal[context, wager, hand].tolist()  # [up]
            number_of = {0: 0}  # by mask
            for mask in dict.fromkeys(filter(None, masks)):
                situation = situation_of(rules, context, wagers[wager], hands[hand], mask)
                examples.setdefault(situation, hands[hand])
                number_of[mask] = numbers.setdefault(situation, len(numbers))
            index[context, wager, hand] = [number_of[mask] * ups + up for up, mask in enumerate(masks)]
    return examples, index
