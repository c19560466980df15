"""The fast simulator for one seat with a fixed strategy and a flat bet."""

from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import Shoes
from oddsmith.blackjack.simulation.lanes import play_lanes
from oddsmith.blackjack.simulation.machine import Machine, build_machine
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import Array, Policy, State
from oddsmith.core.stats import Tally

CHUNK_ROUNDS = 1 << 21


@compiled
class FlatSeat(NamedTuple):
    """A `Seat` that remembers nothing. It has one bin, and the machine has its one policy."""

    policy: Policy

    def watch(self, cards: Array) -> None:
        pass

    def bin_at(self, lane: int, place: int) -> int:
        return 0

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        return 0

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        return self.policy.choose(engine, state, shoes.rng)

    def collect(self, lane: int, bet_bin: int, won: float, rounds: int) -> None:
        pass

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
