"""Changing children in place. `rates[gene]` is the chance that a gene mutates, and `sizes[gene]` counts its alleles."""

import numpy as np

from oddsmith.core.protocol import Array


def reset(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """A mutated gene becomes one of its other alleles."""
    rows, genes = _places_to_mutate(children, rates, rng)
    alleles = sizes[genes]
    shift: Array | int = 1  # two alleles leave no choice
    if alleles.max(initial=0) > 2:
        shift = 1 + rng.integers(np.maximum(alleles - 1, 1))
    children[rows, genes] = (children[rows, genes] + shift) % alleles


def reverse(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """The stretch from a mutated gene to another is reversed, so a permutation stays one."""
    rows, genes = _places_to_mutate(children, rates, rng)
    length = len(sizes)
    distances = 1 + rng.integers(max(length - 1, 1), size=len(genes))
    other_ends = (genes + distances) % length
    starts = np.minimum(genes, other_ends)
    stops = np.maximum(genes, other_ends) + 1
    for row, start, stop in zip(rows, starts, stops, strict=True):
        stretch = children[row, start:stop]
        stretch[:] = stretch[::-1].copy()


def _places_to_mutate(children: Array, rates: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Their rows and their genes.

    Few genes mutate, so rather than toss a coin for each, we draw how many would at the highest rate, and then
    where they are. Each is kept with the chance that brings it down to its gene's own rate.
    """
    highest_rate = rates.max()
    count = rng.binomial(children.size, highest_rate)
    places = rng.choice(children.size, count, replace=False, shuffle=False)
    rows, genes = np.divmod(places, children.shape[1])
    kept = rng.random(count) * highest_rate < rates[genes]
    return rows[kept], genes[kept]
