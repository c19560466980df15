"""A roll of dice as one number, since the protocol's chance outcomes are numbers.

Each hexadecimal digit counts the dice that show one face, the lowest digit for the 1s. A player's own dice take the
first six digits and the white dice the next six, so own 1 1 3 with a white 6 is 0x100000_000102. The sum of two rolls
is the roll of all their dice. Kernels number the faces from 0, and people from 1.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np

from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.protocol import Array
from oddsmith.core.rng import HALF, LOW_HALF, Stream, bits, scaled

FACES = 6
DIGIT_BITS = 4
DIGIT_MASK = 0xF
WHITE_SHIFT = DIGIT_BITS * FACES  # the bit at which the white dice's digits begin
HANDFUL = 4  # the most dice whose rolls are all listed; a player's eight are rolled as two handfuls


def packed(faces: Iterable[int]) -> int:
    """The roll of one colour's dice that show these faces, numbered from 1."""
    return sum(1 << DIGIT_BITS * (face - 1) for face in faces)


def faces_of(roll: int) -> tuple[list[int], list[int]]:
    """The faces of the own dice and of the white dice, rising and numbered from 1."""
    own_faces: list[int] = []
    white_faces: list[int] = []
    for face in range(FACES):
        own, white = showing(int(roll), face)
        own_faces += [face + 1] * own
        white_faces += [face + 1] * white
    return own_faces, white_faces


@cache
def listed_rolls(dice: int) -> list[tuple[int, float]]:
    """Each different roll of so many dice of one colour, with its chance."""

    def ways(faces: tuple[int, ...]) -> float:
        return math.factorial(dice) / math.prod(map(math.factorial, Counter(faces).values()))

    rolls = itertools.combinations_with_replacement(range(1, FACES + 1), dice)
    return [(packed(faces), ways(faces) / FACES**dice) for faces in rolls]


def _list_rolls() -> Array:
    rolls = np.zeros((HANDFUL + 1, FACES**HANDFUL), np.uint32)
    for dice in range(HANDFUL + 1):
        for way, faces in enumerate(itertools.product(range(1, FACES + 1), repeat=dice)):
            rolls[dice, way] = packed(faces)
    return rolls


_WAYS = FACES ** np.arange(HANDFUL + 1)  # [dice] how many equally likely ways they can fall
_ROLLS = _list_rolls()  # [dice, way]


@kernel
def roll_dice(dice: int, rng: Stream) -> int:
    """Roll up to eight dice of one colour. Each half of one random word picks the roll of one handful."""
    first_handful = min(dice, HANDFUL)
    second_handful = dice - first_handful
    word = bits(rng)
    first_way = scaled(word >> HALF, _WAYS[first_handful], rng)
    second_way = scaled(word & LOW_HALF, _WAYS[second_handful], rng)
    return signed(_ROLLS[first_handful, first_way] + _ROLLS[second_handful, second_way])


@kernel
def showing(roll: int, face: int) -> tuple[int, int]:
    """How many own dice and how many white dice show a face."""
    own = (roll >> DIGIT_BITS * face) & DIGIT_MASK
    white = (roll >> (WHITE_SHIFT + DIGIT_BITS * face)) & DIGIT_MASK
    return own, white


@kernel
def all_showing(face: int, own: int, white: int) -> int:
    """The roll of so many own and white dice that all show one face."""
    own_roll = own << DIGIT_BITS * face
    white_roll = white << DIGIT_BITS * face
    return own_roll | white_roll << WHITE_SHIFT


@kernel
def faces_shown(roll: int) -> int:
    """A mask with bit `face` set if any die shows it. It runs at every move, so it treats all six digits at once."""
    digits = roll | roll >> WHITE_SHIFT  # a digit is zero only if neither colour shows its face
    flags = (digits | digits >> 1 | digits >> 2 | digits >> 3) & 0x111111  # one bit a face, four bits apart
    pairs = (flags | flags >> 3) & 0x030303  # neighbouring faces side by side, eight bits apart
    return (pairs | pairs >> 6 | pairs >> 12) & 0b111111
