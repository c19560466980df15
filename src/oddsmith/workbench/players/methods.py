"""The methods that `train` knows, by name."""

from importlib import import_module
from typing import Any, NamedTuple

from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.parsing import parse_spec
from oddsmith.core.protocol import Game

# Imported on demand: some bring slow imports that other commands should not pay for.
METHODS = {
    "q-learning": "oddsmith.methods.tabular.q_learning:QLearning",
    "sarsa": "oddsmith.methods.tabular.sarsa:Sarsa",
    "monte-carlo": "oddsmith.methods.tabular.monte_carlo:MonteCarlo",
    "value-iteration": "oddsmith.methods.dynamic_programming:ValueIteration",
    "policy-iteration": "oddsmith.methods.dynamic_programming:PolicyIteration",
    "genetic": "oddsmith.blackjack.evolution.charts:EvolvedChart",
    "dqn": "oddsmith.workbench.players.deep:DeepLearner",
}


class Method(NamedTuple):
    name: str
    learner_class: Any
    settings: Any


def learner_class(name: str) -> Any:
    module, _, attribute = METHODS[name].partition(":")
    return getattr(import_module(module), attribute)


def suitable_methods(game: Game) -> list[str]:
    return [name for name in METHODS if not learner_class(name).objection(game)]


def load_method(text: str, game: Game) -> Method:
    name, given = parse_spec(text)
    if name not in METHODS:
        raise unknown("method", name, METHODS)
    learner = learner_class(name)
    if objection := learner.objection(game):
        others = [*suitable_methods(game), "a search player such as mcts"]
        raise InputError(f"{name} cannot learn {game.name}: {objection}. Use {either(others)}.")
    return Method(name, learner, learner.settings_class.parse(name, given))
