"""Simulating a counter, with results kept by count.

One spot is played in the simulator's lanes, where a seed deals every system the same shoes.
Several spots use the engine.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.seat import new_seat
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.lanes import play_lanes
from oddsmith.blackjack.simulation.machine import Machine, build_machine
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import Lookup, play_out
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import ShoeSums, Tally

COUNTING_ROUNDS = 1 << 20


@dataclass
class CountTally:
    money: Tally = field(default_factory=Tally)
    sums: Array = field(default_factory=lambda: np.zeros((3, len(COUNTS))))  # rounds, Σx and Σx² for a bet of one

    @classmethod
    def of(cls, bets: Array, bins: Array, payoffs: Array, rounds: Array, shoes: ShoeSums) -> "CountTally":
        money = Tally.of(bets[bins] * payoffs, rounds)
        money.shoes = shoes
        return cls(money, np.array([np.bincount(bins, rounds * payoffs**power, len(COUNTS)) for power in range(3)]))

    def __add__(self, other: "CountTally") -> "CountTally":
        return CountTally(self.money + other.money, self.sums + other.sums)


@dataclass(frozen=True)
class CountSimulation:
    game: Blackjack
    counter: Counter
    machine: Machine | None
    levels: Array
    seed: int

    @classmethod
    def of(cls, game: Blackjack, counter: Counter, seed: int) -> "CountSimulation":
        tables, levels = np.unique(counter.actions, axis=0, return_inverse=True)
        fused = counter.spots.max() == 1 and game.engine.removal
        machine = build_machine(game, *(Lookup(table) for table in tables)) if fused else None
        return cls(game, counter, machine, levels.ravel().astype(np.uint8), seed)

    def __call__(self, chunk: Chunk) -> CountTally:
        return self._by_engine(chunk) if self.machine is None else self._by_machine(self.machine, chunk)

    def listed(self, chunk: Chunk) -> list[CountTally]:
        return [self(chunk)]

    def money(self, chunk: Chunk) -> list[Tally]:
        return [self(chunk).money]

    def _by_engine(self, chunk: Chunk) -> CountTally:
        engines = tuple(self.game.with_seats(seats).engine for seats in range(1, self.counter.spots.max() + 1))
        won, (bins, shoes) = np.zeros(chunk.size), np.zeros((2, chunk.size), np.int64)
        _play_spots(engines, self.game.new_states()[0], self.counter, stream(self.seed, chunk.number), won, bins, shoes)
        sums = ShoeSums.of(np.bincount(shoes, self.counter.bets[bins] * won), np.bincount(shoes))
        payoffs = np.unique(won)
        rounds = np.bincount(np.searchsorted(payoffs, won) * len(COUNTS) + bins)
        outcome, at = np.divmod(np.flatnonzero(rounds), len(COUNTS))
        return CountTally.of(self.counter.bets, at, payoffs[outcome], rounds[rounds > 0], sums)

    def _by_machine(self, machine: Machine, chunk: Chunk) -> CountTally:
        seat = new_seat(self.game, self.counter, self.levels, machine.ranks, chunk.size)
        played = play_lanes(self.game, machine, seat, len(COUNTS), self.seed, chunk)
        sums = ShoeSums.of(*seat.shoes[: seat.finished[0]].T)
        return CountTally.of(self.counter.bets, played.bins, played.payoffs, played.rounds, sums)


@kernel
def _play_spots(
    engines: Any, state: State, counter: Counter, rng: Stream, won: Array, bins: Array, shoes: Array
) -> None:
    shoe = -1
    for played in range(len(won)):
        shoe += state.before_cut <= 0
        engines[0].start(state)
        bins[played], shoes[played] = counter.bin_of(engines[0], state.left), shoe
        engine = engines[counter.spots[bins[played]] - 1]
        play_out(engine, state, counter, rng, rng)
        for seat in range(engine.seats):
            won[played] += engine.payoff(state, seat)
