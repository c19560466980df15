"""Players that watch the others' moves, and how each is shown them.

A policy sees only the state in which it is to move. A *watcher* is also told of every move at its table, just before
it is made. Where nobody tells it, as among the opponents of a method in training, it plays on what it first believed.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from oddsmith.core.compiling.intrinsics import copy_into
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import AnyEngine, Array, Engine, Policy, State
from oddsmith.core.rng import Stream


class Watcher(Policy, Protocol):
    @property
    def memory(self) -> Array:
        """All that it has learned by watching. It must start afresh with each round, to keep rounds independent."""

    def watch(self, engine: AnyEngine, state: State, action: int) -> None:
        """The mover, who may be itself, is about to take this action. It may use only what all seats can see."""


def watchers_among(players: Iterable[object]) -> list[Watcher]:
    """One that has several seats is listed once."""
    watchers = {id(player): player for player in players if isinstance(player, tuple) and hasattr(player, "watch")}
    return cast(list[Watcher], list(watchers.values()))


def with_own_memory(watcher: Watcher) -> Watcher:
    """A copy that goes on apart from here, and shares all but its memory."""
    return cast(Any, watcher)._replace(memory=watcher.memory.copy())


@compiled
class Watched(NamedTuple):
    """The policy of a whole table, whose every choice a watcher is shown."""

    policy: Policy
    watcher: Watcher

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        action = self.policy.choose(engine, state, rng)
        self.watcher.watch(engine, state, action)
        return action


def watched(everyone: Policy, seated: Iterable[Policy]) -> Policy:
    for watcher in watchers_among(seated):
        everyone = Watched(everyone, watcher)
    return everyone


@compiled
class NoAudience(NamedTuple):
    unused: int = 0

    def recall(self, table: int) -> None:
        pass

    def watch(self, table: int, engine: Engine, state: State, action: int) -> None:
        pass


@compiled
class Audience(NamedTuple):
    """A chain of watchers that sit at many tables at once, with a memory for each."""

    watcher: Watcher
    memories: Array  # [table, …]
    rest: "AnyAudience"

    def recall(self, table: int) -> None:
        """Turn to this table."""
        copy_into(self.watcher.memory, self.memories[table])
        self.rest.recall(table)

    def watch(self, table: int, engine: Engine, state: State, action: int) -> None:
        self.watcher.watch(engine, state, action)
        copy_into(self.memories[table], self.watcher.memory)
        self.rest.watch(table, engine, state, action)


AnyAudience = Audience | NoAudience


def audience_of(seated: Iterable[Policy], tables: int) -> AnyAudience:
    audience: AnyAudience = NoAudience()
    for watcher in watchers_among(seated):
        audience = Audience(watcher, np.repeat(watcher.memory[None], tables, axis=0), audience)
    return audience
