"""Monte Carlo tree search with chance nodes (UCT: Kocsis and Szepesvári, 2006).

A node is a decision as its mover sees it. Each of its actions is a chance node, whose children are
whatever is seen next. Every simulation draws the hidden cards afresh, so nothing secret steers the search.

Three departures from plain UCT, each a setting or harmless without splits: equal views may share a
node; a node may pass up its best action's value instead of the payoff; and each branch is credited
with its own payoff.
"""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.errors import InputError
from oddsmith.core.kernels import compiled, kernel
from oddsmith.core.policies import any_of
from oddsmith.core.protocol import NOBODY, TOO_LONG, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, hashed, uniform
from oddsmith.core.settings import Count, Settings

MAX_SIMULATIONS = 10**9
MAX_EDGES = 20_000_000
OUTSIDE = -1  # of the tree


class SearchSettings(Settings):
    simulations: Count = Field(1000, ge=1, le=MAX_SIMULATIONS, description="for each decision")
    selection: Literal["ucb1", "epsilon"] = Field("ucb1", description="how the tree chooses what to try")
    c: float | None = Field(None, ge=0, description="UCB1's weight on exploring; by default 6, or 0.7 in a contest")
    epsilon: float = Field(0.3, ge=0, le=1, description="the chance of a random action in epsilon-greedy selection")
    rollout: str = Field("random", description="the player that finishes a round below the tree")
    backup: Literal["max", "mean"] | None = Field(
        None, description="pass up the best action's value or the payoff; by default max if the game has a table"
    )
    transpositions: bool = Field(True, description="whether equal situations share a node")

    space = (("c", "0.1..20.0"), ("backup", "max|mean"), ("transpositions", "true|false"))
    implies = (("epsilon", "selection", "epsilon"),)


@compiled
class Tree(NamedTuple):
    size: Array  # [1] nodes in use; the root is node 0
    slots: Array  # [a power of two] hash table of node numbers; 0 is empty
    nodes: Array  # [node, 5] key, its slot, the edge it was first reached by, its view, its legal actions
    totals: Array  # [node] visits
    visits: Array  # [node, action]
    values: Array  # [node, action]

    def empty(self) -> None:
        for node in range(self.size[0]):
            self.slots[self.nodes[node, 1]] = 0
        self.size[0] = 0

    def slot_of(self, key: int) -> int:
        """Where the key is, or would go."""
        mask = len(self.slots) - 1
        slot = key & mask
        while self.slots[slot] and self.nodes[self.slots[slot], 0] != key:
            slot = (slot + 1) & mask
        return slot

    def add_node(self, key: int, slot: int, edge: int, view: int, legal: int) -> int:
        node = self.size[0]
        self.size[0] += 1
        self.slots[slot], self.totals[node] = node, 0
        row = self.nodes[node]
        row[0], row[1], row[2], row[3], row[4] = key, slot, edge, view, legal
        for action in range(self.visits.shape[1]):
            self.visits[node, action] = self.values[node, action] = 0
        return node

    def best_at(self, node: int) -> int:
        best, highest = 0, -math.inf
        for action in range(self.visits.shape[1]):
            value = self.values[node, action] if self.visits[node, action] else -math.inf
            best, highest = (action if value > highest else best), max(value, highest)
        return best


@compiled
class TreeSearch(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    simulations: int
    c: float
    epsilon: float  # negative for UCB1
    max_backup: bool
    shared: bool
    seats: int
    rollout: Any
    tree: Tree
    states: Array  # [1]
    steps: Array  # [decision, 5] node, action, branch, branches opened before and after
    worth: Array  # [branch]

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        self.tree.empty()
        self.tree.add_node(0, 0, OUTSIDE, engine.view_key(state), engine.legal(state))
        for _ in range(self.simulations):
            self.states[0] = state
            engine.redraw(self.states[0], rng)
            _back_up(self, engine, self.states[0], _descend(self, engine, self.states[0], rng))
        return self.tree.best_at(0)


@kernel
def _descend(search: TreeSearch, engine: Engine, state: State, rng: Stream) -> int:
    """Select down the tree, expand one node, and roll out. Returns how many decisions were taken."""
    tree, count, node = search.tree, 0, 0
    may_expand = tree.size[0] < len(tree.nodes)
    while True:
        action = search.rollout.choose(engine, state, rng) if node == OUTSIDE else _select(search, node, rng)
        if count == len(search.steps):
            raise InputError(TOO_LONG)
        step = search.steps[count]
        step[0], step[1], step[2], step[3] = node, action, engine.branch(state), engine.branches(state)
        engine.apply(state, action)
        step[4] = engine.branches(state)
        count += 1
        engine.advance(state, rng)
        if engine.mover(state) == NOBODY:
            return count
        if search.shared or node != OUTSIDE:
            edge = OUTSIDE if node == OUTSIDE else node * tree.visits.shape[1] + action
            view, legal = engine.view_key(state), engine.legal(state)
            path = 0 if search.shared else edge + 1
            key = hashed(hashed(view) ^ legal ^ path << 32)
            slot = tree.slot_of(key)
            node = tree.slots[slot] or OUTSIDE
            if node == OUTSIDE and may_expand:
                node, may_expand = tree.add_node(key, slot, edge, view, legal), False


@kernel
def _select(search: TreeSearch, node: int, rng: Stream) -> int:
    """An untried action if there is one; else the largest Q + c·√(ln N / n), or epsilon-greedy."""
    tree, legal, untried = search.tree, search.tree.nodes[node, 4], 0
    scale = search.c * math.sqrt(math.log(tree.totals[node] + 1))
    best, highest = 0, -math.inf
    for action in range(tree.visits.shape[1]):
        if legal >> action & 1:
            visits = tree.visits[node, action]
            untried |= int(visits == 0) << action
            score = tree.values[node, action] + scale / math.sqrt(max(visits, 1.0))
            best, highest = (action if score > highest else best), max(score, highest)
    if untried or (search.epsilon > 0 and uniform(rng) < search.epsilon):
        return any_of(untried or legal, rng)
    return best


@kernel
def _back_up(search: TreeSearch, engine: Engine, state: State, count: int) -> None:
    tree, worth = search.tree, search.worth
    for branch in range(search.seats + engine.branches(state)):
        worth[branch] = engine.branch_payoff(state, branch)
    for at in range(count - 1, -1, -1):
        node, action, branch = search.steps[at, 0], search.steps[at, 1], search.steps[at, 2]
        for opened in range(search.steps[at, 3], search.steps[at, 4]):
            worth[branch] += worth[search.seats + opened]
        if node != OUTSIDE:
            tree.totals[node] += 1
            tree.visits[node, action] += 1
            # Best values improve as the tree learns, so later ones weigh more; payoffs are simply averaged.
            step = 2 / (tree.visits[node, action] + 1) if search.max_backup else 1 / tree.visits[node, action]
            tree.values[node, action] += step * (worth[branch] - tree.values[node, action])
            if search.max_backup:
                worth[branch] = tree.values[node, tree.best_at(node)]


def new_search(game: Game, settings: SearchSettings, rollout: Policy) -> TreeSearch:
    actions, shared = len(game.actions), settings.transpositions
    nodes = min(settings.simulations, 2 * game.table_size if shared and game.table_size else MAX_SIMULATIONS) + 1
    if nodes * actions > MAX_EDGES:
        raise InputError(f"This tree would be over the limit of {MAX_EDGES // actions:,} nodes. Use fewer simulations.")
    by_ucb = settings.selection == "ucb1"
    return TreeSearch(
        simulations=settings.simulations,
        c=float(0 if not by_ucb else settings.c if settings.c is not None else 0.7 if game.contest else 6),
        epsilon=-1.0 if by_ucb else float(settings.epsilon),
        max_backup=(settings.backup or ("max" if game.table_size else "mean")) == "max",
        shared=shared and game.has_views,
        seats=game.seats,
        rollout=rollout,
        tree=Tree(
            size=np.zeros(1, np.int64),
            slots=np.zeros(2 << nodes.bit_length(), np.int64),
            nodes=np.zeros((nodes, 5), np.int64),
            totals=np.zeros(nodes),
            visits=np.zeros((nodes, actions)),
            values=np.zeros((nodes, actions)),
        ),
        states=game.new_states(),
        steps=np.zeros((game.max_decisions, 5), np.int64),
        worth=np.zeros(game.seats + game.max_branches),
    )


def describe_tree(game: Game, tree: Tree, depth: int, widest: int = 4) -> list[str]:
    """The top of the last search, as indented lines. A shared node hangs where it was first reached."""
    names, edges = game.situations(), tree.nodes[: tree.size[0], 2]

    def lines(node: int, level: int) -> list[str]:
        found = []
        for action in sorted(np.flatnonzero(tree.visits[node]), key=lambda action: -tree.visits[node, action]):
            visits, value = tree.visits[node, action], tree.values[node, action]
            found.append(f"{'    ' * level}{game.actions[action]}: {value:+.4f} in {visits:,.0f} visits")
            children = np.flatnonzero((edges == node * len(game.actions) + action) & (level + 1 < depth)).tolist()
            for child in sorted(children, key=lambda child: -tree.totals[child])[:widest]:
                seen = names[tree.nodes[child, 3]].partition(":")[0] if names else f"node {child}"
                found += [f"{'    ' * level}  → {seen}", *lines(child, level + 1)]
        return found

    return lines(0, 0)
