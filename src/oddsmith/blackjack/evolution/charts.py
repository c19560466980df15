"""The method `genetic`: blackjack charts bred from random genes. The best chart plays no part in it."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import Field

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.evolution.genomes import ChartGenome, classic_suffices
from oddsmith.blackjack.exact.batch import LANES, chart_values
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.population import play_population
from oddsmith.core.executor import Executor, chunks
from oddsmith.core.learner import Learner
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.genetic.evolution import Breeding, Evolution

CHUNK_ROUNDS = 50_000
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


class EvolvedChart(Learner):
    settings_class = GeneticSettings
    unit = "generations"
    first_review = step = 1

    def __init__(self, game: Blackjack, settings: GeneticSettings, seed: int) -> None:
        self.game, self.settings, exact = game, settings, settings.fitness == "exact"
        self.charts = ChartGenome(game, settings.genome == "classic" if settings.genome else classic_suffices(game))
        self.openings = self.charts.openings() if settings.fitness == "each-gene" else np.zeros((0, 3), np.int64)
        self.quick_budget = 300
        halving = (0 if exact else 100) if settings.halving is None else settings.halving
        rate = min(settings.mutations / len(self.charts.genome), 1)
        breeding = Breeding(
            population=settings.population,
            selection=settings.selection,
            tournament=settings.tournament,
            crossover=settings.crossover,
            crossover_rate=1.0,
            mutation=(lambda generation: rate * 0.5 ** (generation / halving)) if halving else rate,
            mutate=None,
            clones=settings.clones,
            newcomers=settings.newcomers,
        )
        self.evolution = Evolution(self.charts.genome, breeding, self._fitness, not exact, seed)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return (
            None if isinstance(game, Blackjack) else "it breeds blackjack charts (oddsmith.genetic takes any problem)"
        )

    def learn(self, amount: int) -> None:
        if not amount:
            self._fitness(self.evolution.genes[:1], 0, rounds=1)
        for _ in range(amount):
            self.n = self.evolution.step().generation

    def policy(self) -> Policy:
        return Lookup(self.charts.actions(self._pick()[None])[0].astype(np.int64))

    def chart(self) -> Chart:
        return self.charts.chart(self._pick())

    def remarks(self) -> dict[str, float]:
        last = self.evolution.history[-1:]
        return {name: getattr(last[0], name) for name in ("best", "mean", "diversity")} if last else {}

    def reason_to_stop(self) -> str | None:
        if self.evolution.noisy:
            return f"it reached the default of {self.n} generations" if self.n >= 300 else None
        if self.evolution.stagnant_for() >= STAGNATION:
            return f"the best chart had not improved for {STAGNATION} generations"
        return (
            f"it reached the default limit of {MOST_GENERATIONS:,} generations" if self.n >= MOST_GENERATIONS else None
        )

    def arrays(self) -> dict[str, Array]:
        return {"actions": self.policy().actions, **self.evolution.arrays()}  # type: ignore[attr-defined]

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        self.evolution.restore(arrays)
        self.n = n

    def _pick(self) -> Array:
        """When scores are sampled, the population's vote beats its luckiest member."""
        return self.evolution.vote() if self.evolution.noisy else self.evolution.best

    def _fitness(self, genes: Array, seed: int, rounds: int | None = None) -> Array:
        actions = self.charts.actions(genes)
        if self.settings.fitness == "exact":
            blocks = np.split(actions, range(LANES, len(actions), LANES))
            values = Executor(self.executor.threads).map(partial(chart_values, solver_for(self.game).weighted), blocks)
            return np.concatenate(list(values))
        rounds, game = rounds or self.settings.rounds, self.game if len(self.openings) else self.game.dealt_to_cut
        play = partial(play_population, game, actions, self.openings, seed)
        return np.sum(list(self.executor.map(play, chunks(rounds, CHUNK_ROUNDS))), axis=0) / rounds
