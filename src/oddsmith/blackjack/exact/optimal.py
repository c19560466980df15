"""The best play for each hand's exact cards: V(h) = max over legal a of Q(h, a).

A split hand takes the legal action that is best for the same cards and stakes unsplit, and a pair that is
split is split again whenever it may be. Analysts call this CDZ-. It lets the work go in three steps:

1. Find the best play of every unsplit hand, leaving splits out.
2. Value each split with its hands played in that way.
3. Choose again at the openings, now with splitting among the actions.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.constants import MAY_SPLIT, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.exact.graphs import HandGraph, Held
from oddsmith.blackjack.exact.hands import HandList
from oddsmith.blackjack.exact.immediate import immediate_values
from oddsmith.blackjack.exact.openings import Pair
from oddsmith.blackjack.exact.strategies import Values, best_action, choose_again, optimise, round_value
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
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import first_of, without_first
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
    graph = weighted.unsplit.graph
    keys = graph.keys
    by_key = np.argsort(keys, kind="stable")
    rank_keys = weighted.hands.card_keys[list(weighted.game.shoe.columns)]
    return NodeFinder(keys[by_key], by_key, rank_keys, _nodes_with_same_stakes(weighted.tables, graph))


def _nodes_with_same_stakes(tables: Tables, unsplit: HandGraph) -> Array:
    """`NodeFinder.node_with`. A wager that only a split makes is played as the one that looks the same."""
    wagers = tables.wagers
    node_with = unsplit.node_with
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
    plays: Array  # [node] mask of all that it does there
    needed: Array  # [plain node] whether its cards are reached, or drawn to by a double
    stands_against: Array  # [plain node] mask of the up cards against which a hand ends with its cards


class Optimal:
    """A `Strategy`. Splits, which cost most of the time, are valued when first needed."""

    def __init__(self, weighted: WeightedHands) -> None:
        self.weighted = weighted
        graph = weighted.unsplit.graph
        never_split = np.full((graph.openings, weighted.ups), _WORSE_THAN_ANY_PLAY)
        self.without_splits = optimise(weighted.unsplit, never_split)

    @cached_property
    def at_openings(self) -> Values:
        """Of the unsplit graph's openings, splits included."""
        weighted = self.weighted
        splits = np.zeros((weighted.unsplit.graph.openings, weighted.ups))
        for pair in weighted.possible_pairs:
            splits[pair.node] = self.split_value(pair)
        return choose_again(weighted.unsplit, self.without_splits, splits)

    @cached_property
    def values(self) -> Values:
        """The same for all its nodes."""
        openings = self.weighted.unsplit.graph.openings
        parts = zip(self.at_openings, self.without_splits, strict=True)
        return Values(*(np.concatenate([first, later[openings:]]) for first, later in parts))

    @property
    def ev(self) -> float:
        return round_value(self.weighted, self.at_openings)

    def choices(self, graph: HandGraph) -> Array:
        if graph is self.weighted.unsplit.graph:
            return self.values.choices
        choices = np.zeros((len(graph.hand), PLAYS, self.weighted.ups))
        _choose_as_unsplit(self._as_unsplit(graph), graph.legal, choices)
        return choices

    def split_value(self, pair: Pair) -> Array:
        """[up] Q(pair, split), as Σ paths × immediate. Only what best play meets is weighed."""
        weighted = self.weighted
        value = np.zeros(weighted.ups)
        for_one_path = 1 / weighted.unsplit.opening_paths[pair.node]
        for hands in weighted.splits.all_hands(pair, weighted.always_resplit):
            graph = hands.graph
            walk = self._walk(graph, for_one_path)
            sums = weighted.sums(_held_on(walk, graph.held), hands)
            immediate = immediate_values(graph, walk.plays, weighted.prices, sums)
            _add_immediate(walk, immediate, value)
        return value

    def policy(self) -> ExactCards:
        weighted = self.weighted
        splits = np.zeros((len(weighted.game.shoe.ranks), weighted.ups), bool)
        for pair in weighted.openings.pairs:
            splits[pair.ranks] = self.values.choices[pair.node, SPLIT] > 0
        return ExactCards(node_finder(weighted), self.values.actions, weighted.unsplit.weight, splits)

    def _walk(self, graph: HandGraph, opening_paths: float) -> _Walk:
        walk = _Walk(
            paths=np.zeros(graph.legal.shape),
            action=np.zeros(graph.legal.shape, np.uint8),
            plays=np.zeros(len(graph.plain), np.int64),
            needed=np.zeros(len(graph.keys), bool),
            stands_against=np.zeros(len(graph.keys), np.int64),
        )
        walk.paths[: graph.openings] = opening_paths
        walk.needed[: graph.openings] = True
        _walk_as_unsplit(self._as_unsplit(graph), graph.legal, graph.plain, graph.links, graph.double_links, walk)
        return walk

    def _as_unsplit(self, graph: HandGraph) -> _AsUnsplit:
        unsplit = self.weighted.unsplit
        nodes = _unsplit_nodes(self.weighted.hands, unsplit.graph, graph)
        return _AsUnsplit(nodes, self.without_splits.actions, unsplit.weight)


@lru_cache(maxsize=512)
def _unsplit_nodes(hands: HandList, unsplit: HandGraph, graph: HandGraph) -> Array:
    """`_AsUnsplit.node`."""
    plain_node_of_hand = np.zeros(len(hands.keys) + 1, np.uint32)
    plain_node_of_hand[unsplit.hand] = unsplit.plain
    return _nodes_with_same_stakes(hands.tables, unsplit)[graph.wager, plain_node_of_hand[graph.hand]]


def _held_on(walk: _Walk, held: Held) -> Held:
    """Just the hands that a walk needs.

    Most stand only against a high up card, under which the dealer has few hands. So they are put together.
    """
    (nodes,) = walk.needed.nonzero()
    low_ups = walk.stands_against[nodes].astype(np.uint8)  # bytes sort quickly, and any order gives the same values
    return Held(held.counts, held.rule_hand, nodes[low_ups.argsort(kind="stable")], walk.stands_against)


@kernel
def _choose_as_unsplit(unsplit: _AsUnsplit, legal: Array, choices: Array) -> None:
    for node in range(len(legal)):
        same_cards = signed(unsplit.node[node])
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
        if not walk.needed[plain[node]]:  # a hand that was drawn to is needed, and so is an opening
            continue
        same_cards = signed(unsplit.node[node])
        hits = doubles = 0  # masks of up cards
        for up in range(legal.shape[1]):
            if not paths[node, up]:
                continue
            action = best_action(unsplit.actions, same_cards, up, legal[node, up], unsplit.weight[same_cards, up])
            walk.action[node, up] = action
            walk.plays[node] |= 1 << action
            if action == STAND:
                walk.stands_against[plain[node]] |= 1 << up
            elif action == HIT:
                hits |= 1 << up
            elif action == DOUBLE:
                doubles |= 1 << up
        if not hits and not doubles:
            continue

        for card in range(links.shape[1]):
            drawn = links[plain[node], card]
            if drawn < 0:
                continue
            walk.needed[unsigned(drawn)] = True
            walk.stands_against[unsigned(drawn)] |= doubles
            _pass_on(paths, node, links[node, card], hits)
            if double_links.shape[1] > 0:
                _pass_on(paths, node, double_links[node, card], doubles)


@kernel
def _pass_on(paths: Array, node: int, child: int, ups: int) -> None:
    """Add a node's paths to its child's, if it has one, for the up cards in a mask."""
    if child < 0:
        return
    while ups:
        up = first_of(ups)
        ups = without_first(ups)
        paths[unsigned(child), up] += paths[unsigned(node), up]


@kernel
def _add_immediate(walk: _Walk, immediate: Array, total: Array) -> None:
    for node in range(len(walk.plays)):
        if walk.plays[node]:
            for up in range(len(total)):
                total[up] += walk.paths[node, up] * immediate[node, walk.action[node, up], up]
