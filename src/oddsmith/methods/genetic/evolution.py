"""The genetic algorithm (Goldberg, 1989, chapter 3). The first generation is random, and each later one is made so:

1. Select parents, favouring the fitter.
2. Cross them over, to make children.
3. Mutate the children.
4. Keep the elite: the fittest few go on unchanged, beside the children.
5. Evaluate everyone's fitness.

Unlike Goldberg's simple algorithm, ours has an elite, gives a couple one child rather than two, and may add random
newcomers. The elite are evaluated again like the rest: if fitness is sampled, a kept score would keep its luck.

A generation's randomness comes from the seed and its number alone, so a run resumes exactly.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic.parameters import Parameters
from oddsmith.methods.genetic.real_genome import AnyGenome

SAMPLE_SEEDS = 2**31  # how many there are to draw from
FINALISTS = 8
PLAY_OFFS = 10

# From genes [individual, gene], and a seed for any sampling, to scores [individual].
Evaluate = Callable[[Array, int], Array]


class Generation(NamedTuple):
    """One generation in figures: its best and mean scores, and how varied its genes are."""

    generation: int  # from 1
    best: float
    mean: float
    diversity: float  # the chance that two individuals differ at a gene, or the spread of real genes


class Evolution:
    """`noisy` says that fitness is sampled, so that a high score may be luck."""

    def __init__(self, genome: AnyGenome, parameters: Parameters, evaluate: Evaluate, noisy: bool, seed: int) -> None:
        parameters.check(genome)
        self.genome = genome
        self.parameters = parameters
        self.evaluate = evaluate
        self.noisy = noisy
        self.seed = seed
        self.selection = parameters.selection_operator()
        self.crossover = parameters.crossover_operator(genome)
        self.mutation = parameters.mutation_operator(genome)
        self.first_mutation_rates = parameters.mutation_rates(genome, 1)

        self.genes = genome.random(parameters.population, np.random.default_rng([seed, 0]))  # [individual, gene]
        self.scores = np.zeros(0)  # [individual], once they have been evaluated
        self.history: list[Generation] = []
        self.best = self.genes[0].copy()  # of all generations
        self.best_fitness = -np.inf

    @property
    def next_generation(self) -> int:
        """Its number."""
        return len(self.history) + 1

    def step(self) -> Generation:
        """Make the next generation and evaluate it. If that fails, nothing has changed."""
        rng = np.random.default_rng([self.seed, self.next_generation])
        if self.next_generation == 1:
            genes = self.genes
        else:
            mothers, fathers = self._select(rng)
            children = self._cross_over(mothers, fathers, rng)
            children = self._mutate(children, rng)
            genes = np.concatenate([self._elite(), children, self._newcomers(rng)])
        scores = self.evaluate(genes, int(rng.integers(SAMPLE_SEEDS)))
        return self._replace_population(genes, scores)

    def _select(self, rng: np.random.Generator) -> tuple[Array, Array]:
        """The row numbers of a mother and of a father for each child."""
        population = self.parameters.population
        children = population - self.parameters.clones - self.parameters.newcomers
        count = 2 * children
        parents = np.asarray(self.selection(self.scores, count, rng))
        are_whole_numbers = parents.dtype.kind in "iu"
        if parents.shape != (count,) or not are_whole_numbers or abs(parents).max() >= population:
            raise InputError(
                f"In generation {self.next_generation}, selection did not return {count} row numbers. "
                "Return `count` of them."
            )
        mothers = parents[:children]
        fathers = parents[children:]
        if self.genome.kind != "bounds":
            return mothers, fathers
        is_fitter = self.scores[mothers] >= self.scores[fathers]  # crossovers of real genes need to know
        return np.where(is_fitter, mothers, fathers), np.where(is_fitter, fathers, mothers)

    def _cross_over(self, mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
        is_crossed = rng.random(len(mothers)) < self.parameters.crossover_rate
        fathers = np.where(is_crossed, fathers, mothers)  # a mother crossed with herself gives her copy
        children = self.crossover(self.genes.take(mothers, axis=0), self.genes.take(fathers, axis=0), rng)
        if callable(self.parameters.crossover):
            return self._checked(children, len(mothers), "crossover")
        if self.genome.kind == "bounds":  # `differential` would move even her
            children[~is_crossed] = self.genes[mothers[~is_crossed]]
        return self.genome.within_bounds(children)

    def _mutate(self, children: Array, rng: np.random.Generator) -> Array:
        if callable(self.parameters.mutate):
            return self._checked(self.parameters.mutate(children, rng), len(children), "mutation")

        rates = self.first_mutation_rates
        if callable(self.parameters.mutation):
            rates = self.parameters.mutation_rates(self.genome, self.next_generation)
        self.mutation(children, rates, self.genome.sizes, rng)
        return self.genome.within_bounds(children)

    def _elite(self) -> Array:
        if self.parameters.clones == 1:  # the default, which needs no sorting
            return self.genes[[self.scores.argmax()]]
        fittest_first = np.argsort(-self.scores, kind="stable")
        return self.genes[fittest_first[: self.parameters.clones]]

    def _newcomers(self, rng: np.random.Generator) -> Array:
        if self.parameters.newcomers == 0:  # even an empty draw takes time
            return self.genes[:0]
        return self.genome.random(self.parameters.newcomers, rng)

    def _checked(self, children: Array, count: int, operator: str) -> Array:
        """What a user's operator returned."""
        return self.genome.checked(children, count, f"In generation {self.next_generation}, the {operator}'s result")

    def _replace_population(self, genes: Array, scores: Array) -> Generation:
        fittest = scores.argmax()
        record = Generation(
            generation=self.next_generation,
            best=float(scores[fittest]),
            mean=float(scores.mean()),
            diversity=self.genome.diversity(genes),
        )
        if record.best > self.best_fitness:
            self.best = genes[fittest].copy()
            self.best_fitness = record.best
        self.genes = genes
        self.scores = scores
        self.history.append(record)
        return record

    def stagnant_for(self) -> int:
        """Generations since the highest best score or, if scores are noisy, the highest mean."""
        marks = [record.mean if self.noisy else record.best for record in self.history]
        return len(marks) - 1 - int(np.argmax(marks))

    def vote(self) -> Array:
        """The individual that is most typical of the population at each gene."""
        return self.genome.vote(self.genes)

    def champion(self) -> tuple[Array, float]:
        """The run's answer, and its fitness.

        With noise, the highest score is partly luck. So the leaders and the vote play off on fresh samples, and the
        winner's fitness is measured on yet more.
        """
        if not self.noisy:
            return self.best, self.best_fitness
        finalists = self.genes[np.argsort(-self.scores)[:FINALISTS]]
        if self.genome.kind != "permutation":  # the vote might hold an item twice
            finalists = np.vstack([self.vote(), finalists])

        rng = np.random.default_rng([self.seed, len(self.history), 1])
        play_off_seeds, measuring_seeds = rng.integers(SAMPLE_SEEDS, size=(2, PLAY_OFFS)).tolist()
        play_off_scores = [self.evaluate(finalists, seed) for seed in play_off_seeds]
        winner = finalists[np.mean(play_off_scores, axis=0).argmax()]
        winners_scores = [self.evaluate(winner[None], seed) for seed in measuring_seeds]
        return winner, float(np.mean(winners_scores))

    def arrays(self) -> dict[str, Array]:
        history = np.array(self.history, float).reshape(-1, len(Generation._fields))
        return {"genes": self.genes, "scores": self.scores, "best": self.best, "history": history}

    def restore(self, arrays: dict[str, Array]) -> None:
        self.genes = arrays["genes"]
        self.scores = arrays["scores"]
        self.best = arrays["best"]
        self.history = [
            Generation(int(number), best, mean, diversity)
            for number, best, mean, diversity in arrays["history"].tolist()
        ]
        self.best_fitness = max((record.best for record in self.history), default=-np.inf)
