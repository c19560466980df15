"""Bet ramps, and the risk of going broke.

A *ramp* gives the bet at each count. If a round's winnings have mean μ and standard deviation σ, then

    SCORE = 1,000,000 · (μ / σ)²

which is what a Kelly bettor with a bankroll of 10,000 wins in 100 rounds. Scaling all bets leaves it alone,
so it judges a ramp's shape. It is highest when each bet is in the Kelly proportion: the count's advantage
over the mean square of its payoff.

The risks treat a bankroll B as Brownian motion with that μ and σ. In unending play, when μ is positive,

    risk of ruin = exp(−2 μ B / σ²)
"""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from oddsmith.blackjack.counting.ramp_forms import steps_in
from oddsmith.blackjack.counting.ramp_steps import Step
from oddsmith.blackjack.counting.systems import COUNTS, HIGHEST_COUNT
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_amount
from oddsmith.core.protocol import Array
from oddsmith.core.storage.files import PathLike, is_file
from oddsmith.core.storage.sheets import parse_text, read_sheets

Ramp = PathLike | Mapping[int, float] | Sequence[float]

_FILE_ENDINGS = re.compile(r"\.(csv|tsv|txt|md|xlsx)$")


@dataclass(frozen=True)
class Stakes:
    """Amounts of money."""

    low: float
    high: float
    chip: float  # bets are multiples of it
    sit_out_below: int | None = None  # a count

    @property
    def plays(self) -> Array:
        """[count bin] whether a bet is made."""
        lowest = -HIGHEST_COUNT if self.sit_out_below is None else self.sit_out_below
        return lowest <= COUNTS


def usual_chip(low: float) -> float:
    if low >= 100 and low % 25 == 0:
        return 25
    if low % 5 == 0:
        return 5
    if low % 1 == 0:
        return 1
    return low


def best_ramp(stakes: Stakes, frequency: Array, advantage: Array, squares: Array | float, tries: int = 400) -> Array:
    """[count bin] the bets with the highest SCORE, or in a losing game the least loss.

    Each try is the Kelly ramp of one bankroll, rounded to chips and held between the limits. `squares` is
    the mean square of a round's payoff.
    """
    bankrolls = stakes.high * np.geomspace(2, 2e4, tries)[:, None]
    kelly_bets = bankrolls * advantage / squares  # [try, count bin]
    in_chips = np.round(kelly_bets / stakes.chip) * stakes.chip
    bets = np.where(stakes.plays, np.clip(in_chips, stakes.low, stakes.high), 0.0)

    means = bets @ (frequency * advantage)
    if means.max() > 0:
        sds = np.sqrt(bets**2 @ (frequency * squares))
        return bets[np.argmax(means / np.maximum(sds, 1e-300))]
    return bets[means.argmax()]


def steps_of(by_bin: Array, rounds: Array) -> dict[int, float]:
    """A ramp by count, over the counts that were met. Its first and last steps stand for all counts beyond them."""
    met = np.flatnonzero(rounds)
    before_a_change = [at for at in range(met[0], met[-1]) if by_bin[at] != by_bin[at + 1]]
    if before_a_change:
        first, last = before_a_change[0], before_a_change[-1] + 1
    else:
        first = last = int(rounds.argmax())
    return {int(COUNTS[at]): float(by_bin[at]) for at in range(first, last + 1)}


def parse_ramp(ramp: Ramp, unit: float | None = None) -> Array:
    """[count bin] from a table or its file, steps like `1:10, 2:50, 4+:150`, or a list for the counts 0, 1, 2…

    Amounts that say that they are units, or that start from 1, are multiples of `unit`, if one is given.
    """
    steps = sorted(_written_steps(ramp))
    counts = np.array([step.at_count for step in steps], float)
    bets = np.array([step.bet for step in steps], float)
    repeats_a_count = len(set(counts)) < len(counts)
    if not steps or repeats_a_count or not (bets >= 0).all() or not 0 < bets.max() < math.inf:
        raise InputError(f"The ramp {quoted(ramp)} is impossible. Give each count one bet, and some bet above 0.")
    for at in range(1, len(steps)):
        if steps[at].is_ceiling:  # in `≤0:10, ≤2:40` the second step starts at 1
            counts[at] = steps[at - 1].at_count + 1
    if unit and unit != 1 and _is_in_units(steps, unit):
        progress.note(f"Took the ramp in units of {unit:g}.")
        bets = bets * unit
    last_step_reached = np.searchsorted(counts, COUNTS, "right") - 1
    return bets[np.maximum(last_step_reached, 0)]  # the first step also holds below its count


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


def risk_of_ruin(mean: float, sd: float, bankroll: float) -> float:
    """In unending play."""
    return math.exp(-2 * mean * bankroll / sd**2) if mean > 0 else 1.0


def bankroll_for(mean: float, sd: float, risk: float) -> float | None:
    """The bankroll with this risk of ruin. A losing game has none."""
    return -math.log(risk) * sd**2 / (2 * mean) if mean > 0 else None


def trip_risk(mean: float, sd: float, bankroll: float, rounds: float) -> float:
    """Of ruin within n rounds: the paths that end broke, and by reflection those that were broke and came back.

    risk = Φ((−B − μn) / σ√n) + exp(−2 μ B / σ²) · Φ((−B + μn) / σ√n)
    """
    trip_mean = mean * rounds
    trip_sd = sd * math.sqrt(rounds)
    end_broke = NormalDist().cdf((-bankroll - trip_mean) / trip_sd)
    # The factor can overflow while the tail underflows, so they meet as logarithms.
    log_tail = _log_normal_tail((bankroll - trip_mean) / trip_sd)
    came_back = math.exp(log_tail - 2 * mean * bankroll / sd**2)
    return min(1.0, end_broke + came_back)


def _log_normal_tail(z: float) -> float:
    """log Φ(−z). Far out, the tail is the density over z."""
    if z < 30:
        return math.log(math.erfc(z / math.sqrt(2)) / 2)
    return -z * z / 2 - math.log(z * math.sqrt(2 * math.pi))


def risk_before_goal(mean: float, sd: float, bankroll: float, goal: float) -> float:
    """Of losing the bankroll before winning `goal` more: the gambler's ruin, written so that no power overflows."""
    rate = 2 * abs(mean) / sd**2
    if not rate:
        return goal / (bankroll + goal)
    if_losing = math.expm1(-rate * goal) / math.expm1(-rate * (bankroll + goal))
    if mean > 0:
        return if_losing * math.exp(-rate * bankroll)
    return if_losing
