"""What surrounds a tabular algorithm: its table, its greedy policy, saving and resuming, and when to stop."""

from collections.abc import Callable

import numpy as np

from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import expected_excess
from oddsmith.core.trainer import Trainer
from oddsmith.methods.tabular.settings import TabularSettings
from oddsmith.methods.tabular.table import ActionValues, new_table
from oddsmith.methods.trajectory import Trajectory, new_trajectory

MAX_CELLS = 20_000_000
LEAST_ROUNDS_PER_CELL = 10  # before the table's estimate of its own regret is believed


class TabularLearner(Trainer):
    settings_class = TabularSettings
    algorithm: Callable[[Engine, State, ActionValues, Trajectory, Stream, int], None]  # each method gives its own

    def __init__(self, game: Game, settings: TabularSettings, seed: int) -> None:
        self.game = game
        self.settings = settings
        self.table = new_table(game.table_size, len(game.actions), settings)
        self.states = game.new_states()
        self.rng = stream(seed)
        self.chunk_size = _rounds_of(game, compiled=500_000, interpreted=1000)
        self.quick_budget = _rounds_of(game, compiled=40_000_000, interpreted=200_000)
        self.default_limit = _rounds_of(game, compiled=200_000_000, interpreted=1_000_000)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if not game.table_size:
            return "it has too many situations for a table"
        if game.table_size * len(game.actions) > MAX_CELLS:
            return f"its table would be over the limit of {MAX_CELLS:,} values"
        return None

    def learn(self, amount: int) -> None:
        trajectory = new_trajectory(self.game)
        self.algorithm(self.game.engine, self.states[0], self.table, trajectory, self.rng, amount)
        self.n += amount

    def policy(self) -> Policy:
        return Lookup(greedy_actions(self.table))

    def state_values(self) -> Array:
        Q = self.table.cells["Q"]
        greedy_values = Q[np.arange(len(Q)), greedy_actions(self.table)]
        visited = self.table.cells["N"].any(axis=1)
        return np.where(visited, greedy_values, np.nan)

    def reason_to_stop(self) -> str | None:
        regret = estimated_regret(self.table, self.n)
        tolerance = self.settings.tolerance
        if regret < tolerance and self.n >= LEAST_ROUNDS_PER_CELL * self.table.cells.size:
            return f"the table's own estimate of its regret, {regret:.1e}, fell below the tolerance of {tolerance:g}"
        if self.n >= self.default_limit:
            return f"it reached the default limit; the table's own estimate of its regret is {regret:.1e}"
        return None

    def arrays(self) -> dict[str, Array]:
        cells = self.table.cells
        return {
            "actions": greedy_actions(self.table),
            "value": cells["Q"],
            "visits": cells["N"],
            "errors": cells["squared_errors"],
            "appeal": cells["Q"] + cells["bonus"],
            "state": self.states.view(np.uint8),
            "rng": self.rng,
        }

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        cells = self.table.cells
        cells["Q"] = arrays["value"]
        cells["N"] = arrays["visits"]
        cells["squared_errors"] = arrays["errors"]
        visited = cells["N"] > 0
        cells["bonus"][visited] = self.table.c / np.sqrt(cells["N"][visited])  # "appeal" less Q would be rounded
        if arrays["state"].size == self.states.nbytes:  # else the state's layout has changed, so go on from a fresh one
            self.states.view(np.uint8)[:] = arrays["state"]
        self.rng[:] = arrays["rng"]
        self.n = n


def _rounds_of(game: Game, *, compiled: int, interpreted: int) -> int:
    """A budget, given for a game whose `effort` is 1, as rounds of this one."""
    budget = compiled if game.compiled else interpreted
    return max(1, int(budget / game.effort))


def greedy_actions(table: ActionValues) -> Array:
    """[state] the action with the largest Q, of those that have been tried."""
    cells = table.cells
    return np.where(cells["N"] > 0, cells["Q"], -np.inf).argmax(axis=1)


def estimated_regret(table: ActionValues, rounds: int) -> float:
    """What the greedy policy is expected to lose in a round, were each value off by its standard error.

    In each state, every other action trails the greedy one by a gap that is known only roughly. The loss to that
    rival is how far it is expected to be the better after all. States count as often as they are visited.
    """
    cells = table.cells
    Q, N = cells["Q"], cells["N"]
    greedy = greedy_actions(table)[:, np.newaxis]  # [state, 1]
    variance = cells["squared_errors"] / np.maximum(N, 1) ** 2  # [state, action] of the estimate Q

    gap = np.take_along_axis(Q, greedy, axis=1) - Q
    gap_variance = variance + np.take_along_axis(variance, greedy, axis=1)
    loss = expected_excess(gap, np.sqrt(gap_variance))

    is_rival = (N > 0) & (np.arange(Q.shape[1]) != greedy)
    loss_by_state = np.where(is_rival, loss, 0.0).sum(axis=1)
    visits_by_state = N.sum(axis=1)
    return float(loss_by_state @ visits_by_state) / max(rounds, 1)
