"""The parameters of the genetic algorithm: how one generation is made from the last."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic.crossover import Crossover
from oddsmith.methods.genetic.mutation import InPlace
from oddsmith.methods.genetic.operators import (
    CROSSOVERS,
    DEFAULTS,
    MUTATIONS,
    NEWEST_EDITION,
    SUITABLE_CROSSOVERS,
    SUITABLE_MUTATIONS,
    Defaults,
)
from oddsmith.methods.genetic.real_genome import AnyGenome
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
    mutation: MutationRate | None  # None: likewise
    mutate: str | Mutation | None = None  # the name of one of our operators, or the user's own
    clones: int  # the size of the elite
    newcomers: int  # random immigrants
    defaults: int = NEWEST_EDITION

    def check(self, genome: AnyGenome) -> None:
        most = min(MAX_POPULATION, MAX_TOTAL_GENES // len(genome))
        _check_count("population", self.population, 2, most)
        _check_count("tournament", self.tournament, 1, MAX_TOURNAMENT)
        _check_count("clones", self.clones, 0, most)
        _check_count("newcomers", self.newcomers, 0, most)
        if self.clones + self.newcomers >= self.population:
            raise InputError("clones and newcomers leave no room for children. Use fewer, or a larger population.")
        if not 0 <= self.crossover_rate <= 1:
            raise InputError(f"crossover_rate cannot be {self.crossover_rate}. Give a chance from 0 to 1.")
        _check_suits("crossover", self.crossover, CROSSOVERS, SUITABLE_CROSSOVERS[genome.kind])
        _check_suits("mutation", self.mutate, MUTATIONS, SUITABLE_MUTATIONS[genome.kind])

    def usual(self, genome: AnyGenome) -> Defaults:
        return DEFAULTS[self.defaults][genome.kind]

    def selection_operator(self) -> Selection:
        if callable(self.selection):
            return self.selection
        if self.selection == "tournament":
            return partial(tournament, size=self.tournament)
        return _look_up("selection", self.selection, SELECTIONS)

    def crossover_operator(self, genome: AnyGenome) -> Crossover:
        if callable(self.crossover):
            return self.crossover
        return _look_up("crossover", self.crossover or self.usual(genome).crossover, CROSSOVERS)

    def mutation_operator(self, genome: AnyGenome) -> InPlace:
        """It is not used if the user gave one of their own."""
        name = None if callable(self.mutate) else self.mutate
        return _look_up("mutation", name or self.usual(genome).mutate, MUTATIONS)

    def mutation_rates(self, genome: AnyGenome, generation: int) -> Array:
        """[gene] the chance that it mutates."""
        rate: ArrayLike
        if self.mutation is None:
            rate = self.usual(genome).mutations / len(genome)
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


def _check_suits(kind: str, given: object, known: Mapping[str, object], suitable: Sequence[str]) -> None:
    if isinstance(given, str) and given in known and given not in suitable:
        raise InputError(f"The {given} {kind} does not suit this genome. Use one of: {', '.join(suitable)}.")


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
