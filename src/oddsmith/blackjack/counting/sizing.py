"""Ramps in whole chips that never fall as the count gets better.

Let a round's winnings have the mean μ and the mean square Q. A bankroll B grows by about (μ − Q / 2B) / B a
round, so its *worth* of a ramp is

    worth = μ − Q / 2B

That is a sum over the counts, and each term is largest at the *Kelly bet*, B · advantage / mean square. The nearest
bet that the table allows is therefore the best one. A fraction F of Kelly is the Kelly ramp of the bankroll F · B.

    SCORE = 1,000,000 · (μ / σ)²

is what a Kelly bettor with a bankroll of 10,000 wins in 100 rounds. Scaling all bets leaves it alone, so it
judges a ramp's shape. The ramp with the highest SCORE is the Kelly ramp of some bankroll too.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from oddsmith.blackjack.counting.bands import Band, Yields, bands_of, by_count_bin, first_winning, kelly_shares
from oddsmith.blackjack.counting.stakes import Stakes
from oddsmith.core.errors import InputError
from oddsmith.core.intervals import Z95

RAREST_BAND = 1e-6  # of the rounds, where the advantage is known well at every count
NEARBY = 2  # chips either way from the best lowest bet, were bets not whole chips
BANKROLLS_TRIED = 30  # for the highest SCORE, over the whole range and then again round the best


class Sized(NamedTuple):
    """A ramp, and what it wins."""

    first: int  # the first band that is played
    chips: list[int]  # [band from the first on]
    mean: float  # μ
    square: float  # Q

    @property
    def variance(self) -> float:
        return self.square - self.mean**2

    def worth(self, bankroll: float) -> float:
        return self.mean - self.square / (2 * bankroll)


class Sizer:
    def __init__(self, bands: Sequence[Band], stakes: Stakes) -> None:
        self.bands = bands
        self.stakes = stakes
        self.bet_of = cache(stakes.bet_of)
        self.kelly_shares = kelly_shares(bands)
        winning = [share for share in self.kelly_shares if share > 0]
        self.can_win = bool(winning)
        # Outside these bankrolls, the Kelly ramp no longer changes.
        self.smallest_bankroll = stakes.low / max(winning, default=1.0) / 2
        self.largest_bankroll = stakes.high / min(winning, default=1.0) * (stakes.spread or 1) * 2

    def sized(self, first: int, chips: list[int]) -> Sized:
        mean = 0.0
        square = 0.0
        for band, bet in zip(self.bands[first:], map(self.bet_of, chips), strict=True):
            mean += bet * band.mean
            square += bet * bet * band.square
        return Sized(first, chips, mean, square)

    def bets(self, ramp: Sized) -> list[float]:
        """[count bin]"""
        return by_count_bin(self.bands[ramp.first :], [self.bet_of(chips) for chips in ramp.chips])

    def firsts(self) -> range:
        """The bands from which it may be best to play."""
        if not (self.stakes.chooses_wong and self.can_win):
            return range(1)
        return range(first_winning(self.kelly_shares), len(self.bands))

    def kelly(self, bankroll: float) -> Sized:
        """The ramp that is worth most to this bankroll."""
        wanted = [self.stakes.chips_in(bankroll * share) for share in self.kelly_shares]
        first, *later_firsts = self.firsts()
        best = self._kelly_from(first, wanted, bankroll)
        for first in later_firsts:
            choosier = self._kelly_from(first, wanted, bankroll)
            is_pooled = self.kelly_shares[first] == self.kelly_shares[first - 1]  # then a later one may still do better
            if choosier.worth(bankroll) <= best.worth(bankroll) and not is_pooled:
                break
            best = max(best, choosier, key=lambda ramp: ramp.worth(bankroll))
        return best

    def highest_score(self) -> Sized:
        """Or in a losing game, the least loss."""
        sizer = self
        if self.stakes.spread is not None:  # SCORE does not care for size, so the lowest bet is the table's
            top = self.bet_of(self.stakes.top_chips(self.stakes.fewest_chips))
            sizer = Sizer(self.bands, self.stakes._replace(high=top, spread=None))
        ramps: dict[float, Sized] = {}
        low, high = sizer.smallest_bankroll, sizer.largest_bankroll
        for _ in range(2):
            ratio = (high / low) ** (1 / BANKROLLS_TRIED)
            for step in range(BANKROLLS_TRIED + 1):
                ramps[low * ratio**step] = sizer.kelly(low * ratio**step)
            best = max(ramps, key=lambda bankroll: _merit(ramps[bankroll]))
            low, high = best / ratio**2, best * ratio**2
        return ramps[best]

    def _kelly_from(self, first: int, wanted: list[int], bankroll: float) -> Sized:
        """A spread ties the top bet to the lowest, so it may pay to raise that."""
        stakes = self.stakes
        if wanted[-1] <= stakes.top_chips(wanted[first]):
            return self.sized(first, wanted[first:])

        candidates = range(wanted[first], wanted[-1] + 1)
        peak = bisect_left(candidates, True, key=lambda lowest: self._is_high_enough(first, lowest, bankroll))
        ramps = []
        for lowest in candidates[max(peak - NEARBY, 0) : peak + NEARBY]:
            top = stakes.top_chips(lowest)
            ramps.append(self.sized(first, [min(max(chips, lowest), top) for chips in wanted[first:]]))
        return max(ramps, key=lambda ramp: ramp.worth(bankroll))

    def _is_high_enough(self, first: int, lowest_chips: int, bankroll: float) -> bool:
        """Whether a higher lowest bet would lose more at the poor counts than the top bet gained at the rich."""
        spread = self.stakes.spread or 1
        lowest = self.bet_of(lowest_chips)
        top = spread * lowest
        slope = 0.0  # of the worth, times the bankroll
        for band, share in zip(self.bands[first:], self.kelly_shares[first:], strict=True):
            kelly_bet = bankroll * share
            if kelly_bet < lowest:
                slope -= band.square * (lowest - kelly_bet)
            elif kelly_bet > top:
                slope += band.square * (kelly_bet - top) * spread
        return slope <= 0 or top >= self.stakes.high


def sizer_for(yields: Yields, stakes: Stakes, high_counts_are_good: bool, least_share: float) -> Sizer:
    """A count with less than this share of the rounds bets as its neighbour does."""
    if stakes.chooses_wong and not high_counts_are_good:
        raise InputError("--wong best sits out low counts, which with these tags are the good ones. Negate the tags.")
    played = [at for at, plays in enumerate(stakes.plays()) if plays]
    if not high_counts_are_good:
        played.reverse()
    return Sizer(bands_of(yields, played, least_share), stakes)


def highest_score(expected: Yields, stakes: Stakes, high_counts_are_good: bool) -> list[float]:
    """[count bin] the default ramp."""
    sizer = sizer_for(expected, stakes, high_counts_are_good, RAREST_BAND)
    if not sizer.bands:  # the count never gets to where it is played
        return [stakes.low if plays else 0.0 for plays in stakes.plays()]
    return sizer.bets(sizer.highest_score())


def score_and_interval(mean: float, sd: float, ci95: float) -> tuple[float, float]:
    """SCORE is a million times the square of mean over SD, so its error is twice that ratio times the ratio's."""
    ratio = max(mean, 0) / sd
    error = ci95 / sd
    return 1e6 * ratio**2, 2e6 * max(ratio, error / Z95) * error


def _merit(ramp: Sized) -> float:
    return ramp.mean**2 / ramp.square if ramp.mean > 0 else ramp.mean
