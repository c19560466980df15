"""Where one strategy loses to another, cell by cell.

Each decision is charged how often the player meets it, times what the choice gives up if the
reference plays on from there. These charges add up exactly to the difference in value.
"""

import numpy as np

from oddsmith.blackjack.exact.layouts import MASKS, PLAYS, row_names
from oddsmith.blackjack.exact.strategies import (
    Strategy,
    paths_through,
    split_pieces,
    split_values,
    value_piece,
)
from oddsmith.blackjack.exact.weights import Piece, WeightedHands
from oddsmith.blackjack.tables import ACTIONS, SPLIT
from oddsmith.core.judge import NEGLIGIBLE, Mistake, ranked_mistakes
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array


class Cells:
    """Sums over decisions, each [row, legal mask, up, action]."""

    def __init__(self, weighted: WeightedHands) -> None:
        self.rows, self.ups = row_names(weighted.hands), weighted.game.labels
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
                charges.append(
                    Mistake(
                        self.rows[row], self.ups[up], ACTIONS[action], ACTIONS[best], self.costs[at], self.taken[at]
                    )
                )
        return ranked_mistakes(charges)


def compare_strategies(weighted: WeightedHands, player: Strategy, reference: Strategy) -> Cells:
    cells, main = Cells(weighted), weighted.main
    choices = player.choices(main.layout)
    better = value_piece(main, reference.choices(main.layout), split_values(weighted, reference, always=True))
    for pair in weighted.pairs:
        splits = choices[pair.node, SPLIT]
        if splits.any() and main.starts[pair.node]:
            # How the split hands are played is charged to them; only the rest falls on the split itself.
            worth = np.zeros(len(splits))
            pieces = split_pieces(weighted, player, pair)
            for number, piece in enumerate(pieces):
                played = player.choices(piece.layout)
                played[:, SPLIT] = 0
                valued = value_piece(piece, reference.choices(pieces[min(number, 1)].layout))
                valued.actions[:, SPLIT] = valued.nodes
                _charge(cells, piece, played, splits, valued.actions, valued.nodes)
                openings = len(piece.starts)
                worth += (valued.nodes[:openings] * played[:openings].sum(axis=1)).sum(axis=0)
            better.actions[pair.node, SPLIT] = worth / main.starts[pair.node]
    _charge(cells, main, choices, np.ones(len(weighted.counts)), better.actions, better.nodes)
    return cells


def _charge(cells: Cells, piece: Piece, choices: Array, share: Array, actions: Array, best: Array) -> None:
    paths = (paths_through(piece, choices) * share)[:, None]
    cells.add(cells.values, piece, paths * actions)
    cells.add(cells.costs, piece, paths * choices * (best[:, None] - actions))
    cells.add(cells.taken, piece, paths * choices * piece.mass[:, None])
