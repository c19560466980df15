"""What each gene may be."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Array

MAX_ALLELES = 30_000
MAX_GENES = 1_000_000
Gene = int | Sequence[Any]  # a number k of alleles, meaning 0…k-1, or their labels
Alleles = Sequence[Gene] | Mapping[str, Sequence[Gene]]  # the genes, or named chromosomes of them


class Genome:
    """Individuals are rows of allele numbers. Users see labels."""

    def __init__(self, alleles: Alleles | None = None, permutation: Gene | None = None) -> None:
        if (alleles is None) == (permutation is None):
            raise InputError("Give either alleles, such as [2] * 30, or permutation, such as 10.")
        self.is_permutation = permutation is not None
        if permutation is not None:
            alleles = [permutation] * len(_labels(permutation))
        chromosomes = alleles if isinstance(alleles, Mapping) else {"genes": alleles}
        try:
            self.lengths = {str(name): len(genes) for name, genes in chromosomes.items()}  # type: ignore[arg-type]
        except TypeError:
            raise InputError("alleles must list each gene, as in [2] * 30 or [['a', 'b'], 3].") from None
        if not 1 <= sum(self.lengths.values()) <= MAX_GENES:
            raise InputError(f"A genome needs 1 to {MAX_GENES:,} genes. Change alleles.")
        self.labels = [_labels(gene) for genes in chromosomes.values() for gene in genes]  # type: ignore[union-attr]
        self.sizes = np.array([len(labels) for labels in self.labels])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self._binary, self._table = bool((self.sizes == 2).all()), None
        if not all(isinstance(labels, range) and labels == range(len(labels)) for labels in self.labels):
            flat = [label for labels in self.labels for label in labels]
            alike = any(all(isinstance(label, kind) for label in flat) for kind in (str, int | float | np.number))
            self._table = np.array(flat) if alike else np.fromiter(flat, object)

    def __len__(self) -> int:
        return len(self.sizes)

    def random(self, count: int, rng: np.random.Generator) -> Array:
        if self.is_permutation:
            return rng.permuted(np.tile(np.arange(len(self), dtype=np.int16), (count, 1)), axis=1)
        return rng.integers(self.sizes, size=(count, len(self)), dtype=np.int16)

    def decode(self, genes: Array) -> Array:
        """A new array of labels. Numbers are 64 bits wide, so that a user's arithmetic cannot overflow."""
        return genes.astype(np.int64) if self._table is None else self._table[genes + self.starts]

    def encode(self, rows: Any) -> Array:
        try:
            genes = [[list(labels).index(x) for x, labels in zip(row, self.labels, strict=True)] for row in rows]
        except (ValueError, TypeError):
            raise InputError(f"Each first individual must have {len(self)} genes, each one of its alleles.") from None
        return self.checked(np.array(genes).reshape(-1, len(self)), len(genes), "The first population")

    def checked(self, genes: Any, count: int, source: str) -> Array:
        genes = np.asarray(genes)
        if genes.shape != (count, len(self)) or (genes.size and genes.dtype.kind not in "iub"):
            raise InputError(f"{source} must be whole numbers of shape {(count, len(self))}, not {genes.shape}.")
        if ((genes < 0) | (genes >= self.sizes)).any():
            raise InputError(f"{source} holds a gene that is not one of its alleles. Use allele numbers from 0.")
        if self.is_permutation and (np.sort(genes, axis=1) != np.arange(len(self))).any():
            raise InputError(f"{source} holds a row that is no permutation. Use each item once.")
        return genes.astype(np.int16)

    def chromosomes(self, individual: Array) -> dict[str, list[Any]]:
        parts = np.split(individual, np.cumsum(list(self.lengths.values()))[:-1])
        return {name: part.tolist() for name, part in zip(self.lengths, parts, strict=True)}

    def tallies(self, genes: Array) -> Array:
        """How many individuals hold each allele of each gene, laid end to end."""
        if self._binary and len(genes) < 2**15:  # counting ones is far quicker, in the genes' own 16 bits
            ones = genes.sum(axis=0, dtype=np.int16)
            return np.array([len(genes) - ones, ones], np.int64).T.ravel()
        return np.bincount((genes + self.starts).ravel(), minlength=self.sizes.sum())


def _labels(gene: Any) -> Sequence[Any]:
    try:
        labels = range(gene) if isinstance(gene, int | np.integer) else gene if isinstance(gene, range) else list(gene)
    except TypeError:
        labels = []
    if not 1 <= len(labels) <= MAX_ALLELES:
        raise InputError(f"A gene cannot be {quoted(gene)}. Give 1 to {MAX_ALLELES:,} alleles, as a number or a list.")
    return labels
