"""The unsplit round's openings, how many paths begin at each, and which are pairs.

Two different cards can be dealt in two orders, so two paths begin there. Two copies of one card are one
path. If only equal ranks may be split, that path is shared out: each rank's pair is an opening with the
chance that both copies are of that rank, and one more opening, such as a ten and a king, takes the rest.
"""

import math
from itertools import combinations
from typing import NamedTuple

from oddsmith.blackjack.exact.constants import MAY_SPLIT
from oddsmith.blackjack.exact.graphs import Opening
from oddsmith.blackjack.exact.hands import rank_of_each_card
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import UNSPLIT
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.tables import Tables
from oddsmith.core.protocol import Array


class Pair(NamedTuple):
    """An opening that may be split."""

    node: int  # in the unsplit round's graph
    card: int
    ranks: list[int]  # those that it may be made of: one, or all the card's
    copies: int  # of those ranks in the shoe

    @property
    def rank(self) -> int:
        """The one that stands for it in the rule tables."""
        return self.ranks[0]


class Openings:
    """In the order of their nodes."""

    def __init__(self, game: Blackjack, counts: Array) -> None:
        """`counts[card]` is the shoe."""
        self._game = game
        self.paths: dict[Opening, float] = dict.fromkeys(combinations(rank_of_each_card(game.shoe), 2), 2.0)
        self.pairs: list[Pair] = []
        for card, count in enumerate(counts.tolist()):
            self._add_two_copies(card, count)

    def node(self, first: int, second: int) -> int:
        """The node of two ranks."""
        if self._game.rules.split_by_rank and first == second:
            return list(self.paths).index((first, second))
        card_of = self._game.shoe.columns
        cards = {card_of[first], card_of[second]}
        matches = [node for node, (one, other) in enumerate(self.paths) if {card_of[one], card_of[other]} == cards]
        return matches[-1]  # two ranks of one card come after that card's pairs

    def _add_two_copies(self, card: int, count: float) -> None:
        game = self._game
        ranks = [rank for rank, its_card in enumerate(game.shoe.columns) if its_card == card]
        groups = [[rank] for rank in ranks] if game.rules.split_by_rank else [ranks]  # of ranks that pair up
        unpaired = 1.0
        for group in groups:
            copies = sum(game.shoe.ranks[rank].copies for rank in group)
            pair = Pair(len(self.paths), card, group, copies)
            if _may_split(game.tables, pair.rank):
                self.pairs.append(pair)
            paired = math.prod(pairing_chances(pair, count, 2, game.engine.removal))
            self.paths[pair.rank, pair.rank] = paired
            unpaired -= paired
        if len(groups) > 1:
            self.paths[ranks[0], ranks[-1]] = max(unpaired, 0.0)


def pairing_chances(pair: Pair, count: float, draws: int, removal: int) -> list[float]:
    """[draw] the chance that a copy of the pair's card is of its ranks, if all those drawn before it were.

    The shoe holds `count` copies of that card. Unless ranks matter, the chance is 1 while any are left.
    """
    return [max(pair.copies - draw * removal, 0) / max(count - draw * removal, 1) for draw in range(draws)]


def _may_split(tables: Tables, rank: int) -> bool:
    two_cards = tables.two_cards(rank, rank)
    any_up = 0
    return bool(tables.legal[UNSPLIT, FIRST_BET, two_cards, any_up] & MAY_SPLIT)
