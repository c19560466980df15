"""The decisions of one round, kept so that a method can walk back through them once the payoffs are known.

A branch's last decision is credited with that branch's own payoff, and a decision that opened
branches with their sum. Otherwise busting the first hand of a split would look no worse than standing.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import rarely, unsigned
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Engine, Game, State

TOO_LONG = "A round had more decisions than the game declares. Raise its max_decisions."
NO_ACTION = "The game gave its mover no legal action. Correct its legal or its mover."
STEP = np.dtype(
    [
        ("place", "u4"),  # where the method keeps this decision's values
        ("legal", "u4"),
        ("action", "u4"),
        ("branch", "u4"),
        ("opened_before", "u4"),
        ("opened_after", "u4"),
    ],
    align=True,
)


@compiled
class Trail(NamedTuple):
    seats: int
    every: int  # mask of the game's actions
    steps: Array  # [decision] STEP
    ahead: Array  # [branch] what the rest of it is worth

    def checked_legal(self, engine: Engine, state: State) -> int:
        """The game's answer, made safe to index by."""
        legal = engine.legal(state) & self.every
        if rarely(legal == 0):
            raise InputError(NO_ACTION)
        return legal

    def take(self, at: int, engine: Engine, state: State, place: int, legal: int, action: int) -> None:
        """Apply the round's decision number `at`."""
        engine.check_length(state, at + 1)
        if rarely(at == len(self.steps)):
            raise InputError(TOO_LONG)
        step = self.steps[unsigned(at)]
        step["place"], step["legal"], step["action"] = place, legal, action
        step["branch"], step["opened_before"] = engine.branch(state), engine.branches(state)
        engine.apply(state, action)
        step["opened_after"] = engine.branches(state)

    def turn_back(self, engine: Engine, state: State) -> None:
        """The round is over, so what lies ahead on each branch is its payoff."""
        self.ahead[0] = engine.branch_payoff(state, 0)  # apart, since most rounds have no other
        if rarely(self.seats + engine.branches(state) > 1):
            for branch in range(1, self.seats + engine.branches(state)):
                self.ahead[branch] = engine.branch_payoff(state, branch)

    def worth_after(self, step: State) -> float:
        worth = self.ahead[step["branch"]]
        if rarely(step["opened_after"] > step["opened_before"]):
            for opened in range(step["opened_before"], step["opened_after"]):
                worth += self.ahead[self.seats + opened]
        return worth


def new_trail(game: Game) -> Trail:
    steps, ahead = np.zeros(game.max_decisions, STEP), np.zeros(game.seats + game.max_branches)
    return Trail(game.seats, (1 << len(game.actions)) - 1, steps, ahead)
