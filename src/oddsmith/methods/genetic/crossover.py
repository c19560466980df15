"""Making children. Each function takes (mothers, fathers, rng) and returns one child for each couple.

All three arrays are [couple, gene]. The crossovers here differ only in which genes they take from the father.
Those for permutations are in `permuting`, and those that mix real numbers in `blending`.
"""

import math
from collections.abc import Callable

import numpy as np

from oddsmith.core.protocol import Array

Crossover = Callable[[Array, Array, np.random.Generator], Array]


def uniform(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """A coin toss at each gene."""
    from_father = _coin_tosses(mothers.size, rng).reshape(mothers.shape)
    return _combine(mothers, fathers, from_father)


def one_point(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """The mother's genes up to a cut, and the father's after it."""
    couples, genes = mothers.shape
    cut = rng.integers(1, max(genes, 2), (couples, 1))
    from_father = np.arange(genes) >= cut
    return _combine(mothers, fathers, from_father)


def cyclic(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """The genome is a ring, and one arc of it comes from the father."""
    couples, genes = mothers.shape
    start = rng.integers(genes, size=(couples, 1))
    length = rng.integers(1, max(genes, 2), (couples, 1))
    from_father = (np.arange(genes) - start) % genes < length
    return _combine(mothers, fathers, from_father)


def _coin_tosses(count: int, rng: np.random.Generator) -> Array:
    """Zeros and ones, eight from each random byte."""
    random_bytes = np.frombuffer(rng.bytes(math.ceil(count / 8)), np.uint8)
    return np.unpackbits(random_bytes, count=count)


def _combine(mothers: Array, fathers: Array, from_father: Array) -> Array:
    """`np.where(from_father, fathers, mothers)` as arithmetic, which does not branch on every random gene."""
    if mothers.dtype.kind == "f":  # where the arithmetic would round
        return np.where(from_father, fathers, mothers)
    children = fathers - mothers
    children *= from_father
    children += mothers
    return children
