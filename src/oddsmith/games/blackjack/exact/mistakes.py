"""Where one strategy loses to another, cell by cell.

Each decision is charged how often the player meets it, times what the choice gives up if the
reference plays on from there. These charges add up exactly to the difference in value.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array
from oddsmith.games.blackjack.exact.layouts import MASKS, PLAYS, row_names
from oddsmith.games.blackjack.exact.ledger import Ledger, Piece
from oddsmith.games.blackjack.exact.strategies import (
    Strategy,
    paths_through,
    split_pieces,
    split_values,
    value_piece,
)
from oddsmith.games.blackjack.tables import ACTIONS, SPLIT

NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Mistake:
    hand: str
    up: str
    action: str
    best: str
    cost: float  # per round played, in initial bets
    frequency: float  # times made per round


class Cells:
    """Sums over decisions, each [row, legal mask, up, action]."""

    def __init__(self, ledger: Ledger) -> None:
        self.rows, self.ups = row_names(ledger.hands), ledger.game.labels
        self.shape = (len(self.rows), MASKS, len(self.ups), PLAYS)
        self.values, self.costs, self.taken = np.zeros((3, *self.shape))

    def add(self, sums: Array, piece: Piece, amounts: Array) -> None:
        """Add `amounts[node, action, up]` to one of the sums."""
        places = piece.layout.cell[:, None] * PLAYS + np.arange(PLAYS)[:, None]
        sums += np.bincount(places.ravel(), amounts.ravel(), sums.size).reshape(self.shape)

    def mistakes(self) -> list[Mistake]:
        charges = []
        for row, legal, up, action in np.argwhere(self.costs > NEGLIGIBLE).tolist():
            if others := [other for other in actions_in(legal) if other != action]:
                best, at = max(others, key=self.values[row, legal, up].__getitem__), (row, legal, up, action)
                charges.append((self.rows[row], self.ups[up], action, best, self.costs[at], self.taken[at]))
        return ranked_mistakes(charges)


def ranked_mistakes(charges: Iterable[tuple[Any, ...]]) -> list[Mistake]:
    """Costliest first, from (row, up, action, best, cost, frequency). The same slip in one cell is one mistake."""
    found: dict[tuple[str, str, str, str], Array] = {}
    for row, up, action, best, *sums in charges:
        key = (row, up, ACTIONS[action], ACTIONS[best])
        found[key] = found.get(key, 0) + np.array(sums)
    mistakes = [Mistake(*key, *sums.tolist()) for key, sums in found.items() if sums[0] > NEGLIGIBLE]
    return sorted(mistakes, key=lambda mistake: -mistake.cost)


def compare_strategies(ledger: Ledger, player: Strategy, reference: Strategy) -> Cells:
    cells, main = Cells(ledger), ledger.main
    choices = player.choices(main.layout)
    better = value_piece(main, reference.choices(main.layout), split_values(ledger, reference, always=True))
    for pair in ledger.pairs:
        splits = choices[pair.node, SPLIT]
        if splits.any() and main.starts[pair.node]:
            # How the split hands are played is charged to them; only the rest falls on the split itself.
            worth = np.zeros(len(splits))
            pieces = split_pieces(ledger, player, pair)
            for number, piece in enumerate(pieces):
                played = player.choices(piece.layout)
                played[:, SPLIT] = 0
                valued = value_piece(piece, reference.choices(pieces[min(number, 1)].layout))
                valued.actions[:, SPLIT] = valued.nodes
                _charge(cells, piece, played, splits, valued.actions, valued.nodes)
                openings = len(piece.starts)
                worth += (valued.nodes[:openings] * played[:openings].sum(axis=1)).sum(axis=0)
            better.actions[pair.node, SPLIT] = worth / main.starts[pair.node]
    _charge(cells, main, choices, np.ones(len(ledger.counts)), better.actions, better.nodes)
    return cells


def _charge(cells: Cells, piece: Piece, choices: Array, share: Array, actions: Array, best: Array) -> None:
    paths = (paths_through(piece, choices) * share)[:, None]
    cells.add(cells.values, piece, paths * actions)
    cells.add(cells.costs, piece, paths * choices * (best[:, None] - actions))
    cells.add(cells.taken, piece, paths * choices * piece.mass[:, None])
