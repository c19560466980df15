"""The base class of users' own players."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple


class Limits(NamedTuple):
    """A table's limits, in minimum bets."""

    low: float
    high: float

    @classmethod
    def in_minimum_bets(cls, low: float, high: float) -> "Limits":
        """From limits in money."""
        spread = high / low
        return cls(1, spread if high % low else int(spread))


@dataclass
class Table:
    """What a player is told as it sits down."""

    rules: str  # the game in full
    seats: int = 1
    seat: int = 0  # counted from 0. It follows a player that learns, where the seats rotate
    deck: str | None = None  # its name or its file
    decks: int | None = None  # None for an infinite deck, and in a game with no cards
    cards: dict[Any, int] = field(default_factory=dict)  # how many of each rank a full shoe holds


class Interface(NamedTuple):
    """Another way to write a player than `Player`, which comes with a framework of its own."""

    acts_by: str  # the method that chooses an action
    arguments: int  # that it takes
    leading: int  # arguments of the constructor that come before any settings
    adapter: str  # module:name of its `Adapter`, which is made from a `Table` and the class
    given: tuple[str, ...]  # the framework's own players, which are no student's work
    skeleton: str  # the class that a student is meant to fill in


class Player:
    """Subclass it, write `act`, and name the class as `file.py:Class` wherever a player goes.

    Long runs are cut into chunks. Each chunk gets a fresh shoe, and a new instance unless the player `learns`.
    """

    fixed = False  # set it if `act` depends only on the hand, the up card and `legal`, to be graded exactly
    learns = False  # set it to have one instance play the whole run, in order
    space: ClassVar[Mapping[str, str]] = {}  # what `tune` searches by default, such as {"step": "0.01..0.5"}

    def seated(self, table: Table) -> None:
        """It is told this once, before anything else."""

    def act(self, observation: Any, legal: list[str]) -> str:
        """Return one of `legal`."""
        raise NotImplementedError("a player needs an act(observation, legal) method")

    def bet(self, limits: Limits) -> float:
        """The coming round's bet: within the limits, or 0 to watch the round without a stake."""
        return limits[0]

    def see(self, card: Any) -> None:
        """A card has turned face up, anywhere on the table."""

    def shuffled(self) -> None:
        """The shoe has been shuffled."""

    def settled(self, net: float) -> None:
        """A round is over, and it won so many minimum bets. In a game with no bets, `net` is its payoff."""


class Human(Player):
    """Asks at the keyboard. `oddsmith play` gives a person more: hints, and stepping back."""

    def act(self, observation: Any, legal: list[str]) -> str:
        while (typed := input(f"{observation}: {', '.join(legal)}? ").strip()) not in legal:
            print("Type one of those words.")
        return typed
