"""Hands under the `lab` rules, for any cards. Each asks the rules a question once, and remembers the answer.

These rules ask nothing of the dealer's hand that the player's does not keep, so one class serves for both.
"""

import random
from functools import cache

from oddsmith.blackjack.decks import POINT, Rank
from oddsmith.blackjack.players.classroom import ACTION_NAMES, Action, Card, get_value, rank_of
from oddsmith.blackjack.rulebook import choices, hands, payoffs
from oddsmith.blackjack.rulebook.dealer import dealer_stands
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.blackjack.rules import PRESETS
from oddsmith.core.errors import InputError

RULES = PRESETS["lab"]
ENGINE_ACTIONS = {action: choices.ACTIONS.index(name) for action, name in ACTION_NAMES.items()}

_BUST = hands.FIXED[hands.BUST]
_NATURAL = hands.FIXED[hands.NATURAL]
_TWENTY_ONE = hands.FIXED[hands.TWENTY_ONE]
_ANY_UP_CARD = Rank("2", 2 * POINT, 1)  # with no peek and no offers, it makes no difference to what is legal


class Hand:
    def __init__(self, held: hands.Hand) -> None:
        self.held = held
        self.actions = [_actions(held, context) for context in choices.CONTEXTS]
        self.is_live = held not in (_BUST, _NATURAL)  # whether the dealer must draw against it
        self.dealer_draws = not dealer_stands(RULES, held)
        self._with_card: dict[tuple[str, float], Hand] = {}
        self._payoffs: dict[Hand, float] = {}

    def plus(self, card: Card) -> "Hand":
        kind = (card.rank, card.value)
        if kind not in self._with_card:
            self._with_card[kind] = _hand(hands.add_card(RULES, self.held, rank_of(card)))
        return self._with_card[kind]

    def after_a_split(self) -> "Hand":
        """Only the deal makes a natural."""
        return _hand(_TWENTY_ONE) if self.held == _NATURAL else self

    def payoff_against(self, dealer: "Hand") -> float:
        """For a stake of one."""
        if dealer not in self._payoffs:
            self._payoffs[dealer] = payoffs.payoff_of(RULES, Wager(), self.held, dealer.held)
        return self._payoffs[dealer]


def _actions(held: hands.Hand, context: int) -> list[Action]:
    legal = choices.legal_actions(RULES, context, Wager(), held, _ANY_UP_CARD)
    return [action for action in Action if ENGINE_ACTIONS[action] in legal]


_hand = cache(Hand)
NO_CARDS = _hand(hands.FIXED[hands.EMPTY])


def hand_of(cards: list[Card]) -> Hand:
    """They may be in any order, even one that meets 21 on the way."""
    hand = NO_CARDS
    for card in cards:
        if hand.held == _TWENTY_ONE:  # it has forgotten whether it was soft, and what follows it is hard
            return _hard_hand(round(get_value(cards) * POINT))
        hand = hand.plus(card)
    return hand


def _hard_hand(total: int) -> Hand:
    return _hand(_BUST if total > hands.BLACKJACK else hands.Hand(total))


def context_after_splitting(card: Card) -> int:
    return choices.context_after_split(RULES, rank_of(card), hands=2)


def draw(pile: list[Card]) -> Card:
    """Take a card at random. That is quicker than a shuffle, and as fair."""
    if not pile:
        raise InputError("The deck ran out during a round. Use more cards.")
    at = random.randrange(len(pile))
    pile[at], pile[-1] = pile[-1], pile[at]
    return pile.pop()
