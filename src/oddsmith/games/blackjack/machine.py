"""One seat's round and its player's choices, fused into a single `state × card` table.

The table is found by running the engine itself on every card from every state, so it restates no rule.
Rounds with a split would need too many states: they leave the table, with a snapshot to go on from.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.kernels import compiled, kernel
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import NOBODY, Array, Policy
from oddsmith.core.rng import Stream, stream
from oddsmith.games.blackjack.engine import BlackjackEngine
from oddsmith.games.blackjack.game import Blackjack

# An entry holds an event in its top byte and the next state's offset in the rest.
EVENT_SHIFT = 24
GOES_ON, SPLITS = 0, 255  # the events between them end the round, and number its payoff


@compiled
class Machine(NamedTuple):
    entries: Array  # [state * symbols + symbol] uint32; under SPLITS the rest numbers a snapshot
    payoffs: Array  # [event]
    snapshots: Array  # engine states just after a split
    ranks: Array  # [symbol] a rank that it stands for
    shoe: Array  # [card] its symbol


def build_machine(game: Blackjack, policy: Policy) -> Machine:
    """For a policy that draws no random numbers and looks only at its hand and the up card."""
    engine = game.engine._replace(removal=0)
    symbols = np.arange(len(game.shoe.ranks)) if game.rules.split_by_rank else np.array(game.shoe.columns)
    ranks = np.unique(symbols, return_index=True)[1]
    level = game.new_states()
    offsets: dict[bytes, int] = {b"": 0}
    snapshot_numbers: dict[bytes, int] = {}
    events = {np.inf: GOES_ON}
    entries: list[int] = []
    snapshots = [level[:0]]
    while len(level):
        children = np.repeat(level, len(ranks))
        payoffs = np.zeros(len(children))
        _deal_each(engine, policy, children, ranks, not entries, stream(0), payoffs)
        over, split = (children["mover"] == NOBODY).tolist(), (children["opened"] > 0).tolist()
        fresh, taken = [], []
        for at, key in enumerate(game.signatures(children, by_cards=not isinstance(policy, Lookup))):
            if over[at]:
                entries.append(events.setdefault(payoffs[at], len(events)) << EVENT_SHIFT)
            elif split[at]:
                taken += [at] * (key not in snapshot_numbers)
                entries.append(SPLITS << EVENT_SHIFT | snapshot_numbers.setdefault(key, len(snapshot_numbers)))
            else:
                fresh += [at] * (key not in offsets)
                entries.append(offsets.setdefault(key, len(offsets) * len(ranks)))
        snapshots.append(children[taken])
        level = children[fresh]
    shoe = np.repeat(symbols, [rank.copies for rank in game.shoe.ranks]).astype(np.uint8)
    kept = game.new_states(len(snapshot_numbers))
    kept[:] = np.concatenate(snapshots)
    return Machine(np.array(entries, np.uint32), np.array([0.0, *list(events)[1:]]), kept, ranks, shoe)


@kernel
def _deal_each(
    engine: BlackjackEngine,
    policy: Policy,
    states: Array,
    ranks: Array,
    new: bool,
    rng: Stream,
    payoffs: Array,
) -> None:
    for at in range(len(states)):
        state = states[at]
        if new:
            engine.start(state)
        engine.resolve(state, ranks[at % len(ranks)])
        while engine.mover(state) >= 0:
            engine.apply(state, policy.choose(engine, state, rng))
        payoffs[at] = engine.payoff(state, 0)
