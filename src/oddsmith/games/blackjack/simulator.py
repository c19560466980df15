"""The fast simulator, for one seat with a fixed strategy.

Several shoes are played in lock step through the fused table of `machine`, one card each in turn.
No branch depends on a card, and the processor overlaps the lanes' table look-ups. Cards are drawn
by a Fisher-Yates step as they are needed, so a shuffle only resets the count of cards left.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk
from oddsmith.core.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.protocol import CHANCE, NOBODY, Array, Policy, State
from oddsmith.core.rng import HALF, Stream, below, fill, scaled, stream
from oddsmith.core.stats import Tally
from oddsmith.games.blackjack.engine import OUT_OF_CARDS, BlackjackEngine
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.machine import EVENT_SHIFT, SPLITS, Machine, build_machine
from oddsmith.games.blackjack.shoes import cards_to_finish

LANES = 32
SWEEPS = 32  # cards dealt to each lane between refills of the random numbers
CHUNK_ROUNDS = 1 << 21

_ONE, _SHIFT = np.uint64(1), np.uint64(EVENT_SHIFT)
_OFFSET, _SPLIT = np.uint32((1 << EVENT_SHIFT) - 1), np.uint32(SPLITS << EVENT_SHIFT)


# One record, so that the hot loop reaches all of it from a single register.
_LANES = np.dtype(
    [
        ("left", "u4", LANES),  # undealt cards, which lie first in a lane's shoe
        ("offsets", "u4", LANES),  # in the machine; the whole entry once a lane has split
        ("picks", "u4", LANES),
        ("randoms", "u4", (SWEEPS, LANES)),
        ("events", "u4", (SPLITS + 1, LANES)),  # how often each happened
    ]
)


@compiled
class Shoes(NamedTuple):
    symbols: Array  # [lane * cards + card]
    cards: np.uint32
    removal: np.uint32
    reserve: np.uint32  # a round that ends with no more cards than this left is followed by a shuffle
    safe: np.uint32  # with fewer left the shoe may run out mid-round, which only the engine can handle


@dataclass(frozen=True)
class FastSimulation:
    engine: BlackjackEngine
    policy: Policy
    machine: Machine
    states: Array
    safe: int
    seed: int

    @classmethod
    def of(cls, game: Blackjack, policy: Policy, seed: int) -> "FastSimulation":
        safe = cards_to_finish(game.shoe, 1) * game.engine.removal
        return cls(game.engine, policy, build_machine(game, policy), game.new_states(), safe, seed)

    def __call__(self, chunk: Chunk) -> list[Tally]:
        machine, cards = self.machine, len(self.machine.shoe)
        reserve = cards - self.engine.cut
        safe = self.safe if self.safe > reserve + 1 else 0
        shoes = Shoes(np.tile(machine.shoe, LANES), *np.array([cards, self.engine.removal, reserve, safe], "u4"))
        lanes, payoffs = np.zeros(1, _LANES)[0], np.empty(chunk.size)
        lanes["left"] = cards
        engine = self.engine._replace(removal=0)  # the lanes keep the shoe
        rng, randoms = stream(self.seed, chunk.number), lanes["randoms"].reshape(-1).view(np.uint64)
        slow = _play(engine, self.policy, machine, shoes, lanes, randoms, self.states.copy(), rng, payoffs)
        fast = lanes["events"][1 : len(machine.payoffs)].sum(axis=1)
        return [Tally.of(machine.payoffs[1:], fast) + Tally.of(payoffs[:slow])]


@kernel
def _play(
    engine: BlackjackEngine,
    policy: Policy,
    machine: Machine,
    shoes: Shoes,
    lanes: State,
    randoms: Array,
    states: Array,
    rng: Stream,
    payoffs: Array,
) -> int:
    """Play `len(payoffs)` rounds. Returns how many the engine finished, whose payoffs are written out.

    Every round begun is finished, or short ones would be favoured.
    """
    rounds, fast, slow, sweep, tail = len(payoffs), 0, 0, SWEEPS, False
    while fast + slow < rounds:
        if sweep == SWEEPS and not tail:
            tail = _ended(machine, lanes) + slow + SWEEPS * LANES * (8 + int(shoes.safe)) // 4 > rounds
            if tail:
                _finish_lanes(machine, shoes, lanes, rng)
            fast, sweep = _ended(machine, lanes), 0
            fill(rng, randoms)
        if not tail:
            sweep = _sweep(machine.entries, shoes, lanes, rng, sweep)
        for lane in range(LANES):
            # The tail is the splits that the lanes stopped at, then whole rounds on the last shoe.
            while fast + slow < rounds and (_needs_engine(shoes, lanes, lane) or (tail and lane == LANES - 1)):
                payoffs[slow] = _engine_round(engine, policy, machine, shoes, lanes, lane, states, rng)
                slow += 1
    return slow


@outlined_kernel
def _sweep(entries: Array, shoes: Shoes, lanes: State, rng: Stream, first: int) -> int:
    """Deal a card to every lane, again and again until one needs the engine. Returns the next sweep.

    Only the middle pass chases pointers; the other two become vector instructions.
    """
    for sweep in range(first, SWEEPS):
        unfair = False
        for lane in range(LANES):
            product = np.uint64(lanes.randoms[sweep, lane]) * np.uint64(lanes.left[lane])
            lanes.picks[lane] = product >> HALF
            unfair |= np.uint32(product) < lanes.left[lane]
        if unfair:
            for lane in range(LANES):
                lanes.picks[lane] = scaled(lanes.randoms[sweep, lane], lanes.left[lane], rng)
        for lane in range(LANES):
            _deal(entries, shoes, lanes, lane)
        stop = False
        for lane in range(LANES):
            _settle(shoes, lanes, lane)
            stop |= _needs_engine(shoes, lanes, lane)
        if stop:
            return sweep + 1
    return SWEEPS


@kernel
def _deal(entries: Array, shoes: Shoes, lanes: State, lane: int) -> None:
    symbol = _swap_out(shoes, lane, lanes.picks[lane], np.uint64(lanes.left[lane]) - _ONE)
    entry = entries[np.uint64(lanes.offsets[lane]) + symbol]
    lanes.offsets[lane] = entry
    lanes.events[np.uint64(entry) >> _SHIFT, lane] += 1


@kernel
def _settle(shoes: Shoes, lanes: State, lane: int) -> None:
    entry, left = lanes.offsets[lane], np.uint32(lanes.left[lane] - shoes.removal)
    over = (entry > _OFFSET) & (entry < _SPLIT)
    lanes.left[lane] = shoes.cards if over & (left <= shoes.reserve) else left
    lanes.offsets[lane] = np.uint32(0) if over else entry


@kernel
def _needs_engine(shoes: Shoes, lanes: State, lane: int) -> bool:
    return _has_split(lanes, lane) | ((lanes.offsets[lane] == 0) & (lanes.left[lane] < shoes.safe))


@kernel
def _swap_out(shoes: Shoes, lane: Any, pick: Any, last: Any) -> np.uint64:
    start = np.uint64(lane) * shoes.cards
    here, there = start + np.uint64(pick), start + np.uint64(last)
    card = shoes.symbols[here]
    shoes.symbols[here], shoes.symbols[there] = shoes.symbols[there], card
    return np.uint64(card)


@kernel
def _has_split(lanes: State, lane: int) -> bool:
    return lanes.offsets[lane] >= _SPLIT


@kernel
def _ended(machine: Machine, lanes: State) -> int:
    rounds = 0
    for event in range(1, len(machine.payoffs)):
        for lane in range(LANES):
            rounds += np.int64(lanes.events[event, lane])  # type: ignore[assignment]
    return rounds


@kernel
def _finish_lanes(machine: Machine, shoes: Shoes, lanes: State, rng: Stream) -> None:
    """Deal until each lane's round is over or splits."""
    for lane in range(LANES):
        while lanes.offsets[lane] != 0 and not _has_split(lanes, lane):
            lanes.picks[lane] = below(rng, lanes.left[lane])
            _deal(machine.entries, shoes, lanes, lane)
            _settle(shoes, lanes, lane)


@kernel
def _engine_round(
    engine: BlackjackEngine,
    policy: Policy,
    machine: Machine,
    shoes: Shoes,
    lanes: State,
    lane: int,
    states: Array,
    rng: Stream,
) -> float:
    """Finish a split round, or play a whole one, with the engine on the lane's cards."""
    state, cards, left = states[0], np.int64(shoes.cards), np.int64(lanes.left[lane])
    discards, floor = left, np.int64(0)  # where the discards begin; where the cards being drawn from begin
    if _has_split(lanes, lane):
        states[0] = machine.snapshots[lanes.offsets[lane] & _OFFSET]
        discards += state.dealt
    else:
        engine.start(state)
    while engine.mover(state) != NOBODY:
        if engine.mover(state) != CHANCE:
            engine.apply(state, policy.choose(engine, state, rng))
            continue
        if left == floor:
            if floor or discards == cards:
                raise InputError(OUT_OF_CARDS)
            floor, left = discards, cards
        symbol = _swap_out(shoes, lane, floor + below(rng, int(left - floor)), left - 1)
        left -= np.int64(shoes.removal)
        engine.resolve(state, machine.ranks[symbol])
    lanes.left[lane] = cards if floor or left <= np.int64(shoes.reserve) else left
    lanes.offsets[lane] = 0
    return engine.payoff(state, 0)
