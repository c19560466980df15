"""The opponent pool: who plays the other seats while the network learns.

Each round draws one opponent from the pool, which then plays all the other seats. The pool holds fixed players,
such as `random`, and *past selves*: copies of the network from earlier in training. A network that met only its
present self could go round in circles, each version beating the last and forgetting how to beat older ones.

Opponents are numbered, the fixed players first. A kernel cannot index a list of policies of different classes, so
they form a chain, in which each link either plays or passes the turn on.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, Engine, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.methods.dqn.network import Network


class Chain(Protocol):
    def play_as(self, opponent: int, engine: Engine, state: State, rng: Stream) -> int:
        """The action of the opponent with this number, counted from the head of this chain."""


@compiled
class FixedPlayer(NamedTuple):
    policy: Policy
    rest: Chain

    def play_as(self, opponent: int, engine: Engine, state: State, rng: Stream) -> int:
        if opponent == 0:
            return self.policy.choose(engine, state, rng)
        return self.rest.play_as(opponent - 1, engine, state, rng)


@compiled
class PastSelves(NamedTuple):
    """The end of the chain."""

    net: Network
    weights: Array  # [past self, weight]

    def play_as(self, opponent: int, engine: Engine, state: State, rng: Stream) -> int:
        return self.net.best_action(engine, state, self.weights[opponent])


@compiled
class OpponentPool(NamedTuple):
    chain: Chain
    tickets: Array  # [ticket] an opponent's number; one ticket is drawn for each round


def new_pool(opponents: Sequence[Policy | None], past_selves: PastSelves) -> OpponentPool:
    """Each of `opponents` is as likely as the next, so one listed twice is met twice as often. None is a past self."""
    distinct = {id(policy): policy for policy in opponents if policy is not None}
    chain: Chain = past_selves
    for fixed in reversed(distinct.values()):
        chain = FixedPlayer(fixed, chain)

    numbers = {identity: number for number, identity in enumerate(distinct)}
    tickets = []
    for policy in opponents:
        for past_self in range(len(past_selves.weights)):
            if policy is None:
                tickets.append(len(distinct) + past_self)
            else:
                tickets.append(numbers[id(policy)])
    return OpponentPool(chain, np.array(tickets))
