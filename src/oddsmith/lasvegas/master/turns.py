"""One turn, averaged over its roll.

A *move* is a face with the numbers of own and white dice that show it. There are far fewer moves than rolls: five dice
can fall in 252 ways, but make only 30 moves. So each move is valued once, and each roll then only looks up its faces.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import SIZES, first_of, without_first
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream
from oddsmith.lasvegas.engine import DICE, WHITE_DICE, LasVegasEngine
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.rolls import FACES, WHITE_SHIFT, all_showing, listed_rolls, showing
from oddsmith.lasvegas.strong.inputs import AT_RANDOM, GREEDILY

MOST_ROLLS = 256  # where dice can fall in more ways, so many rolls are sampled
MOST_LISTED_DICE = 5  # of one colour, which fall in 252 ways
TIE = 1e-9  # chances that differ by less are equal

OWN_COUNTS = DICE + 1
WHITE_COUNTS = max(WHITE_DICE.values()) + 1
MOVES = FACES * OWN_COUNTS * WHITE_COUNTS

LISTED_ROLL = np.dtype([("roll", "i8"), ("chance", "f8")], align=True)


def _tabulate_rolls() -> tuple[Array, Array]:
    ways = np.full(DICE + 1, MOST_ROLLS + 1)
    rolls = np.zeros((MOST_LISTED_DICE + 1, MOST_ROLLS), LISTED_ROLL)
    for dice in range(MOST_LISTED_DICE + 1):
        listed = listed_rolls(dice)
        ways[dice] = len(listed)
        rolls[dice, : len(listed)] = listed
    return ways, rolls


_WAYS, _ROLLS = _tabulate_rolls()  # [dice] how many ways they fall, if that is few enough; [dice, way] LISTED_ROLL


@kernel
def move_number(face: int, own: int, white: int) -> int:
    return (own * WHITE_COUNTS + white) * FACES + face


@kernel
def parts_of(move: int) -> tuple[int, int, int]:
    """Its face, own dice and white dice."""
    counts, face = divmod(move, FACES)
    own, white = divmod(counts, WHITE_COUNTS)
    return face, own, white


@kernel
def move_in(roll: int, face: int) -> int:
    own, white = showing(roll, face)
    return move_number(face, own, white)


@kernel
def make_move(engine: LasVegasEngine, state: State, move: int) -> None:
    """The dice that stay in hand will be rolled again, so what they showed does not matter."""
    face, own, white = parts_of(move)
    state.roll = all_showing(face, own, white)
    engine.apply(state, face)


@compiled
class Turn(NamedTuple):
    """Its methods take a state in which the mover has yet to roll, and overwrite that state's `roll`."""

    greedy: Greedy
    rolls: Array  # [roll] LISTED_ROLL
    size: Array  # [1] of the rolls in use

    def list_rolls(self, engine: LasVegasEngine, state: State, luck: Stream) -> None:
        """All of them with their chances or, if they are too many, a sample."""
        own = state.hand[state.turn]
        white = state.white[state.turn]
        if _WAYS[own] * _WAYS[white] > MOST_ROLLS:
            for listed in self.rolls:
                listed["roll"] = engine.sample(state, luck)
                listed["chance"] = 1 / MOST_ROLLS
            self.size[0] = MOST_ROLLS
        else:
            self.list_all_rolls(state)

    def list_all_rolls(self, state: State) -> None:
        """They must be at most MOST_ROLLS."""
        own = state.hand[state.turn]
        white = state.white[state.turn]
        self.size[0] = 0
        for own_way in range(_WAYS[own]):
            for white_way in range(_WAYS[white]):
                own_roll = _ROLLS[own, own_way]
                white_roll = _ROLLS[white, white_way]
                listed = self.rolls[self.size[0]]
                listed["roll"] = own_roll["roll"] | white_roll["roll"] << WHITE_SHIFT
                listed["chance"] = own_roll["chance"] * white_roll["chance"]
                self.size[0] += 1

    def faces_taken(self, engine: LasVegasEngine, state: State, style: int, worth: Array) -> int:
        """After `state.roll`, a mask of the faces that such a player takes, each as often as the next.

        `worth[move, seat]` holds the chances after each move.
        """
        if style == GREEDILY:
            return self.greedy.best_faces(state)
        legal = engine.legal(state)
        if style == AT_RANDOM:
            return legal

        best_faces = 0
        highest = -1.0
        while legal:
            face = first_of(legal)
            legal = without_first(legal)
            chance = worth[move_in(state.roll, face), state.turn]
            if chance > highest + TIE:
                best_faces = 0
                highest = chance
            if chance > highest - TIE:
                best_faces |= 1 << face
        return best_faces

    def average(self, engine: LasVegasEngine, state: State, style: int, worth: Array, mean: Array) -> None:
        """Fill `mean[seat]` with the chances after the turn of such a player, over the listed rolls."""
        for seat in range(engine.seats):
            mean[seat] = 0
        for listed in self.rolls[: self.size[0]]:
            state.roll = listed["roll"]
            faces = self.faces_taken(engine, state, style, worth)
            share = listed["chance"] / SIZES[faces]
            while faces:
                move = move_in(state.roll, first_of(faces))
                faces = without_first(faces)
                for seat in range(engine.seats):
                    mean[seat] += share * worth[move, seat]


def new_turn() -> Turn:
    return Turn(Greedy(), np.zeros(MOST_ROLLS, LISTED_ROLL), np.zeros(1, np.int64))
