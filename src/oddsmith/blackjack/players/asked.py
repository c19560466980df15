"""A user's fixed player as a strategy that the solver can value: it is asked about every hand."""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import Card, as_number
from oddsmith.blackjack.exact.constants import MAY_DECLINE, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.exact.hands import rank_of_each_card
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.observation import Observation
from oddsmith.blackjack.tables import ACTIONS, STAND, SURRENDER, UNSPLIT
from oddsmith.core.bot import Asked
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array

FIRST_HAND_REPEATS = 20  # they are few and common, so chance in a single one of them would matter


class _Answer(NamedTuple):
    seen: Observation
    legal: list[int]
    action: int


class AskedStrategy:
    def __init__(self, game: Blackjack, player: Asked) -> None:
        self.game = game
        self.player = player
        self.twin = player.afresh()
        self._cards = [game.cards[rank] for rank in rank_of_each_card(game.shoe)]
        self._answers: dict[tuple[int, int, int, bool], int] = {}  # by hand, up card, legal mask, and whether split
        self._unconfirmed: list[_Answer] = []

    def choices(self, graph: HandGraph) -> Array:
        actions = np.full(graph.legal.shape, STAND)  # [node, up]
        for node, up in np.argwhere(graph.index != NONE).tolist():
            actions[node, up] = self._action(graph, node, up)
        self._confirm()
        certainly = np.eye(PLAYS)
        return certainly[actions].transpose(0, 2, 1).copy()

    def _action(self, graph: HandGraph, node: int, up: int) -> int:
        """Early surrender is a question of its own, as it is in a real round."""
        legal = int(graph.legal[node, up])
        if node < graph.openings and graph.early_index[node, up] != NONE:
            if self._ask(graph, node, up, MAY_SURRENDER | MAY_DECLINE) == SURRENDER:
                return SURRENDER
            legal &= ~MAY_SURRENDER
        return self._ask(graph, node, up, legal)

    def _ask(self, graph: HandGraph, node: int, up: int, legal: int) -> int:
        is_split = graph.context != UNSPLIT
        question = (int(graph.hand[node]), up, legal, is_split)
        if question not in self._answers:
            hand = self.game.tables.hands[graph.rule_hand[node]]
            cards = tuple(self._highest_first(graph.counts[node]))
            seen = Observation(cards, self._cards[up], as_number(hand.total), hand.soft, is_split)
            action = self.player.act(seen, actions_in(legal))
            self._answers[question] = action
            self._unconfirmed.append(_Answer(seen, actions_in(legal), action))
        return self._answers[question]

    def _highest_first(self, counts: Array) -> list[Card]:
        cards = []
        for card, copies in zip(self._cards, counts.tolist(), strict=True):
            cards += [card] * copies
        return cards[::-1]

    def _confirm(self) -> None:
        """Another instance is asked the same in reverse, which shows up chance, and memory too."""
        while self._unconfirmed:
            seen, legal, action = self._unconfirmed.pop()
            is_first_hand = len(seen.cards) == 2 and not seen.split
            for _ in range(FIRST_HAND_REPEATS if is_first_hand else 1):
                again = self.twin.act(seen, legal)
                if again != action:
                    raise InputError(
                        f"{self.player.name} declares fixed = True, but chose {ACTIONS[action]} and then "
                        f"{ACTIONS[again]} on {seen}. Remove fixed, and it is graded by decision."
                    )
