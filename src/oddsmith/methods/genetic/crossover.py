"""Making children. Each function takes (mothers, fathers, rng) and returns one child for each couple.

All three arrays are [couple, gene]. The crossovers differ only in which genes they take from the father.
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


def cycle(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """For permutations (Oliver, Smith and Holland, 1987): each cycle of positions comes whole from one parent.

    A position leads to the one where the mother holds the item that the father holds here. Going on so comes back
    to the start, and both parents hold the same items on that cycle, so the child is a permutation too.
    """
    position_in_mother = np.argsort(mothers, axis=1)  # [couple, item]
    leads_to = np.take_along_axis(position_in_mother, fathers.astype(np.int64), axis=1)
    tosses = rng.random(mothers.shape) < 0.5
    from_father = np.take_along_axis(tosses, _first_of_cycle(leads_to), axis=1)
    return _combine(mothers, fathers, from_father)


def _first_of_cycle(leads_to: Array) -> Array:
    """[couple, position] the lowest position on the same cycle. Each pass looks twice as far along it."""
    couples, genes = leads_to.shape
    first = np.tile(np.arange(genes), (couples, 1))
    for _ in range(genes.bit_length()):
        first = np.minimum(first, np.take_along_axis(first, leads_to, axis=1))
        leads_to = np.take_along_axis(leads_to, leads_to, axis=1)
    return first


def _coin_tosses(count: int, rng: np.random.Generator) -> Array:
    """Zeros and ones, eight from each random byte."""
    random_bytes = np.frombuffer(rng.bytes(math.ceil(count / 8)), np.uint8)
    return np.unpackbits(random_bytes, count=count)


def _combine(mothers: Array, fathers: Array, from_father: Array) -> Array:
    """`np.where(from_father, fathers, mothers)` as arithmetic, which does not branch on every random gene."""
    children = fathers - mothers
    children *= from_father
    children += mothers
    return children


CROSSOVERS: dict[str, Crossover] = {"uniform": uniform, "one-point": one_point, "cyclic": cyclic, "cycle": cycle}
