"""Counting how many rounds ended in each payoff, inside a kernel, which cannot grow a dictionary."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import rarely, unsigned
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

SLOTS = 256  # for payoffs that are not known beforehand

_SPILLED = np.dtype([("bin", "i8"), ("payoff", "f8")], align=True)


@dataclass(frozen=True)
class Played:
    """How many `rounds` ended in each pair of a bin and a payoff. A pair may be listed twice."""

    bins: Array  # [pair]
    payoffs: Array  # [pair]
    rounds: Array  # [pair]

    def within(self, first_bin: int, bins: int) -> "Played":
        """Those of so many bins, numbered from 0 again."""
        is_wanted = (first_bin <= self.bins) & (self.bins < first_bin + bins)
        return Played(self.bins[is_wanted] - first_bin, self.payoffs[is_wanted], self.rounds[is_wanted])


@compiled
class PayoffCounts(NamedTuple):
    """Rounds are tallied by *bin*, such as the count when the bet was made."""

    known: int  # how many events have their payoff beforehand
    payoffs: Array  # [event]; the last SLOTS are a hash table, which is NaN where it is free
    events: Array  # [bin, event] how often it happened
    spilled: Array  # [round] _SPILLED, for those whose slot was taken
    spills: Array  # [1] how many those are

    def add(self, bet_bin: int, won: float) -> None:
        """A payoff has one slot, which it takes if that is free. If another has it, the round is listed by itself."""
        slot = int(10 * won) % SLOTS  # most payoffs are whole tenths of a bet
        event = unsigned(self.known + slot)
        if rarely(self.payoffs[event] != won) and np.isnan(self.payoffs[event]):
            self.payoffs[event] = won
        if rarely(self.payoffs[event] != won):
            spilled = self.spilled[self.spills[0]]
            spilled["bin"] = bet_bin
            spilled["payoff"] = won
            self.spills[0] += 1
        else:
            self.events[bet_bin, event] += 1


def new_counts(known_payoffs: Array, bins: int, most_added: int) -> PayoffCounts:
    payoffs = np.append(known_payoffs, np.full(SLOTS, np.nan))
    return PayoffCounts(
        known=len(known_payoffs),
        payoffs=payoffs,
        events=np.zeros((bins, len(payoffs)), np.int64),
        spilled=np.empty(most_added, _SPILLED),  # only the part that is written takes memory
        spills=np.zeros(1, np.int64),
    )


def played_in(counts: PayoffCounts) -> Played:
    used = np.flatnonzero(~np.isnan(counts.payoffs))
    events = counts.events[:, used]
    bins_met, events_met = np.nonzero(events)
    spilled = counts.spilled[: counts.spills[0]]
    return Played(
        bins=np.append(bins_met, spilled["bin"]),
        payoffs=np.append(counts.payoffs[used[events_met]], spilled["payoff"]),
        rounds=np.append(events[bins_met, events_met], np.ones(len(spilled), np.int64)),
    )
