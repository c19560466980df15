"""The fast simulator, for one seat with a fixed strategy.

Several shoes are played in lock step through the fused table of `machine`, one card each in turn.
No branch depends on a card, and the processor overlaps the lanes' table look-ups. Cards are drawn
by a Fisher-Yates step as they are needed, so a shuffle only resets the count of cards left.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk
from oddsmith.core.kernels import compiled, kernel
from oddsmith.core.protocol import CHANCE, NOBODY, Array, Policy
from oddsmith.core.rng import HALF, LOW_HALF, STRIDE, Stream, below, mix, stream
from oddsmith.core.stats import Tally
from oddsmith.games.blackjack.engine import OUT_OF_CARDS, BlackjackEngine
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.machine import EVENT_SHIFT, GOES_ON, SPLITS, Machine, build_machine
from oddsmith.games.blackjack.shoes import cards_to_finish

LANES = 16
SWEEPS = 64  # cards to each lane between refills of the random numbers
FEWEST_CARDS = 3  # in a round
CHUNK_ROUNDS = 1 << 21

_SHIFT, _OFFSET = np.uint64(EVENT_SHIFT), np.uint64((1 << EVENT_SHIFT) - 1)
_ONE = np.uint64(1)


@compiled
class Lanes(NamedTuple):
    removal: np.uint64
    reserve: np.uint64  # a round that ends with no more cards than this left is followed by a shuffle
    safe: np.uint64  # with fewer left the shoe may run out mid-round, which only the engine can handle
    shoes: Array  # [lane, card] symbols; the first `left` are undealt
    left: Array  # [lane]
    offsets: Array  # [lane] in the machine
    randoms: Array  # [SWEEPS * LANES] 32 bits each
    events: Array  # [event, lane] how often each happened
    slow: Array  # the payoffs of rounds that the engine finished
    states: Array  # one engine state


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
        lanes = Lanes(
            removal=np.uint64(self.engine.removal),
            reserve=np.uint64(reserve),
            safe=np.uint64(self.safe if self.safe > reserve + 1 else 0),
            shoes=np.tile(machine.shoe, (LANES, 1)),
            left=np.full(LANES, cards, np.uint64),
            offsets=np.zeros(LANES, np.uint64),
            randoms=np.empty(SWEEPS * LANES, np.uint32),
            events=np.zeros((SPLITS + 1, LANES), np.uint32),
            slow=np.empty(chunk.size),
            states=self.states.copy(),
        )
        rng = stream(self.seed, chunk.number)
        engine = self.engine._replace(removal=0)  # the lanes keep the shoe
        slow = _play(engine, self.policy, machine, lanes, lanes.randoms.view(np.uint64), rng, chunk.size)
        fast = lanes.events[1 : len(machine.payoffs)].sum(axis=1)
        return [Tally.of(machine.payoffs[1:], fast) + Tally.of(lanes.slow[:slow])]


@kernel
def _play(
    engine: BlackjackEngine, policy: Policy, machine: Machine, lanes: Lanes, randoms: Array, rng: Stream, rounds: int
) -> int:
    """Returns how many rounds the engine finished. Every round begun is finished, so none is favoured."""
    fast = slow = 0
    step = steps = SWEEPS * LANES
    tail = False
    while fast + slow < rounds:
        if step == steps and not tail:
            fast = lanes.events[1 : len(machine.payoffs)].sum()
            tail = fast + slow + LANES * (SWEEPS + 1 + np.int64(lanes.safe)) > rounds
            if tail:
                fast += _finish_lanes(machine, lanes, rng)
                continue
            for at in range(len(randoms)):
                randoms[at] = mix(rng[0] + np.uint64(at + 1) * STRIDE)
            rng[0] += np.uint64(len(randoms)) * STRIDE
            step = 0
        if tail:  # first the splits that the lanes stopped at, then whole rounds on one shoe
            lane = lanes.offsets.argmax()
        else:
            step = _sweep(machine.entries, lanes, rng, step)
            lane = (step - 1) % LANES
        while fast + slow < rounds and (_has_split(lanes, lane) or _runs_low(lanes, lane) or tail):
            lanes.slow[slow] = _engine_round(engine, policy, machine, lanes, lane, rng)
            slow += 1
            if tail:
                break
    return slow


@kernel
def _sweep(entries: Array, lanes: Lanes, rng: Stream, first: int) -> int:
    """Deal to the lanes in turn until one needs the engine. Returns the next step."""
    for step in range(np.uint64(first), np.uint64(SWEEPS * LANES)):
        lane = np.uint64(step) % np.uint64(LANES)
        left = lanes.left[lane]
        product = np.uint64(lanes.randoms[step]) * left
        pick = product >> HALF
        if (product & LOW_HALF) < left and (product & LOW_HALF) < (LOW_HALF + _ONE) % left:
            pick = np.uint64(below(rng, left))  # these bits would favour some cards
        if _advance(entries, lanes, lane, pick):
            return np.int64(step) + 1  # type: ignore[return-value]
    return SWEEPS * LANES


@kernel
def _advance(entries: Array, lanes: Lanes, lane: int, pick: np.uint64) -> bool:
    """Deal one card. Returns whether the lane now needs the engine."""
    left = lanes.left[lane]
    entry = np.uint64(entries[lanes.offsets[lane] + _swap_out(lanes.shoes, lane, pick, left - _ONE)])
    event, left = entry >> _SHIFT, left - lanes.removal
    lanes.events[event, lane] += 1
    split = event == np.uint64(SPLITS)
    over = (event != np.uint64(GOES_ON)) & ~split
    left = np.uint64(lanes.shoes.shape[1]) if over & (left <= lanes.reserve) else left
    lanes.left[lane], lanes.offsets[lane] = left, entry & _OFFSET
    if split | (left < lanes.safe):
        lanes.offsets[lane] = entry if split else entry & _OFFSET
        return split | over
    return False


@kernel
def _swap_out(shoes: Array, lane: int, pick: int, last: int) -> np.uint64:
    card = shoes[lane, pick]
    shoes[lane, pick], shoes[lane, last] = shoes[lane, last], card
    return np.uint64(card)


@kernel
def _has_split(lanes: Lanes, lane: int) -> bool:
    return lanes.offsets[lane] > _OFFSET


@kernel
def _runs_low(lanes: Lanes, lane: int) -> bool:
    return lanes.offsets[lane] == 0 and lanes.left[lane] < lanes.safe


@kernel
def _finish_lanes(machine: Machine, lanes: Lanes, rng: Stream) -> int:
    """Deal until each lane's round is over or splits. Returns how many ended."""
    ended = 0
    for lane in range(LANES):
        while lanes.offsets[lane] != 0 and not _has_split(lanes, lane):
            _advance(machine.entries, lanes, lane, np.uint64(below(rng, lanes.left[lane])))  # type: ignore[arg-type]
            ended += lanes.offsets[lane] == 0
    return ended


@kernel
def _engine_round(
    engine: BlackjackEngine, policy: Policy, machine: Machine, lanes: Lanes, lane: int, rng: Stream
) -> float:
    """Finish a split round, or play a whole one, with the engine on the lane's cards."""
    state, cards = lanes.states[0], lanes.shoes.shape[1]
    left, removal = np.int64(lanes.left[lane]), np.int64(lanes.removal)
    discards, floor = left, 0  # where the discards begin; where the cards being drawn from begin
    if _has_split(lanes, lane):
        lanes.states[0] = machine.snapshots[lanes.offsets[lane] & _OFFSET]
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
        symbol = _swap_out(lanes.shoes, lane, floor + below(rng, left - floor), left - 1)
        left -= removal
        engine.resolve(state, machine.ranks[symbol])
    lanes.left[lane] = cards if floor or left <= np.int64(lanes.reserve) else left
    lanes.offsets[lane] = 0
    return engine.payoff(state, 0)
