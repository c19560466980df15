"""A user's fixed player as a strategy that the solver can value: it is asked about every hand."""

import numpy as np

from oddsmith.blackjack.exact.layouts import PLAYS, Layout
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.narration import Observation
from oddsmith.blackjack.tables import ACTIONS, DECLINE, STAND, SURRENDER, UNSPLIT
from oddsmith.core.bot import Asked
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array

FIRST_HAND_REPEATS = 20  # they are few and common, so chance in a single one of them would matter


class AskedStrategy:
    def __init__(self, game: Blackjack, guest: Asked) -> None:
        self.game, self.guest, self.twin = game, guest, guest.afresh()
        self.unconfirmed: list[tuple[Observation, list[int], int]] = []
        self.cards = [game.cards[game.shoe.columns.index(column)] for column in range(len(game.labels))]
        self.answers: dict[tuple[int, int, int, bool], int] = {}

    def choices(self, nodes: Layout) -> Array:
        actions = np.full(nodes.legal.shape, STAND)
        for node, up in np.argwhere(nodes.index >= 0).tolist():
            legal = int(nodes.legal[node, up])
            if node < len(nodes.early_index) and nodes.early_index[node, up] >= 0:
                if self._ask(nodes, node, up, 1 << SURRENDER | 1 << DECLINE) == SURRENDER:
                    actions[node, up] = SURRENDER
                    continue
                legal &= ~(1 << SURRENDER)
            actions[node, up] = self._ask(nodes, node, up, legal)
        self._confirm()
        return np.eye(PLAYS)[actions].transpose(0, 2, 1).copy()

    def _ask(self, nodes: Layout, node: int, up: int, legal: int) -> int:
        key = (int(nodes.hand[node]), up, legal, nodes.context != UNSPLIT)
        if key not in self.answers:
            cards = [card for card, count in zip(self.cards, nodes.counts[node], strict=True) for _ in range(count)]
            seen = Observation.of(cards[::-1], self.cards[up], self.game.tables.hands[nodes.state[node]], key[3])
            self.answers[key] = self.guest.act(seen, actions_in(legal))
            self.unconfirmed.append((seen, actions_in(legal), self.answers[key]))
        return self.answers[key]

    def _confirm(self) -> None:
        """Another instance is asked the same in reverse, which shows up chance, and memory too."""
        while self.unconfirmed:
            seen, legal, answer = self.unconfirmed.pop()
            for _ in range(FIRST_HAND_REPEATS if len(seen.cards) == 2 and not seen.split else 1):
                if (again := self.twin.act(seen, legal)) != answer:
                    raise InputError(
                        f"{self.guest.name} declares fixed = True, but chose {ACTIONS[answer]} and then "
                        f"{ACTIONS[again]} on {seen}. Remove fixed, and it is graded by decision."
                    )
