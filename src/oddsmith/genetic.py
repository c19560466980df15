"""A genetic engine for problems of your own. It imports no game; docs/genetic.md is its manual."""

from oddsmith.methods.genetic.evolution import Generation
from oddsmith.methods.genetic.operators import CROSSOVERS
from oddsmith.methods.genetic.running import Evolved, evolve
from oddsmith.methods.genetic.selection import SELECTIONS

__all__ = ["CROSSOVERS", "SELECTIONS", "Evolved", "Generation", "evolve"]
