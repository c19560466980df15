"""One seat's rounds, on many shoes in lock step through the fused table of `machine`.

Each sweep takes every shoe on by one card. No branch depends on a card, so the processor overlaps the
look-ups, and the few lanes where something happened are picked out by a mask afterwards. The engine
finishes a split by reading ahead in that lane's shoe, and the lane then waits for the others to catch up.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes, new_shoes
from oddsmith.blackjack.simulation.machine import ASKS, EVENT_SHIFT, OFFSET, SPLITS, WAKES, Machine
from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, aligned, as_mask, load, store
from oddsmith.core.executor import Chunk
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream, stream

ENDLESS_CUT = 240  # an infinite deck is played in stretches of about so many cards
SHORTEST_ROUND = 3  # cards
SLOTS = 64  # for payoffs: four hands with insurance can make at most 40

# One record, so that the hot loop reaches all of it from a single register.
_LANES = np.dtype([(name, "u4", LANES) for name in ("entry", "start", "bin", "stuck")], align=True)


class Seat(Protocol):
    """The player. Its rounds are tallied by *bin*, such as the count when the bet was made."""

    def watch(self, cards: Array) -> None:
        """`cards[lane]` are dealt."""

    def bin_at(self, lane: int, place: int) -> int:
        """A round begins at this place in the shoe."""

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        """Which of the machine's policies applies now."""

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        """A choice in a round that the engine plays."""

    def collect(self, lane: int, bin: int, won: float, rounds: int) -> None:
        """Winnings for a bet of one."""

    def leave(self, lanes: int) -> None:
        """The shoes are over."""


@compiled
class _Play(NamedTuple):
    cut: int
    machine: Machine
    shoes: Shoes
    lanes: State
    states: Array  # [1]
    events: Array  # [bin, event] how often it happened
    payoffs: Array  # [event]; after the machine's events, a hash table of what the engine's rounds paid


@dataclass(frozen=True)
class Played:
    """How many `rounds` ended in each pair of a bin and a payoff. A pair may be listed twice."""

    bins: Array
    payoffs: Array
    rounds: Array


def play_lanes(game: Blackjack, machine: Machine, seat: Seat, bins: int, seed: int, chunk: Chunk) -> Played:
    removal = game.engine.removal
    cut = game.engine.cut if removal else ENDLESS_CUT
    shoes = new_shoes(machine.counts, machine.ranks, removal, game.shoe.size if removal else cut + game.longest_round)
    payoffs = np.append(machine.payoffs, np.full(SLOTS, np.nan))
    events = np.zeros((bins, len(payoffs)), np.int64)
    play = _Play(cut, machine, shoes, aligned((1,), _LANES)[0], game.new_states(), events, payoffs)
    _play_shoes(game.engine._replace(removal=0), seat, play, stream(seed, chunk.number), chunk.size)
    events[:, WAKES] = 0  # those rounds were tallied when the engine paid them
    where, which = np.nonzero(events)
    return Played(where, payoffs[which], events[where, which])


@kernel
def _play_shoes(engine: BlackjackEngine, seat: Any, play: _Play, luck: Stream, rounds: int) -> None:
    """Toward the end fewer lanes play, so that no shoe but the very last is cut short."""
    machine, shoes, lanes = play.machine, play.shoes, play.lanes
    while rounds:
        active = playing = min(max(rounds // (play.cut // SHORTEST_ROUND + 1), 1), LANES)
        shoes.shuffle(luck)
        lanes["entry"][:] = machine.parked
        for lane in range(active):
            lanes["entry"][lane], lanes["start"][lane], lanes["bin"][lane] = 0, 0, seat.bin_at(lane, 0)
        place = 0
        while playing and rounds:
            shoes.deal_to(min(place, shoes.size - 1))  # beyond that, lanes only wait
            seat.watch(shoes.cards[place, :active])
            _sweep(machine.entries, shoes.cards[place], lanes)
            place += 1
            if len(machine.answers):
                _answer(seat, play, place)
            ended, stuck = _settle(seat, play, place)
            rounds, playing = rounds - ended, playing - ended * (place >= play.cut)
            if rarely(place == shoes.size):
                stuck = _unfinished(play, active)
            for at in range(stuck if rounds else 0):
                _play_by_engine(engine, seat, play, lanes["stuck"][at], place)
        seat.leave(active)


@outlined_kernel
def _sweep(entries: Array, cards: Array, lanes: State) -> None:
    entry = lanes["entry"]
    for first in range(0, LANES, WIDTH):
        store(entry, (first,), load(entry, (first,)) + load(cards, (first,)))
    for lane in range(LANES):
        entry[lane] = entries[entry[lane]]


@outlined_kernel
def _answer(seat: Any, play: _Play, place: int) -> None:
    lanes = play.lanes
    for first in range(0, LANES, 2 * WIDTH):
        asking = _lanes_from(ASKS, lanes, first)
        while asking:
            lane, asking = unsigned(first + first_of(asking)), without_first(asking)
            policy = seat.answer(play.shoes, lane, lanes["start"][lane], place)
            lanes["entry"][lane] = play.machine.answers[lanes["entry"][lane] & OFFSET, policy]


@outlined_kernel
def _settle(seat: Any, play: _Play, place: int) -> tuple[int, int]:
    """Returns how many rounds ended, and how many lanes are `stuck` at a split."""
    machine, lanes, ended, stuck = play.machine, play.lanes, 0, 0
    following = np.uint32(0) if place < play.cut else machine.parked
    for first in range(0, LANES, 2 * WIDTH):
        eventful = _lanes_from(WAKES, lanes, first)
        while eventful:
            lane, eventful = unsigned(first + first_of(eventful)), without_first(eventful)
            event, bin = lanes["entry"][lane] >> EVENT_SHIFT, lanes["bin"][lane]
            if rarely(event == SPLITS):
                lanes["stuck"][stuck] = lane
                stuck += 1
                continue
            play.events[bin, event] += 1
            seat.collect(lane, bin, machine.payoffs[event], 1)
            lanes["entry"][lane], lanes["start"][lane], lanes["bin"][lane] = following, place, seat.bin_at(lane, place)
            ended += 1
    return ended, stuck


@kernel
def _lanes_from(event: int, lanes: State, first: int) -> int:
    """A mask of the lanes with this event or a later one. Two vectors, since each loop's end is mispredicted."""
    below = (event << EVENT_SHIFT) - 1
    low, high = load(lanes["entry"], (first,)), load(lanes["entry"], (first + WIDTH,))
    return as_mask(below < low) | as_mask(below < high) << WIDTH


@kernel
def _unfinished(play: _Play, active: int) -> int:
    """Lists as `stuck` the lanes whose shoe ran out in a round. Returns how many."""
    stuck = 0
    for lane in range(active):
        play.lanes["stuck"][stuck] = lane
        stuck += play.lanes["entry"][lane] != play.machine.parked
    return stuck


@kernel
def _play_by_engine(engine: BlackjackEngine, seat: Any, play: _Play, lane: int, place: int) -> None:
    """Go on from a split, or play again from its start a round that ran out of cards."""
    machine, shoes, lanes, state = play.machine, play.shoes, play.lanes, play.states[0]
    entry, start = lanes["entry"][lane], signed(lanes["start"][lane])
    if rarely(entry >> EVENT_SHIFT != SPLITS):
        engine.start(state)
        shoes.seek(lane, start, start)
    else:
        play.states[0] = machine.snapshots[entry & OFFSET]
        shoes.seek(lane, start, place)
    while True:
        engine.deal_from(state, shoes)
        if engine.mover(state) == NOBODY:
            break
        engine.apply(state, seat.decide(engine, state, shoes))
    won = engine.payoff(state, 0)
    play.events[lanes["bin"][lane], _event_for(play, won)] += 1
    seat.collect(lane, lanes["bin"][lane], won, 0)
    wait = max(min(shoes.dealer["place"], shoes.size) - place, 1)
    lanes["entry"][lane] = machine.parked + wait * len(machine.ranks)


@kernel
def _event_for(play: _Play, won: float) -> int:
    first, slot = len(play.machine.payoffs), int(2 * won) % SLOTS
    while rarely(play.payoffs[first + slot] != won):
        if np.isnan(play.payoffs[first + slot]):
            play.payoffs[first + slot] = won
        else:
            slot = (slot + 1) % SLOTS
    return first + slot
