"""The loop that the tabular methods share: play a round, then learn from it, last decision first.

The textbook updates after each move. Waiting for the round's end lets each decision learn from
its own branch, as `trail` describes. There is no discount. With several seats, all play from the same table.
"""

from typing import Any, ClassVar

import numpy as np

from oddsmith.core.compiling.intrinsics import rarely, unsigned
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.errors import InputError
from oddsmith.core.learner import Learner
from oddsmith.core.masks import any_of
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.methods.tabular.table import (
    CELL,
    ActionValues,
    TabularSettings,
    estimated_regret,
    greedy_actions,
    new_table,
)
from oddsmith.methods.trail import Trail, new_trail

MAX_CELLS = 20_000_000
OUTSIDE = "The game gave a table_index outside its table_size. Correct one of them."


@kernel
def learn_rounds(
    engine: Engine,
    state: State,
    rule: Any,
    table: ActionValues,
    trail: Trail,
    exploring_starts: bool,
    rng: Stream,
    rounds: int,
) -> None:
    for _ in range(rounds):
        engine.start(state)
        count = 0
        while True:
            engine.advance(state, rng)
            if engine.mover(state) == NOBODY:
                break
            index, legal = engine.table_index(state), trail.checked_legal(engine, state)
            if rarely(not 0 <= index < len(table.cells)):
                raise InputError(OUTSIDE)
            at_random = rarely(exploring_starts and count == 0)
            action = any_of(legal, rng) if at_random else table.explore(index, legal, rng)
            trail.take(count, engine, state, index, legal, action)
            count += 1

        trail.turn_back(engine, state)
        while count:
            count -= 1
            step = trail.steps[unsigned(count)]
            target = trail.worth_after(step)
            table.move_toward(step["place"], step["action"], target)
            trail.ahead[step["branch"]] = rule.worth(table, step["place"], step["legal"], step["action"], target)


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
        starts, trail = self.settings.exploring_starts, new_trail(self.game)
        learn_rounds(self.game.engine, self.states[0], self.rule, self.table, trail, starts, self.rng, amount)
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
