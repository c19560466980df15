"""The tracker knows how many of each card are unseen, and so is a ceiling on what any count can win.

It plays the action that `odds` finds best for the shares p of the unseen cards. Before a round, with n cards
left, it puts its advantage at

    advantage = Σ p(first) · p(second) · p(up) · worth(first + second, up)  +  correction / n

The sum treats the cards as drawn with replacement. What that leaves out grows as the shoe shrinks, about as
1 / n, and the correction is set so that a full shoe's advantage is the exact solver's.

It then makes the Kelly bet, in whole minimum bets and between the limits:

    bet = bankroll · advantage / variance of a round
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.model import round_variance
from oddsmith.blackjack.counting.odds import (
    Odds,
    best_value,
    early_surrender_value,
    new_odds,
    peeked_naturals,
    value_split,
    work_out,
)
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.constants import ANY_PLAY
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import (
    BEFORE_PEEK,
    DECLINE,
    DOUBLE,
    HIT,
    INSURE,
    INSURING,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
    allows,
)
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL
from oddsmith.blackjack.rulebook.hands import EMPTY
from oddsmith.blackjack.rulebook.payoffs import insurance_value
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.compiling.vectors import Vector, add_product, at_least, load_field, store_field, where
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream


@compiled
class Tracker(NamedTuple):
    """Bets are in minimum bets."""

    odds: Odds
    correction: float  # divided by the cards left, what drawing without replacement adds to a round
    kelly: float  # the bet for an advantage of one
    highest_bet: float

    def choose(self, engine: BlackjackEngine, state: State, rng: Stream) -> int:
        # With the types that `round_value` passes, so that the kernels of `odds` are compiled only once.
        wager = signed(state.wager[state.turn])
        hand = signed(state.hand[state.turn])
        first_rank = signed(state.first[state.turn])
        up = state.up_column

        # Early surrender is weighed against the plays that will be legal after the peek.
        before_peek = state.context == BEFORE_PEEK
        context = UNSPLIT if before_peek else state.context
        legal = signed(engine.choices[context, wager, hand, up]["legal"])

        odds = self.odds
        odds.shares[:] = 0.0
        for rank in range(len(engine.column)):
            odds.shares[engine.column[rank]] += engine.unseen(state, rank)
        kind = signed(odds.kinds.of[wager, hand])  # all that it can be drawn to come before it
        needs_all = before_peek or allows(legal, SPLIT)
        work_out(odds, len(odds.worth) - 1 if needs_all else kind)

        if state.context == INSURING:
            return INSURE if insurance_value(odds.naturals[0]["chance"][up]) > 0 else DECLINE
        if allows(legal, SPLIT):
            value_split(engine, odds, wager, hand, first_rank)
        action, value = _best_action(odds.worth[kind], up, legal)
        if before_peek:
            store_field(odds.by_up[0]["value"], early_surrender_value(engine, odds, hand))
            return SURRENDER if odds.by_up[0]["value"][up] > value else DECLINE
        return action

    def round_value(self, engine: BlackjackEngine, shoe: Array) -> float:
        """The advantage in a round that is dealt from `shoe[rank]` cards."""
        odds = self.odds
        cards_left = 0.0
        odds.shares[:] = 0.0
        for rank in range(len(engine.column)):
            odds.shares[engine.column[rank]] += shoe[rank]
            cards_left += shoe[rank]
        work_out(odds, len(odds.worth) - 1)

        cards = len(odds.shares)
        by_up = 0.0 * peeked_naturals(odds)  # a vector of zeros
        for first in range(cards):
            first_rank = signed(odds.rank_of[first])
            for second in range(first + 1):
                hand = signed(engine.add[engine.add[EMPTY, first_rank], odds.rank_of[second]])
                chance = odds.shares[first] * odds.shares[second]
                if second < first:
                    chance *= 2  # they may come in either order
                by_up = add_product(by_up, chance, _deal_value(engine, odds, hand, first_rank))

        store_field(odds.by_up[0]["value"], by_up)
        advantage = self.correction / cards_left
        for up in range(cards):
            advantage += odds.shares[up] * odds.by_up[0]["value"][up]
        return advantage

    def stake(self, engine: BlackjackEngine, shoe: Array) -> float:
        wanted = 1.0
        if self.highest_bet > 1:
            wanted = self.kelly * self.round_value(engine, shoe)
        rounded = np.floor(wanted + 0.5)
        return min(max(rounded, 1.0), self.highest_bet)


@kernel
def _best_action(worth: State, up: int, legal: int) -> tuple[int, float]:
    """The best legal action and its worth. A tie goes to the earlier."""
    action, value = STAND, worth["stand"][up]
    if allows(legal, HIT) and worth["hit"][up] > value:
        action, value = HIT, worth["hit"][up]
    if allows(legal, DOUBLE) and worth["double"][up] > value:
        action, value = DOUBLE, worth["double"][up]
    if allows(legal, SPLIT) and worth["split"][up] > value:
        action, value = SPLIT, worth["split"][up]
    if allows(legal, SURRENDER) and worth["surrender"][up] > value:
        action, value = SURRENDER, worth["surrender"][up]
    return action, value


@kernel
def _deal_value(engine: BlackjackEngine, odds: Odds, hand: int, first_rank: int) -> Vector:
    """worth(first + second, up): the best play, the rounds that end at the peek, and insurance where it pays."""
    legal = odds.legal[UNSPLIT, FIRST_BET, unsigned(hand)]
    if allows(legal["anywhere"], SPLIT):
        value_split(engine, odds, signed(FIRST_BET), hand, first_rank)
    value = best_value(odds.worth[odds.kinds.of[FIRST_BET, unsigned(hand)]], legal, signed(ANY_PLAY))

    early = odds.legal[BEFORE_PEEK, FIRST_BET, unsigned(hand)]
    if early["anywhere"]:
        value = where(load_field(early["by_up"]), at_least(value, early_surrender_value(engine, odds, hand)), value)
    value = add_product(value, engine.pay[FIRST_BET, unsigned(hand), DEALER_NATURAL], peeked_naturals(odds))

    insuring = odds.legal[INSURING, FIRST_BET, unsigned(hand)]
    ace = len(odds.shares) - 1
    if engine.choices[INSURING, FIRST_BET, hand, ace]["legal"]:  # the game off the top has no insurance
        insurance = at_least(insurance_value(load_field(odds.naturals[0]["chance"])), 0.0)
        value = where(load_field(insuring["by_up"]), value + insurance, value)
    return value


@kernel
def value_rounds(engine: BlackjackEngine, tracker: Tracker, shoes: Array, advantages: Array) -> None:
    """Fill in `advantages[round]`, given the cards that were left before each."""
    for played in range(len(shoes)):
        advantages[played] = tracker.round_value(engine, shoes[played])


def new_tracker(game: Blackjack, high: float, bankroll: float) -> Tracker:
    """Amounts are in minimum bets, and the bankroll is already scaled by the Kelly fraction."""
    tracker = Tracker(new_odds(game), correction=0.0, kelly=bankroll / round_variance(game), highest_bet=float(high))
    if high == 1 or not game.engine.removal:  # a flat bet needs no correction, and an infinite deck has none
        return tracker
    exact = solver_for(game).optimal.ev
    with_replacement = tracker.round_value(game.off_the_top.engine, game.engine.full)
    return tracker._replace(correction=(exact - with_replacement) * game.shoe.size)
