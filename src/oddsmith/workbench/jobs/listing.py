"""`mdp`: a small game as explicit states, actions, transitions and rewards."""

from dataclasses import dataclass

from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike
from oddsmith.methods.dynamic_programming import Plan, PolicyIteration, ValueIteration, plan
from oddsmith.methods.mdp import MDP, list_mdp
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.players.trained import learning_game


@dataclass(frozen=True, eq=False, repr=False)
class SolvableMDP(MDP):
    def value_iteration(self) -> Plan:
        return plan(self, ValueIteration)

    def policy_iteration(self) -> Plan:
        return plan(self, PolicyIteration)

    def __repr__(self) -> str:
        return f"<MDP of {self.game.name}: {len(self.states):,} states, {len(self.rows):,} transitions>"


def mdp(game: GameLike, *, deck: PathLike | None = None, seed: int | None = None) -> SolvableMDP:
    """List a game that is small enough, such as `hitstick`, as a Markov decision process."""
    return SolvableMDP(**vars(list_mdp(learning_game(load_game(game, deck, seed=choose_seed(seed))))))
