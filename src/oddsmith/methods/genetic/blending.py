"""Crossovers for real genes. Each takes (mothers, fathers, rng), and the mother is the fitter of her couple.

A child's step is about as long as its parents are far apart, so steps shrink by themselves as the population closes
in. A child may land out of bounds, and the engine then moves it onto them.
"""

import numpy as np

from oddsmith.core.protocol import Array

BLEND_REACH = 0.5  # α: how far beyond either parent a gene may land, as a share of the gap between them
SBX_INDEX = 2  # η: the larger it is, the nearer children stay to their parents
DIFFERENCE_FACTORS = (0.9, 1.3)  # the least and the most

# Of `mixed`. These were chosen on the sphere, Rosenbrock's function and Rastrigin's, with 10 and 30 genes.
MIXED_REACH = 0.15
MIXED_SHARE = 0.7  # of the genes, which are blended


def blend(mothers: Array, fathers: Array, rng: np.random.Generator, reach: float = BLEND_REACH) -> Array:
    """BLX-α: each gene is drawn evenly from between its parents' values, and somewhat beyond."""
    shares = rng.uniform(-reach, 1 + reach, mothers.shape)
    return mothers + shares * (fathers - mothers)


def simulated_binary(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """SBX: half of the genes are crossed, and each lands most likely close to one parent's value."""
    spread = (1 - rng.random(mothers.shape)) ** (1 / (SBX_INDEX + 1))  # from the middle, in half gaps; 1 is a parent
    is_outside = rng.random(mothers.shape) < 0.5
    spread = np.where(is_outside, 1 / spread, spread)
    side = rng.choice([-1, 1], mothers.shape)
    crossed = (mothers + fathers) / 2 + side * spread * (fathers - mothers) / 2
    return np.where(rng.random(mothers.shape) < 0.5, crossed, mothers)


def differential(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """From the mean of all mothers, a step like that from the father to the mother, as in differential evolution.

    That step tends to lead uphill. All genes move together, so it can follow a slanting ridge.
    """
    factors = rng.uniform(*DIFFERENCE_FACTORS, (len(mothers), 1))
    return mothers.mean(axis=0) + factors * (mothers - fathers)


def mixed(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """Every third child is differential. The rest blend most of their genes, which helps where genes act separately."""
    blended = blend(mothers, fathers, rng, MIXED_REACH)
    children = np.where(rng.random(mothers.shape) < MIXED_SHARE, blended, mothers)
    children[::3] = differential(mothers[::3], fathers[::3], rng)
    return children
