"""An instance of a user's player, with every answer checked and every failure blamed on its line.

It imports no game, so that a marked agent's process can use it too.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Protocol, cast

import numpy as np

from oddsmith.core.errors import InputError, either, quoted
from oddsmith.core.player import Limits, Player, Table
from oddsmith.core.user_code.calling import Answer, On, call_users


class Adapter(Protocol):
    """Seats a user's class that is written to another interface than `oddsmith.Player`."""

    acts_by: str  # the method that chooses an action

    def arguments(self, name: str) -> tuple[object, ...]:
        """What its constructor is given."""

    def wrap(self, player: object) -> Player:
        """The instance, as a `Player`."""


@dataclass(frozen=True)
class Source:
    """Where a user's player comes from, and the game that it is to play."""

    name: str
    path: str  # to blame, if no line of the user's can be
    make: Callable[[], object]
    adapter: Adapter | None
    table: Table
    actions: Sequence[str]
    is_instance: bool = False  # whether `make` gives the same one every time


class UserPlayer:
    """What a table asks and tells a user's player, whether that is in this process or in another."""

    name: str
    bets: bool  # whether it chooses its bet
    counts: bool  # whether it wants to be told of each card

    def act(self, observation: object, legal: list[int]) -> int:
        raise NotImplementedError

    def bet(self, limits: Limits) -> float:
        raise NotImplementedError

    def tell(self, method: str, *args: object) -> None:
        """Call that method, if the player has it."""
        raise NotImplementedError


class GuardedPlayer(UserPlayer):
    def __init__(self, source: Source, seat: int = 0, seed: int | None = None) -> None:
        """With a seed, each that is made draws the same random numbers, and so trains alike if it does that at once."""
        if seed is not None:
            seed_shared_randomness(seed)
        self.source = source
        self.seed = seed
        self.name = source.name
        self.instance = self._call(source.make, "while the player was made")
        self.player = source.adapter.wrap(self.instance) if source.adapter else cast(Player, self.instance)
        self.bets = self._overrides("bet")
        self.counts = self._overrides("see")
        self.table = replace(source.table, seat=seat, cards=dict(source.table.cards))
        self.tell("seated", self.table)

    @property
    def fixed(self) -> bool:
        """One that learns may become so."""
        return bool(getattr(self.player, "fixed", False))

    @property
    def learns(self) -> bool:
        return bool(getattr(self.player, "learns", False))

    @property
    def is_unique(self) -> bool:
        """Whether no new instance can stand in for it."""
        return self.learns or self.source.is_instance

    def afresh(self, seat: int = 0) -> "GuardedPlayer":
        if not self.is_unique:
            return GuardedPlayer(self.source, seat, self.seed)
        self.table.seat = seat
        return self

    def act(self, observation: object, legal: list[int]) -> int:
        names = [self.source.actions[action] for action in legal]
        choice = self._call(self.player.act, On(observation), observation, list(names))
        if not isinstance(choice, str) or choice not in names:
            asked = self.source.adapter.acts_by if self.source.adapter else "act"
            raise InputError(
                f"{self._place_of(asked)} returned the illegal action {quoted(choice)} on {observation}. "
                f"Return {either(map(repr, names))}."
            )
        return legal[names.index(choice)]

    def answer(self, questions: Sequence[tuple[object, list[int]]]) -> list[int]:
        return [self.act(observation, legal) for observation, legal in questions]

    def bet(self, limits: Limits) -> float:
        if not self.bets:
            return float(limits.low)
        amount = self._call(self.player.bet, "while betting", limits)
        if not isinstance(amount, Real) or not (amount == 0 or limits.low <= float(amount) <= limits.high):
            raise InputError(
                f"{self._place_of('bet')} bet {quoted(amount)}. "
                f"Bet 0, or {limits.low:g} to {limits.high:g}; --bets sets the limits."
            )
        return float(amount)

    def tell(self, method: str, *args: object) -> None:
        told = getattr(self.player, method, None)
        if callable(told) and not _does_nothing(told):  # a player may keep an attribute of that name
            shown = "table" if method == "seated" else ", ".join(map(repr, args))
            self._call(told, f"in {method}({shown})", *args)

    def _overrides(self, method: str) -> bool:
        default = getattr(Player, method)
        return getattr(type(self.player), method, default) is not default

    def _place_of(self, method: str) -> str:
        code = getattr(getattr(self.instance, method, None), "__code__", None)
        if code is None:
            return self.name
        return f"{self.source.path}, line {code.co_firstlineno}: {code.co_name}"

    def _call(self, function: Callable[..., Answer], when: object, *args: object) -> Answer:
        return call_users(function, self.source.path, when, *args)


def _does_nothing(method: Callable[..., object]) -> bool:
    return getattr(method, "__func__", None) in (Player.seated, Player.see, Player.shuffled, Player.settled)


def seed_shared_randomness(seed: int) -> None:
    """Users' players mostly draw from these two. The seed has 64 bits."""
    random.seed(seed)
    np.random.seed(seed >> 32)
