"""Every-visit Monte Carlo control (Sutton and Barto, sections 5.3 and 5.4).

    Q(S, A) ← Q(S, A) + step · [G - Q(S, A)]

G is what the rest of the round really paid: no estimate leans on another. The book's Monte Carlo ES
is `monte-carlo:exploring_starts=true,epsilon=0,harmonic=1`, except that the first state comes from the deal.
"""

from typing import NamedTuple

from oddsmith.core.compiling.kernels import compiled
from oddsmith.methods.tabular.episodes import TabularLearner
from oddsmith.methods.tabular.table import ActionValues


@compiled
class ActualReturn(NamedTuple):
    unused: int = 0

    def worth(self, table: ActionValues, index: int, legal: int, action: int, target: float) -> float:
        return target


class MonteCarlo(TabularLearner):
    rule = ActualReturn()
