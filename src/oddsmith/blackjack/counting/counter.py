"""A human counter at the table: the count picks the bet and the spots before a round, and each play in it.

The running count is not kept from card to card, but read off the shoe whenever it is wanted:

    running count = start + Σ tag(rank) · (cards of that rank in a full shoe − those unseen)
"""

from typing import NamedTuple

from oddsmith.blackjack.counting.systems import CountRule
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream


@compiled
class Counter(NamedTuple):
    count_rule: CountRule
    actions: Array  # [count bin, table index]
    bets: Array  # [count bin]
    spots: Array  # [count bin]

    def running_count(self, engine: BlackjackEngine, state: State) -> tuple[float, int]:
        """With the number of cards unseen."""
        running = self.count_rule.start
        unseen = 0
        for rank in range(len(self.count_rule.tags)):
            left = engine.unseen(state, rank)
            running += self.count_rule.tags[rank] * (engine.full[rank] - left)
            unseen += left
        return running, unseen

    def choose(self, engine: BlackjackEngine, state: State, rng: Stream) -> int:
        running, unseen = self.running_count(engine, state)
        count_bin = self.count_rule.count_bin(running, unseen)
        return self.actions[count_bin, engine.table_index(state)]

    def stake(self, engine: BlackjackEngine, shoe: Array) -> float:
        """The bet when `shoe[rank]` are left."""
        return self.bets[self.bin_of(engine, shoe)]

    def bin_of(self, engine: BlackjackEngine, shoe: Array) -> int:
        """The count bin between rounds, when `shoe[rank]` are left."""
        running = self.count_rule.start
        unseen = signed(0)
        for rank in range(len(self.count_rule.tags)):
            running += self.count_rule.tags[rank] * (engine.full[rank] - shoe[rank])
            unseen += shoe[rank]
        return self.count_rule.count_bin(running, unseen)
