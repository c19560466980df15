"""A listing as the transitions p(s', r | s, a) of a Markov decision process.

The listing has a node for each of the game's full states, which hold what is hidden too, such as the dealer's hole
card. A *state* of the process is only what the mover sees. So behind each stands a *belief*: the nodes that it may be,
each with its probability. The belief is put through each action, and then through all the chance after it.

It is a breadth-first search, which takes all the states at one depth together, as arrays.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.judge import TooLarge
from oddsmith.core.protocol import NOBODY, Array
from oddsmith.methods.listing.chance import ChanceFollower, Spread, part_of
from oddsmith.methods.listing.graph import START, Graph, Listing

MOST_ROWS = 30_000_000
UNMET = -2  # as the state of a table index
TERMINAL = -1  # the state between rounds: terminal as a next state, and where the deal comes from

ROW = np.dtype(
    [
        ("state", "i8"),  # s, as its place in `MDP.states`; TERMINAL for the deal
        ("action", "i8"),  # a; TERMINAL for the deal
        ("probability", "f8"),  # p(s', r | s, a)
        ("next", "i8"),  # s'; TERMINAL if the round ends
        ("reward", "f8"),  # r
        ("passes", "?"),  # whether the other seat moves next
    ]
)


class _Moves(NamedTuple):
    """[move] a state with one of its actions."""

    states: Array
    actions: Array
    seats: Array


def transitions_of(listing: Listing) -> tuple[Array, Array]:
    """[transition] ROW, in order of state and action, and [state] its table index."""
    search = _Search(listing)
    deal = _Moves(np.array([TERMINAL]), np.array([TERMINAL]), np.array([0]))
    beliefs = search.add_rows(deal, Spread(np.array([0]), np.array([START], np.int32), np.array([1.0])))
    with progress.task("Listing transitions") as reached:
        while len(beliefs.nodes):
            beliefs = search.add_rows(*_take_actions(listing, beliefs))
            reached(search.states)
    return np.concatenate(search.rows), np.concatenate(search.indices)


class _Search:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.chance = ChanceFollower(listing.graph)
        self.state_of_index = np.full(listing.game.table_size, UNMET, np.int32)
        self.states = 0  # found so far
        self.indices: list[Array] = []  # of those states, by depth
        self.rows: list[Array] = []  # likewise
        self.row_count = 0

    def add_rows(self, moves: _Moves, after: Spread) -> Spread:
        """`after` is where each move leads before chance has its say. Returns the beliefs of the new states."""
        reached = self.chance.follow(after)
        ends = self.listing.graph.movers[reached.nodes] == NOBODY
        ending_rows = self._ending_rows(moves, part_of(reached, ends))
        onward_rows, beliefs = self._onward_rows(moves, part_of(reached, ~ends))

        rows = np.concatenate([ending_rows, onward_rows])
        self.rows.append(rows[np.lexsort((rows["action"], rows["state"]))])
        self.row_count += len(rows)
        _check_rows(self.row_count)
        return beliefs

    def _ending_rows(self, moves: _Moves, reached: Spread) -> Array:
        """One for each move and payoff."""
        listing = self.listing
        payoffs = listing.payoffs[np.searchsorted(listing.endings, reached.nodes), moves.seats[reached.owners]]
        _, ranks = np.unique(payoffs, return_inverse=True)
        firsts, groups = _group(reached.owners, ranks)
        rows = _new_rows(moves, reached.owners[firsts], np.bincount(groups, reached.probabilities))
        rows["next"] = TERMINAL
        rows["reward"] = payoffs[firsts]
        return rows

    def _onward_rows(self, moves: _Moves, reached: Spread) -> tuple[Array, Spread]:
        """One for each move, and each thing that the next mover may see. A state's first row gives it its belief."""
        listing = self.listing
        indices = listing.indices[np.searchsorted(listing.decisions, reached.nodes)]
        passes = listing.graph.movers[reached.nodes] != moves.seats[reached.owners]
        firsts, groups = _group(reached.owners, 2 * indices + passes)
        rows = _new_rows(moves, reached.owners[firsts], np.bincount(groups, reached.probabilities))
        rows["passes"] = passes[firsts]

        finders = self._number_new_states(indices[firsts])
        rows["next"] = self.state_of_index[indices[firsts]]
        shares = reached.probabilities / rows["probability"][groups]
        beliefs = Spread(rows["next"][groups], reached.nodes, shares)
        return rows, part_of(beliefs, np.isin(groups, finders))

    def _number_new_states(self, indices: Array) -> Array:
        """Returns the places in `indices` at which they are first met."""
        unmet = np.flatnonzero(self.state_of_index[indices] == UNMET)
        new_indices, firsts = np.unique(indices[unmet], return_index=True)
        self.state_of_index[new_indices] = self.states + np.arange(len(new_indices))
        self.states += len(new_indices)
        self.indices.append(new_indices)
        return unmet[firsts]


def _take_actions(listing: Listing, beliefs: Spread) -> tuple[_Moves, Spread]:
    graph = listing.graph
    sources, edges = _edges_from(graph, beliefs.nodes)
    before = part_of(beliefs, sources)
    actions = graph.actions[edges]
    firsts, moves = _group(before.owners, actions)
    made = _Moves(before.owners[firsts], actions[firsts], graph.movers[before.nodes[firsts]])
    after = Spread(moves, graph.targets[edges], before.probabilities)
    return made, part_of(after, np.argsort(moves, kind="stable"))


def _edges_from(graph: Graph, nodes: Array) -> tuple[Array, Array]:
    """For all their edges: the place in `nodes` of its node, and the edge."""
    counts = graph.first_edge[nodes + 1] - graph.first_edge[nodes]
    _check_rows(counts.sum())
    sources = np.repeat(np.arange(len(nodes)), counts)
    earlier = np.cumsum(counts) - counts
    return sources, graph.first_edge[nodes][sources] + np.arange(len(sources)) - earlier[sources]


def _group(major: Array, minor: Array) -> tuple[Array, Array]:
    """Of the distinct pairs, in order: the first item of each, and each item's pair."""
    pairs = major.astype(np.int64) << 32 | minor
    _, firsts, groups = np.unique(pairs, return_index=True, return_inverse=True)
    return firsts, groups


def _new_rows(moves: _Moves, made: Array, probabilities: Array) -> Array:
    rows = np.zeros(len(made), ROW)
    rows["state"] = moves.states[made]
    rows["action"] = moves.actions[made]
    rows["probability"] = probabilities
    return rows


def _check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise TooLarge(f"it is too large, with over {MOST_ROWS:,} transitions")
