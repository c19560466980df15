"""What each action on each hand is worth at once, weighted by the probability of the hand.

Every ordering of the same cards is equally likely, so these weights do not depend on the strategy,
and valuing a strategy only counts the paths it takes. Weights include the up card's probability
and are not conditional on the peek: what a peek settles is kept apart, in `Ledger.peeked`.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from oddsmith.core.kernels import kernel
from oddsmith.core.protocol import Array
from oddsmith.games.blackjack.exact.dealer import ANY, dealer_odds
from oddsmith.games.blackjack.exact.hands import hand_list
from oddsmith.games.blackjack.exact.layouts import PLAYS, Layout, Opening, layout
from oddsmith.games.blackjack.exact.splits import split_terms
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.tables import (
    AFTER_ACES,
    AFTER_SPLIT,
    BUST,
    DEALER_BUST,
    DEALER_NATURAL,
    DOUBLE,
    DRAWS,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
)


@dataclass(frozen=True, eq=False)
class Piece:
    """A layout with its weights: the unsplit round, or one kind of split hand."""

    layout: Layout
    starts: Array  # [opening] how many paths begin there
    worth: Array  # [node, action, up]; for a hit, only what the busts lose
    mass: Array  # [node, up] the weight of one path to the node
    naturals: Array  # [node, up] the part of it in which the dealer has a natural


class Pair(NamedTuple):
    """Cards that may be split together."""

    rank: int
    copies: int
    node: int  # its opening in the unsplit round


class Ledger:
    def __init__(self, game: Blackjack) -> None:
        self.game, self.tables, self.hands = game, game.tables, hand_list(game)
        self.columns, self.removal = game.shoe.columns, game.engine.removal
        self.counts = np.bincount(self.columns, [rank.copies for rank in game.shoe.ranks])
        self.ranks = [self.columns.index(value) for value in range(len(self.counts))]
        self.pairs: list[Pair] = []
        self._splits: dict[tuple[int, bytes], list[Piece]] = {}

        starts: dict[Opening, float] = dict.fromkeys(combinations(self.ranks, 2), 2.0)
        for value, count in enumerate(self.counts):
            mates = {r: game.shoe.ranks[r].copies for r, column in enumerate(self.columns) if column == value}
            unpaired = 1.0
            for rank, copies in (mates if game.rules.split_by_rank else {min(mates): int(count)}).items():
                if self.tables.legal[UNSPLIT, self.tables.add[self.tables.add[0, rank], rank], 0] >> SPLIT & 1:
                    self.pairs.append(Pair(rank, copies, len(starts)))
                starts[rank, rank] = self._shares(copies, count, 2).prod()
                unpaired -= starts[rank, rank]
            if game.rules.split_by_rank and len(mates) > 1:
                starts[min(mates), max(mates)] = max(unpaired, 0.0)
        self._openings = list(starts)
        opening = layout(self.hands, self.columns, tuple(starts), UNSPLIT)
        odds = dealer_odds(self.hands, self.counts, self.removal, opening.counts)
        once = np.array([1.0, 0.0])[:, None, None] * np.ones(len(self.counts))
        self.main = self._weigh(opening, np.array(list(starts.values())), odds, np.arange(len(odds))[:, None], once)
        self._price_surrender()

    @cached_property
    def peeked(self) -> Array:
        """[node, up] what is won in rounds that the dealer's peek ends."""
        pay = self.tables.pay[0, 0, self.main.layout.state, DEALER_NATURAL]
        return self.main.naturals * pay[:, None] * self.tables.peeks

    def opening(self, first: int, second: int) -> int:
        """The node of two ranks dealt to an unsplit hand."""
        values = self.columns[first], self.columns[second]
        if self.game.rules.split_by_rank and first == second:
            return self._openings.index((first, first))
        matches = [
            at for at, ranks in enumerate(self._openings) if sorted(self.columns[r] for r in ranks) == sorted(values)
        ]
        return matches[-1]

    def ranks_of(self, pair: Pair) -> list[int]:
        alike = [rank for rank, column in enumerate(self.columns) if column == self.columns[pair.rank]]
        return [pair.rank] if self.game.rules.split_by_rank else alike

    def most_hands(self, pair: Pair) -> int:
        return 2 + int(np.isin(self.tables.after_split[pair.rank, 2:], (AFTER_SPLIT, AFTER_ACES)).sum())

    def pair_layout(self, pair: Pair, hands: int) -> Layout:
        """The pair again, as a split hand of a seat that has so many hands."""
        context = int(self.tables.after_split[pair.rank, hands])
        return layout(self.hands, self.columns, ((pair.rank, pair.rank),), context)

    def split(self, pair: Pair, resplit: Array) -> list[Piece]:
        """The hands of a split: those that drew another value, those that drew this value and cannot
        be split, and, unless `resplit[up]` is always 1, those that could be."""
        hands = self.most_hands(pair)
        key = (pair.node, (resplit * (hands > 2)).tobytes())
        if key not in self._splits:
            terms = split_terms(hands, resplit)
            shares = self._shares(pair.copies, self.counts[self.columns[pair.rank]], terms.open.shape[1] + 2)[:, None]
            drawn = np.cumprod(shares, axis=0)[1:-1]  # that the cards gone are of the pair's own rank
            again = shares[2:]  # that one more of this value is too
            weights = [terms.open + terms.last, terms.last + terms.open * (1 - again)]
            weights += [terms.open * again] * bool(hands > 2 and (resplit < 1).any())
            self._splits[key] = self._split_pieces(pair, [weight * drawn for weight in weights])
        return self._splits[key]

    def one_split_hand(self, pair: Pair, gone: int) -> tuple[list[Piece], float]:
        """One hand with `gone` more pair cards out, and the chance that a card of its value pairs it again."""
        weight = np.zeros((2, gone + 1, len(self.counts)))
        weight[0, gone] = 1
        again = self._shares(pair.copies, self.counts[self.columns[pair.rank]], gone + 3)[-1]
        return self._split_pieces(pair, [weight, weight]), again

    def _split_pieces(self, pair: Pair, weights: list[Array]) -> list[Piece]:
        value, last = self.columns[pair.rank], self.most_hands(pair)
        others = tuple((pair.rank, rank) for rank in self.ranks if self.columns[rank] != value)
        layouts = (
            layout(self.hands, self.columns, others, int(self.tables.after_split[pair.rank, last])),
            self.pair_layout(pair, last),
            self.pair_layout(pair, 2),
        )[: len(weights)]
        removed, places = _removed_sets(layouts, value, int(self.hands.card_keys[value]), weights[0].shape[1])
        odds = dealer_odds(self.hands, self.counts, self.removal, removed)
        return [
            self._weigh(nodes, np.ones(len(nodes.early_index)), odds, where, weight)
            for nodes, where, weight in zip(layouts, places, weights, strict=True)
        ]

    def _shares(self, copies: int, count: float, draws: int) -> Array:
        """For cards of one value drawn in turn, the chance that each is of a rank with `copies`."""
        gone = np.arange(draws) * self.removal
        return np.maximum(copies - gone, 0) / np.maximum(count - gone, 1)

    def _weigh(self, nodes: Layout, starts: Array, odds: Array, where: Array, terms: Array) -> Piece:
        size, ups = nodes.links.shape
        plain, mass = np.zeros((2, size, ups))
        naturals, worth = np.zeros((size, 2, ups)), np.zeros((size, PLAYS, ups))
        _gather(nodes.state, self.tables.pay[0, 0], odds, where, terms, plain, mass, naturals)
        to_natural = self.tables.pay[..., DEALER_NATURAL, None] * ~self.tables.peeks
        stakes = self.tables.pay[0, :, BUST, DRAWS].copy()
        _price(nodes.state, nodes.links, stakes, to_natural, plain, mass, naturals, worth)
        return Piece(nodes, starts, worth, mass, naturals[:, 0] + naturals[:, 1])

    def _price_surrender(self) -> None:
        main, pay = self.main, self.tables.pay[0, 0, self.tables.gave_up]
        kept = (main.mass - main.naturals) * pay[:, DRAWS] + main.naturals * pay[:, DEALER_NATURAL]
        main.worth[:, SURRENDER] = kept - self.peeked


@lru_cache(maxsize=128)
def _removed_sets(layouts: tuple[Layout, ...], value: int, key: int, depth: int) -> tuple[Array, list[Array]]:
    """Each hand with 1 to `depth` more pair cards, listed once, and where each layout finds its own."""
    keys = np.concatenate([nodes.keys for nodes in layouts])
    extra = np.arange(1, depth + 1, dtype=np.uint64) * np.uint64(key)
    _, first, where = np.unique((keys[:, None] + extra).ravel(), return_index=True, return_inverse=True)
    removed = np.concatenate([nodes.counts for nodes in layouts])[first // depth]
    removed[:, value] += first % depth + 1
    return removed, np.split(where.reshape(-1, depth), np.cumsum([len(nodes.keys) for nodes in layouts[:-1]]))


@kernel
def _gather(
    state: Array,
    pay: Array,
    odds: Array,
    where: Array,
    terms: Array,
    plain: Array,
    mass: Array,
    naturals: Array,
) -> None:
    """Sum over the split's terms. `plain` is what standing wins when the dealer has no natural."""
    for node in range(len(state)):
        pays = pay[state[node]]
        for term in range(where.shape[1]):
            chances = odds[where[node, term]]
            for up in range(odds.shape[2]):
                won = chances[DEALER_BUST, up] * pays[DEALER_BUST]
                for result in range(DEALER_NATURAL + 1, odds.shape[1]):
                    won += chances[result, up] * pays[result]
                hands = terms[0, term, up] + terms[1, term, up]
                plain[node, up] += hands * won
                mass[node, up] += hands * chances[ANY, up]
                naturals[node, 0, up] += terms[0, term, up] * chances[DEALER_NATURAL, up]
                naturals[node, 1, up] += terms[1, term, up] * chances[DEALER_NATURAL, up]


@kernel
def _price(
    state: Array,
    links: Array,
    busting: Array,  # [doubled] what a bust pays
    to_natural: Array,  # [added by a split, doubled, hand, up] the pay against an unpeeked natural
    plain: Array,
    mass: Array,
    naturals: Array,
    worth: Array,
) -> None:
    for node in range(len(state)):
        for up in range(mass.shape[1]):
            first, added, hand = naturals[node, 0, up], naturals[node, 1, up], state[node]
            worth[node, STAND, up] = plain[node, up] + first * to_natural[0, 0, hand, up]
            worth[node, STAND, up] += added * to_natural[1, 0, hand, up]
            bust, doubled = mass[node, up], 0.0  # the busts are what the other cards leave
            for value in range(links.shape[1]):
                child = links[node, value]
                if child >= 0:
                    bust -= mass[child, up]
                    first -= naturals[child, 0, up]
                    added -= naturals[child, 1, up]
                    doubled += plain[child, up] * (busting[1] / busting[0])
                    doubled += naturals[child, 0, up] * to_natural[0, 1, state[child], up]
                    doubled += naturals[child, 1, up] * to_natural[1, 1, state[child], up]
            for stake in range(2):
                lost = (bust - first - added) * busting[stake]
                lost += first * to_natural[0, stake, BUST, up] + added * to_natural[1, stake, BUST, up]
                worth[node, DOUBLE if stake else HIT, up] = lost + stake * doubled
