"""What each gene may be.

A gene takes one of a few values, its *alleles*. Inside the engine these are numbered from 0, and a population is an
array of such numbers, [individual, gene]. The user sees each allele's *label* instead, which can be any object.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Array

MAX_ALLELES = 30_000
MAX_GENES = 1_000_000
Gene = int | Sequence[object]  # a number k of alleles, meaning 0…k-1, or their labels
Alleles = Sequence[Gene] | Mapping[str, Sequence[Gene]]  # the genes, or named chromosomes of them


class Genome:
    def __init__(self, alleles: Alleles | None = None, permutation: Gene | None = None) -> None:
        chromosomes = _chromosomes(alleles, permutation)
        self.kind = "alleles" if permutation is None else "permutation"
        try:
            self.lengths = {str(name): len(genes) for name, genes in chromosomes.items()}  # of each chromosome
        except TypeError:
            raise InputError("alleles must list each gene, as in [2] * 30 or [['a', 'b'], 3].") from None
        if not 1 <= sum(self.lengths.values()) <= MAX_GENES:
            raise InputError(f"A genome needs 1 to {MAX_GENES:,} genes. Change alleles.")

        self.labels: list[Sequence[object]] = []  # [gene][allele]
        for genes in chromosomes.values():
            self.labels += [_labels_of(gene) for gene in genes]
        self.sizes = np.array([len(labels) for labels in self.labels])  # [gene] its number of alleles
        self.starts = np.cumsum(self.sizes) - self.sizes  # [gene] its place when all alleles are laid end to end
        self._is_binary = bool((self.sizes == 2).all())
        self._all_labels = _laid_end_to_end(self.labels)

    def __len__(self) -> int:
        return len(self.sizes)

    def identity(self) -> str:
        """What tells it from other genomes of its kind."""
        return repr(self.labels)

    def random(self, count: int, rng: np.random.Generator) -> Array:
        if self.kind == "permutation":
            in_order = np.tile(np.arange(len(self), dtype=np.int16), (count, 1))
            return rng.permuted(in_order, axis=1)
        return rng.integers(self.sizes, size=(count, len(self)), dtype=np.int16)

    def decode(self, genes: Array) -> Array:
        """A new array of labels. Numbers are 64 bits wide, so that a user's arithmetic cannot overflow."""
        if self._all_labels is None:
            return genes.astype(np.int64)
        return self._all_labels[genes + self.starts]

    def encode(self, individuals: Iterable[Iterable[object]]) -> Array:
        """The allele numbers of a first population that is given by its labels."""
        try:
            rows = [self._allele_numbers(individual) for individual in individuals]
        except (ValueError, TypeError):
            raise InputError(f"Each first individual must have {len(self)} genes, each one of its alleles.") from None
        return self.checked(np.array(rows).reshape(-1, len(self)), len(rows), "The first population")

    def _allele_numbers(self, individual: Iterable[object]) -> list[int]:
        return [list(labels).index(label) for label, labels in zip(individual, self.labels, strict=True)]

    def checked(self, individuals: ArrayLike, count: int, source: str) -> Array:
        """`count` individuals that come from the user. `source` names them in an error."""
        genes = np.asarray(individuals)
        shape = (count, len(self))
        are_whole_numbers = genes.size == 0 or genes.dtype.kind in "iub"
        if genes.shape != shape or not are_whole_numbers:
            raise InputError(f"{source} must be whole numbers of shape {shape}, not {genes.shape}.")
        if (genes < 0).any() or (genes >= self.sizes).any():
            raise InputError(f"{source} holds a gene that is not one of its alleles. Use allele numbers from 0.")
        if self.kind == "permutation" and (np.sort(genes, axis=1) != np.arange(len(self))).any():
            raise InputError(f"{source} holds a row that is no permutation. Use each item once.")
        return genes.astype(np.int16)

    def within_bounds(self, genes: Array) -> Array:
        """No operator of ours makes an allele that does not exist."""
        return genes

    def chromosomes(self, individual: Array) -> dict[str, list[object]]:
        return split_by_chromosome(individual, self.lengths)

    def allele_counts(self, genes: Array) -> Array:
        """How many individuals hold each allele of each gene, laid end to end."""
        if self._is_binary and len(genes) < 2**15:  # counting ones is far quicker, in the genes' own 16 bits
            ones = genes.sum(axis=0, dtype=np.int16)
            zeros = len(genes) - ones
            return np.array([zeros, ones], np.int64).T.ravel()
        return np.bincount((genes + self.starts).ravel(), minlength=self.sizes.sum())

    def diversity(self, genes: Array) -> float:
        """The chance that two random individuals differ at a random gene: the mean of 1 − Σ p², over allele shares."""
        shares = self.allele_counts(genes) / len(genes)
        return 1 - float((shares * shares).sum()) / len(self)

    def vote(self, genes: Array) -> Array:
        """The individual that has the commonest allele at each gene."""
        counts_by_gene = np.split(self.allele_counts(genes), self.starts[1:])
        return np.array([counts.argmax() for counts in counts_by_gene], np.int16)


def split_by_chromosome(individual: Array, lengths: Mapping[str, int]) -> dict[str, list[object]]:
    ends = np.cumsum(list(lengths.values()))
    parts = np.split(individual, ends[:-1])
    return {name: part.tolist() for name, part in zip(lengths, parts, strict=True)}


def _chromosomes(alleles: Alleles | None, permutation: Gene | None) -> Mapping[str, Sequence[Gene]]:
    if permutation is not None:
        items = len(_labels_of(permutation))
        return {"genes": [permutation] * items}
    return alleles if isinstance(alleles, Mapping) else {"genes": () if alleles is None else alleles}


def _labels_of(gene: Gene) -> Sequence[object]:
    labels: Sequence[object]
    if isinstance(gene, int | np.integer):
        labels = range(gene)
    elif isinstance(gene, range):
        labels = gene
    else:
        try:
            labels = list(gene)
        except TypeError:
            labels = []
    if not 1 <= len(labels) <= MAX_ALLELES:
        raise InputError(f"A gene cannot be {quoted(gene)}. Give 1 to {MAX_ALLELES:,} alleles, as a number or a list.")
    return labels


def _laid_end_to_end(labels_by_gene: Sequence[Sequence[object]]) -> Array | None:
    """All the labels in one array, or None if each allele's label is just its number."""
    if all(isinstance(labels, range) and labels == range(len(labels)) for labels in labels_by_gene):
        return None
    every_label = [label for labels in labels_by_gene for label in labels]
    all_text = all(isinstance(label, str) for label in every_label)
    all_numbers = all(isinstance(label, int | float | np.number) for label in every_label)
    if all_text or all_numbers:
        return np.array(every_label)
    return np.fromiter(every_label, object)  # NumPy would turn a mixture into text
