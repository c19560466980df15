"""A counter in the simulator's lanes: a running count for each shoe, and its money."""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.engine import NO_CARD, BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, State

_HOLE = 3  # its place in a round
_BOOKS = np.dtype([(name, "f8", LANES) for name in ("running", "at_start", "money", "rounds")], align=True)


@compiled
class CountingSeat(NamedTuple):
    """A `Seat`. The running count includes the hole card, which is taken out again for each choice."""

    counter: Counter
    size: int  # of the shoe
    hole_cards: int
    tags: Array  # [symbol]
    levels: Array  # [count bin] its policy in the machine
    books: State
    shoes: Array  # [shoe, 2] money and rounds
    finished: Array  # [1] how many those are

    def watch(self, cards: Array) -> None:
        for lane in range(len(cards)):
            self.books["running"][lane] += self.tags[cards[lane]]

    def bin_at(self, lane: int, place: int) -> int:
        self.books["at_start"][lane] = running = self.books["running"][lane]
        return self.counter.meter.count_bin(running, self.size - place)

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        hidden = self.tags[shoes.cards[start + _HOLE, lane]] if self.hole_cards else 0.0
        running = self.books["running"][lane] - hidden
        return self.levels[self.counter.meter.count_bin(running, self.size - place + self.hole_cards)]

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        meter, dealer = self.counter.meter, shoes.dealer
        lane, start, place = dealer["lane"], dealer["start"], dealer["place"]
        running, unseen = self.books["at_start"][lane], self.size - place
        if unseen <= 0:  # the discards are back
            running, unseen = meter.start, unseen + start
        for at in range(start, place):
            running += self.tags[shoes.cards[at, lane]]
        if state.hole != NO_CARD:
            running, unseen = running - meter.tags[state.hole], unseen + 1
        return self.counter.actions[meter.count_bin(running, unseen), engine.table_index(state)]

    def collect(self, lane: int, bin: int, won: float, rounds: int) -> None:
        self.books["money"][lane] += self.counter.bets[bin] * won
        self.books["rounds"][lane] += rounds

    def leave(self, lanes: int) -> None:
        for lane in range(lanes):
            record = self.shoes[self.finished[0] + lane]
            record[0], record[1] = self.books["money"][lane], self.books["rounds"][lane]
            self.books["running"][lane] = self.counter.meter.start
            self.books["money"][lane] = self.books["rounds"][lane] = 0.0
        self.finished[0] += lanes


def new_seat(game: Blackjack, counter: Counter, levels: Array, ranks: Array, rounds: int) -> CountingSeat:
    books = np.zeros(1, _BOOKS)[0]
    books["running"] = counter.meter.start
    tags, shoes, finished = counter.meter.tags[ranks], np.empty((rounds, 2)), np.zeros(1, np.int64)
    return CountingSeat(counter, game.shoe.size, game.engine.hole_cards, tags, levels, books, shoes, finished)
