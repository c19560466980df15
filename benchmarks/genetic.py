"""The genetic engine on OneMax."""

import array
import random

from deap import algorithms, base, creator, tools

from benchmarks.harness import Race, rate
from oddsmith.genetic import evolve

GENES, POPULATION = 260, 400

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", array.array, typecode="b", fitness=creator.Fitness)


def _ours(generations: int) -> float:
    alleles = [2] * GENES
    return evolve(lambda rows: rows.sum(axis=1), alleles, population=POPULATION, generations=generations).best_fitness


def _deap(generations: int) -> tuple[int, float]:
    """Evaluations made and the best fitness, with the operators and rates of DEAP's OneMax example."""
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda individual: (sum(individual),))
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.05)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Individual(random.choices((0, 1), k=GENES)) for _ in range(POPULATION)]
    population, log = algorithms.eaSimple(population, toolbox, cxpb=0.5, mutpb=0.2, ngen=generations, verbose=False)
    return sum(log.select("nevals")), max(map(sum, population))


def genetic() -> Race:
    evaluations, their_best = _deap(40)
    our_best = _ours(evaluations // POPULATION)
    if our_best < their_best:
        raise AssertionError(f"After {evaluations} evaluations DEAP reached {their_best} and we only {our_best}")

    def ours() -> float:
        return rate(lambda: _ours(400), 400 * POPULATION)

    def theirs() -> float:
        results = []  # DEAP skips unchanged individuals, so its evaluations must be counted
        runs_a_second = rate(lambda: results.append(_deap(40)), 1)
        evaluations_made, _ = results[0]
        return runs_a_second * evaluations_made

    work = f"OneMax (fitness {our_best:g} against {their_best} after {evaluations:,})"
    return Race(work, "evaluations/s", "DEAP", ours, theirs, 20)
