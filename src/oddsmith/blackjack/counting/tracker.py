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
from oddsmith.blackjack.counting.odds import Odds, best_action, early_surrender_value, new_odds, work_out
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, DECLINE, INSURE, INSURING, SURRENDER, UNSPLIT
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL
from oddsmith.blackjack.rulebook.hands import EMPTY
from oddsmith.blackjack.rulebook.payoffs import insurance_value
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, kernel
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
        up = signed(state.up_column)
        first_rank = signed(state.first[state.turn])
        wager = signed(state.wager[state.turn])
        hand = state.hand[state.turn]

        odds = self.odds
        odds.shares[:] = 0.0
        for rank in range(len(engine.column)):
            odds.shares[engine.column[rank]] += engine.unseen(state, rank)
        work_out(engine.peeks, odds, up, up + 1)

        if state.context == INSURING:
            natural = odds.natural_under(up)
            return INSURE if insurance_value(natural) > 0 else DECLINE

        # Early surrender is weighed against the plays that will be legal after the peek.
        before_peek = state.context == BEFORE_PEEK
        context = UNSPLIT if before_peek else state.context
        legal = signed(engine.choices[context, wager, hand, up]["legal"])
        action, value = best_action(engine, odds, wager, hand, first_rank, up, legal)
        if before_peek:
            return SURRENDER if early_surrender_value(engine, odds, hand, up) > value else DECLINE
        return action

    def round_value(self, engine: BlackjackEngine, shoe: Array) -> float:
        """The advantage in a round that is dealt from `shoe[rank]` cards."""
        odds = self.odds
        cards_left = 0.0
        odds.shares[:] = 0.0
        for rank in range(len(engine.column)):
            odds.shares[engine.column[rank]] += shoe[rank]
            cards_left += shoe[rank]
        cards = len(odds.shares)
        work_out(engine.peeks, odds, 0, cards)

        advantage = self.correction / cards_left
        for first in range(cards):
            first_rank = signed(odds.rank_of[first])
            for second in range(first + 1):
                hand = engine.add[engine.add[EMPTY, first_rank], odds.rank_of[second]]
                chance = odds.shares[first] * odds.shares[second]
                if second < first:
                    chance *= 2  # they may come in either order
                for up in range(cards):
                    advantage += chance * odds.shares[up] * _deal_value(engine, odds, hand, first_rank, up)
        return advantage

    def stake(self, engine: BlackjackEngine, shoe: Array) -> float:
        wanted = 1.0
        if self.highest_bet > 1:
            wanted = self.kelly * self.round_value(engine, shoe)
        rounded = np.floor(wanted + 0.5)
        return min(max(rounded, 1.0), self.highest_bet)


@kernel
def _deal_value(engine: BlackjackEngine, odds: Odds, hand: int, first_rank: int, up: int) -> float:
    """worth(first + second, up): the best play, the rounds that end at the peek, and insurance where it pays."""
    legal = signed(engine.choices[UNSPLIT, FIRST_BET, hand, up]["legal"])
    _, value = best_action(engine, odds, signed(FIRST_BET), hand, first_rank, up, legal)
    if engine.choices[BEFORE_PEEK, FIRST_BET, hand, up]["legal"]:
        value = max(value, early_surrender_value(engine, odds, hand, up))
    natural = odds.natural_under(up)
    if engine.peeks[up]:
        value += natural * engine.pay[FIRST_BET, hand, DEALER_NATURAL]
    if engine.choices[INSURING, FIRST_BET, hand, up]["legal"]:
        value += max(insurance_value(natural), 0.0)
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
