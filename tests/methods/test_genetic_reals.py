import shutil

import numpy as np
import pytest
from scipy.stats import kstest

from oddsmith import InputError
from oddsmith.genetic import CROSSOVERS, evolve
from oddsmith.methods.genetic.operators import MUTATIONS, SUITABLE_CROSSOVERS, SUITABLE_MUTATIONS
from tests.methods.problems import USUAL_BOUND, rastrigin, rosenbrock, sphere
from tests.support import DATA


@pytest.mark.parametrize("function, most", [(sphere, 1e-20), (rosenbrock, 1), (rastrigin, 1e-9)])
def test_it_finds_the_least_point_even_off_centre(function, most):
    bound = USUAL_BOUND[function]
    result = evolve(lambda rows: -function(rows), bounds=[(-0.4 * bound, 1.6 * bound)] * 8, seed=1)
    assert 0 <= -result.best_fitness < most
    assert function(result.best) == -result.best_fitness


@pytest.mark.parametrize("genes", [1, 2, 20, 150])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_it_beats_as_many_guesses_at_any_size_and_scale(genes, scale):
    rng = np.random.default_rng(genes)
    goal = rng.uniform(1, 2, genes)
    result = evolve(
        lambda rows: -sphere(rows / scale - goal), bounds=[(scale, 2 * scale)] * genes, generations=30, seed=1
    )
    assert -result.best_fitness < sphere(rng.uniform(1, 2, (6000, genes)) - goal).min() / 2


@pytest.mark.parametrize("mutate", SUITABLE_MUTATIONS["bounds"])
@pytest.mark.parametrize("crossover", SUITABLE_CROSSOVERS["bounds"])
def test_every_operator_stays_in_bounds_and_reaches_a_corner(crossover, mutate):
    def total(rows):
        assert (rows >= [-1, 3, 10]).all() and (rows <= [2, 3, 500]).all()
        return (rows / [3, 1, 490]).sum(axis=1)

    options = {"crossover": crossover, "mutate": mutate, "generations": 40, "seed": 1}
    assert evolve(total, bounds=[(-1, 2), (3, 3), (10, 500)], **options).best.tolist() == [2, 3, 500]


@pytest.mark.parametrize("name", SUITABLE_CROSSOVERS["bounds"])
def test_a_child_that_is_not_crossed_is_a_copy(name):
    options = {"bounds": [(-1, 1)] * 3, "crossover": name, "crossover_rate": 0, "mutation": 0, "seed": 1}
    first, third = (evolve(sphere, generations=count, **options).population.tolist() for count in (1, 3))
    assert all(individual in first for individual in third)


def test_the_operators_have_their_textbook_distributions():
    rng = np.random.default_rng(1)
    zeros, ones = np.zeros((4000, 1)), np.ones((4000, 1))
    assert kstest(CROSSOVERS["blend"](zeros, ones, rng).ravel(), "uniform", (-0.5, 2)).pvalue > 0.001

    children = CROSSOVERS["sbx"](zeros, ones, rng)
    spreads = abs(2 * children[children != 0] - 1)
    assert len(spreads) == pytest.approx(2000, abs=120)
    assert kstest(spreads, lambda beta: np.where(beta < 1, beta**3 / 2, 1 - beta**-3 / 2)).pvalue > 0.001

    gaussian, polynomial = zeros.copy(), zeros.copy()
    MUTATIONS["gaussian"](gaussian, np.ones(1), np.array([30.0]), rng)
    MUTATIONS["polynomial"](polynomial, np.ones(1), np.array([30.0]), rng)
    assert kstest(gaussian.ravel(), "norm", (0, 3)).pvalue > 0.001
    assert kstest(abs(polynomial.ravel()) / 30, "beta", (1, 21)).pvalue > 0.001


def test_chromosomes_first_population_own_operators_and_records(tmp_path):
    bounds = {"size": [(0, 10), (0, 10)], "angle": np.array([[-1.5, 1.5]])}
    own = {"crossover": lambda mothers, fathers, rng: mothers, "mutate": lambda children, rng: children + 0.5}
    options = {"initial": [[1, 2, 0.25]] * 4, "population": 4, "clones": 0, "generations": 5, "batched": False}
    result = evolve(sum, bounds=bounds, save_generations=tmp_path, **own, **options)
    assert result.chromosomes == {"size": [3, 4], "angle": [1.5]}
    assert "8.5\t3.0 4.0\t1.5" in (tmp_path / "generation-00005.txt").read_text()


def test_diversity_starts_at_one_and_falls():
    history = evolve(lambda rows: -sphere(rows), bounds=[(-1, 1), (-300, 5), (2, 2)], generations=40, seed=1).history
    assert history[0].diversity == pytest.approx(1, abs=0.1)
    assert history[-1].diversity < 0.2


def test_noisy_fitness():
    def noisy(rows, seed):
        return -sphere(rows - 1) + np.random.default_rng(seed).normal(0, 1, len(rows))

    assert sphere(evolve(noisy, bounds=[(-5, 5)] * 4, noisy=True, generations=40, seed=1).best - 1) < 0.5


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    options = {"bounds": [(-5, 5)] * 4, "population": 20, "seed": 1}
    saved = {"checkpoint": tmp_path / "run", "resume": True}
    shutil.copy(DATA / "formats/evolution-1-of-real-genes.safetensors", tmp_path / "run")  # after 4 generations
    resumed = evolve(rastrigin, generations=9, **options, **saved)
    assert resumed.population == pytest.approx(evolve(rastrigin, generations=9, **options).population)
    with pytest.raises(InputError, match="bounds"):
        evolve(rastrigin, **options | {"bounds": [(-5, 6)] * 4}, **saved)


@pytest.mark.parametrize(
    "options, named",
    [
        ({"bounds": (0, 1)}, "a low and a high number for each gene"),
        ({"bounds": 3}, "a low and a high number"),
        ({"bounds": [(0, 1), (0, 1, 2)]}, "a low and a high number"),
        ({"bounds": [("a", "b")]}, "a low and a high number"),
        ({"bounds": []}, "1 to 1,000,000 genes"),
        ({"bounds": [(0, 1), (3, 2)]}, r"\(3, 2\), as for gene 1"),
        ({"bounds": [(0, np.inf)]}, "inf"),
        ({"bounds": [(None, 1)]}, "gene 0"),
        ({"crossover": "order"}, "does not suit.*blend"),
        ({"mutate": "reset"}, "does not suit.*gaussian"),
        ({"initial": [[2]]}, "within its bounds"),
        ({"initial": [[0, 0]]}, "must have 1 genes"),
        ({"mutate": lambda children, rng: children * np.nan}, "NaN"),
    ],
)
def test_what_is_refused(options, named):
    with pytest.raises(InputError, match=named):
        evolve(sphere, **{"bounds": [(0, 1)]} | options)
