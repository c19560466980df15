"""Simulating a counter, with results kept by count.

One spot is played in the simulator's lanes, where a seed deals every system the same shoes.
Several spots use the engine. The rounds of one shoe go together, so an interval takes a shoe as one sample.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.seat import new_seat
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.lanes import Played, play_lanes
from oddsmith.blackjack.simulation.machine import Machine, build_machine
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import Lookup, play_out
from oddsmith.core.protocol import AnyEngine, Array, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import ShoeSums, Tally

COUNTING_ROUNDS = 1 << 20


@dataclass
class CountTally:
    """Checkpoints hold these fields by name."""

    money: Tally = field(default_factory=Tally)
    # [power, count bin] Σ xⁿ of the payoffs x for a bet of one: the rounds, their sum, and the sum of their squares.
    sums: Array = field(default_factory=lambda: np.zeros((3, len(COUNTS))))

    @classmethod
    def of(cls, bets: Array, played: Played, shoes: ShoeSums) -> "CountTally":
        money = Tally.of(bets[played.bins] * played.payoffs, played.rounds)
        money.shoes = shoes
        sums = [np.bincount(played.bins, played.rounds * played.payoffs**power, len(COUNTS)) for power in range(3)]
        return cls(money, np.array(sums))

    @property
    def rounds(self) -> Array:
        """[count bin]"""
        return self.sums[0]

    def __add__(self, other: "CountTally") -> "CountTally":
        return CountTally(self.money + other.money, self.sums + other.sums)


@compiled
class _RoundLog(NamedTuple):
    won: Array  # [round] by all the spots, for a bet of one on each
    bins: Array  # [round] the count bin before it
    shoes: Array  # [round] the number of its shoe


@dataclass(frozen=True)
class CountSimulation:
    game: Blackjack
    counter: Counter
    machine: Machine | None  # None where only the engine can play
    policy_at: Array  # [count bin] its policy in the machine; counts that play alike share one
    seed: int

    @classmethod
    def of(cls, game: Blackjack, counter: Counter, seed: int) -> "CountSimulation":
        strategies, policy_at = np.unique(counter.actions, axis=0, return_inverse=True)
        machine = None
        if counter.spots.max() == 1 and game.engine.removal:
            machine = build_machine(game, *(Lookup(actions) for actions in strategies))
        return cls(game, counter, machine, policy_at.ravel().astype(np.uint8), seed)

    def __call__(self, chunk: Chunk) -> CountTally:
        if self.machine is None:
            return self._by_engine(chunk)
        return self._by_machine(self.machine, chunk)

    def listed(self, chunk: Chunk) -> list[CountTally]:
        return [self(chunk)]

    def money(self, chunk: Chunk) -> list[Tally]:
        return [self(chunk).money]

    def _by_machine(self, machine: Machine, chunk: Chunk) -> CountTally:
        seat = new_seat(self.game, self.counter, self.policy_at, machine.ranks, chunk.size)
        played = play_lanes(self.game, machine, seat, len(COUNTS), self.seed, chunk)
        totals = seat.totals[: seat.finished[0]]
        return CountTally.of(self.counter.bets, played, ShoeSums.of(totals["money"], totals["rounds"]))

    def _by_engine(self, chunk: Chunk) -> CountTally:
        most_spots = self.counter.spots.max()
        engines = tuple(self.game.with_seats(spots).engine for spots in range(1, most_spots + 1))
        log = _RoundLog(
            won=np.zeros(chunk.size),
            bins=np.zeros(chunk.size, np.int64),
            shoes=np.zeros(chunk.size, np.int64),
        )
        _play_spots(engines, self.game.new_states()[0], self.counter, stream(self.seed, chunk.number), log)
        money_by_shoe = np.bincount(log.shoes, self.counter.bets[log.bins] * log.won)
        rounds_by_shoe = np.bincount(log.shoes)
        return CountTally.of(self.counter.bets, _grouped(log), ShoeSums.of(money_by_shoe, rounds_by_shoe))


def _grouped(log: _RoundLog) -> Played:
    """Count the rounds that share a payoff and a count bin."""
    payoffs = np.unique(log.won)
    pair_of_round = np.searchsorted(payoffs, log.won) * len(COUNTS) + log.bins
    rounds = np.bincount(pair_of_round)
    pairs = np.flatnonzero(rounds)
    payoff_numbers, bins = np.divmod(pairs, len(COUNTS))
    return Played(bins, payoffs[payoff_numbers], rounds[pairs])


@kernel
def _play_spots(engines: tuple[AnyEngine, ...], state: State, counter: Counter, rng: Stream, log: _RoundLog) -> None:
    """`engines` are for one spot, two and so on. They share the state, and so the shoe."""
    shoe = -1
    for played in range(len(log.won)):
        if state.before_cut <= 0:  # this round starts with a shuffle
            shoe += 1
        engines[0].start(state)
        count_bin = counter.bin_of(engines[0], state.left)
        log.bins[played] = count_bin
        log.shoes[played] = shoe
        engine = engines[counter.spots[count_bin] - 1]
        play_out(engine, state, counter, rng, rng)
        for seat in range(engine.seats):
            log.won[played] += engine.payoff(state, seat)
