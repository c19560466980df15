"""Many copies of a game, stepped by one kernel. Each is a *lane*, and a single environment has just one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import first_of, holds
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import MAX_ACTIONS, NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, below
from oddsmith.core.watching import AnyAudience
from oddsmith.workbench.environments.displays import AgentView, Display

# What a lane does at the next step.
BEGIN = 0  # a round, as it does once the last has ended
ACT = 1
SHOW = 2  # only: the round was set up from Python, or is to be left as it is
FINISH = 3  # likewise, but end the episode if the round is over


@compiled
class Lanes(NamedTuple):
    """Every array is by lane."""

    states: Array
    luck: Array  # [lane, 1] a stream
    choices: Array  # [lane, 1] the opponents' stream
    seats: Array  # the agent's
    decisions: Array  # so far in this round
    tasks: Array  # BEGIN, ACT, SHOW or FINISH
    actions: Array  # the agent's next

    # What the step gave.
    observations: Array
    masks: Array  # [lane, action]
    extras: Array  # [lane, number] as in `AgentView`
    rewards: Array
    ended: Array
    illegal: Array

    seats_to_draw: int  # each round's seat is drawn from so many; with 1 it stays as it is
    idle_mask: int  # as in `AgentView`
    instead: int


def new_lanes(game: Game, view: AgentView, count: int, seats_to_draw: int = 1) -> Lanes:
    return Lanes(
        states=game.new_states(count),
        luck=np.zeros((count, 1), np.uint64),
        choices=np.zeros((count, 1), np.uint64),
        seats=np.zeros(count, np.int64),
        decisions=np.zeros(count, np.int64),
        tasks=np.full(count, BEGIN, np.int8),
        actions=np.zeros(count, np.int64),
        observations=view.new_observations(count),
        masks=np.zeros((count, view.actions), np.int8),
        extras=np.zeros((count, view.extra.size), np.int64),
        rewards=np.zeros(count),
        ended=np.zeros(count, bool),
        illegal=np.zeros(count, bool),
        seats_to_draw=seats_to_draw,
        idle_mask=view.idle_mask,
        instead=view.instead,
    )


@compiled
class OneOpponent(NamedTuple):
    policy: Policy

    def move(self, place: int, engine: Engine, state: State, rng: Stream) -> int:
        return self.policy.choose(engine, state, rng)


@compiled
class SeveralOpponents(NamedTuple):
    """Opponents keep their *places*, the order in which they sit, wherever the agent sits among them."""

    place: int
    policy: Policy
    rest: "Opponents"

    def move(self, place: int, engine: Engine, state: State, rng: Stream) -> int:
        if place == self.place:
            return self.policy.choose(engine, state, rng)
        return self.rest.move(place, engine, state, rng)


Opponents = OneOpponent | SeveralOpponents


def opponents_of(policies: Sequence[Policy]) -> Opponents:
    """From one policy for each place, or one for all."""
    opponents: Opponents = OneOpponent(policies[-1] if policies else Uniform())
    for place, policy in enumerate(policies[:-1]):
        opponents = SeveralOpponents(place, policy, opponents)
    return opponents


@kernel
def step_lanes(
    engine: Engine, opponents: Opponents, audience: AnyAudience, display: Display, extra: Display, lanes: Lanes
) -> None:
    for lane in range(len(lanes.states)):
        state = lanes.states[lane]
        task = lanes.tasks[lane]
        audience.recall(lane)
        if task == BEGIN:
            _begin(engine, lanes, lane)
        elif task == ACT:
            _act(engine, audience, lanes, lane)
        if task in (BEGIN, ACT):
            _play_others(engine, opponents, audience, lanes, lane)

        seat = lanes.seats[lane]
        is_over = engine.mover(state) == NOBODY
        ended = is_over and task in (ACT, FINISH)
        lanes.ended[lane] = ended
        lanes.tasks[lane] = BEGIN if ended else ACT
        lanes.rewards[lane] = engine.payoff(state, seat) if ended else 0.0

        display.show(engine, state, seat, ended, lanes.observations[lane : lane + 1])
        extra.show(engine, state, seat, ended, lanes.extras[lane : lane + 1])
        legal = lanes.idle_mask if is_over else engine.legal(state)
        for action in range(lanes.masks.shape[1]):
            lanes.masks[lane, action] = legal >> action & 1


@kernel
def _begin(engine: Engine, lanes: Lanes, lane: int) -> None:
    if lanes.seats_to_draw > 1:
        lanes.seats[lane] = below(lanes.luck[lane], lanes.seats_to_draw)
    lanes.decisions[lane] = 0
    lanes.illegal[lane] = False
    engine.start(lanes.states[lane])


@kernel
def _act(engine: Engine, audience: AnyAudience, lanes: Lanes, lane: int) -> None:
    """In a round that the deal has settled, the action is only a formality."""
    state = lanes.states[lane]
    action = lanes.actions[lane]
    is_over = engine.mover(state) == NOBODY
    legal = lanes.idle_mask if is_over else engine.legal(state)
    lanes.illegal[lane] = not (0 <= action < lanes.masks.shape[1] and holds(legal, action))
    if not is_over:
        _apply(engine, audience, lanes, lane, made_legal(action, legal, lanes.instead))


@kernel
def _play_others(engine: Engine, opponents: Opponents, audience: AnyAudience, lanes: Lanes, lane: int) -> None:
    """Chance and the opponents, until the agent is to move or the round is over."""
    state = lanes.states[lane]
    seat = lanes.seats[lane]
    while True:
        engine.advance(state, lanes.luck[lane])
        mover = engine.mover(state)
        if mover in (seat, NOBODY):
            return
        place = mover if mover < seat else mover - 1
        _apply(engine, audience, lanes, lane, opponents.move(place, engine, state, lanes.choices[lane]))


@kernel
def _apply(engine: Engine, audience: AnyAudience, lanes: Lanes, lane: int, action: int) -> None:
    lanes.decisions[lane] += 1
    engine.check_length(lanes.states[lane], lanes.decisions[lane])
    audience.watch(lane, engine, lanes.states[lane], action)
    engine.apply(lanes.states[lane], action)


@kernel
def made_legal(action: int, legal: int, instead: int) -> int:
    if 0 <= action < MAX_ACTIONS and holds(legal, action):
        return action
    return instead if holds(legal, instead) else first_of(legal)
