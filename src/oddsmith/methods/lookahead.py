"""Search guided by a network: sample what follows each promising action, and let the network judge where that leads.

Every action meets the same luck, sample by sample, so that their differences are far less noisy than their values.
After each pass, actions that have fallen too far behind are dropped.
"""

from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import NOBODY, Array, Game, Policy, State
from oddsmith.core.rng import Stream, bits, mix
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.dqn.network import Network
from oddsmith.methods.rewards import MARGIN, Rewards

PASSES = 4
PRIOR = 0.25  # the weight of the network's own value, as a share of the samples


class LookaheadSettings(Settings):
    samples: Count = Field(300, ge=PASSES, le=10**6, description="for each action that stays in the running")
    depth: Count = Field(2, ge=1, le=100, description="of its own decisions, before the network judges")
    opponents: str = Field("greedy", description="the player that it expects in the other seats")
    network: str = Field("network", description="the guide: the shipped network, or a trained file")

    file_settings = ("opponents", "network")
    space = (("depth", "1|2|3|8"), ("samples", "50..400"))


@compiled
class Lookahead(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    samples: int
    depth: int
    seats: int
    net: Network
    rewards: Rewards
    opponents: Any
    states: Array  # [1]
    streams: Array  # [2, 1] for luck and for choices
    visits: Array  # [action]
    values: Array  # [action] the standing to expect
    doubt: float  # an action this far behind the best is dropped at first; later passes allow less

    def choose(self, engine: Any, state: State, rng: Stream) -> int:
        best, standing = (
            self.net.rank(engine, state, self.net.weights),
            _standing(self, engine, state, engine.mover(state)),
        )
        for action in range(len(self.values)):
            self.values[action], self.visits[action] = standing + self.net.values[action], 0
        running = engine.legal(state)
        for done in range(PASSES):
            for action in range(len(self.values)):
                running &= ~((self.values[action] < self.values[best] - self.doubt / 2**done) << action)
            if not running & (running - 1):
                break
            seed, size, leader = bits(rng), self.samples // PASSES, -1
            for action in range(len(self.values)):
                if running >> action & 1:
                    total = 0.0
                    for sample in range(size):
                        total += _follow(self, engine, state, action, mix(seed + np.uint64(sample)))
                    self.visits[action] += size
                    self.values[action] += (total - size * self.values[action]) / (
                        self.visits[action] + PRIOR * self.samples
                    )
                    leader = action if leader < 0 or self.values[action] > self.values[leader] else leader
            best = leader
        for action in range(len(self.values)):  # dropped actions met other luck, and must not seem the best
            self.values[action] = min(self.values[action], self.values[best] - 1e-9 * (action != best))
        return best


@kernel
def _standing(search: Lookahead, engine: Any, state: State, seat: int) -> float:
    return search.rewards.standing(engine, state, seat, search.seats)


@kernel
def _follow(search: Lookahead, engine: Any, origin: State, action: int, seed: np.uint64) -> float:
    search.states[0] = origin
    state, luck, choices, net = search.states[0], search.streams[0], search.streams[1], search.net
    seat, episode, depth = engine.mover(state), search.rewards.episode(engine, state), search.depth
    luck[0], choices[0] = seed, mix(seed)
    engine.redraw(state, luck)
    decisions = 0
    while True:
        decisions += 1
        engine.check_length(state, decisions)
        engine.apply(state, action)
        if search.rewards.episode(engine, state) == episode:
            engine.advance(state, luck)
        if engine.mover(state) == NOBODY or search.rewards.episode(engine, state) != episode:
            return _standing(search, engine, state, seat)
        if engine.mover(state) != seat:
            action = search.opponents.choose(engine, state, choices)
        elif (depth := depth - 1) > 0:
            action = net.choose(engine, state, choices)
        else:
            return _standing(search, engine, state, seat) + net.values[net.rank(engine, state, net.weights)]


def new_lookahead(
    game: Game, settings: LookaheadSettings, net: Network, rewards: Rewards, opponents: Policy
) -> Lookahead:
    visits, values = np.zeros((2, len(game.actions)))
    scratch = game.new_states(), np.zeros((2, 1), np.uint64), visits, values
    doubt = 0.2 if rewards.kind == MARGIN else 0.05
    return Lookahead(settings.samples, settings.depth, game.seats, net, rewards, opponents, *scratch, doubt)
