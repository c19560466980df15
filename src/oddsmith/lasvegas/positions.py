"""A position, which is what a player sees, made from a state and back into one.

Rounds and faces count from 1, and seats from 0. A position that breaks the rules is refused, with the reason.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import State
from oddsmith.core.storage.files import PathLike
from oddsmith.lasvegas.engine import (
    CASINO_MINIMUM,
    CASINOS,
    CHOOSE,
    DICE,
    MAX_NOTES,
    NOTE_STEP,
    ROUNDS,
    SEATS_WITH_SPARE_DICE,
    SPARE_DICE,
    SUPPLY,
    WHITE,
)
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.position_text import WHITE_KEYS, Allowed, read_keys, read_number, read_numbers
from oddsmith.lasvegas.rolls import FACES, WHITE_SHIFT, faces_of, packed

ALL_MONEY = sum(kind * NOTE_STEP * count for kind, count in enumerate(SUPPLY.tolist()))

_ROUND = Allowed(1, ROUNDS)
_FACE = Allowed(1, FACES)
_DICE = Allowed(0, DICE)
_NOTE = Allowed(10, 90, is_money=True)
_CASH = Allowed(0, ALL_MONEY, is_money=True)
_NOTES_WON = Allowed(0, ROUNDS * CASINOS)


class Position(dict[str, Any]):
    """What a player's `act` is given. Its keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"A position has no {name!r}")
        return self[name]

    def __str__(self) -> str:
        own = " ".join(map(str, self["roll"]))
        text = f"Seat {self['to_move'] + 1} rolled {own or 'nothing'}"
        if self.get("white_roll"):
            text += " and white " + " ".join(map(str, self["white_roll"]))
        return text


def notes_at(state: State, casino: int) -> list[int]:
    """Highest first."""
    return [note for note in state["notes"][casino].tolist() if note]


def position_of(game: LasVegas, state: State) -> Position:
    seats = game.seats
    own_roll, white_roll = faces_of(state["roll"])
    position = Position(
        round=int(state["round"]) + 1,
        starter=int(state["starter"]),
        to_move=int(state["turn"]),
        cash=state["cash"][:seats].tolist(),
        notes=[notes_at(state, casino) for casino in range(CASINOS)],
        dice=state["dice"][:, :seats].tolist(),
        roll=own_roll,
        notes_won=state["won"][:seats].tolist(),
        in_hand=state["hand"][:seats].tolist(),
    )
    if game.engine.whites:
        position["white"] = state["dice"][:, WHITE].tolist()
        position["white_in_hand"] = state["white"][:seats].tolist()
        position["white_roll"] = white_roll
    return position


def read_position(position: PathLike | Mapping[str, object]) -> Position:
    """From a dict, JSON text or a JSON file. Only the cash is checked yet, since it tells the number of seats."""
    given = Position(read_keys(position))
    given["cash"] = read_numbers(given["cash"], "cash", _CASH)
    return given


def set_position(game: LasVegas, state: State, given: Mapping[str, Any]) -> None:
    """Check what `read_position` gave, and make the state so. The pile holds every note that is not on a casino."""
    game.engine.start(state)
    _set_turn(game, state, given)
    _set_notes(state, given)
    _set_winnings(game, state, given)
    own_roll = _set_own_dice(game, state, given)
    white_roll = _set_white_dice(game, state, given) if game.engine.whites else []
    if not own_roll and not white_roll:
        raise _impossible(f"seat {state['turn']} has no dice to move")

    holders = [seat for seat in range(game.seats) if state["hand"][seat] or state["white"][seat]]
    state["holders"] = sum(1 << seat for seat in holders)
    state["roll"] = packed(own_roll) | packed(white_roll) << WHITE_SHIFT
    state["casino"] = CASINOS
    state["phase"] = CHOOSE


def _set_turn(game: LasVegas, state: State, given: Mapping[str, object]) -> None:
    any_seat = Allowed(0, game.seats - 1)
    state["round"] = read_number(given["round"], "round", _ROUND) - 1
    state["turn"] = read_number(given["to_move"], "to_move", any_seat)
    usual_starter = state["round"] % game.seats
    state["starter"] = read_number(given.get("starter", usual_starter), "starter", any_seat)


def _set_notes(state: State, given: Mapping[str, object]) -> None:
    by_casino = [read_numbers(row, "notes", _NOTE) for row in _casino_rows(given, "notes")]
    dealt: Counter[int] = Counter()
    for casino, notes in enumerate(by_casino):
        notes.sort(reverse=True)
        if sum(notes) < CASINO_MINIMUM or len(notes) > MAX_NOTES:
            raise _impossible(f"casino {casino + 1} holds {notes}, but is dealt notes until it has {CASINO_MINIMUM}")
        state["notes"][casino, : len(notes)] = notes
        dealt.update(notes)

    for note, count in dealt.items():
        kind = note // NOTE_STEP
        if count > SUPPLY[kind]:
            raise _impossible(f"it has {count} notes of {note}, and the game only {SUPPLY[kind]}")
        state["pile"][kind] -= count
        state["left"] -= count


def _set_winnings(game: LasVegas, state: State, given: Mapping[str, Any]) -> None:
    cash: list[int] = given["cash"]
    by_casino = [notes_at(state, casino) for casino in range(CASINOS)]
    if sum(cash) + sum(map(sum, by_casino)) > ALL_MONEY:
        raise _impossible(f"it has more money than the game's {ALL_MONEY}")
    has_cash_too_early = any(cash) and state["round"] == 0
    has_spare_note = any(sum(notes[1:]) >= CASINO_MINIMUM for notes in by_casino)
    if has_cash_too_early or has_spare_note:
        progress.note("No real game reaches this position: see its cash in round 1, or a casino's spare note.")

    notes_won = given.get("notes_won", [0] * game.seats)
    state["cash"][: game.seats] = cash
    state["won"][: game.seats] = read_numbers(notes_won, "notes_won", _NOTES_WON, length=game.seats)


def _set_own_dice(game: LasVegas, state: State, given: Mapping[str, object]) -> list[int]:
    """Returns the faces of the own dice that the mover rolled."""
    by_casino = [read_numbers(row, "dice", _DICE, length=game.seats) for row in _casino_rows(given, "dice")]
    placed = [sum(dice[seat] for dice in by_casino) for seat in range(game.seats)]
    most = max(placed)
    if most > DICE:
        raise _impossible(f"seat {placed.index(most)} has placed {most} dice of its {DICE}")

    mover = int(state["turn"])
    in_hand = [DICE - count for count in placed]
    roll = read_numbers(given["roll"], "roll", _FACE)
    if len(roll) != in_hand[mover] or read_numbers(given.get("in_hand", in_hand), "in_hand", _DICE) != in_hand:
        raise _impossible(f"the seats hold {in_hand} dice, and seat {mover} rolled {len(roll)}")
    state["dice"][:, : game.seats] = by_casino
    state["hand"][: game.seats] = in_hand
    return roll


def _set_white_dice(game: LasVegas, state: State, given: Mapping[str, object]) -> list[int]:
    """Returns the faces of the white dice that the mover rolled."""
    if not all(key in given for key in WHITE_KEYS):
        raise InputError(f"A position with neutral dice needs {', '.join(WHITE_KEYS)}. Give them all.")
    placed = read_numbers(given["white"], "white", _DICE, length=CASINOS)
    in_hand = read_numbers(given["white_in_hand"], "white_in_hand", Allowed(0, game.engine.whites), length=game.seats)
    roll = read_numbers(given["white_roll"], "white_roll", _FACE, length=in_hand[state["turn"]])

    found = sum(placed) + sum(in_hand)
    expected = game.engine.whites * game.seats
    if game.seats == SEATS_WITH_SPARE_DICE:
        expected += SPARE_DICE
    if found != expected:
        raise _impossible(f"it has {found} white dice, not {expected}")
    state["dice"][:, WHITE] = placed
    state["white"][: game.seats] = in_hand
    return roll


def _casino_rows(given: Mapping[str, object], key: str) -> Sequence[object]:
    rows = given[key]
    if not isinstance(rows, list | tuple) or len(rows) != CASINOS:
        raise InputError(f"The position's {key} must have a list for each of the {CASINOS} casinos. Correct it.")
    return rows


def _impossible(why: str) -> InputError:
    return InputError(f"This position is impossible: {why}. Correct it; seats count from 0.")
