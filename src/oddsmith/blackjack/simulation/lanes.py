"""One seat's rounds, on many shoes in lock step through the fused table of `machine`.

Each sweep takes every shoe on by one card. No branch depends on a card, so the processor overlaps the
look-ups, and the few lanes where something happened are picked out by a mask afterwards. The engine
finishes a split by reading ahead in that lane's shoe, and the lane then waits for the others to catch up.
"""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes, lanes_for, shoes_for
from oddsmith.blackjack.simulation.machine import ASKS, EVENT_SHIFT, LEAVES, OFFSET, START, WAKES, Machine
from oddsmith.blackjack.simulation.tallies import PayoffCounts, Played, new_counts, played_in
from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, aligned, as_mask, load, store
from oddsmith.core.executor import Chunk
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream, stream

SHORTEST_ROUND = 3  # cards


# One record, so that the hot loop reaches all of it from a single register.
_LANES = np.dtype(
    [
        ("entry", "u4", LANES),  # [lane] the machine's entry that its last card led to
        ("start", "u4", LANES),  # [lane] the place in the shoe at which its round began
        ("bin", "u4", LANES),  # [lane] of that round
        ("stuck", "u4", LANES),  # a list of the lanes whose round the engine must finish
    ],
    align=True,
)


class Seat(Protocol):
    """The player. Its rounds are tallied by *bin*, such as the count when the bet was made."""

    def watch(self, cards: Array) -> None:
        """`cards[lane]` are dealt."""

    def bin_at(self, lane: int, place: int) -> int:
        """The bin of a round that begins at this place in the shoe."""

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        """Which of the machine's policies applies now."""

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        """A choice in a round that the engine plays."""

    def collect(self, lane: int, bet_bin: int, won: float, rounds: int) -> None:
        """Winnings for a bet of one. A round that the engine played is paid with 0 `rounds`, and counted later."""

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
        lanes["entry"][:] = machine.parked
        for lane in range(active):
            lanes["entry"][lane] = START
            lanes["start"][lane] = 0
            lanes["bin"][lane] = seat.bin_at(lane, 0)

        playing = active
        place = 0
        while playing and rounds:
            shoes.deal_to(min(place, shoes.size - 1))  # beyond that, lanes only wait
            seat.watch(shoes.cards[place, :active])
            _sweep(machine.entries, shoes.cards[place], lanes)
            place += 1
            if len(machine.answers):
                _answer(seat, shoes, machine.answers, lanes, place)
            next_entry = START if place < play.cut else machine.parked
            ended, stuck = _settle(seat, play.counts.payoffs, play.counts.events, lanes, next_entry, place)
            if rarely(place == shoes.size):
                stuck = _list_unfinished(play, active)
            awake = False
            if ended < rounds:
                for at in range(stuck):
                    awake |= _play_by_engine(engine, seat, play, lanes["stuck"][at], place)
            if rarely(awake):
                also_ended, _ = _settle(seat, play.counts.payoffs, play.counts.events, lanes, next_entry, place)
                ended += also_ended
            rounds -= ended
            if place >= play.cut:  # those were their shoes' last rounds
                playing -= ended
        seat.leave(active)


@outlined_kernel
def _sweep(entries: Array, cards: Array, lanes: State) -> None:
    """entry = entries[entry + card] in every lane. The sums come first, since they can be done as vectors."""
    entry = lanes["entry"]
    for first in range(0, LANES, WIDTH):
        store(entry, (first,), load(entry, (first,)) + load(cards, (first,)))
    for lane in range(LANES):
        entry[lane] = entries[entry[lane]]


@outlined_kernel
def _answer(seat: Seat, shoes: Shoes, answers: Array, lanes: State, place: int) -> None:
    """Where the machine's policies differ, take the entry of the one that the seat names."""
    for first in range(0, LANES, 2 * WIDTH):
        asking = _lanes_from(ASKS, lanes, first)
        while asking:
            lane = unsigned(first + first_of(asking))
            asking = without_first(asking)
            policy = seat.answer(shoes, lane, lanes["start"][lane], place)
            question = lanes["entry"][lane] & OFFSET
            lanes["entry"][lane] = answers[question, policy]


@outlined_kernel
def _settle(
    seat: Seat, payoffs: Array, events: Array, lanes: State, next_entry: np.uint32, place: int
) -> tuple[int, int]:
    """Pay the rounds that ended and begin the next. Returns how many ended, and how many are `stuck`."""
    ended = 0
    stuck = 0
    for first in range(0, LANES, 2 * WIDTH):
        eventful = _lanes_from(WAKES, lanes, first)
        while eventful:
            lane = unsigned(first + first_of(eventful))
            eventful = without_first(eventful)
            event = lanes["entry"][lane] >> EVENT_SHIFT
            bet_bin = lanes["bin"][lane]
            if rarely(event == LEAVES):
                lanes["stuck"][stuck] = lane
                stuck += 1
                continue
            events[bet_bin, event] += 1
            seat.collect(lane, bet_bin, payoffs[event], 1)
            next_bin = seat.bin_at(lane, place)
            lanes["entry"][lane] = next_entry
            lanes["start"][lane] = place
            lanes["bin"][lane] = next_bin
            ended += 1
    return ended, stuck


@kernel
def _lanes_from(event: int, lanes: State, first: int) -> int:
    """A mask of the lanes with this event or a later one. Two vectors, since each loop's end is mispredicted."""
    last_entry_before = (event << EVENT_SHIFT) - 1
    low = load(lanes["entry"], (first,))
    high = load(lanes["entry"], (first + WIDTH,))
    return as_mask(last_entry_before < low) | as_mask(last_entry_before < high) << WIDTH


@kernel
def _list_unfinished(play: _Play, active: int) -> int:
    """Lists as `stuck` the lanes whose shoe ran out in a round. Returns how many."""
    stuck = 0
    for lane in range(active):
        if play.lanes["entry"][lane] != play.machine.parked:
            play.lanes["stuck"][stuck] = lane
            stuck += 1
    return stuck


@kernel
def _play_by_engine(engine: BlackjackEngine, seat: Seat, play: _Play, lane: int, place: int) -> bool:
    """Go on from a snapshot, or play again from its start a round that ran out of cards.

    Returns whether it needed no further card, so that the lane is ready for its next round at once.
    """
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

    won = engine.payoff(state, 0)
    bet_bin = lanes["bin"][lane]
    play.counts.add(bet_bin, won)
    seat.collect(lane, bet_bin, won, 0)
    if rarely(shoes.dealer["place"] == place and entry >> EVENT_SHIFT == LEAVES):
        lanes["entry"][lane] = WAKES << EVENT_SHIFT
        return True

    # The lane sleeps through the cards that it has read ahead. When it WAKES, `_settle` begins its next round.
    read_ahead = min(shoes.dealer["place"], shoes.size) - place
    lanes["entry"][lane] = machine.parked + max(read_ahead, 1) * len(machine.ranks)
    return False
