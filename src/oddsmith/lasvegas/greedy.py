"""The rule-based player."""

from typing import NamedTuple

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import State
from oddsmith.core.rng import Stream
from oddsmith.lasvegas.engine import CASINOS, LasVegasEngine, note_for, showing, untied


@compiled
class Greedy(NamedTuple):
    """Takes the face that most raises its payout were the round to end now, less a price for each of its dice."""

    price: int = 5

    def choose(self, engine: LasVegasEngine, state: State, rng: Stream) -> int:
        seat, best, highest = state.turn, 0, -1000
        for face in range(CASINOS):
            own, white = showing(state.roll, face)
            there = state.dice[face, seat]
            before = note_for(state, face, untied(state, face, seat, 0, 0), there)
            after = note_for(state, face, untied(state, face, seat, own, white), there + own)
            gain = after - before - self.price * own if own + white else -2000
            best, highest = 1 << face if gain > highest else best | (gain == highest) << face, max(gain, highest)
        return any_of(best, rng)
