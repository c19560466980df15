"""Oddsmith builds players for games of chance and tells you exactly how good they are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.1"

# Names load on first use, so that `oddsmith --help` does not wait for Numba.
_HOMES = {
    "CHANCE": "core.protocol",
    "Game": "core.protocol",
    "InputError": "core.errors",
    "NOBODY": "core.protocol",
    "Player": "players.guests.api",
    "compiled": "core.compiling.kernels",
    "mdp": "workbench.listing",
    "advise": "workbench.advising",
    "chart": "workbench.charting",
    "compare": "workbench.comparing",
    "count": "workbench.counting",
    "evolve_count": "workbench.evolving_counts",
    "grade": "workbench.grading",
    "replay": "workbench.replaying",
    "simulate": "workbench.simulating",
    "solve": "workbench.solving",
    "study": "workbench.studying",
    "train": "workbench.training",
    "tune": "workbench.tuning",
}
__all__ = [
    "CHANCE",
    "NOBODY",
    "Game",
    "InputError",
    "Player",
    "advise",
    "chart",
    "compare",
    "compiled",
    "count",
    "evolve_count",
    "grade",
    "mdp",
    "replay",
    "simulate",
    "solve",
    "study",
    "train",
    "tune",
]

if TYPE_CHECKING:
    from oddsmith.core.compiling.kernels import compiled
    from oddsmith.core.errors import InputError
    from oddsmith.core.protocol import CHANCE, NOBODY, Game
    from oddsmith.players.guests.api import Player
    from oddsmith.workbench.advising import advise
    from oddsmith.workbench.charting import chart
    from oddsmith.workbench.comparing import compare
    from oddsmith.workbench.counting import count
    from oddsmith.workbench.evolving_counts import evolve_count
    from oddsmith.workbench.grading import grade
    from oddsmith.workbench.listing import mdp
    from oddsmith.workbench.replaying import replay
    from oddsmith.workbench.simulating import simulate
    from oddsmith.workbench.solving import solve
    from oddsmith.workbench.studying import study
    from oddsmith.workbench.training import train
    from oddsmith.workbench.tuning import tune


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oddsmith' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"oddsmith.{_HOMES[name]}"), name)  # a game may ask at every step
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
