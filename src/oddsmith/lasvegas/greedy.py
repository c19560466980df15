"""The rule-based player, which looks no further than its own move."""

from typing import NamedTuple

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import State
from oddsmith.core.rng import Stream
from oddsmith.lasvegas.engine import CASINOS, LasVegasEngine, note_for, untied_counts
from oddsmith.lasvegas.rolls import showing

BELOW_ANY_GAIN = -1000
NOT_ROLLED = -2000  # the gain of a face that no die shows, which must never be the highest


@compiled
class Greedy(NamedTuple):
    """Takes the face that most raises its payout were the round to end now, less a price for each of its dice."""

    price: int = 5

    def choose(self, engine: LasVegasEngine, state: State, rng: Stream) -> int:
        return any_of(self.best_faces(state), rng)

    def best_faces(self, state: State) -> int:
        """A mask."""
        highest = BELOW_ANY_GAIN
        best_faces = 0
        for face in range(CASINOS):
            own, white = showing(state.roll, face)
            dice = state.dice[face, state.turn]
            before = note_for(state, face, untied_counts(state, face, 0, 0), dice)
            after = note_for(state, face, untied_counts(state, face, own, white), dice + own)
            gain = after - before - self.price * own
            if own + white == 0:
                gain = NOT_ROLLED

            if gain > highest:
                best_faces = 0
            highest = max(highest, gain)
            if gain == highest:
                best_faces |= 1 << face
        return best_faces
