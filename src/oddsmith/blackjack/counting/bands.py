"""Neighbouring counts that are to bet alike, and what a bet of one wins at them."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.blackjack.counting.bins import BINS, count_of


class Yields(NamedTuple):
    """[count bin] each count's part of a round's figures, for a bet of one. A ramp's are their weighted sums."""

    shares: Sequence[float]  # of the rounds
    means: Sequence[float]  # the share, times the mean payoff there
    squares: Sequence[float]  # the share, times the mean square of the payoff

    def mean_and_variance(self, bets: Sequence[float]) -> tuple[float, float]:
        mean = sum(bet * part for bet, part in zip(bets, self.means, strict=True))
        square = sum(bet * bet * part for bet, part in zip(bets, self.squares, strict=True))
        return mean, max(square - mean * mean, 0.0)


class Band(NamedTuple):
    bins: list[int]
    share: float
    mean: float
    square: float

    def joined(self, other: "Band") -> "Band":
        return Band(
            self.bins + other.bins, self.share + other.share, self.mean + other.mean, self.square + other.square
        )


def bands_of(yields: Yields, bins: Sequence[int], least_share: float) -> list[Band]:
    """`bins` run from the worst count to the best. A count that is too rare to judge joins its neighbour."""
    bands: list[Band] = []
    for at in bins:
        band = Band([at], yields.shares[at], yields.means[at], yields.squares[at])
        if bands and not _stands_alone(bands[-1], least_share):
            band = bands.pop().joined(band)
        bands.append(band)
    if len(bands) > 1 and not _stands_alone(bands[-1], least_share):
        last = bands.pop()
        bands[-1] = bands[-1].joined(last)

    # Where the player has no advantage, the least is always the best.
    losing = first_winning(kelly_shares(bands))
    for _ in range(losing - 1):
        bands[:2] = [bands[0].joined(bands[1])]
    return [band for band in bands if band.square]


def _stands_alone(band: Band, least_share: float) -> bool:
    return band.share >= least_share and band.square > 0


def kelly_shares(bands: Sequence[Band]) -> list[float]:
    """[band] the Kelly bet as a share of the bankroll, evened out so that it never falls."""
    squares = [band.square or 1.0 for band in bands]
    return rising_fit([band.mean / square for band, square in zip(bands, squares, strict=True)], squares)


def first_winning(kelly_shares: Sequence[float]) -> int:
    """The first band with an advantage, or the number of bands if none has one."""
    return bisect_right(kelly_shares, 0)


def rising_fit(values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """The nearest sequence that never falls, by weighted least squares: neighbours that fall are pooled."""
    pools: list[tuple[float, float, int]] = []  # mean, weight and length
    for mean, weight in zip(values, weights, strict=True):
        length = 1
        while pools and pools[-1][0] > mean:
            earlier_mean, earlier_weight, earlier_length = pools.pop()
            mean = (mean * weight + earlier_mean * earlier_weight) / (weight + earlier_weight)
            weight += earlier_weight
            length += earlier_length
        pools.append((mean, weight, length))
    return [mean for mean, _, length in pools for _ in range(length)]


def by_count_bin(bands: Sequence[Band], bets: Sequence[float]) -> list[float]:
    """A count that is in no band sits out."""
    by_bin = [0.0] * BINS
    for band, bet in zip(bands, bets, strict=True):
        for at in band.bins:
            by_bin[at] = float(bet)
    return by_bin


def steps_of(by_bin: Sequence[float], rounds: Sequence[float]) -> dict[int, float]:
    """A ramp by count, over the counts that were met. Its first and last steps stand for all counts beyond them."""
    met = [at for at in range(BINS) if rounds[at]]
    before_a_change = [at for at in range(met[0], met[-1]) if by_bin[at] != by_bin[at + 1]]
    if before_a_change:
        first, last = before_a_change[0], before_a_change[-1] + 1
    else:
        first = last = max(met, key=lambda at: rounds[at])
    return {count_of(at): float(by_bin[at]) for at in range(first, last + 1)}
