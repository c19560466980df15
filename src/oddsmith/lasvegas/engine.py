"""Las Vegas (Rüdiger Dorn, 2012) on the game protocol. Money is in thousands.

In each of four rounds, every casino is dealt notes until it holds 50. In turn, each player rolls the dice
in hand and puts all that show one face on that casino. When all are placed, equal counts at a casino drop
out and the rest take a note each, most dice first. Most money wins, then most notes.

With neutral dice, each player also rolls some white ones. They are placed with the player's own, and at a casino they
count as one more colour, whose notes go to nobody. The game's four rounds are the *stages* of the protocol's one round.

Where sources are silent, we read them so:
- Notes left over go under the pile. A casino takes at most one note of 50 or more, and there are 26 of
  those for 24 casinos, so such notes never come up again. The pile is therefore a count, with no order to leak.
- The starter moves on by one seat each round, and seat 0 starts the first.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import SIZES
from oddsmith.core.protocol import CHANCE, NOBODY, Array, State
from oddsmith.core.rng import Stream, below
from oddsmith.lasvegas.rolls import FACES, WHITE_SHIFT, faces_shown, roll_dice, showing

CASINOS = FACES
ROUNDS = 4
DICE = 8  # each player's own
MAX_SEATS = 5

NOTE_STEP = 10  # notes are worth 10, 20 … 90
SUPPLY = np.array([0, 6, 8, 8, 6, 6, 5, 5, 5, 5])  # [value / NOTE_STEP] the notes in the box
ALL_NOTES = int(SUPPLY.sum())
CASINO_MINIMUM = 50
MAX_NOTES = CASINO_MINIMUM // NOTE_STEP  # at one casino

WHITE = MAX_SEATS  # a seat's colour is its number, and white comes after them
COLOURS = MAX_SEATS + 1
WHITE_DICE = {2: 4, 3: 2, 4: 2}  # each player's, by the number of seats
SEATS_WITH_SPARE_DICE = 3
SPARE_DICE = 2  # white dice that no player holds, rolled and placed as a round begins

SPREAD = 35.0  # of a round's winnings, for `outlook`

# The phases. The first three wait for chance: a note, the spare dice's roll, or a player's roll.
DEAL, SPARE, ROLL, CHOOSE, OVER = range(5)

STATE = np.dtype(
    [
        ("roll", "i8"),  # the latest, packed as `rolls` describes
        ("cash", "i2", MAX_SEATS),  # [seat]
        ("won", "u1", MAX_SEATS),  # [seat] the number of notes won
        ("hand", "u1", MAX_SEATS),  # [seat] own dice in hand
        ("white", "u1", MAX_SEATS),  # [seat] white dice in hand
        ("dice", "u1", (CASINOS, COLOURS)),  # [casino, colour] dice placed
        ("notes", "u1", (CASINOS, COLOURS)),  # [casino, place] the highest note first, then zeros
        ("pile", "u1", len(SUPPLY)),  # [value / NOTE_STEP] notes never dealt yet
        ("under", "u1"),  # the number of notes put under the pile
        ("left", "u1"),  # the sum of `pile`
        ("casino", "u1"),  # the one being dealt
        ("holders", "u1"),  # a mask of the seats with dice in hand
        ("round", "u1"),  # from 0
        ("starter", "u1"),  # the seat that began this round
        ("turn", "u1"),  # the seat that rolls or chooses
        ("phase", "u1"),
    ],
    align=True,
)


def new_states(count: int = 1) -> Array:
    """For players' scratch space, which is made without a `Game`."""
    return np.zeros(count, np.dtype((np.record, STATE)))


def _list_next_seats() -> Array:
    next_seats = np.zeros((1 << MAX_SEATS, MAX_SEATS), np.uint8)
    for holders, seat in np.ndindex(next_seats.shape):
        clockwise = [(seat + steps) % MAX_SEATS for steps in range(1, MAX_SEATS + 1)]
        holding = [other for other in clockwise if holders & (1 << other)]
        next_seats[holders, seat] = (holding or clockwise)[0]
    return next_seats


_NEXT_SEAT = _list_next_seats()  # [mask of holders, seat] the next of them clockwise, which may be the seat itself


@compiled
class LasVegasEngine(NamedTuple):
    seats: int
    whites: int  # each player's white dice

    def start(self, state: State) -> None:
        for kind in range(len(SUPPLY)):
            state.pile[kind] = SUPPLY[kind]
        state.left = ALL_NOTES
        state.under = 0
        for seat in range(MAX_SEATS):
            state.cash[seat] = 0
            state.won[seat] = 0
        state.round = 0
        state.starter = 0
        _open_round(self, state)

    def mover(self, state: State) -> int:
        if state.phase == CHOOSE:
            return signed(state.turn)
        return NOBODY if state.phase == OVER else CHANCE

    def legal(self, state: State) -> int:
        return faces_shown(state.roll)

    def sample(self, state: State, rng: Stream) -> int:
        if state.phase == DEAL:
            return _draw_note(state, rng)
        if state.phase == SPARE:
            return roll_dice(SPARE_DICE, rng) << WHITE_SHIFT
        roll = roll_dice(state.hand[state.turn], rng)
        if self.whites:
            roll |= roll_dice(state.white[state.turn], rng) << WHITE_SHIFT
        return roll

    def resolve(self, state: State, outcome: int) -> None:
        if state.phase == DEAL:
            _deal_note(self, state, outcome)
        elif state.phase == SPARE:
            for casino in range(CASINOS):
                _, white = showing(outcome, casino)
                state.dice[casino, WHITE] = white
            state.phase = ROLL
        else:
            state.roll = outcome
            state.phase = CHOOSE

    def apply(self, state: State, face: int) -> None:
        seat = state.turn
        own, white = showing(state.roll, face)
        state.dice[face, seat] += own
        state.dice[face, WHITE] += white
        state.hand[seat] -= own
        state.white[seat] -= white

        # Who is next does not hang on these dice, so the processor can start on that turn before this one ends.
        state.turn = _NEXT_SEAT[state.holders, seat]
        state.phase = ROLL
        is_out = state.hand[seat] + state.white[seat] == 0
        state.holders ^= is_out << seat  # an `if` here is too hard for the processor to predict
        if not state.holders:
            _end_round(self, state)

    def payoff(self, state: State, seat: int) -> float:
        """The seat's share of the win."""
        best = 0
        for other in range(self.seats):
            best = max(best, _standing(state, other))
        winners = 0
        for other in range(self.seats):
            if _standing(state, other) == best:
                winners += 1
        win = 1 if _standing(state, seat) == best else 0
        return win / winners

    def stage(self, state: State) -> int:
        return state.round

    def score(self, state: State, seat: int) -> float:
        return float(state.cash[seat])

    def outlook(self, state: State, seat: int) -> float:
        """A softmax of the cash. A lead counts for more as fewer rounds are left to undo it."""
        if state.phase == OVER:
            return self.payoff(state, seat)
        spread = SPREAD * math.sqrt(ROUNDS - state.round)
        odds = 0.0
        for other in range(self.seats):
            odds += math.exp((state.cash[other] - state.cash[seat]) / spread)
        return 1 / odds


@kernel
def dice_after(state: State, casino: int, colour: int, own: int, white: int) -> int:
    """A colour's dice at a casino, were the mover to add so many own and white dice there."""
    dice = signed(state.dice[casino, colour])
    if colour == state.turn:
        dice += own
    if colour == WHITE:
        dice += white
    return dice


@kernel
def untied_counts(state: State, casino: int, own: int, white: int) -> int:
    """A mask with bit `n` set if just one colour would have `n` dice at a casino, were the mover to add these."""
    seen = 0
    tied = 0
    for colour in range(COLOURS):
        count = 1 << dice_after(state, casino, colour, own, white)
        tied |= seen & count
        seen |= count
    no_dice = 1 << 0
    return seen & ~tied & ~no_dice


@kernel
def note_for(state: State, casino: int, untied: int, dice: int) -> int:
    """The note that so many dice take at a casino with these untied counts, or 0."""
    higher_counts = np.uint8(untied >> 1 >> dice)
    place = SIZES[higher_counts]
    is_untied = (untied >> dice) & 1
    return state.notes[casino, place] * is_untied  # an `if` here is too hard for the processor to predict


@kernel
def _standing(state: State, seat: int) -> int:
    """A number that orders the seats by cash, then by notes won, of which there are fewer than 100."""
    return 100 * state.cash[seat] + state.won[seat]


@kernel
def _open_round(engine: LasVegasEngine, state: State) -> None:
    for seat in range(MAX_SEATS):
        is_taken = seat < engine.seats
        state.hand[seat] = DICE if is_taken else 0
        state.white[seat] = engine.whites if is_taken else 0
    for casino in range(CASINOS):
        for place in range(COLOURS):
            state.dice[casino, place] = 0
            state.notes[casino, place] = 0
    state.holders = (1 << engine.seats) - 1  # every seat
    state.turn = state.starter
    state.casino = 0
    state.phase = DEAL


@kernel
def _draw_note(state: State, rng: Stream) -> int:
    """Pick a place in the pile as if it were sorted, and count the kinds of note that lie wholly before it."""
    place = below(rng, state.left)
    kind = 0
    for count in state.pile:
        place -= count
        kind += place >= 0  # leaving the loop early is too hard for the processor to predict
    return NOTE_STEP * kind


@kernel
def _deal_note(engine: LasVegasEngine, state: State, note: int) -> None:
    state.pile[note // NOTE_STEP] -= 1
    state.left -= 1

    total = 0
    for place in range(MAX_NOTES):  # insertion sort: the higher note stays, and the lower is carried on
        held = signed(state.notes[state.casino, place])
        higher = max(held, note)
        note = min(held, note)
        state.notes[state.casino, place] = higher
        total += higher

    state.casino += total >= CASINO_MINIMUM  # an `if` here is too hard for the processor to predict
    if state.casino == CASINOS:
        has_spare_dice = engine.whites > 0 and engine.seats == SEATS_WITH_SPARE_DICE
        state.phase = SPARE if has_spare_dice else ROLL


@kernel
def _end_round(engine: LasVegasEngine, state: State) -> None:
    for casino in range(CASINOS):
        untied = untied_counts(state, casino, 0, 0)
        for seat in range(MAX_SEATS):
            note = note_for(state, casino, untied, state.dice[casino, seat])
            state.cash[seat] += note
            state.won[seat] += note > 0  # an `if` here is too hard for the processor to predict
    state.under = ALL_NOTES - state.left
    for seat in range(MAX_SEATS):
        state.under -= state.won[seat]

    state.round += 1
    if state.round == ROUNDS:
        state.phase = OVER
    else:
        state.starter = (state.starter + 1) % engine.seats
        _open_round(engine, state)
