"""A counter in the simulator's lanes: a running count for each shoe, and its money.

The running counts of all lanes are worked out as vectors, for every place that has been dealt. They take in the hole
card's tag too, since that needs no branch, and it is taken out again for each choice.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.notches import Notches
from oddsmith.blackjack.counting.systems import CountRule
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes
from oddsmith.blackjack.simulation.lanes import GROUP
from oddsmith.blackjack.simulation.tallies import PayoffCounts
from oddsmith.blackjack.state import NO_CARD
from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, aligned, load, store, where
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array, State

_HOLE = 3  # its place in a round

_BOOKS = np.dtype(
    [
        ("money", "f8", LANES),  # [lane] won in this shoe
        ("rounds", "u4", LANES),  # [lane] played in this shoe
        ("bin", "u1", LANES),  # [lane] of the round in play
        ("counted", "i8"),  # places whose cards are in `running`
    ],
    align=True,
)
_SHOE_TOTALS = np.dtype([("money", "f8"), ("rounds", "f8")], align=True)


@compiled
class CountingSeat(NamedTuple):
    """A `Seat` whose bins are the count bins."""

    notches: Notches
    hole_cards: int  # 1, or 0 where none is dealt
    bets: Array  # [count bin]
    actions: Array  # [table index, count bin] in bytes, so that one question's share a cache line
    policy_at: Array  # [count bin] its policy in the machine
    running: Array  # [place, lane] the count of the cards before it, in notches
    books: State  # _BOOKS
    totals: Array  # [shoe] _SHOE_TOTALS
    finished: Array  # [1] how many of those are filled in

    def sit_down(self) -> None:
        self.books["counted"] = 0
        for lane in range(LANES):
            self.books["money"][lane] = 0.0
            self.books["rounds"][lane] = 0
            self.books["bin"][lane] = self.notches.bins[0, self.notches.start]

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        return self.policy_at[self.bin_at(shoes, lane, start, place, self.hole_cards)]

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        lane = shoes.dealer["lane"]
        start = shoes.dealer["start"]
        place = shoes.dealer["place"]
        if rarely(place >= shoes.size):
            count_bin = bin_in_round(self.notches.count_rule, 0.0, engine, state, shoes)
        else:
            count_bin = self.bin_at(shoes, lane, start, place, signed(state.hole != NO_CARD))
        return signed(self.actions[engine.table_index(state), count_bin])

    def bin_at(self, shoes: Shoes, lane: int, start: int, place: int, hidden: int) -> int:
        """In a round that began at `start`, with 1 or 0 cards face down."""
        if rarely(place > self.books["counted"]):
            _count_dealt(self.notches.changes, shoes.cards, shoes.dealer["ready"], self.running, self.books)
        running = self.running[unsigned(place), lane]
        if hidden:
            running -= self.notches.tags[shoes.cards[unsigned(start + _HOLE), lane]]
        return self.notches.bins[unsigned(place - hidden), np.uint16(running)]

    def collect(self, counts: PayoffCounts, lane: int, won: float) -> None:
        counts.add(self.books["bin"][lane], won)
        self.books["money"][lane] += self.bets[self.books["bin"][lane]] * won

    def settle(self, counts: PayoffCounts, shoes: Shoes, lanes: State, place: int) -> None:
        if self.books["counted"] < shoes.dealer["ready"]:
            _count_dealt(self.notches.changes, shoes.cards, shoes.dealer["ready"], self.running, self.books)
        seen = min(place, shoes.size)  # beyond that no round begins
        _settle(
            self.books, lanes, self.bets, counts.payoffs, counts.events, self.running[seen], self.notches.bins[seen]
        )

    def leave(self, lanes: int) -> None:
        for lane in range(lanes):
            totals = self.totals[self.finished[0] + lane]
            totals["money"] = self.books["money"][lane]
            totals["rounds"] = self.books["rounds"][lane]
        self.finished[0] += lanes


@outlined_kernel
def _count_dealt(changes: Array, cards: Array, ready: int, running: Array, books: State) -> None:
    """Bring `running` up to the places that are ready. A card's tag is the sum of the changes up to its symbol."""
    for place in range(books["counted"], ready):
        for first in range(0, LANES, WIDTH):
            counts = load(running, (place, first))
            symbols = 0 * counts + load(cards, (place, first))  # as wide as the counts
            for change in changes:
                counts = where(symbols < change["symbol"], counts, counts + change["by"])
            store(running, (place + 1, first), counts)
    books["counted"] = ready


@outlined_kernel
def _settle(
    books: State, lanes: State, bets: Array, payoffs: Array, events: Array, running: Array, bins: Array
) -> None:
    """Pay the rounds that ended, and find the bins of the next by `bins[running[lane]]`."""
    for group in range(LANES // GROUP):
        ended = lanes["ended"][group]
        while ended:
            lane = unsigned(group * GROUP + first_of(ended))
            ended = without_first(ended)
            event = lanes["event"][lane]
            bet_bin = books["bin"][lane]
            events[bet_bin, event] += 1
            books["money"][lane] += bets[bet_bin] * payoffs[event]
            books["rounds"][lane] += 1
            books["bin"][lane] = bins[np.uint16(running[lane])]


@kernel
def bin_in_round(count_rule: CountRule, at_start: float, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
    """The engine reads ahead of the cards that were watched, so this counts afresh from the round's start.

    The rule's tags are by symbol.
    """
    tags = count_rule.tags
    lane = shoes.dealer["lane"]
    start = shoes.dealer["start"]
    place = shoes.dealer["place"]
    running = at_start
    unseen = shoes.size - place
    if unseen <= 0:  # the discards are back
        running = count_rule.start
        unseen += start
    for at in range(start, place):
        running += tags[shoes.cards[at, lane]]
    if state.hole != NO_CARD:
        running -= tags[shoes.cards[start + 2 * engine.seats + 1, lane]]
        unseen += 1
    return count_rule.count_bin(running, unseen)


def new_seat(game: Blackjack, counter: Counter, notches: Notches, policy_at: Array, rounds: int) -> CountingSeat:
    running = aligned((game.shoe.size + 1, LANES), np.int16)
    running[0] = notches.start
    return CountingSeat(
        notches=notches,
        hole_cards=game.engine.hole_cards,
        bets=counter.bets,
        actions=counter.actions.T.astype(np.uint8, order="C"),
        policy_at=policy_at,
        running=running,
        books=aligned((1,), _BOOKS)[0],
        totals=np.empty(rounds, _SHOE_TOTALS),  # at worst, a shoe for each round
        finished=np.zeros(1, np.int64),
    )
