"""The base class of users' own players."""

from typing import Any, NamedTuple


class Limits(NamedTuple):
    """A table's limits, in minimum bets."""

    low: float
    high: float


class Player:
    """Subclass it, write `act`, and name the class as `file.py:Class` wherever a player goes.

    Long runs are cut into chunks, and each chunk gets a new instance and a fresh shoe.
    """

    fixed = False  # set it if `act` depends only on the hand, the up card and `legal`, to be graded exactly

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


class Human(Player):
    """Asks at the keyboard. `oddsmith play` gives a person more: hints, and stepping back."""

    def act(self, observation: Any, legal: list[str]) -> str:
        while (typed := input(f"{observation}: {', '.join(legal)}? ").strip()) not in legal:
            print("Type one of those words.")
        return typed
