"""The tuned learners and the search, against twins that read like the textbook. They must agree to the last digit."""

import math
from collections import defaultdict

import pytest

from oddsmith.blackjack.positions import deal_position
from oddsmith.core.masks import any_of
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream
from oddsmith.workbench.players.searchers import evidence
from tests.support import load_game, load_method, load_player


def decisions(game, state, rng):
    """Yields at each, with every card sampled and resolved alone."""
    while (mover := game.engine.mover(state)) != NOBODY:
        if mover == CHANCE:
            game.engine.resolve(state, game.engine.sample(state, rng))
        else:
            yield game.engine.table_index(state), game.legal_actions(state)


def take(game, state, action):
    """The branch that it was taken on, and those that it opened."""
    branch, before = game.engine.branch(state), game.engine.branches(state)
    game.engine.apply(state, action)
    return branch, range(1 + before, 1 + game.engine.branches(state))


def payoffs(game, state):
    return [game.engine.branch_payoff(state, branch) for branch in range(1 + game.engine.branches(state))]


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "monte-carlo"])
def test_tabular_learners(method):
    game, rng = load_game("2D LS").off_the_top, stream(1)
    state, q, visits = game.new_states()[0], defaultdict(float), defaultdict(int)
    for _ in range(3000):
        game.engine.start(state)
        steps = []
        for s, legal in decisions(game, state, rng):
            a = max(legal, key=lambda a, s=s: q[s, a] + 12 / math.sqrt(visits[s, a]) if visits[s, a] else math.inf)
            steps.append((s, legal, a, *take(game, state, a)))
        ahead = payoffs(game, state)
        for s, legal, a, branch, opened in reversed(steps):
            target = sum((ahead[new] for new in opened), ahead[branch])
            visits[s, a] += 1
            q[s, a] += 2 / (visits[s, a] + 1) * (target - q[s, a])
            ahead[branch] = {"q-learning": max(q[s, b] for b in legal), "sarsa": q[s, a], "monte-carlo": target}[method]

    loaded = load_method(method, game)
    learner = loaded.learner_class(game, loaded.settings, 1)
    learner.learn(3000)
    assert {cell: learner.table.cells["value"][cell] for cell in q} == q


@pytest.mark.parametrize("plain", [False, True], ids=["shared nodes and max backups", "plain UCT"])
def test_tree_search(plain):
    game, rng, n = load_game("lab"), stream(2), 1500
    start = deal_position(game, game.new_states(), game.shoe.parse("8 8"), game.shoe.find("6"), stream(1)).states
    root = defaultdict(lambda: [0, 0.0])  # action: visits and value
    nodes = {}
    for _ in range(n):
        state, steps, may_expand = start.copy()[0], [], True
        game.engine.redraw(state, rng)
        for view, legal in decisions(game, state, rng):
            key = (view, *[(id(steps[-1][0]), steps[-1][1])] * plain) if steps else None
            if steps and key not in nodes and may_expand and not (plain and steps[-1][0] is None):
                nodes[key], may_expand = defaultdict(lambda: [0, 0.0]), False
            node = nodes.get(key) if steps else root
            if untried := [a for a in legal if a not in (node or ())]:
                action = any_of(sum(1 << a for a in untried), rng)
            else:
                scale = 6 * math.sqrt(math.log(sum(visits for visits, _ in node.values()) + 1))
                action = max(legal, key=lambda a, node=node, scale=scale: node[a][1] + scale / math.sqrt(node[a][0]))
            steps.append((node, action, *take(game, state, action)))
        ahead = payoffs(game, state)
        for node, action, branch, opened in reversed(steps):
            ahead[branch] = sum((ahead[new] for new in opened), ahead[branch])
            if node is not None:
                edge = node[action]
                edge[0] += 1
                edge[1] += (1 / edge[0] if plain else 2 / (edge[0] + 1)) * (ahead[branch] - edge[1])
                ahead[branch] = ahead[branch] if plain else max(value for _, value in node.values())

    search = load_player(f"mcts:simulations={n}" + ",transpositions=false,backup=mean" * plain, game).make()
    search.choose(game.engine, start[0], stream(2))
    values, visits = evidence(search)
    assert {action: [visits[action], values[action]] for action in root} == root
