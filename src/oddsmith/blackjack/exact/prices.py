"""The table of payoffs, arranged so that the dealer's sums are taken as seldom as can be.

Those sums find the value of standing for one table `pay[rule hand, dealer's result]` at a time. Where one wager's
table is a multiple of another's, as a classic double's is, one sum serves for both. The tables that are left are
called *profiles*. Nothing is assumed about which they are: a rule that breaks the proportion just makes one more.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.rulebook.choices import DOUBLE
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL, DRAWS
from oddsmith.blackjack.rulebook.hands import BUST
from oddsmith.blackjack.tables import Tables
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array


@compiled
class Prices(NamedTuple):
    profiles: Array  # [profile, rule hand, dealer's result]
    profile: Array  # [wager]
    scale: Array  # [wager] its payoffs over its profile's, when the dealer has no natural
    natural: Array  # [wager, rule hand, up] when the dealer has one; 0 if a peek would have found it
    bust: Array  # [wager] when the dealer has no natural
    surrender: Array  # [wager] likewise
    gave_up: Array  # [wager] the rule hand that a surrender leaves
    doubled: Array  # [wager, rule hand] the wager after a double


@lru_cache(maxsize=8)
def prices_of(tables: Tables) -> Prices:
    without_natural = tables.pay.copy()
    without_natural[..., DEALER_NATURAL] = 0
    profiles: list[Array] = []
    found = [_profile_and_scale(pay, profiles) for pay in without_natural]
    wagers = np.arange(len(tables.wagers))
    return Prices(
        profiles=np.array(profiles),
        profile=np.array([profile for profile, _ in found], np.uint32),
        scale=np.array([scale for _, scale in found]),
        natural=tables.pay[..., DEALER_NATURAL, None] * np.where(tables.peeks, 0.0, 1.0),
        bust=tables.pay[wagers, BUST, DRAWS],
        surrender=tables.pay[wagers, tables.gave_up, DRAWS],
        gave_up=tables.gave_up,
        doubled=tables.wager_after[:, DOUBLE].copy(),
    )


def _profile_and_scale(pay: Array, profiles: list[Array]) -> tuple[int, float]:
    """If `pay` is a multiple of none of the profiles, it is added to them."""
    for number, profile in enumerate(profiles):
        largest = np.abs(profile).argmax()
        scale = pay.flat[largest] / (profile.flat[largest] or 1.0)
        if np.array_equal(pay, scale * profile):
            return number, scale
    profiles.append(pay)
    return len(profiles) - 1, 1.0
