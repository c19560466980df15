"""One seat's round and its player's choices, fused into a single `state × card` table.

The table is found by running the engine itself on every card from every state, so it restates no rule.
Rounds with a split would need too many states: they leave the table, with a snapshot to go on from.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import NOBODY, Array, Policy
from oddsmith.core.rng import Stream, stream

# An entry holds an event in its top byte and the next state's offset in the rest.
EVENT_SHIFT, OFFSET = np.uint32(24), np.uint32(0xFFFFFF)
WAKES, SPLITS, ASKS = 1, 254, 255  # 0 goes on, and the events between end the round and number its payoff


@compiled
class Machine(NamedTuple):
    entries: Array  # [state * symbols + symbol] uint32; under SPLITS the rest numbers a snapshot
    parked: np.uint32  # a state that ignores every card; the nth after it WAKES after n cards
    answers: Array  # [the rest of an entry under ASKS, policy] the entry to use instead
    payoffs: Array  # [event]
    snapshots: Array  # engine states just after a split
    ranks: Array  # [symbol] a rank that it stands for
    counts: Array  # [symbol] in a full shoe


def build_machine(game: Blackjack, *policies: Policy) -> Machine:
    """For policies that draw no random numbers and look only at the hand and the up card.

    With several, such as a counter's play at each count, the table asks wherever they differ.
    """
    engine, by_cards = game.engine._replace(removal=0), not isinstance(policies[0], Lookup)
    symbols = np.arange(len(game.shoe.ranks)) if game.rules.split_by_rank else np.array(game.shoe.columns)
    ranks = np.unique(symbols, return_index=True)[1]
    found, entries = _Found(len(ranks)), [np.zeros(0, np.uint32)]
    answers: dict[bytes, int] = {}
    states = game.new_states()
    while len(states):
        parents = states.view(np.uint32).reshape(len(states), -1)  # NumPy is slow to copy and compare records
        by_policy = np.zeros((len(states) * len(ranks), len(policies)), np.uint32)
        for number, policy in enumerate(policies):
            words = np.repeat(parents, len(ranks), axis=0)
            children, payoffs = words.view(states.dtype).ravel(), np.zeros(len(words))
            _deal_each(engine, policy, children, ranks, len(entries) == 1, stream(0), payoffs)
            if number == 0:
                first, new = words, np.arange(len(words))
            else:
                new = np.flatnonzero((words != first).any(axis=1))
            by_policy[:, number] = by_policy[:, 0]
            changed = words[new].view(states.dtype).ravel()
            by_policy[new, number] = found.entries(changed, game.signatures(changed, by_cards), payoffs[new])
        for at in np.flatnonzero((by_policy != by_policy[:, :1]).any(axis=1)):
            by_policy[at, 0] = ASKS << EVENT_SHIFT | answers.setdefault(by_policy[at].tobytes(), len(answers))
        entries.append(by_policy[:, 0])
        states, found.fresh = _joined(game, found.fresh), []
    table, asked = _merged(np.concatenate(entries), np.frombuffer(b"".join(answers), np.uint32), len(ranks))
    parked = len(table)
    waiting = np.append([parked, WAKES << EVENT_SHIFT], parked + len(ranks) * np.arange(1, game.longest_round))
    return Machine(
        entries=np.concatenate([table, np.repeat(waiting, len(ranks))]).astype(np.uint32),
        parked=np.uint32(parked),
        answers=asked.reshape(-1, len(policies)),
        payoffs=np.array([0.0, 0.0, *found.events]),
        snapshots=_joined(game, found.snapshots),
        ranks=ranks,
        counts=np.bincount(symbols, [rank.copies for rank in game.shoe.ranks]).astype(np.int64),
    )


def _merged(entries: Array, answers: Array, symbols: int) -> tuple[Array, Array]:
    """States that go on alike become one (Moore, 1956), so that the table fits the nearest cache."""

    def renamed(entries: Array) -> Array:
        return np.where(entries > OFFSET, entries, groups[np.minimum(entries // symbols, len(groups) - 1)] * symbols)

    rows, groups, count = entries.reshape(-1, symbols), np.arange(len(entries) // symbols, dtype=np.uint32), 0
    while True:  # no state leads back to itself, so merging equal rows until none is left finds them all
        keys = renamed(rows).astype(np.uint32).view(f"V{4 * symbols}").ravel()
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(first)  # keeps the start first
        groups = np.argsort(order)[inverse].astype(np.uint32)
        if len(first) == count:
            return renamed(rows[first[order]]).ravel(), renamed(answers).astype(np.uint32)
        count = len(first)


class _Found:
    """Numbers states, snapshots and payoffs as they are met."""

    def __init__(self, symbols: int) -> None:
        self.symbols, self.offsets = symbols, 0
        self.known: dict[bytes, Any] = {}
        self.events: dict[float, int] = {}
        self.fresh: list[Array] = []  # not dealt from yet
        self.snapshots: list[Array] = []

    def entries(self, states: Array, keys: list[bytes], payoffs: Array) -> list[int]:
        for at, key in enumerate(keys):
            if key in self.known:
                continue
            if states["mover"][at] == NOBODY:
                self.known[key] = self.events.setdefault(payoffs[at], WAKES + len(self.events) + 1) << EVENT_SHIFT
            elif states["opened"][at]:
                self.known[key] = SPLITS << EVENT_SHIFT | len(self.snapshots)
                self.snapshots.append(states[at : at + 1])
            else:
                self.known[key] = self.offsets = self.offsets + self.symbols
                self.fresh.append(states[at : at + 1])
        return [self.known[key] for key in keys]


def _joined(game: Blackjack, states: list[Array]) -> Array:
    return np.frombuffer(b"".join(state.tobytes() for state in states), game.new_states().dtype).copy()


@kernel
def _deal_each(
    engine: BlackjackEngine,
    policy: Policy,
    states: Array,
    ranks: Array,
    new: bool,
    rng: Stream,
    payoffs: Array,
) -> None:
    for at in range(len(states)):
        state = states[at]
        if new:
            engine.start(state)
        engine.resolve(state, ranks[at % len(ranks)])
        while engine.mover(state) >= 0:
            engine.apply(state, policy.choose(engine, state, rng))
        payoffs[at] = engine.payoff(state, 0)
