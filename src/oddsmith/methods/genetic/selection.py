"""Choosing parents. Each function takes (scores, count, rng) and returns `count` row numbers."""

from collections.abc import Callable

import numpy as np

from oddsmith.core.protocol import Array

Selection = Callable[[Array, int, np.random.Generator], Array]


def tournament(scores: Array, count: int, rng: np.random.Generator, size: int = 3) -> Array:
    """The best of `size` drawn with replacement."""
    contestants = rng.integers(len(scores), size=(count, size))
    return contestants[np.arange(count), scores[contestants].argmax(axis=1)]


def roulette(scores: Array, count: int, rng: np.random.Generator) -> Array:
    """Independent draws in proportion to fitness."""
    return _spin(_weights(scores), rng.random(count))


def universal(scores: Array, count: int, rng: np.random.Generator) -> Array:
    """Stochastic universal sampling (Baker, 1987): one spin of a wheel with evenly spaced pointers."""
    return rng.permutation(_spin(_weights(scores), (rng.random() + np.arange(count)) / count))


def ranked(scores: Array, count: int, rng: np.random.Generator) -> Array:
    """Draws in proportion to rank, the worst being 1. Equal scores share their ranks."""
    ordered = np.sort(scores)
    ranks = (np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right") + 1) / 2
    return _spin(ranks, rng.random(count))


def _weights(scores: Array) -> Array:
    """Negative scores are shifted up until the worst is zero."""
    weights = scores - min(scores.min(), 0)
    return weights if weights.any() else np.ones(len(scores))


def _spin(weights: Array, pointers: Array) -> Array:
    wheel = np.cumsum(weights)
    return np.minimum(np.searchsorted(wheel, pointers * wheel[-1], "right"), len(wheel) - 1)


SELECTIONS: dict[str, Selection] = {"tournament": tournament, "ranked": ranked, "sus": universal, "roulette": roulette}
