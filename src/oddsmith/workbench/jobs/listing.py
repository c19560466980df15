"""`mdp`: a small game as explicit states, actions, transitions and rewards."""

from dataclasses import dataclass

from oddsmith.core import progress
from oddsmith.core.rng import choose_seed
from oddsmith.methods.dynamic_programming import Plan, PolicyIteration, ValueIteration, plan
from oddsmith.methods.mdp import MDP
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.specs import GameSpec


@dataclass(frozen=True, eq=False, repr=False)
class SolvableMDP(MDP):
    def value_iteration(self) -> Plan:
        return plan(self, ValueIteration)

    def policy_iteration(self) -> Plan:
        return plan(self, PolicyIteration)

    def __repr__(self) -> str:
        return f"<MDP of {self.game.name}: {len(self.states):,} states, {len(self.rows):,} transitions>"


def mdp(game: GameSpec, seed: int | None) -> SolvableMDP:
    cards = game.cards._replace(as_shares=True)
    with progress.quietly():  # a player may ask at every move, under a bar of its own
        listed = load_kit(game._replace(cards=cards), choose_seed(seed)).mdp()
    return SolvableMDP(listed.game, listed.states, listed.indices, listed.rows)
