"""Las Vegas on the game protocol. Money is in thousands.

In each of four rounds, every casino is dealt notes until it holds 50. In turn, each player rolls the dice
in hand and puts all that show one face on that casino. When all are placed, equal counts at a casino drop
out and the rest take a note each, most dice first. Most money wins, then most notes.

Where sources are silent, we read them so:
- Notes left over go under the pile. A casino takes at most one note of 50 or more, and there are 26 of
  those for 24 casinos, so such notes never come up again. The pile is therefore a count, with no order to leak.
- The starter moves on by one seat each round, and seat 0 starts the first.
"""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import SIZES
from oddsmith.core.protocol import CHANCE, NOBODY, State
from oddsmith.core.rng import HALF, LOW_HALF, Stream, below, bits, scaled

SUPPLY = np.array([0, 6, 8, 8, 6, 6, 5, 5, 5, 5])  # [value / 10]
CASINOS, ROUNDS, DICE, MAX_SEATS, LEAST = 6, 4, 8, 5, 50
WHITE = MAX_SEATS  # the neutral colour's place among the seats
WHITE_DICE = {2: 4, 3: 2, 4: 2}  # each player's, by the number of seats
SPARE_DICE = 2  # with three seats
SPREAD = 35.0  # of a round's winnings, for `outlook`
DEAL, SPARE, ROLL, CHOOSE, OVER = range(5)

# A roll is one number: four bits for the count of each face, and the white dice's after them.
WHITE_SHIFT = 4 * CASINOS
_WAYS = 6 ** np.arange(5)
_ROLLS = np.zeros((5, 6**4), np.uint32)  # [dice, which of the 6 ** dice rolls]
for _dice in range(5):
    _ROLLS[_dice, : 6**_dice] = [sum(16**f for f in faces) for faces in itertools.product(range(6), repeat=_dice)]

STATE = np.dtype(
    [
        ("roll", "i8"),
        ("cash", "i2", MAX_SEATS),
        ("won", "u1", MAX_SEATS),  # notes
        ("hand", "u1", MAX_SEATS),
        ("white", "u1", MAX_SEATS),  # in hand
        ("dice", "u1", (CASINOS, MAX_SEATS + 1)),  # [casino, seat or WHITE]
        ("notes", "u1", (CASINOS, MAX_SEATS + 1)),  # highest first, then zeros
        ("pile", "u1", len(SUPPLY)),  # never dealt yet, by value / 10
        ("under", "u1"),  # notes put under the pile
        ("left", "u1"),  # the sum of `pile`
        ("casino", "u1"),  # being dealt
        ("holders", "u1"),  # mask of the seats with dice in hand
        ("round", "u1"),  # from 0
        ("starter", "u1"),
        ("turn", "u1"),
        ("phase", "u1"),
    ],
    align=True,
)
# [mask of holders, seat] the next of them clockwise
_NEXT = np.array(
    [[min(range(5), key=lambda s: (not m >> s & 1, (s - seat - 1) % 5)) for seat in range(5)] for m in range(32)], "u1"
)


@compiled
class LasVegasEngine(NamedTuple):
    seats: int
    whites: int  # each player's white dice

    def start(self, state: State) -> None:
        for value in range(len(SUPPLY)):
            state.pile[value] = SUPPLY[value]
        for seat in range(MAX_SEATS):
            state.cash[seat] = state.won[seat] = 0
        state.left, state.under, state.round, state.starter = SUPPLY.sum(), 0, 0, 0
        _open_round(self, state)

    def mover(self, state: State) -> int:
        return signed(state.turn) if state.phase == CHOOSE else NOBODY if state.phase == OVER else CHANCE

    def legal(self, state: State) -> int:
        shown = state.roll | state.roll >> WHITE_SHIFT
        shown = (shown | shown >> 1 | shown >> 2 | shown >> 3) & 0x111111
        shown = (shown | shown >> 3) & 0x030303  # close the gaps between the faces' bits
        return (shown | shown >> 6 | shown >> 12) & 63

    def sample(self, state: State, rng: Stream) -> int:
        if state.phase == DEAL:
            note, value = below(rng, state.left), 0
            for count in state.pile:
                note -= count
                value += note >= 0
            return 10 * value
        if state.phase == SPARE:
            return _rolled(SPARE_DICE, rng) << WHITE_SHIFT
        roll = _rolled(state.hand[state.turn], rng)
        return roll | _rolled(state.white[state.turn], rng) << WHITE_SHIFT if self.whites else roll

    def resolve(self, state: State, outcome: int) -> None:
        if state.phase == DEAL:
            _deal(self, state, outcome)
        elif state.phase == SPARE:
            for casino in range(CASINOS):
                state.dice[casino, WHITE] = showing(outcome, casino)[1]
            state.phase = ROLL
        else:
            state.roll, state.phase = outcome, CHOOSE

    def apply(self, state: State, face: int) -> None:
        seat, (own, white) = state.turn, showing(state.roll, face)
        state.dice[face, seat] += own
        state.dice[face, WHITE] += white
        state.hand[seat] -= own
        state.white[seat] -= white
        # Who is next does not hang on these dice, so the processor can start on that turn before this one ends.
        state.turn, state.phase = _NEXT[state.holders, seat], ROLL
        state.holders ^= (state.hand[seat] + state.white[seat] == 0) << seat
        if not state.holders:
            _pay(self, state)

    def payoff(self, state: State, seat: int) -> float:
        best = sharing = 0
        for other in range(self.seats):
            standing = _standing(state, other)
            best, sharing = max(best, standing), 1 if standing > best else sharing + (standing == best)
        return (_standing(state, seat) == best) / sharing

    def stage(self, state: State) -> int:
        return state.round

    def score(self, state: State, seat: int) -> float:
        return state.cash[seat] * 1.0

    def outlook(self, state: State, seat: int) -> float:
        if state.phase == OVER:
            return self.payoff(state, seat)
        odds, spread = 0.0, SPREAD * math.sqrt(ROUNDS - state.round)
        for other in range(self.seats):
            odds += math.exp((state.cash[other] - state.cash[seat]) / spread)
        return 1 / odds


@kernel
def showing(roll: int, face: int) -> tuple[int, int]:
    """Own and white dice."""
    return roll >> 4 * face & 15, roll >> (WHITE_SHIFT + 4 * face) & 15


@kernel
def untied(state: State, casino: int, seat: int, own: int, white: int) -> int:
    """A mask of the counts that just one colour has at a casino, were these dice added."""
    seen = tied = 0
    for colour in range(MAX_SEATS + 1):
        bit = 1 << (state.dice[casino, colour] + own * (colour == seat) + white * (colour == WHITE))
        seen, tied = seen | bit, tied | seen & bit
    return seen & ~tied & ~1


@kernel
def note_for(state: State, casino: int, counts: int, dice: int) -> int:
    """What so many dice take, given the untied counts."""
    return state.notes[casino, SIZES[np.uint8(counts >> 1 >> dice)]] * (counts >> dice & 1)


@kernel
def _standing(state: State, seat: int) -> int:
    return 100 * state.cash[seat] + state.won[seat]


@kernel
def _rolled(dice: int, rng: Stream) -> int:
    word, first = bits(rng), min(dice, 4)
    halves = scaled(word >> HALF, _WAYS[first], rng), scaled(word & LOW_HALF, _WAYS[dice - first], rng)
    return signed(_ROLLS[first, halves[0]] + _ROLLS[dice - first, halves[1]])


@kernel
def _open_round(game: LasVegasEngine, state: State) -> None:
    for seat in range(MAX_SEATS):
        state.hand[seat], state.white[seat] = DICE * (seat < game.seats), game.whites * (seat < game.seats)
    for casino in range(CASINOS):
        for place in range(MAX_SEATS + 1):
            state.dice[casino, place] = state.notes[casino, place] = 0
    state.holders, state.turn, state.casino, state.phase = (1 << game.seats) - 1, state.starter, 0, DEAL


@kernel
def _deal(game: LasVegasEngine, state: State, note: int) -> None:
    state.pile[note // 10] -= 1
    state.left -= 1
    total = 0
    for place in range(MAX_SEATS):  # the note sinks to its place
        held: Any = signed(state.notes[state.casino, place])
        state.notes[state.casino, place] = max(held, note)
        total, note = total + max(held, note), min(held, note)
    state.casino += total >= LEAST
    if state.casino == CASINOS:
        state.phase = SPARE if game.whites and game.seats == 3 else ROLL


@kernel
def _pay(game: LasVegasEngine, state: State) -> None:
    for casino in range(CASINOS):
        counts = untied(state, casino, 0, 0, 0)
        for seat in range(MAX_SEATS):
            note = note_for(state, casino, counts, state.dice[casino, seat])
            state.cash[seat] += note
            state.won[seat] += note > 0
    state.under = SUPPLY.sum() - state.left - state.won.sum()
    state.round += 1
    if state.round == ROUNDS:
        state.phase = OVER
    else:
        state.starter = (state.starter + 1) % game.seats
        _open_round(game, state)
