"""A split under a fixed strategy, as a short sum of one-hand values.

Cards are exchangeable: a hand has the same chances whether it is dealt before another or after it. So what
the other hands draw matters to a hand only through their second cards, which decide how many hands there are.

Let V(j) be the value of one split hand, weighted by the chance of drawing j more pair cards as well, and
write x for "one more pair card is drawn", so that x^j stands for V(j). Let r be the chance that the strategy
splits a pair again when it may. Then each hand of a finished split has these factors:

    r x        for every resplit, of whichever hand
    1 − r x    for every other hand whose second card could have made a resplit, but did not

Multiplying out, and adding over all the ways that a split can go, gives one polynomial in x. The split's
value is Σ over j of coefficient[j] × V(j). With no resplitting it is just 2 V(0).

The hand's own second card is not in the polynomial. It is the opening of a graph, and there are three
of those, because the pair's own card needs other coefficients than the rest.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.constants import ADDED, FIRST
from oddsmith.blackjack.exact.graphs import HandGraph, hand_graph
from oddsmith.blackjack.exact.hands import HandList, rank_of_each_card
from oddsmith.blackjack.exact.openings import Pair, pairing_chances
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import AFTER_ACES, AFTER_SPLIT
from oddsmith.core.protocol import Array

# A split's graphs, by the hand's second card.
OTHER_CARD = 0
SAME_CARD = 1  # the pair's card, where it cannot be split again
RESPLITTABLE = 2  # the pair's card, where it can


class UnweightedGraph(NamedTuple):
    """A graph, with all that is needed to weigh it."""

    graph: HandGraph
    opening_paths: Array  # [opening] how many paths begin there
    pair_card: int
    coefficients: Array  # [FIRST or ADDED, j, up] for j copies of the pair's card beside the hand's own


class Polynomials(NamedTuple):
    """Each is [FIRST or ADDED, j, up], the coefficient of x^j."""

    below_limit: Array  # of hands that got their second card while another split was allowed
    at_limit: Array  # of those that got it when the seat had all the hands that it may


class Splits:
    """The graphs and coefficients of each pair's split, for one shoe."""

    def __init__(self, game: Blackjack, hands: HandList, counts: Array) -> None:
        self._game = game
        self._hands = hands
        self._counts = counts
        self._ranks = rank_of_each_card(game.shoe)

    def most_hands(self, pair: Pair) -> int:
        contexts = self._game.tables.after_split[pair.rank, 2:].tolist()  # for a seat of 2 hands, 3, and so on
        resplits = contexts.count(AFTER_SPLIT) + contexts.count(AFTER_ACES)
        return 2 + resplits

    def pair_again(self, pair: Pair, hands: int) -> HandGraph:
        """The graph of a split hand that draws the pair's card again, when its seat has so many hands."""
        return self._graph(pair, hands, [pair.rank])

    def all_hands(self, pair: Pair, resplit: Array) -> list[UnweightedGraph]:
        """The whole split, where `resplit[up]` is r. RESPLITTABLE is left out if no such hand is ever played."""
        most = self.most_hands(pair)
        below_limit, at_limit = split_polynomials(most, tuple(resplit.tolist()))

        # The dealer's sums count copies of the pair's card, so each needs the chance that its rank fits too.
        fits = self._pairing_chances(pair, below_limit.shape[1] + 2)[:, None]
        all_fit = np.cumprod(fits, axis=0)[1:-1]  # [j] the pair itself and j more
        next_fits = fits[2:]  # [j] the hand's second card, after those

        other_card = below_limit + at_limit
        same_card = at_limit + below_limit * (1 - next_fits)
        coefficients = [other_card * all_fit, same_card * all_fit]
        if most > 2 and (resplit < 1).any():
            coefficients.append(below_limit * next_fits * all_fit)
        return self._with_graphs(pair, coefficients)

    def one_hand(self, pair: Pair, j: int) -> list[UnweightedGraph]:
        """V(j), as OTHER_CARD and SAME_CARD."""
        coefficients = np.zeros((2, j + 1, len(self._counts)))
        coefficients[FIRST, j] = 1
        return self._with_graphs(pair, [coefficients, coefficients])

    def chance_of_fitting(self, pair: Pair, j: int) -> float:
        """That one more copy of the pair's card is of its ranks, after the pair itself and j more."""
        return self._pairing_chances(pair, 2 + j + 1)[-1]

    def _with_graphs(self, pair: Pair, by_second_card: list[Array]) -> list[UnweightedGraph]:
        most = self.most_hands(pair)
        other_ranks = [rank for card, rank in enumerate(self._ranks) if card != pair.card]
        graphs = (self._graph(pair, most, other_ranks), self.pair_again(pair, most), self.pair_again(pair, 2))
        found = []
        for graph, coefficients in zip(graphs, by_second_card, strict=False):
            # The other half of the pair is always drawn too, which moves each coefficient up by one.
            moved_up = np.concatenate([0 * coefficients[:, :1], coefficients], axis=1)
            found.append(UnweightedGraph(graph, np.ones(graph.openings), pair.card, moved_up))
        return found

    def _graph(self, pair: Pair, hands: int, second_ranks: list[int]) -> HandGraph:
        first = pair.rank
        openings = tuple([(first, second) for second in second_ranks])
        context = int(self._game.tables.after_split[first, hands])
        return hand_graph(self._hands, self._game.shoe.columns, openings, context)

    def _pairing_chances(self, pair: Pair, draws: int) -> Array:
        return pairing_chances(pair, self._counts[pair.card], draws, self._game.engine.removal)


@lru_cache(maxsize=64)
def split_polynomials(most_hands: int, resplit: tuple[float, ...]) -> Polynomials:
    """`resplit[up]` is r."""
    r = np.array(resplit)
    highest_power = 2 * (most_hands - 2)
    shape = (highest_power + 1, len(r))
    sums = Polynomials(below_limit=np.zeros((2, *shape)), at_limit=np.zeros((2, *shape)))
    for below_limit in _ways_to_finish(most_hands):
        resplits = len(below_limit) - 2
        for hand, is_below in enumerate(below_limit):
            polynomial = np.zeros(shape)
            polynomial[resplits] = r**resplits
            for other, other_is_below in enumerate(below_limit):
                if other != hand and other_is_below:
                    polynomial[1:] -= r * polynomial[:-1]  # times 1 − r x
            total = sums.below_limit if is_below else sums.at_limit
            total[FIRST if hand == 0 else ADDED] += polynomial
    return sums


def _ways_to_finish(most_hands: int, hands: int = 2, dealt: tuple[bool, ...] = ()) -> Iterator[tuple[bool, ...]]:
    """Each way that a split can go: for each hand in turn, whether it got its second card below the limit."""
    if len(dealt) == hands:
        yield dealt
        return
    below_limit = hands < most_hands
    if below_limit:  # the next hand may be split again
        yield from _ways_to_finish(most_hands, hands + 1, dealt)
    yield from _ways_to_finish(most_hands, hands, (*dealt, below_limit))
