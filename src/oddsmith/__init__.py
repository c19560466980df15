"""Oddsmith builds players for games of chance and tells you exactly how good they are."""

from importlib import import_module
from typing import TYPE_CHECKING

from oddsmith.core.version import __version__ as __version__

# Names load on first use, so that `oddsmith --help` does not wait for Numba.
_HOMES = {
    "core.protocol": ("CHANCE", "NOBODY", "Game"),
    "core.errors": ("InputError",),
    "core.learner": ("Learner",),
    "core.player": ("Player",),
    "core.compiling.kernels": ("compiled",),
    "workbench.commands": ("advise", "compare", "grade", "mark", "mdp", "simulate", "solve", "study", "train", "tune"),
    "blackjack.commands": ("ask", "chart", "count", "evolve_count", "replay", "rules"),
}
__all__ = [
    "CHANCE",
    "NOBODY",
    "Game",
    "InputError",
    "Learner",
    "Player",
    "advise",
    "ask",
    "chart",
    "compare",
    "compiled",
    "count",
    "evolve_count",
    "grade",
    "mark",
    "mdp",
    "replay",
    "rules",
    "simulate",
    "solve",
    "study",
    "train",
    "tune",
]

if TYPE_CHECKING:
    from oddsmith.blackjack.commands import ask, chart, count, evolve_count, replay, rules
    from oddsmith.core.compiling.kernels import compiled
    from oddsmith.core.errors import InputError
    from oddsmith.core.learner import Learner
    from oddsmith.core.player import Player
    from oddsmith.core.protocol import CHANCE, NOBODY, Game
    from oddsmith.workbench.commands import advise, compare, grade, mark, mdp, simulate, solve, study, train, tune


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"oddsmith.{module}"), name)  # a game may ask at every step
            return globals()[name]
    raise AttributeError(f"module 'oddsmith' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
