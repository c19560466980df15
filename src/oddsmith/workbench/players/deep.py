"""The method `dqn`, with its opponents found by name."""

from oddsmith.core.learner import Learner, Opponents
from oddsmith.core.protocol import Game
from oddsmith.core.settings import Settings
from oddsmith.methods.dqn.learner import DeepQ
from oddsmith.methods.dqn.settings import DeepSettings


class DeepLearner(DeepQ):
    @classmethod
    def against(cls, opponents: Opponents, game: Game, settings: Settings, seed: int) -> Learner:
        assert isinstance(settings, DeepSettings)
        filled = settings.for_game(game, opponents.usual)
        names = [name.strip() for name in filled.opponents.split("+")]
        policies = {name: opponents.policy(name, "dqn") for name in names if name != "self"}
        return cls(game, filled, seed, [policies.get(name) for name in names])
