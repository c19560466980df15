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
    box = base.Toolbox()
    box.register("evaluate", lambda individual: (sum(individual),))
    box.register("mate", tools.cxTwoPoint)
    box.register("mutate", tools.mutFlipBit, indpb=0.05)
    box.register("select", tools.selTournament, tournsize=3)
    people = [creator.Individual(random.choices((0, 1), k=GENES)) for _ in range(POPULATION)]
    people, log = algorithms.eaSimple(people, box, 0.5, 0.2, generations, verbose=False)
    return sum(log.select("nevals")), max(map(sum, people))


def genetic() -> Race:
    evaluations, reached = _deap(40)
    ours = _ours(evaluations // POPULATION)
    if ours < reached:
        raise AssertionError(f"After {evaluations} evaluations DEAP reached {reached} and we only {ours}")

    def theirs() -> float:
        made = []
        return rate(lambda: made.append(_deap(40)[0]), 1) * made[0]

    work = f"OneMax (fitness {ours:g} against {reached} after {evaluations:,})"
    return Race(work, "evaluations/s", "DEAP", lambda: rate(lambda: _ours(400), 400 * POPULATION), theirs, 20)
