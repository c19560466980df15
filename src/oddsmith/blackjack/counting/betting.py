"""A *ramp* gives the bet at each count. This reads one as people give it, with the table's limits."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from oddsmith.blackjack.counting.bins import BINS, bin_of
from oddsmith.blackjack.counting.ramp_forms import steps_in
from oddsmith.blackjack.counting.ramp_steps import Step
from oddsmith.blackjack.counting.stakes import Limits, limits_of
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_amount, parse_range
from oddsmith.core.storage.files import PathLike, is_file
from oddsmith.core.storage.sheets import parse_text, read_sheets

Ramp = PathLike | Mapping[int, float] | Sequence[float]

_FILE_ENDINGS = re.compile(r"\.(csv|tsv|txt|md|xlsx)$")
_THOUSANDS_COMMA = re.compile(r",\d{3}\b(?!,\$)")
_SIGNS_OF_A_RAMP = re.compile(r",.*,|:.*:|\||tc|base")


def parse_ramp_and_limits(
    ramp: Ramp | None, bets: str | Sequence[float] | None
) -> tuple[list[float] | None, Limits | None]:
    """Each is None if it was not given. People also give a whole ramp where only the limits were asked for."""
    if ramp is None and isinstance(bets, str) and _SIGNS_OF_A_RAMP.search(_THOUSANDS_COMMA.sub("", bets.lower())):
        ramp = bets
        bets = None
    limits = None if bets is None else parse_range(bets, "bets")
    if ramp is None:
        return None, limits
    by_bin = parse_ramp(ramp, None if limits is None else limits[0])
    least, most = limits_of(by_bin)
    low, high = limits or (least, most)
    if not low <= least <= most <= high:
        limits_text = f"{low:.12g}-{high:.12g}"
        raise InputError(f"The ramp bets {least:.12g} to {most:.12g}, outside the limits {limits_text}. Change one.")
    return by_bin, limits


def parse_ramp(ramp: Ramp, unit: float | None = None) -> list[float]:
    """[count bin] from a table or its file, steps like `1:10, 2:50, 4+:150`, or a list for the counts 0, 1, 2…

    Amounts that say that they are units, or that start from 1, are multiples of `unit`, if one is given.
    """
    steps = sorted(_written_steps(ramp))
    repeats_a_count = len({step.at_count for step in steps}) < len(steps)
    are_amounts = all(0 <= step.bet < math.inf for step in steps)
    if repeats_a_count or not are_amounts or not any(step.bet for step in steps):
        raise InputError(f"The ramp {quoted(ramp)} is impossible. Give each count one bet, and some bet above 0.")
    scale = 1.0
    if unit and unit != 1 and _is_in_units(steps, unit):
        progress.note(f"Took the ramp in units of {unit:.12g}.")
        scale = unit

    bets = [float(steps[0].bet * scale)] * BINS  # the first step also holds below its count
    for earlier, step in pairwise(steps):
        first_count = earlier.at_count + 1 if step.is_ceiling else step.at_count  # in `≤0:10, ≤2:40` that is 1
        for at in range(max(bin_of(first_count), 0), BINS):
            bets[at] = float(step.bet * scale)
    return bets


def _is_in_units(steps: list[Step], unit: float) -> bool:
    betting = [step for step in steps if step.bet]
    says_so = all(step.in_units for step in betting)
    starts_from_one = min(step.bet for step in betting) == 1
    return says_so or (starts_from_one and unit > 1)


def _written_steps(ramp: Ramp) -> list[Step]:
    if isinstance(ramp, os.PathLike) or (isinstance(ramp, str) and _names_file(ramp)):
        return steps_in(read_sheets(ramp))
    if isinstance(ramp, str):
        return steps_in([parse_text(ramp, "The ramp")])
    try:
        pairs = ramp.items() if isinstance(ramp, Mapping) else enumerate(ramp)
        return [Step(int(count), parse_amount(bet, "bet")) for count, bet in pairs]
    except (ValueError, TypeError):
        return []


def _names_file(text: str) -> bool:
    return text == "-" or is_file(text) or _FILE_ENDINGS.search(text.lower()) is not None
