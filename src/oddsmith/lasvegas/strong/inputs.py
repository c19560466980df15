"""What `strong` is shown of a position. Saved networks depend on every number here: add, never change.

The position is one in which nobody has rolled yet, so it is the same for all seats. It is shown as a row for each
casino and a row for each colour. A casino's row lists the colours from most dice there to fewest, so that one small
network can read any casino, whoever leads it. White dice are used only with four seats or fewer, and are shown in the
fifth seat's place. Every number is divided by a typical size, to bring it near -1 to 1.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array, State
from oddsmith.lasvegas.engine import (
    CASINOS,
    DEAL,
    DICE,
    MAX_SEATS,
    ROUNDS,
    SPREAD,
    WHITE,
    LasVegasEngine,
    note_for,
    untied_counts,
)

# How a seat plays. The network is told each seat's style.
WELL, GREEDILY, AT_RANDOM = range(3)
STYLES = 3

# A colour's row. Casinos' rows repeat its first `REPEATED` numbers.
REPEATED = 11
COLOUR_INPUTS = 24

# A casino's row: some numbers about it and the table, then those of each place.
PLACES_AT = 8
AT_CASINO = 5  # of a place's numbers, those about this casino
PER_PLACE = AT_CASINO + REPEATED
CASINO_INPUTS = PLACES_AT + MAX_SEATS * PER_PLACE

NOTE_SCALE = 1 / 50
MONEY_SCALE = 1 / 100
LEAST_DOUBT = 0.05  # in rounds, of the luck that is still to come

COLOUR = np.dtype(
    [
        ("column", "i8"),  # of the state's `dice`
        ("hand", "i8"),  # dice still to be placed
        ("wait", "i8"),  # seats that come before it, from the one that rolls next
        ("money", "i8"),  # were the round to end now
        ("odds", "f8"),  # a rough weight for its chance of winning
    ],
    align=True,
)


@compiled
class Inputs(NamedTuple):
    casinos: Array  # [casino, input]
    colours: Array  # [colour, input]
    ranking: Array  # [casino, place] the colour in that place
    facts: Array  # [colour] COLOUR, scratch space


def new_inputs() -> Inputs:
    return Inputs(
        casinos=np.zeros((CASINOS, CASINO_INPUTS), np.float32),
        colours=np.zeros((MAX_SEATS, COLOUR_INPUTS), np.float32),
        ranking=np.zeros((CASINOS, MAX_SEATS), np.uint8),
        facts=np.zeros(MAX_SEATS, COLOUR),
    )


def all_play_well() -> Array:
    """[seat] its style."""
    return np.full(MAX_SEATS, WELL)


@kernel
def is_between_rounds(state: State) -> bool:
    """The casinos are then empty, and have no rows."""
    return state.phase == DEAL


@kernel
def encode(engine: LasVegasEngine, state: State, styles: Array, inputs: Inputs) -> None:
    _gather_facts(engine, state, inputs.facts)
    dice_left = 0
    for seat in range(engine.seats):
        dice_left += state.hand[seat] + state.white[seat]
    share_left = dice_left / (engine.seats * (DICE + engine.whites))

    _encode_colours(engine, state, styles, share_left, inputs)
    if not is_between_rounds(state):
        for casino in range(CASINOS):
            _encode_casino(engine, state, casino, share_left, inputs)


@kernel
def _gather_facts(engine: LasVegasEngine, state: State, facts: Array) -> None:
    for seat in range(MAX_SEATS):
        fact = facts[seat]
        steps = seat - signed(state.turn)
        if steps < 0:
            steps += engine.seats
        fact["column"] = seat
        fact["hand"] = state.hand[seat]
        fact["wait"] = steps if seat < engine.seats else seat
        fact["money"] = state.cash[seat]

    if engine.whites:
        white = facts[MAX_SEATS - 1]
        white["column"] = WHITE
        for seat in range(engine.seats):
            white["hand"] += state.white[seat]

    if not is_between_rounds(state):
        for casino in range(CASINOS):
            untied = untied_counts(state, casino, 0, 0)
            for seat in range(engine.seats):
                facts[seat]["money"] += note_for(state, casino, untied, state.dice[casino, seat])


@kernel
def _encode_colours(engine: LasVegasEngine, state: State, styles: Array, share_left: float, inputs: Inputs) -> None:
    facts = inputs.facts
    most = 0
    second_most = 0
    total_cash = 0
    for seat in range(engine.seats):
        money = facts[seat]["money"]
        second_most = max(second_most, min(most, money))
        most = max(most, money)
        total_cash += state.cash[seat]

    # A lead counts for more as less of the game is left to undo it.
    rounds_left = ROUNDS - 1 - state.round + share_left
    slope = 1 / (SPREAD * math.sqrt(rounds_left + LEAST_DOUBT))
    total_odds = 0.0
    for seat in range(engine.seats):
        facts[seat]["odds"] = math.exp((facts[seat]["money"] - most) * slope)
        total_odds += facts[seat]["odds"]

    for colour in range(MAX_SEATS):
        row = inputs.colours[colour]
        fact = facts[colour]
        for blank in range(COLOUR_INPUTS):
            row[blank] = 0
        row[0] = fact["hand"] / 4
        row[1] = fact["hand"] == 0
        row[2] = fact["hand"] == 1
        row[3] = fact["column"] == WHITE
        if colour >= engine.seats:
            continue

        best_rival = second_most if fact["money"] == most else most
        lead = fact["money"] - best_rival
        row[4] = state.white[colour] / 2
        row[5] = fact["wait"] / 4
        row[6] = fact["wait"] == 0
        row[7] = 2 * fact["odds"] / total_odds
        row[8] = max(min(lead * MONEY_SCALE, 1.5), -1.5)
        row[9] = styles[colour] == GREEDILY
        row[10] = styles[colour] == AT_RANDOM

        cash_lead = state.cash[colour] - total_cash / engine.seats
        row[11] = cash_lead * MONEY_SCALE
        row[12] = cash_lead * slope / 2
        row[13] = lead * slope / 4
        row[14] = (fact["money"] - state.cash[colour]) * MONEY_SCALE
        row[15] = share_left
        row[16] = is_between_rounds(state)
        row[17] = state.round / 2
        row[18] = state.round == ROUNDS - 1
        row[19] = SPREAD * slope / 2
        row[20] = (MAX_SEATS - engine.seats) / 2
        row[21] = engine.whites / 2
        row[22] = _place_in_last_round(engine, state, colour) / 4
        row[23] = 1  # it is a seat


@kernel
def _place_in_last_round(engine: LasVegasEngine, state: State, seat: int) -> int:
    """How many seats move before it then. It is best to be last."""
    last_starter = signed(state.starter) + ROUNDS - 1 - signed(state.round)
    place = seat - last_starter
    while place < 0:
        place += engine.seats
    return place


@kernel
def _encode_casino(engine: LasVegasEngine, state: State, casino: int, share_left: float, inputs: Inputs) -> None:
    row = inputs.casinos[casino]
    for place in range(4):
        row[place] = state.notes[casino, place] * NOTE_SCALE
    row[4] = state.round / 2
    row[5] = state.round == ROUNDS - 1
    row[6] = 2 * share_left
    row[7] = (MAX_SEATS - engine.seats) / 2

    # Each colour's key is larger than those of the colours that it is listed before.
    keys = (
        _sort_key(state, casino, inputs.facts, 0),
        _sort_key(state, casino, inputs.facts, 1),
        _sort_key(state, casino, inputs.facts, 2),
        _sort_key(state, casino, inputs.facts, 3),
        _sort_key(state, casino, inputs.facts, 4),
    )
    untied = untied_counts(state, casino, 0, 0)
    for colour in range(MAX_SEATS):
        place = 0
        for key in keys:
            place += key > keys[colour]  # an `if` here is too hard for the processor to predict
        inputs.ranking[casino, unsigned(place)] = colour

        dice = signed(state.dice[casino, unsigned(inputs.facts[colour]["column"])])
        at = PLACES_AT + PER_PLACE * place
        row[unsigned(at)] = dice / 4
        row[unsigned(at + 1)] = dice > 0
        row[unsigned(at + 2)] = (dice > 0) & ((untied >> dice) & 1 == 0)  # it is tied
        row[unsigned(at + 3)] = (untied >> (dice + 1)) & 1  # one more die would knock a colour out
        row[unsigned(at + 4)] = note_for(state, casino, untied, dice) * NOTE_SCALE
        for number in range(REPEATED):
            row[unsigned(at + AT_CASINO + number)] = inputs.colours[colour, number]


@kernel
def _sort_key(state: State, casino: int, facts: Array, colour: int) -> int:
    """Most dice there first, then most in hand, then the soonest to move. No two colours have the same wait."""
    fact = facts[colour]
    dice = signed(state.dice[casino, unsigned(fact["column"])])
    return 256 * dice + 16 * fact["hand"] - fact["wait"]
