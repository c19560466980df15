"""Listing a game: a breadth-first search from the start of a round, through every action and chance outcome."""

from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.contract.breaches import described
from oddsmith.core.errors import InputError
from oddsmith.core.judge import TooLarge
from oddsmith.core.observing import Indexer, indexer_for
from oddsmith.core.protocol import CHANCE, NOBODY, AnyEngine, Array, Engine, Game, State
from oddsmith.core.user_code.blame import blame, users_frames
from oddsmith.methods.listing.children import NEEDS_ROOM, WRONG_PROBABILITIES, after_actions, after_outcomes
from oddsmith.methods.listing.graph import Graph, Listing
from oddsmith.methods.listing.numbering import Numbering, lists_natively, numbering_for
from oddsmith.methods.listing.scouting import has_more_states_than

MOST_NODES = 40_000_000
MOST_INTERPRETED_NODES = 400_000
EDGES_A_NODE = 8  # the limit on edges, for each node of the limit on nodes
BYTES_A_NODE = 64  # likewise, of the states themselves
MOST_LATER_ROUNDS = 1000

FIRST_ROOM = 4096
GROWTH = 1.5
SCOUT_FROM = 4_000_000  # nodes, which take a few seconds

EXPANDED, KNOWN = range(2)  # the counts of nodes
GO_ON = -1  # a kernel came back only to show progress


class Limit(NamedTuple):
    """On the nodes of a listing."""

    compiled: int = MOST_NODES
    interpreted: int = MOST_INTERPRETED_NODES

    def for_game(self, game: Game) -> int:
        return self.compiled if lists_natively(game) else self.interpreted


def list_round(game: Game, limit: Limit, origin: State | None = None) -> Listing:
    """Every state of the first round, or of the rest of a round from `origin`."""
    lister = _Lister(game, limit)
    roots = game.new_states()
    if origin is None:
        game.engine.start(roots[0])
    else:
        roots[0] = origin
    lister.list_from(roots)
    return lister.finish()


def list_all_rounds(first: Listing, limit: Limit) -> Listing:
    """`start` may leave something of the last round, so that later ones have states that the first has not."""
    game = first.game
    if np.all(_next_rounds(game, first.states[first.endings]) == first.states[0]):
        return first
    lister = _Lister(game, limit)
    roots = first.states[:1]
    for _ in range(MOST_LATER_ROUNDS):
        endings = lister.list_from(roots)
        if not len(endings):
            return lister.finish()
        roots = _next_rounds(game, endings)
    raise TooLarge(f"it still has new states after {MOST_LATER_ROUNDS:,} rounds")


def _next_rounds(game: Game, endings: Array) -> Array:
    roots = game.new_states(len(endings))
    roots[:] = endings
    _start_all(game.engine, roots)
    return roots


@kernel
def _start_all(engine: Engine, states: Array) -> None:
    for at in range(len(states)):
        engine.start(states[at])


class _Lister:
    """Kernels cannot allocate, so the search comes back here whenever an array must grow."""

    def __init__(self, game: Game, limit: Limit) -> None:
        self.game = game
        self.most_nodes = limit.for_game(game)
        self.counts = np.zeros(2, np.int64)
        self.states = game.new_states(FIRST_ROOM)
        self.graph = Graph(
            movers=np.zeros(FIRST_ROOM, np.int8),
            first_edge=np.zeros(FIRST_ROOM + 1, np.int32),
            targets=np.zeros(FIRST_ROOM, np.int32),
            actions=np.zeros(FIRST_ROOM, np.int8),
            probabilities=np.zeros(FIRST_ROOM),
        )
        self.numbering = numbering_for(game, self.states)
        self.has_scouted = False

    @property
    def nodes(self) -> int:
        return int(self.counts[KNOWN])

    @property
    def edges(self) -> int:
        return int(self.graph.first_edge[self.counts[EXPANDED]])

    def list_from(self, roots: Array) -> Array:
        """Returns the states that it newly found at the end of a round."""
        before = self.nodes
        if before + len(roots) > len(self.states):
            self._resize_nodes(before + len(roots))
        self.states[before : before + len(roots)] = roots
        self.counts[KNOWN] = self.numbering.number(before, len(roots), np.zeros(len(roots), np.int32))

        at_a_time = 500_000 if lists_natively(self.game) else 5000
        with progress.task("Listing states") as reached:
            while self.counts[EXPANDED] < self.nodes:
                self._expand(at_a_time)
                reached(self.nodes)
        is_ending = self.graph.movers[before : self.nodes] == NOBODY
        return self.states[before : self.nodes][is_ending]

    def finish(self) -> Listing:
        game = self.game
        self._resize_edges(self.edges)
        self._resize_nodes(self.nodes)
        decisions = np.flatnonzero(self.graph.movers >= 0).astype(np.int32)
        endings = np.flatnonzero(self.graph.movers == NOBODY).astype(np.int32)
        legal = np.zeros(len(decisions), np.int32)
        indices = np.zeros(len(decisions), np.int64)
        payoffs = np.zeros((len(endings), game.seats))
        _describe(game.engine, indexer_for(game), self.states, (decisions, legal, indices), (endings, payoffs))
        return Listing(game, self.graph, self.states, self.numbering, decisions, legal, indices, endings, payoffs)

    def _expand(self, most: int) -> None:
        game = self.game
        chance = game.own_engine if type(game).outcomes is Game.outcomes else game
        engine = game.engine if lists_natively(game) else game.verbs
        try:
            status = _expand(engine, chance, self.numbering, self.states, self.graph, self.counts, most)
        except Exception as error:
            if isinstance(error, InputError) or not users_frames(error):
                raise
            raise blame(game.name, error, f"after the state {described(self._state_in_hand())}") from error
        self._check_size()
        if status == NEEDS_ROOM:
            self._make_room()
        elif status == WRONG_PROBABILITIES:
            game.outcomes(self._state_in_hand())  # it names a user's file and line
            raise InputError(f"The outcomes of {game.name} do not sum to 1. Make them do so.")

    def _state_in_hand(self) -> State:
        return self.states[self.counts[EXPANDED] :][:1].copy()[0]

    def _check_size(self) -> None:
        most_edges = EDGES_A_NODE * self.most_nodes
        most_bytes = BYTES_A_NODE * max(self.most_nodes, MOST_NODES // 4)
        where = "" if lists_natively(self.game) else " in plain Python, where @oddsmith.compiled allows far more"
        if self.nodes > self.most_nodes or self._scouts_find_too_many():
            raise TooLarge(f"it is too large, with over {self.most_nodes:,} states to list{where}")
        if self.edges > most_edges:
            raise TooLarge(f"it is too large, with over {most_edges:,} actions and outcomes to list{where}")
        if self.nodes * self.states[0].nbytes > most_bytes:
            raise TooLarge(f"it is too large, since its states would take over {most_bytes / 1e9:.2g} GB")

    def _scouts_find_too_many(self) -> bool:
        """They go out once, when the game has turned out to be large."""
        if self.has_scouted or self.nodes < SCOUT_FROM or not lists_natively(self.game):
            return False
        self.has_scouted = True
        frontier = self.states[self.counts[EXPANDED] - 1 : self.nodes]  # with one more, so that it is never empty
        return has_more_states_than(self.most_nodes, self.game, frontier)

    def _make_room(self) -> None:
        if len(self.states) - self.nodes <= len(self.graph.targets) - self.edges:
            self._resize_nodes(int(GROWTH * len(self.states)))
        else:
            self._resize_edges(int(GROWTH * len(self.graph.targets)))

    # Resizing in place spares a second copy. It moves the memory, so no view of these arrays may be kept.

    def _resize_nodes(self, size: int) -> None:
        self.states.resize((size, *self.states.shape[1:]), refcheck=False)
        self.graph.movers.resize(size, refcheck=False)
        self.graph.first_edge.resize(size + 1, refcheck=False)
        self.numbering = numbering_for(self.game, self.states, self.numbering)

    def _resize_edges(self, size: int) -> None:
        for array in (self.graph.targets, self.graph.actions, self.graph.probabilities):
            array.resize(size, refcheck=False)


@kernel
def _expand(
    engine: Engine, chance: AnyEngine, numbering: Numbering, states: Array, graph: Graph, counts: Array, most: int
) -> int:
    """Give edges to so many more nodes. A node's children are made after the known states, and then numbered."""
    for _ in range(most):
        node = counts[EXPANDED]
        known = counts[KNOWN]
        if node == known:
            break
        first = graph.first_edge[node]
        room = min(len(states) - known, len(graph.targets) - first)
        children = states[known : known + room]

        mover = engine.mover(states[node])
        count = 0
        if mover == CHANCE:
            count = after_outcomes(engine, chance, states[node], children, graph.probabilities[first:])
        elif mover != NOBODY:
            count = after_actions(engine, states[node], children, graph.actions[first:])
        if count < 0:
            return count

        counts[KNOWN] = numbering.number(known, count, graph.targets[first:])
        graph.movers[node] = mover
        graph.first_edge[node + 1] = first + count
        counts[EXPANDED] = node + 1
    return GO_ON


@kernel
def _describe(
    engine: Engine, indexer: Indexer, states: Array, choices: tuple[Array, Array, Array], ends: tuple[Array, Array]
) -> None:
    """Fill in the rest of a `Listing`."""
    decisions, legal, indices = choices
    for at in range(len(decisions)):
        state = states[decisions[at]]
        legal[at] = engine.legal(state)
        indices[at] = indexer.of(engine, state)
    endings, payoffs = ends
    for at in range(len(endings)):
        for seat in range(payoffs.shape[1]):
            payoffs[at, seat] = engine.payoff(states[endings[at]], seat)
