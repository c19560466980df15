"""Policies that suit any game, and the loop that plays rounds with them."""

from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import any_of, first_of
from oddsmith.core.protocol import NOBODY, Array, Engine, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.core.watching import watched


@compiled
class Uniform(NamedTuple):
    """Picks any legal action."""

    unused: int = 0  # Numba cannot pass an empty NamedTuple

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        return any_of(engine.legal(state), rng)


@compiled
class Lookup(NamedTuple):
    """Reads its action from a table, and takes the first legal one where the table has none."""

    actions: Array  # [table index] int64

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        action = self.actions[engine.table_index(state)]
        legal = engine.legal(state)
        return action if legal >> action & 1 else first_of(legal)


@compiled
class Seated(NamedTuple):
    """One policy for the seats in a mask, and another for the rest."""

    seats: int
    policy: Policy
    others: Policy

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        if self.seats >> engine.mover(state) & 1:
            return self.policy.choose(engine, state, rng)
        return self.others.choose(engine, state, rng)


def seat(policies: Sequence[Policy]) -> Policy:
    """One policy for a whole table, given one for each seat."""
    # Sorted by class, so that every order of the same players shares one compiled loop.
    by_identity = {id(policy): policy for policy in policies}
    distinct = sorted(by_identity.values(), key=lambda policy: type(policy).__name__)
    everyone = distinct.pop()
    for policy in reversed(distinct):
        its_seats = sum(1 << place for place, seated in enumerate(policies) if seated is policy)
        everyone = Seated(its_seats, policy, everyone)
    return watched(everyone, policies)


@kernel
def play_out(engine: Engine, state: State, policy: Policy, luck: Stream, choices: Stream) -> None:
    """Finish a round. Chance has a stream of its own, so a player's whims do not change the deal."""
    decisions = 0
    while True:
        engine.advance(state, luck)
        if engine.mover(state) == NOBODY:
            return
        decisions += 1
        engine.check_length(state, decisions)
        engine.apply(state, policy.choose(engine, state, choices))


@kernel
def play_rounds(engine: Engine, state: State, policy: Policy, luck: Stream, choices: Stream, payoffs: Array) -> None:
    """Fill `payoffs[round, seat]`."""
    for played in range(payoffs.shape[0]):
        engine.start(state)
        play_out(engine, state, policy, luck, choices)
        for place in range(payoffs.shape[1]):
            payoffs[played, place] = engine.payoff(state, place)
