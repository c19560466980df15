import json
import shutil

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from oddsmith import InputError
from oddsmith.genetic import CROSSOVERS, evolve
from oddsmith.methods.genetic.operators import MUTATIONS, SUITABLE_CROSSOVERS, SUITABLE_MUTATIONS
from tests.methods.problems import scattered_towns, shortest_tour, shortness
from tests.support import DATA


def couples(count, items):
    return np.random.default_rng(items).permuted(np.tile(np.arange(items, dtype=np.int16), (2, count, 1)), axis=2)


def links(ring):
    return {frozenset(pair) for pair in zip(ring, np.roll(ring, 1), strict=True)}


@pytest.mark.parametrize("items", [1, 2, 3, 4, 11])
def test_every_operator_keeps_permutations(items):
    rng = np.random.default_rng(1)
    mothers, fathers = couples(100, items)
    for name in SUITABLE_CROSSOVERS["permutation"]:
        assert (np.sort(CROSSOVERS[name](mothers, fathers, rng)) == np.arange(items)).all(), name
        assert (CROSSOVERS[name](mothers, mothers, rng) == mothers).all(), name
    for name in SUITABLE_MUTATIONS["permutation"]:
        MUTATIONS[name](mothers, np.full(items, 0.3), np.full(items, items), rng)
        assert (np.sort(mothers) == np.arange(items)).all(), name


def test_order_crossover_keeps_a_stretch_of_the_mother_and_the_fathers_order():
    mothers, fathers = couples(200, 9)
    children = CROSSOVERS["order"](mothers, fathers, np.random.default_rng(1))
    for mother, father, child in zip(mothers, fathers, children, strict=True):
        possible = []
        for cut, kept in np.ndindex(9, 8):
            stretch = list(np.roll(mother, -cut)[kept + 1 :])
            rest = [item for item in np.roll(father, -cut) if item not in stretch]
            possible.append(list(np.roll(rest + stretch, cut)))
        assert list(child) in possible


def test_edge_crossover_inherits_nearly_every_link():
    mothers, fathers = couples(200, 40)
    children = CROSSOVERS["edge"](mothers, fathers, np.random.default_rng(1))
    new_links = []
    from_father = []
    for mother, father, child in zip(mothers, fathers, children, strict=True):
        new_links.append(len(links(child) - links(mother) - links(father)))
        from_father.append(len(links(child) & links(father)))
    assert np.mean(new_links) < 3
    assert 16 < np.mean(from_father) < 24


def test_what_one_mutation_of_each_kind_changes():
    changed = {}
    for name in ("reverse", "swap", "move"):
        rows = np.tile(np.arange(10), (300, 1))
        MUTATIONS[name](rows, np.eye(10)[4], np.full(10, 10), np.random.default_rng(1))
        changed[name] = rows
    assert max(len(links(row) - links(range(10))) for row in changed["reverse"]) == 2
    assert ((changed["swap"] != np.arange(10)).sum(axis=1) == 2).all()
    for row in changed["move"]:
        assert any((np.diff(np.delete(row, place)) > 0).all() for place in range(10))
    assert (changed["move"][:, 0] == 4).any() and (changed["move"][:, 4] == 0).any()


@pytest.mark.parametrize("crossover", [None, "edge"])
def test_it_nears_the_shortest_tour(crossover):
    distances = scattered_towns(25, seed=2)
    result = evolve(shortness(distances), permutation=25, crossover=crossover, generations=120, seed=1)
    assert 1 - 1e-9 <= -result.best_fitness / shortest_tour(distances) < 1.08


def test_the_defaults_also_find_a_schedule():
    """Jobs in order of length over weight have the least weighted waiting."""
    lengths, weights = np.random.default_rng(1).uniform(0.1, 1, (2, 20))

    def promptness(orders):
        return -(lengths[orders].cumsum(axis=1) * weights[orders]).sum(axis=1)

    best = promptness(np.argsort(lengths / weights)[None])[0]
    assert evolve(promptness, permutation=20, seed=1).best_fitness == pytest.approx(best, rel=1e-3)


def test_cycles_and_swaps_find_an_assignment():
    costs = np.random.default_rng(1).random((12, 12))
    options = {"crossover": "cycle", "mutate": "swap", "seed": 1}
    result = evolve(lambda rows: -costs[np.arange(12), rows].sum(axis=1), permutation=12, **options)
    assert -result.best_fitness <= 1.1 * costs[linear_sum_assignment(costs)].sum()


def test_a_run_stopped_under_the_first_defaults_ends_as_it_would_have(tmp_path):
    """The sample was stopped after 5 generations, and the expected run is that release's own, unbroken."""
    expected = json.loads((DATA / "formats/evolution-1-of-a-tour.json").read_text())
    shutil.copy(DATA / "formats/evolution-1-of-a-tour.safetensors", tmp_path / "run")
    fitness = shortness(scattered_towns(12, seed=2))
    options = {"permutation": 12, "population": 10, "checkpoint": tmp_path / "run", "resume": True}
    evolve(fitness, generations=9, **options)  # so that it is also saved by this release, and resumed again
    assert evolve(fitness, generations=20, **options).population.tolist() == expected
    assert evolve(fitness, permutation=12, population=10, generations=20, seed=1).population.tolist() != expected
    with pytest.raises(InputError, match="was made with"):
        evolve(fitness, bounds=[(0, 1)] * 12, population=10, checkpoint=tmp_path / "run", resume=True)
