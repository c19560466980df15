"""The fast simulator for one seat with a fixed strategy and a flat bet."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes
from oddsmith.blackjack.simulation.lanes import play_lanes
from oddsmith.blackjack.simulation.machine import FIRST_PAYOFF, Machine, build_machine
from oddsmith.blackjack.simulation.tallies import PayoffCounts
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.compiling.vectors import WIDTH, as_mask, load
from oddsmith.core.executor import Chunk
from oddsmith.core.masks import size_of
from oddsmith.core.protocol import Policy, State
from oddsmith.core.stats import Tally

CHUNK_ROUNDS = 1 << 21


@compiled
class FlatSeat(NamedTuple):
    """A `Seat` that remembers nothing. It has one bin, and the machine has its one policy."""

    policy: Policy

    def sit_down(self) -> None:
        pass

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        return 0

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        return self.policy.choose(engine, state, shoes.rng)

    def collect(self, counts: PayoffCounts, lane: int, won: float) -> None:
        counts.add(0, won)

    def settle(self, counts: PayoffCounts, shoes: Shoes, lanes: State, place: int) -> None:
        """There are far fewer payoffs than rounds that end, so it looks for each payoff in all the lanes at once."""
        for event in range(FIRST_PAYOFF, counts.known):
            rounds = 0
            for first in range(0, LANES, WIDTH):
                rounds += size_of(as_mask(load(lanes["event"], (first,)) == event))
            counts.events[0, unsigned(event)] += rounds

    def leave(self, lanes: int) -> None:
        pass


@dataclass(frozen=True)
class FlatSimulation:
    game: Blackjack
    policy: Policy
    machine: Machine
    seed: int

    @classmethod
    def of(cls, game: Blackjack, policy: Policy, seed: int) -> "FlatSimulation":
        return cls(game, policy, build_machine(game, policy), seed)

    def __call__(self, chunk: Chunk) -> list[Tally]:
        played = play_lanes(self.game, self.machine, FlatSeat(self.policy), bins=1, seed=self.seed, chunk=chunk)
        return [Tally.of(played.payoffs, played.rounds)]
