"""One seat's rounds, on many shoes in lock step through the fused table of `machine`.

Each sweep takes every shoe on by one card. No branch depends on a card, so the processor overlaps the look-ups.
What happened in each lane is then a row of bytes, in which a vector finds the few lanes that need more. The engine
finishes a split by reading ahead in that lane's shoe, and the lane then waits for the others to catch up.
"""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes, lanes_for, shoes_for
from oddsmith.blackjack.simulation.machine import ASKS, EVENT_SHIFT, GOES_ON, LEAVES, OFFSET, START, WAKES, Machine
from oddsmith.blackjack.simulation.tallies import PayoffCounts, Played, new_counts, played_in
from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, aligned, as_mask, load, store, where
from oddsmith.core.executor import Chunk
from oddsmith.core.masks import first_of, size_of, without_first
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream, stream

SHORTEST_ROUND = 3  # cards
GROUP = 2 * WIDTH  # lanes that share a mask. It is two vectors, since each loop over a mask ends in a misprediction

# One record, so that the hot loop reaches all of it from a single register.
_LANES = np.dtype(
    [
        ("entry", "u4", LANES),  # [lane] the machine's entry that its last card led to
        ("event", "u1", LANES),  # [lane] that entry's
        ("start", "u2", LANES),  # [lane] the place in the shoe at which its round began
        ("ended", "i8", LANES // GROUP),  # [group] mask of the lanes whose round the last card ended
    ],
    align=True,
)


class Seat(Protocol):
    """The player. Its rounds are tallied by *bin*, such as the count when the bet was made."""

    def sit_down(self) -> None:
        """New shoes begin."""

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        """Which of the machine's policies applies now."""

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        """A choice in a round that the engine plays."""

    def collect(self, counts: PayoffCounts, lane: int, won: float) -> None:
        """What a bet of one won in a round that the engine played. That round ends later, with the event WAKES."""

    def settle(self, counts: PayoffCounts, shoes: Shoes, lanes: State, place: int) -> None:
        """Count the `event` of each lane that has `ended`. Its next round begins at this place."""

    def leave(self, lanes: int) -> None:
        """The shoes are over. So many lanes were in use."""


@compiled
class _Play(NamedTuple):
    cut: int  # no round begins from this place on
    machine: Machine
    shoes: Shoes
    lanes: State  # _LANES
    states: Array  # [1] for the engine
    counts: PayoffCounts  # its known payoffs are those of the machine's events


def play_lanes(game: Blackjack, machine: Machine, seat: Seat, bins: int, seed: int, chunk: Chunk) -> Played:
    shoes, cut = shoes_for(game, machine.counts, machine.ranks)
    play = _Play(
        cut=cut,
        machine=machine,
        shoes=shoes,
        lanes=aligned((1,), _LANES)[0],
        states=game.new_states(),
        counts=new_counts(machine.payoffs, bins, chunk.size),
    )
    engine = game.engine._replace(removal=0)  # its cards come from the lanes' shoes, so it keeps none
    _play_shoes(engine, seat, play, stream(seed, chunk.number), chunk.size)
    play.counts.events[:, WAKES] = 0  # those rounds were tallied when the engine paid them
    return played_in(play.counts)


@kernel
def _play_shoes(engine: BlackjackEngine, seat: Seat, play: _Play, luck: Stream, rounds: int) -> None:
    machine = play.machine
    shoes = play.shoes
    lanes = play.lanes
    most_rounds_in_shoe = play.cut // SHORTEST_ROUND + 1
    while rounds:
        active = lanes_for(rounds, most_rounds_in_shoe)
        shoes.shuffle(luck)
        seat.sit_down()
        for lane in range(LANES):
            lanes["entry"][lane] = START if lane < active else machine.parked
            lanes["start"][lane] = 0

        playing = active
        place = 0
        while playing and rounds:
            shoes.deal_to(min(place, shoes.size - 1))  # beyond that, lanes only wait
            _sweep(machine.entries, shoes.cards[place], lanes)
            place += 1
            if len(machine.answers):
                _answer(seat, shoes, machine.answers, lanes, place)
            if rarely(place == shoes.size):
                _mark_unfinished(lanes, machine.parked)
            for first in range(0, LANES, GROUP):
                leaving = _lanes_with(LEAVES, lanes, first)
                while leaving:
                    _play_by_engine(engine, seat, play, unsigned(first + first_of(leaving)), place)
                    leaving = without_first(leaving)

            ended = _end_rounds(lanes, place)
            seat.settle(play.counts, shoes, lanes, place)
            rounds -= ended
            if place >= play.cut:  # those were their shoes' last rounds
                _park_ended(lanes, machine.parked)
                playing -= ended
        seat.leave(active)


@outlined_kernel
def _sweep(entries: Array, cards: Array, lanes: State) -> None:
    """entry = entries[entry + card] in every lane. All but the look-ups can be done as vectors.

    An entry that ends a round has the offset START, so leaving out its event begins the next round.
    """
    entry = lanes["entry"]
    for first in range(0, LANES, WIDTH):
        offsets = load(entry, (first,)) & OFFSET
        store(entry, (first,), offsets + load(cards, (first,)))
    for lane in range(LANES):
        entry[lane] = entries[entry[lane]]
    for first in range(0, LANES, WIDTH):
        store(lanes["event"], (first,), load(entry, (first,)) >> EVENT_SHIFT)


@kernel
def _answer(seat: Seat, shoes: Shoes, answers: Array, lanes: State, place: int) -> None:
    """Where the machine's policies differ, take the entry of the one that the seat names."""
    for first in range(0, LANES, GROUP):
        asking = _lanes_with(ASKS, lanes, first)
        while asking:
            lane = unsigned(first + first_of(asking))
            asking = without_first(asking)
            policy = seat.answer(shoes, lane, lanes["start"][lane], place)
            question = lanes["entry"][lane] & OFFSET
            _set_entry(lanes, lane, answers[question, policy])


@kernel
def _set_entry(lanes: State, lane: int, entry: np.uint32) -> None:
    lanes["entry"][lane] = entry
    lanes["event"][lane] = entry >> EVENT_SHIFT


@kernel
def _lanes_with(event: int, lanes: State, first: int) -> int:
    """A mask of those in the group that begins with this lane."""
    low = load(lanes["event"], (first,)) == event
    high = load(lanes["event"], (first + WIDTH,)) == event
    return as_mask(low) | as_mask(high) << WIDTH


@kernel
def _end_rounds(lanes: State, place: int) -> int:
    """By now any event ends a round. Notes where the next ones start, and returns how many they are."""
    for first in range(0, LANES, WIDTH):
        goes_on = load(lanes["event"], (first,)) == GOES_ON
        starts = load(lanes["start"], (first,))
        store(lanes["start"], (first,), where(goes_on, starts, 0 * starts + place))
    ended = 0
    for group in range(LANES // GROUP):
        lanes["ended"][group] = ~_lanes_with(GOES_ON, lanes, group * GROUP)
        ended += size_of(lanes["ended"][group])
    return ended


@kernel
def _park_ended(lanes: State, parked: np.uint32) -> None:
    for first in range(0, LANES, WIDTH):
        entries = load(lanes["entry"], (first,))
        goes_on = load(lanes["event"], (first,)) == GOES_ON
        store(lanes["entry"], (first,), where(goes_on, entries, 0 * entries + parked))


@kernel
def _mark_unfinished(lanes: State, parked: np.uint32) -> None:
    """The lanes whose shoe ran out in a round leave too, though their entries hold no snapshot."""
    for lane in range(LANES):
        if lanes["event"][lane] == GOES_ON and lanes["entry"][lane] != parked:
            lanes["event"][lane] = LEAVES


@kernel
def _play_by_engine(engine: BlackjackEngine, seat: Seat, play: _Play, lane: int, place: int) -> None:
    """Go on from a snapshot, or play again from its start a round that ran out of cards."""
    machine = play.machine
    shoes = play.shoes
    lanes = play.lanes
    state = play.states[0]
    entry = lanes["entry"][lane]
    start = signed(lanes["start"][lane])
    if rarely(entry >> EVENT_SHIFT != LEAVES):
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
    seat.collect(play.counts, lane, engine.payoff(state, 0))

    # The lane sleeps through the cards that it has read ahead, if any. Its next round begins when it WAKES.
    if rarely(shoes.dealer["place"] == place and entry >> EVENT_SHIFT == LEAVES):
        _set_entry(lanes, lane, WAKES << EVENT_SHIFT)
    else:
        read_ahead = min(shoes.dealer["place"], shoes.size) - place
        _set_entry(lanes, lane, machine.parked + max(read_ahead, 1) * len(machine.ranks))
