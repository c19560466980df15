"""A split under a fixed strategy, as a short sum of one-hand values.

Cards are exchangeable: a hand has the same chances whether it is dealt before another or after it. So what
the other hands draw matters to a hand only through their second cards, which decide how many hands there are.

Let V(j) be the value of one split hand, weighted by the chance of drawing j more pair cards as well, and
write x for "one more pair card is drawn", so that x^j stands for V(j). Let r be the chance that the strategy
splits a pair again when it may. Each hand has its own r, since one with a free stake may play otherwise.
Then each hand of a finished split has these factors:

    r x        for every resplit, of whichever hand
    1 − r x    for every other hand whose second card could have made a resplit, but did not

Multiplying out, and adding over all the ways that a split can go, gives one polynomial in x. The split's
value is Σ over j of coefficient[j] × V(j). With no resplitting it is just 2 V(0).

The hand's own second card is not in the polynomial. It is the opening of a graph, and there are three
of those, because the pair's own card needs other coefficients than the rest. Where the added hands have another
wager than the first, they have three graphs of their own.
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
from oddsmith.blackjack.rulebook.choices import AFTER_ACES, AFTER_SPLIT, SPLIT
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.protocol import Array

# A split's graphs, by the hand's second card.
OTHER_CARD = 0
SAME_CARD = 1  # the pair's card, where it cannot be split again
RESPLITTABLE = 2  # the pair's card, where it can

_BOTH = 2  # the FIRST hand and the ADDED ones together


class UnweightedGraph(NamedTuple):
    """A graph, with all that is needed to weigh it."""

    graph: HandGraph
    opening_paths: Array  # [opening] how many paths begin there
    pair_card: int
    coefficients: Array  # [j, up] for j copies of the pair's card beside the hand's own; one column may serve all


class Polynomials(NamedTuple):
    """Each is [FIRST or ADDED, j, up], the coefficient of x^j."""

    below_limit: Array  # of hands that got their second card while another split was allowed
    at_limit: Array  # of those that got it when the seat had all the hands that it may


class Splits:
    """The graphs and coefficients of each pair's split, for one shoe."""

    def __init__(self, game: Blackjack, hands: HandList, counts: Array) -> None:
        self._game = game
        self._hands = hands
        self._counts = counts.tolist()
        self._ranks = rank_of_each_card(game.shoe)

    def most_hands(self, pair: Pair) -> int:
        contexts = self._game.tables.after_split[pair.rank, 2:].tolist()  # for a seat of 2 hands, 3, and so on
        resplits = contexts.count(AFTER_SPLIT) + contexts.count(AFTER_ACES)
        return 2 + resplits

    def wagers(self, pair: Pair) -> tuple[int, int]:
        """Those of its FIRST hand and its ADDED ones."""
        tables = self._game.tables
        return FIRST_BET, int(tables.wager_after[FIRST_BET, SPLIT, tables.two_cards(pair.rank, pair.rank)])

    def pair_again(self, pair: Pair, hands: int, wager: int) -> HandGraph:
        """The graph of a split hand that draws the pair's card again, when its seat has so many hands."""
        return self._graph(pair, hands, [pair.rank], wager)

    def all_hands(self, pair: Pair, resplit: Array) -> list[UnweightedGraph]:
        """The whole split, where `resplit[FIRST or ADDED, up]` is r. RESPLITTABLE is left out if it is never played."""
        most = self.most_hands(pair)
        first_r, added_r = resplit.tolist()
        fits = self._pairing_chances(pair, 2 * most - 1)
        by_second_card = _coefficients(most, tuple(first_r), tuple(added_r), tuple(fits))

        first_wager, added_wager = self.wagers(pair)
        if first_wager == added_wager:
            return self._with_graphs(pair, first_wager, by_second_card[_BOTH])
        first = self._with_graphs(pair, first_wager, by_second_card[FIRST])
        added = self._with_graphs(pair, added_wager, by_second_card[ADDED])
        return first + added

    def one_hand(self, pair: Pair, j: int, wager: int) -> list[UnweightedGraph]:
        """V(j), as OTHER_CARD and SAME_CARD."""
        coefficients = np.zeros((j + 2, 1))
        coefficients[j + 1] = 1  # the other half of the pair is drawn too
        return self._with_graphs(pair, wager, [coefficients, coefficients])

    def chance_of_fitting(self, pair: Pair, j: int) -> float:
        """That one more copy of the pair's card is of its ranks, after the pair itself and j more."""
        return self._pairing_chances(pair, 2 + j + 1)[-1]

    def _with_graphs(self, pair: Pair, wager: int, by_second_card: list[Array]) -> list[UnweightedGraph]:
        most = self.most_hands(pair)
        other_ranks = [rank for card, rank in enumerate(self._ranks) if card != pair.card]
        graphs = [self._graph(pair, most, other_ranks, wager), self.pair_again(pair, most, wager)]
        if len(by_second_card) > RESPLITTABLE:
            graphs.append(self.pair_again(pair, 2, wager))
        found = []
        for graph, coefficients in zip(graphs, by_second_card, strict=True):
            found.append(UnweightedGraph(graph, np.ones(graph.openings), pair.card, coefficients))
        return found

    def _graph(self, pair: Pair, hands: int, second_ranks: list[int], wager: int) -> HandGraph:
        first = pair.rank
        openings = tuple([(first, second) for second in second_ranks])
        context = int(self._game.tables.after_split[first, hands])
        return hand_graph(self._hands, self._game.shoe.columns, openings, context, wager)

    def _pairing_chances(self, pair: Pair, draws: int) -> list[float]:
        return pairing_chances(pair, self._counts[pair.card], draws, self._game.engine.removal)


@lru_cache(maxsize=64)
def _coefficients(
    most_hands: int, first_r: tuple[float, ...], added_r: tuple[float, ...], pairing: tuple[float, ...]
) -> list[list[Array]]:
    """[FIRST or ADDED or _BOTH][the hand's second card] `UnweightedGraph.coefficients`."""
    below_limit, at_limit = split_polynomials(most_hands, first_r, added_r)

    # The dealer's sums count copies of the pair's card, so each needs the chance that its rank fits too.
    fits = np.array(pairing)[:, None]
    all_fit = np.cumprod(fits, axis=0)[1:-1]  # [j] the pair itself and j more
    next_fits = fits[2:]  # [j] the hand's second card, after those

    other_card = below_limit + at_limit
    same_card = at_limit + below_limit * (1 - next_fits)
    by_second_card = [other_card * all_fit, same_card * all_fit]
    if most_hands > 2 and min(*first_r, *added_r) < 1:
        by_second_card.append(below_limit * next_fits * all_fit)

    return [
        [_with_other_half(both[FIRST]) for both in by_second_card],
        [_with_other_half(both[ADDED]) for both in by_second_card],
        [_with_other_half(both[FIRST] + both[ADDED]) for both in by_second_card],
    ]


def _with_other_half(coefficients: Array) -> Array:
    """The other half of the pair is always drawn too, which moves each coefficient up by one."""
    moved_up = np.concatenate([0 * coefficients[:1], coefficients])
    for_first_up = moved_up[:, :1]
    return for_first_up if (moved_up == for_first_up).all() else moved_up


def split_polynomials(most_hands: int, first_r: tuple[float, ...], added_r: tuple[float, ...]) -> Polynomials:
    """Given r by up card, for the first hand and for the added ones."""
    r = np.array([first_r, added_r])
    highest_power = 2 * (most_hands - 2)
    shape = (highest_power + 1, len(first_r))
    sums = Polynomials(below_limit=np.zeros((2, *shape)), at_limit=np.zeros((2, *shape)))
    for below_limit, by_first in _ways_to_finish(most_hands):
        resplits = len(below_limit) - 2
        for hand, is_below in enumerate(below_limit):
            polynomial = np.zeros(shape)
            polynomial[resplits] = r[FIRST] ** by_first * r[ADDED] ** (resplits - by_first)
            for other, other_is_below in enumerate(below_limit):
                if other != hand and other_is_below:
                    polynomial[1:] -= r[FIRST if other == 0 else ADDED] * polynomial[:-1]  # times 1 − r x
            total = sums.below_limit if is_below else sums.at_limit
            total[FIRST if hand == 0 else ADDED] += polynomial
    return sums


def _ways_to_finish(
    most_hands: int, hands: int = 2, dealt: tuple[bool, ...] = (), by_first: int = 0
) -> Iterator[tuple[tuple[bool, ...], int]]:
    """Each way that a split can go.

    It tells, for each hand in turn, whether it got its second card below the limit; and how often the first resplit.
    """
    if len(dealt) == hands:
        yield dealt, by_first
        return
    below_limit = hands < most_hands
    if below_limit:  # the next hand may be split again
        yield from _ways_to_finish(most_hands, hands + 1, dealt, by_first if dealt else by_first + 1)
    yield from _ways_to_finish(most_hands, hands, (*dealt, below_limit), by_first)
