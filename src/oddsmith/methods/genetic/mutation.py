"""Changing children in place. Each function takes (children, rates, sizes, rng).

`rates[gene]` is the chance that a gene mutates. `sizes[gene]` counts its alleles, or is the width of its range.
"""

from collections.abc import Callable, Iterator

import numpy as np

from oddsmith.core.protocol import Array

InPlace = Callable[[Array, Array, Array, np.random.Generator], None]

GAUSSIAN_SPREAD = 0.1  # σ, as a share of the gene's range
POLYNOMIAL_INDEX = 20  # η: the larger it is, the shorter the steps


def reset(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """A mutated gene becomes one of its other alleles."""
    rows, genes = _places_to_mutate(children, rates, rng)
    alleles = sizes[genes]
    shift: Array | int = 1  # two alleles leave no choice
    if alleles.max(initial=0) > 2:
        shift = 1 + rng.integers(np.maximum(alleles - 1, 1))
    children[rows, genes] = (children[rows, genes] + shift) % alleles


# These keep a permutation one. Each changes the stretch from a mutated gene to another.


def reverse(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """The stretch is reversed, which changes only two links of a tour."""
    for stretch in _stretches(children, rates, rng):
        stretch[:] = stretch[::-1].copy()


def swap(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """Its ends change places, and all other items keep theirs."""
    for stretch in _stretches(children, rates, rng):
        stretch[0], stretch[-1] = stretch[-1], stretch[0]


def move(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """The item at one end goes to the other, and all others keep their order."""
    for stretch in _stretches(children, rates, rng):
        from_either_end = stretch if rng.random() < 0.5 else stretch[::-1]
        item = from_either_end[0]
        from_either_end[:-1] = from_either_end[1:]
        from_either_end[-1] = item


def mixed(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """All three, since we cannot know whether neighbours, places or order matter."""
    for mutate in (reverse, swap, move):
        mutate(children, rates / 3, sizes, rng)


# These add a step to a real gene. It may land out of bounds, and the engine then moves it onto them.


def gaussian(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    rows, genes = _places_to_mutate(children, rates, rng)
    children[rows, genes] += rng.normal(0, GAUSSIAN_SPREAD * sizes[genes])


def polynomial(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """A step of d ranges has a density in proportion to (1 - d) ** η. Most are short, but any gene is in reach."""
    rows, genes = _places_to_mutate(children, rates, rng)
    lengths = 1 - rng.random(len(genes)) ** (1 / (POLYNOMIAL_INDEX + 1))
    signs = rng.choice([-1, 1], len(genes))
    children[rows, genes] += signs * lengths * sizes[genes]


def _stretches(children: Array, rates: Array, rng: np.random.Generator) -> Iterator[Array]:
    rows, genes = _places_to_mutate(children, rates, rng)
    length = children.shape[1]
    distances = 1 + rng.integers(max(length - 1, 1), size=len(genes))
    other_ends = (genes + distances) % length
    starts = np.minimum(genes, other_ends)
    stops = np.maximum(genes, other_ends) + 1
    for row, start, stop in zip(rows, starts, stops, strict=True):
        yield children[row, start:stop]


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
