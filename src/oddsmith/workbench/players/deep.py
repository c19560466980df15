"""The method `dqn`, with its opponents found by name."""

from oddsmith.core.protocol import Game
from oddsmith.lasvegas.game import LasVegas
from oddsmith.methods.dqn.learner import DeepQ
from oddsmith.methods.dqn.settings import DeepSettings
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.networks import plain_policy


class DeepLearner(DeepQ):
    def __init__(self, game: Game, settings: DeepSettings, seed: int) -> None:
        filled = settings.for_game(
            game, "random+random+greedy+greedy+greedy+self" if isinstance(game, LasVegas) else "random+self"
        )
        names = [name.strip() for name in filled.opponents.split("+")]
        policies = {name: plain_policy(load_player(name, game), "dqn") for name in names if name != "self"}
        super().__init__(game, filled, seed, [policies.get(name) for name in names])
