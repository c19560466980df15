"""The genetic engine on a problem with no cards in it: what to pack for a hike."""

import numpy as np

from oddsmith.genetic import evolve

rng = np.random.default_rng(0)
weights, values = rng.integers(1, 30, (2, 60))
CAPACITY = 300


def fitness(packed: np.ndarray) -> np.ndarray:
    """One score for each row of zeros and ones. Excess weight costs more than it can gain."""
    return packed @ values - 30 * np.maximum(packed @ weights - CAPACITY, 0)


result = evolve(fitness, alleles=[2] * len(weights), stagnation=100, seed=1)
print(f"Pack items {np.flatnonzero(result.best).tolist()}")
print(f"Value {result.best_fitness:g}, weight {result.best @ weights} of {CAPACITY}")
