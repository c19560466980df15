"""Making children. Each function takes (mothers, fathers, rng) and returns one child for each couple."""

import numpy as np

from oddsmith.core.protocol import Array


def uniform(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """A coin toss at each gene."""
    tosses = np.unpackbits(np.frombuffer(rng.bytes(-(-mothers.size // 8)), np.uint8), count=mothers.size)
    return _blend(mothers, fathers, tosses.reshape(mothers.shape))


def one_point(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """The mother's genes up to a cut, and the father's after it."""
    couples, genes = mothers.shape
    return _blend(mothers, fathers, np.arange(genes) >= rng.integers(1, max(genes, 2), (couples, 1)))


def cyclic(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """The genome is a ring, and one arc of it comes from the father."""
    couples, genes = mothers.shape
    start, length = rng.integers(genes, size=(couples, 1)), rng.integers(1, max(genes, 2), (couples, 1))
    return _blend(mothers, fathers, (np.arange(genes) - start) % genes < length)


def cycle(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """For permutations (Oliver, Smith and Holland, 1987): each cycle of positions comes whole from one parent."""
    couples, genes = mothers.shape
    step = np.take_along_axis(np.argsort(mothers, axis=1), fathers.astype(np.int64), 1)
    first = np.tile(np.arange(genes), (couples, 1))
    for _ in range(genes.bit_length()):  # doubling the step finds each cycle's first position
        first, step = np.minimum(first, np.take_along_axis(first, step, 1)), np.take_along_axis(step, step, 1)
    return _blend(mothers, fathers, np.take_along_axis(rng.random(mothers.shape) < 0.5, first, 1))


def _blend(mothers: Array, fathers: Array, from_father: Array) -> Array:
    children = fathers - mothers  # np.where would branch on every random gene
    children *= from_father
    children += mothers
    return children


CROSSOVERS = {"uniform": uniform, "one-point": one_point, "cyclic": cyclic, "cycle": cycle}
