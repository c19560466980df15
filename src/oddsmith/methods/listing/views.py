"""Whether what a mover is shown settles what its actions are worth.

The solver tells states apart by all their fields. If two look the same to the mover and still differ in their action
values, then best play would go by something hidden.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.contract.breaches import described
from oddsmith.core.judge import CannotSolve
from oddsmith.core.observing import has_observe, situation_name
from oddsmith.core.protocol import Array
from oddsmith.methods.listing.graph import Graph
from oddsmith.methods.listing.solution import AGREE, Solved

MOST_OBSERVED = 20_000  # states, in Python. They are the earliest, and secrets are dealt early


class Views(NamedTuple):
    """The decisions, grouped by table index if that settles their values, and else each by itself."""

    by_table: bool
    firsts: Array  # [view] its first decision
    of_decision: Array  # [decision] its view


def views_of(solved: Solved) -> Views:
    """It refuses a game that hides something that matters."""
    listing = solved.listing
    game = listing.game
    everyone = np.arange(len(listing.decisions), dtype=np.int32)
    suspects = everyone
    if game.table_size:
        _, firsts, of_decision = np.unique(listing.indices, return_index=True, return_inverse=True)
        differs = _differ(solved, everyone, firsts[of_decision])
        if not differs.any():
            return Views(True, firsts, of_decision.astype(np.int32))
        suspects = everyone[np.isin(of_decision, of_decision[differs])]

    sees_whole_state = not has_observe(game) and not (game.table_size and game.markov)
    if not sees_whole_state:
        _check_nothing_hidden(solved, suspects[:MOST_OBSERVED])
    return Views(False, everyone, everyone)


def _check_nothing_hidden(solved: Solved, decisions: Array) -> None:
    listing = solved.listing
    game = listing.game
    states = listing.states[listing.decisions[decisions]]
    first_with_view: dict[Hashable, int] = {}
    look_alikes = []
    for decision, state in zip(decisions.tolist(), states, strict=True):
        seat = listing.graph.movers[listing.decisions[decision]]
        observed = situation_name(game, state) if has_observe(game) else ""
        view = (seat, listing.legal[decision], listing.indices[decision], observed)
        look_alikes.append(first_with_view.setdefault(view, decision))

    for at in np.flatnonzero(_differ(solved, decisions, np.array(look_alikes, np.int64)))[:1]:
        one = described(listing.states[listing.decisions[look_alikes[at]]])
        shown_by = "observe" if has_observe(game) else "table_index"
        fix = "" if has_observe(game) else " (if the table is only coarse, declare markov=False)"
        raise CannotSolve(
            f"it hides information, since {shown_by} shows the same in the states {one} and {described(states[at])}, "
            f"where the odds differ{fix}"
        )


def _differ(solved: Solved, decisions: Array, others: Array) -> Array:
    """For each pair of decisions, whether they have other legal actions, or other values for them."""
    listing = solved.listing
    differs = listing.legal[decisions] != listing.legal[others]
    nodes = listing.decisions
    _compare(listing.graph, solved.best.values, nodes[decisions], nodes[others], AGREE * solved.best.scale, differs)
    return differs


@kernel
def _compare(graph: Graph, values: Array, nodes: Array, others: Array, tolerance: float, differs: Array) -> None:
    for at in range(len(nodes)):
        if differs[at]:
            continue
        first = graph.first_edge[nodes[at]]
        others_first = graph.first_edge[others[at]]
        for step in range(graph.first_edge[nodes[at] + 1] - first):
            one = graph.action_value(values, nodes[at], first + step)
            other = graph.action_value(values, others[at], others_first + step)
            if abs(one - other) > tolerance:
                differs[at] = True
