"""Bet ramps, and the risk of going broke."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Array
from oddsmith.games.blackjack.counting.systems import COUNTS, HIGHEST

Ramp = str | Mapping[int, float] | Sequence[float]


@dataclass(frozen=True)
class Stakes:
    """Amounts of money."""

    low: float
    high: float
    chip: float
    sit_out_below: int | None = None

    @property
    def plays(self) -> Array:
        return (-HIGHEST if self.sit_out_below is None else self.sit_out_below) <= COUNTS


def usual_chip(low: float) -> float:
    return 25 if low >= 100 and low % 25 == 0 else 5 if low % 5 == 0 else 1 if low % 1 == 0 else low


def best_ramp(stakes: Stakes, frequency: Array, advantage: Array, squares: Array | float, tries: int = 400) -> Array:
    """[count bin] the bets with the highest SCORE, or in a losing game the least loss.

    The best bets are proportional to advantage over mean square, between the limits, so only the
    factor is searched. Bets never fall as the advantage rises.
    """
    factors = stakes.high * np.geomspace(2, 2e4, tries)[:, None]
    chips = np.round(factors * advantage / squares / stakes.chip) * stakes.chip
    bets = np.clip(chips, stakes.low, stakes.high) * stakes.plays
    means, spreads = bets @ (frequency * advantage), np.sqrt(bets**2 @ (frequency * squares))
    return bets[(means / np.maximum(spreads, 1e-300) if means.max() > 0 else means).argmax()]


def parse_ramp(ramp: Ramp, unit: float | None = None) -> Array:
    """[count bin] from steps like `1:10, 2:50, 4+:150`, or a bare list for the counts 0, 1, 2…

    Amounts that start from 1 are taken as multiples of `unit`, if one is given.
    """
    if isinstance(ramp, str):
        steps = _typed_steps(ramp)
    else:
        steps = list(ramp.items() if isinstance(ramp, Mapping) else enumerate(ramp))
    try:
        counts, bets = np.array(sorted((int(count), float(bet)) for count, bet in steps)).T
    except (ValueError, TypeError):
        counts, bets = np.zeros((2, 1))
    if len(set(counts)) < len(counts) or not (bets >= 0).all() or not 0 < bets.max() < math.inf:
        raise InputError(f"The ramp {quoted(ramp)} is impossible. Give each count one bet, and some bet above 0.")
    if unit and unit > 1 and bets[bets > 0].min() == 1:
        progress.note(f"Took the ramp in units of {unit:g}.")
        bets = bets * unit
    return bets[np.maximum(np.searchsorted(counts, COUNTS, "right") - 1, 0)]


def _typed_steps(ramp: str) -> list[tuple[int, float]]:
    text = re.sub("[–—−]", "-", ramp[:2000].lower())
    text = re.sub(r"(?<=[$€£])(\d{1,3}),(\d{3})\b(?=\s*(?:$|[,;]\s*\D|\n))", r"\1\2", text)
    amount = r"[$€£]?\s*(\d{1,9}(?:\.\d{1,4})?)"
    slope = rf"(?:-b|base)[ =]{amount}[ ,]+(?:--bet-per-tc|step)[ =]{amount}[ ,]+(?:--bet-max-tc|cap)[ =](\d\d?)"
    if match := re.fullmatch(slope, text.strip(), re.ASCII):
        progress.note(
            f"Took the ramp as {match[1]} at a count of 0, and {match[2]} more for each point up to +{match[3]}."
        )
        return [(count, float(match[1]) + count * float(match[2])) for count in range(int(match[3]) + 1)]
    text = re.sub(r"(?m)^[ |]+|[ |]+$|^[^\d\n]*$", "", re.sub(r"\d[\d.]* ?units? ?\|(?= ?[$€£\d])", "", text))
    count = r"(?:tc)?\s*([≥<>=≤]*)\s*([+-]?\d{1,3})\s*(?:\+|(?:-|to)\s*([+-]?\d{1,3})|or (?:more|less))?\s*[:=|]\s*"
    parts = [part.strip() for part in re.split(r"[,;\n]|(?<=\d) +(?=[-+$\d])(?!- )", text) if part.strip()]
    matches = [
        match for part in parts if (match := re.fullmatch(rf"(?:{count})?{amount}(?: ?u(?:nits?)?)?", part, re.ASCII))
    ]
    if not parts or len(matches) < len(parts) or len({match[2] is None for match in matches}) > 1:
        raise InputError(f"Cannot read the ramp {quoted(ramp)}. Write count:bet steps, like 1:10,2:50,4:150.")
    if matches[0][2] is None:
        progress.note(
            f"Took the list {quoted(ramp)} to start at a count of 0. Write count:amount steps to say otherwise."
        )
        return [(at, float(match[4])) for at, match in enumerate(matches)]
    shifts = {">": 1, "<": -1}
    return [(min(int(m[2]), int(m[3] or m[2])) + shifts.get(m[1], 0), float(m[4])) for m in matches]


def risk_of_ruin(mean: float, sd: float, bankroll: float) -> float:
    """In unending play. All these treat a bankroll as Brownian motion with a round's mean and SD."""
    return math.exp(-2 * mean * bankroll / sd**2) if mean > 0 else 1.0


def trip_risk(mean: float, sd: float, bankroll: float, rounds: float) -> float:
    spread, cdf = sd * math.sqrt(rounds), NormalDist().cdf
    z = (bankroll - mean * rounds) / spread
    # The reflected paths' factor can overflow while their tail underflows, so they meet as logarithms.
    log_tail = (
        math.log(math.erfc(z / math.sqrt(2)) / 2) if z < 30 else -z * z / 2 - math.log(z * math.sqrt(2 * math.pi))
    )
    return min(1.0, cdf((-bankroll - mean * rounds) / spread) + math.exp(log_tail - 2 * mean * bankroll / sd**2))


def risk_before_goal(mean: float, sd: float, bankroll: float, goal: float) -> float:
    """Of losing the bankroll before winning `goal` more."""
    rate = 2 * abs(mean) / sd**2
    if not rate:
        return goal / (bankroll + goal)
    against = math.expm1(-rate * goal) / math.expm1(-rate * (bankroll + goal))
    return against * math.exp(-rate * bankroll) if mean > 0 else against


def bankroll_for(mean: float, sd: float, risk: float) -> float | None:
    return -math.log(risk) * sd**2 / (2 * mean) if mean > 0 else None
