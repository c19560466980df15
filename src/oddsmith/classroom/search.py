"""The course's `MCTSPlayer`, filled in with Oddsmith's own tree search."""

import random
import sys
from collections import Counter

import numpy as np

from oddsmith.blackjack.players.classroom import Action, Card, Player, rank_of
from oddsmith.classroom.hands import ENGINE_ACTIONS
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import NOBODY
from oddsmith.core.rng import stream


class MCTSPlayer(Player):
    """Oddsmith's tree search, with `MCTS_N` simulations for each decision."""

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        from oddsmith.blackjack.positions import deal_position  # no other player needs these
        from oddsmith.classroom.aloud import lab_game
        from oddsmith.methods.mcts import SearchSettings, new_search
        from oddsmith.methods.search_tree import ROOT

        copies = Counter(map(rank_of, self.deck)) | Counter(map(rank_of, [*cards, dealer_cards[0]]))
        ranks = sorted(copies)
        hands = 2 if Action.SPLIT in actions else 1
        game = lab_game(tuple(rank._replace(copies=copies[rank]) for rank in ranks), True, hands)
        rng = stream(random.getrandbits(63))
        hand = [ranks.index(rank_of(card)) for card in cards]
        played = deal_position(game, game.new_states(), hand, ranks.index(rank_of(dealer_cards[0])), rng)
        if played.mover == NOBODY:
            return Action.STAND
        settings = SearchSettings.parse("MCTSPlayer", {"simulations": sys.modules["oddsmith.classroom"].MCTS_N})
        search = new_search(game, settings, Uniform())
        search.choose(game.engine, played.state, rng)
        root = search.tree.edges[ROOT]
        values = np.where(root["visits"] > 0, root["value"], -np.inf)
        return max(actions, key=lambda action: values[ENGINE_ACTIONS[action]])
