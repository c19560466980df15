"""What a count is asked about bets and risk, as typed records. None of it changes how the rounds are played."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from oddsmith.blackjack.counting.bins import HIGHEST_COUNT
from oddsmith.blackjack.counting.stakes import Limits, Stakes, Wong, stakes_for
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_amount, parse_count, parse_range, share_in
from oddsmith.workbench.specs import Number, Output

ROUNDS_PER_HOUR = 100  # alone with the dealer
TRIP_ROUNDS = 10_000
RISK = 0.05
MOST_KELLY = 10
MOST_CHIPS = 1e9  # in one bet


class RiskSpec(NamedTuple):
    bankroll: float | None = None  # by default so many minimum bets
    rounds_per_hour: float | None = None  # by default they follow the seats
    trip: int = TRIP_ROUNDS
    goal: float | None = None  # by default the bankroll
    risk: float = RISK

    def changed(self, typed: Mapping[str, Number | None]) -> Self:
        """By the options that were given."""
        changes: dict[str, float] = {}
        for name, value in typed.items():
            if value is not None:
                changes[name] = _RISK_READERS[name](value)
        return self._replace(**changes)  # type: ignore[arg-type]


class Sizing(NamedTuple):
    """With neither `kelly` nor `max_risk`, the ramp has the highest SCORE."""

    kelly: float | None = None
    max_risk: float | None = None
    spread: float | None = None

    @property
    def follows_bankroll(self) -> bool:
        return self.kelly is not None or self.max_risk is not None

    def changed(self, kelly: Number | None, max_risk: Number | None, spread: Number | None) -> Self:
        """By the options that were given. Either way of sizing replaces the other, and `none` takes one away."""
        sizing = self
        if kelly is not None:
            sizing = sizing._replace(kelly=None if is_none(kelly) else _parse_kelly(kelly))
        if max_risk is not None:
            sizing = sizing._replace(max_risk=None if is_none(max_risk) else _parse_risk(max_risk, "highest risk"))
        if spread is not None:
            sizing = sizing._replace(spread=None if is_none(spread) else _parse_spread(spread))
        if sizing.kelly is None or sizing.max_risk is None:
            return sizing
        if kelly is not None and max_risk is not None:
            raise InputError("--kelly and --max-risk each size the bets. Keep one.")
        return sizing._replace(max_risk=None) if kelly is not None else sizing._replace(kelly=None)


class BetSpec(NamedTuple):
    """What is None was not given."""

    limits: Limits | None = None
    chip: float | None = None
    ramp: Sequence[float] | None = None  # [count bin]
    wong: Wong | None = None
    leave: int | None = None
    sizing: Sizing = Sizing()

    def stakes(self) -> Stakes:
        """It refuses options that do not go together."""
        if self.ramp is not None and self.sizing != Sizing():
            raise InputError("--ramp gives the bets, so --kelly, --max-risk and --spread have none to size. Keep one.")
        if self.wong == "best" and self.ramp is not None:
            raise InputError("--wong best is chosen along with the bets. With --ramp, give it a count.")
        if self.wong == "best" and self.leave is not None:
            raise InputError("--wong best sits down and leaves at the same count. With --leave, give it a count.")
        stakes = stakes_for(self.limits, self.ramp, self.chip, self.wong, self.leave, self.sizing.spread)
        if stakes.high / stakes.chip > MOST_CHIPS:
            raise InputError(
                f"A bet of {stakes.high:,.12g} is over a billion chips of {stakes.chip:,.12g}. Raise --chip."
            )
        return stakes


class Outputs(NamedTuple):
    report: Output = Output()
    saved: Output = Output()  # the count itself

    def check_saved(self) -> None:
        self.saved.check()
        if self.saved.path is not None and self.saved.name == self.report.name:
            raise InputError(f"--save and --out both name {self.saved.name}. Give each a file of its own.")


def is_none(typed: object) -> bool:
    """Whether it is that word."""
    return isinstance(typed, str) and typed.strip().lower() == "none"


def parse_wong(typed: object) -> Wong | None:
    word = str(typed).strip().lower().replace("−", "-")
    if word == "none":
        return None
    if word in ("best", "auto"):
        return "best"
    if not re.fullmatch(r"[+-]?\d{1,3}(\.0*)?", word, re.ASCII) or abs(float(word)) > HIGHEST_COUNT:
        fix = f"Give a whole count from -{HIGHEST_COUNT} to {HIGHEST_COUNT}, or best"
        raise InputError(f"The count to sit down at cannot be {quoted(typed)}. {fix}.")
    return int(float(word))


def parse_chip(typed: Number) -> float:
    return _above_zero("chip", parse_amount(typed, "chip"))


def _parse_kelly(typed: Number) -> float:
    fraction = share_in(typed)
    if fraction is None or not 0 < fraction <= MOST_KELLY:
        fix = f"Give over 0 and up to {MOST_KELLY}, such as 0.5 or 1/2"
        raise InputError(f"The fraction of Kelly cannot be {quoted(typed)}. {fix}.")
    return fraction


def _parse_risk(typed: Number, what: str = "risk") -> float:
    risk = share_in(typed)
    if risk is None or not 0 < risk < 1:
        raise InputError(f"The {what} cannot be {quoted(typed)}. Give over 0 and under 1, such as 0.05 or 5%.")
    return risk


def _parse_spread(typed: Number) -> float:
    """`12`, or as counters write it, `1-12`."""
    if isinstance(typed, str) and re.search(r"\d ?([-–—:]|to)", typed):
        low, high = parse_range(typed, "spread")
        return high / low
    spread = share_in(str(typed).lower().removesuffix("x"))
    if spread is None or spread < 1:
        raise InputError(f"The spread cannot be {quoted(typed)}. Give 1 or more, such as 12 or 1-12.")
    return spread


def _above_zero(name: str, value: object) -> float:
    if isinstance(value, int | float) and 0 < value < math.inf:
        return value
    raise InputError(f"The {name} cannot be {quoted(value)}. Give over 0.")


_RISK_READERS = {
    "bankroll": lambda typed: parse_amount(typed, "bankroll"),
    "rounds_per_hour": lambda typed: _above_zero("rounds_per_hour", typed),
    "trip": lambda typed: parse_count(typed, "trip"),
    "goal": lambda typed: _above_zero("goal", parse_amount(typed, "goal")),
    "risk": _parse_risk,
}
