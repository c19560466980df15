"""A human counter at the table: the count picks the bet and the spots before a round, and each play in it.

The running count is not kept from card to card, but read off the shoe whenever it is wanted:

    running count = start + Σ tag(rank) · (cards of that rank in a full shoe − those unseen)

The engine's shoe has no colours, so here a card that is counted by its colour has the mean of its two tags.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.bins import BINS
from oddsmith.blackjack.counting.systems import CountRule, SideCount
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, formula
from oddsmith.core.masks import first_of, holds
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream


@compiled
class Counter(NamedTuple):
    count_rule: CountRule
    side_count: SideCount
    red_extra: Array  # [rank] what a red card adds to its tag, and a black one takes from it
    actions: Array  # [count bin, table index]
    bets: Array  # [count bin]
    spots: Array  # [count bin]
    # Both are count bins, and both are 0 unless it leaves at another count than it sits down at.
    sits_from: int
    leaves_below: int
    is_seated: Array  # [1] all that it remembers, so each thread needs its own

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
        """The bet when `shoe[rank]` are left. It must be asked about every round, in order."""
        count_bin = self.bin_of(engine, shoe)
        was_seated = self.is_seated[0] and shoe.sum() < len(engine.cards)  # it gets up at a shuffle
        self.is_seated[0] = is_seated_at(count_bin, was_seated, self.sits_from, self.leaves_below)
        return self.bets[count_bin] if self.is_seated[0] else 0.0

    def bin_of(self, engine: BlackjackEngine, shoe: Array) -> int:
        """The count bin to bet by, when `shoe[rank]` are left."""
        running = self.count_rule.start
        unseen = signed(0)
        for rank in range(len(self.count_rule.tags)):
            tag = self.count_rule.tags[rank] + self.side_count.tags[rank]
            running += tag * (engine.full[rank] - shoe[rank])
            unseen += shoe[rank]
        return self.count_rule.count_bin(running + self.side_count.due[unseen], unseen)


@formula
def is_seated_at(count_bin: int, was_seated: bool, sits_from: int, leaves_below: int) -> bool:
    return count_bin >= (leaves_below if was_seated else sits_from)


def with_own_memory(counter: Counter) -> Counter:
    return counter._replace(is_seated=np.zeros(1, bool))


def flat_player(game: Blackjack, table: Lookup) -> Counter:
    """One who counts nothing, and always bets one."""
    no_tags = np.zeros(len(game.shoe.ranks))
    by_unseen = np.zeros(game.shoe.size + 1)
    actions = []
    for action, legal in zip(table.actions.tolist(), game.table_masks().tolist(), strict=True):
        actions.append(action if action >= 0 and holds(legal, action) else first_of(legal))
    return Counter(
        count_rule=CountRule(start=0.0, tags=no_tags, scale=by_unseen, lift=0.0, negative_lift=0.0),
        side_count=SideCount(no_tags, by_unseen),
        red_extra=no_tags,
        actions=np.tile(actions, (BINS, 1)),
        bets=np.ones(BINS),
        spots=np.ones(BINS, np.int64),
        sits_from=0,
        leaves_below=0,
        is_seated=np.zeros(1, bool),
    )


def before_any_card(game: Blackjack, counter: Counter) -> Counter:
    """The flat player that a counter is on an infinite deck, where its count never moves."""
    count_bin = counter.bin_of(game.engine, game.engine.full)
    return flat_player(game, Lookup(counter.actions[count_bin]))._replace(
        bets=np.full(BINS, counter.stake(game.engine, game.engine.full)),
        spots=np.full(BINS, counter.spots[count_bin]),
    )
