"""The kinds of hand that the tracker tells apart. They are found from the rule tables, so no rule is restated.

Two hands, each with its wager, are of one *kind* if they are paid alike and each card leads both to one kind.
A kind is numbered after all those that it leads to, so one pass over them solves a recurrence.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.rulebook.choices import DOUBLE, HIT, INSURING, SURRENDER, UNSPLIT, allows
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

NOWHERE = 0  # any kind will do where an action is never taken, and the first is valued before the others


@compiled
class Kinds(NamedTuple):
    of: Array  # [wager, hand] its kind
    pay: Array  # [kind, dealer's result]
    after_hit: Array  # [kind, card] the kind that it leads to, or NOWHERE
    after_double: Array  # [kind, card] likewise
    after_surrender: Array  # [kind] likewise
    legal: Array  # [kind, up] what it may do when it was reached by drawing


class _Future(NamedTuple):
    """What a kind's values depend on. The fields are those of `Kinds`."""

    pay: tuple[float, ...]
    after_hit: tuple[int, ...]
    after_double: tuple[int, ...]
    after_surrender: int


@lru_cache(maxsize=8)
def kinds_of(tables: Tables, ranks: tuple[int, ...]) -> Kinds:
    """`ranks[card]` stands for each card value."""
    finder = _Finder(tables, list(ranks))
    undoubled = [number for number, wager in enumerate(tables.wagers) if not wager.doubles]
    # Longer hands come first, so that a fresh hand can share the kind of one that is drawn to.
    for hand in sorted(range(len(tables.hands)), key=lambda hand: -tables.hands[hand].cards):
        if tables.hands[hand].cards > 1:
            for wager in undoubled:
                finder.kind_of(wager, hand)  # which finds all that follow from it too

    of = np.full((len(tables.wagers), len(tables.hands)), NOWHERE, np.uint32)
    for (wager, hand), kind in finder.known.items():
        of[wager, hand] = kind
    futures = [future for future, _ in finder.kinds]
    return Kinds(
        of=of,
        pay=np.array([future.pay for future in futures]),
        after_hit=np.array([future.after_hit for future in futures], np.uint32),
        after_double=np.array([future.after_double for future in futures], np.uint32),
        after_surrender=np.array([future.after_surrender for future in futures], np.uint32),
        legal=np.array([legal for _, legal in finder.kinds], np.uint8),
    )


class _Finder:
    def __init__(self, tables: Tables, ranks: list[int]) -> None:
        self.tables = tables
        self.add = tables.add[:, ranks].tolist()  # [hand, card]
        self.ever_legal = np.bitwise_or.reduce(tables.legal[:INSURING], axis=(0, 2, 3))  # [wager]
        self.kinds: dict[tuple[_Future, tuple[int, ...]], int] = {}  # by future and legal actions
        self.first_with: dict[_Future, int] = {}
        self.known: dict[tuple[int, int], int] = {}  # by wager and hand

    def kind_of(self, wager: int, hand: int) -> int:
        if (wager, hand) not in self.known:
            self.known[wager, hand] = self._find(wager, hand)
        return self.known[wager, hand]

    def _find(self, wager: int, hand: int) -> int:
        legal = tuple(self.tables.legal[UNSPLIT, wager, hand].tolist())  # [up]
        future = self._future(wager, hand, self.ever_legal[wager] if any(legal) else 0)
        is_fresh = self.tables.hands[hand].cards == 2  # it is never drawn to, and is asked with its own legal actions
        if is_fresh and future in self.first_with:
            return self.first_with[future]
        kind = self.kinds.setdefault((future, legal), len(self.kinds))
        self.first_with.setdefault(future, kind)
        return kind

    def _future(self, wager: int, hand: int, actions: int) -> _Future:
        def after_drawing(action: int) -> tuple[int, ...]:
            if not allows(actions, action):
                return (NOWHERE,) * len(self.add[hand])
            after = int(self.tables.wager_after[wager, action, hand])
            return tuple(self.kind_of(after, drawn) for drawn in self.add[hand])

        given_up = NOWHERE
        if allows(actions, SURRENDER):
            given_up = self.kind_of(wager, int(self.tables.gave_up[wager]))
        pay = tuple(self.tables.pay[wager, hand].tolist())
        return _Future(pay, after_drawing(HIT), after_drawing(DOUBLE), given_up)
