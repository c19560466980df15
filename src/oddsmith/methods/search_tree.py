"""The tree that `mcts` grows, in flat arrays that are allocated once.

A *node* is a decision, as its mover sees it. An *edge* is one action of a node, and holds that action's statistics.
Chance moves between one decision and the next, so an edge leads to many nodes: one for each *view* that the next
mover may have. Edges therefore hold no links to their children. A node is found by its key, in a hash table.

The key is made of the view and the legal actions, and in a plain tree of the edge that led there too. Without the
edge, all the paths to one view share one node. Such paths are called transpositions.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array, Game

NODE = np.dtype(
    [
        ("key", "i8"),
        ("view", "i8"),  # what the mover sees, as the game numbers it
        ("visits", "u4"),  # N(s)
        ("legal", "u4"),  # mask of the legal actions
        ("untried", "u4"),  # mask of the legal actions with no visit
        ("slot", "u4"),  # its place in the hash table
        ("parent", "u4"),  # the node that it was first reached from
        ("parent_action", "u4"),  # and the action that was taken there
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("visits", "f8"),  # N(s, a)
        ("value", "f8"),  # Q(s, a)
        ("sqrt_visits", "f8"),  # √N(s, a), kept so that selection takes no square root
    ],
    align=True,
)
NO_NODE = 0  # stands for a decision that is not in the tree, and for an empty slot
ROOT = 1

# Multiplying by a large odd number spreads a key's bits (Knuth, The Art of Computer Programming, volume 3, 6.4).
_VIEW_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_REST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)


@compiled
class Tree(NamedTuple):
    transpositions: bool  # whether all paths to a view share one node
    size: Array  # [1] the number of the next node to be added
    nodes: Array  # [node] NODE
    edges: Array  # [node, action] EDGE
    slots: Array  # [a power of two] the hash table: a node in each slot, or NO_NODE

    def restart(self, view: int, legal: int) -> None:
        """Forget the last search, and begin with only a root."""
        for node in range(self.size[0]):
            self.slots[self.nodes[node]["slot"]] = NO_NODE
        self.size[0] = ROOT
        self.add_node(view, legal, unsigned(NO_NODE), signed(0))
        self.slots[self.nodes[ROOT]["slot"]] = NO_NODE  # the root's statistics are for the first decision alone

    def find_node(self, view: int, legal: int, parent: int, action: int) -> int:
        """The node of a decision that followed `action` at `parent`, or NO_NODE."""
        key = self.key_of(view, legal, parent, action)
        return self.slots[self.slot_of(key)]

    def add_node(self, view: int, legal: int, parent: int, action: int) -> int:
        """Add the node that `find_node` did not find, with no action tried, and return it."""
        node = unsigned(self.size[0])
        self.size[0] += 1
        key = self.key_of(view, legal, parent, action)
        slot = self.slot_of(key)
        self.slots[slot] = node

        record = self.nodes[node]
        record["key"] = key
        record["view"] = view
        record["visits"] = 0
        record["legal"] = legal
        record["untried"] = legal
        record["slot"] = slot
        record["parent"] = parent
        record["parent_action"] = action
        for edge in self.edges[node]:
            edge["visits"] = 0
            edge["value"] = 0
        return node

    def best_action(self, node: int) -> tuple[int, float]:
        """Of the actions tried at a node, the one with the largest Q, and that Q."""
        record = self.nodes[node]
        tried = signed(record["legal"] & ~record["untried"])
        best = 0
        highest = -math.inf
        while tried:
            action = first_of(tried)
            tried = without_first(tried)
            value = self.edges[node, action]["value"]
            if value > highest:
                best = action
                highest = value
        return best, highest

    def key_of(self, view: int, legal: int, parent: int, action: int) -> int:
        """A hash of 63 bits. Decisions with equal keys are taken to be the same."""
        edge = 0 if self.transpositions else signed(parent) * self.edges.shape[1] + action
        edge_and_legal = edge << 32 | legal
        spread = unsigned(view) * _VIEW_MULTIPLIER + unsigned(edge_and_legal) * _REST_MULTIPLIER
        return signed(spread >> unsigned(1))

    def slot_of(self, key: int) -> int:
        """The slot that holds the key's node, or else the empty one where it would go, by linear probing."""
        wrap = len(self.slots) - 1  # for a power of two, `& wrap` is a quick `% len(self.slots)`
        slot = (key >> 32) & wrap  # the high bits are the better mixed
        while True:
            node = self.slots[unsigned(slot)]
            if node == NO_NODE or self.nodes[node]["key"] == key:
                return unsigned(slot)
            slot = (slot + 1) & wrap


def new_tree(nodes: int, actions: int, transpositions: bool) -> Tree:
    slots = 2 ** (nodes.bit_length() + 1)  # over twice the nodes, so that an empty slot is never far
    return Tree(
        transpositions=transpositions,
        size=np.zeros(1, np.int64),
        nodes=np.zeros(ROOT + nodes, NODE),
        edges=np.zeros((ROOT + nodes, actions), EDGE),
        slots=np.zeros(slots, np.uint32),
    )


def describe_tree(game: Game, tree: Tree, depth: int, widest: int = 4) -> list[str]:
    """The top of the last search, as indented lines. A shared node hangs where it was first reached."""
    situations = game.situations()

    def name_of(node: int) -> str:
        if not situations:
            return f"node {node - ROOT}"
        situation = situations[tree.nodes[node]["view"]]
        return situation.partition(":")[0]  # the legal actions follow the colon

    def describe_node(node: int, level: int) -> list[str]:
        indent = "    " * level
        lines = []
        for action in _actions_by_visits(tree, node):
            edge = tree.edges[node, action]
            lines.append(f"{indent}{game.actions[action]}: {edge['value']:+.4f} in {edge['visits']:,.0f} visits")
            if level + 1 < depth:
                for child in _children_by_visits(tree, node, action)[:widest]:
                    lines.append(f"{indent}  → {name_of(child)}")
                    lines += describe_node(child, level + 1)
        return lines

    return describe_node(ROOT, 0)


def _actions_by_visits(tree: Tree, node: int) -> list[int]:
    """The actions tried at a node, the most visited first."""
    visits = tree.edges[node]["visits"]
    tried = np.flatnonzero(visits).tolist()
    return sorted(tried, key=lambda action: visits[action], reverse=True)


def _children_by_visits(tree: Tree, node: int, action: int) -> list[int]:
    """The nodes first reached by an edge, the most visited first."""
    nodes = tree.nodes[: tree.size[0]]
    is_child = (nodes["parent"] == node) & (nodes["parent_action"] == action)
    children = np.flatnonzero(is_child).tolist()
    return sorted(children, key=lambda child: nodes["visits"][child], reverse=True)
