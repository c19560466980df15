"""Chance for the iterations of a search, spread more evenly than independent draws would be.

Thirteen cards drawn at random seldom hold one of each rank, and a mean over them is noisy for that reason alone.
Here the k-th iteration that begins with an action is given, for its d-th chance event, the number

    u = shift[d] + k · step[d]   (modulo 1)

The steps are irrational, so these numbers fill 0 to 1 evenly for each event, and for several events together. That is
a Kronecker sequence, one kind of quasi-Monte Carlo. The shifts are drawn for each search, so any one iteration is still
an exact sample of the game. All actions share the sequence, and are compared on the same luck.

The game knows nothing of this. It draws from a stream as always, and the stream is set so that it gives u next.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import rarely, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import CHANCE, Array, Engine, State
from oddsmith.core.rng import Stream, fill, steer

# The golden ratio spreads best. Square roots of different primes do not fall into step with it or with each other.
_IRRATIONALS = [(1 + math.sqrt(5)) / 2, *map(math.sqrt, (2, 3, 7, 11, 13, 19, 29))]
STEPS = np.array([int(number % 1 * 2**64) for number in _IRRATIONALS], np.uint64)  # [event] in units of 2⁻⁶⁴
EVENTS = len(STEPS)  # later ones are left to chance


@compiled
class EvenLuck(NamedTuple):
    is_on: bool  # if not, every draw is independent
    shifts: Array  # [event]
    numbers: Array  # [event] u, in this iteration
    k: Array  # [1] that `numbers` are for
    events: Array  # [1] steered so far in this iteration
    stream: Stream

    def new_search(self, rng: Stream) -> None:
        if self.is_on:
            fill(rng, self.shifts)

    def new_iteration(self, engine: Engine, state: State, k: int, rng: Stream) -> None:
        """Its first event is to deal again whatever the mover cannot see."""
        if not self.is_on:
            engine.redraw(state, rng)
            return
        _set_numbers(self, int(k))
        self.events[0] = 0
        _steer_to_next_event(self)
        engine.redraw(state, self.stream)
        _steer_to_next_event(self)

    def advance(self, engine: Engine, state: State, rng: Stream) -> None:
        """Chance moves until a seat is to move or the round is over."""
        if not self.is_on:
            engine.advance(state, rng)
            return
        while engine.mover(state) == CHANCE:
            outcome = engine.sample(state, self.stream)
            _steer_to_next_event(self)  # early, so that the next draw need not wait for it
            engine.resolve(state, outcome)


def new_even_luck(is_on: bool) -> EvenLuck:
    return EvenLuck(
        is_on=is_on,
        shifts=np.zeros(EVENTS, np.uint64),
        numbers=np.zeros(EVENTS, np.uint64),
        k=np.zeros(1, np.int64),
        events=np.zeros(1, np.int64),
        stream=np.zeros(1, np.uint64),
    )


@kernel
def _set_numbers(luck: EvenLuck, k: int) -> None:
    """Overflow is the "modulo 1"."""
    if rarely(k != luck.k[0] + 1):
        for event in range(EVENTS):
            luck.numbers[event] = luck.shifts[event] + unsigned(k) * STEPS[event]
    else:  # the same sum, but the processor can go ahead with it while the action is still being chosen
        for event in range(EVENTS):
            luck.numbers[event] += STEPS[event]
    luck.k[0] = k


@kernel
def _steer_to_next_event(luck: EvenLuck) -> None:
    event = luck.events[0]
    if rarely(event == EVENTS):
        return
    steer(luck.stream, luck.numbers[unsigned(event)])
    luck.events[0] = event + 1
