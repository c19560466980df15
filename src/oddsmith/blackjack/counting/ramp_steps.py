"""One step of a bet ramp, as people write its count and its bet."""

import re
from typing import NamedTuple

from oddsmith.core.parsing import amount_in

# 2, TC 4+, ≥ -1, below 0, 2 to 3, 1 or less
_NUMBER = r"[+-]?\d{1,3}(?:\.0+)?"
COUNT = re.compile(
    rf"(?:(?:tc|rc|true count|count|true)\s*)?(?P<sign>[≥<>=≤]*|below|under|above|over)\s*(?P<count>{_NUMBER})\s*"
    rf"(?:[+-]|(?:-|to|\.\.)\s*(?P<end>{_NUMBER})|(?:or|and|&) (?:more|less|up|higher|lower|above|below|over|under))?",
    re.ASCII,
)
_SHIFTS = {">": 1, "above": 1, "over": 1, "<": -1, "below": -1, "under": -1}  # to the nearest count that is covered
_CEILING = re.compile(r"[<≤]|less|lower|below|under|\d ?-$")

_IN_UNITS = re.compile(r"(?P<before>.*?) ?(?:x|×|u|units?)|[x×] ?(?P<after>.*)")  # 4x, 4 units, x4
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")  # 12,5
_NO_BET = ("sit out", "leave", "wong out", "no bet")


class Step(NamedTuple):
    at_count: int
    bet: float
    in_units: bool = False  # it says so, as `3x` and `3 units` do
    is_ceiling: bool = False  # it holds up to its count, as `≤ 2` says, and not from there on


def plain(text: str) -> str:
    """In lower case, with no quotes, brackets or markup, and one kind of dash."""
    bare = re.sub(r"[\"'“”‘’\[\]{}*`]", "", text.lower())
    return re.sub("[–—−]", "-", bare).strip()


def count_in(cell: str) -> int | None:
    """The lowest count that the cell covers, or for `below 1` the highest."""
    match = COUNT.fullmatch(plain(cell))
    if not match:
        return None
    ends = [int(float(end)) for end in (match["count"], match["end"]) if end]
    return min(ends) + _SHIFTS.get(match["sign"], 0)


def bet_in(count: int, cell: str) -> Step | None:
    text = _DECIMAL_COMMA.sub(".", plain(cell).removeprefix("bet "))
    if text in _NO_BET:
        return Step(count, 0.0)
    units = _IN_UNITS.fullmatch(text)
    if units:
        text = units["before"] or units["after"]
    amount = amount_in(text)
    if amount is None:
        return None
    return Step(count, amount, in_units=units is not None)


def step_in(counts: str, bet: str) -> Step | None:
    count = count_in(counts)
    if count is None:
        return None
    step = bet_in(count, bet)
    if step and _CEILING.search(plain(counts)):
        return step._replace(is_ceiling=True)
    return step
