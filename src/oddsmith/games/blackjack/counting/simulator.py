"""Simulating a counter, with results kept by count.

One spot goes through the fused table of `machine`, on shoes shuffled beforehand with their running
counts summed. A seed then deals every system the very same shoes. Several spots use the engine.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk
from oddsmith.core.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.policies import Lookup, play_out
from oddsmith.core.protocol import CHANCE, NOBODY, Array, State
from oddsmith.core.rng import HALF, LOW_HALF, Stream, below, bits, scaled, stream
from oddsmith.core.stats import ShoeSums, Tally
from oddsmith.games.blackjack.counting.counter import Counter
from oddsmith.games.blackjack.counting.systems import COUNTS
from oddsmith.games.blackjack.engine import NO_CARD, OUT_OF_CARDS, BlackjackEngine
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.machine import ASKS, EVENT_SHIFT, SPLITS, Machine, build_machine
from oddsmith.games.blackjack.shoes import cards_to_finish

COUNTING_ROUNDS = 1 << 20
_OFFSET = (1 << EVENT_SHIFT) - 1
_HOLE = 3  # its place in a round


@dataclass
class CountTally:
    money: Tally = field(default_factory=Tally)
    sums: Array = field(default_factory=lambda: np.zeros((3, len(COUNTS))))  # rounds, Σx and Σx² for a bet of one

    @classmethod
    def of(cls, bets: Array, bins: Array, payoffs: Array, rounds: Array, shoes: ShoeSums) -> "CountTally":
        money = Tally.of(bets[bins] * payoffs, rounds)
        money.shoes = shoes
        return cls(money, np.array([np.bincount(bins, rounds * payoffs**power, len(COUNTS)) for power in range(3)]))

    def __add__(self, other: "CountTally") -> "CountTally":
        return CountTally(self.money + other.money, self.sums + other.sums)


@compiled
class Dealing(NamedTuple):
    cut: int
    safe: int  # a round that starts before this card cannot run past those shuffled
    shuffled: int  # cards put in order at each shuffle; more are drawn if a split needs them
    tags: Array  # [symbol]
    levels: Array  # [count bin] in the machine
    cards: Array  # [place] symbol
    running: Array  # [place] the count before that card
    events: Array  # [count bin, event]
    slow: Array  # [round finished by the engine, 2] its count bin and payoff
    shoes: Array  # [shoe, 2] money and rounds
    states: Array  # [1]


@dataclass(frozen=True)
class CountSimulation:
    game: Blackjack
    counter: Counter
    machine: Machine | None
    levels: Array
    seed: int

    @classmethod
    def of(cls, game: Blackjack, counter: Counter, seed: int) -> "CountSimulation":
        tables, levels = np.unique(counter.actions, axis=0, return_inverse=True)
        fused = counter.spots.max() == 1 and game.engine.removal
        machine = build_machine(game, *(Lookup(table) for table in tables)) if fused else None
        return cls(game, counter, machine, levels.ravel(), seed)

    def __call__(self, chunk: Chunk) -> CountTally:
        return self._by_engine(chunk) if self.machine is None else self._by_machine(self.machine, chunk)

    def listed(self, chunk: Chunk) -> list[CountTally]:
        return [self(chunk)]

    def money(self, chunk: Chunk) -> list[Tally]:
        return [self(chunk).money]

    def _by_engine(self, chunk: Chunk) -> CountTally:
        engines = tuple(self.game.with_seats(seats).engine for seats in range(1, self.counter.spots.max() + 1))
        won, (bins, shoes) = np.zeros(chunk.size), np.zeros((2, chunk.size), np.int64)
        _play_spots(engines, self.game.new_states()[0], self.counter, stream(self.seed, chunk.number), won, bins, shoes)
        sums = ShoeSums.of(np.bincount(shoes, self.counter.bets[bins] * won), np.bincount(shoes))
        return _grouped(self.counter.bets, bins, won, sums)

    def _by_machine(self, machine: Machine, chunk: Chunk) -> CountTally:
        game, size, bets = self.game, len(machine.shoe), self.counter.bets
        needed = cards_to_finish(game.shoe, 1)
        shuffled = min(size, game.engine.cut + needed)
        dealing = Dealing(
            cut=game.engine.cut,
            safe=shuffled - needed + 1,
            shuffled=shuffled,
            tags=self.counter.meter.tags[machine.ranks],
            levels=self.levels,
            cards=machine.shoe.copy(),
            running=np.full(size + 1, self.counter.meter.start),
            events=np.zeros((len(COUNTS), len(machine.payoffs)), np.int64),
            slow=np.empty((chunk.size, 2)),
            shoes=np.empty((chunk.size, 2)),
            states=game.new_states(),
        )
        luck, spare = (stream(self.seed, chunk.number, use) for use in (0, 1))
        slow, shoes = _play(game.engine._replace(removal=0), self.counter, machine, dealing, luck, spare, chunk.size)
        bins, events = np.nonzero(dealing.events)
        sums = ShoeSums.of(*dealing.shoes[:shoes].T)
        fast = CountTally.of(bets, bins, machine.payoffs[events], dealing.events[bins, events], sums)
        return fast + _grouped(bets, dealing.slow[:slow, 0].astype(np.int64), dealing.slow[:slow, 1], ShoeSums())


def _grouped(bets: Array, bins: Array, payoffs: Array, shoes: ShoeSums) -> CountTally:
    distinct = np.unique(payoffs)
    rounds = np.bincount(np.searchsorted(distinct, payoffs) * len(COUNTS) + bins)
    outcome, at = np.divmod(np.flatnonzero(rounds), len(COUNTS))
    return CountTally.of(bets, at, distinct[outcome], rounds[rounds > 0], shoes)


@kernel
def _play_spots(
    engines: Any, state: State, counter: Counter, rng: Stream, won: Array, bins: Array, shoes: Array
) -> None:
    shoe = -1
    for played in range(len(won)):
        shoe += state.before_cut <= 0
        engines[0].start(state)
        bins[played], shoes[played] = counter.bin_of(engines[0], state.left), shoe
        engine = engines[counter.spots[bins[played]] - 1]
        play_out(engine, state, counter, rng, rng)
        for seat in range(engine.seats):
            won[played] += engine.payoff(state, seat)


@kernel
def _play(
    engine: BlackjackEngine,
    counter: Counter,
    machine: Machine,
    dealing: Dealing,
    luck: Stream,
    spare: Stream,
    rounds: int,
) -> tuple[int, int]:
    """Returns how many rounds the engine finished, and how many shoes were begun."""
    meter, cards, running, size = counter.meter, dealing.cards, dealing.running, len(dealing.cards)
    slow = shoes = 0
    while rounds:
        _shuffle(dealing, luck)
        place, ready, money, before = 0, dealing.shuffled, 0.0, rounds
        while rounds and place < dealing.cut:
            start, at = place, meter.count_bin(running[place], size - place)
            entry = 0
            while entry <= _OFFSET and start < dealing.safe:
                entry = np.int64(machine.entries[np.uint64(entry + cards[np.uint64(place)])])  # type: ignore[assignment]
                place += 1
                if entry >> EVENT_SHIFT == ASKS:
                    hidden = dealing.tags[cards[start + _HOLE]] if engine.hole_cards else 0.0
                    now = meter.count_bin(running[place] - hidden, size - place + engine.hole_cards)
                    entry = np.int64(machine.answers[entry & _OFFSET, dealing.levels[now]])  # type: ignore[assignment]
            if 0 < entry >> EVENT_SHIFT < SPLITS:
                won = machine.payoffs[entry >> EVENT_SHIFT]
                dealing.events[at, entry >> EVENT_SHIFT] += 1
            else:
                won, place, ready = _engine_round(engine, counter, machine, dealing, entry, start, place, ready, spare)
                dealing.slow[slow, 0], dealing.slow[slow, 1] = at, won
                slow += 1
            money += counter.bets[at] * won
            rounds -= 1
        dealing.shoes[shoes, 0], dealing.shoes[shoes, 1] = money, before - rounds
        shoes += 1
    return slow, shoes


@outlined_kernel
def _shuffle(dealing: Dealing, rng: Stream) -> None:
    cards, size, count, word = dealing.cards, len(dealing.cards), dealing.running[0], np.uint64(0)
    for place in range(dealing.shuffled):
        word = word >> HALF if place & 1 else bits(rng)
        here = np.uint64(place)
        pick = here + scaled(word & LOW_HALF, size - place, rng)
        cards[here], cards[pick] = cards[pick], cards[here]
        count += dealing.tags[cards[here]]
        dealing.running[here + np.uint64(1)] = count


@outlined_kernel
def _engine_round(
    engine: BlackjackEngine,
    counter: Counter,
    machine: Machine,
    dealing: Dealing,
    entry: int,
    start: int,
    place: int,
    ready: int,
    rng: Stream,
) -> tuple[float, int, int]:
    """Finish a split round, or play one near the shoe's end. Returns the payoff, and the cards dealt and shuffled."""
    state, cards, size = dealing.states[0], dealing.cards, len(dealing.cards)
    if entry:
        dealing.states[0] = machine.snapshots[entry & _OFFSET]
    else:
        engine.start(state)
    count, end, emptied = dealing.running[place], size, False
    while engine.mover(state) != NOBODY:
        if engine.mover(state) != CHANCE:
            hidden = state.hole != NO_CARD
            seen = count - (counter.meter.tags[state.hole] if hidden else 0.0)
            engine.apply(
                state, counter.actions[counter.meter.count_bin(seen, end - place + hidden), engine.table_index(state)]
            )
            continue
        if place == end:  # go on with the discards
            if emptied or start == 0:
                raise InputError(OUT_OF_CARDS)
            count += dealing.running[0] - dealing.running[start]
            place, ready, end, emptied = 0, 0, start, True
        if place == ready:
            pick = place + below(rng, end - place)
            cards[place], cards[pick] = cards[pick], cards[place]
            ready += 1
        engine.resolve(state, machine.ranks[cards[place]])
        count += dealing.tags[cards[place]]
        place += 1
    return engine.payoff(state, 0), size if emptied else place, ready
