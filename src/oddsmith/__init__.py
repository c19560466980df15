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
    "Player": "core.player",
    "compiled": "core.compiling.kernels",
    "mdp": "workbench.jobs.listing",
    "advise": "workbench.jobs.advising",
    "chart": "blackjack.jobs.charting",
    "compare": "workbench.jobs.comparing",
    "count": "blackjack.jobs.counting",
    "evolve_count": "blackjack.jobs.evolving_counts",
    "grade": "workbench.jobs.grading",
    "replay": "blackjack.jobs.replaying",
    "simulate": "workbench.jobs.simulating",
    "solve": "workbench.jobs.solving",
    "study": "workbench.jobs.studying",
    "train": "workbench.jobs.training",
    "tune": "workbench.jobs.tuning",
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
    from oddsmith.blackjack.jobs.charting import chart
    from oddsmith.blackjack.jobs.counting import count
    from oddsmith.blackjack.jobs.evolving_counts import evolve_count
    from oddsmith.blackjack.jobs.replaying import replay
    from oddsmith.core.compiling.kernels import compiled
    from oddsmith.core.errors import InputError
    from oddsmith.core.player import Player
    from oddsmith.core.protocol import CHANCE, NOBODY, Game
    from oddsmith.workbench.jobs.advising import advise
    from oddsmith.workbench.jobs.comparing import compare
    from oddsmith.workbench.jobs.grading import grade
    from oddsmith.workbench.jobs.listing import mdp
    from oddsmith.workbench.jobs.simulating import simulate
    from oddsmith.workbench.jobs.solving import solve
    from oddsmith.workbench.jobs.studying import study
    from oddsmith.workbench.jobs.training import train
    from oddsmith.workbench.jobs.tuning import tune


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oddsmith' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"oddsmith.{_HOMES[name]}"), name)  # a game may ask at every step
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
