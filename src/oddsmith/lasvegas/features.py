"""What a network is shown of Las Vegas. Saved networks depend on every number here: add, never change."""

import math

import numpy as np

from oddsmith.core.compiling.kernels import add_method, kernel
from oddsmith.core.protocol import Array, State
from oddsmith.lasvegas.engine import (
    CASINOS,
    MAX_SEATS,
    ROUNDS,
    SPREAD,
    WHITE,
    LasVegasEngine,
    note_for,
    showing,
    untied,
)

FEATURES = 73
RIVALS, PER_RIVAL, OWN = MAX_SEATS - 1, 7, 16
NOTE = 1 / 50
AFTERSTATE = (CASINOS, OWN + RIVALS * PER_RIVAL)


@kernel
def features(game: LasVegasEngine, state: State, out: Array) -> None:
    """The published input: seats, round, cash, each casino's dice and notes, and the roll. Seats start
    from the mover's, and white dice take the fifth place."""
    out[0], out[1] = game.seats / MAX_SEATS, state.round / ROUNDS
    for place in range(MAX_SEATS):
        seat = (state.turn + place) % game.seats if place < game.seats else WHITE
        out[2 + place] = state.cash[seat] / 400 if place < game.seats else 0
        for casino in range(CASINOS):
            shown = place < game.seats or place == MAX_SEATS - 1
            out[7 + 10 * casino + place] = state.dice[casino, seat] * shown / 4
            out[12 + 10 * casino + place] = state.notes[casino, place] / 90
    for face in range(CASINOS):
        own, white = showing(state.roll, face)
        out[67 + face] = (own + white) / 4


@kernel
def afterstate(game: LasVegasEngine, state: State, face: int, out: Array) -> None:
    """Each casino as it would stand after the move, with the rivals sorted by their dice there."""
    me, (own, white) = state.turn + 0, showing(state.roll, face)
    # Kernels cannot allocate, so the small tables are packed into numbers.
    masks = takings = 0  # nine bits a casino; ten bits a seat
    for casino in range(CASINOS):
        added = casino == face
        counts = untied(state, casino, me, own * added, white * added)
        masks |= counts << 9 * casino
        for seat in range(MAX_SEATS):
            dice = state.dice[casino, seat] + own * added * (seat == me)
            takings += note_for(state, casino, counts, dice) << 10 * seat

    # The shares of the win, were the round to end so, tell who is worth fighting.
    slope, odds, whites = 1 / (SPREAD * math.sqrt(ROUNDS - 0.6 - state.round)), 0.0, 0
    shares = out[CASINOS - 1]  # borrowed until that row's turn, when the shares are read before they are overwritten
    for seat in range(game.seats):
        shares[seat] = math.exp((_purse(state, takings, seat) - _purse(state, takings, me)) * slope)
        odds, whites = odds + shares[seat], whites + state.white[seat]
    outlook, twice = game.outlook(state, me), 2 / odds

    for casino in range(CASINOS):
        row, counts, added = out[casino], masks >> 9 * casino & 511, casino == face
        dice, neutral = state.dice[casino, me] + own * added, state.dice[casino, WHITE] + white * added
        rivals = _rivals(state, casino, me, game.seats)
        for place in range(RIVALS):
            at, seat, there = OWN + PER_RIVAL * place, rivals[place] & 7, place < game.seats - 1
            theirs, hand = (rivals[place] >> 12) * there, state.hand[seat] * there
            row[at], row[at + 1], row[at + 2] = (theirs - dice) * there / 2, (theirs > 0) & (theirs == dice), theirs > 0
            row[at + 3], row[at + 4] = hand / 4, (hand == 0) & there
            row[at + 5], row[at + 6] = note_for(state, casino, counts, theirs) * NOTE, twice * shares[seat] * there
        row[0], row[1], row[2] = dice / 4, dice > 0, (state.hand[me] - own) / 4
        for place in range(3):
            row[3 + place] = state.notes[casino, place] * NOTE
        row[6], row[7] = note_for(state, casino, counts, dice) * NOTE, state.hand[me] == own
        row[8], row[9], row[10] = state.round / 2, 2 * outlook, twice
        row[11], row[12] = neutral / 4, (neutral > 0) & (neutral == dice)
        row[13], row[14], row[15] = (state.white[me] - white) / 2, (whites - white) / 4, (MAX_SEATS - game.seats) / 2


@kernel
def _purse(state: State, takings: int, seat: int) -> int:
    return state.cash[seat] + (takings >> 10 * seat & 1023)


@kernel
def _rivals(state: State, casino: int, me: int, seats: int) -> tuple[int, int, int, int]:
    """Their keys, sorted: most dice there first, then most in hand, then clockwise from the mover."""
    a, b = _ordered(_key(state, casino, me, 1, seats), _key(state, casino, me, 2, seats))
    c, d = _ordered(_key(state, casino, me, 3, seats), _key(state, casino, me, 4, seats))
    (a, c), (b, d) = _ordered(a, c), _ordered(b, d)
    b, c = _ordered(b, c)
    return a, b, c, d


@kernel
def _key(state: State, casino: int, me: int, after: int, seats: int) -> int:
    seat = np.uint8((me + after - seats * (me + after >= seats)) * (after < seats))
    return (state.dice[casino, seat] << 12 | state.hand[seat] << 8 | (MAX_SEATS - after) << 4 | seat) * (after < seats)


@kernel
def _ordered(a: int, b: int) -> tuple[int, int]:
    return max(a, b), min(a, b)


add_method(LasVegasEngine, "features", features)
add_method(LasVegasEngine, "afterstate", afterstate)
