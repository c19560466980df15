"""A split under a fixed strategy, as a short sum of one-hand values.

Cards are exchangeable, so what the other hands draw matters to a hand only through their second
cards, which decide how many hands there are. "That card was not split again" is one minus "it was",
and multiplying those out leaves terms in which `j` more pair cards are simply gone from the shoe.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.core.protocol import Array


class SplitTerms(NamedTuple):
    """Each is [added by a split, j, up]: how many hands to count with `j` more pair cards gone."""

    open: Array  # hands that got their second card while another split was allowed
    last: Array  # hands that got it after the last split


@lru_cache(maxsize=64)
def split_terms(hands: int, chances: tuple[float, ...]) -> SplitTerms:
    """`chances[up]` is the chance that a pair is split again when it may be."""
    depth, resplit = 2 * hands - 3, np.array(chances)
    terms = SplitTerms(*np.zeros((2, 2, depth, len(resplit))))
    waiting: list[tuple[int, tuple[bool, ...]]] = [(2, ())]  # hands so far; which finished ones were open
    while waiting:
        count, finished = waiting.pop()
        if len(finished) < count:
            waiting.append((count, (*finished, count < hands)))
            if count < hands:
                waiting.append((count + 1, finished))
            continue
        for place, was_open in enumerate(finished):
            polynomial = np.zeros((depth, len(resplit)))
            polynomial[count - 2] = resplit ** (count - 2)
            for _ in range(sum(finished) - was_open):
                polynomial[1:] -= resplit * polynomial[:-1]
            (terms.open if was_open else terms.last)[int(place > 0)] += polynomial
    return terms
