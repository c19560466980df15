"""A counter in the simulator's lanes: a running count for each shoe, and its money.

Every lane adds each card's tag as it is dealt, the hole card's too, since that takes no branch. The hole
card is taken out again for each choice.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.systems import CountRule
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes
from oddsmith.blackjack.state import NO_CARD
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array, State

_HOLE = 3  # its place in a round

_BOOKS = np.dtype(
    [
        ("running", "f8", LANES),  # [lane] the running count
        ("at_start", "f8", LANES),  # [lane] the same when this round began
        ("money", "f8", LANES),  # [lane] won in this shoe
        ("rounds", "f8", LANES),  # [lane] played in this shoe
    ],
    align=True,
)
_SHOE_TOTALS = np.dtype([("money", "f8"), ("rounds", "f8")], align=True)


@compiled
class CountingSeat(NamedTuple):
    """A `Seat` whose bins are the count bins."""

    counter: Counter  # with its tags by symbol
    size: int  # of the shoe
    hole_cards: int  # 1, or 0 where none is dealt
    policy_at: Array  # [count bin] its policy in the machine
    books: State  # _BOOKS
    totals: Array  # [shoe] _SHOE_TOTALS
    finished: Array  # [1] how many of those are filled in

    def watch(self, cards: Array) -> None:
        for lane in range(len(cards)):
            self.books["running"][lane] += self.counter.count_rule.tags[cards[lane]]

    def bin_at(self, lane: int, place: int) -> int:
        running = self.books["running"][lane]
        self.books["at_start"][lane] = running
        return self.counter.count_rule.count_bin(running, self.size - place)

    def answer(self, shoes: Shoes, lane: int, start: int, place: int) -> int:
        hidden = self.counter.count_rule.tags[shoes.cards[start + _HOLE, lane]] if self.hole_cards else 0.0
        running = self.books["running"][lane] - hidden
        unseen = self.size - place + self.hole_cards
        return self.policy_at[self.counter.count_rule.count_bin(running, unseen)]

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        at_start = self.books["at_start"][shoes.dealer["lane"]]
        count_bin = bin_in_round(self.counter.count_rule, at_start, engine, state, shoes)
        return self.counter.actions[count_bin, engine.table_index(state)]

    def collect(self, lane: int, bet_bin: int, won: float, rounds: int) -> None:
        self.books["money"][lane] += self.counter.bets[bet_bin] * won
        self.books["rounds"][lane] += rounds

    def leave(self, lanes: int) -> None:
        for lane in range(lanes):
            totals = self.totals[self.finished[0] + lane]
            totals["money"] = self.books["money"][lane]
            totals["rounds"] = self.books["rounds"][lane]
            self.books["running"][lane] = self.counter.count_rule.start
            self.books["money"][lane] = 0.0
            self.books["rounds"][lane] = 0.0
        self.finished[0] += lanes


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


def new_seat(game: Blackjack, counter: Counter, policy_at: Array, ranks: Array, rounds: int) -> CountingSeat:
    """`ranks[symbol]` are the machine's."""
    by_symbol = counter.count_rule._replace(tags=counter.count_rule.tags[ranks])
    books = np.zeros(1, _BOOKS)[0]
    books["running"] = counter.count_rule.start
    return CountingSeat(
        counter=counter._replace(count_rule=by_symbol),
        size=game.shoe.size,
        hole_cards=game.engine.hole_cards,
        policy_at=policy_at,
        books=books,
        totals=np.empty(rounds, _SHOE_TOTALS),  # at worst, a shoe for each round
        finished=np.zeros(1, np.int64),
    )
