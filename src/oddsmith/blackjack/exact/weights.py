"""What each action on each hand is worth at once, weighted by the probability of the hand.

Every ordering of the same cards is equally likely, so these weights do not depend on the strategy,
and valuing a strategy only counts the paths it takes. Weights include the up card's probability
and are not conditional on the peek: what a peek settles is kept apart, in `WeightedHands.peeked`.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.exact.dealer import ADDED_NATURAL, FIRST_NATURAL, MASS, PLAIN, Dealer
from oddsmith.blackjack.exact.hands import hand_list
from oddsmith.blackjack.exact.layouts import PLAYS, Layout, Opening, layout
from oddsmith.blackjack.exact.splits import split_terms
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import (
    AFTER_ACES,
    AFTER_SPLIT,
    BUST,
    DEALER_NATURAL,
    DOUBLE,
    DRAWS,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    UNSPLIT,
)
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.protocol import Array


class Part(NamedTuple):
    """A piece before it is weighed."""

    layout: Layout
    starts: Array
    value: int
    gone: Array  # [added by a split, j, up] weighs the case that `j` more cards of that value are out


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


class WeightedHands:
    def __init__(self, game: Blackjack) -> None:
        self.game, self.tables, self.hands = game, game.tables, hand_list(game)
        self.columns, self.removal = game.shoe.columns, game.engine.removal
        self.counts = np.bincount(self.columns, [rank.copies for rank in game.shoe.ranks])
        self.ranks = [self.columns.index(value) for value in range(len(self.counts))]
        self.dealer = Dealer(self.hands, self.counts, self.removal)
        self.pairs: list[Pair] = []
        self._splits: dict[tuple[int, bytes], list[Piece]] = {}
        self._busting = self.tables.pay[0, :, BUST, DRAWS].copy()
        self._to_natural = self.tables.pay[..., DEALER_NATURAL, None] * ~self.tables.peeks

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
        once = np.array([1.0, 0.0])[:, None, None] * np.ones(len(self.counts))
        self.main = self.weigh(Part(opening, np.array(list(starts.values())), 0, once))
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
        contexts = self.tables.after_split[pair.rank, 2:].tolist()
        return 2 + sum(context in (AFTER_SPLIT, AFTER_ACES) for context in contexts)

    def pair_layout(self, pair: Pair, hands: int) -> Layout:
        """The pair again, as a split hand of a seat that has so many hands."""
        context = int(self.tables.after_split[pair.rank, hands])
        return layout(self.hands, self.columns, ((pair.rank, pair.rank),), context)

    def split(self, pair: Pair, resplit: Array) -> list[Piece]:
        key = (pair.node, (resplit * (self.most_hands(pair) > 2)).tobytes())
        if key not in self._splits:
            self._splits[key] = [self.weigh(part) for part in self.split_parts(pair, resplit)]
        return self._splits[key]

    def split_parts(self, pair: Pair, resplit: Array) -> list[Part]:
        """The hands of a split: those that drew another value, those that drew this value and cannot
        be split, and, unless `resplit[up]` is always 1, those that could be."""
        hands = self.most_hands(pair)
        terms = split_terms(hands, tuple(resplit.tolist()))
        shares = self._shares(pair.copies, self.counts[self.columns[pair.rank]], terms.open.shape[1] + 2)[:, None]
        drawn = np.cumprod(shares, axis=0)[1:-1]  # that the cards gone are of the pair's own rank
        again = shares[2:]  # that one more of this value is too
        weights = [terms.open + terms.last, terms.last + terms.open * (1 - again)]
        weights += [terms.open * again] * bool(hands > 2 and (resplit < 1).any())
        return self._parts(pair, [weight * drawn for weight in weights])

    def one_split_hand(self, pair: Pair, gone: int) -> tuple[list[Piece], float]:
        """One hand with `gone` more pair cards out, and the chance that a card of its value pairs it again."""
        weight = np.zeros((2, gone + 1, len(self.counts)))
        weight[0, gone] = 1
        again = self._shares(pair.copies, self.counts[self.columns[pair.rank]], gone + 3)[-1]
        return [self.weigh(part) for part in self._parts(pair, [weight, weight])], again

    def weigh(self, part: Part, needed: Array | None = None) -> Piece:
        """Nodes that are not `needed` are left at zero, which spoils any hit or double that leads to them."""
        nodes, (size, ups) = part.layout, part.layout.links.shape
        held = nodes.held if needed is None else nodes.held._replace(order=nodes.held.order[needed[nodes.held.order]])
        sums, waiting = np.zeros(0), np.ones(ups, bool)
        while True:  # up cards that are weighed alike go together
            weights = part.gone[..., waiting.argmax()]
            found = self.dealer.against(held, self.tables.pay[0, 0], part.value, weights)
            sums = np.where(waiting, found, sums) if sums.size else found
            if not (waiting := waiting & (part.gone != weights[..., None]).any(axis=(0, 1))).any():
                break
        worth, spared = np.zeros((size, PLAYS, ups)), np.zeros((size, 2, ups))
        _price(np.sort(held.order), nodes.state, nodes.links, self._busting, self._to_natural, sums, spared, worth)
        return Piece(nodes, part.starts, worth, sums[MASS], sums[FIRST_NATURAL] + sums[ADDED_NATURAL])

    def _parts(self, pair: Pair, weights: list[Array]) -> list[Part]:
        """`weights[part][added by a split, j, up]` are for `j` pair cards gone beside the other hand's."""
        value, last = self.columns[pair.rank], self.most_hands(pair)
        others = tuple((pair.rank, rank) for rank in self.ranks if self.columns[rank] != value)
        layouts = (
            layout(self.hands, self.columns, others, int(self.tables.after_split[pair.rank, last])),
            self.pair_layout(pair, last),
            self.pair_layout(pair, 2),
        )
        return [
            Part(nodes, np.ones(len(nodes.early_index)), value, np.concatenate([0 * weight[:, :1], weight], axis=1))
            for nodes, weight in zip(layouts, weights, strict=False)
        ]

    def _shares(self, copies: int, count: float, draws: int) -> Array:
        """For cards of one value drawn in turn, the chance that each is of a rank with `copies`."""
        gone = np.arange(draws) * self.removal
        return np.maximum(copies - gone, 0) / np.maximum(count - gone, 1)

    def _price_surrender(self) -> None:
        main, pay = self.main, self.tables.pay[0, 0, self.tables.gave_up]
        kept = (main.mass - main.naturals) * pay[:, DRAWS] + main.naturals * pay[:, DEALER_NATURAL]
        main.worth[:, SURRENDER] = kept - self.peeked


@kernel
def _price(
    nodes: Array,
    state: Array,
    links: Array,
    busting: Array,  # [doubled] what a bust pays
    to_natural: Array,  # [added by a split, doubled, hand, up] the pay against an unpeeked natural
    sums: Array,  # from `Dealer.against`
    spared: Array,  # [node, hit or double, up] what drawing to it gains over busting
    worth: Array,
) -> None:
    """Each action starts as if every card busts, and is corrected by the cards that do not."""
    first, added, mass, plain = sums[FIRST_NATURAL], sums[ADDED_NATURAL], sums[MASS], sums[PLAIN]
    ups, stakes = mass.shape[1], busting[1] / busting[0]
    for node in nodes[::-1]:
        hand = state[node]
        for up in range(ups):
            a, b = first[node, up], added[node, up]
            worth[node, STAND, up] = plain[node, up] + a * to_natural[0, 0, hand, up] + b * to_natural[1, 0, hand, up]
            for stake in range(2):
                lost = (mass[node, up] - a - b) * busting[stake]
                lost += a * to_natural[0, stake, BUST, up] + b * to_natural[1, stake, BUST, up]
                worth[node, DOUBLE if stake else HIT, up] = lost
            doubled = stakes * plain[node, up] + a * to_natural[0, 1, hand, up] + b * to_natural[1, 1, hand, up]
            spared[node, 0, up], spared[node, 1, up] = -worth[node, HIT, up], doubled - worth[node, DOUBLE, up]
        for value in range(ups):
            if links[node, value] >= 0:
                child = spared[np.uint32(links[node, value])]
                for up in range(ups):
                    worth[node, HIT, up] += child[0, up]
                    worth[node, DOUBLE, up] += child[1, up]
