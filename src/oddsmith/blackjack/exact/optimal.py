"""The best play for each hand's exact cards.

A split hand takes the legal action that is best for the same cards unsplit, and a pair that is
split is split again whenever it may be. Analysts call this CDZ-.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.layouts import PLAYS, Layout
from oddsmith.blackjack.exact.strategies import (
    Valued,
    best_action,
    round_value,
    value_piece,
)
from oddsmith.blackjack.exact.weights import WeightedHands
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    DECLINE,
    DOUBLE,
    HIT,
    INSURING,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
)
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream


@compiled
class NodeFinder(NamedTuple):
    """Finds the hand in play among the nodes of a layout."""

    keys: Array  # [listed hand] sorted
    nodes: Array  # [listed hand]
    rank_keys: Array  # [rank]

    def node_in_play(self, state: State) -> int:
        """-1 if it is not listed."""
        key = np.uint64(0)
        for rank in range(len(self.rank_keys)):
            key += np.uint64(state.held[rank]) * self.rank_keys[rank]
        low, count = 0, len(self.keys)
        while count > 1:
            half = count // 2
            low += half * (self.keys[low + half] <= key)
            count -= half
        return self.nodes[low] if self.keys[low] == key else -1


def node_finder(weighted: WeightedHands, keys: Array) -> NodeFinder:
    order = np.argsort(keys, kind="stable")
    return NodeFinder(keys[order], order, weighted.hands.card_keys[list(weighted.columns)])


@compiled
class ExactCards(NamedTuple):
    """`Optimal` as a policy at the table."""

    finder: NodeFinder
    actions: Array  # [node, action, up]
    mass: Array  # [node, up]
    splits: Array  # [rank, up]

    def choose(self, engine: BlackjackEngine, state: State, rng: Stream) -> int:
        legal, up, early = engine.legal(state), state.up_column, state.context == BEFORE_PEEK
        if early:
            legal = engine.legal_at[UNSPLIT, state.hand[state.turn], up] | 1 << SURRENDER
        node, action = self.finder.node_in_play(state), STAND
        if legal >> SPLIT & 1 and self.splits[state.first[state.turn], up]:
            action = SPLIT
        elif node >= 0:
            action = best_action(self.actions, node, up, legal & ~(1 << SPLIT), self.mass[node, up])
        return DECLINE if state.context == INSURING or (early and action != SURRENDER) else action


class Optimal:
    """A `Strategy`. Splits, which cost most of the time, are valued when first needed."""

    def __init__(self, weighted: WeightedHands) -> None:
        self.weighted = weighted
        main = weighted.main
        self._choices = np.empty_like(main.worth)
        self.unsplit = value_piece(main, self._choices, np.full(main.mass[: len(main.starts)].shape, -9.0), True)
        self._node_of = np.zeros(len(weighted.hands.state) + 1, np.uint32)
        self._node_of[main.layout.hand] = np.arange(len(main.layout.hand))

    @cached_property
    def valued(self) -> Valued:
        return value_piece(self.weighted.main, self._choices, self.splits(), True)

    @property
    def ev(self) -> float:
        return round_value(self.weighted, self.valued)

    def choices(self, nodes: Layout) -> Array:
        if nodes is self.weighted.main.layout:
            return self._best_choices()
        choices = np.zeros((len(nodes.hand), PLAYS, nodes.legal.shape[1]))
        _pick(self._node_of[nodes.hand], nodes.legal, self.unsplit.actions, self.weighted.main.mass, choices)
        return choices

    def splits(self, only: int | None = None) -> Array:
        """[opening, up] the worth of splitting every pair, or one. It weighs just the hands that best play meets."""
        weighted, starts = self.weighted, self.weighted.main.starts
        values, always = np.zeros((len(starts), len(weighted.counts))), np.ones(len(weighted.counts))
        for pair in weighted.pairs:
            for part in weighted.split_parts(pair, always) if starts[pair.node] and only in (None, pair.node) else ():
                nodes = part.layout
                paths, taken = np.zeros(nodes.legal.shape), np.zeros(nodes.legal.shape, np.uint8)
                paths[: len(part.starts)], needed = 1 / starts[pair.node], np.zeros(len(paths), bool)
                unsplit, actions, mass = self._node_of[nodes.hand], self.unsplit.actions, weighted.main.mass
                _follow(unsplit, nodes.legal, nodes.links, actions, mass, paths, taken, needed)
                _add_up(paths, taken, weighted.weigh(part, needed).worth, values[pair.node])
        return values

    def policy(self) -> ExactCards:
        weighted, choices = self.weighted, self._best_choices()
        splits = np.zeros((len(weighted.columns), len(weighted.counts)), bool)
        for pair in weighted.pairs:
            splits[weighted.ranks_of(pair)] = choices[pair.node, SPLIT] > 0
        return ExactCards(
            node_finder(weighted, weighted.main.layout.keys), self.valued.actions, weighted.main.mass, splits
        )

    def _best_choices(self) -> Array:
        _ = self.valued  # valuing the splits completes the choices
        return self._choices


@kernel
def _pick(unsplit: Array, legal: Array, actions: Array, mass: Array, choices: Array) -> None:
    for node in range(len(unsplit)):
        for up in range(legal.shape[1]):
            best = best_action(actions, unsplit[node], up, legal[node, up], mass[unsplit[node], up])
            choices[node, SPLIT if legal[node, up] >> SPLIT & 1 else best, up] = 1.0


@kernel
def _follow(
    unsplit: Array, legal: Array, links: Array, actions: Array, mass: Array, paths: Array, taken: Array, needed: Array
) -> None:
    """Spread `paths[node, up]` from the openings by the action `taken`, and mark the nodes whose worth is `needed`."""
    for node in range(len(unsplit)):
        for up in range(legal.shape[1]):
            if paths[node, up]:
                best = best_action(actions, unsplit[node], up, legal[node, up], mass[unsplit[node], up])
                taken[node, up], needed[node] = best, True
                for value in range(links.shape[1] if best in (HIT, DOUBLE) else 0):
                    if links[node, value] >= 0:
                        child = unsigned(links[node, value])
                        paths[child, up] += paths[node, up] * (best == HIT)
                        needed[child] = True


@kernel
def _add_up(paths: Array, taken: Array, worth: Array, total: Array) -> None:
    for node in range(len(paths)):
        for up in range(len(total)):
            total[up] += paths[node, up] * worth[node, taken[node, up], up]
