"""Bet ramps, and the risk of going broke."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from oddsmith.blackjack.counting.ramp_forms import Step, steps_in
from oddsmith.blackjack.counting.systems import COUNTS, HIGHEST
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_amount
from oddsmith.core.protocol import Array
from oddsmith.core.storage.files import PathLike, is_file
from oddsmith.core.storage.sheets import parse_text, read_sheets

Ramp = PathLike | Mapping[int, float] | Sequence[float]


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


def steps_of(by_bin: Array, rounds: Array) -> dict[int, float]:
    """A ramp by count, over the counts that were met. Its first and last steps stand for all counts beyond them."""
    met = np.flatnonzero(rounds)
    changes = met[0] + np.flatnonzero(np.diff(by_bin[met[0] : met[-1] + 1]))
    span = range(changes[0], changes[-1] + 2) if len(changes) else [rounds.argmax()]
    return {int(COUNTS[at]): float(by_bin[at]) for at in span}


def parse_ramp(ramp: Ramp, unit: float | None = None) -> Array:
    """[count bin] from a table or its file, steps like `1:10, 2:50, 4+:150`, or a list for the counts 0, 1, 2…

    Amounts that say that they are units, or that start from 1, are multiples of `unit`, if one is given.
    """
    steps = sorted(_written_steps(ramp))
    counts, bets = np.array([(step.at_count, step.bet) for step in steps] or [(0, 0.0)]).T
    if len(set(counts)) < len(counts) or not (bets >= 0).all() or not 0 < bets.max() < math.inf:
        raise InputError(f"The ramp {quoted(ramp)} is impossible. Give each count one bet, and some bet above 0.")
    for at in range(1, len(steps)):
        if steps[at].is_ceiling:  # in `≤0:10, ≤2:40` the second step starts at 1
            counts[at] = steps[at - 1].at_count + 1
    if unit and unit != 1 and _is_in_units(steps, unit):
        progress.note(f"Took the ramp in units of {unit:g}.")
        bets = bets * unit
    return bets[np.maximum(np.searchsorted(counts, COUNTS, "right") - 1, 0)]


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
    return text == "-" or is_file(text) or re.search(r"\.(csv|tsv|txt|md|xlsx)$", text.lower()) is not None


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
