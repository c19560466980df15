"""The parameters of the genetic algorithm: how one generation is made from the last."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic.crossover import CROSSOVERS, Crossover
from oddsmith.methods.genetic.genome import Genome
from oddsmith.methods.genetic.selection import SELECTIONS, Selection, tournament

MAX_POPULATION = 1_000_000
MAX_TOTAL_GENES = 200_000_000
MAX_TOURNAMENT = 1000

Mutation = Callable[[Array, np.random.Generator], Array]
# A chance, one for each gene, or a function from the generation's number to either.
MutationRate = float | Sequence[float] | Callable[[int], ArrayLike]
Operator = TypeVar("Operator")


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """The fields bear the names that `evolve` and its checkpoints use."""

    population: int
    selection: str | Selection
    tournament: int  # its size
    crossover: str | Crossover | None  # None: the usual one for the genome
    crossover_rate: float = 1.0
    mutation: MutationRate | None  # None: one gene in a child, on average
    mutate: Mutation | None = None  # the user's operator, in place of ours
    clones: int  # the size of the elite
    newcomers: int  # random immigrants

    def check(self, genome: Genome) -> None:
        most = min(MAX_POPULATION, MAX_TOTAL_GENES // len(genome))
        _check_count("population", self.population, 2, most)
        _check_count("tournament", self.tournament, 1, MAX_TOURNAMENT)
        _check_count("clones", self.clones, 0, most)
        _check_count("newcomers", self.newcomers, 0, most)
        if self.clones + self.newcomers >= self.population:
            raise InputError("clones and newcomers leave no room for children. Use fewer, or a larger population.")
        if not 0 <= self.crossover_rate <= 1:
            raise InputError(f"crossover_rate cannot be {self.crossover_rate}. Give a chance from 0 to 1.")
        if isinstance(self.crossover, str) and self.crossover in CROSSOVERS:
            is_for_permutations = self.crossover == "cycle"
            if is_for_permutations != genome.is_permutation:
                raise InputError(
                    f"The {self.crossover} crossover does not suit this genome: cycle is the one for permutations."
                )

    def selection_operator(self) -> Selection:
        if callable(self.selection):
            return self.selection
        if self.selection == "tournament":
            return partial(tournament, size=self.tournament)
        return _look_up("selection", self.selection, SELECTIONS)

    def crossover_operator(self, genome: Genome) -> Crossover:
        if callable(self.crossover):
            return self.crossover
        usual = "cycle" if genome.is_permutation else "uniform"
        return _look_up("crossover", self.crossover or usual, CROSSOVERS)

    def mutation_rates(self, genome: Genome, generation: int) -> Array:
        """[gene] the chance that it mutates."""
        rate: ArrayLike
        if self.mutation is None:
            rate = 1 / len(genome)
        elif callable(self.mutation):
            rate = self.mutation(generation)
        else:
            rate = self.mutation

        rates = _as_chances(rate, len(genome))
        if rates is None:
            raise InputError(
                f"The mutation rate {quoted(rate)} of generation {generation} is impossible. "
                f"Give a chance from 0 to 1, or one for each of the {len(genome)} genes."
            )
        return rates


def _check_count(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, int | np.integer) or not least <= int(value) <= most:
        raise InputError(f"{name} cannot be {quoted(value)}. Give a whole number from {least} to {most:,}.")


def _look_up(kind: str, name: str, known: Mapping[str, Operator]) -> Operator:
    if name not in known:
        raise unknown(kind, name, known)
    return known[name]


def _as_chances(given: ArrayLike, count: int) -> Array | None:
    """`count` numbers from 0 to 1, or None if `given` is neither that nor a single one."""
    try:
        chances = np.broadcast_to(np.asarray(given, float), count)
    except (ValueError, TypeError):
        return None
    in_range = (chances >= 0) & (chances <= 1)
    return chances if in_range.all() else None
