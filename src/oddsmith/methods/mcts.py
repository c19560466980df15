"""Monte Carlo tree search with chance nodes (UCT: Kocsis and Szepesvári, 2006).

Each action of a node is a chance node, whose children are whatever the next mover sees.
Every simulation draws the hidden cards afresh, so nothing secret steers the search.

Three departures from plain UCT, each a setting or harmless without splits: equal views may share a
node; a node may pass up its best action's value instead of the payoff; and each branch is credited
with its own payoff.
"""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.masks import any_of, first_of, without_first
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, uniform
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.search_tree import OUTSIDE, ROOT, Tree, key_of, new_tree
from oddsmith.methods.trail import Trail, new_trail

MAX_SIMULATIONS = 10**9
MAX_EDGES = 20_000_000
TABLED_VISITS = 1 << 14  # a logarithm would cost a quarter of a short simulation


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

    file_settings = ("rollout",)
    space = (("c", "0.1..20.0"), ("backup", "max|mean"), ("transpositions", "true|false"))
    implies = (("epsilon", "selection", "epsilon"),)


@compiled
class TreeSearch(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    simulations: int
    c: float
    scales: Array  # [N] c·√(ln(N + 1)), for the first values of N
    epsilon: float  # negative for UCB1
    max_backup: bool
    shared: bool
    rollout: Any
    tree: Tree
    trail: Trail
    states: Array  # [1]

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        self.tree.restart(engine.view_key(state), self.trail.checked_legal(engine, state))
        for _ in range(self.simulations):
            self.states[0] = state
            engine.redraw(self.states[0], rng)
            _back_up(self, engine, self.states[0], _descend(self, engine, self.states[0], rng))
        return self.tree.best_at(ROOT)[0]


@kernel
def _descend(search: TreeSearch, engine: Engine, state: State, rng: Stream) -> int:
    """Select down the tree, expand one node, and roll out. Returns how many decisions were taken."""
    tree, count, node, legal = search.tree, 0, unsigned(ROOT), signed(search.tree.nodes[ROOT]["legal"])
    may_expand = tree.size[0] < len(tree.nodes)
    while True:
        action = search.rollout.choose(engine, state, rng) if node == OUTSIDE else _select(search, node, rng)
        search.trail.take(count, engine, state, node, legal, action)
        count += 1
        engine.advance(state, rng)
        if engine.mover(state) == NOBODY:
            return count
        if search.shared or node != OUTSIDE:
            view, legal = engine.view_key(state), search.trail.checked_legal(engine, state)
            key = key_of(view, legal, 0 if search.shared else signed(node) * tree.edges.shape[1] + action)
            slot = tree.slot_of(key)
            if rarely(tree.slots[slot] == OUTSIDE and may_expand):
                tree.add_node(key, slot, view, legal, node, action)
                may_expand = False
            node = tree.slots[slot]


@kernel
def _select(search: TreeSearch, number: int, rng: Stream) -> int:
    """An untried action if there is one; else the largest Q + c·√(ln N / n), or epsilon-greedy."""
    node = search.tree.nodes[number]
    rest, visits = signed(node["legal"]), node["visits"]
    if rarely(node["untried"] != 0 or (search.epsilon > 0 and uniform(rng) < search.epsilon)):
        return any_of(signed(node["untried"]) or rest, rng)
    if rarely(visits >= len(search.scales)):
        scale = search.c * math.sqrt(math.log(visits + 1.0))
    else:
        scale = search.scales[visits]
    best, highest = 0, -math.inf
    while rest:
        action, rest = first_of(rest), without_first(rest)
        edge = search.tree.edges[number, action]
        score = edge["value"] + scale / edge["root"]
        best, highest = (action if score > highest else best), max(score, highest)
    return best


@kernel
def _back_up(search: TreeSearch, engine: Engine, state: State, count: int) -> None:
    tree, trail = search.tree, search.trail
    trail.turn_back(engine, state)
    while count:
        count -= 1
        step = trail.steps[unsigned(count)]
        worth = trail.worth_after(step)
        if step["place"] != OUTSIDE:
            node, edge = tree.nodes[step["place"]], tree.edges[step["place"], step["action"]]
            node["visits"] += 1
            node["untried"] &= ~(np.uint32(1) << step["action"])
            edge["visits"] += 1
            edge["root"] = math.sqrt(edge["visits"])
            # Best values improve as the tree learns, so later ones weigh more; payoffs are simply averaged.
            weight = 2 / (edge["visits"] + 1) if search.max_backup else 1 / edge["visits"]
            edge["value"] += weight * (worth - edge["value"])
            if search.max_backup:
                worth = tree.best_at(step["place"])[1]
        trail.ahead[step["branch"]] = worth


def new_search(game: Game, settings: SearchSettings, rollout: Policy) -> TreeSearch:
    actions, shared = len(game.actions), settings.transpositions
    nodes = min(settings.simulations, 2 * game.table_size if shared and game.table_size else MAX_SIMULATIONS) + 1
    if nodes * actions > MAX_EDGES:
        raise InputError(f"This tree would be over the limit of {MAX_EDGES // actions:,} nodes. Use fewer simulations.")
    by_ucb = settings.selection == "ucb1"
    c = float(0 if not by_ucb else settings.c if settings.c is not None else 0.7 if game.contest else 6)
    return TreeSearch(
        simulations=settings.simulations,
        c=c,
        scales=c * np.sqrt(np.log(np.arange(min(settings.simulations, TABLED_VISITS)) + 1.0)),
        epsilon=-1.0 if by_ucb else float(settings.epsilon),
        max_backup=(settings.backup or ("max" if game.table_size else "mean")) == "max",
        shared=shared and game.has_views,
        rollout=rollout,
        tree=new_tree(nodes, actions),
        trail=new_trail(game),
        states=game.new_states(),
    )
