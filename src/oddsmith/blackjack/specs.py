"""What blackjack's own jobs are asked to do, as typed records. Making one imports nothing slow."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_amount, parse_count
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.specs import Cards, Number

Tags = PathLike | Sequence[float]
Indices = PathLike | int | Sequence[object]  # all, none, the best so many, a file, or a list of them
Bets = str | Sequence[float]
Ramp = PathLike | Mapping[int, float] | Sequence[float]
Spots = int | str | Sequence[int]

DEFAULT_ROUNDS = 200_000_000
ROUNDS_PER_HOUR = 100
TRIP_ROUNDS = 10_000
RISK = 0.05


class RiskSpec(NamedTuple):
    """What `count` is to say of time and risk. None of it changes how the rounds are played."""

    bankroll: float | None = None  # by default so many minimum bets
    rounds_per_hour: float = ROUNDS_PER_HOUR
    trip: int = TRIP_ROUNDS
    goal: float | None = None  # by default the bankroll
    risk: float = RISK

    @classmethod
    def parse(
        cls, bankroll: Number | None, rounds_per_hour: float, trip: int | str, goal: Number | None, risk: float
    ) -> "RiskSpec":
        bankroll = None if bankroll is None else parse_amount(bankroll, "bankroll")
        goal = None if goal is None else parse_amount(goal, "goal")
        _check_between("rounds_per_hour", rounds_per_hour, math.inf)
        _check_between("goal", goal, math.inf)
        _check_between("risk", risk, 1)
        return cls(bankroll, rounds_per_hour, parse_count(trip, "trip"), goal, risk)


class EvolutionSpec(NamedTuple):
    """What `evolve-count` may choose from, and for how long it looks."""

    level: int
    balanced: bool
    indices: int
    index_values: str | Sequence[int] | None
    one_switch: bool
    bets: Bets
    generations: int


class ReplaySpec(NamedTuple):
    cards: Cards
    actions: list[str]
    seats: int

    @classmethod
    def parse(cls, cards: Cards, actions: str | Iterable[str] | None, seats: int) -> "ReplaySpec":
        return cls(cards, words_of(actions or ""), seats)


def words_of(typed: str | Iterable[object]) -> list[str]:
    if isinstance(typed, str):
        return re.findall(r"[^\s,;]+", typed)
    return [str(word) for word in typed]


def parse_counted_rounds(n: Number | None) -> int:
    return parse_count(DEFAULT_ROUNDS if n is None else n, "number of rounds", 1000)


def _check_between(name: str, value: object, most: float) -> None:
    if value is None or (isinstance(value, int | float) and 0 < value < most):
        return
    wanted = "over 0" if most == math.inf else f"over 0 and under {most:g}"
    raise InputError(f"The {name} cannot be {quoted(value)}. Give {wanted}.")
