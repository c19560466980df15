"""Fixed strategies, and their exact values."""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.exact.layouts import MASKS, PLAYS, Layout
from oddsmith.blackjack.exact.weights import Pair, Piece, WeightedHands
from oddsmith.blackjack.tables import HIT, SPLIT, STAND, SURRENDER
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array

TIE = 1e-12  # values this close are equal, and the earlier action wins
PLAYS_BUT_STAND = MASKS - 1 - (1 << STAND)


class Strategy(Protocol):
    """A way to play that depends only on the hand, the up card and what is legal."""

    def choices(self, nodes: Layout) -> Array:
        """[node, action, up] the chance of each action."""


class TableStrategy(NamedTuple):
    chances: Array  # [table index, action]

    def choices(self, nodes: Layout) -> Array:
        no_choice = np.eye(PLAYS)[[STAND]]
        table = np.concatenate([self.chances[:, :PLAYS], no_choice])
        choices = table[nodes.index].transpose(0, 2, 1).copy()
        early, openings = table[nodes.early_index, SURRENDER], choices[: len(nodes.early_index)]
        openings *= 1 - early[:, None]
        openings[:, SURRENDER] += early
        return choices


class Valued(NamedTuple):
    """A piece under a strategy. Values are weighted as the hands' are."""

    actions: Array  # [node, action, up]
    nodes: Array  # [node, up]
    total: Array  # [up]


def value_piece(piece: Piece, choices: Array, splits: Array | None = None, improve: bool = False) -> Valued:
    """`splits[opening, up]` is the worth of splitting. With `improve`, `choices` is set to the best."""
    actions, nodes, openings = piece.worth.copy(), np.empty_like(piece.mass), len(piece.starts)
    if splits is not None:
        actions[:openings, SPLIT] = splits
    _back_up(piece.layout.links, piece.layout.legal, piece.mass, improve, choices, actions, nodes)
    return Valued(actions, nodes, piece.starts @ nodes[:openings])


def paths_through(piece: Piece, choices: Array) -> Array:
    """[node, up] how many orderings of its cards the strategy reaches each node by."""
    paths = np.zeros_like(piece.mass)
    paths[: len(piece.starts)] = piece.starts[:, None]
    _spread(piece.layout.links, choices, paths)
    return paths


def split_pieces(weighted: WeightedHands, strategy: Strategy, pair: Pair, always: bool = False) -> list[Piece]:
    """With `always`, a pair is split again whenever it may be, whatever the strategy says."""
    resplit = np.ones(len(weighted.counts)) if always else strategy.choices(weighted.pair_layout(pair, 2))[0, SPLIT]
    return weighted.split(pair, resplit)


def split_values(
    weighted: WeightedHands, strategy: Strategy, wanted: Array | None = None, always: bool = False
) -> Array:
    """[opening, up] the worth of splitting, for all pairs or those `wanted[opening]`."""
    values = np.zeros((len(weighted.main.starts), len(weighted.counts)))
    for pair in weighted.pairs:
        if weighted.main.starts[pair.node] and (wanted is None or wanted[pair.node]):
            for piece in split_pieces(weighted, strategy, pair, always):
                values[pair.node] += value_piece(piece, strategy.choices(piece.layout)).total
            values[pair.node] /= weighted.main.starts[pair.node]
    return values


def round_value(weighted: WeightedHands, valued: Valued) -> float:
    starts = weighted.main.starts
    return float(valued.total.sum() + (starts @ weighted.peeked[: len(starts)]).sum())


def exact_value(weighted: WeightedHands, strategy: Strategy) -> float:
    choices = strategy.choices(weighted.main.layout)
    splits = split_values(weighted, strategy, choices[:, SPLIT].sum(axis=1))
    return round_value(weighted, value_piece(weighted.main, choices, splits))


@kernel
def best_action(actions: Array, node: int, up: int, legal: int, mass: float) -> int:
    """`mass` is the weight of the values, to scale a tie by."""
    best, highest, rest = STAND, actions[node, STAND, up], signed(legal) & PLAYS_BUT_STAND
    while rest:
        action, rest = first_of(rest), without_first(rest)
        if actions[node, action, up] > highest + TIE * mass:
            best, highest = action, actions[node, action, up]
    return best


@kernel
def _back_up(
    links: Array, legal: Array, mass: Array, improve: bool, choices: Array, actions: Array, nodes: Array
) -> None:
    ups = nodes.shape[1]
    for later in range(len(nodes)):
        node = unsigned(len(nodes) - 1 - later)
        for value in range(ups):
            if links[node, value] >= 0:
                child = np.uint32(links[node, value])
                for up in range(ups):
                    actions[node, HIT, up] += nodes[child, up]
        for up in range(ups * improve):
            best = best_action(actions, node, up, legal[node, up], mass[node, up])
            for action in range(PLAYS):
                choices[node, action, up] = action == best
        for up in range(ups):
            total = 0.0
            for action in range(PLAYS):
                total += choices[node, action, up] * actions[node, action, up]
            nodes[node, up] = total


@kernel
def _spread(links: Array, choices: Array, paths: Array) -> None:
    for node in range(len(paths)):
        for value in range(links.shape[1]):
            child = links[node, value]
            if child >= 0:
                for up in range(paths.shape[1]):
                    paths[child, up] += paths[node, up] * choices[node, HIT, up]
