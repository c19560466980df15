"""The trajectory S₀, A₀, S₁, A₁, … of one round, kept so that a method can learn from it once the round is over.

A round is the textbook's episode. It pays nothing until its end, and there is no discount. A method goes through
the steps from last to first. Each step asks `value_after` what followed it, and then leaves a value in `value_ahead`
for the step before it.

In the textbook an episode is a single chain of steps. A round may hold several chains, called *branches*: one for
each seat, and one more for each hand that a split opens. Each has its own payoff. This round has two:

    branch 0:   8 8, split ──┬── 8 T, stand ── pays +1
    branch 1:                └── 8 5, hit ──── pays -1

A step is followed by the rest of its own branch, and by any branch that it opened. So the stand is credited with
+1, the hit with -1, and the split with both. Were the steps one chain with one payoff, a move would share the credit
for hands that it had no part in.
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
        ("S", "u4"),  # the state, as the method numbers it: a row of its table, or a node of its tree
        ("legal", "u4"),  # mask of the actions that were legal there; only Q-learning needs it, and fills it in
        ("A", "u4"),  # the action taken
        ("branch", "u4"),  # the branch that it was taken on
        ("opened_before", "u4"),  # how many branches the round's actions had opened before this one
        ("opened_after", "u4"),  # and after it
    ],
    align=True,
)


@compiled
class Trajectory(NamedTuple):
    seats: int
    all_actions: int  # mask of the game's actions
    steps: Array  # [t] STEP
    value_ahead: Array  # [branch] the value of the rest of the branch, from where the backward pass has got to

    def legal_actions(self, engine: Engine, state: State) -> int:
        """The mover's legal actions as a mask, checked so that each is safe to use as an index."""
        legal = engine.legal(state) & self.all_actions
        if rarely(legal == 0):
            raise InputError(NO_ACTION)
        return legal

    def take_action(self, engine: Engine, state: State, t: int, S: int, A: int) -> None:
        """Take action A in the game, and record it as step t."""
        engine.check_length(state, t + 1)
        if rarely(t == len(self.steps)):
            raise InputError(TOO_LONG)
        step = self.steps[unsigned(t)]
        step["S"] = S
        step["A"] = A
        step["branch"] = engine.branch(state)
        step["opened_before"] = engine.branches(state)
        engine.apply(state, A)
        step["opened_after"] = engine.branches(state)

    def collect_payoffs(self, engine: Engine, state: State) -> None:
        """Begin the backward pass. At the end of a branch, all that lies ahead is its payoff."""
        self.value_ahead[0] = engine.branch_payoff(state, 0)  # outside the loop, which most rounds then skip
        branches = self.seats + engine.branches(state)
        if rarely(branches > 1):
            for branch in range(1, branches):
                self.value_ahead[branch] = engine.branch_payoff(state, branch)

    def value_after(self, step: State) -> float:
        """The value of what followed a step: the rest of its own branch, and the branches that it opened."""
        value = self.value_ahead[step["branch"]]
        if rarely(step["opened_after"] > step["opened_before"]):
            for opened in range(step["opened_before"], step["opened_after"]):
                value += self.value_ahead[self.seats + opened]  # the seats' own branches are numbered first
        return value


def new_trajectory(game: Game) -> Trajectory:
    return Trajectory(
        seats=game.seats,
        all_actions=(1 << len(game.actions)) - 1,
        steps=np.zeros(game.max_decisions, STEP),
        value_ahead=np.zeros(game.seats + game.max_branches),
    )
