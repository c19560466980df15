"""Crossovers for permutations. Each takes (mothers, fathers, rng), and gives children that are permutations too.

They differ in what a child inherits: each item's position, the items' order, or which items are neighbours.
"""

import numpy as np

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.protocol import Array

NO_ITEM = -1


def cycle(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """Each cycle of positions comes whole from one parent (Oliver, Smith and Holland, 1987).

    A position leads to the one where the mother holds the item that the father holds here. Going on so comes back
    to the start, and both parents hold the same items on that cycle, so the child is a permutation too.
    """
    position_in_mother = np.argsort(mothers, axis=1)  # [couple, item]
    leads_to = np.take_along_axis(position_in_mother, fathers.astype(np.int64), axis=1)
    tosses = rng.random(mothers.shape) < 0.5
    from_father = np.take_along_axis(tosses, _first_of_cycle(leads_to), axis=1)
    return np.where(from_father, fathers, mothers)


def _first_of_cycle(leads_to: Array) -> Array:
    """[couple, position] the lowest position on the same cycle. Each pass looks twice as far along it."""
    couples, genes = leads_to.shape
    first = np.tile(np.arange(genes), (couples, 1))
    for _ in range(genes.bit_length()):
        first = np.minimum(first, np.take_along_axis(first, leads_to, axis=1))
        leads_to = np.take_along_axis(leads_to, leads_to, axis=1)
    return first


def order(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """A stretch of the mother stays where it is, and the other items follow it round the ring in the father's order."""
    couples, genes = mothers.shape
    rows = np.arange(couples)[:, None]
    after_stretch = rng.integers(genes, size=(couples, 1))
    length = rng.integers(1, max(genes, 2), (couples, 1))
    ring = (after_stretch + np.arange(genes)) % genes  # the positions from there on, so the stretch comes last
    in_stretch = np.arange(genes) >= genes - length

    turned = mothers[rows, ring]
    is_kept = np.zeros(mothers.shape, bool)  # [couple, item]
    is_kept[rows, turned] = in_stretch
    fathers_turned = fathers[rows, ring]
    turned[~in_stretch] = fathers_turned[~is_kept[rows, fathers_turned]]  # each row has as many gaps as items left

    children = np.empty_like(mothers)
    children[rows, ring] = turned
    return children


def edge(mothers: Array, fathers: Array, rng: np.random.Generator) -> Array:
    """Edge recombination: both parents are rings, and the child steps from each item to one of its neighbours in them.

    It takes a neighbour that both parents have, or else the one with the fewest unused neighbours of its own, which
    would be the hardest to reach later. Only when all four are used does it jump to any unused item.
    """
    couples, genes = mothers.shape
    rows = np.arange(couples)[:, None]
    neighbours = np.empty((couples, genes, 4), np.int16)
    for side, (parents, step) in enumerate([(mothers, 1), (mothers, -1), (fathers, 1), (fathers, -1)]):
        neighbours[rows, parents, side] = np.roll(parents, step, axis=1)

    children = mothers.copy()  # a child begins as its mother does, so that a mother crossed with herself is copied
    shuffled = rng.permuted(mothers, axis=1)
    _follow_edges(neighbours, shuffled, np.argsort(shuffled, axis=1), np.zeros(mothers.shape, bool), children)
    return children


@kernel
def _follow_edges(neighbours: Array, shuffled: Array, lots: Array, used: Array, children: Array) -> None:
    """All are by couple. `shuffled` lists the items to jump to, and `lots[item]` breaks ties."""
    couples, genes = children.shape
    for couple in range(couples):
        child = children[couple]
        jumps = 0
        for position in range(genes):
            if position >= 2:
                child[position] = _best_neighbour(neighbours[couple], child[position - 1], used[couple], lots[couple])
            while child[position] == NO_ITEM or used[couple, child[position]]:
                child[position] = shuffled[couple, jumps]
                jumps += 1
            used[couple, child[position]] = True


@kernel
def _best_neighbour(neighbours: Array, item: int, used: Array, lots: Array) -> int:
    best = NO_ITEM
    best_rank = (True, 0, 0)
    for neighbour in neighbours[item]:
        if used[neighbour]:
            continue
        times_listed = 0
        for other in neighbours[item]:
            times_listed += other == neighbour
        rank = (times_listed == 1, _unused_neighbours(neighbours[neighbour], used), lots[neighbour])
        if best == NO_ITEM or rank < best_rank:
            best = neighbour
            best_rank = rank
    return best


@kernel
def _unused_neighbours(listed: Array, used: Array) -> int:
    """One that both parents have is counted once."""
    count = 0
    for side in range(len(listed)):
        is_repeated = side >= 2 and (listed[side] == listed[0] or listed[side] == listed[1])
        if not used[listed[side]] and not is_repeated:
            count += 1
    return count
