"""Random games of a dozen states, and a plain recursion that shares no code with the judge."""

import random
from functools import cache
from typing import Any, NamedTuple

import numpy as np

import oddsmith
from oddsmith import CHANCE, NOBODY

NODES = 14
ENDINGS = 3  # the last nodes
WAYS = 3  # actions or outcomes, at each node
ACTIONS = ("a", "b", "c")
HORIZON = 150  # moves, after which a round has all but surely ended


@oddsmith.compiled
class Tiny(NamedTuple):
    movers: Any  # [node]
    masks: Any  # [node]
    targets: Any  # [node, way]
    chances: Any  # [node, way]
    payoffs: Any  # [node, seat]

    def start(self, state):
        state["node"] = 0

    def mover(self, state):
        return self.movers[state["node"]]

    def legal(self, state):
        return self.masks[state["node"]]

    def apply(self, state, action):
        state["node"] = self.targets[state["node"], action]

    def outcomes(self, state):
        chances = self.chances[state["node"]]
        return (0, chances[0]), (1, chances[1]), (2, chances[2])

    def resolve(self, state, outcome):
        state["node"] = self.targets[state["node"], outcome]

    def payoff(self, state, seat):
        return self.payoffs[state["node"], seat]

    def observe(self, state):
        return int(state["node"])

    def table_index(self, state):
        return state["node"]


class PlainTiny(Tiny):
    """Only the very class that was compiled runs as machine code."""


def random_engine(seed, seats, cycles):
    """Actions lead onward. With `cycles`, one outcome of chance may lead anywhere."""
    rng = random.Random(seed)
    inner = NODES - ENDINGS
    movers = [rng.choice([CHANCE, *range(seats)]) for _ in range(inner)] + [NOBODY] * ENDINGS
    targets = np.zeros((NODES, WAYS), np.int64)
    chances = np.zeros((NODES, WAYS))
    for node in range(inner):
        onward = range(node + 1, min(node + 6, NODES))
        targets[node] = rng.choices(onward, k=WAYS)
        if cycles and movers[node] == CHANCE:
            targets[node, 0] = rng.randrange(node + 1)
        weights = np.array([1, rng.randint(1, 4), rng.randint(0, 4)])
        chances[node] = weights / weights.sum()
    masks = [rng.randint(1, 2**WAYS - 1) for _ in range(NODES)]
    if seats == 1:
        payoffs = [[rng.uniform(-5, 5)] for _ in range(NODES)]
    else:
        payoffs = [[share, 1 - share] for share in rng.sample([0.0, 0.5, 1.0], ENDINGS) * NODES][:NODES]
    return Tiny(np.array(movers), np.array(masks), targets, chances, np.array(payoffs))


def game_of(engine, compiled):
    seats = engine.payoffs.shape[1]
    return oddsmith.Game(
        name="tiny",
        engine=engine if compiled else PlainTiny(*engine),
        state=[("node", "i8")],
        actions=ACTIONS,
        seats=seats,
        contest=seats == 2,
        table_size=NODES,
    )


def legal_at(engine, node):
    return [action for action in range(WAYS) if engine.masks[node] >> action & 1]


def best(seat):
    """A way of playing takes the node, and each legal action's value for the first seat."""
    pick = max if seat == 0 else min
    return lambda node, values: pick(values.values())


def at_random(node, values):
    return sum(values.values()) / len(values)


def by_table(table):
    return lambda node, values: values[table[node]]


def recursion(engine, *ways):
    """A function from a node to what it is worth to the first seat, when each seat plays in its way."""

    @cache
    def value(node, left=HORIZON):
        mover = engine.movers[node]
        if mover == NOBODY:
            return engine.payoffs[node, 0]
        if left == 0:
            return 0.0
        after = [value(target, left - 1) for target in engine.targets[node]]
        if mover == CHANCE:
            return engine.chances[node] @ after
        return ways[mover](node, {action: after[action] for action in legal_at(engine, node)})

    return value


def share_of(engine, way, rival):
    """In a contest, over both seats. `rival(seat)` is the way in which the other seat plays."""
    in_first = recursion(engine, way, rival(1))(0)
    in_second = 1 - recursion(engine, rival(0), way)(0)
    return (in_first + in_second) / 2
