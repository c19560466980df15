"""The tracker: it knows how many of each card are unseen, and works out its odds from them every time.

For speed it values a hand as if the coming cards were drawn with replacement from those shares, and a
split as two hands that are not split again. For betting, what that leaves out is added back as one
term that grows as the shoe shrinks, fitted so that a full shoe's value is exact.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.model import round_variance
from oddsmith.blackjack.decks import POINT
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    BUST,
    DEALER_BUST,
    DEALER_NATURAL,
    DECLINE,
    DOUBLE,
    DRAWS,
    EMPTY,
    HIT,
    INSURE,
    INSURING,
    NATURAL,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
    after_the_deal,
    insurance_value,
)
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream

BEST = SPLIT  # in `worth`, after stand, hit and double: the best of them for a longer hand


@compiled
class Odds(NamedTuple):
    """Hands of one total and softness are a *kind*. Kinds are ordered so that a card leads to an earlier one.

    The last three arrays are scratch space, so each thread needs its own.
    """

    doubles: bool  # whether the rules ever allow it
    ranks: Array  # [value] one of its ranks
    kind: Array  # [hand]
    hands: Array  # [kind] its longest hand
    links: Array  # [kind, value]
    shares: Array  # [value]
    dealer: Array  # [result, kind], and by up card in the columns after them
    worth: Array  # [action, kind, up]; where the dealer peeks, only from rounds with no natural


@compiled
class Tracker(NamedTuple):
    odds: Odds
    correction: float  # over the cards left, what drawing without replacement adds to a round
    kelly: float  # the bet for an advantage of one
    high: float

    def choose(self, engine: BlackjackEngine, state: State, rng: Stream) -> int:
        odds, up, hand = self.odds, state.up_column, state.hand[state.turn]
        odds.shares[:] = 0.0
        for rank in range(len(engine.column)):
            odds.shares[engine.column[rank]] += engine.unseen(state, rank)
        _work_out(engine, odds, up, up + 1)
        if state.context == INSURING:
            return INSURE if _insurance(odds, up) > 0 else DECLINE
        if state.context == BEFORE_PEEK:
            play = _best(engine, odds, hand, state.first[state.turn], up, engine.legal_at[UNSPLIT, hand, up])[1]
            return SURRENDER if _surrender(engine, odds, up) > play else DECLINE
        return _best(engine, odds, hand, state.first[state.turn], up, engine.legal(state))[0]

    def round_value(self, engine: BlackjackEngine, shoe: Array) -> float:
        odds, values, cards = self.odds, len(self.odds.ranks), 0.0
        odds.shares[:] = 0.0
        for rank in range(len(engine.column)):
            odds.shares[engine.column[rank]] += shoe[rank]
            cards += shoe[rank]
        _work_out(engine, odds, 0, values)
        total = self.correction / cards
        for first in range(values):
            for second in range(first + 1):
                hand = engine.add[engine.add[EMPTY, odds.ranks[first]], odds.ranks[second]]
                chance = odds.shares[first] * odds.shares[second] * (1 + (second < first))
                for up in range(values):
                    legal = engine.legal_at[UNSPLIT, hand, up] | engine.legal_at[BEFORE_PEEK, hand, up]
                    won = _best(engine, odds, hand, odds.ranks[first], up, legal)[1]
                    won += engine.peeks[up] * _natural(odds, up) * engine.pay[0, 0, hand, DEALER_NATURAL]
                    won += max(_insurance(odds, up), 0.0) if engine.legal_at[INSURING, hand, up] else 0.0
                    total += chance * odds.shares[up] * won
        return total

    def stake(self, engine: BlackjackEngine, shoe: Array) -> float:
        wanted = self.kelly * self.round_value(engine, shoe) if self.high > 1 else 1.0
        return min(max(np.floor(wanted + 0.5), 1.0), self.high)


@outlined_kernel
def _work_out(engine: BlackjackEngine, odds: Odds, first_up: int, end_up: int) -> None:
    shares, dealer, worth, links, kinds = odds.shares, odds.dealer, odds.worth, odds.links, len(odds.hands)
    cards = shares.sum()
    for value in range(len(shares)):
        shares[value] /= cards
    for kind in range(kinds):
        stops = engine.dealer[odds.hands[kind]]
        for result in range(DEALER_BUST, len(dealer)):
            chance = 1.0 if stops == result else 0.0
            for value in range(len(shares) * (stops == DRAWS)):
                chance += shares[value] * dealer[result, links[kind, value]]
            dealer[result, kind] = chance
    for up in range(first_up, end_up):
        shown = engine.add[EMPTY, odds.ranks[up]]
        for result in range(DEALER_BUST, len(dealer)):
            chance = 0.0
            for value in range(len(shares)):
                chance += shares[value] * dealer[result, odds.kind[engine.add[shown, odds.ranks[value]]]]
            dealer[result, kinds + up] = chance
        for kind in range(kinds):
            hand, hit, double = odds.hands[kind], 0.0, 0.0
            worth[STAND, kind, up] = best = _standing(engine, odds, hand, 0, up)
            worth[SURRENDER, kind, up] = _standing(engine, odds, hand, 1, up) if odds.doubles else 0.0  # after doubling
            legal = engine.legal_at[UNSPLIT, hand, up]
            for value in range(len(shares) * (legal != 0)):
                hit += shares[value] * worth[BEST, links[kind, value], up]
                double += shares[value] * worth[SURRENDER, links[kind, value], up]
            worth[HIT, kind, up], worth[DOUBLE, kind, up] = hit, double
            best = max(best, hit) if legal else best
            worth[BEST, kind, up] = max(best, double) if legal >> DOUBLE & 1 else best


@kernel
def _standing(engine: BlackjackEngine, odds: Odds, hand: int, doubled: int, up: int) -> float:
    won = 0.0
    for result in range(DEALER_BUST, len(odds.dealer)):
        if result != DEALER_NATURAL or not engine.peeks[up]:
            won += odds.dealer[result, len(odds.hands) + up] * engine.pay[0, doubled, hand, result]
    return won


@kernel
def _natural(odds: Odds, up: int) -> float:
    return odds.dealer[DEALER_NATURAL, len(odds.hands) + up]


@kernel
def _insurance(odds: Odds, up: int) -> float:
    return insurance_value(_natural(odds, up))


@kernel
def _surrender(engine: BlackjackEngine, odds: Odds, up: int) -> float:
    pay, natural = engine.pay[0, 0, engine.gave_up[up]], _natural(odds, up)
    settled = engine.peeks[up] * engine.pay[0, 0, BUST, DEALER_NATURAL]
    return (1 - natural) * pay[DRAWS] + natural * (pay[DEALER_NATURAL] - settled)


@kernel
def _play(odds: Odds, hand: int, up: int, legal: int) -> tuple[int, float]:
    kind, best = odds.kind[hand], STAND
    for action in (HIT, DOUBLE):
        if legal >> action & 1 and odds.worth[action, kind, up] > odds.worth[best, kind, up]:
            best = action
    return best, odds.worth[best, kind, up]


@kernel
def _best(engine: BlackjackEngine, odds: Odds, hand: int, first: int, up: int, legal: int) -> tuple[int, float]:
    best, value = _play(odds, hand, up, legal)
    if legal >> SPLIT & 1:
        # Two hands lose the first hand's bet to a natural twice, where the rules may take it only once.
        spared = engine.pay[1, 0, BUST, DEALER_NATURAL] - engine.pay[0, 0, BUST, DEALER_NATURAL]
        split, context = spared * _natural(odds, up), engine.after_split[first, -1]
        for card in range(len(odds.ranks)):
            drawn = after_the_deal(engine.add[engine.add[EMPTY, first], odds.ranks[card]])
            split += 2 * odds.shares[card] * _play(odds, drawn, up, engine.legal_at[context, drawn, up])[1]
        best, value = (SPLIT, split) if split > value else (best, value)
    if legal >> SURRENDER & 1 and _surrender(engine, odds, up) > value:
        return SURRENDER, _surrender(engine, odds, up)
    return best, value


def new_tracker(game: Blackjack, high: float, bankroll: float) -> Tracker:
    """Amounts are in minimum bets, and the bankroll is already scaled by the Kelly fraction."""
    tables, values = game.tables, len(game.labels)
    keys = {
        n: (h.total - 10 * POINT * h.soft, h.soft, n == NATURAL)
        for n, h in enumerate(tables.hands)
        if h.cards > 1 and h.total > 0
    }
    longest = {keys[n]: n for n in sorted(keys, key=lambda n: (tables.hands[n].cards, not tables.hands[n].pair))}
    order = sorted(longest, reverse=True)
    kind = np.array([order.index(keys[n]) if n in keys else 0 for n in range(len(tables.hands))], np.uint32)
    hands = np.array([longest[key] for key in order], np.uint32)
    ranks = np.array([game.shoe.columns.index(value) for value in range(values)], np.uint32)
    dealer = np.zeros((tables.pay.shape[-1], len(hands) + values))
    worth = np.zeros((SURRENDER + 1, len(hands), values))
    odds = Odds(
        bool((tables.legal >> DOUBLE & 1).any()),
        ranks,
        kind,
        hands,
        kind[tables.add[hands][:, ranks]].copy(),
        np.zeros(values),
        dealer,
        worth,
    )
    tracker = Tracker(odds, 0.0, bankroll / round_variance(game), float(high))
    if high == 1 or not game.engine.removal:
        return tracker
    gap = solver_for(game).optimal.ev - tracker.round_value(game.off_the_top.engine, game.engine.full)
    return tracker._replace(correction=gap * game.shoe.size)
