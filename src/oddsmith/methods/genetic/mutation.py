"""Changing children in place. `rates[gene]` is the chance that a gene mutates."""

import numpy as np

from oddsmith.core.protocol import Array


def reset(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """A mutated gene becomes one of its other alleles."""
    rows, genes = _struck(children, rates, rng)
    sizes = sizes[genes]
    shift = 1 + rng.integers(sizes.clip(2) - 1) if sizes.max(initial=0) > 2 else 1  # two alleles leave no choice
    children[rows, genes] = (children[rows, genes] + shift) % sizes


def reverse(children: Array, rates: Array, sizes: Array, rng: np.random.Generator) -> None:
    """The stretch from a mutated gene to another is reversed, so a permutation stays one."""
    rows, genes = _struck(children, rates, rng)
    others = (genes + 1 + rng.integers(max(len(sizes) - 1, 1), size=len(genes))) % len(sizes)
    for row, low, high in zip(rows, np.minimum(genes, others), np.maximum(genes, others) + 1, strict=True):
        children[row, low:high] = children[row, low:high][::-1].copy()


def _struck(children: Array, rates: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draws only the few places that mutate: at the highest rate, then thinned to each gene's own."""
    top = rates.max()
    places = rng.choice(children.size, rng.binomial(children.size, top), replace=False, shuffle=False)
    rows, genes = np.divmod(places, children.shape[1])
    kept = rng.random(len(places)) * top < rates[genes]
    return rows[kept], genes[kept]
