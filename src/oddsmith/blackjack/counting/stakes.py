"""The bets that a table allows."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from oddsmith.blackjack.counting.bins import BINS, count_of
from oddsmith.core.errors import InputError

Limits = tuple[float, float]
Wong = int | Literal["best"]

USUAL_LIMITS = (1.0, 12.0)


class Stakes(NamedTuple):
    """Amounts of money. A bet is a whole number of chips, or one of the limits."""

    low: float
    high: float
    chip: float
    sit_out_below: int | None = None  # a count
    chooses_wong: bool = False  # whether that count is still to be found
    spread: float | None = None  # the most that the top bet may be, in lowest bets

    def plays(self) -> list[bool]:
        """[count bin] whether a bet is made."""
        return [self.sit_out_below is None or count_of(at) >= self.sit_out_below for at in range(BINS)]

    def bet_of(self, chips: int) -> float:
        return min(max(round(chips * self.chip, 9), self.low), self.high)

    def chips_in(self, amount: float) -> int:
        """The number of chips whose bet is nearest."""
        amount = min(max(amount, self.low), self.high)
        fewer = math.floor(amount / self.chip)
        is_nearer = amount - self.bet_of(fewer) <= self.bet_of(fewer + 1) - amount
        nearest = fewer if is_nearer else fewer + 1
        return min(max(nearest, self.fewest_chips), self.most_chips)

    @property
    def fewest_chips(self) -> int:
        return math.floor(round(self.low / self.chip, 9))

    @property
    def most_chips(self) -> int:
        return math.ceil(round(self.high / self.chip, 9))

    def top_chips(self, lowest_chips: int) -> int:
        """The most that the spread allows."""
        top = math.inf if self.spread is None else self.spread * self.bet_of(lowest_chips)
        if top >= self.high:
            return self.most_chips
        return max(math.floor(round(top / self.chip, 9)), lowest_chips)


def stakes_for(
    limits: Limits | None,
    ramp: Sequence[float] | None = None,
    chip: float | None = None,
    wong: Wong | None = None,
    leave: int | None = None,
    spread: float | None = None,
) -> Stakes:
    """Limits that are not given are the ramp's, or else the usual ones, as wide as the spread."""
    if limits is None and ramp is not None:
        limits = limits_of(ramp)
    low, high = limits or (USUAL_LIMITS[0], max(USUAL_LIMITS[1], spread or 0))
    sit_out_below = leave
    if leave is None and isinstance(wong, int):
        sit_out_below = wong
    return Stakes(float(low), float(high), chip or usual_chip(low), sit_out_below, wong == "best", spread)


def limits_of(ramp: Sequence[float]) -> Limits:
    return min(bet for bet in ramp if bet), max(ramp)


def check_bankroll(bankroll: float, low: float) -> None:
    if bankroll < low:
        raise InputError(f"The bankroll '{bankroll:.12g}' is below the minimum bet of {low:.12g}. Raise it.")


def usual_chip(low: float) -> float:
    if low >= 100 and low % 25 == 0:
        return 25
    if low % 5 == 0:
        return 5
    if low % 1 == 0:
        return 1
    return low
