"""Q-learning (Watkins, 1989; Sutton and Barto, section 6.5).

    Q(S, A) ← Q(S, A) + step · [max over a of Q(S', a) - Q(S, A)]

It is off-policy: a decision is credited with the best action at the next one, whatever was tried there.
"""

import math
from typing import NamedTuple

from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import first_of, without_first
from oddsmith.methods.tabular.episodes import TabularLearner
from oddsmith.methods.tabular.table import ActionValues


@compiled
class BestNextAction(NamedTuple):
    unused: int = 0

    def worth(self, table: ActionValues, index: int, legal: int, action: int, target: float) -> float:
        best, others = -math.inf, signed(legal)
        while others:
            best, others = max(best, table.cells[index, first_of(others)]["value"]), without_first(others)
        return best


class QLearning(TabularLearner):
    rule = BestNextAction()
