"""SARSA (Rummery and Niranjan, 1994; Sutton and Barto, section 6.4).

    Q(S, A) ← Q(S, A) + step · [Q(S', A') - Q(S, A)]

It is on-policy: a decision is credited with the action really taken at the next one, so it learns
the optimum only as exploration dies away.
"""

from typing import NamedTuple

from oddsmith.core.compiling.kernels import compiled
from oddsmith.methods.tabular.episodes import TabularLearner
from oddsmith.methods.tabular.table import ActionValues


@compiled
class ActionTaken(NamedTuple):
    unused: int = 0

    def worth(self, table: ActionValues, index: int, legal: int, action: int, target: float) -> float:
        return table.cells[index, action]["value"]


class Sarsa(TabularLearner):
    rule = ActionTaken()
