"""Flat Monte Carlo: average playouts after each first action, with no tree. The baseline for `mcts`.

In a game that keeps a score, a playout stops with its stage: the luck of later stages would drown the first action.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.policies import play_out
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.rewards import REWARDS, Reward, Rewards, check_reward


class FlatSettings(Settings):
    simulations: Count = Field(1000, ge=1, le=10**9, description="for each decision, shared among its actions")
    playouts: Count | None = Field(None, ge=1, le=10**9, description="for each action, instead of simulations")
    rollout: str = Field("random", description="the player that finishes each round")

    file_settings = ("rollout",)
    reward: Reward | None = Field(None, description="what judges a playout; outlook if the game keeps a score")


@compiled
class ToTheEnd(NamedTuple):
    rollout: Any

    def finish(self, engine: Engine, state: State, action: int, rng: Stream) -> float:
        seat = engine.mover(state)
        engine.apply(state, action)
        play_out(engine, state, self.rollout, rng, rng)
        return engine.payoff(state, seat)


@compiled
class ToNextStage(NamedTuple):
    rollout: Any
    rewards: Rewards
    seats: int

    def finish(self, engine: Engine, state: State, action: int, rng: Stream) -> float:
        seat, stage, decisions = engine.mover(state), engine.stage(state), 0
        while True:
            decisions += 1
            engine.check_length(state, decisions)
            engine.apply(state, action)
            if engine.stage(state) == stage:
                engine.advance(state, rng)
            if engine.mover(state) == NOBODY or engine.stage(state) != stage:
                return self.rewards.standing(engine, state, seat, self.seats)
            action = self.rollout.choose(engine, state, rng)


@compiled
class FlatSearch(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    simulations: int
    playouts: int  # 0: share the simulations
    playout: Any  # one of the two above
    states: Array  # [1]
    visits: Array  # [action]
    values: Array  # [action]

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        legal, choices = engine.legal(state), 0
        for action in range(len(self.values)):
            choices += legal >> action & 1
        best, highest = 0, -math.inf
        for action in range(len(self.values)):
            playouts, total = (legal >> action & 1) * (self.playouts or max(self.simulations // choices, 1)), 0.0
            for _ in range(playouts):
                self.states[0] = state
                engine.redraw(self.states[0], rng)
                total += self.playout.finish(engine, self.states[0], action, rng)
            self.visits[action], self.values[action] = playouts, total / max(playouts, 1)
            if playouts and self.values[action] > highest:
                best, highest = action, self.values[action]
        return best


def new_flat_search(game: Game, settings: FlatSettings, rollout: Policy) -> FlatSearch:
    check_reward(settings.reward, game)
    reward = settings.reward or ("outlook" if game.score_unit else "payoff")
    rewards = Rewards(REWARDS.index(reward), float(game.score_unit), game.contest, 1.0, 1.0)
    playout = ToTheEnd(rollout) if reward == "payoff" else ToNextStage(rollout, rewards, game.seats)
    visits, values = np.zeros((2, len(game.actions)))
    return FlatSearch(settings.simulations, settings.playouts or 0, playout, game.new_states(), visits, values)
