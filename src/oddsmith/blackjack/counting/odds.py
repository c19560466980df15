"""What each play is worth when every coming card is drawn from fixed shares, as from an infinite deck.

With p(c) the share of the card value c, and h + c the hand that it makes of h:

    P(dealer ends on r | h) = Σ_c p(c) · P(dealer ends on r | h + c)     while the dealer must draw to h

    stand(h)  = Σ_r P(dealer ends on r | up card) · pay(h, r)
    hit(h)    = Σ_c p(c) · best(h + c)
    double(h) = Σ_c p(c) · doubled(h + c)        `doubled` is `stand` with the doubled bet
    best(h)   = the largest of those three that the rules allow
    split(x)  = 2 · Σ_c p(c) · best(x + c)       for a pair of x, which is not split again

These depend only on a hand's total and on whether it is soft, which together are its *kind*. Kinds are
numbered so that a card always leads to an earlier one, and so one pass over them solves each recurrence.

Where the dealer peeks, a natural ends the round before any play. The sums then leave that result out and
are not rescaled: every play falls short by the same factor, so they still compare rightly.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import POINT
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import (
    ADDED_HAND,
    BUST,
    DEALER_BUST,
    DEALER_NATURAL,
    DOUBLE,
    DOUBLED,
    DRAWS,
    EMPTY,
    HIT,
    NATURAL,
    ORIGINAL_HAND,
    SPLIT,
    STAND,
    SURRENDER,
    UNDOUBLED,
    UNSPLIT,
    Hand,
    after_the_deal,
    allows,
)
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.protocol import Array

# One kind of hand against one up card, in initial bets.
WORTH = np.dtype(
    [
        ("stand", "f8"),
        ("hit", "f8"),
        ("double", "f8"),
        ("best", "f8"),  # of those three, for a hand that was reached by hitting
        ("doubled", "f8"),  # of standing on it with the bet doubled
    ]
)


@compiled
class Odds(NamedTuple):
    """A `card` or an `up` card is a card value, numbered as the chart's columns are."""

    may_double: bool  # whether the rules ever allow it
    rank_of: Array  # [card] one of its ranks
    kind_of: Array  # [hand]
    hand_of: Array  # [kind] its hand with the most cards
    next_kind: Array  # [kind, card] the kind that drawing the card leads to
    # The rest is rewritten for each shoe, so each thread needs its own copy.
    shares: Array  # [card] p(c)
    dealer_from_kind: Array  # [result, kind] the chance that a dealer who holds it ends so
    dealer_from_up: Array  # [result, up] the same from the up card alone
    worth: Array  # [up, kind] WORTH


class _Kind(NamedTuple):
    """A card raises the hard total, so sorting these from high to low puts each after all that it leads to."""

    hard_total: int  # with every ace as 1
    soft: bool
    natural: bool


def new_odds(game: Blackjack) -> Odds:
    tables = game.tables
    kind_of, hand_of = _number_kinds(tables.hands)
    kinds = len(hand_of)
    cards = len(game.labels)
    results = tables.pay.shape[-1]
    rank_of = np.array([game.shoe.columns.index(card) for card in range(cards)], np.uint32)
    next_hand = tables.add[hand_of][:, rank_of]
    return Odds(
        may_double=tables.ever_allows(DOUBLE),
        rank_of=rank_of,
        kind_of=kind_of,
        hand_of=hand_of,
        next_kind=np.ascontiguousarray(kind_of[next_hand]),
        shares=np.zeros(cards),
        dealer_from_kind=np.zeros((results, kinds)),
        dealer_from_up=np.zeros((results, cards)),
        worth=np.zeros((cards, kinds), WORTH),
    )


def _number_kinds(hands: list[Hand]) -> tuple[Array, Array]:
    """`Odds.kind_of` and `Odds.hand_of`. Single cards and surrendered hands have no kind, and are never looked up."""
    members: dict[_Kind, list[int]] = {}
    for number, hand in enumerate(hands):
        if hand.cards > 1 and hand.total > 0:
            hard_total = hand.total - 10 * POINT if hand.soft else hand.total
            members.setdefault(_Kind(hard_total, hand.soft, number == NATURAL), []).append(number)

    def plainness(number: int) -> tuple[int, bool, int]:
        """The more cards, the fewer choices that only a fresh hand or a pair has."""
        return hands[number].cards, not hands[number].pair, number

    kind_of = np.zeros(len(hands), np.uint32)
    hand_of = np.zeros(len(members), np.uint32)
    for place, kind in enumerate(sorted(members, reverse=True)):
        kind_of[members[kind]] = place
        hand_of[place] = max(members[kind], key=plainness)
    return kind_of, hand_of


@outlined_kernel
def work_out(engine: BlackjackEngine, odds: Odds, first_up: int, end_up: int) -> None:
    """Solve the recurrences for a range of up cards. `odds.shares` comes as numbers of cards, and leaves as shares."""
    unseen = odds.shares.sum()
    for card in range(len(odds.shares)):
        odds.shares[card] /= unseen
    _play_dealer(engine, odds)
    for up in range(first_up, end_up):
        _play_up_card(engine, odds, up)
        _value_hands(engine, odds, up)


@kernel
def _play_dealer(engine: BlackjackEngine, odds: Odds) -> None:
    """P(dealer ends on r | h) for every kind."""
    ends = odds.dealer_from_kind
    for kind in range(len(odds.hand_of)):
        result_now = engine.dealer[odds.hand_of[kind]]
        for result in range(DEALER_BUST, len(ends)):
            chance = 0.0
            if result_now == DRAWS:
                for card in range(len(odds.shares)):
                    chance += odds.shares[card] * ends[result, odds.next_kind[kind, card]]
            elif result_now == result:
                chance = 1.0
            ends[result, kind] = chance


@kernel
def _play_up_card(engine: BlackjackEngine, odds: Odds, up: int) -> None:
    """P(dealer ends on r | up card). One card has no kind, because its second may make a natural."""
    shown = engine.add[EMPTY, odds.rank_of[up]]
    for result in range(DEALER_BUST, len(odds.dealer_from_up)):
        chance = 0.0
        for card in range(len(odds.shares)):
            two_cards = engine.add[shown, odds.rank_of[card]]
            chance += odds.shares[card] * odds.dealer_from_kind[result, odds.kind_of[two_cards]]
        odds.dealer_from_up[result, up] = chance


@kernel
def _value_hands(engine: BlackjackEngine, odds: Odds, up: int) -> None:
    """stand(h), hit(h), double(h) and best(h) for every kind."""
    for kind in range(len(odds.hand_of)):
        hand = odds.hand_of[kind]
        legal = engine.legal_at[UNSPLIT, hand, up]

        stand = 0.0
        doubled = 0.0
        for result in range(DEALER_BUST, len(odds.dealer_from_up)):
            if result == DEALER_NATURAL and engine.peeks[up]:
                continue
            chance = odds.dealer_from_up[result, up]
            stand += chance * engine.pay[ORIGINAL_HAND, UNDOUBLED, hand, result]
            if odds.may_double:
                doubled += chance * engine.pay[ORIGINAL_HAND, DOUBLED, hand, result]

        hit = 0.0
        double = 0.0
        best = stand
        if legal:
            for card in range(len(odds.shares)):
                drawn = odds.worth[up, odds.next_kind[kind, card]]
                hit += odds.shares[card] * drawn["best"]
                double += odds.shares[card] * drawn["doubled"]
            best = max(best, hit)
            if allows(legal, DOUBLE):
                best = max(best, double)

        worth = odds.worth[up, kind]
        worth["stand"] = stand
        worth["hit"] = hit
        worth["double"] = double
        worth["best"] = best
        worth["doubled"] = doubled


@kernel
def best_action(engine: BlackjackEngine, odds: Odds, hand: int, rank: int, up: int, legal: int) -> tuple[int, float]:
    """The best legal action and its worth, after `work_out`. `rank` is that of the hand's first card."""
    action, value = _stand_hit_or_double(odds, hand, up, legal)
    if allows(legal, SPLIT):
        split = _split_value(engine, odds, rank, up)
        if split > value:
            action, value = SPLIT, split
    if allows(legal, SURRENDER):
        surrender = surrender_value(engine, odds, up)
        if surrender > value:
            action, value = SURRENDER, surrender
    return action, value


@kernel
def _stand_hit_or_double(odds: Odds, hand: int, up: int, legal: int) -> tuple[int, float]:
    worth = odds.worth[up, odds.kind_of[hand]]
    action, value = STAND, worth["stand"]
    if allows(legal, HIT) and worth["hit"] > value:
        action, value = HIT, worth["hit"]
    if allows(legal, DOUBLE) and worth["double"] > value:
        action, value = DOUBLE, worth["double"]
    return action, value


@kernel
def _split_value(engine: BlackjackEngine, odds: Odds, rank: int, up: int) -> float:
    """split(x). The sum charges both hands for a dealer's natural, so it starts from what the rules give back."""
    original_pays = engine.pay[ORIGINAL_HAND, UNDOUBLED, BUST, DEALER_NATURAL]
    added_pays = engine.pay[ADDED_HAND, UNDOUBLED, BUST, DEALER_NATURAL]
    value = (added_pays - original_pays) * odds.dealer_from_up[DEALER_NATURAL, up]

    context = engine.after_split[rank, -1]  # as with the most hands allowed, so that no further split is legal
    one_card = engine.add[EMPTY, rank]
    for card in range(len(odds.shares)):
        hand = after_the_deal(engine.add[one_card, odds.rank_of[card]])
        _, played = _stand_hit_or_double(odds, hand, up, engine.legal_at[context, hand, up])
        value += 2 * odds.shares[card] * played
    return value


@kernel
def surrender_value(engine: BlackjackEngine, odds: Odds, up: int) -> float:
    """The plays leave out what a peeked natural takes. To compare with them, so does this."""
    surrendered = engine.gave_up[up]
    otherwise = engine.pay[ORIGINAL_HAND, UNDOUBLED, surrendered, DRAWS]
    against_natural = engine.pay[ORIGINAL_HAND, UNDOUBLED, surrendered, DEALER_NATURAL]
    if engine.peeks[up]:
        against_natural -= engine.pay[ORIGINAL_HAND, UNDOUBLED, BUST, DEALER_NATURAL]
    natural = odds.dealer_from_up[DEALER_NATURAL, up]
    return (1 - natural) * otherwise + natural * against_natural
