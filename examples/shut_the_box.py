"""Shut the Box, a game for one: `oddsmith solve examples/shut_the_box.py:box`.

Nine tiles stand open, numbered 1 to 9. Roll two dice, and shut open tiles that add up to the roll.
Shut them all and you win 1. If no tiles add up to a roll, the round ends and you win nothing.

There are more sets of tiles than a game may have actions, so the tiles of a roll are shut one at a time.
"""

from typing import Any, NamedTuple

import numpy as np

import oddsmith

TILES = 9
BOXES = 1 << TILES  # a box is a set of open tiles, with bit 0 for the tile 1
MOST_OWED = 12
ROLLS = tuple((total, (6 - abs(total - 7)) / 36) for total in range(2, 13))


class Seen(NamedTuple):
    open: int  # the open tiles as digits, such as 1359
    owed: int  # what is still to be shut of this roll


def legal_tiles() -> Any:
    """[box, owed] a mask of the tiles that belong to some set that adds up to what is owed."""
    masks = np.zeros((BOXES, MOST_OWED + 1), np.int64)
    boxes = np.arange(BOXES)
    for tiles in range(1, BOXES):
        total = sum(tile + 1 for tile in range(TILES) if tiles >> tile & 1)
        if total <= MOST_OWED:
            all_open = boxes & tiles == tiles
            masks[all_open, total] |= tiles
    return masks


@oddsmith.compiled
class ShutTheBox(NamedTuple):
    masks: Any  # a compiled verb cannot make an array, but its engine may hold one

    def start(self, state: Any) -> None:
        state["box"] = BOXES - 1
        state["owed"] = 0

    def mover(self, state: Any) -> int:
        if state["box"] == 0:
            return oddsmith.NOBODY
        if state["owed"] == 0:
            return oddsmith.CHANCE
        return 0 if self.legal(state) else oddsmith.NOBODY

    def legal(self, state: Any) -> int:
        return self.masks[state["box"], state["owed"]]

    def apply(self, state: Any, tile: int) -> None:
        state["box"] -= 1 << tile
        state["owed"] -= tile + 1

    def outcomes(self, state: Any) -> tuple[tuple[int, float], ...]:
        return ROLLS

    def resolve(self, state: Any, total: int) -> None:
        state["owed"] = total

    def payoff(self, state: Any, seat: int) -> float:
        return 1.0 if state["box"] == 0 else 0.0

    def observe(self, state: Any) -> Seen:
        digits = 0
        for tile in range(TILES):
            if state["box"] >> tile & 1:
                digits = 10 * digits + tile + 1
        return Seen(digits, state["owed"])

    def features(self, state: Any, out: Any) -> None:
        for tile in range(TILES):
            out[tile] = state["box"] >> tile & 1
        for owed in range(1, MOST_OWED + 1):
            out[TILES + owed - 1] = owed == state["owed"]

    def table_index(self, state: Any) -> int:
        return state["box"] * MOST_OWED + state["owed"] - 1


box = oddsmith.Game(
    name="Shut the Box",
    engine=ShutTheBox(legal_tiles()),
    state=[("box", "i8"), ("owed", "i8")],
    actions=tuple("123456789"),
    table_size=BOXES * MOST_OWED,
    features=TILES + MOST_OWED,
    effort=4,
)
