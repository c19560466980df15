"""What a fixed player does at every decision of a listed game."""

from typing import cast

import numpy as np

from oddsmith.core import progress
from oddsmith.core.bot import Asked, Question
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in
from oddsmith.core.observing import observe, situation_name
from oddsmith.core.policies import Lookup, Uniform
from oddsmith.core.protocol import Array, Engine, Policy
from oddsmith.core.rng import Stream, stream
from oddsmith.methods.listing.graph import AT_RANDOM, Listing

AT_A_TIME = 5000  # decisions, between which progress is shown
ASKED_AGAIN = 2000  # decisions, spread over the game
OPENINGS = 20  # the first decisions, which most rounds meet, are asked again this many times


def actions_of(player: Policy | Asked, listing: Listing) -> Array | None:
    """[decision] its action, or AT_RANDOM. None for a player that does not always answer alike."""
    if isinstance(player, Uniform):
        return np.full(len(listing.decisions), AT_RANDOM, np.int8)
    if isinstance(player, Lookup):
        return _from_table(player.actions, listing)
    if not getattr(player, "fixed", False):
        return None

    actions = np.zeros(len(listing.decisions), np.int8)
    seats = _Seats(player, listing) if isinstance(player, Asked) else None
    with progress.task("Asking the player", len(actions)) as reached:
        for first in range(0, len(actions), AT_A_TIME):
            part = slice(first, first + AT_A_TIME)
            if seats is not None:
                actions[part] = seats.ask(np.arange(first, min(first + AT_A_TIME, len(actions))))
            else:
                policy = cast(Policy, player)
                _ask(listing.game.engine, policy, listing.states, listing.decisions[part], stream(0), actions[part])
            reached(first)
    if isinstance(player, Asked):
        _confirm(player, listing, actions)
    return actions


def _from_table(table: Array, listing: Listing) -> Array:
    """As `Lookup` plays: the first legal action where the table's is not legal."""
    wanted = table[listing.indices]
    is_legal = listing.legal >> wanted & 1
    first_legal = listing.graph.actions[listing.graph.first_edge[listing.decisions]]
    return np.where(is_legal, wanted, first_legal).astype(np.int8)


@kernel
def _ask(engine: Engine, policy: Policy, states: Array, nodes: Array, rng: Stream, actions: Array) -> None:
    for at in range(len(nodes)):
        actions[at] = policy.choose(engine, states[nodes[at]], rng)


class _Seats:
    """A user's player in each seat, since it may play by what it was told there."""

    def __init__(self, player: Asked, listing: Listing) -> None:
        self.listing = listing
        self.players = [player] + [player.afresh(seat) for seat in range(1, listing.game.seats)]

    def ask(self, decisions: Array) -> Array:
        listing = self.listing
        movers = listing.graph.movers[listing.decisions[decisions]]
        actions = np.zeros(len(decisions), np.int8)
        for seat, player in enumerate(self.players):
            if sum(other is player for other in self.players) > 1:  # one instance has both seats, and must move over
                player.afresh(seat)
            actions[movers == seat] = player.answer(list(map(self._question, decisions[movers == seat])))
        return actions

    def _question(self, decision: int) -> Question:
        listing = self.listing
        state = listing.states[listing.decisions[decision]].copy()  # the player may keep it, or change it
        return observe(listing.game, state), actions_in(listing.legal[decision])


def _confirm(player: Asked, listing: Listing, actions: Array) -> None:
    """Another instance is asked in reverse, which shows up chance, and memory too."""
    twins = _Seats(player.afresh(), listing)
    decisions = range(len(actions))
    spread = decisions[:: len(actions) // ASKED_AGAIN + 1]
    asked = np.array([*reversed(spread), *(OPENINGS * list(decisions[:OPENINGS]))], np.int64)
    for decision, again in zip(asked, twins.ask(asked), strict=True):
        if again != actions[decision]:
            names = listing.game.actions
            seen = situation_name(listing.game, listing.states[listing.decisions[decision]])
            raise InputError(
                f"{player.name} declares fixed = True, but chose {names[actions[decision]]} and then "
                f"{names[again]} on {seen}. Remove fixed, and it is graded by decision."
            )
