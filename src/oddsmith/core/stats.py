"""Means and their intervals, from tallies that merge."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsmith.core.intervals import Z95, student_t

Numbers = NDArray[np.floating]

FEWEST_ROUNDS = 10  # and as many shoes, where those are the samples
PLENTY_OF_EVENTS = 50
NONE_SEEN = 3  # an event that n rounds did not show may still come up to 3 times in n, at 95%


def mean_interval(sample: ArrayLike) -> tuple[float, float]:
    """The mean of a few values, and its 95% half-width by Student's t. One value is taken as exact."""
    moments = Moments.of(sample)
    return moments.mean, moments.ci95 if moments.n > 1 else 0.0


def allowing_for_rare_events(ci95: float, rounds: int, swing: float) -> float:
    """Widen the half-width of a mean over rounds, if a few rounds that each swing so far could have moved it.

    A sample that missed the rare events looks steady, so its own spread says too little. With none seen, the result
    is the rule of three; with a few it is close to a Poisson interval. NaN means too few rounds to tell.
    """
    if rounds < FEWEST_ROUNDS:
        return math.nan
    if not has_few_events(ci95, rounds, swing):
        return ci95
    return math.hypot(ci95, NONE_SEEN * swing / rounds)


def has_few_events(ci95: float, rounds: int, swing: float) -> bool:
    """Whether the whole sample's variance is less than that of PLENTY_OF_EVENTS such swings."""
    return (ci95 / Z95 * rounds) ** 2 < PLENTY_OF_EVENTS * swing**2


def expected_excess(gap: Numbers, sd: Numbers) -> Numbers:
    """How far a normal error with this SD is expected to reach beyond a gap."""
    z = np.clip(gap / (sd + 1e-12), 0, 30)
    tail = np.asarray(np.frompyfunc(math.erfc, 1, 1)(z / math.sqrt(2)), float) / 2
    return sd * (np.exp(-z * z / 2) / math.sqrt(2 * math.pi) - z * tail)


@dataclass
class Moments:
    """Enough about a sample to give its mean and spread. Merging follows Chan, Golub and LeVeque."""

    n: int = 0
    mean: float = 0.0
    squares: float = 0.0  # of distances from the mean

    @classmethod
    def of(cls, values: ArrayLike, counts: ArrayLike | None = None) -> "Moments":
        values = np.asarray(values, float)
        counts = np.ones(len(values)) if counts is None else np.asarray(counts, float)
        n = int(counts.sum())
        mean = float((values * counts).sum() / n) if n else 0.0
        return cls(n, mean, float(((values - mean) ** 2 * counts).sum()))

    def __add__(self, other: "Moments") -> "Moments":
        n = self.n + other.n
        gap = other.mean - self.mean
        share = other.n / n if n else 0.0
        return Moments(n, self.mean + gap * share, self.squares + other.squares + gap * gap * self.n * share)

    @property
    def sd(self) -> float:
        """NaN for fewer than two samples, which say nothing about spread."""
        return math.sqrt(self.squares / (self.n - 1)) if self.n > 1 else math.nan

    @property
    def ci95(self) -> float:
        """The half-width of the mean's 95% interval."""
        return student_t(self.n) * self.sd / math.sqrt(max(self.n, 1))


@dataclass
class ShoeSums:
    """For rounds that go together: each shoe is one sample of a ratio, money over rounds."""

    sums: tuple[float, ...] = (0.0,) * 6  # shoes, and of money w and rounds r: Σw, Σr, Σw², Σwr, Σr²

    @classmethod
    def of(cls, money: ArrayLike, rounds: ArrayLike) -> "ShoeSums":
        w, r = np.asarray(money, float), np.asarray(rounds, float)
        return cls(tuple(float(np.sum(part)) for part in (len(w), w, r, w * w, w * r, r * r)))

    def __add__(self, other: "ShoeSums") -> "ShoeSums":
        return ShoeSums(tuple(a + b for a, b in zip(self.sums, other.sums, strict=True)))

    @property
    def rounds(self) -> float:
        return self.sums[2]

    @property
    def ci95(self) -> float:
        shoes, w, r, ww, wr, rr = self.sums
        if shoes < FEWEST_ROUNDS:
            return math.nan
        residuals = max(ww - 2 * w / r * wr + (w / r) ** 2 * rr, 0)  # Σ (w - mean · r)², with mean = Σw / Σr
        return student_t(shoes) * math.sqrt(residuals * shoes / (shoes - 1)) / r


@dataclass
class Tally:
    """What one player won, round by round."""

    MAX_OUTCOMES = 200

    moments: Moments = field(default_factory=Moments)
    signs: Counter[int] = field(default_factory=Counter)  # rounds lost (-1), pushed (0) and won (1)
    outcomes: Mapping[float, int] | None = field(default_factory=dict)  # None once there are too many
    shoes: ShoeSums = field(default_factory=ShoeSums)  # empty where rounds are independent

    @property
    def ci95(self) -> float:
        """NaN if there are too few rounds to tell, or if all were alike and so show nothing of what else can happen."""
        if self.outcomes is not None and len(self.outcomes) < 2:
            return math.nan
        own = self.shoes.ci95 if self.shoes.rounds == self.moments.n else self.moments.ci95
        swing = max((abs(payoff - self.moments.mean) for payoff in self.outcomes or ()), default=0.0)
        return allowing_for_rare_events(own, self.moments.n, swing)

    @property
    def share_ci95(self) -> float:
        """For shares of a win, whose swing is known beforehand."""
        return allowing_for_rare_events(self.moments.ci95, self.moments.n, 1.0)

    @classmethod
    def of(cls, payoffs: ArrayLike, counts: ArrayLike | None = None) -> "Tally":
        if counts is None:
            payoffs, counts = np.unique(payoffs, return_counts=True)
        outcomes: Counter[float] = Counter()
        signs: Counter[int] = Counter()
        rounded = np.asarray(payoffs, float).round(12) + 0.0  # adding 0 turns -0.0 into 0.0
        each_sign = np.sign(rounded).astype(int).tolist()
        for payoff, sign, count in zip(rounded.tolist(), each_sign, np.asarray(counts).tolist(), strict=True):
            if count:
                outcomes[payoff] += count
                signs[sign] += count
        return cls(Moments.of(payoffs, counts), signs, outcomes)

    def __add__(self, other: "Tally") -> "Tally":
        outcomes = None
        if self.outcomes is not None and other.outcomes is not None:
            merged = Counter(self.outcomes) + Counter(other.outcomes)
            outcomes = merged if len(merged) <= self.MAX_OUTCOMES else None
        return Tally(self.moments + other.moments, self.signs + other.signs, outcomes, self.shoes + other.shoes)
