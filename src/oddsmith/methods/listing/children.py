"""The states that come straight after one: its *children*. Each kernel writes them into room that it is given."""

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.contract.breaches import TOLERANCE
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import AnyEngine, Array, Engine, State

ROUNDING = 1e-12  # probabilities whose sum is nearer to 1 are left as they are
NEEDS_ROOM, WRONG_PROBABILITIES = -2, -3  # in place of a count


@kernel
def after_actions(engine: Engine, state: State, children: Array, actions: Array) -> int:
    """Returns how many children there are, or why they could not be made."""
    count = 0
    remaining = engine.legal(state)
    while remaining:
        if count == len(children):
            return NEEDS_ROOM
        action = first_of(remaining)
        remaining = without_first(remaining)
        children[count] = state
        engine.apply(children[count], action)
        actions[count] = action
        count += 1
    return count


@kernel
def after_outcomes(engine: Engine, chance: AnyEngine, state: State, children: Array, probabilities: Array) -> int:
    """Likewise. An outcome that cannot happen gets no child."""
    count = 0
    total = 0.0
    for outcome, probability in chance.outcomes(state):
        if not probability >= 0:
            return WRONG_PROBABILITIES
        if probability > 0:
            if count == len(children):
                return NEEDS_ROOM
            children[count] = state
            engine.resolve(children[count], outcome)
            probabilities[count] = probability
            total += probability
            count += 1
    if not abs(total - 1) <= TOLERANCE:
        return WRONG_PROBABILITIES
    if abs(total - 1) > ROUNDING:  # as with three times 0.333333, which round a cycle would leak away
        for at in range(count):
            probabilities[at] /= total
    return count
