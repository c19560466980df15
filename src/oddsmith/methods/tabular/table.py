"""The table Q(S, A), with the two choices that every tabular method must make: how to explore, and how far to step.

Exploration is one of these (the sections are Sutton and Barto's):

- A bonus, the default: take the action with the largest Q(S, a) + c/√N(S, a), where N counts visits. This is the
  upper confidence bound of section 2.7 without its logarithm. An action that was never tried comes first.
- ε-greedy (section 2.2): take a random action with probability ε, and else the one with the largest Q(S, a).

The step size α, at the nth visit of (S, A), is one of these (sections 2.4 and 2.5):

- Harmonic, the default: k/(n + k - 1). With k = 1, Q is the plain average of its targets.
- A power: 1/nᵖ.
- A constant.

A set of legal actions is a mask: one integer, with a bit for each action. `first_of` and `without_first` go through it,
and `any_of` picks from it at random. `rarely`, `signed` and `unsigned` are hints to the compiler, and change no value.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, formula
from oddsmith.core.errors import InputError
from oddsmith.core.masks import any_of, first_of, without_first
from oddsmith.core.protocol import Array, Engine, State
from oddsmith.core.rng import Stream, uniform
from oddsmith.methods.tabular.settings import TabularSettings

OUTSIDE_TABLE = "The game gave a table_index outside its table_size. Correct one of them."

CELL = np.dtype(
    [
        ("Q", "f8"),  # the estimated value
        ("N", "f8"),  # the number of visits
        ("bonus", "f8"),  # c/√N, kept so that choosing takes no square root; 0 under ε-greedy
        ("squared_errors", "f8"),  # the sum of (target - Q)², from which the learner tells when to stop
    ]
)


@compiled
class ActionValues(NamedTuple):
    cells: Array  # [state, action] CELL

    exploring_starts: bool  # whether an episode's first action is random
    c: float  # the size of the bonus; 0 under ε-greedy
    epsilon: float  # 0 under the bonus
    epsilon_halving: float  # the visits of a state after which its ε has halved; 0 keeps ε as it is

    harmonic: bool  # whether α is k/(n + k - 1), or else scale/nᵖ
    k: float
    scale: float  # 1 unless α is constant
    power: float  # 0 if α is constant

    def observe(self, engine: Engine, state: State) -> int:
        """The state S: what the mover sees, as a row of the table."""
        S = engine.table_index(state)
        if rarely(not 0 <= S < len(self.cells)):
            raise InputError(OUTSIDE_TABLE)
        return S

    def choose_action(self, S: int, legal: int, t: int, rng: Stream) -> int:
        """Choose A from S, at step t of an episode, by the exploring policy derived from Q."""
        if rarely(self.exploring_starts and t == 0):
            return any_of(legal, rng)
        if rarely(self.epsilon > 0) and uniform(rng) < self.epsilon_in(S):
            return any_of(legal, rng)

        # The argmax over legal actions of Q + bonus. A tie goes to the first.
        best = first_of(legal)
        cell = self.cells[unsigned(S), best]
        highest = cell["Q"] + cell["bonus"]
        remaining = without_first(legal)
        while remaining:
            action = first_of(remaining)
            remaining = without_first(remaining)
            cell = self.cells[unsigned(S), action]
            score = cell["Q"] + cell["bonus"]
            if score > highest:
                best = action
                highest = score
        return best

    def epsilon_in(self, S: int) -> float:
        """The probability of a random action, which may fall as the state is visited."""
        if self.epsilon_halving == 0:
            return self.epsilon
        visits = 0.0
        for action in range(self.cells.shape[1]):
            visits += self.cells[S, action]["N"]
        return self.epsilon / (1 + visits / self.epsilon_halving)

    def max_over_actions(self, S: int, legal: int) -> float:
        """max_a Q(S, a), over the legal actions."""
        highest = -math.inf
        remaining = signed(legal)
        while remaining:
            action = first_of(remaining)
            remaining = without_first(remaining)
            highest = max(highest, self.cells[S, action]["Q"])
        return highest

    def count_visit(self, S: int, A: int, target: float) -> float:
        """The bookkeeping before Q(S, A) moves toward a target. Returns N(S, A), this visit included."""
        cell = self.cells[S, A]
        error = target - cell["Q"]
        cell["N"] += 1
        cell["bonus"] = self.c / math.sqrt(cell["N"])
        cell["squared_errors"] += error * error
        return cell["N"]


@formula
def step_size(table: ActionValues, n: float) -> float:
    """α at the nth visit."""
    if rarely(not table.harmonic):
        return table.scale / n**table.power
    return table.k / (n + table.k - 1)


def new_table(states: int, actions: int, settings: TabularSettings) -> ActionValues:
    by_bonus = settings.exploration == "bonus"
    constant_step = settings.step_schedule == "constant"
    cells = np.zeros((states, actions), CELL)
    if by_bonus:
        cells["bonus"] = math.inf  # so that every action is tried once
    return ActionValues(
        cells=cells,
        exploring_starts=settings.exploring_starts,
        c=float(settings.bonus) if by_bonus else 0.0,
        epsilon=0.0 if by_bonus else float(settings.epsilon),
        epsilon_halving=float(settings.epsilon_halving),
        harmonic=settings.step_schedule == "harmonic",
        k=float(settings.harmonic),
        scale=float(settings.step) if constant_step else 1.0,
        power=0.0 if constant_step else float(settings.power),
    )
