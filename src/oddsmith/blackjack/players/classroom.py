"""The cards and players of a widely used course's blackjack framework, so that students' agents run unchanged."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import cast

from oddsmith.blackjack.deck_sources import DECK_NAMES, load_deck
from oddsmith.blackjack.decks import POINT, Deck, Rank, as_number
from oddsmith.blackjack.narration import Observation
from oddsmith.blackjack.players.simple import below_threshold
from oddsmith.core.player import Player as OurPlayer

SUITS = ("Hearts", "Spades", "Clubs", "Diamonds")
MOST_TRIES = 1000
_LONG_NAMES = {"T": "10", "J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}


class Action(IntEnum):
    HIT = 1
    STAND = 2
    DOUBLE_DOWN = 3
    SPLIT = 4


ACTION_NAMES = {Action.HIT: "hit", Action.STAND: "stand", Action.DOUBLE_DOWN: "double", Action.SPLIT: "split"}


@dataclass(unsafe_hash=True)
class Card:
    color: str
    rank: str
    value: float

    def __repr__(self) -> str:
        return f"{self.rank} of {self.color}"


def rank_of(card: Card) -> Rank:
    return Rank(str(card.rank), round(card.value * POINT), 1)


def get_value(cards: Iterable[Card]) -> float:
    """An ace counts 11, or 1 if 11 would bust."""
    ranks = [rank_of(card) for card in cards]
    total = sum(rank.low_value for rank in ranks)
    if total <= 11 * POINT and any(rank.is_ace for rank in ranks):
        total += 10 * POINT
    return as_number(total)


def same_value(a: Card, b: Card) -> bool:
    return a.value == b.value


def same_rank(a: Card, b: Card) -> bool:
    return a.rank == b.rank


def cards_of(deck: Deck) -> list[Card]:
    return [_card(rank, copy) for rank in deck.ranks for copy in range(rank.copies)]


def _card(rank: Rank, copy: int) -> Card:
    return Card(SUITS[copy % len(SUITS)], _LONG_NAMES.get(rank.name, rank.name), as_number(rank.value))


def generate_deck(suits: Iterable[str] = SUITS, ranks: Iterable[tuple[str, float]] | None = None) -> list[Card]:
    usual = dict.fromkeys((card.rank, card.value) for card in deck_types["default"])
    pairs = list(usual if ranks is None else ranks)
    return [Card(suit, rank, value) for suit in suits for rank, value in pairs]


deck_types = {name: cards_of(load_deck(name, random.randrange(1 << 30))) for name in DECK_NAMES}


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
    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        return Action.STAND


class BasicStrategyPlayer(Player):
    """The course's "basic" player, which Oddsmith calls `threshold`."""

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        hits = below_threshold(round(get_value(cards) * POINT), rank_of(dealer_cards[0]).value)
        return Action.HIT if hits else Action.STAND


class ConsolePlayer(Player):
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


class ClassroomAdapter:
    """Seats a classroom player at one of Oddsmith's tables."""

    acts_by = "get_action"

    def __init__(self, shoe: Deck) -> None:
        self.shoe = shoe

    def arguments(self, name: str) -> tuple[object, ...]:
        return name, cards_of(self.shoe)

    def wrap(self, player: object) -> OurPlayer:
        return _Student(cast(Player, player))


class _Student(OurPlayer):
    """It never insures or surrenders."""

    def __init__(self, student: Player) -> None:
        self.student = student
        self.fixed = getattr(student, "fixed", False)

    def new_round(self) -> None:
        self.student.reset()

    def act(self, observation: Observation, legal: list[str]) -> str:
        if "decline" in legal:
            return "decline"
        cards = []  # distinct cards of its deck, so that it can remove them
        met: Counter[str] = Counter()
        for card in (*observation.cards, observation.up):
            cards.append(_card(Rank(card.rank, round(card.value * POINT), 1), met[card.rank]))
            met[card.rank] += 1
        *hand, up = cards
        actions = [action for action, name in ACTION_NAMES.items() if name in legal]
        choice = ask(self.student, hand, actions, [up])
        return ACTION_NAMES[choice] if choice in actions else name_of(choice)
