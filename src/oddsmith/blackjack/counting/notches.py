"""A running count as a small whole number, so that vectors can add it and a table can give its bin.

A *notch* is the largest step of which every tag is a whole multiple: 1 for Hi-Lo, and a half for Wong Halves.
The count is kept as the number of notches above the lowest that the shoe can reach.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.systems import CountRule
from oddsmith.blackjack.simulation.dealing import Symbols
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array

FINEST_NOTCH = 100  # to a point
MOST_NOTCHES = 2**14  # from the lowest count to the highest
MOST_BINS = 2**22  # in the table

_CHANGE = np.dtype([("symbol", "i2"), ("by", "i2")], align=True)


@compiled
class Notches(NamedTuple):
    count_rule: CountRule  # with its tags by symbol, and in points
    start: int  # the count after a shuffle
    tags: Array  # [symbol]
    changes: Array  # _CHANGE, for each symbol whose tag is not that of the one before it
    bins: Array  # [cards seen, count] its count bin


def notches_of(count_rule: CountRule, symbols: Symbols) -> Notches | None:
    """None if the tags are too fine for a table."""
    by_symbol = count_rule._replace(tags=count_rule.tags[symbols.ranks])
    to_a_point = _notches_to_a_point(by_symbol.tags)
    if to_a_point is None:
        return None
    tags = np.round(by_symbol.tags * to_a_point).astype(np.int64)
    lowest = int(np.minimum(tags, 0) @ symbols.counts)
    highest = int(np.maximum(tags, 0) @ symbols.counts)
    counts = np.arange(lowest, highest + 1)
    size = int(symbols.counts.sum())
    if len(counts) >= MOST_NOTCHES or len(counts) * size > MOST_BINS:
        return None

    running, unseen = np.meshgrid(count_rule.start + counts / to_a_point, size - np.arange(size + 1))
    bins = np.zeros(running.shape, np.int64)
    by_symbol.bins(running.ravel(), unseen.ravel(), bins.ravel())

    steps = np.diff(tags, prepend=0)
    changes = np.array([(symbol, steps[symbol]) for symbol in np.flatnonzero(steps)], _CHANGE)
    return Notches(by_symbol, -lowest, tags.astype(np.int16), changes, bins.astype(np.uint8))


def _notches_to_a_point(tags: Array) -> int | None:
    for notches in range(1, FINEST_NOTCH + 1):
        if np.allclose(tags * notches, np.round(tags * notches), rtol=0, atol=1e-12):
            return notches
    return None
