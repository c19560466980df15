"""Value iteration and policy iteration (Sutton and Barto, sections 4.4 and 4.3), with no discount."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.learner import Learner
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.settings import Settings
from oddsmith.methods import mdp

MOST_SWEEPS = 10_000
TIE = 1e-12


class SweepSettings(Settings):
    tolerance: float = Field(1e-12, gt=0, description="stop when no value changes by more than this")


class Plan(NamedTuple):
    ev: float  # of a round
    values: dict[str, float]  # by state
    policy: dict[str, str]
    sweeps: int


def greedy(action_values: Array) -> Array:
    return (action_values >= action_values.max(axis=1, keepdims=True) - TIE).argmax(axis=1)


def value_sweep(process: mdp.MDP, values: Array, tolerance: float) -> Array:
    """v(s) ← max over a of q(s, a)."""
    return process.action_values(values).max(axis=1)


def policy_sweep(process: mdp.MDP, values: Array, tolerance: float) -> Array:
    """Improve the policy, then evaluate it: v(s) ← q(s, π(s)) until it settles."""
    policy = greedy(process.action_values(values))
    for _ in range(MOST_SWEEPS):
        before, values = values, process.action_values(values)[np.arange(len(values)), policy]
        if np.abs(values - before).max(initial=0) <= tolerance:
            break
    return values


class ValueIteration(Learner):
    settings_class = SweepSettings
    unit = "sweeps"
    sweep = staticmethod(value_sweep)
    first_review = step = 1
    quick_budget = MOST_SWEEPS

    def __init__(self, game: Game, settings: SweepSettings, seed: int, process: mdp.MDP | None = None) -> None:
        self.process, self.tolerance = process or _listed(game), settings.tolerance
        self.values = np.zeros(len(self.process.states))

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return mdp.objection(game)

    def learn(self, amount: int) -> None:
        for _ in range(amount):
            before, self.values = self.values, self.sweep(self.process, self.values, self.tolerance)
            self.n += 1
            if np.abs(self.values - before).max(initial=0) <= self.tolerance:
                self.finished = f"no value changed by more than {self.tolerance:g}"
            elif self.n >= MOST_SWEEPS:
                self.finished = f"the values had not settled after {MOST_SWEEPS:,} sweeps"

    def policy(self) -> Policy:
        return Lookup(self.arrays()["actions"])

    def state_values(self) -> Array:
        by_index = np.full(self.process.game.table_size, np.nan)
        by_index[self.process.indices] = self.values
        return by_index

    def arrays(self) -> dict[str, Array]:
        actions = np.zeros(self.process.game.table_size, np.int64)
        actions[self.process.indices] = greedy(self.process.action_values(self.values))
        return {"actions": actions, "value": self.state_values()}

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        self.values, self.n = arrays["value"][self.process.indices], n


class PolicyIteration(ValueIteration):
    sweep = staticmethod(policy_sweep)


def plan(process: mdp.MDP, method: type[ValueIteration]) -> Plan:
    learner = method(process.game, SweepSettings.parse("", {}), 0, process)
    while not learner.finished:
        learner.learn(1)
    names = [process.game.actions[action] for action in greedy(process.action_values(learner.values))]
    values = dict(zip(process.states, learner.values.tolist(), strict=True))
    policy = dict(zip(process.states, names, strict=True))
    return Plan(process.round_value(learner.values), values, policy, learner.n)


_listed = lru_cache(maxsize=1)(mdp.list_mdp)
