"""The simple players, as tables of actions."""

from collections.abc import Callable

import numpy as np

from oddsmith.blackjack.chart_codes import action_for, case_of
from oddsmith.blackjack.decks import POINT
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Array


def timid(game: Blackjack) -> Array:
    """Always stands."""
    return _table(game, lambda total, up: False)


def threshold(game: Blackjack) -> Array:
    return _table(game, below_threshold)


def below_threshold(total: int, up: int) -> bool:
    """Hit below 12 against an up card worth less than 7, and below 17 otherwise."""
    return total < (12 if up < 7 * POINT else 17) * POINT


def _table(game: Blackjack, hits: Callable[[int, int], bool]) -> Array:
    values = {rank.label: rank.value for rank in game.shoe.ranks}
    actions = []
    for situation, hand in zip(game.tables.situations, game.tables.examples, strict=True):
        for up in game.labels:
            actions.append(action_for("H" if hits(hand.total, values[up]) else "S", case_of(situation)))
    return np.array(actions, np.int64)
