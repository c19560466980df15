"""The cards and players of a widely used course's blackjack framework, so that students' agents run unchanged."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.decks import POINT, Deck, Rank, as_number
from oddsmith.blackjack.players.simple import below_threshold

SUITS = ("Hearts", "Spades", "Clubs", "Diamonds")
MOST_TRIES = 1000
_LONG_NAMES = {"T": "10", "J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}


class Action(IntEnum):
    """What an agent may return from `get_action`."""

    HIT = 1
    STAND = 2
    DOUBLE_DOWN = 3
    SPLIT = 4


ACTION_NAMES = {Action.HIT: "hit", Action.STAND: "stand", Action.DOUBLE_DOWN: "double", Action.SPLIT: "split"}


@dataclass(unsafe_hash=True)
class Card:
    """A playing card: its suit, the name of its rank, and what it adds to a hand."""

    color: str
    rank: str
    value: float

    def __repr__(self) -> str:
        return f"{self.rank} of {self.color}"


def rank_of(card: Card) -> Rank:
    """An ace is worth 11, whatever its card says."""
    rank = Rank(str(card.rank), round(card.value * POINT), 1)
    return rank._replace(value=11 * POINT) if rank.is_ace else rank


def get_value(cards: Iterable[Card]) -> float:
    """An ace counts 11, or 1 if 11 would bust."""
    total = 0
    has_ace = False
    for card in cards:
        low_value, is_ace = _worth(card.rank, card.value)
        total += low_value
        has_ace = has_ace or is_ace
    if has_ace and total <= 11 * POINT:
        total += 10 * POINT
    return as_number(total)


@cache
def _worth(name: str, value: float) -> tuple[int, bool]:
    """Students' searches ask for a total at every step."""
    rank = rank_of(Card("", name, value))
    return rank.low_value, rank.is_ace


def same_value(a: Card, b: Card) -> bool:
    """Whether two cards are worth the same. As a `split_rule`, it lets a king and a ten be split."""
    return a.value == b.value


def same_rank(a: Card, b: Card) -> bool:
    """Whether two cards have one rank. As a `split_rule`, it forbids splitting a king and a ten."""
    return a.rank == b.rank


def cards_of(deck: Deck) -> list[Card]:
    return [nth_card(rank, copy) for rank in deck.ranks for copy in range(rank.copies)]


def nth_card(rank: Rank, copy: int) -> Card:
    return Card(SUITS[copy % len(SUITS)], _LONG_NAMES.get(rank.name, rank.name), as_number(rank.value))


def generate_deck(suits: Iterable[str] = SUITS, ranks: Iterable[tuple[str, float]] | None = None) -> list[Card]:
    """One card of each rank in each suit. A rank is a name and a value, and by default they are the usual ones."""
    usual = dict.fromkeys((card.rank, card.value) for card in deck_types["default"])
    pairs = list(usual if ranks is None else ranks)
    return [Card(suit, rank, value) for suit in suits for rank, value in pairs]


_COURSES_DECKS = ("default", "red", "high", "low", "even", "odd", "random")
deck_types = {name: cards_of(load_deck(name, random.randrange(1 << 30))) for name in _COURSES_DECKS}


class Player:
    """Plays at random."""

    def __init__(self, name: str, deck: Sequence[Card]) -> None:
        self.name, self.deck = name, deck

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        return random.choice(actions)

    def reset(self) -> None:
        """Called before each round."""


class RolloutPlayer(Player):
    """Plays at random, and lists what it chose."""

    def __init__(self, name: str, deck: Sequence[Card]) -> None:
        super().__init__(name, deck)
        self.actions: list[Action] = []

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        self.actions.append(random.choice(actions))
        return self.actions[-1]

    def reset(self) -> None:
        self.actions = []


class TimidPlayer(Player):
    """Always stands."""

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        return Action.STAND


class BasicStrategyPlayer(Player):
    """The course's "basic" player, which Oddsmith calls `threshold`."""

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        hits = below_threshold(round(get_value(cards) * POINT), rank_of(dealer_cards[0]).value)
        return Action.HIT if hits else Action.STAND


class ConsolePlayer(Player):
    """Shows the hand, and asks for each action at the keyboard."""

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        print(f"You hold {', '.join(map(str, cards))} ({get_value(cards)}). The dealer shows {dealer_cards[0]}.")
        menu = {str(number): action for number, action in enumerate(actions, 1)}
        prompt = "  ".join(f"{number} {action.name}" for number, action in menu.items()) + " > "
        while (typed := input(prompt).strip()) not in menu:
            print("Type one of the numbers.")
        return menu[typed]


def ask(student: Player, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
    """The course's framework asks again after an illegal action, and agents rely on it. The last try may be illegal."""
    for _ in range(MOST_TRIES):
        choice = student.get_action(list(cards), list(actions), list(dealer_cards))
        if choice in actions:
            break
    return choice


def name_of(choice: Action) -> str:
    """A student's code may return anything."""
    return Action(choice).name if choice in list(Action) else repr(choice)
