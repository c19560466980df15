"""The compiled learners and the search, against twins in plain Python. They must agree to the last digit."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from oddsmith.blackjack.positions import deal_position
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream
from oddsmith.workbench.players.searchers import evidence
from tests.support import load_game, load_method, load_player


class Step(NamedTuple):
    where: object  # a table index, or a node; None outside the tree
    legal: list[int]
    action: int
    branch: int  # that the action was taken on
    opened: range  # the branches that it opened


def decisions(game, state, rng):
    """Yields the table index and the legal actions at each, with every card sampled and resolved alone."""
    while (mover := game.engine.mover(state)) != NOBODY:
        if mover == CHANCE:
            game.engine.resolve(state, game.engine.sample(state, rng))
        else:
            yield game.engine.table_index(state), game.legal_actions(state)


def take(game, state, where, legal, action):
    branch = game.engine.branch(state)
    opened_before = game.engine.branches(state)
    game.engine.apply(state, action)
    opened = range(game.seats + opened_before, game.seats + game.engine.branches(state))
    return Step(where, legal, action, branch, opened)


def payoffs(game, state):
    return [game.engine.branch_payoff(state, branch) for branch in range(game.seats + game.engine.branches(state))]


def value_after(step, value_ahead):
    value = value_ahead[step.branch]
    for branch in step.opened:
        value += value_ahead[branch]
    return value


def tabular_twin(method, game, rounds, rng):
    """Q by state and action."""
    state = game.new_states()[0]
    Q = defaultdict(float)
    N = defaultdict(int)

    def with_bonus(s, a):
        return Q[s, a] + 12 / math.sqrt(N[s, a]) if N[s, a] else math.inf

    for _ in range(rounds):
        game.engine.start(state)
        steps = []
        for s, legal in decisions(game, state, rng):
            scores = {a: with_bonus(s, a) for a in legal}
            steps.append(take(game, state, s, legal, max(scores, key=scores.get)))

        value_ahead = payoffs(game, state)
        for step in reversed(steps):
            s, a = step.where, step.action
            target = value_after(step, value_ahead)
            N[s, a] += 1
            Q[s, a] += 2 / (N[s, a] + 1) * (target - Q[s, a])
            if method == "q-learning":
                value_ahead[step.branch] = max(Q[s, other] for other in step.legal)
            elif method == "sarsa":
                value_ahead[step.branch] = Q[s, a]
            else:
                value_ahead[step.branch] = target
    return Q


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "monte-carlo"])
def test_tabular_learners(method):
    game = load_game("2D LS").off_the_top
    expected = tabular_twin(method, game, 3000, stream(1))

    loaded = load_method(method, game)
    learner = loaded.trainer_class(game, loaded.settings, 1)
    learner.learn(3000)
    Q = learner.arrays()["value"]
    assert {cell: Q[cell] for cell in expected} == expected


@dataclass
class Edge:
    visits: int = 0
    value: float = 0.0


class Node:
    def __init__(self):
        self.edges = defaultdict(Edge)  # by action, for those tried

    def select(self, legal, rng):
        untried = [action for action in legal if action not in self.edges]
        if untried:
            return random_action(untried, rng)
        visits = sum(edge.visits for edge in self.edges.values())
        scale = 6 * math.sqrt(math.log(visits + 1))
        return max(legal, key=lambda action: self.edges[action].value + scale / math.sqrt(self.edges[action].visits))


def random_action(actions, rng):
    return any_of(sum(1 << action for action in actions), rng)


class SearchTwin:
    """Plain UCT, or else with shared nodes and max backups."""

    def __init__(self, game, plain):
        self.game = game
        self.plain = plain
        self.root = Node()
        self.nodes = {}

    def iterate(self, state, rng):
        self.game.engine.redraw(state, rng)
        steps = []
        may_expand = True
        for view, legal in decisions(self.game, state, rng):
            if steps:
                key = (view, steps[-1].where, steps[-1].action) if self.plain else view
                if may_expand and key not in self.nodes:
                    self.nodes[key] = Node()
                    may_expand = False
                node = self.nodes.get(key)
            else:
                node = self.root
            action = node.select(legal, rng) if node else random_action(legal, rng)
            steps.append(take(self.game, state, node, legal, action))
        self.back_up(steps, payoffs(self.game, state))

    def back_up(self, steps, value_ahead):
        for step in reversed(steps):
            value = value_after(step, value_ahead)
            node = step.where
            if node:
                edge = node.edges[step.action]
                edge.visits += 1
                alpha = 1 / edge.visits if self.plain else 2 / (edge.visits + 1)
                edge.value += alpha * (value - edge.value)
                if not self.plain:
                    value = max(tried.value for tried in node.edges.values())
            value_ahead[step.branch] = value


@pytest.mark.parametrize("plain", [False, True], ids=["shared nodes and max backups", "plain UCT"])
def test_tree_search(plain):
    game = load_game("lab")
    simulations = 1500
    start = deal_position(game, game.new_states(), game.shoe.parse("8 8"), game.shoe.find("6"), stream(1)).states
    twin = SearchTwin(game, plain)
    rng = stream(2)
    for _ in range(simulations):
        twin.iterate(start.copy()[0], rng)

    settings = ",transpositions=false,backup=mean" if plain else ""
    search = load_player(f"mcts:simulations={simulations}{settings}", game).make()
    search.choose(game.engine, start[0], stream(2))
    values, visits = evidence(search)
    assert {action: Edge(visits[action], values[action]) for action in twin.root.edges} == twin.root.edges
