"""The method `genetic`: blackjack charts evolved from random genes. The best chart plays no part in it.

A chart's fitness is what it wins in a round, measured in one of three ways:

- exact: computed by the solver, with no noise.
- shoes: the mean over shoes dealt to the cut. Rare hands then count for little, and their genes are slow to settle.
- each-gene: the mean over rounds in which every gene's own first cards are dealt equally often.
"""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.evolution.genomes import ChartGenome, classic_suffices
from oddsmith.blackjack.exact.batch import chart_values
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.population import NO_OPENINGS, play_population
from oddsmith.core.executor import Executor, chunks
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game
from oddsmith.core.settings import Count, Settings
from oddsmith.core.trainer import Trainer
from oddsmith.methods.genetic.evolution import Evolution
from oddsmith.methods.genetic.parameters import MutationRate, Parameters

CHUNK_ROUNDS = 50_000
BATCH_CHARTS = 256  # valued exactly at once; fewer would not be worth a thread
SAMPLED_HALVING = 100  # generations in which mutations halve, by default, when fitness is sampled

# When a run with no budget ends: with sampled fitness by the first, and with exact fitness by the other two.
SAMPLED_GENERATIONS = 300
STAGNATION = 150
MOST_GENERATIONS = 1000


class GeneticSettings(Settings):
    fitness: Literal["exact", "shoes", "each-gene"] = Field(
        "exact", description="a chart's exact value, its winnings from played shoes, or from each gene's own cards"
    )
    genome: Literal["classic", "full"] | None = Field(
        None, description="by default classic, if the rules have doubles and splits and no surrender"
    )
    population: Count = Field(192, ge=2, le=20_000, description="charts in a generation")
    selection: Literal["tournament", "ranked", "sus", "roulette"] = Field("tournament", description="of parents")
    tournament: Count = Field(4, ge=1, description="how many compete to be a parent")
    crossover: Literal["uniform", "one-point", "cyclic"] = Field("uniform", description="uniform crosses at each gene")
    mutations: float = Field(1, ge=0, le=100, description="genes changed in a child, on average, at first")
    halving: Count | None = Field(
        None, description="generations in which mutations halve; 0 never. By default 0 if exact, else 100"
    )
    clones: Count = Field(2, description="of the best, kept in each generation")
    newcomers: Count = Field(0, description="random charts added to each generation")
    rounds: Count = Field(500_000, ge=1, description="played by a generation, unless fitness is exact")

    space = (
        ("selection", "tournament|ranked|sus"),
        ("tournament", "2..8"),
        ("crossover", "uniform|one-point|cyclic"),
        ("mutations", "0.2..5.0"),
        ("clones", "0..20"),
    )


class EvolvedChart(Trainer):
    settings_class = GeneticSettings
    unit = "generations"
    first_review = 1
    chunk_size = 1
    quick_budget = 300

    def __init__(self, game: Blackjack, settings: GeneticSettings, seed: int) -> None:
        self.game = game
        self.settings = settings
        self.is_sampled = settings.fitness != "exact"
        classic = classic_suffices(game) if settings.genome is None else settings.genome == "classic"
        self.charts = ChartGenome(game, classic)
        self.openings = self.charts.openings() if settings.fitness == "each-gene" else NO_OPENINGS
        parameters = Parameters(
            population=settings.population,
            selection=settings.selection,
            tournament=settings.tournament,
            crossover=settings.crossover,
            mutation=self._mutation_rate(),
            clones=settings.clones,
            newcomers=settings.newcomers,
        )
        self.evolution = Evolution(self.charts.genome, parameters, self._evaluate, self.is_sampled, seed)

    def _mutation_rate(self) -> MutationRate:
        first_rate = min(self.settings.mutations / len(self.charts.genome), 1)
        halving = self.settings.halving
        if halving is None:
            halving = SAMPLED_HALVING if self.is_sampled else 0
        if halving == 0:
            return first_rate
        return lambda generation: first_rate * 0.5 ** (generation / halving)

    def _evaluate(self, genes: Array, seed: int, rounds: int | None = None) -> Array:
        actions = self.charts.actions(genes)
        if self.is_sampled:
            return self._mean_winnings(actions, seed, rounds or self.settings.rounds)
        return self._exact_values(actions)

    def _exact_values(self, actions: Array) -> Array:
        value_batch = partial(chart_values, solver_for(self.game).weighted)
        if len(actions) <= BATCH_CHARTS:
            return value_batch(actions)
        batches = [actions[first : first + BATCH_CHARTS] for first in range(0, len(actions), BATCH_CHARTS)]
        local_threads = Executor(self.executor.threads)  # even where `self.executor` is a cluster
        return np.concatenate(list(local_threads.map(value_batch, batches)))

    def _mean_winnings(self, actions: Array, seed: int, rounds: int) -> Array:
        game = self.game if len(self.openings) else self.game.dealt_to_cut
        play_chunk = partial(play_population, game, actions, self.openings, seed)
        winnings_by_chunk = list(self.executor.map(play_chunk, chunks(rounds, CHUNK_ROUNDS)))
        return np.sum(winnings_by_chunk, axis=0) / rounds

    def _answer(self) -> Array:
        """The genes to play by. When scores are sampled, the population's vote beats its luckiest member."""
        return self.evolution.vote() if self.is_sampled else self.evolution.best

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if isinstance(game, Blackjack):
            return None
        return "it breeds blackjack charts (oddsmith.genetic takes any problem)"

    def learn(self, amount: int) -> None:
        if amount == 0:
            self._evaluate(self.evolution.genes[:1], seed=0, rounds=1)  # only to compile
        for _ in range(amount):
            self.n = self.evolution.step().generation

    def policy(self) -> Lookup:
        [actions] = self.charts.actions(self._answer()[None])
        return Lookup(actions.astype(np.int64))

    def chart(self) -> Chart:
        return self.charts.chart(self._answer())

    def remarks(self) -> dict[str, float]:
        if not self.evolution.history:
            return {}
        last = self.evolution.history[-1]
        return {"best": last.best, "mean": last.mean, "diversity": last.diversity}

    def reason_to_stop(self) -> str | None:
        if self.is_sampled:
            if self.n >= SAMPLED_GENERATIONS:
                return f"it reached the default of {self.n} generations"
        elif self.evolution.stagnant_for() >= STAGNATION:
            return f"the best chart had not improved for {STAGNATION} generations"
        elif self.n >= MOST_GENERATIONS:
            return f"it reached the default limit of {MOST_GENERATIONS:,} generations"
        return None

    def arrays(self) -> dict[str, Array]:
        return {"actions": self.policy().actions, **self.evolution.arrays()}

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        self.evolution.restore(arrays)
        self.n = n
