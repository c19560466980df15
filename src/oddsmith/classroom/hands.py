"""Hands under the `lab` rules, for any cards. Each asks the rules a question once, and remembers the answer."""

import random
from functools import cache

from oddsmith.blackjack import tables
from oddsmith.blackjack.decks import POINT, Rank
from oddsmith.blackjack.players.classroom import ACTION_NAMES, Action, Card, get_value, rank_of
from oddsmith.blackjack.rules import PRESETS
from oddsmith.core.errors import InputError

RULES = PRESETS["lab"]
ENGINE_ACTIONS = {action: tables.ACTIONS.index(name) for action, name in ACTION_NAMES.items()}

_BUST = tables.FIXED[tables.BUST]
_NATURAL = tables.FIXED[tables.NATURAL]
_TWENTY_ONE = tables.FIXED[tables.TWENTY_ONE]
_ANY_UP_CARD = Rank("2", 2 * POINT, 1)  # with no peek and no offers, it makes no difference to what is legal


class Hand:
    def __init__(self, held: tables.Hand) -> None:
        self.held = held
        self.actions = [_actions(held, context) for context in tables.CONTEXTS]
        self.is_live = held not in (_BUST, _NATURAL)  # whether the dealer must draw against it
        self.dealer_draws = not tables.dealer_stands(RULES, held)
        self._with_card: dict[tuple[str, float], Hand] = {}
        self._payoffs: dict[Hand, float] = {}

    def plus(self, card: Card) -> "Hand":
        kind = (card.rank, card.value)
        if kind not in self._with_card:
            self._with_card[kind] = _hand(tables.add_card(RULES, self.held, rank_of(card)))
        return self._with_card[kind]

    def after_a_split(self) -> "Hand":
        """Only the deal makes a natural."""
        return _hand(_TWENTY_ONE) if self.held == _NATURAL else self

    def payoff_against(self, dealer: "Hand") -> float:
        """For a stake of one."""
        if dealer not in self._payoffs:
            self._payoffs[dealer] = tables.payoff_of(RULES, False, 1, self.held, dealer.held)
        return self._payoffs[dealer]


def _actions(held: tables.Hand, context: int) -> list[Action]:
    legal = tables.legal_actions(RULES, context, held, _ANY_UP_CARD)
    return [action for action in Action if ENGINE_ACTIONS[action] in legal]


_hand = cache(Hand)
NO_CARDS = _hand(tables.FIXED[tables.EMPTY])


def hand_of(cards: list[Card]) -> Hand:
    """They may be in any order, even one that meets 21 on the way."""
    hand = NO_CARDS
    for card in cards:
        if hand.held == _TWENTY_ONE:  # it has forgotten whether it was soft, and what follows it is hard
            return _hard_hand(round(get_value(cards) * POINT))
        hand = hand.plus(card)
    return hand


def _hard_hand(total: int) -> Hand:
    return _hand(_BUST if total > tables.BLACKJACK else tables.Hand(total))


def context_after_splitting(card: Card) -> int:
    return tables.context_after_split(RULES, rank_of(card), hands=2)


def draw(pile: list[Card]) -> Card:
    """Take a card at random. That is quicker than a shuffle, and as fair."""
    if not pile:
        raise InputError("The deck ran out during a round. Use more cards.")
    at = random.randrange(len(pile))
    pile[at], pile[-1] = pile[-1], pile[at]
    return pile.pop()
