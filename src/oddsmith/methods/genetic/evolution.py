"""One generation after another: score, select, cross, mutate (Goldberg, 1989, chapter 3).

A generation's randomness comes from the seed and its number alone, so a run resumes exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic import mutation
from oddsmith.methods.genetic.crossover import CROSSOVERS
from oddsmith.methods.genetic.genome import Genome
from oddsmith.methods.genetic.selection import SELECTIONS

MAX_POPULATION = 1_000_000
MAX_TOTAL_GENES = 200_000_000
FINALISTS, PLAY_OFFS = 8, 10

Score = Callable[[Array, int], Array]  # (allele numbers, the seed of the samples) to a score a row


class Generation(NamedTuple):
    generation: int  # from 1
    best: float
    mean: float
    diversity: float  # the chance that two individuals differ at a gene


@dataclass(frozen=True)
class Breeding:
    population: int
    selection: Any
    tournament: int
    crossover: Any  # None: the usual one for the genome
    crossover_rate: float
    mutation: Any  # a rate, a rate for each gene, or a function from the generation to either; None: 1/genes
    mutate: Callable[[Array, np.random.Generator], Array] | None
    clones: int
    newcomers: int


class Evolution:
    def __init__(self, genome: Genome, breeding: Breeding, score: Score, noisy: bool, seed: int) -> None:
        _check(genome, breeding)
        self.genome, self.breeding, self.score, self.noisy, self.seed = genome, breeding, score, noisy, seed
        self.select = _operator("selection", breeding.selection, SELECTIONS)
        if breeding.selection == "tournament":
            self.select = partial(self.select, size=breeding.tournament)
        usual = "cycle" if genome.is_permutation else "uniform"
        self.cross = _operator("crossover", breeding.crossover or usual, CROSSOVERS)
        self.first_rates = self._rates(1)
        self.genes = genome.random(breeding.population, np.random.default_rng([seed, 0]))
        self.scores = np.zeros(0)
        self.history: list[Generation] = []
        self.best, self.best_fitness = self.genes[0].copy(), -np.inf  # of all generations

    def step(self) -> Generation:
        """Breed the next generation and score it. If that fails, nothing has changed."""
        number = len(self.history) + 1
        rng = np.random.default_rng([self.seed, number])
        genes = self._bred(number, rng) if self.history else self.genes
        scores = self.score(genes, int(rng.integers(2**31)))  # clones too: a kept score would keep its luck
        highest = float(scores[leader := scores.argmax()])
        if highest > self.best_fitness:
            self.best, self.best_fitness = genes[leader].copy(), highest
        shares = self.genome.tallies(genes) / len(genes)
        diversity = 1 - float((shares * shares).sum()) / len(self.genome)
        self.genes, self.scores = genes, scores
        self.history.append(Generation(number, highest, float(scores.mean()), diversity))
        return self.history[-1]

    def stagnant_for(self) -> int:
        """Generations since the last record: of the best score or, if scores are noisy, of the mean."""
        return len(self.history) - 1 - int(np.argmax([g.mean if self.noisy else g.best for g in self.history]))

    def vote(self) -> Array:
        """Each gene's commonest allele."""
        tallies = np.split(self.genome.tallies(self.genes), self.genome.starts[1:])
        return np.array([tally.argmax() for tally in tallies], np.int16)

    def champion(self) -> tuple[Array, float]:
        """With noise, the leaders and the vote play off on fresh samples, and the winner is scored on yet more."""
        if not self.noisy:
            return self.best, self.best_fitness
        finalists = self.genes[np.argsort(-self.scores)[:FINALISTS]]
        if not self.genome.is_permutation:
            finalists = np.vstack([self.vote(), finalists])
        seeds = np.random.default_rng([self.seed, len(self.history), 1]).integers(2**31, size=(2, PLAY_OFFS)).tolist()
        winner = finalists[np.mean([self.score(finalists, seed) for seed in seeds[0]], axis=0).argmax()]
        return winner, float(np.mean([self.score(winner[None], seed) for seed in seeds[1]]))

    def arrays(self) -> dict[str, Array]:
        history = np.array(self.history, float).reshape(-1, len(Generation._fields))
        return {"genes": self.genes, "scores": self.scores, "best": self.best, "history": history}

    def restore(self, arrays: dict[str, Array]) -> None:
        self.genes, self.scores, self.best = arrays["genes"], arrays["scores"], arrays["best"]
        self.history = [Generation(int(number), *rest) for number, *rest in arrays["history"].tolist()]
        self.best_fitness = max((entry.best for entry in self.history), default=-np.inf)

    def _bred(self, number: int, rng: np.random.Generator) -> Array:
        how, genome, where = self.breeding, self.genome, f"In generation {number},"
        count = how.population - how.clones - how.newcomers
        parents = np.asarray(self.select(self.scores, 2 * count, rng))
        if parents.shape != (2 * count,) or parents.dtype.kind not in "iu" or abs(parents).max() >= how.population:
            raise InputError(f"{where} selection did not return {2 * count} row numbers. Return `count` of them.")
        mothers, fathers = parents[:count], parents[count:]
        fathers = np.where(rng.random(count) < how.crossover_rate, fathers, mothers)
        children = self.cross(self.genes.take(mothers, axis=0), self.genes.take(fathers, axis=0), rng)
        if callable(how.crossover):
            children = genome.checked(children, count, f"{where} the crossover's result")
        if how.mutate:
            children = genome.checked(how.mutate(children, rng), count, f"{where} the mutation's result")
        else:
            change = mutation.reverse if genome.is_permutation else mutation.reset
            change(children, self._rates(number) if callable(how.mutation) else self.first_rates, genome.sizes, rng)
        clones = self.genes[np.argsort(-self.scores, kind="stable")[: how.clones]]
        newcomers = [genome.random(how.newcomers, rng)] if how.newcomers else []
        return np.concatenate([clones, children, *newcomers])

    def _rates(self, number: int) -> Array:
        rate = self.breeding.mutation
        rate = 1 / len(self.genome) if rate is None else rate(number) if callable(rate) else rate
        try:
            rates = np.broadcast_to(np.asarray(rate, float), len(self.genome))
        except (ValueError, TypeError):
            rates = np.array([-1.0])
        if not ((rates >= 0) & (rates <= 1)).all():
            raise InputError(
                f"The mutation rate {quoted(rate)} of generation {number} is impossible. "
                f"Give a chance from 0 to 1, or one for each of the {len(self.genome)} genes."
            )
        return rates


def _operator(kind: str, choice: Any, known: dict[str, Any]) -> Any:
    if callable(choice):
        return choice
    if choice not in known:
        raise unknown(kind, choice, known)
    return known[choice]


def _check(genome: Genome, how: Breeding) -> None:
    most = min(MAX_POPULATION, MAX_TOTAL_GENES // len(genome))
    for name, low, high in (
        ("population", 2, most),
        ("tournament", 1, 1000),
        ("clones", 0, most),
        ("newcomers", 0, most),
    ):
        if not isinstance(value := getattr(how, name), int | np.integer) or not low <= value <= high:
            raise InputError(f"{name} cannot be {quoted(value)}. Give a whole number from {low} to {high:,}.")
    if how.clones + how.newcomers >= how.population:
        raise InputError("clones and newcomers leave no room for children. Use fewer, or a larger population.")
    if not 0 <= how.crossover_rate <= 1:
        raise InputError(f"crossover_rate cannot be {how.crossover_rate}. Give a chance from 0 to 1.")
    if (
        isinstance(how.crossover, str)
        and how.crossover in CROSSOVERS
        and (how.crossover == "cycle") != genome.is_permutation
    ):
        raise InputError(f"The {how.crossover} crossover does not suit this genome: cycle is the one for permutations.")
