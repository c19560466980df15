"""The genetic engine with its default settings, against known optima and against DEAP."""

import random

import numpy as np
import pytest

from oddsmith.genetic import evolve
from tests.methods.problems import USUAL_BOUND, scattered_towns, shortest_tour, shortness

pytestmark = pytest.mark.verify

SEEDS = range(1, 8)
POPULATION = 200
EVALUATIONS = 200 * POPULATION


@pytest.mark.parametrize("instance", range(1, 7))
def test_tours_of_52_towns(instance):
    distances = scattered_towns(52, instance)
    runs = [evolve(shortness(distances), permutation=52, generations=1000, seed=seed) for seed in SEEDS]
    excess = -np.array([run.best_fitness for run in runs]) / shortest_tour(distances) - 1
    print(f"median {np.median(excess):.1%}, from {excess.min():.1%} to {excess.max():.1%}")
    assert np.median(excess) <= 0.08


@pytest.mark.parametrize("genes", [10, 30])
@pytest.mark.parametrize("function", USUAL_BOUND)
def test_real_functions_against_deap(function, genes):
    bound = USUAL_BOUND[function]
    runs = [evolve(lambda rows: -function(rows), bounds=[(-bound, bound)] * genes, seed=seed) for seed in SEEDS]
    ours = [-run.best_fitness for run in runs]
    print(f"ours: median {np.median(ours):.2g}, from {min(ours):.2g} to {max(ours):.2g}")
    for operators in ("blend", "sbx"):
        theirs = [least_by_deap(function, genes, operators, seed) for seed in SEEDS]
        print(f"DEAP, {operators}: median {np.median(theirs):.2g}, from {min(theirs):.2g} to {max(theirs):.2g}")
        assert np.median(ours) <= np.median(theirs)


class Individual(list):
    def __deepcopy__(self, memo):
        copy = Individual(self)
        copy.fitness = self.fitness.__deepcopy__(memo)
        return copy


def least_by_deap(function, genes, operators, seed):
    """Its simple algorithm. It evaluates only changed individuals, so it gets more generations than we do."""
    from deap import algorithms, base, tools

    class Fitness(base.Fitness):
        weights = (-1.0,)

    random.seed(seed)
    bound = USUAL_BOUND[function]
    toolbox = base.Toolbox()
    if operators == "blend":
        toolbox.register("mate", tools.cxBlend, alpha=0.5)
        toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.2 * bound, indpb=1 / genes)
        crossover_rate = 0.5
    else:
        toolbox.register("mate", tools.cxSimulatedBinaryBounded, eta=20, low=-bound, up=bound)
        toolbox.register("mutate", tools.mutPolynomialBounded, eta=20, low=-bound, up=bound, indpb=1 / genes)
        crossover_rate = 0.9

    population = [Individual(random.uniform(-bound, bound) for _ in range(genes)) for _ in range(POPULATION)]
    for individual in population:
        individual.fitness = Fitness()
    values = []
    while len(values) < EVALUATIONS:
        changed = [individual for individual in population if not individual.fitness.valid]
        for individual, value in zip(changed, function(np.array(changed)), strict=True):
            individual.fitness.values = (value,)
            values.append(value)
        parents = tools.selTournament(population, POPULATION, tournsize=3)
        population = algorithms.varAnd(parents, toolbox, crossover_rate, mutpb=0.2)
    return min(values)
