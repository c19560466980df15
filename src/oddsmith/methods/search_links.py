"""What `mcts` needs to keep an action's value up to date with the nodes that it led to.

An action's value is the mean, over its visits, of the value V of the node that followed. But V improves as the search
goes on, and a plain mean would keep what was thought of that node at the time:

    hit, then 17:  -0.9  -0.7  -0.4       a plain mean counts -2.0 for these three visits
                   -0.4  -0.4  -0.4       and with V as it is now they count -1.2

So each pair of an edge and a node that it led to has a *link*, with the number of those visits and the V that they are
counted at. When the link is taken again, all of them are counted afresh.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

LINK = np.dtype([("key", "i8"), ("visits", "f8"), ("value", "f8")], align=True)
NO_LINK = 0  # the key in an empty slot
MOST_LINKS = 2**20

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # it spreads a key's bits


@compiled
class Links(NamedTuple):
    slots: Array  # [a power of two] LINK, a hash table
    used: Array  # [link] its slot
    size: Array  # [1] links so far

    def restart(self) -> None:
        for link in range(self.size[0]):
            self.slots[self.used[link]]["key"] = NO_LINK
        self.size[0] = 0

    def revision(self, edge: int, child: int, value: float) -> float:
        """Note a visit to a child that is now worth `value`. Returns by how much its earlier visits' sum changes."""
        key = edge << 32 | child
        wrap = len(self.slots) - 1
        slot = signed(unsigned(key) * _MULTIPLIER >> unsigned(40)) & wrap
        while self.slots[unsigned(slot)]["key"] not in (key, NO_LINK):
            slot = (slot + 1) & wrap

        link = self.slots[unsigned(slot)]
        if rarely(link["key"] == NO_LINK):
            if self.size[0] == len(self.used):  # with no room, the visit keeps the value that it has now
                return 0.0
            self.used[self.size[0]] = slot
            self.size[0] += 1
            link["key"] = key
            link["visits"] = 0

        change = link["visits"] * (value - link["value"])
        link["visits"] += 1
        link["value"] = value
        return change


def new_links(wanted: int) -> Links:
    room = min(wanted, MOST_LINKS)
    slots = 2 ** (room.bit_length() + 1)  # over twice the links, so that an empty slot is never far
    return Links(np.zeros(slots, LINK), np.zeros(room, np.uint32), np.zeros(1, np.int64))
