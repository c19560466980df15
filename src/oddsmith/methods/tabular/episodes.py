"""The loop that the tabular methods share: play a round, then learn from it, last decision first.

The textbook updates after each move. Waiting for the round's end lets a decision that opened
branches learn from their sum, and each branch's last decision from that branch's own payoff.
There is no discount. With several seats, all play from the same table.
"""

from typing import Any, ClassVar

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.kernels import kernel
from oddsmith.core.policies import Lookup, any_of
from oddsmith.core.protocol import NOBODY, TOO_LONG, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.methods.learner import Learner
from oddsmith.methods.tabular.table import (
    CELL,
    ActionValues,
    TabularSettings,
    estimated_regret,
    greedy_actions,
    new_table,
)

MAX_CELLS = 20_000_000
OUTSIDE = "The game gave a table_index outside its table_size. Correct one of them."


@kernel
def learn_rounds(
    engine: Engine,
    state: State,
    rule: Any,
    table: ActionValues,
    exploring_starts: bool,
    rng: Stream,
    steps: Array,  # [decision, 6] scratch
    worth: Array,  # [branch] what lies ahead on it
    seats: int,
    rounds: int,
) -> None:
    for _ in range(rounds):
        engine.start(state)
        count = 0
        while True:
            engine.advance(state, rng)
            if engine.mover(state) == NOBODY:
                break
            index, legal = engine.table_index(state), engine.legal(state)
            if count == len(steps):
                raise InputError(TOO_LONG)
            if not 0 <= index < len(table.cells):
                raise InputError(OUTSIDE)
            action = any_of(legal, rng) if exploring_starts and count == 0 else table.explore(index, legal, rng)
            step = steps[count]
            step[0], step[1], step[2] = index, legal, action
            step[3], step[4] = engine.branch(state), engine.branches(state)
            engine.apply(state, action)
            step[5] = engine.branches(state)
            count += 1

        for branch in range(seats + engine.branches(state)):
            worth[branch] = engine.branch_payoff(state, branch)
        for at in range(count - 1, -1, -1):
            index, legal, action, branch = steps[at, 0], steps[at, 1], steps[at, 2], steps[at, 3]
            target = worth[branch]
            for opened in range(steps[at, 4], steps[at, 5]):
                target += worth[seats + opened]
            table.move_toward(index, action, target)
            worth[branch] = rule.worth(table, index, legal, action, target)


class TabularLearner(Learner):
    settings_class = TabularSettings
    rule: ClassVar[Any]

    def __init__(self, game: Game, settings: TabularSettings, seed: int) -> None:
        self.game, self.settings = game, settings
        self.table = new_table(game.table_size, len(game.actions), settings)
        self.states, self.rng = game.new_states(), stream(seed)
        budgets = (5e5, 4e7, 2e8) if game.compiled else (1e3, 2e5, 1e6)
        self.step, self.quick_budget, self.most = (max(1, int(budget / game.effort)) for budget in budgets)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if not game.table_size:
            return "it has too many situations for a table"
        if game.table_size * len(game.actions) > MAX_CELLS:
            return f"its table would be over the limit of {MAX_CELLS:,} values"
        return None

    def learn(self, amount: int) -> None:
        game = self.game
        steps, worth = np.zeros((game.max_decisions, 6), np.int64), np.zeros(game.seats + game.max_branches)
        starts = self.settings.exploring_starts
        learn_rounds(
            game.engine,
            self.states[0],
            self.rule,
            self.table,
            starts,
            self.rng,
            steps,
            worth,
            game.seats,
            amount,
        )
        self.n += amount

    def policy(self) -> Policy:
        return Lookup(greedy_actions(self.table.cells))

    def state_values(self) -> Array:
        cells = self.table.cells
        best = cells["value"][np.arange(len(cells)), greedy_actions(cells)]
        return np.where(cells["visits"].any(axis=1), best, np.nan)

    def reason_to_stop(self) -> str | None:
        regret, tolerance = estimated_regret(self.table.cells, self.n), self.settings.tolerance
        if regret < tolerance and self.n >= 10 * self.table.cells.size:
            return f"the table's own estimate of its regret, {regret:.1e}, fell below the tolerance of {tolerance:g}"
        if self.n >= self.most:
            return f"it reached the default limit; the table's own estimate of its regret is {regret:.1e}"
        return None

    def arrays(self) -> dict[str, Array]:
        cells = self.table.cells
        learned = {name: cells[name] for name in CELL.names or ()}
        return {
            "actions": greedy_actions(cells),
            **learned,
            "state": self.states.view(np.uint8),
            "rng": self.rng,
        }

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        for name in CELL.names or ():
            self.table.cells[name] = arrays[name]
        if arrays["state"].size == self.states.nbytes:  # else the layout changed: go on from a new table
            self.states.view(np.uint8)[:] = arrays["state"]
        self.rng[:], self.n = arrays["rng"], n
