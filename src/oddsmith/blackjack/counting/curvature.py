"""How a chart's value bends as a shoe gets richer: each further small card that leaves helps less.

The effects of removal are split into two *parts*, the aces' and the rest's, since systems differ most in how they
count the ace. With s the sums of those parts over the cards that are gone, the chart is worth

    its value with a full shoe + s₁ + s₂ − sᵀ · matrix · s

The solver measures that matrix on a large shoe, which is tilted each way along either part and along both.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import are_aces
from oddsmith.blackjack.exact.solver import Solver
from oddsmith.blackjack.exact.strategies import exact_value
from oddsmith.blackjack.exact.weights import WeightedHands
from oddsmith.blackjack.game import blackjack
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array

LARGE_SHOE = 1200  # cards: so many can be tilted finely
TILT = 0.15  # the RMS change in each value's share, which is about a true count of 5


class Curvature(NamedTuple):
    parts: Array  # [part, value]
    matrix: Array  # [part, part]
    overall: float  # along both parts at once, for each (s₁ + s₂)²


def curvature_of(whole: Solver, on_chart: Array) -> Curvature:
    """`on_chart[value]` are the effects of removal on the full shoe's chart."""
    game = whole.game
    shares = whole.weighted.counts / game.shoe.size
    parts = _aces_and_rest(game.labels, shares, on_chart - shares @ on_chart)
    size = float(np.sqrt(shares @ parts.sum(axis=0) ** 2))
    if not size:
        return Curvature(parts, np.zeros((2, 2)), 0.0)

    copies = np.array([rank.copies for rank in game.shoe.ranks]) * max(LARGE_SHOE // game.shoe.size, 1)
    tilts = np.clip(TILT * parts / size, -0.45, 0.45)[:, list(game.shoe.columns)]  # [part, rank]
    aces_removed, rest_removed = np.round(copies * tilts).astype(int)
    try:
        level = _chart_value(whole, copies)
        ace_swing, ace_bend = _swing_and_bend(whole, copies, aces_removed, level)
        rest_swing, rest_bend = _swing_and_bend(whole, copies, rest_removed, level)
        swing, bend = _swing_and_bend(whole, copies, aces_removed + rest_removed, level)
    except InputError:  # with so many small cards, an odd deck may make too many hands
        return Curvature(parts, np.zeros((2, 2)), 0.0)

    shared_bend = (bend - ace_bend - rest_bend) / 2
    bends = np.array([[ace_bend, shared_bend], [shared_bend, rest_bend]])
    swings = np.outer([ace_swing, rest_swing], [ace_swing, rest_swing])
    matrix = np.divide(bends, swings, out=np.zeros((2, 2)), where=swings != 0)
    return Curvature(parts, matrix, bend / swing**2 if swing else 0.0)


def _aces_and_rest(labels: tuple[str, ...], shares: Array, effects: Array) -> Array:
    """[part, value]. The first tells only aces from other cards, and the second has nothing in common with it."""
    is_ace = np.array(are_aces(labels), float)
    centred = is_ace - shares @ is_ace
    variance = shares @ centred**2
    aces = centred * (shares @ (centred * effects)) / variance if variance else 0 * centred
    return np.stack([aces, effects - aces])


def _swing_and_bend(whole: Solver, copies: Array, removed: Array, level: float) -> tuple[float, float]:
    """What removing `removed[rank]` adds to the chart's value: the part that is linear, and what the rest takes off."""
    rich = _chart_value(whole, copies - removed)
    poor = _chart_value(whole, copies + removed)
    return (rich - poor) / 2, level - (rich + poor) / 2


def _chart_value(whole: Solver, copies: Array) -> float:
    game = blackjack(whole.game.rules, whole.game.shoe.with_copies(copies.tolist()))
    return exact_value(WeightedHands(game), whole.basic)
