"""Genes that are real numbers between bounds. The engine holds them just as the user sees them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Array
from oddsmith.methods.genetic.genome import MAX_GENES, Genome, split_by_chromosome

LARGEST_BOUND = 1e150  # beyond it, squares overflow
Ranges = Sequence[Sequence[float]] | Array  # (low, high) for each gene
Bounds = Ranges | Mapping[str, Ranges]  # the genes, or named chromosomes of them


class RealGenome:
    kind = "bounds"

    def __init__(self, bounds: Bounds) -> None:
        given = bounds if isinstance(bounds, Mapping) else {"genes": bounds}
        ranges = {str(name): _as_pairs(pairs) for name, pairs in given.items()}
        self.lengths = {name: len(pairs) for name, pairs in ranges.items()}  # of each chromosome
        if not 1 <= sum(self.lengths.values()) <= MAX_GENES:
            raise InputError(f"A genome needs 1 to {MAX_GENES:,} genes. Change bounds.")

        self.lows, self.highs = np.concatenate(list(ranges.values())).T  # [gene]
        is_sound = (self.lows >= -LARGEST_BOUND) & (self.lows <= self.highs) & (self.highs <= LARGEST_BOUND)
        if not is_sound.all():
            gene = np.flatnonzero(~is_sound)[0]
            pair = f"({self.lows[gene]:g}, {self.highs[gene]:g})"
            fix = f"Give the lower first, and keep both within ±{LARGEST_BOUND:g}."
            raise InputError(f"bounds cannot be {pair}, as for gene {gene}. {fix}")
        self.sizes = self.highs - self.lows  # [gene] the width of its range

    def __len__(self) -> int:
        return len(self.sizes)

    def identity(self) -> str:
        return repr([self.lows.tolist(), self.highs.tolist()])

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return rng.uniform(self.lows, self.highs, (count, len(self)))

    def decode(self, genes: Array) -> Array:
        return genes.copy()  # a fitness function may write to it

    def encode(self, individuals: Iterable[Iterable[object]]) -> Array:
        try:
            rows = [list(individual) for individual in individuals]
            genes = np.array(rows, float).reshape(len(rows), len(self))
        except (ValueError, TypeError):
            raise InputError(f"Each first individual must have {len(self)} genes, each a number.") from None
        if (self.within_bounds(genes) != genes).any():
            raise InputError("The first population holds a gene that is not within its bounds. Change it, or them.")
        return genes

    def checked(self, individuals: ArrayLike, count: int, source: str) -> Array:
        """`count` individuals that come from the user's operator. `source` names them in an error."""
        genes = np.asarray(individuals)
        shape = (count, len(self))
        if genes.shape != shape or genes.dtype.kind not in "fiub":
            raise InputError(f"{source} must be numbers of shape {shape}, not {genes.shape}.")
        if np.isnan(genes).any():
            raise InputError(f"{source} holds NaN. Return numbers.")
        return self.within_bounds(genes)

    def within_bounds(self, genes: Array) -> Array:
        return np.clip(genes, self.lows, self.highs)

    def chromosomes(self, individual: Array) -> dict[str, list[object]]:
        return split_by_chromosome(individual, self.lengths)

    def diversity(self, genes: Array) -> float:
        """The mean over genes of their standard deviation, as a share of what it is among random individuals."""
        is_free = self.sizes > 0
        if not is_free.any():
            return 0.0
        among_random = self.sizes[is_free] / np.sqrt(12)
        return float(np.mean(genes.std(axis=0)[is_free] / among_random))

    def vote(self, genes: Array) -> Array:
        """The individual that has the median at each gene."""
        return np.median(genes, axis=0)


AnyGenome = Genome | RealGenome


def _as_pairs(given: Ranges) -> Array:
    """[gene, low or high]"""
    try:
        pairs = np.array(given, float)
        return pairs.reshape(len(pairs), 2)
    except (ValueError, TypeError):
        fix = "Give a low and a high number for each gene, as in [(-5, 5)] * 10."
        raise InputError(f"bounds cannot be {quoted(given)}. {fix}") from None
