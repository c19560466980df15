"""Policy iteration and value iteration (Sutton and Barto, sections 4.1 to 4.4).

Both know the whole model p(s', r | s, a), which `mdp` lists, and both are built on one Bellman backup, with γ = 1:

    q(s, a) = Σ p(s', r | s, a) [r + V(s')]

    policy evaluation    V(s) ← q(s, π(s)), until V settles
    policy improvement   π(s) ← argmax_a q(s, a)
    policy iteration     improvement and evaluation in turn
    value iteration      V(s) ← max_a q(s, a), until V settles

Where this departs from the book:

- A sweep backs up all states at once from the old values, which is the book's version with two arrays. Its boxes
  update in place, state by state.
- Policy iteration begins with improvement, from V = 0, and not with an arbitrary policy. It ends when an iteration
  leaves V as it was, and not π, so that it cannot go back and forth between policies that are equally good.
- In a contest of two seats, V(s) is the chance that the seat to move wins. So where a move passes the turn,
  V(s') in the backup becomes 1 - V(s').
"""

from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.frames import frame_of
from oddsmith.core.notebook import NotebookPage
from oddsmith.core.pages import TextTable
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.settings import Settings
from oddsmith.core.trainer import Trainer
from oddsmith.methods import mdp
from oddsmith.methods.listing.transitions import TERMINAL
from oddsmith.methods.mdp import MDP

MOST_SWEEPS = 10_000
SHOWN = 10  # states, in a notebook
TIE = 1e-12  # action values this close differ only by rounding


def bellman_backup(process: MDP, V: Array) -> Array:
    """q[state, action] = Σ p(s', r | s, a) [r + V(s')], or minus infinity where the action is not legal."""
    q = np.where(process.is_legal, 0.0, -np.inf)
    add_returns(process.action_rows, V, q)
    return q


@kernel
def add_returns(transitions: Array, V: Array, q: Array) -> None:
    """Add each transition's term of the backup, p · (r + V(s')), to its q(s, a)."""
    for transition in transitions:
        V_next = 0.0 if transition["next"] == TERMINAL else V[transition["next"]]
        if transition["passes"]:
            V_next = 1 - V_next
        q[transition["state"], transition["action"]] += transition["probability"] * (transition["reward"] + V_next)


def policy_evaluation(process: MDP, policy: Array, V: Array, theta: float) -> Array:
    """[state] the value of following the policy, refined from V until no sweep changes it by more than theta."""
    transitions = process.action_rows
    taken = transitions[transitions["action"] == policy[transitions["state"]]]
    for _ in range(MOST_SWEEPS):
        old_V = V
        q = np.zeros(process.is_legal.shape)
        add_returns(taken, old_V, q)
        V = q[np.arange(len(V)), policy]  # V(s) ← q(s, π(s))
        if largest_change(old_V, V) <= theta:
            break
    return V


def policy_improvement(process: MDP, V: Array) -> Array:
    """[state] the action of the policy that is greedy with respect to V. A tie goes to the first."""
    q = bellman_backup(process, V)
    is_best = q >= q.max(axis=1, keepdims=True) - TIE
    return is_best.argmax(axis=1)


def largest_change(old_V: Array, V: Array) -> float:
    """The book's Δ."""
    return float(np.abs(V - old_V).max(initial=0))


class SweepSettings(Settings):
    tolerance: float = Field(1e-12, gt=0, description="stop when no value changes by more than this")


class DynamicProgramming(Trainer):
    """The loop of both methods: from V = 0, repeat `iterate` until V settles."""

    settings_class = SweepSettings
    unit = "sweeps"  # a whole iteration counts as one, though policy evaluation makes many
    first_review = 1
    chunk_size = 1
    quick_budget = MOST_SWEEPS

    def __init__(self, game: Game, settings: SweepSettings, seed: int, process: MDP | None = None) -> None:
        self.process = process or _listed(game)
        self.theta = settings.tolerance
        self.V = np.zeros(len(self.process.states))

    def iterate(self, V: Array) -> Array:
        """The values after one more iteration."""
        raise NotImplementedError

    def learn(self, amount: int) -> None:
        for _ in range(amount):
            old_V = self.V
            self.V = self.iterate(old_V)
            self.n += 1
            if largest_change(old_V, self.V) <= self.theta:
                self.finished = f"no value changed by more than {self.theta:g}"
            elif self.n >= MOST_SWEEPS:
                self.finished = f"the values had not settled after {MOST_SWEEPS:,} sweeps"

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return mdp.objection(game)

    # A player looks its state up by the game's table index, and the process lists only the states that can be reached.

    def policy(self) -> Policy:
        return Lookup(self._actions_by_index())

    def state_values(self) -> Array:
        values = np.full(self.process.game.table_size, np.nan)
        values[self.process.indices] = self.V
        return values

    def arrays(self) -> dict[str, Array]:
        return {"actions": self._actions_by_index(), "value": self.state_values()}

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        self.V = arrays["value"][self.process.indices]
        self.n = n

    def _actions_by_index(self) -> Array:
        actions = np.zeros(self.process.game.table_size, np.int64)
        actions[self.process.indices] = policy_improvement(self.process, self.V)
        return actions


class PolicyIteration(DynamicProgramming):
    def iterate(self, V: Array) -> Array:
        policy = policy_improvement(self.process, V)
        return policy_evaluation(self.process, policy, V, self.theta)


class ValueIteration(DynamicProgramming):
    def iterate(self, V: Array) -> Array:
        return bellman_backup(self.process, V).max(axis=1)  # V(s) ← max_a q(s, a)


class Plan(NamedTuple):
    """A solved process, with its states and actions by name."""

    ev: float  # of a round
    values: dict[str, float]  # by state
    policy: dict[str, str]
    sweeps: int

    def to_frame(self) -> Any:
        actions = [self.policy[state] for state in self.values]
        return frame_of({"state": list(self.values), "action": actions, "value": list(self.values.values())})

    def _repr_html_(self) -> str:
        rows = [[state, self.policy[state], f"{self.values[state]:+.6f}"] for state in islice(self.values, SHOWN)]
        page = NotebookPage()
        page.say(f"A round is worth {self.ev:+.6f}, after {self.sweeps:,} sweeps.", "bold")
        page.table(TextTable(["State", "Action", "Value"], rows, words=2))
        page.say(f"These are {len(rows)} of {len(self.values):,} states.")
        return page.html()


def plan(process: MDP, method: type[DynamicProgramming]) -> Plan:
    """Run a method until its values settle."""
    learner = method(process.game, SweepSettings.parse("", {}), seed=0, process=process)
    while not learner.finished:
        learner.learn(1)
    actions = [process.game.actions[action] for action in policy_improvement(process, learner.V)]
    deal = np.zeros((1, 1))  # its state and action are both TERMINAL, which as an index is the last
    add_returns(process.deal_rows, learner.V, deal)
    return Plan(
        ev=deal.item(),
        values=dict(zip(process.states, learner.V.tolist(), strict=True)),
        policy=dict(zip(process.states, actions, strict=True)),
        sweeps=learner.n,
    )


_listed = lru_cache(maxsize=1)(mdp.list_mdp)  # listing is the slow part, and both methods may be run on one game
