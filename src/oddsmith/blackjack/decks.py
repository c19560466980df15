"""Ranks, decks, and cards as people type them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from oddsmith.core.errors import InputError, either, nearest, quoted

POINT = 1000  # card values are whole thousandths of a point, so sums are exact
MAX_RANKS = 32
MAX_CARDS = 30_000

USUAL_LABELS = (*"23456789TA",)

Cards = str | Iterable[str | int | float]


class Rank(NamedTuple):
    name: str
    value: int  # an ace's is 11 points
    copies: int

    @property
    def is_ace(self) -> bool:
        return self.name.lower() in ("a", "ace")

    @property
    def low_value(self) -> int:
        return POINT if self.is_ace else self.value

    @property
    def label(self) -> str:
        """The name of its value in a chart."""
        if self.is_ace:
            return "A"
        return "T" if self.value == 10 * POINT else points(self.value)


class Card(str):
    """A card is its rank's name, such as "K", with a `value` (an ace's is 11) and a chart `label` ("T")."""

    rank: str
    value: float
    label: str

    @classmethod
    def of(cls, rank: Rank) -> Self:
        card = cls(rank.name)
        card.rank = rank.name
        card.value = as_number(rank.value)
        card.label = rank.label
        return card


def as_number(value: int) -> float:
    """In points, and an int if it is whole."""
    return value / POINT if value % POINT else value // POINT


def points(value: int) -> str:
    return f"{value / POINT:g}"


def are_aces(labels: Iterable[str]) -> list[bool]:
    return [label == "A" for label in labels]


def ace_first(labels: Iterable[str]) -> list[str]:
    """The order in which people type a count or a tag for each card value."""
    return sorted(labels, key=lambda label: label != "A")


@dataclass(frozen=True)
class Deck:
    name: str
    ranks: tuple[Rank, ...]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The distinct card values, rising, with the ace last: a chart's columns."""
        rising = sorted(self.ranks, key=lambda rank: (rank.is_ace, rank.value))
        return tuple(dict.fromkeys(rank.label for rank in rising))

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """Each rank's place in `labels`."""
        return tuple(self.labels.index(rank.label) for rank in self.ranks)

    @property
    def has_usual_values(self) -> bool:
        """Whether every card is worth what some card of a standard deck is."""
        return set(self.labels) <= set(USUAL_LABELS)

    @property
    def size(self) -> int:
        return sum(rank.copies for rank in self.ranks)

    def with_copies(self, copies: Iterable[int]) -> "Deck":
        ranks = tuple(rank._replace(copies=int(n)) for rank, n in zip(self.ranks, copies, strict=True))
        return replace(self, ranks=ranks)

    def find(self, card: str | int | float) -> int:
        """The rank that a typed card means: `K`, `10`, `t`, `Kh`, `K♥`, a rank's name or its value."""
        names = {rank.name.lower(): at for at, rank in enumerate(self.ranks)}
        for at, rank in enumerate(self.ranks):
            names.setdefault(rank.label.lower(), at)
        for at, rank in enumerate(self.ranks):
            names.setdefault(points(rank.value), at)
        typed = str(card).strip().lower()
        without_suit = re.sub(_SUIT_BESIDE_A_RANK, "", typed)
        for word in (typed, without_suit):
            for spelling in (word, *_SPELLINGS.get(word, ())):
                if spelling in names:
                    return names[spelling]
        near = nearest(typed[:60], [*names, *_SPELLINGS], likeness=0.7)
        if near and typed not in _SPELLINGS:
            fix = f"Did you mean {near}?"
        else:
            fix = f"Use {either(rank.name for rank in self.ranks)}."
        raise InputError(f"There is no card {quoted(card)} in the {self.name} deck. {fix}")

    def suit_of(self, card: str | int | float) -> str:
        """One of c, d, h and s, if a typed card names its suit. A rank such as `Ace of spades` is only a name."""
        typed = str(card).strip().lower()
        found = re.search(_SUIT_BESIDE_A_RANK, typed)
        if not found or any(typed == rank.name.lower() for rank in self.ranks):
            return ""
        return found[0][0].translate(_SUIT_LETTERS)

    def parse(self, cards: Cards | float) -> list[int]:
        return [self.find(card) for card in self.each_card(cards)]

    def each_card(self, cards: Cards | float) -> list[str | int | float]:
        """As they were typed, one by one."""
        if isinstance(cards, int | float):
            cards = str(cards)
        if not isinstance(cards, str):
            return list(cards)
        words = re.findall(r"[^\s,;\[\]'\"]+", cards)
        return [card for word in words for card in self._run_together(word)]

    def _run_together(self, word: str) -> list[str]:
        """One card, or several as in `A7`, `A-7` or `K♥Q♠`. Bare digits are one number."""
        try:
            self.find(word)
        except InputError:
            card = rf"(?:10|[2-9atjqk]){_SUIT}?"
            if word.isdigit() or not re.fullmatch(rf"(?:{card}[-+/]?){{2,30}}", word.lower()):
                raise
            return re.findall(card, word.lower())
        return [word]


_SUIT = "(?:[cdhs♣♦♥♠♧♢♡♤]\ufe0f?)"
_SUIT_BESIDE_A_RANK = rf"(?<=.){_SUIT}$|^[♣♦♥♠]"
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs")
# What else to look for in a deck, in turn, if it has no card of the name typed.
_SPELLINGS = {
    "ace": ("a",),
    "1": ("a",),
    "ten": ("t",),
    "jack": ("j", "t"),
    "queen": ("q", "t"),
    "king": ("k", "t"),
    "j": ("jack", "t"),
    "q": ("queen", "t"),
    "k": ("king", "t"),
}
