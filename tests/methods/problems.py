"""Problems for the genetic engine whose best answers are known by other means."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse.csgraph import connected_components


def scattered_towns(count, seed):
    """[town, town] distances. With an odd seed the towns lie in clusters, as real ones do."""
    rng = np.random.default_rng(seed)
    towns = rng.random((count, 2))
    if seed % 2:
        towns = towns[rng.integers(6, size=count)] + rng.normal(0, 0.08, (count, 2))
    return np.linalg.norm(towns[:, None] - towns, axis=2)


def shortness(distances):
    return lambda tours: -distances[tours, np.roll(tours, 1, axis=1)].sum(axis=1)


def shortest_tour(distances):
    """Its length, by integer programming: two roads at each town, and then no ring that leaves a town out."""
    count = len(distances)
    starts, ends = np.triu_indices(count, 1)
    towns = np.arange(count)[:, None]
    rules = [LinearConstraint((towns == starts) | (towns == ends), 2, 2)]
    while True:
        found = milp(distances[starts, ends], constraints=rules, integrality=1, bounds=Bounds(0, 1))
        roads = np.zeros((count, count))
        roads[starts, ends] = found.x.round()
        rings, ring_of = connected_components(roads, directed=False)
        if rings == 1:
            return found.fun
        for ring in range(rings):
            inside = ring_of == ring
            rules.append(LinearConstraint([inside[starts] & inside[ends]], 0, inside.sum() - 1))


# Each of these is least, at 0, in one point.


def sphere(x):
    return (x**2).sum(axis=-1)


def rosenbrock(x):
    return (100 * (x[..., 1:] - x[..., :-1] ** 2) ** 2 + (1 - x[..., :-1]) ** 2).sum(axis=-1)


def rastrigin(x):
    return (10 + x**2 - 10 * np.cos(2 * np.pi * x)).sum(axis=-1)


USUAL_BOUND = {sphere: 5.12, rosenbrock: 2.048, rastrigin: 5.12}
