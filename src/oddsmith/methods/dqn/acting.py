"""Acting ε-greedily, and storing the transitions in the replay memory (Mnih et al., 2015, Algorithm 1).

Many games are in progress at once, each in an *environment* of its own. To the learner, chance and the opponents
are part of the environment: a transition runs from one of its decisions to its next on the same branch.

An action may open more branches, as a split opens a hand. Its reward then includes what each of them is worth:
the highest Q-value at that branch's first decision or, if it has none, its result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, State
from oddsmith.core.rng import Stream, below, uniform
from oddsmith.methods.dqn.network import Network
from oddsmith.methods.dqn.opponents import OpponentPool
from oddsmith.methods.dqn.replay import ROUNDS_FINISHED, TERMINAL, TRANSITIONS_STORED, ReplayMemory
from oddsmith.methods.rewards import Rewards

LEARNER = -1  # in place of an opponent's number
NO_ROW = -1
BETWEEN_ROUNDS = -2  # in place of the first branch's last row

MOST_IDLE_ROUNDS = 100_000
NOTHING_TO_LEARN = f"The learner had no decision in {MOST_IDLE_ROUNDS:,} rounds. Check the game's mover."

PROGRESS = np.dtype([("standing", "f8"), ("episode", "f8")], align=True)  # as `Rewards` measures them


@compiled
class Actor(NamedTuple):
    net: Network
    epsilon: float
    rewards: Rewards


@compiled
class Environments(NamedTuple):
    states: Array  # [env]
    variants: Array  # [env] which variant of the game it plays
    seats: Array  # [env] how many that variant has
    players: Array  # [env, seat] LEARNER, or an opponent's number
    last_row: Array  # [env, branch] in the memory, of the branch's latest transition, or NO_ROW
    opener_row: Array  # [env, branch] of the transition that opened the branch and awaits its worth, or NO_ROW
    last_progress: Array  # [env, branch] PROGRESS when its latest transition began
    decisions: Array  # [env] in this round so far, by all seats


def new_environments(games: Sequence[Game], count: int) -> Environments:
    """`games` are the variants. Two environments in three play the first, and the rest share them all out."""
    variants = np.zeros(count, np.int64)
    for turn, env in enumerate(range(1, count, 3)):
        variants[env] = turn % len(games)
    most_seats = max(game.seats for game in games)
    branches = most_seats + games[0].max_branches
    return Environments(
        states=games[0].new_states(count),
        variants=variants,
        seats=np.array([games[variant].seats for variant in variants.tolist()]),
        players=np.zeros((count, most_seats), np.int64),
        last_row=np.full((count, branches), BETWEEN_ROUNDS),
        opener_row=np.full((count, branches), BETWEEN_ROUNDS),
        last_progress=np.zeros((count, branches), PROGRESS),
        decisions=np.zeros(count, np.int64),
    )


@kernel
def act_and_store(
    engines: Sequence[Engine],  # [variant]
    envs: Environments,
    actor: Actor,
    opponents: OpponentPool,
    memory: ReplayMemory,
    steps: int,
    rng: Stream,
) -> None:
    """Take `steps` actions in each environment, and store a transition for each."""
    net = actor.net
    for _ in range(steps):
        for env in range(len(envs.states)):
            engine = engines[envs.variants[env]]
            state = envs.states[env]
            _play_to_learners_turn(engine, envs, env, opponents, actor.rewards, memory, rng)

            greedy_action = net.best_action(engine, state, net.weights)
            explores = uniform(rng) < actor.epsilon
            action = any_of(engine.legal(state), rng) if explores else greedy_action

            row = _store_state(engine, envs, env, actor.rewards, memory, net.values[greedy_action])
            _take_action(engine, envs, env, action, memory.transitions[row], row)


@kernel
def _play_to_learners_turn(
    engine: Engine,
    envs: Environments,
    env: int,
    opponents: OpponentPool,
    rewards: Rewards,
    memory: ReplayMemory,
    rng: Stream,
) -> None:
    """Let chance and the opponents move, through as many rounds as it takes."""
    state = envs.states[env]
    idle_rounds = 0
    while True:
        if envs.last_row[env, 0] == BETWEEN_ROUNDS:
            _start_round(engine, envs, env, opponents.tickets, rng)
        engine.advance(state, rng)
        if engine.mover(state) == NOBODY:
            _finish_round(engine, envs, env, rewards, memory)
            idle_rounds += 1
            if idle_rounds > MOST_IDLE_ROUNDS:
                raise InputError(NOTHING_TO_LEARN)
            continue
        envs.decisions[env] += 1
        engine.check_length(state, envs.decisions[env])
        player = envs.players[env, engine.mover(state)]
        if player == LEARNER:
            return
        engine.apply(state, opponents.chain.play_as(player, engine, state, rng))


@kernel
def _start_round(engine: Engine, envs: Environments, env: int, tickets: Array, rng: Stream) -> None:
    """Draw an opponent from the pool, and a seat for the learner."""
    engine.start(envs.states[env])
    envs.decisions[env] = 0
    opponent = tickets[below(rng, len(tickets))]
    for seat in range(envs.players.shape[1]):
        envs.players[env, seat] = opponent
    learners_seat = below(rng, envs.seats[env])
    envs.players[env, learners_seat] = LEARNER
    for branch in range(envs.last_row.shape[1]):
        envs.last_row[env, branch] = NO_ROW
        envs.opener_row[env, branch] = NO_ROW


@kernel
def _finish_round(engine: Engine, envs: Environments, env: int, rewards: Rewards, memory: ReplayMemory) -> None:
    state = envs.states[env]
    seats = envs.seats[env]
    for branch in range(seats + engine.branches(state)):
        result = rewards.standing(engine, state, branch, seats)
        _complete_transitions(envs, env, branch, memory.transitions, result, TERMINAL, result)
    memory.counts[ROUNDS_FINISHED] += 1
    envs.last_row[env, 0] = BETWEEN_ROUNDS


@kernel
def _store_state(
    engine: Engine, envs: Environments, env: int, rewards: Rewards, memory: ReplayMemory, state_value: float
) -> int:
    """Store the state, which is s' of the branch's last transition and s of a new one. Returns its row."""
    state = envs.states[env]
    row = memory.counts[TRANSITIONS_STORED] % len(memory.states)
    memory.states[row] = state
    memory.counts[TRANSITIONS_STORED] += 1

    branch = engine.branch(state)
    standing = rewards.standing(engine, state, branch, envs.seats[env])
    episode = rewards.episode(engine, state)
    progress = envs.last_progress[env, branch]
    next_row = row if episode == progress["episode"] else TERMINAL
    _complete_transitions(envs, env, branch, memory.transitions, standing, next_row, state_value)

    envs.last_row[env, branch] = row
    progress["standing"] = standing
    progress["episode"] = episode
    return row


@kernel
def _take_action(engine: Engine, envs: Environments, env: int, action: int, transition: State, row: int) -> None:
    """Apply the action, and note it in the new transition, which is at `row` of the memory."""
    state = envs.states[env]
    branches_before = engine.branches(state)
    engine.apply(state, action)
    transition["action"] = action
    transition["variant"] = envs.variants[env]
    transition["reward"] = 0
    transition["awaited"] = 1  # the reward on its own branch
    for opened in range(branches_before, engine.branches(state)):
        envs.opener_row[env, envs.seats[env] + opened] = row
        transition["awaited"] += 1


@kernel
def _complete_transitions(
    envs: Environments, env: int, branch: int, transitions: Array, standing: float, next_row: int, worth: float
) -> None:
    """A branch has reached a decision or its end. Pay its last transition, and the one that opened it."""
    if envs.last_row[env, branch] != NO_ROW:
        last = transitions[envs.last_row[env, branch]]
        last["reward"] += standing - envs.last_progress[env, branch]["standing"]
        last["next_row"] = next_row
        last["awaited"] -= 1
    if envs.opener_row[env, branch] != NO_ROW:
        opener = transitions[envs.opener_row[env, branch]]
        opener["reward"] += worth
        opener["awaited"] -= 1
        envs.opener_row[env, branch] = NO_ROW
