"""Flat Monte Carlo: a rollout algorithm (Sutton and Barto, section 8.10), and the baseline for `mcts`.

For each legal action, take it and let the rollout policy finish the round, many times over. The average result
estimates Q(s, a) under the rollout policy, and the action with the largest is played. There is no tree, so nothing
is learned about later decisions, and a hopeless action gets as many playouts as a close rival.

Each playout draws the hidden cards afresh, so that nothing secret steers the choice. In a game that keeps a score
between stages, such as the deals of one match, a playout stops at the end of its stage and is judged by the score:
the luck of later stages would drown the effect of the first action.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import holds
from oddsmith.core.policies import play_out
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.rewards import REWARDS, Reward, Rewards, check_reward


class FlatSettings(Settings):
    simulations: Count = Field(1000, ge=1, le=10**9, description="for each decision, shared among its actions")
    playouts: Count | None = Field(None, ge=1, le=10**9, description="for each action, instead of simulations")
    rollout: str = Field("random", description="the player that finishes each round")
    reward: Reward | None = Field(None, description="what judges a playout; outlook if the game keeps a score")

    file_settings = ("rollout",)


class Playout(Protocol):
    def play(self, engine: Engine, state: State, action: int, rng: Stream) -> float:
        """Take the action and play on by the rollout policy. Returns the result for the seat that took it."""


@compiled
class FlatSearch(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    simulations: int  # playouts for a decision, shared among its actions
    playouts: int  # for each action; 0 to share out the simulations
    playout: Playout
    states: Array  # [1] the copy of the game's state that is played on
    visits: Array  # [action] its playouts in the last search
    values: Array  # [action] their average result

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        """`engine` holds the rules of the game, and `state` the position to decide in."""
        legal = engine.legal(state)
        choices = 0
        for action in range(len(self.values)):
            self.visits[action] = 0
            self.values[action] = 0
            if holds(legal, action):
                choices += 1
        playouts = self.playouts or max(self.simulations // max(choices, 1), 1)

        best = 0
        highest = -math.inf
        for action in range(len(self.values)):
            if not holds(legal, action):
                continue
            total = 0.0
            for _ in range(playouts):
                self.states[0] = state
                engine.redraw(self.states[0], rng)  # deal again whatever the mover cannot see
                total += self.playout.play(engine, self.states[0], action, rng)
            average = total / playouts
            self.visits[action] = playouts
            self.values[action] = average
            if average > highest:
                best = action
                highest = average
        return best


@compiled
class ToTheEnd(NamedTuple):
    """A playout to the end of the round, judged by the payoff."""

    rollout_policy: Policy

    def play(self, engine: Engine, state: State, action: int, rng: Stream) -> float:
        seat = engine.mover(state)
        engine.apply(state, action)
        play_out(engine, state, self.rollout_policy, rng, rng)  # one stream serves both chance and the choices
        return engine.payoff(state, seat)


@compiled
class ToNextStage(NamedTuple):
    """A playout to the end of the stage, judged by how the seat then stands."""

    rollout_policy: Policy
    rewards: Rewards
    seats: int

    def play(self, engine: Engine, state: State, action: int, rng: Stream) -> float:
        seat = engine.mover(state)
        stage = engine.stage(state)
        decisions = 0
        while True:
            decisions += 1
            engine.check_length(state, decisions)
            engine.apply(state, action)
            if engine.stage(state) == stage:  # else the next stage need not be dealt
                engine.advance(state, rng)
            if engine.mover(state) == NOBODY or engine.stage(state) != stage:
                return self.rewards.standing(engine, state, seat, self.seats)
            action = self.rollout_policy.choose(engine, state, rng)


def new_flat_search(game: Game, settings: FlatSettings, rollout: Policy) -> FlatSearch:
    return FlatSearch(
        simulations=settings.simulations,
        playouts=settings.playouts or 0,
        playout=_playout_for(game, settings, rollout),
        states=game.new_states(),
        visits=np.zeros(len(game.actions)),
        values=np.zeros(len(game.actions)),
    )


def _playout_for(game: Game, settings: FlatSettings, rollout: Policy) -> Playout:
    check_reward(settings.reward, game)
    default_reward = "outlook" if game.score_unit else "payoff"
    reward = settings.reward or default_reward
    if reward == "payoff":
        return ToTheEnd(rollout)
    rewards = Rewards(kind=REWARDS.index(reward), unit=float(game.score_unit), contest=game.contest, win=1.0, tie=1.0)
    return ToNextStage(rollout, rewards, game.seats)
