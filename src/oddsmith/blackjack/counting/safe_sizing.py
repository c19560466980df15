"""The ramp that wins most within a risk of ruin.

With a bankroll B, the risk is at most R wherever

    σ² ≤ room · μ        room = 2 B / −ln R

No ramp has more to spare than the Kelly ramp of the bankroll room / 2, so if that one is too risky, all are.
The Kelly ramps of larger bankrolls win more and risk more, and bisection finds the last that is safe. Whole chips
leave some of the risk unused, so a search by branch and bound then goes through the ramps around that one.
"""

import math
from collections.abc import Iterator

from oddsmith.blackjack.counting.risks import bankroll_for
from oddsmith.blackjack.counting.sizing import NEARBY, Sized, Sizer

BISECTIONS = 24
MOST_BRANCHES = 1000  # enough to finish where chips are coarse; where they are fine, little is left to find
MARGIN = 1 - 1e-9  # so that rounding never reports a risk above the one asked for


def least_bankroll(sizer: Sizer, risk: float) -> float | None:
    """With which some ramp has no more than this risk. None in a losing game.

    That ramp has the least σ² / μ. The Kelly ramp of half a ramp's σ² / μ has no more.
    """
    ramp = sizer.kelly(sizer.largest_bankroll)
    if ramp.mean <= 0:
        return None
    while True:
        safer = sizer.kelly(ramp.square / ramp.mean / 2)
        if safer.mean <= 0 or safer.square / safer.mean >= ramp.square / ramp.mean:
            return bankroll_for(ramp.mean, math.sqrt(ramp.variance / MARGIN), risk)
        ramp = safer


def highest_win(sizer: Sizer, bankroll: float, risk: float) -> Sized | None:
    """None if no ramp is safe enough."""
    return _Search(sizer, room=MARGIN * 2 * bankroll / -math.log(risk)).run()


class _Search:
    best: Sized
    scale: float  # the bankroll whose Kelly ramp is the last safe one
    branches_left = MOST_BRANCHES

    def __init__(self, sizer: Sizer, room: float) -> None:
        self.sizer = sizer
        self.stakes = sizer.stakes
        self.room = room

    def run(self) -> Sized | None:
        self.scale = self.room / 2
        self.best = self.sizer.kelly(self.scale)
        if not self._is_safe(self.best):
            return None
        self._bisect()
        self._climb()
        for first, lowest in self._floors_nearby():
            self._branch_from(first, lowest)
        self._climb()
        return self.best

    def _is_safe(self, ramp: Sized) -> bool:
        return ramp.mean > 0 and ramp.variance <= self.room * ramp.mean

    def _offer(self, ramp: Sized) -> None:
        if ramp.mean > self.best.mean and self._is_safe(ramp):
            self.best = ramp

    def _bisect(self) -> None:
        too_large = max(self.sizer.largest_bankroll, self.scale)
        self._offer(self.sizer.kelly(too_large))
        for _ in range(BISECTIONS):
            middle = math.sqrt(self.scale * too_large)
            ramp = self.sizer.kelly(middle)
            if self._is_safe(ramp):
                self.scale = middle
                self._offer(ramp)
            else:
                too_large = middle

    def _climb(self) -> None:
        """Until no ramp one chip away wins more. Of those that do, it takes the one that spends the risk best."""
        while True:
            better = [ramp for ramp in self._neighbours() if ramp.mean > self.best.mean and self._is_safe(ramp)]
            if not better:
                return
            self.best = max(better, key=lambda ramp: ramp.worth(self.scale))

    def _neighbours(self) -> Iterator[Sized]:
        """One band's bet is a chip more or less, and others go with it as far as they must."""
        first = self.best.first
        chips = self.best.chips
        for at, bet in enumerate(chips):
            raised = chips[:at] + [max(later, bet + 1) for later in chips[at:]]
            if raised[-1] <= self.stakes.top_chips(raised[0]):
                yield self.sizer.sized(first, raised)
            if self.sizer.bands[first + at].mean < 0 and bet > self.stakes.fewest_chips:
                lowered = [min(earlier, bet - 1) for earlier in chips[: at + 1]] + chips[at + 1 :]
                if lowered[-1] <= self.stakes.top_chips(lowered[0]):
                    yield self.sizer.sized(first, lowered)
        if first - 1 in self.sizer.firsts():
            yield self.sizer.sized(first - 1, [chips[0], *chips])

    def _floors_nearby(self) -> list[tuple[int, int]]:
        """The first band played and its chips, the best ramp's own first."""
        own_first = self.best.first
        own_lowest = self.best.chips[0]
        floors = []
        for first in self.sizer.firsts():
            for lowest in range(own_lowest - NEARBY, own_lowest + NEARBY + 1):
                if abs(first - own_first) <= 1 and self.stakes.fewest_chips <= lowest <= self.stakes.most_chips:
                    floors.append((first, lowest))
        return sorted(floors, key=lambda floor: abs(floor[0] - own_first) + abs(floor[1] - own_lowest))

    def _branch_from(self, first: int, lowest: int) -> None:
        """Settle one band's bet after another.

        A safe ramp that wins more than the best must be worth at least `_needed`. So a branch is dropped if it
        would fall short of that even with each later band's own Kelly bet.
        """
        bands = self.sizer.bands[first:]
        top = self.stakes.top_chips(lowest)
        wanted = [self.stakes.chips_in(self.scale * band.mean / band.square) for band in bands]
        wanted = [min(max(chips, lowest), top) for chips in wanted]
        most_worth = [self._worth(first + at, chips) for at, chips in enumerate(wanted)]
        most_from = [sum(most_worth[at:]) for at in range(len(bands) + 1)]  # [band] of it and the later ones

        def branch(chosen: list[int], worth: float) -> None:
            at = len(chosen)
            self.branches_left -= 1
            if at == len(bands):
                self._offer(self.sizer.sized(first, chosen))
                return
            middle = max(wanted[at], chosen[-1])
            for outward in (range(middle, top + 1), range(middle - 1, chosen[-1] - 1, -1)):
                for chips in outward:
                    with_this = worth + self._worth(first + at, chips)
                    if with_this + most_from[at + 1] < self._needed() or self.branches_left <= 0:
                        break
                    branch([*chosen, chips], with_this)

        branch([lowest], self._worth(first, lowest))

    def _worth(self, band_number: int, chips: int) -> float:
        band = self.sizer.bands[band_number]
        bet = self.sizer.bet_of(chips)
        return bet * band.mean - bet * bet * band.square / (2 * self.scale)

    def _needed(self) -> float:
        """The worth of a ramp that wins as much as the best, with all the risk that is allowed."""
        mean = self.best.mean
        return mean - (self.room * mean + mean**2) / (2 * self.scale)
