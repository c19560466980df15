"""Reading a position as people write it down: lenient JSON, with numbers and money in several spellings."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.pasted import read_pasted_json
from oddsmith.lasvegas.engine import NOTE_STEP

NEEDED_KEYS = ("round", "to_move", "cash", "notes", "dice", "roll")
WHITE_KEYS = ("white", "white_in_hand", "white_roll")
KEYS = (*NEEDED_KEYS, "starter", "notes_won", "in_hand", *WHITE_KEYS)

_COUNT = re.compile(r"(\d{1,4})(\.0*)?", re.ASCII)  # 3 or 3.0
_MONEY = re.compile(r"\$?(\d{1,4}?)(,?000|k)?(\.0*)?", re.ASCII)  # 50, 50k or $50,000


class Allowed(NamedTuple):
    """What each number under a key may be."""

    low: int
    high: int
    is_money: bool = False


def read_keys(position: PathLike | Mapping[str, object]) -> dict[str, object]:
    """The position's values, not yet checked, under the keys' standard spellings."""
    written = position if isinstance(position, Mapping) else read_pasted_json(position, "position")
    if not isinstance(written, Mapping):
        raise InputError(f"A position is an object with {', '.join(NEEDED_KEYS)}. Give those.")
    given = {_standard_key(key): value for key, value in written.items()}
    for key in given:
        if key not in KEYS:
            raise unknown("key of a position,", key, KEYS)
    for key in NEEDED_KEYS:
        if key not in given:
            raise InputError(f"The position has no {key!r}. Give {', '.join(NEEDED_KEYS)}.")
    return given


def read_numbers(values: object, key: str, allowed: Allowed, length: int | None = None) -> list[int]:
    """From a list or from text. `key` names them in a refusal."""
    if isinstance(values, str):
        values = _split(values, key)
    if not isinstance(values, list | tuple) or length not in (None, len(values)):
        raise InputError(f"The position's {key} has {quoted(values)}. Give a list of {length or 'some'} numbers.")
    return [read_number(value, key, allowed) for value in values]


def read_number(value: object, key: str, allowed: Allowed) -> int:
    spelling = _MONEY if allowed.is_money else _COUNT
    step = NOTE_STEP if allowed.is_money else 1
    match = spelling.fullmatch(str(value).lower())
    if match:
        number = int(match[1])
        if allowed.low <= number <= allowed.high and number % step == 0:
            return number
    units = f" in thousands and in steps of {NOTE_STEP}" if allowed.is_money else ""
    raise InputError(f"The position's {key} has {quoted(value)}. Give {allowed.low} to {allowed.high}{units}.")


def _standard_key(key: object) -> str:
    return re.sub("[ -]", "_", str(key).strip().lower())


def _split(text: str, key: str) -> Sequence[str]:
    """A roll may run its faces together, as in 11356. A comma with no space after it belongs to an amount."""
    if "roll" in key and text.isdigit():
        return list(text)
    return re.findall(r"[^\s;]+", text.replace(", ", " "))
