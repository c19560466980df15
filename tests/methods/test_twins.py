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

    def select(self, legal, c, rng):
        untried = [action for action in legal if action not in self.edges]
        if untried:
            return random_action(untried, rng)
        visits = sum(edge.visits for edge in self.edges.values())
        scale = c * math.sqrt(math.log(visits + 1))
        return max(legal, key=lambda action: self.edges[action].value + scale / math.sqrt(self.edges[action].visits))


def random_action(actions, rng):
    return any_of(sum(1 << action for action in actions), rng)


class SearchTwin:
    """Plain UCT with the backup `mean`, or else with shared nodes."""

    def __init__(self, game, backup):
        self.game = game
        self.plain = backup == "mean"
        self.c_below_root = 6
        self.root = Node()
        self.nodes = {}

    def iterate(self, state, rng):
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
            c = self.c_below_root if steps else 6
            action = node.select(legal, c, rng) if node else random_action(legal, rng)
            if not steps:
                self.game.engine.redraw(state, rng)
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


class ExpectedTwin(SearchTwin):
    """An action's value is added up from nothing at each visit, with the latest value that it saw of each node."""

    def __init__(self, game):
        super().__init__(game, "expected")
        self.c_below_root = 6 * 0.3
        self.followed = defaultdict(list)  # by node and action: nodes, and the payoffs of branches that met none
        self.last_seen = {}  # by node, action and the node that followed

    def back_up(self, steps, value_ahead):
        node_ahead = [None] * len(value_ahead)
        for step in reversed(steps):
            node = step.where
            value = value_after(step, value_ahead)
            if node:
                followed = self.followed[node, step.action]
                for branch in (step.branch, *step.opened):
                    followed.append(node_ahead[branch] or value_ahead[branch])
                    self.last_seen[node, step.action, followed[-1]] = value_ahead[branch]
                edge = node.edges[step.action]
                edge.visits += 1
                edge.value = sum(self.last_seen[node, step.action, after] for after in followed) / edge.visits
                value = max(tried.value for tried in node.edges.values())
            value_ahead[step.branch] = value
            node_ahead[step.branch] = node


def search_both_ways(make_twin, simulations, settings):
    game = load_game("lab")
    start = deal_position(game, game.new_states(), game.shoe.parse("8 8"), game.shoe.find("6"), stream(1)).states
    twin = make_twin(game)
    rng = stream(2)
    for _ in range(simulations):
        twin.iterate(start.copy()[0], rng)

    search = load_player(f"mcts:simulations={simulations},{settings}", game).make()
    search.choose(game.engine, start[0], stream(2))
    values, visits = evidence(search)
    return {action: Edge(visits[action], values[action]) for action in twin.root.edges}, twin.root.edges


@pytest.mark.parametrize("backup, others", [("max", ""), ("mean", ",transpositions=false")])
def test_tree_search(backup, others):
    ours, twins = search_both_ways(lambda game: SearchTwin(game, backup), 1500, f"backup={backup}{others}")
    assert ours == twins


def test_tree_search_with_expected_backups():
    """The two add in different orders, so the last digits differ."""
    ours, twins = search_both_ways(ExpectedTwin, 400, "chance=random")
    for action, edge in twins.items():
        assert (ours[action].visits, ours[action].value) == (edge.visits, pytest.approx(edge.value))
