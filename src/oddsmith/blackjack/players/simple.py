"""The simple players, as tables of actions."""

from collections.abc import Callable

import numpy as np

from oddsmith.blackjack.charts import action_for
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
    totals = {hand.row: hand.total for hand in game.tables.hands}
    totals |= {f"pair {hand.pair}": hand.total for hand in game.tables.hands if hand.cards == 2}
    values = {rank.label: rank.value for rank in game.shoe.ranks}
    return np.array(
        [
            action_for("H" if hits(totals.get(row, 0), values[up]) else "S", legal)
            for row, legal in game.tables.situations
            for up in game.labels
        ],
        np.int64,
    )
