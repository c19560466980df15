"""For one shoe, each node's weight and each action's immediate value. No strategy enters here.

    weight(hand, up)            = P(one ordering of the hand's cards, and the up card)
    immediate(hand, action, up) = weight × what the action wins without any further decision

Neither is conditional on the peek. Where the dealer peeks, a round with a natural is over before any play,
so it adds nothing to any action, and what it pays is kept apart in `WeightedHands.peeked`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from oddsmith.blackjack.exact.constants import NONE
from oddsmith.blackjack.exact.dealer import NATURALS, STANDING, WEIGHT, Dealer
from oddsmith.blackjack.exact.graphs import HandGraph, Held, hand_graph
from oddsmith.blackjack.exact.hands import card_counts, hand_lists
from oddsmith.blackjack.exact.immediate import Sums, immediate_values
from oddsmith.blackjack.exact.openings import Openings, Pair
from oddsmith.blackjack.exact.prices import prices_of
from oddsmith.blackjack.exact.splits import Splits, UnweightedGraph
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import SURRENDER, UNSPLIT
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.protocol import Array


@dataclass(frozen=True, eq=False)
class WeightedGraph:
    """The unsplit round, or one kind of split hand. A split hand's weight covers all the hands of the split."""

    graph: HandGraph
    opening_paths: Array  # [opening] how many paths begin there
    immediate: Array  # [node, action, up]
    weight: Array  # [node, up]
    naturals: Array  # [node, up] the part of the weight in which the dealer has a natural

    def total(self, values: Array) -> Array:
        """[up] the value of the whole graph, given `values[node, up]`."""
        return self.opening_paths @ values[: self.graph.openings]


class WeightedHands:
    """The unsplit round is weighed at once, and a split when it is first asked for."""

    def __init__(self, game: Blackjack) -> None:
        self.game = game
        self.tables = game.tables
        self.hands, dealers_hands = hand_lists(game)
        self.counts = card_counts(game.shoe)  # [card]
        self.ups = len(self.counts)
        self.dealer = Dealer(self.hands, dealers_hands, self.counts, game.engine.removal)
        self.openings = Openings(game, self.counts)
        self.splits = Splits(game, self.hands, self.counts)
        self.always_resplit = np.ones((2, self.ups))
        self.prices = prices_of(self.tables)
        self._weighed_splits: dict[tuple[int, bytes], list[WeightedGraph]] = {}

        self.unsplit = self.weigh(self._unsplit_round())
        self._make_surrender_early()
        # The pairs of which the shoe holds both cards.
        self.possible_pairs = [pair for pair in self.openings.pairs if self.unsplit.opening_paths[pair.node]]

    @cached_property
    def peeked(self) -> Array:
        """[node, up] the value of the rounds that the dealer's peek ends."""
        graph = self.unsplit.graph
        pay = self.tables.pay[graph.wager, graph.rule_hand, DEALER_NATURAL]
        return self.where_peeking(self.unsplit.naturals * pay[:, None])

    def where_peeking(self, amounts: Array) -> Array:
        """`amounts[…, up]` for the up cards under which the dealer peeks, and zero for the others."""
        return amounts * self.tables.peeks

    def weight_after_peek(self, weighted: WeightedGraph) -> Array:
        """[node, up] the weight of the rounds that go on. A value divided by it is conditional on the peek."""
        return weighted.weight - self.where_peeking(weighted.naturals)

    def weigh_split(self, pair: Pair, resplit: Array) -> list[WeightedGraph]:
        """`resplit[FIRST or ADDED, up]` is the chance that the pair is split again when it may be."""
        may_resplit = self.splits.most_hands(pair) > 2
        key = (pair.node, resplit.tobytes() if may_resplit else b"")
        if key not in self._weighed_splits:
            self._weighed_splits[key] = [self.weigh(graph) for graph in self.splits.all_hands(pair, resplit)]
        return self._weighed_splits[key]

    def weigh(self, unweighted: UnweightedGraph) -> WeightedGraph:
        graph = unweighted.graph
        sums = self.sums(graph.held, unweighted)
        immediate = immediate_values(graph, graph.plays, self.prices, sums)
        if len(graph.plain) == len(graph.keys):  # all its nodes are plain, so nothing need be copied
            return WeightedGraph(graph, unweighted.opening_paths, immediate, sums.weight, sums.naturals)
        weight, naturals = sums.weight[graph.plain], sums.naturals[graph.plain]
        return WeightedGraph(graph, unweighted.opening_paths, immediate, weight, naturals)

    def sums(self, held: Held, unweighted: UnweightedGraph) -> Sums:
        """The dealer's, for those of the graph's hands that are in `held.order`. The others' are not set."""
        prices = self.prices
        if len(prices.profiles) == 1:
            found = self._dealer_sums(held, prices.profiles[0], unweighted)
            return Sums(found[WEIGHT], found[NATURALS], found[None, STANDING])
        standing = np.zeros((len(prices.profiles), len(held.rule_hand), self.ups))
        for profile in set(prices.profile[unweighted.graph.priced].tolist()):
            found = self._dealer_sums(held, prices.profiles[profile], unweighted)
            standing[profile] = found[STANDING]
        return Sums(found[WEIGHT], found[NATURALS], standing)  # the weights are alike in every profile

    def _dealer_sums(self, held: Held, pay: Array, unweighted: UnweightedGraph) -> Array:
        """[sum, plain node, up]. One pass serves all the up cards that have the same coefficients, as most do."""
        coefficients = unweighted.coefficients
        shared = coefficients[:, 0]
        sums = self.dealer.against(held, pay, unweighted.pair_card, shared)
        if coefficients.shape[1] == 1:
            return sums
        waiting = _ups_unlike(shared, coefficients)
        while waiting.any():
            shared = coefficients[:, waiting.argmax()]
            sums = np.where(waiting, self.dealer.against(held, pay, unweighted.pair_card, shared), sums)
            waiting &= _ups_unlike(shared, coefficients)
        return sums

    def _unsplit_round(self) -> UnweightedGraph:
        """It is one hand, with no pair cards drawn beside it, so any card will do for the pair's."""
        paths = self.openings.paths
        graph = hand_graph(self.hands, self.game.shoe.columns, tuple(paths), UNSPLIT, FIRST_BET)
        return UnweightedGraph(graph, np.array(list(paths.values())), 0, np.ones((1, 1)))

    def _make_surrender_early(self) -> None:
        """Where it comes before the peek, it is paid against a natural too, in place of what `peeked` adds."""
        unsplit = self.unsplit
        opening, up = np.nonzero(unsplit.graph.early_index != NONE)
        if len(opening):
            pay = self.tables.pay[FIRST_BET, self.tables.gave_up[FIRST_BET], DEALER_NATURAL]
            unsplit.immediate[opening, SURRENDER, up] += unsplit.naturals[opening, up] * pay - self.peeked[opening, up]


def _ups_unlike(shared: Array, coefficients: Array) -> Array:
    """[up] whether its coefficients differ from the `shared` ones."""
    return (coefficients != shared[:, None]).any(axis=0)
