"""Search guided by a network: a rollout algorithm (Sutton and Barto, 2018, section 8.10) with short rollouts.

A rollout takes an action, plays on for a few of the searcher's decisions, and lets the network judge where that has
led. An action's value is the mean of its rollouts, with the network's own value Q counted as m more of them:

    value = (m · Q + the sum of the rollouts) / (m + their number)

The rollouts come in a few passes. Before each, actions that have fallen too far behind the best are dropped. Within
a pass every action meets the same luck (common random numbers), so that their differences are far less noisy than
their values.
"""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, bits, mix
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.dqn.network import Network
from oddsmith.methods.rewards import MARGIN, Rewards

PASSES = 4
PRIOR_SHARE = 0.25  # m, as a share of the samples
NO_ACTION = -1
TIE_BREAK = 1e-9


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
    first_gap: float  # an action further behind the best is dropped at once; the gap halves with each pass
    net: Network
    rewards: Rewards
    opponents: Policy
    states: Array  # [1] the rollout's
    luck: Stream  # for the rollout's chance
    choices: Stream  # for its players
    running: Array  # [action] whether it is legal and has not been dropped
    visits: Array  # [action] rollouts so far
    values: Array  # [action] the standing to expect

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        actions = len(self.values)
        legal = engine.legal(state)
        best = self.net.best_action(engine, state, self.net.weights)
        standing = self.rewards.standing(engine, state, engine.mover(state), self.seats)
        for action in range(actions):
            self.running[action] = legal >> action & 1
            self.visits[action] = 0
            self.values[action] = standing + self.net.values[action]

        rollouts = self.samples // PASSES
        prior_weight = PRIOR_SHARE * self.samples
        gap = self.first_gap
        for _ in range(PASSES):
            still_running = _drop_below(self.values[best] - gap, self.values, self.running)
            if still_running <= 1:
                break
            gap /= 2
            seed = bits(rng)
            best = NO_ACTION
            for action in range(actions):
                if not self.running[action]:
                    continue
                total = 0.0
                for number in range(rollouts):
                    total += _rollout(self, engine, state, action, mix(seed + np.uint64(number)))
                self.visits[action] += rollouts
                error = total - rollouts * self.values[action]
                self.values[action] += error / (self.visits[action] + prior_weight)
                if best == NO_ACTION or self.values[action] > self.values[best]:
                    best = action

        for action in range(actions):  # dropped actions met other luck, and must not seem the best
            if action != best:
                self.values[action] = min(self.values[action], self.values[best] - TIE_BREAK)
        return best


@kernel
def _drop_below(least: float, values: Array, running: Array) -> int:
    """Returns how many actions are still running."""
    count = 0
    for action in range(len(values)):
        if values[action] < least:
            running[action] = False
        if running[action]:
            count += 1
    return count


@kernel
def _rollout(search: Lookahead, engine: Engine, root: State, action: int, seed: np.uint64) -> float:
    """One sample of the standing that the action leads to."""
    net = search.net
    rewards = search.rewards
    search.states[0] = root
    state = search.states[0]
    seat = engine.mover(state)
    episode = rewards.episode(engine, state)
    search.luck[0] = seed
    search.choices[0] = mix(seed)
    engine.redraw(state, search.luck)

    decisions = 0
    own_decisions = 1
    while True:
        decisions += 1
        engine.check_length(state, decisions)
        engine.apply(state, action)
        if rewards.episode(engine, state) == episode:
            engine.advance(state, search.luck)
        if engine.mover(state) == NOBODY or rewards.episode(engine, state) != episode:
            return rewards.standing(engine, state, seat, search.seats)

        if engine.mover(state) != seat:
            action = search.opponents.choose(engine, state, search.choices)
        elif own_decisions < search.depth:
            own_decisions += 1
            action = net.choose(engine, state, search.choices)
        else:
            standing = rewards.standing(engine, state, seat, search.seats)
            best = net.best_action(engine, state, net.weights)
            return standing + net.values[best]


def new_lookahead(
    game: Game, settings: LookaheadSettings, net: Network, rewards: Rewards, opponents: Policy
) -> Lookahead:
    actions = len(game.actions)
    return Lookahead(
        samples=settings.samples,
        depth=settings.depth,
        seats=game.seats,
        first_gap=0.2 if rewards.kind == MARGIN else 0.05,
        net=net,
        rewards=rewards,
        opponents=opponents,
        states=game.new_states(),
        luck=np.zeros(1, np.uint64),
        choices=np.zeros(1, np.uint64),
        running=np.zeros(actions, bool),
        visits=np.zeros(actions),
        values=np.zeros(actions),
    )
