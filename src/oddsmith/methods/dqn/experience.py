"""Gathering experience from many games at once, and drawing batches of it (Mnih et al., 2015).

The memory is a ring of decisions. Each links to the next decision on its branch, so a state is stored once.
A decision that opened a branch is also paid that branch's worth.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream, below, uniform
from oddsmith.methods.dqn.network import Network
from oddsmith.methods.rewards import Rewards

NONE = -1
MOST_IDLE_ROUNDS = 100_000
NOTHING_TO_LEARN = f"The learner had no decision in {MOST_IDLE_ROUNDS:,} rounds. Check the game's mover."
DECISION = np.dtype(
    [
        ("reward", "f4"),
        ("following", "i4"),  # its row, or NONE at an episode's end
        ("action", "u1"),
        ("table", "u1"),
        ("waiting", "u1"),  # parts of its target that are not known yet
    ],
    align=True,
)


@compiled
class Memory(NamedTuple):
    counts: Array  # [2] decisions stored and games finished, ever
    states: Array  # [row]
    decisions: Array  # [row] DECISION


@compiled
class Lanes(NamedTuple):
    """The games in progress."""

    states: Array  # [lane]
    tables: Array  # [lane] which engine
    seats: Array  # [lane]
    players: Array  # [lane, seat] NONE for the learner, else which opponent
    last: Array  # [lane, branch] the row of its last decision, or NONE
    opener: Array  # [lane, branch] the row that waits for its worth, or NONE
    before: Array  # [lane, branch, 2] its standing and episode at that decision
    lengths: Array  # [lane] the round's decisions so far, of all seats


@compiled
class Opponents(NamedTuple):
    """A chain of policies, numbered from its head."""

    policy: Any
    others: Any

    def play_as(self, which: int, engine: Any, state: State, rng: Stream) -> int:
        if which == 0:
            return self.policy.choose(engine, state, rng)
        return self.others.play_as(which - 1, engine, state, rng)


@compiled
class PastSelves(NamedTuple):
    """The end of the chain."""

    net: Network
    pool: Array  # [self, weight]

    def play_as(self, which: int, engine: Any, state: State, rng: Stream) -> int:
        return self.net.rank(engine, state, self.pool[which])


@kernel
def collect(
    engines: Any,
    lanes: Lanes,
    memory: Memory,
    net: Network,
    opponents: Any,
    draws: Array,  # opponents' numbers, each as often as it should be met
    rewards: Rewards,
    epsilon: float,
    steps: int,
    rng: Stream,
) -> None:
    """Take each game on by `steps` of the learner's decisions."""
    for _ in range(steps):
        for lane in range(len(lanes.states)):
            engine, state = engines[lanes.tables[lane]], lanes.states[lane]
            finished = memory.counts[1]
            while True:
                if lanes.last[lane, 0] < NONE:
                    _seat(engine, lanes, lane, draws, rng)
                engine.advance(state, rng)
                if engine.mover(state) == NOBODY:
                    _finish(engine, lanes, lane, memory, rewards)
                    if memory.counts[1] - finished > MOST_IDLE_ROUNDS:
                        raise InputError(NOTHING_TO_LEARN)
                    continue
                lanes.lengths[lane] += 1
                engine.check_length(state, lanes.lengths[lane])
                player = lanes.players[lane, engine.mover(state)]
                if player == NONE:
                    break
                engine.apply(state, opponents.play_as(player, engine, state, rng))
            _decide(engine, lanes, lane, memory, net, rewards, epsilon, rng)


@kernel
def _seat(engine: Any, lanes: Lanes, lane: int, draws: Array, rng: Stream) -> None:
    engine.start(lanes.states[lane])
    lanes.lengths[lane] = 0
    lanes.players[lane, :] = draws[below(rng, len(draws))]
    lanes.players[lane, below(rng, lanes.seats[lane])] = NONE
    for branch in range(lanes.last.shape[1]):
        lanes.last[lane, branch] = lanes.opener[lane, branch] = NONE


@kernel
def _decide(
    engine: Any, lanes: Lanes, lane: int, memory: Memory, net: Network, rewards: Rewards, epsilon: float, rng: Stream
) -> None:
    state, seats, row = lanes.states[lane], lanes.seats[lane], memory.counts[0] % len(memory.states)
    branch, best = engine.branch(state), net.rank(engine, state, net.weights)
    standing, episode = rewards.standing(engine, state, branch, seats), rewards.episode(engine, state)
    _settle(
        lanes,
        lane,
        branch,
        memory,
        standing,
        row if episode == lanes.before[lane, branch, 1] else NONE,
        net.values[best],
    )
    lanes.last[lane, branch], lanes.before[lane, branch, 0], lanes.before[lane, branch, 1] = row, standing, episode

    decision, opened = memory.decisions[row], engine.branches(state)
    action = any_of(engine.legal(state), rng) if uniform(rng) < epsilon else best
    memory.states[row] = state
    memory.counts[0] += 1
    engine.apply(state, action)
    decision["action"], decision["table"], decision["reward"] = action, lanes.tables[lane], 0
    decision["waiting"] = 1 + engine.branches(state) - opened
    for new in range(opened, engine.branches(state)):
        lanes.opener[lane, seats + new] = row


@kernel
def _settle(
    lanes: Lanes, lane: int, branch: int, memory: Memory, standing: float, following: int, worth: float
) -> None:
    """Complete the decisions that waited for news of this branch."""
    if lanes.last[lane, branch] != NONE:
        decision = memory.decisions[lanes.last[lane, branch]]
        decision["reward"] += standing - lanes.before[lane, branch, 0]
        decision["following"] = following
        decision["waiting"] -= 1
    if lanes.opener[lane, branch] != NONE:
        decision = memory.decisions[lanes.opener[lane, branch]]
        decision["reward"] += worth
        decision["waiting"] -= 1
        lanes.opener[lane, branch] = NONE


@kernel
def _finish(engine: Any, lanes: Lanes, lane: int, memory: Memory, rewards: Rewards) -> None:
    state, seats = lanes.states[lane], lanes.seats[lane]
    for branch in range(seats + engine.branches(state)):
        standing = rewards.standing(engine, state, branch, seats)
        _settle(lanes, lane, branch, memory, standing, NONE, standing)
    memory.counts[1] += 1
    lanes.last[lane, 0] = NONE - 1  # to be seated afresh


@kernel
def draw_batch(
    engines: Any,
    memory: Memory,
    net: Network,
    frozen: Array,  # the target network's weights
    discount: float,
    double: bool,
    rng: Stream,
    inputs: Array,
    outputs: Array,
    targets: Array,
) -> None:
    """Random decisions, with y = r + discount · Q_frozen(s', argmax Q(s', ·)) (van Hasselt et al., 2016)."""
    for at in range(len(targets)):
        row = below(rng, min(memory.counts[0], len(memory.states)))
        while memory.decisions[row]["waiting"]:
            row = below(rng, min(memory.counts[0], len(memory.states)))
        decision = memory.decisions[row]
        engine, action, target = engines[decision["table"]], signed(decision["action"]), decision["reward"] * 1.0
        net.senses.sense(engine, memory.states[row], action, inputs[at])
        if decision["following"] != NONE:
            best = net.rank(engine, memory.states[decision["following"]], net.weights if double else frozen)
            target += discount * (net.value_again(best, frozen) if double else net.values[best])
        outputs[at], targets[at] = 0 if net.senses.per_action else action, target
