"""A position as people write it down, read into a state and back."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import State
from oddsmith.core.storage.files import PathLike, read_text
from oddsmith.lasvegas.engine import (
    CASINOS,
    CHOOSE,
    DICE,
    LEAST,
    MAX_SEATS,
    ROUNDS,
    SPARE_DICE,
    SUPPLY,
    WHITE,
    WHITE_SHIFT,
    showing,
)
from oddsmith.lasvegas.game import LasVegas

NEEDED = ("round", "to_move", "cash", "notes", "dice", "roll")
OPTIONAL = ("starter", "notes_won", "in_hand", "white", "white_in_hand", "white_roll")
MONEY = int(SUPPLY @ range(0, 100, 10))


class Position(dict[str, Any]):
    """What a player's `act` is given. Its keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"A position has no {name!r}")
        return self[name]

    def __str__(self) -> str:
        white = f" and white {' '.join(map(str, self['white_roll']))}" if self.get("white_roll") else ""
        return f"Seat {self['to_move'] + 1} rolled {' '.join(map(str, self['roll'])) or 'nothing'}{white}"


def faces_of(roll: int) -> tuple[list[int], list[int]]:
    """Own and white."""
    counts = [showing(int(roll), face) for face in range(CASINOS)]
    own, white = ([face + 1 for face, count in enumerate(counts) for _ in range(count[kind])] for kind in (0, 1))
    return own, white


def position_of(game: LasVegas, state: State) -> Position:
    seats, (own, white) = game.seats, faces_of(state["roll"])
    position = Position(
        round=int(state["round"]) + 1,
        starter=int(state["starter"]),
        to_move=int(state["turn"]),
        cash=state["cash"][:seats].tolist(),
        notes=[[note for note in notes if note] for notes in state["notes"].tolist()],
        dice=state["dice"][:, :seats].tolist(),
        roll=own,
        notes_won=state["won"][:seats].tolist(),
        in_hand=state["hand"][:seats].tolist(),
    )
    if game.engine.whites:
        position.update(white=state["dice"][:, WHITE].tolist(), white_in_hand=state["white"][:seats].tolist())
        position.update(white_roll=white)
    return position


def read_position(position: PathLike | Mapping[str, Any]) -> dict[str, Any]:
    """From a dict, JSON text or a JSON file."""
    if not isinstance(position, Mapping):
        inline = str(position).lstrip().startswith("{")
        text = str(position) if inline else read_text(position)
        text = re.sub(r",(\s*[\]}])", r"\1", re.sub(r"(?m)^\s*(#|//|```).*$", "", re.sub("[“”']", '"', text)))
        try:
            position = json.loads(text, object_pairs_hook=_once)
        except (ValueError, RecursionError) as error:
            raise InputError(f"The position is not valid JSON: {str(error).rstrip('.')}. Correct it.") from None
    if not isinstance(position, Mapping):
        raise InputError(f"A position is an object with {', '.join(NEEDED)}. Give those.")
    given = {re.sub("[ -]", "_", str(key).strip().lower()): value for key, value in position.items()}
    for key in given:
        if key not in NEEDED + OPTIONAL:
            raise unknown("key of a position,", key, NEEDED + OPTIONAL)
    if missing := [key for key in NEEDED if key not in given]:
        raise InputError(f"The position has no {missing[0]!r}. Give {', '.join(NEEDED)}.")
    return given | {"cash": _numbers(given["cash"], "cash", 0, MONEY, money=True)}


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return dict(pairs)


def set_position(game: LasVegas, state: State, given: dict[str, Any]) -> None:
    """The pile is taken to hold every note that is not on the table."""
    seats, cash = game.seats, given["cash"]
    game.engine.start(state)
    (state["round"],) = (n - 1 for n in _numbers([given["round"]], "round", 1, ROUNDS))
    (turn,) = _numbers([given["to_move"]], "to_move", 0, seats - 1)
    (state["starter"],) = _numbers([given.get("starter", state["round"] % seats)], "starter", 0, seats - 1)
    notes = [sorted(_numbers(row, "notes", 10, 90, money=True), reverse=True) for row in _casinos(given, "notes")]
    for casino, row in enumerate(notes):
        if sum(row) < LEAST or len(row) > MAX_SEATS:
            raise _impossible(f"casino {casino + 1} holds {row}, but is dealt notes until it has {LEAST}")
        state["notes"][casino, : len(row)] = row
    for note, count in Counter(note for row in notes for note in row).items():
        if count > SUPPLY[note // 10]:
            raise _impossible(f"it has {count} notes of {note}, and the game only {SUPPLY[note // 10]}")
        state["pile"][note // 10] -= count
        state["left"] -= count
    if sum(cash) + sum(map(sum, notes)) > MONEY:
        raise _impossible(f"it has more money than the game's {MONEY}")
    if (any(cash) and not state["round"]) or any(sum(row[1:]) >= LEAST for row in notes):
        progress.note("No real game reaches this position: see its cash in round 1, or a casino's spare note.")
    state["cash"][:seats] = cash
    state["won"][:seats] = _numbers(given.get("notes_won", [0] * seats), "notes_won", 0, 24, seats)

    state["dice"][:, :seats] = [_numbers(row, "dice", 0, DICE, seats) for row in _casinos(given, "dice")]
    hand = [DICE - placed for placed in state["dice"][:, :seats].sum(axis=0).tolist()]
    if min(hand) < 0:
        raise _impossible(f"seat {hand.index(min(hand))} has placed {DICE - min(hand)} dice of its {DICE}")
    roll = _numbers(given["roll"], "roll", 1, CASINOS)
    if len(roll) != hand[turn] or _numbers(given.get("in_hand", hand), "in_hand", 0, DICE) != hand:
        raise _impossible(f"the seats hold {hand} dice, and seat {turn} rolled {len(roll)}")
    state["hand"][:seats] = hand
    white = _set_white(game, state, given, turn)
    if not roll + white:
        raise _impossible(f"seat {turn} has no dice to move")
    state["roll"] = sum(16 ** (face - 1) for face in roll) | sum(16 ** (face - 1) for face in white) << WHITE_SHIFT
    state["holders"] = sum(1 << seat for seat in range(seats) if state["hand"][seat] or state["white"][seat])
    state["turn"], state["casino"], state["phase"] = turn, CASINOS, CHOOSE


def _set_white(game: LasVegas, state: State, given: dict[str, Any], turn: int) -> list[int]:
    each, keys = game.engine.whites, ("white", "white_in_hand", "white_roll")
    if not each:
        return []
    if not set(keys) <= set(given):
        raise InputError(f"A position with neutral dice needs {', '.join(keys)}. Give them all.")
    state["dice"][:, WHITE] = placed = _numbers(given["white"], "white", 0, DICE, CASINOS)
    state["white"][: game.seats] = held = _numbers(given["white_in_hand"], "white_in_hand", 0, each, game.seats)
    roll = _numbers(given["white_roll"], "white_roll", 1, CASINOS, held[turn])
    if sum(placed + held) != (total := each * game.seats + SPARE_DICE * (game.seats == 3)):
        raise _impossible(f"it has {sum(placed + held)} white dice, not {total}")
    return roll


def _casinos(given: dict[str, Any], key: str) -> list[Any]:
    if not isinstance(given[key], list | tuple) or len(given[key]) != CASINOS:
        raise InputError(f"The position's {key} must have a list for each of the {CASINOS} casinos. Correct it.")
    return list(given[key])


def _numbers(values: Any, key: str, low: int, high: int, length: int | None = None, money: bool = False) -> list[int]:
    if isinstance(values, str):
        values = (
            list(values) if "roll" in key and values.isdigit() else re.findall(r"[^\s;]+", values.replace(", ", " "))
        )
    if not isinstance(values, list | tuple) or length not in (None, len(values)):
        raise InputError(f"The position's {key} has {quoted(values)}. Give a list of {length or 'some'} numbers.")
    found = []
    for value in values:
        match = re.fullmatch(
            r"\$?(\d{1,4}?)(,?000|k)?(\.0*)?" if money else r"(\d{1,4})(\.0*)?", str(value).lower(), re.A
        )
        if not match or not low <= int(match[1]) <= high or (money and int(match[1]) % 10):
            steps = " in thousands and in steps of 10" * money
            raise InputError(f"The position's {key} has {quoted(value)}. Give {low} to {high}{steps}.")
        found.append(int(match[1]))
    return found


def _impossible(why: str) -> InputError:
    return InputError(f"This position is impossible: {why}. Correct it; seats count from 0.")
