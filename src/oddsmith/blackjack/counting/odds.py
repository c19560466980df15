"""What each play is worth when every coming card is drawn from fixed shares, as from an infinite deck.

With p(c) the share of the card value c, and h + c what it makes of the hand h:

    P(dealer ends on r | h) = Σ_c p(c) · P(dealer ends on r | h + c)     while the dealer must draw to h

    stand(h)  = Σ_r P(dealer ends on r | up card) · pay(h, r)
    hit(h)    = Σ_c p(c) · best(h + c)
    double(h) = the same, with the doubled wager on h + c
    best(h)   = the largest that the rules allow of those three, and of a rescue
    split(x)  = Σ over the two hands of  Σ_c p(c) · best(x + c)          for a pair of x, which is not split again

The player's hands are taken by `kinds`, and the dealer's from the highest down, so one pass solves each recurrence.

Where the dealer peeks, a natural ends the round before any play. The sums then leave that result out and
are not rescaled: every play falls short by the same factor, so they still compare rightly.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.kinds import Kinds, kinds_of
from oddsmith.blackjack.decks import POINT
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.hands import rank_of_each_card
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, SPLIT, STAND, SURRENDER, allows
from oddsmith.blackjack.rulebook.dealer import DEALER_BUST, DEALER_NATURAL, DRAWS
from oddsmith.blackjack.rulebook.hands import EMPTY, after_the_deal
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.protocol import Array

# One kind of hand against one up card, in initial bets.
WORTH = np.dtype(
    [
        ("stand", "f8"),
        ("hit", "f8"),
        ("double", "f8"),
        ("best", "f8"),  # for a hand that was reached by drawing
    ]
)


@compiled
class Odds(NamedTuple):
    """A `card` or an `up` card is a card value, numbered as the chart's columns are."""

    rank_of: Array  # [card] one of its ranks
    kinds: Kinds
    dealer_draws: Array  # the dealer's hands of two cards or more that must draw, each after all that it leads to
    dealer_next: Array  # [dealer's hand, card]
    # The rest is rewritten for each shoe, so each thread needs its own copy.
    shares: Array  # [card] p(c)
    ends: Array  # [result, dealer's hand] the chance that a dealer who holds it ends so
    ends_in_play: Array  # [result] the same from the up card at hand, less what a peek would have found
    worth: Array  # [up, kind] WORTH

    def natural_under(self, up: int) -> float:
        return self.ends[DEALER_NATURAL, self.dealer_next[EMPTY, up]]


def new_odds(game: Blackjack) -> Odds:
    tables = game.tables
    ranks = rank_of_each_card(game.shoe)
    kinds = kinds_of(tables, ranks)
    results = np.arange(tables.pay.shape[-1])
    return Odds(
        rank_of=np.array(ranks, np.uint32),
        kinds=kinds,
        dealer_draws=_dealer_draws(tables),
        dealer_next=np.ascontiguousarray(tables.dealer_add[:, ranks]),
        shares=np.zeros(len(ranks)),
        ends=(results[:, None] == tables.dealer).astype(float),  # which holds for good where the dealer stands
        ends_in_play=np.zeros(len(results)),
        worth=np.zeros((len(ranks), len(kinds.pay)), WORTH),
    )


def _dealer_draws(tables: Tables) -> Array:
    """A card raises the total with every ace as 1, so the highest of those come first."""
    hard_totals = {}
    for number, hand in enumerate(tables.dealer_hands):
        if tables.dealer[number] == DRAWS and hand.total > 0 and hand.cards > 1:
            hard_totals[number] = hand.total - 10 * POINT if hand.soft else hand.total
    return np.array(sorted(hard_totals, key=lambda number: -hard_totals[number]), np.uint32)


@outlined_kernel
def work_out(peeks: Array, odds: Odds, first_up: int, end_up: int) -> None:
    """Solve the recurrences for a range of up cards. `odds.shares` comes as numbers of cards, and leaves as shares."""
    unseen = odds.shares.sum()
    for card in range(len(odds.shares)):
        odds.shares[card] /= unseen
    for hand in odds.dealer_draws:
        _play_dealer(odds, signed(hand))
    for up in range(first_up, end_up):
        shown = signed(odds.dealer_next[EMPTY, up])
        _play_dealer(odds, shown)
        for result in range(len(odds.ends)):
            odds.ends_in_play[result] = odds.ends[result, shown]
        if peeks[up]:
            odds.ends_in_play[DEALER_NATURAL] = 0.0
        _value_hands(odds, up)


@kernel
def _play_dealer(odds: Odds, hand: int) -> None:
    """P(dealer ends on r | h), once that is known for all that the hand leads to."""
    for result in range(DEALER_BUST, len(odds.ends)):
        chance = 0.0
        for card in range(len(odds.shares)):
            chance += odds.shares[card] * odds.ends[result, odds.dealer_next[unsigned(hand), card]]
        odds.ends[result, unsigned(hand)] = chance


@kernel
def _value_hands(odds: Odds, up: int) -> None:
    """stand(h), hit(h), double(h) and best(h) for every kind."""
    kinds = odds.kinds
    for kind in range(len(kinds.pay)):
        stand = 0.0
        for result in range(DEALER_BUST, len(odds.ends_in_play)):
            stand += odds.ends_in_play[result] * kinds.pay[kind, result]

        hit = 0.0
        double = 0.0
        legal = kinds.legal[kind, up]
        if legal:
            for card in range(len(odds.shares)):
                hit += odds.shares[card] * odds.worth[up, kinds.after_hit[kind, card]]["best"]
                double += odds.shares[card] * odds.worth[up, kinds.after_double[kind, card]]["best"]

        best = stand
        if allows(legal, HIT):
            best = max(best, hit)
        if allows(legal, DOUBLE):
            best = max(best, double)
        if allows(legal, SURRENDER):
            best = max(best, odds.worth[up, kinds.after_surrender[kind]]["stand"])

        worth = odds.worth[up, kind]
        worth["stand"] = stand
        worth["hit"] = hit
        worth["double"] = double
        worth["best"] = best


@kernel
def best_action(
    engine: BlackjackEngine, odds: Odds, wager: int, hand: int, rank: int, up: int, legal: int
) -> tuple[int, float]:
    """The best legal action and its worth, after `work_out`. `rank` is that of the hand's first card."""
    kind = odds.kinds.of[wager, hand]
    action, value = _stand_hit_or_double(odds, kind, up, legal)
    if allows(legal, SPLIT):
        added = signed(engine.staked[wager, hand]["added"])
        first_hand = _split_hand_value(engine, odds, wager, rank, up)
        added_hand = first_hand if added == wager else _split_hand_value(engine, odds, added, rank, up)
        split = first_hand + added_hand
        if split > value:
            action, value = SPLIT, split
    if allows(legal, SURRENDER):
        surrender = odds.worth[up, odds.kinds.after_surrender[kind]]["stand"]
        if surrender > value:
            action, value = SURRENDER, surrender
    return action, value


@kernel
def _stand_hit_or_double(odds: Odds, kind: int, up: int, legal: int) -> tuple[int, float]:
    worth = odds.worth[up, kind]
    action, value = STAND, worth["stand"]
    if allows(legal, HIT) and worth["hit"] > value:
        action, value = HIT, worth["hit"]
    if allows(legal, DOUBLE) and worth["double"] > value:
        action, value = DOUBLE, worth["double"]
    return action, value


@kernel
def _split_hand_value(engine: BlackjackEngine, odds: Odds, wager: int, rank: int, up: int) -> float:
    context = engine.after_split[rank, -1]  # as with the most hands allowed, so that no further split is legal
    one_card = engine.add[EMPTY, rank]
    value = 0.0
    for card in range(len(odds.shares)):
        hand = after_the_deal(engine.add[one_card, odds.rank_of[card]])
        legal = engine.choices[context, wager, hand, up]["legal"]
        _, played = _stand_hit_or_double(odds, odds.kinds.of[wager, hand], up, legal)
        value += odds.shares[card] * played
    return value


@kernel
def early_surrender_value(engine: BlackjackEngine, odds: Odds, hand: int, up: int) -> float:
    """The plays leave out what a peeked natural does to the hand. To compare with them, this has it taken away."""
    given_up = engine.staked[FIRST_BET, hand]["gave_up"]
    against_natural = engine.pay[FIRST_BET, given_up, DEALER_NATURAL] - engine.pay[FIRST_BET, hand, DEALER_NATURAL]
    return odds.worth[up, odds.kinds.of[FIRST_BET, given_up]]["stand"] + odds.natural_under(up) * against_natural
