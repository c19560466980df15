"""How often each count occurs as a round begins, and what it says of the cards that are gone.

Let p be the shares of the card values in a shoe of N cards, and t the tags less their mean. Then:

- After n cards the running count is about normal, with variance Σ p·t² · n (N − n) / (N − 1).
- For each point that it lies above its mean, the cards most likely gone are p·t / Σ p·t².
- They tell (N − 1) / (N − n) times as much as they would off a full shoe. Scaled so, they are *points*.

A side count gives a second kind of point: the aces that are gone beyond what the running count suggests.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.bins import BINS
from oddsmith.blackjack.counting.effects import Effects
from oddsmith.blackjack.counting.systems import System
from oddsmith.blackjack.decks import POINT, are_aces
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Array

DEPTHS = 40  # of the shoe, at which the count's distribution is worked out
REACH = 5  # standard deviations of a count, either way

# These are rough figures, checked against simulations of one, two and six decks.
POINTS_IN_A_HAND = 19.7  # as it ends, on average, with an ace as 11
EASING = 0.55  # of the curvature, as the shoe gets richer
CUT_CARD_PULL = 0.8  # by what share a round shortens, for each share that its cards' mean value rises


class Signals(NamedTuple):
    """What a counter keeps track of: the running count, and the aces if they are counted apart."""

    tags: Array  # [signal, value] with no mean, and nothing in common
    variances: Array  # [signal] of one card's tag
    gone: Array  # [signal, value] the cards gone for each point
    aces_per_point: float  # of the running count


class Distribution(NamedTuple):
    """A round's bet goes by one count bin, and its play by another. They differ only with a side count."""

    rounds: Array  # [bet bin, play bin] the share of all rounds
    points: Array  # [signal, bet bin, play bin] their mean points, times that share
    swing: Array  # [bet bin] the sum of the effects of removal, likewise
    advantage: Array  # [bet bin] the chart's, likewise
    magnification: float  # the points that one point of the running count makes, at a typical depth


def signals_of(game: Blackjack, system: System, shares: Array) -> Signals:
    tags = np.array(system.tags) - shares @ system.tags
    variance = float(shares @ (tags**2 + system.red_extra(game) ** 2)) or 1.0
    if not system.ace_weight:
        return Signals(tags[None], np.array([variance]), (shares * tags / variance)[None], aces_per_point=0.0)

    is_ace = np.array(are_aces(game.labels), float)
    aces_per_point = float(shares @ (is_ace * tags)) / variance
    ace_tags = is_ace - shares @ is_ace - aces_per_point * tags
    both = np.stack([tags, ace_tags])
    variances = np.array([variance, max(shares @ ace_tags**2, 1e-12)])
    return Signals(both, variances, shares * both / variances[:, None], aces_per_point)


def distribution_of(game: Blackjack, system: System, effects: Effects, signals: Signals, seats: int) -> Distribution:
    cards = game.shoe.size
    shares = effects.counts / cards
    dealt, depth_shares = _depths(game, seats)
    dealt = dealt[:, None, None]  # every array below is [depth, running count, aces seen], or spreads to that
    sample_size = dealt * (cards - dealt) / (cards - 1)
    to_points = (cards - 1) / (cards - dealt)
    # [signal] how far the cut card moves its mean. It has no hold on the first round.
    pulls = [np.where(dealt > 0, pull / to_points, 0.0) for pull in signals.tags @ _pull_of_cut_card(game, shares)]

    mean = dealt * (shares @ system.tags)
    sd = np.sqrt(signals.variances[0] * sample_size) + 1e-6
    red_tags = np.array(system.tags) + system.red_extra(game)
    running = _possible_sums(red_tags, dealt, mean, REACH * sd.max())
    chances = _normal_chances(running - mean - pulls[0], sd, axis=1)
    points = [(running - mean) * to_points]

    side_count = system.side_count(game)
    adjustment = np.zeros((1, 1, 1))
    if system.ace_weight:
        aces_due = dealt * (shares @ are_aces(game.labels)) + signals.aces_per_point * (running - mean)
        ace_sd = np.sqrt(signals.variances[1] * sample_size) + 1e-6
        reach = math.ceil(REACH * ace_sd.max())
        aces = np.round(aces_due) + np.arange(-reach, reach + 1)
        chances = chances * _normal_chances(aces - aces_due - pulls[1], ace_sd, axis=2)
        points.append((aces - aces_due) * to_points)
        adjustment = side_count.due[cards - dealt] - system.ace_weight * aces

    chances = chances * depth_shares[:, None, None]
    bet_bins = _bins(game, system, running + adjustment, cards - dealt)
    pairs = bet_bins * BINS + _bins(game, system, running, cards - dealt)

    def by_pair(values: Array | float) -> Array:
        return np.bincount(pairs.ravel(), (chances * values).ravel(), BINS * BINS).reshape(BINS, BINS)

    def by_bet_bin(values: Array) -> Array:
        return np.bincount(bet_bins.ravel(), (chances * values).ravel(), BINS)

    variances = [variance * sample_size * to_points**2 for variance in signals.variances]
    swing, advantage = _value_of_chart(effects, signals, np.broadcast_arrays(*points), variances)
    weights = depth_shares * variances[0].ravel() + 1e-300  # indices matter where the count swings
    return Distribution(
        rounds=by_pair(1.0),
        points=np.array([by_pair(one) for one in points]),
        swing=by_bet_bin(swing),
        advantage=by_bet_bin(advantage),
        magnification=float(np.average(to_points.ravel(), weights=weights)),
    )


def _value_of_chart(
    effects: Effects, signals: Signals, points: Sequence[Array], variances: Sequence[Array]
) -> tuple[Array, Array]:
    """The sum s of the effects of removal, and the advantage, given each signal's points and their variance.

    To s it adds the curvature, and a cubic term by which that eases. Each is made to average to nothing at every
    depth, because a chart wins as much at one depth as at another.
    """
    parts, matrix, overall = effects.curvature
    parts_per_point = parts @ signals.gone.T  # [part, signal]
    per_point = parts_per_point.sum(axis=0)
    s = np.tensordot(per_point, points, axes=1)
    variance_of_s = np.tensordot(per_point**2, variances, axes=1)

    bends = parts_per_point.T @ matrix @ parts_per_point  # [signal, signal]
    bend = np.einsum("ij,i...,j...->...", bends, points, points)
    mean_bend = np.tensordot(bends.diagonal(), variances, axes=1)
    easing = EASING * overall**2 * (s**3 - 3 * s * variance_of_s)
    return s, effects.chart_ev + s - (bend - mean_bend) + easing


def cards_in_a_round(game: Blackjack, seats: int) -> float:
    """On average."""
    mean_value = sum(rank.value * rank.copies for rank in game.shoe.ranks) / game.shoe.size / POINT
    return (seats + 1) * max(POINTS_IN_A_HAND / mean_value, 2)


def _depths(game: Blackjack, seats: int) -> tuple[Array, Array]:
    """[depth] the cards dealt before a round, and the share of rounds that begin there.

    One round begins at the top. The others come evenly from half a round on, until the cut card or the last round.
    """
    length = cards_in_a_round(game, seats)
    end = float(game.engine.cut) - 0.5
    if game.engine.rounds:
        end = min(end, (game.engine.rounds - 0.5) * length)
    later_rounds = max(end / length - 0.5, 0.0)
    middles = length / 2 + later_rounds * length * (np.arange(DEPTHS) + 0.5) / DEPTHS
    deepest = max(min(game.engine.cut - 1, game.shoe.size - length), 0)  # a later round is mostly dealt discards
    dealt = np.append(0, np.minimum(middles, deepest).round().astype(int))
    rounds = np.append(1.0, np.full(DEPTHS, later_rounds / DEPTHS))
    return dealt, rounds / rounds.sum()


def _pull_of_cut_card(game: Blackjack, shares: Array) -> Array:
    """[value] the extra cards gone, on average. High cards make short rounds, so more rounds follow them."""
    if game.engine.rounds:  # a fixed number of rounds favours no shoe
        return np.zeros(len(shares))
    values = np.zeros(len(shares))
    values[list(game.shoe.columns)] = [rank.value for rank in game.shoe.ranks]
    return CUT_CARD_PULL * shares * (values / (shares @ values) - 1)


def _normal_chances(gaps: Array, sd: Array, axis: int) -> Array:
    squared_z = np.minimum((gaps / sd) ** 2, 600)  # held back from underflow
    chances = np.exp(-0.5 * squared_z)
    return chances / chances.sum(axis=axis, keepdims=True)


def _bins(game: Blackjack, system: System, sums: Array, unseen: Array) -> Array:
    count_rule = system.count_rule(game)
    bins = np.zeros(sums.shape, np.int64)
    count_rule.bins(sums.ravel() + count_rule.start, np.broadcast_to(unseen, sums.shape).flatten(), bins.ravel())
    return bins


def _possible_sums(tags: Array, dealt: Array, mean: Array, reach: float) -> Array:
    """[depth, running count, 1] the sums that so many tags can make, as far as `reach` either side of the mean.

    They are all a whole number of steps from the sum in which every card had the first tag.
    """
    hundredths = np.round(100 * (tags - tags[0])).astype(int)
    step = np.gcd.reduce(hundredths) / 100 or 1
    origin = dealt * tags[0]
    steps_to_mean = np.round((mean - origin) / step)
    steps_out = math.ceil(reach / step)
    return origin + step * (steps_to_mean + np.arange(-steps_out, steps_out + 1)[:, None])
