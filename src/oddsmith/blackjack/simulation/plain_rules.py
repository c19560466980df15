"""The rule tables, laid out for `plain_rounds`: by symbol, and with all that is known of a hand in one number.

That number is a *position*: the hand, its wager, and whether it came of a split. Two more follow the real ones:
a pair that is to be split, and any hand that is not plain.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import (
    ACTIONS,
    DECLINE,
    DOUBLE,
    HIT,
    INSURING,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
)
from oddsmith.blackjack.rulebook.dealer import DRAWS
from oddsmith.blackjack.rulebook.hands import EMPTY, NATURAL, after_the_deal
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

# Where a hand has no choice, its player is asked one of these questions all the same. The table indices follow them.
MUST_STAND, MUST_HIT, MUST_DECLINE = range(3)
FORCED_ACTIONS = (STAND, HIT, DECLINE)

LIVE, NOT_PLAIN = 1, 2  # the bits of a round's marks


@compiled
class PlainRules(NamedTuple):
    seats: int
    hole_cards: int  # 1, or 0 where none is dealt
    splits: int  # the position of a pair that is to be split
    dealt: Array  # [symbol, symbol] a position
    offer: Array  # [offer, position, up column] a question
    has_offer: Array  # [up column]
    question: Array  # [position, up column]
    after: Array  # [position, action, symbol] the position that follows
    is_open: Array  # [position] 0 where the hand is over, so that it need not be asked, and else 1
    halves: Array  # [half, symbol, symbol] the positions that a pair is split into
    marks: Array  # [position] those that it gives the round, if the hand ends there
    pay: Array  # [position, dealer's hand]
    column: Array  # [symbol]
    dealer_add: Array  # [dealer's hand, symbol]
    dealer_draws: Array  # [dealer's hand]
    plays_on: Array  # [dealer's hand, up column] 0 where a peek ends the round, and else 1


def plain_rules(game: Blackjack, ranks: Array, seats: int) -> PlainRules:
    """`ranks[symbol]` are the shoes'."""
    tables = game.tables
    positions = _Positions(tables, ranks)
    plays_on = np.ones((len(tables.dealer), len(tables.peeks)), np.uint8)
    plays_on[NATURAL, tables.peeks] = 0
    question = positions.questions()
    after = positions.after()
    has_choice = (question != MUST_STAND).any(axis=1)
    changes_on_standing = after[:, STAND, 0] != np.arange(len(after))
    return PlainRules(
        seats=seats,
        hole_cards=game.engine.hole_cards,
        splits=positions.splits,
        dealt=positions.of[0, FIRST_BET, positions.two_cards],
        offer=positions.offers(),
        has_offer=np.array(tables.legal[INSURING:].any(axis=(0, 1, 2)), np.uint8),
        question=question,
        after=after,
        is_open=(has_choice | changes_on_standing).astype(np.uint8),
        halves=positions.halves(),
        marks=positions.marks(),
        pay=positions.pay(),
        column=game.engine.column[ranks],
        dealer_add=np.ascontiguousarray(tables.dealer_add[:, ranks]),
        dealer_draws=(tables.dealer == DRAWS).astype(np.uint8),
        plays_on=plays_on,
    )


class _Positions:
    """Each method makes the table of that name in `PlainRules`."""

    def __init__(self, tables: Tables, ranks: Array) -> None:
        self.tables = tables
        self.ranks = ranks
        self.one_card = tables.add[EMPTY, ranks]  # [symbol] a hand
        self.two_cards = np.ascontiguousarray(tables.add[self.one_card][:, ranks])  # [symbol, symbol]

        two_hands = min(2, tables.after_split.shape[1] - 1)
        self.context_after_split = tables.after_split[ranks, two_hands].tolist()  # [symbol]
        self.contexts = [UNSPLIT, *sorted(set(self.context_after_split))]
        wagers, hands, _ = tables.pay.shape
        self.real = len(self.contexts) * wagers * hands
        self.of = np.arange(self.real, dtype=np.uint32).reshape(-1, wagers, hands)  # [context's place, wager, hand]
        self.splits = self.real
        self.not_plain = self.real + 1
        self.count = self.real + 2

    def offers(self) -> Array:
        tables = self.tables
        legal = tables.legal[INSURING:, FIRST_BET]  # [offer, hand, up column]
        questions = tables.index[INSURING:, FIRST_BET] + len(FORCED_ACTIONS)
        offer = np.full((len(legal), self.count, len(tables.peeks)), MUST_DECLINE, np.uint32)
        offer[:, self.of[0, FIRST_BET]] = np.where(legal, questions, MUST_DECLINE)
        return offer

    def questions(self) -> Array:
        tables = self.tables
        questions = tables.index[self.contexts] + len(FORCED_ACTIONS)
        question = np.full((self.count, len(tables.peeks)), MUST_STAND, np.uint32)
        question[self.of] = np.where(tables.legal[self.contexts], questions, MUST_STAND)
        question[self.of[:, :, self.one_card]] = MUST_HIT
        return question

    def after(self) -> Array:
        """A second split is not plain, and nor is a hand that ends with suits to settle."""
        tables = self.tables
        drawn = after_the_deal(tables.add[:, self.ranks].astype(int))  # [hand, symbol]
        gave_up = self.of[:, np.arange(len(tables.wagers)), tables.gave_up]  # [context's place, wager]
        after = np.full((self.count, len(ACTIONS), len(self.ranks)), self.not_plain, np.uint32)
        after[self.of, STAND] = np.where(tables.suitings.any(axis=2), self.not_plain, self.of)[..., None]
        after[self.of, SURRENDER] = gave_up[..., None, None]
        after[self.of[0], SPLIT] = self.splits
        for action in (HIT, DOUBLE):
            after[self.of, action] = self.of[:, tables.wager_after[:, action, :, None], drawn]
        return after

    def halves(self) -> Array:
        context = np.array([self.contexts.index(context) for context in self.context_after_split])  # [symbol]
        added_wager = self.tables.wager_after[FIRST_BET, SPLIT, self.two_cards]  # [symbol, symbol]
        first = self.of[context, FIRST_BET, self.one_card]  # by the first card
        second = self.of[context, added_wager, self.one_card]
        return np.stack([np.broadcast_to(first[:, None], second.shape), second])

    def marks(self) -> Array:
        marks = np.full(self.count, NOT_PLAIN, np.uint8)
        marks[self.of] = np.where(self.tables.live, LIVE, 0)
        return marks

    def pay(self) -> Array:
        pay = np.zeros((self.count, len(self.tables.dealer)))
        pay[self.of] = self.tables.pay[:, :, self.tables.dealer]
        return pay
