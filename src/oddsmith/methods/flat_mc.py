"""Flat Monte Carlo: average playouts after each first action, with no tree. The baseline for `mcts`."""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.policies import play_out
from oddsmith.core.protocol import Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.core.settings import Count, Settings


class FlatSettings(Settings):
    simulations: Count = Field(1000, ge=1, le=10**9, description="for each decision, shared among its actions")
    playouts: Count | None = Field(None, ge=1, le=10**9, description="for each action, instead of simulations")
    rollout: str = Field("random", description="the player that finishes each round")


@compiled
class FlatSearch(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    simulations: int
    playouts: int  # 0: share the simulations
    rollout: Any
    states: Array  # [1]
    visits: Array  # [action]
    values: Array  # [action]

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        legal, seat, choices = engine.legal(state), engine.mover(state), 0
        for action in range(len(self.values)):
            choices += legal >> action & 1
        best, highest = 0, -math.inf
        for action in range(len(self.values)):
            playouts, total = (legal >> action & 1) * (self.playouts or max(self.simulations // choices, 1)), 0.0
            for _ in range(playouts):
                self.states[0] = state
                engine.redraw(self.states[0], rng)
                engine.apply(self.states[0], action)
                play_out(engine, self.states[0], self.rollout, rng, rng)
                total += engine.payoff(self.states[0], seat)
            self.visits[action], self.values[action] = playouts, total / max(playouts, 1)
            if playouts and self.values[action] > highest:
                best, highest = action, self.values[action]
        return best


def new_flat_search(game: Game, settings: FlatSettings, rollout: Policy) -> FlatSearch:
    visits, values = np.zeros((2, len(game.actions)))
    return FlatSearch(settings.simulations, settings.playouts or 0, rollout, game.new_states(), visits, values)
