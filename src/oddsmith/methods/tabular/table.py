"""The table of action values, with its step sizes and exploration."""

import math
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.intrinsics import rarely, unsigned
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import any_of, first_of, without_first
from oddsmith.core.protocol import Array
from oddsmith.core.rng import Stream, uniform
from oddsmith.core.settings import Count, Settings
from oddsmith.core.stats import expected_excess

CELL = np.dtype(
    [
        ("value", "f8"),  # Q(s, a)
        ("visits", "f8"),
        ("errors", "f8"),  # the sum of squared surprises, for the stopping rule
        ("appeal", "f8"),  # the value plus the exploration bonus
    ]
)


class TabularSettings(Settings):
    step_schedule: Literal["harmonic", "power", "constant"] = Field(
        "harmonic", description="the step at the nth visit: k/(n+k-1) with k=harmonic, 1/n^power, or step"
    )
    harmonic: float = Field(2, ge=1, description="1 gives the plain average; more forgets early targets faster")
    power: float = Field(0.8, gt=0, le=1, description="the exponent of the power schedule")
    step: float = Field(0.001, gt=0, le=1, description="the step of the constant schedule")
    exploration: Literal["bonus", "epsilon"] = Field(
        "bonus", description="take the largest Q + bonus/√visits, or a random action with chance epsilon"
    )
    bonus: float = Field(12, ge=0, description="the size of the exploration bonus, in payoffs")
    epsilon: float = Field(0.1, ge=0, le=1, description="the chance of a random action at first")
    epsilon_halving: Count = Field(0, description="visits of a state at which epsilon has halved; 0 keeps it")
    exploring_starts: bool = Field(False, description="choose each round's first action at random")
    tolerance: float = Field(5e-6, gt=0, description="with no budget, stop when the estimated regret is below this")

    space = (("harmonic", "1.0..8.0"), ("bonus", "1.0..40.0"), ("exploring_starts", "false|true"))
    implies = (
        ("epsilon", "exploration", "epsilon"),
        ("epsilon_halving", "exploration", "epsilon"),
        ("step", "step_schedule", "constant"),
        ("power", "step_schedule", "power"),
    )


@compiled
class ActionValues(NamedTuple):
    cells: Array  # [table index, action] CELL
    harmonic: float  # 0 unless that schedule is chosen
    power: float
    step: float
    bonus: float
    epsilon: float
    epsilon_halving: float

    def explore(self, index: int, legal: int, rng: Stream) -> int:
        if rarely(self.epsilon > 0):
            epsilon = self.epsilon
            if self.epsilon_halving > 0:
                epsilon /= 1 + self.state_visits(index) / self.epsilon_halving
            if uniform(rng) < epsilon:
                return any_of(legal, rng)
        best, legal = first_of(legal), without_first(legal)
        highest = self.cells[unsigned(index), best]["appeal"]
        while legal:
            action, legal = first_of(legal), without_first(legal)
            appeal = self.cells[unsigned(index), action]["appeal"]
            best, highest = (action if appeal > highest else best), max(appeal, highest)
        return best

    def state_visits(self, index: int) -> float:
        visits = 0.0
        for action in range(self.cells.shape[1]):
            visits += self.cells[index, action]["visits"]
        return visits

    def move_toward(self, index: int, action: int, target: float) -> None:
        """Q(s, a) ← Q(s, a) + step · (target - Q(s, a))."""
        cell = self.cells[index, action]
        visits = cell["visits"] + 1
        if rarely(not self.harmonic):
            step = self.step / visits**self.power
        else:
            step = self.harmonic / (visits + self.harmonic - 1)
        error = target - cell["value"]
        cell["visits"] = visits
        cell["value"] += step * error
        cell["errors"] += error * error
        cell["appeal"] = cell["value"] + self.bonus / math.sqrt(visits)


def new_table(indices: int, actions: int, settings: TabularSettings) -> ActionValues:
    cells = np.zeros((indices, actions), CELL)
    by_bonus, schedule = settings.exploration == "bonus", settings.step_schedule
    cells["appeal"] = math.inf if by_bonus else 0.0
    return ActionValues(
        cells,
        harmonic=float(settings.harmonic if schedule == "harmonic" else 0),
        power=float(settings.power if schedule == "power" else 0),
        step=float(settings.step if schedule == "constant" else 1),
        bonus=float(settings.bonus if by_bonus else 0),
        epsilon=float(0 if by_bonus else settings.epsilon),
        epsilon_halving=float(settings.epsilon_halving),
    )


def greedy_actions(cells: Array) -> Array:
    return np.where(cells["visits"] > 0, cells["value"], -np.inf).argmax(axis=1)


def estimated_regret(cells: Array, rounds: int) -> float:
    """What the greedy policy is expected to lose in a round, were each value off by its standard error."""
    visits = np.maximum(cells["visits"], 1)
    best = greedy_actions(cells)[:, None]
    variance = cells["errors"] / visits**2
    gap = np.take_along_axis(cells["value"], best, 1) - cells["value"]
    loss = expected_excess(gap, np.sqrt(variance + np.take_along_axis(variance, best, 1)))
    rivals = (cells["visits"] > 0) & (np.arange(cells.shape[1]) != best)
    return float((loss * rivals).sum(axis=1) @ cells["visits"].sum(axis=1)) / max(rounds, 1)
