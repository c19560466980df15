"""Blackjack as a Markov decision process, in which every card is drawn with the shares of one shoe.

The shares change the probabilities on the edges of the game's graph, and nothing else. So the graph is listed once,
with one card of each rank, and a student can ask for the odds again after every card.
"""

from dataclasses import replace
from functools import lru_cache
from typing import cast

import numpy as np

from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.state import SUITING
from oddsmith.core.protocol import CHANCE, Game
from oddsmith.methods.listing.graph import Listing
from oddsmith.methods.listing.lister import Limit, list_round
from oddsmith.methods.mdp import MDP, list_mdp

# A hand may hold the last ace, and its state must still be listed. So a rank that has run out gets a share too small
# to change any sum, and the transitions that need it are dropped afterwards.
TRACE = 1e-60
IMPOSSIBLE = 1e-50


def mdp_of(game: Blackjack) -> MDP:
    process = list_mdp(game, _list_states)
    return replace(process, rows=process.rows[process.rows["probability"] > IMPOSSIBLE])


def _list_states(game: Game, limit: Limit) -> Listing:
    game = cast(Blackjack, game)
    copies = np.array([rank.copies for rank in game.shoe.ranks])
    one_of_each = Deck("", game.shoe.with_copies([1] * len(copies)).ranks)
    even = _with_even_shares(game.rules, one_of_each, limit)
    graph = even.graph

    deals = np.flatnonzero((graph.movers == CHANCE) & (even.states["phase"] != SUITING))
    edges = graph.first_edge[deals, None] + np.arange(len(copies))  # [deal, rank]
    probabilities = graph.probabilities.copy()  # those of the suits stay as they are
    probabilities[edges] = np.maximum(copies / copies.sum(), TRACE)
    return replace(even, game=game, graph=graph._replace(probabilities=probabilities))


@lru_cache(maxsize=4)
def _with_even_shares(rules: Rules, one_of_each: Deck, limit: Limit) -> Listing:
    return list_round(blackjack(rules, one_of_each), limit)
