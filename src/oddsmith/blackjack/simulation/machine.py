"""One seat's round and its player's choices, fused into a single `state × card` table.

It is a finite automaton. Its *symbols* are the kinds of card that the rules tell apart, and a step is

    entry = entries[entry + symbol]

where an ordinary entry is the offset of the next state's row. Any other holds an *event*, such as the end
of the round with some payoff.

The table is found by running the engine itself on every card from every state, so it restates no rule.
Some rounds leave the table, with a snapshot for the engine to go on from: a split would need too many states,
suits are no card, and there are only so many events for payoffs.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import symbols_of
from oddsmith.blackjack.state import SUITING
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import NOBODY, Array, Policy
from oddsmith.core.rng import Stream, stream

# An entry holds an event in its top byte, and an offset or a number in the rest.
EVENT_SHIFT = np.uint32(24)
OFFSET = np.uint32(0xFFFFFF)
START = np.uint32(0)  # the entry from which a round begins

# The events.
GOES_ON = 0
WAKES = 1  # a lane has waited out the cards of a round that the engine played
FIRST_PAYOFF = 2  # this and those after it end the round, and number its payoff
LEAVES = 254  # the engine must finish the round
ASKS = 255  # the policies differ here


@compiled
class Machine(NamedTuple):
    entries: Array  # [state * symbols + symbol] uint32; under LEAVES the rest numbers a snapshot
    parked: np.uint32  # a state that ignores every card; the nth after it WAKES after n cards
    answers: Array  # [the rest of an entry under ASKS, policy] the entry to use instead
    payoffs: Array  # [event]
    snapshots: Array  # [snapshot] engine states just after they left the table
    ranks: Array  # [symbol] a rank that it stands for
    counts: Array  # [symbol] in a full shoe


def build_machine(game: Blackjack, *policies: Policy) -> Machine:
    """For policies that draw no random numbers and look only at the hand and the up card.

    With several, such as a counter's play at each count, the table asks wherever they differ.
    """
    ranks, counts, _ = symbols_of(game)
    search = _Search(game, policies, ranks)
    entries, answers = _merged(search.run(), search.answers(), len(ranks))
    parked = len(entries)
    waiting = _waiting_rows(parked, len(ranks), game.longest_round)
    return Machine(
        entries=np.concatenate([entries, waiting]).astype(np.uint32),
        parked=np.uint32(parked),
        answers=answers,
        payoffs=np.append(np.zeros(FIRST_PAYOFF), list(search.events)),
        snapshots=_joined(game, search.snapshots),
        ranks=ranks,
        counts=counts,
    )


class _Search:
    """A breadth-first search of the round, which numbers states, snapshots and payoffs as they are met."""

    def __init__(self, game: Blackjack, policies: tuple[Policy, ...], ranks: Array) -> None:
        self.game = game
        self.engine = game.engine._replace(removal=0)
        self.state_type = game.new_states().dtype
        self.policies = policies
        self.ranks = ranks  # [symbol]
        self.by_cards = not isinstance(policies[0], Lookup)  # whether hands of one total may be played differently
        self.last_offset = 0
        self.known: dict[bytes, int] = {}  # a state's signature: its entry
        self.events: dict[float, int] = {}  # a payoff: its event
        self.questions: dict[bytes, int] = {}  # the entries of all policies, where they differ: their row of answers
        self.fresh: list[Array] = []  # states not dealt from yet
        self.snapshots: list[Array] = []

    def run(self) -> Array:
        """[state * symbols + symbol] the entries."""
        levels = [self._entries_from(self.game.new_states(), start_round=True)]
        while self.fresh:
            states = _joined(self.game, self.fresh)
            self.fresh = []
            levels.append(self._entries_from(states, start_round=False))
        return np.concatenate(levels)

    def answers(self) -> Array:
        """[question, policy] entries."""
        return np.frombuffer(b"".join(self.questions), np.uint32).reshape(-1, len(self.policies))

    def _entries_from(self, states: Array, start_round: bool) -> Array:
        """[state * symbols + symbol] for these states."""
        children, payoffs = self._deal(states, self.policies[0], start_round)
        entries = np.array(self._entries_of(children, payoffs), np.uint32)

        by_policy = np.repeat(entries[:, None], len(self.policies), axis=1)
        for number, policy in enumerate(self.policies[1:], start=1):
            others, payoffs = self._deal(states, policy, start_round)
            differs = (others != children).any(axis=1)
            by_policy[differs, number] = self._entries_of(others[differs], payoffs[differs])

        disputed = (by_policy != entries[:, None]).any(axis=1)
        for at in np.flatnonzero(disputed):
            question = self.questions.setdefault(by_policy[at].tobytes(), len(self.questions))
            entries[at] = _entry(ASKS, question)
        return entries

    def _deal(self, states: Array, policy: Policy, start_round: bool) -> tuple[Array, Array]:
        """Each symbol to each state: the states that follow as [child, word], and their payoffs [child].

        They are rows of plain words, because NumPy is slow to copy and compare records.
        """
        parents = states.view(np.uint32).reshape(len(states), -1)
        children = np.repeat(parents, len(self.ranks), axis=0)
        payoffs = np.zeros(len(children))
        _deal_each(self.engine, policy, self._as_states(children), self.ranks, start_round, stream(0), payoffs)
        return children, payoffs

    def _as_states(self, words: Array) -> Array:
        return words.view(self.state_type).ravel()

    def _entries_of(self, words: Array, payoffs: Array) -> list[int]:
        states = self._as_states(words)
        signatures = self.game.signatures(states, self.by_cards)
        for at, signature in enumerate(signatures):
            if signature not in self.known:
                self.known[signature] = self._new_entry(states, at, payoffs[at])
        return [self.known[signature] for signature in signatures]

    def _new_entry(self, states: Array, at: int, payoff: float) -> int:
        is_over = states["mover"][at] == NOBODY
        has_event = payoff in self.events or FIRST_PAYOFF + len(self.events) < LEAVES
        if is_over and has_event:
            event = self.events.setdefault(payoff, FIRST_PAYOFF + len(self.events))
            return _entry(event, 0)
        if is_over or states["opened"][at] or states["phase"][at] == SUITING:
            self.snapshots.append(states[at : at + 1])
            return _entry(LEAVES, len(self.snapshots) - 1)
        self.fresh.append(states[at : at + 1])
        self.last_offset += len(self.ranks)
        if self.last_offset > OFFSET:
            raise InputError("This player has too many hands to simulate with this deck. Use basic, or a chart.")
        return self.last_offset


def _entry(event: int, rest: int) -> int:
    return event << int(EVENT_SHIFT) | rest


def _merged(entries: Array, answers: Array, symbols: int) -> tuple[Array, Array]:
    """States that go on alike become one (Moore, 1956), so that the table fits the nearest cache.

    No state leads back to itself, so merging equal rows until none is left finds them all.
    """
    rows = entries.reshape(-1, symbols)
    group_of = np.arange(len(rows), dtype=np.uint32)  # [state]
    groups = 0
    while True:
        as_bytes = _redirected(rows, group_of, symbols).view(f"V{rows.itemsize * symbols}").ravel()
        _, first_member, sorted_group_of = np.unique(as_bytes, return_index=True, return_inverse=True)
        order = np.argsort(first_member)  # groups are numbered by their first state, which keeps START first
        group_of = np.argsort(order)[sorted_group_of].astype(np.uint32)
        if len(first_member) == groups:
            break
        groups = len(first_member)
    kept = rows[first_member[order]]
    return _redirected(kept, group_of, symbols).ravel(), _redirected(answers, group_of, symbols)


def _redirected(entries: Array, group_of: Array, symbols: int) -> Array:
    """With each state's offset replaced by its group's. Entries that hold an event stay as they are."""
    has_event = entries > OFFSET
    states = np.where(has_event, 0, entries // symbols)
    return np.where(has_event, entries, group_of[states] * symbols).astype(np.uint32)


def _waiting_rows(parked: int, symbols: int, longest_wait: int) -> Array:
    """The entries of the parked state, which leads to itself, and of a countdown that ends in WAKES."""
    countdown = [parked + symbols * wait for wait in range(1, longest_wait)]
    return np.repeat([parked, _entry(WAKES, 0), *countdown], symbols)


def _joined(game: Blackjack, states: list[Array]) -> Array:
    """`np.concatenate` would be slow on records."""
    return np.frombuffer(b"".join(state.tobytes() for state in states), game.new_states().dtype).copy()


@kernel
def _deal_each(
    engine: BlackjackEngine,
    policy: Policy,
    states: Array,
    ranks: Array,
    start_round: bool,
    rng: Stream,
    payoffs: Array,
) -> None:
    """Deal the ranks in rotation, one to each state, and let the policy play until another card is needed."""
    for at in range(len(states)):
        state = states[at]
        if start_round:
            engine.start(state)
        engine.resolve(state, ranks[at % len(ranks)])
        while engine.mover(state) >= 0:
            engine.apply(state, policy.choose(engine, state, rng))
        payoffs[at] = engine.payoff(state, 0)
