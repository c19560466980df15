"""A listed game under best play, and what can then be asked about a fixed player."""

from dataclasses import dataclass

import numpy as np

from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.contract.breaches import TOLERANCE, described
from oddsmith.core.judge import CannotSolve
from oddsmith.core.protocol import Array
from oddsmith.methods.listing.components import Components, can_stall, components_of
from oddsmith.methods.listing.graph import AT_BEST, START, Graph, Listing
from oddsmith.methods.listing.values import Values, scale_of, solve_values
from oddsmith.methods.listing.visits import count_visits

AGREE = 1e-9  # values this close, beside the largest payoff, are taken to be equal


@dataclass(frozen=True, eq=False)
class Solved:
    listing: Listing
    components: Components
    best: Values
    can_stall: bool

    @property
    def optimum(self) -> float:
        """For the first seat."""
        return float(self.best.values[START])

    def plays(self, seat: int, own: Array | int, others: Array | int) -> Array:
        """[node] how each seat plays. `own` and `others` are by decision, or one way for all."""
        listing = self.listing
        plays = np.zeros(listing.nodes, np.int8)
        plays[listing.decisions] = np.where(listing.graph.movers[listing.decisions] == seat, own, others)
        return plays

    def best_actions(self) -> Array:
        """[decision]"""
        return self.best.choices[self.listing.decisions]

    def action_values(self, nodes: Array) -> Array:
        """[place in `nodes`, action] for the mover, or not a number where the action is illegal."""
        values = np.full((len(nodes), len(self.listing.game.actions)), np.nan)
        _fill_action_values(self.listing.graph, self.best.values, nodes, values)
        return values

    def visits(self, plays: Array) -> Array:
        """[node] the mean number in a round."""
        listing = self.listing
        trapped = np.zeros(listing.nodes, bool)
        if self.can_stall:
            chance_to_end = solve_values(listing, self.components, plays, np.ones(len(listing.endings)), endless=0)
            trapped = chance_to_end.values == 0
        return count_visits(listing.graph, self.components, plays, trapped)

    def share_against_best_response(self, seat: int, own: Array) -> float:
        """In a contest. A round that never ends is lost by the seat."""
        plays = self.plays(seat, own, AT_BEST)
        first_seats = solve_values(self.listing, self.components, plays, self.listing.payoffs[:, 0], endless=seat)
        share = float(first_seats.values[START])
        return share if seat == 0 else 1 - share


@kernel
def _fill_action_values(graph: Graph, best: Array, nodes: Array, values: Array) -> None:
    for at, node in enumerate(nodes):
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            values[at, graph.actions[edge]] = graph.action_value(best, node, edge)


def solve(listing: Listing) -> Solved:
    _check_payoffs(listing)
    components = components_of(listing.graph)
    stalls = can_stall(listing.graph, components)
    plays = np.full(listing.nodes, AT_BEST, np.int8)
    payoffs = listing.payoffs[:, 0]

    below_all = payoffs.min() - scale_of(payoffs)
    best = solve_values(listing, components, plays, payoffs, endless=below_all)
    if stalls and listing.game.seats == 1:
        _refuse_endless(listing, best.values < below_all + AGREE * best.scale, "no play ends the round")
    elif stalls:
        # Each seat's choices must come from a start that is bad for that seat.
        from_above = solve_values(listing, components, plays, payoffs, endless=payoffs.max() + 1)
        _refuse_endless(listing, from_above.values - best.values > AGREE, "best play may never end the round")
        second_moves = listing.graph.movers == 1
        best.choices[second_moves] = from_above.choices[second_moves]
    return Solved(listing, components, best, stalls)


def _check_payoffs(listing: Listing) -> None:
    if not len(listing.endings):
        raise CannotSolve("no play ever ends a round")
    if listing.game.seats == 2:
        totals = listing.payoffs.sum(axis=1)
        for ending in np.flatnonzero(np.abs(totals - 1) > TOLERANCE)[:1]:
            state = described(listing.states[listing.endings[ending]])
            raise CannotSolve(f"the seats' shares of the win add up to {totals[ending]:g}, not 1, in the state {state}")


def _refuse_endless(listing: Listing, is_endless: Array, what: str) -> None:
    if is_endless.any():
        raise CannotSolve(f"{what} from the state {described(listing.states[is_endless.argmax()])}")
