"""A search tree in flat arrays, allocated once. A node is a decision as its mover sees it, and an edge an action."""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array, Game

NODE = np.dtype(
    [
        ("key", "i8"),
        ("view", "i8"),
        ("visits", "u4"),
        ("legal", "u4"),
        ("untried", "u4"),  # mask of the legal actions with no visit
        ("slot", "u4"),
        ("parent", "u4"),  # with `action`, the edge that it was first reached by
        ("action", "u4"),
    ],
    align=True,
)
EDGE = np.dtype([("visits", "f8"), ("value", "f8"), ("root", "f8")], align=True)  # root is √visits
OUTSIDE = 0  # node 0 stands for everything outside the tree
ROOT = 1


@compiled
class Tree(NamedTuple):
    size: Array  # [1] nodes in use
    slots: Array  # [a power of two] hash table of nodes
    nodes: Array  # [node] NODE
    edges: Array  # [node, action] EDGE

    def restart(self, view: int, legal: int) -> None:
        for node in range(self.size[0]):
            self.slots[self.nodes[node]["slot"]] = OUTSIDE
        self.size[0] = ROOT
        self.add_node(0, 0, view, legal, OUTSIDE, 0)
        self.slots[0] = OUTSIDE  # a round never comes back to the root itself

    def slot_of(self, key: int) -> int:
        """Where the key is, or would go."""
        mask = len(self.slots) - 1
        slot = key >> 32 & mask
        while self.slots[slot] != OUTSIDE and self.nodes[self.slots[slot]]["key"] != key:
            slot = (slot + 1) & mask
        return slot

    def add_node(self, key: int, slot: int, view: int, legal: int, parent: int, action: int) -> None:
        self.slots[slot] = number = self.size[0]
        self.size[0] += 1
        node = self.nodes[number]
        node["key"], node["slot"], node["view"], node["visits"] = key, slot, view, 0
        node["legal"], node["untried"], node["parent"], node["action"] = legal, legal, parent, action
        for edge in self.edges[number]:
            edge["visits"] = edge["value"] = 0

    def best_at(self, node: int) -> tuple[int, float]:
        """The best of the actions tried, and its value."""
        tried, best, highest = signed(self.nodes[node]["legal"] ^ self.nodes[node]["untried"]), 0, -math.inf
        while tried:
            action, tried = first_of(tried), without_first(tried)
            value = self.edges[node, action]["value"]
            best, highest = (action if value > highest else best), max(value, highest)
        return best, highest


@kernel
def key_of(view: int, legal: int, path: int) -> int:
    """63 bits, by multiplying with large odd numbers (Knuth, volume 3, section 6.4)."""
    where = np.uint64(path << 32 | legal)
    spread = np.uint64(view) * np.uint64(0x9E3779B97F4A7C15) + where * unsigned(0xBF58476D1CE4E5B9)
    return signed(spread >> np.uint64(1))


def new_tree(nodes: int, actions: int) -> Tree:
    slots = np.zeros(2 << nodes.bit_length(), np.uint32)
    return Tree(np.zeros(1, np.int64), slots, np.zeros(ROOT + nodes, NODE), np.zeros((ROOT + nodes, actions), EDGE))


def describe_tree(game: Game, tree: Tree, depth: int, widest: int = 4) -> list[str]:
    """The top of the last search, as indented lines. A shared node hangs where it was first reached."""
    names, nodes = game.situations(), tree.nodes[: tree.size[0]]

    def lines(node: int, level: int) -> list[str]:
        found, indent, visits, values = [], "    " * level, tree.edges[node]["visits"], tree.edges[node]["value"]
        for action in sorted(np.flatnonzero(visits), key=lambda action: -visits[action]):
            found.append(f"{indent}{game.actions[action]}: {values[action]:+.4f} in {visits[action]:,.0f} visits")
            children = np.flatnonzero((nodes["parent"] == node) & (nodes["action"] == action) & (level + 1 < depth))
            for child in sorted(children.tolist(), key=lambda child: -int(nodes["visits"][child]))[:widest]:
                seen = names[nodes["view"][child]].partition(":")[0] if names else f"node {child - ROOT}"
                found += [f"{indent}  → {seen}", *lines(child, level + 1)]
        return found

    return lines(ROOT, 0)
