"""The best play for each hand's exact cards: V(h) = max over legal a of Q(h, a).

A split hand takes the legal action that is best for the same cards and stakes unsplit, and a pair that is
split is split again whenever it may be. Analysts call this CDZ-. It lets the work go in three steps:

1. Find the best play of every unsplit hand, leaving splits out.
2. Value each split with its hands played in that way.
3. Choose again at the openings, now with splitting among the actions.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.constants import MAY_SPLIT, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.exact.openings import Pair
from oddsmith.blackjack.exact.strategies import Values, best_action, optimise, round_value
from oddsmith.blackjack.exact.weights import WeightedHands
from oddsmith.blackjack.rulebook.choices import (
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
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream

_WORSE_THAN_ANY_PLAY = -9.0


@compiled
class NodeFinder(NamedTuple):
    """Finds the hand in play among the nodes of the unsplit graph."""

    keys: Array  # [place] the plain nodes' keys, sorted
    nodes: Array  # [place]
    rank_keys: Array  # [rank] the key of its card
    node_with: Array  # [wager, plain node] the node with those cards and the same stakes

    def node_in_play(self, state: State) -> int:
        """NONE if it is not listed."""
        return self.node_with[state.wager[state.turn], self.plain_node_in_play(state)]

    def plain_node_in_play(self, state: State) -> int:
        """NONE if it is not listed. Of several with the same cards, it is the last."""
        key = np.uint64(0)
        for rank in range(len(self.rank_keys)):
            key += np.uint64(state.held[rank]) * self.rank_keys[rank]
        low = 0
        count = len(self.keys)
        while count > 1:  # a binary search
            half = count // 2
            low += half * (self.keys[low + half] <= key)  # no `if`, which would be mispredicted half the time
            count -= half
        return self.nodes[low] if self.keys[low] == key else NONE


def node_finder(weighted: WeightedHands) -> NodeFinder:
    keys = weighted.unsplit.graph.keys
    by_key = np.argsort(keys, kind="stable")
    rank_keys = weighted.hands.card_keys[list(weighted.game.shoe.columns)]
    return NodeFinder(keys[by_key], by_key, rank_keys, _nodes_with_same_stakes(weighted))


def _nodes_with_same_stakes(weighted: WeightedHands) -> Array:
    """`NodeFinder.node_with`. A wager that only a split makes is played as the one that looks the same."""
    wagers = weighted.tables.wagers
    node_with = weighted.unsplit.graph.node_with
    alike = [wagers.index(wager.as_seen) if wager.as_seen in wagers else own for own, wager in enumerate(wagers)]
    return np.where(node_with != NONE, node_with, node_with[alike])


@compiled
class ExactCards(NamedTuple):
    """`Optimal` as a policy that the engine can ask."""

    finder: NodeFinder
    actions: Array  # [node, action, up] Q
    weight: Array  # [node, up]
    splits: Array  # [rank, up] whether its pair is split

    def choose(self, engine: BlackjackEngine, state: State, rng: Stream) -> int:
        if state.context == INSURING:
            return DECLINE
        up = state.up_column
        legal = engine.legal(state)
        if state.context == BEFORE_PEEK:  # early surrender is held against the plays that would follow the peek
            legal = engine.choices[UNSPLIT, FIRST_BET, state.hand[state.turn], up]["legal"] | MAY_SURRENDER

        node = self.finder.node_in_play(state)
        action = STAND
        if legal & MAY_SPLIT and self.splits[state.first[state.turn], up]:
            action = SPLIT
        elif node >= 0:
            action = best_action(self.actions, node, up, legal & ~MAY_SPLIT, self.weight[node, up])

        if state.context == BEFORE_PEEK and action != SURRENDER:
            return DECLINE
        return action


@compiled
class _AsUnsplit(NamedTuple):
    """What a split graph's nodes are played by."""

    node: Array  # [node of the split graph] the unsplit node with the same cards and stakes
    actions: Array  # [unsplit node, action, up] Q
    weight: Array  # [unsplit node, up]


@compiled
class _Walk(NamedTuple):
    """Where best play goes in a split graph."""

    paths: Array  # [node, up]
    action: Array  # [node, up] what it does there
    needed: Array  # [plain node] whether its cards are reached, or drawn to by a double


class Optimal:
    """A `Strategy`. Splits, which cost most of the time, are valued when first needed."""

    def __init__(self, weighted: WeightedHands) -> None:
        self.weighted = weighted
        graph = weighted.unsplit.graph
        never_split = np.full((graph.openings, weighted.ups), _WORSE_THAN_ANY_PLAY)
        self.without_splits = optimise(weighted.unsplit, never_split).actions  # [node, action, up] Q
        self._plain_node_of_hand = np.zeros(len(weighted.hands.keys) + 1, np.uint32)
        self._plain_node_of_hand[graph.hand] = graph.plain
        self._node_with = _nodes_with_same_stakes(weighted)

    @cached_property
    def values(self) -> Values:
        """Of the unsplit graph, splits included."""
        weighted = self.weighted
        splits = np.zeros((weighted.unsplit.graph.openings, weighted.ups))
        for pair in weighted.possible_pairs:
            splits[pair.node] = self.split_value(pair)
        return optimise(weighted.unsplit, splits)

    @property
    def ev(self) -> float:
        return round_value(self.weighted, self.values)

    def choices(self, graph: HandGraph) -> Array:
        if graph is self.weighted.unsplit.graph:
            return self.values.choices
        choices = np.zeros((len(graph.hand), PLAYS, self.weighted.ups))
        _choose_as_unsplit(self._as_unsplit(graph), graph.legal, choices)
        return choices

    def split_value(self, pair: Pair) -> Array:
        """[up] Q(pair, split), as Σ paths × immediate. Only the hands that best play meets are weighed."""
        weighted = self.weighted
        value = np.zeros(weighted.ups)
        for_one_path = 1 / weighted.unsplit.opening_paths[pair.node]
        for hands in weighted.splits.all_hands(pair, weighted.always_resplit):
            graph = hands.graph
            shape = graph.legal.shape
            walk = _Walk(np.zeros(shape), np.zeros(shape, np.uint8), np.zeros(len(graph.keys), bool))
            walk.paths[: graph.openings] = for_one_path
            _walk_as_unsplit(self._as_unsplit(graph), graph.legal, graph.plain, graph.links, graph.double_links, walk)
            _add_immediate(walk.paths, walk.action, weighted.weigh(hands, walk.needed).immediate, value)
        return value

    def policy(self) -> ExactCards:
        weighted = self.weighted
        splits = np.zeros((len(weighted.game.shoe.ranks), weighted.ups), bool)
        for pair in weighted.openings.pairs:
            splits[pair.ranks] = self.values.choices[pair.node, SPLIT] > 0
        return ExactCards(node_finder(weighted), self.values.actions, weighted.unsplit.weight, splits)

    def _as_unsplit(self, graph: HandGraph) -> _AsUnsplit:
        nodes = self._node_with[graph.wager, self._plain_node_of_hand[graph.hand]]
        return _AsUnsplit(nodes, self.without_splits, self.weighted.unsplit.weight)


@kernel
def _choose_as_unsplit(unsplit: _AsUnsplit, legal: Array, choices: Array) -> None:
    for node in range(len(legal)):
        same_cards = unsplit.node[node]
        for up in range(legal.shape[1]):
            action = best_action(unsplit.actions, same_cards, up, legal[node, up], unsplit.weight[same_cards, up])
            if legal[node, up] & MAY_SPLIT:
                action = SPLIT
            choices[node, action, up] = 1.0


@kernel
def _walk_as_unsplit(
    unsplit: _AsUnsplit, legal: Array, plain: Array, links: Array, double_links: Array, walk: _Walk
) -> None:
    """`walk.paths` comes in with those of the openings."""
    paths = walk.paths
    for node in range(len(legal)):
        same_cards = unsplit.node[node]
        for up in range(legal.shape[1]):
            if not paths[node, up]:
                continue
            action = best_action(unsplit.actions, same_cards, up, legal[node, up], unsplit.weight[same_cards, up])
            walk.action[node, up] = action
            walk.needed[plain[node]] = True
            if action not in (HIT, DOUBLE):
                continue
            onward = links if action == HIT else double_links
            for card in range(links.shape[1]):
                if links[plain[node], card] >= 0:
                    walk.needed[unsigned(links[plain[node], card])] = True
                    if onward.shape[1] > 0 and onward[node, card] >= 0:
                        paths[unsigned(onward[node, card]), up] += paths[node, up]


@kernel
def _add_immediate(paths: Array, action: Array, immediate: Array, total: Array) -> None:
    for node in range(len(paths)):
        for up in range(len(total)):
            total[up] += paths[node, up] * immediate[node, action[node, up], up]
