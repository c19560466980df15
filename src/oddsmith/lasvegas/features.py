"""What a network is shown of Las Vegas. Saved networks depend on every number here: add, never change.

There are two inputs. `features` is the position as it stands, in one flat row. `afterstate` is the position after a
move and before the next roll (Sutton and Barto, section 6.8), in one row for each casino. All casinos play alike, so
one small network can read each row. Every number is divided by a typical size, to bring it near -1 to 1.
"""

import math

from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import add_method, kernel
from oddsmith.core.protocol import Array, State
from oddsmith.lasvegas.engine import (
    CASINOS,
    MAX_NOTES,
    MAX_SEATS,
    ROUNDS,
    SPREAD,
    WHITE,
    LasVegasEngine,
    dice_after,
    note_for,
    untied_counts,
)
from oddsmith.lasvegas.rolls import FACES, showing

# The flat row: the number of seats, the round, each seat's cash, each casino's dice and notes, and the roll.
CASH_AT = 2
CASINOS_AT = CASH_AT + MAX_SEATS
PER_CASINO = MAX_SEATS + MAX_NOTES
ROLL_AT = CASINOS_AT + CASINOS * PER_CASINO
FEATURES = ROLL_AT + FACES

# A casino's row of an afterstate: the numbers about the mover and the table, then those about each rival.
RIVALS = MAX_SEATS - 1
RIVALS_AT = 16
PER_RIVAL = 7
AFTERSTATE = (CASINOS, RIVALS_AT + RIVALS * PER_RIVAL)

NOTE_SCALE = 1 / 50
ROUND_DECIDED = 0.6  # how much of the present round's luck is taken to be spent

# Kernels cannot allocate, so two short lists are each packed into one number, with so many bits for an item.
UNTIED_BITS = 9  # a casino's mask of untied counts, for 0 to 8 dice
PAYOUT_BITS = 10  # what a seat takes in a round, at most 6 × 90

# A rival's sort key is packed likewise. Its last item weighs most, and the seat only comes along.
KEY_BITS = 4
KEY_SEAT, KEY_MOVES_SOON, KEY_IN_HAND, KEY_AT_CASINO = range(4)


@kernel
def features(engine: LasVegasEngine, state: State, out: Array) -> None:
    """The published input of 73 numbers. Seats start from the mover's, and white dice take the fifth place."""
    out[0] = engine.seats / MAX_SEATS
    out[1] = state.round / ROUNDS
    for place in range(MAX_SEATS):
        is_seat = place < engine.seats
        colour = (state.turn + place) % engine.seats if is_seat else WHITE
        out[CASH_AT + place] = state.cash[colour] / 400 if is_seat else 0
        shows_dice = is_seat or place == MAX_SEATS - 1
        for casino in range(CASINOS):
            dice_at = CASINOS_AT + PER_CASINO * casino
            notes_at = dice_at + MAX_SEATS
            out[dice_at + place] = state.dice[casino, colour] / 4 if shows_dice else 0
            out[notes_at + place] = state.notes[casino, place] / 90
    for face in range(FACES):
        own, white = showing(state.roll, face)
        out[ROLL_AT + face] = (own + white) / 4


@kernel
def afterstate(engine: LasVegasEngine, state: State, face: int, out: Array) -> None:
    """Each casino as it would stand after the move, with the rivals sorted by their dice there."""
    mover = state.turn
    own, white = showing(state.roll, face)
    untied_by_casino, payouts = _settle(state, face)

    # The last row lends its first places to the weights. They are read for the last time before it is filled.
    weights = out[CASINOS - 1]
    share_scale = 2 / _weigh_seats(engine, state, payouts, weights)
    outlook = engine.outlook(state, mover)
    own_kept = state.hand[mover] - own
    white_kept = state.white[mover] - white
    white_in_hands = 0
    for seat in range(engine.seats):
        white_in_hands += state.white[seat]

    for casino in range(CASINOS):
        row = out[casino]
        untied = _item(untied_by_casino, casino, UNTIED_BITS)
        dice = state.dice[casino, mover] + (own if casino == face else 0)
        white_dice = state.dice[casino, WHITE] + (white if casino == face else 0)

        keys = _sorted_rival_keys(state, casino, mover, engine.seats)
        for place in range(RIVALS):
            at = RIVALS_AT + PER_RIVAL * place
            if place >= engine.seats - 1:
                for blank in range(PER_RIVAL):
                    row[at + blank] = 0
                continue
            rival = _item(keys[place], KEY_SEAT, KEY_BITS)
            rivals_hand = _item(keys[place], KEY_IN_HAND, KEY_BITS)
            rivals_dice = _item(keys[place], KEY_AT_CASINO, KEY_BITS)
            row[at] = (rivals_dice - dice) / 2
            row[at + 1] = _are_tied(rivals_dice, dice)
            row[at + 2] = rivals_dice > 0
            row[at + 3] = rivals_hand / 4
            row[at + 4] = rivals_hand == 0
            row[at + 5] = note_for(state, casino, untied, rivals_dice) * NOTE_SCALE
            row[at + 6] = share_scale * weights[rival]

        row[0] = dice / 4
        row[1] = dice > 0
        row[2] = own_kept / 4
        for place in range(3):
            row[3 + place] = state.notes[casino, place] * NOTE_SCALE
        row[6] = note_for(state, casino, untied, dice) * NOTE_SCALE
        row[7] = own_kept == 0
        row[8] = state.round / 2
        row[9] = 2 * outlook
        row[10] = share_scale  # the mover's weight is 1
        row[11] = white_dice / 4
        row[12] = _are_tied(white_dice, dice)
        row[13] = white_kept / 2
        row[14] = (white_in_hands - white) / 4
        row[15] = (MAX_SEATS - engine.seats) / 2


@kernel
def _settle(state: State, face: int) -> tuple[int, int]:
    """Each casino's untied counts and each seat's payout, were the round to end after the move. Both are packed."""
    own, white = showing(state.roll, face)
    untied_by_casino = 0
    payouts = 0
    for casino in range(CASINOS):
        own_added = own if casino == face else 0
        white_added = white if casino == face else 0
        untied = untied_counts(state, casino, own_added, white_added)
        untied_by_casino |= untied << UNTIED_BITS * casino
        for seat in range(MAX_SEATS):
            dice = dice_after(state, casino, seat, own_added, white_added)
            payouts += note_for(state, casino, untied, dice) << PAYOUT_BITS * seat
    return untied_by_casino, payouts


@kernel
def _weigh_seats(engine: LasVegasEngine, state: State, payouts: int, weights: Array) -> float:
    """Fill `weights[seat]` with each seat's odds of winning against the mover's, and return their sum.

    It is the engine's `outlook` with these payouts counted in, and tells a network who is worth fighting.
    """
    slope = 1 / (SPREAD * math.sqrt(ROUNDS - ROUND_DECIDED - state.round))
    movers_money = state.cash[state.turn] + _item(payouts, state.turn, PAYOUT_BITS)
    total = 0.0
    for seat in range(engine.seats):
        money = state.cash[seat] + _item(payouts, seat, PAYOUT_BITS)
        weights[seat] = math.exp((money - movers_money) * slope)
        total += weights[seat]
    return total


@kernel
def _item(packed: int, index: int, bits: int) -> int:
    """An item of a list that is packed into one number."""
    return (packed >> bits * index) & ((1 << bits) - 1)


@kernel
def _are_tied(dice: int, other_dice: int) -> bool:
    return (dice > 0) & (dice == other_dice)  # `and` would branch, which is hard for the processor to predict


@kernel
def _sorted_rival_keys(state: State, casino: int, mover: int, seats: int) -> tuple[int, int, int, int]:
    """Most dice there first, then most in hand, then clockwise from the mover, by a sorting network."""
    first = _rival_key(state, casino, mover, 1, seats)
    second = _rival_key(state, casino, mover, 2, seats)
    third = _rival_key(state, casino, mover, 3, seats)
    fourth = _rival_key(state, casino, mover, 4, seats)
    first, second = _higher_first(first, second)
    third, fourth = _higher_first(third, fourth)
    first, third = _higher_first(first, third)
    second, fourth = _higher_first(second, fourth)
    second, third = _higher_first(second, third)
    return first, second, third, fourth


@kernel
def _rival_key(state: State, casino: int, mover: int, steps: int, seats: int) -> int:
    """The key of the seat so many steps clockwise from the mover, or 0 if the table has too few."""
    if steps >= seats:
        return 0
    seat = mover + steps
    if seat >= seats:
        seat -= seats
    key = seat << KEY_BITS * KEY_SEAT
    key |= (MAX_SEATS - steps) << KEY_BITS * KEY_MOVES_SOON
    key |= state.hand[unsigned(seat)] << KEY_BITS * KEY_IN_HAND
    key |= state.dice[casino, unsigned(seat)] << KEY_BITS * KEY_AT_CASINO
    return key


@kernel
def _higher_first(one: int, other: int) -> tuple[int, int]:
    return max(one, other), min(one, other)


add_method(LasVegasEngine, "features", features)
add_method(LasVegasEngine, "afterstate", afterstate)
