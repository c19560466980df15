"""Ratings from the wins at mixed tables, on the scale of Elo's.

Each player has a strength s, and a seat wins with the chance exp(s) / Σ exp(s) over its table, which is Luce's choice
rule. The ratings are the strengths that make the wins likeliest. Unlike a win rate, they allow for who else was there.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.core.intervals import Z95
from oddsmith.core.protocol import Array

MEAN_RATING = 1500
POINTS = 400 / math.log(10)  # for a unit of strength, so that 400 points are ten times the chance
PRIOR_SPREAD = 3.0  # of strengths; it keeps that of a player who never won finite
MOST_STEPS = 100


class Ratings(NamedTuple):
    ratings: Array  # [player]
    ci95: Array  # [player] of its distance from the mean


def rate_players(seats: Array, wins: Array) -> Ratings:
    """Both are [line-up, player]: the seats that it had in each game, and the games that it won in all."""
    players = seats.shape[1]
    strengths = np.zeros(players)
    for _ in range(MOST_STEPS):  # Newton's method
        surprises, information = _fit_of(strengths, seats, wins)
        slope = surprises.sum(axis=0) - strengths / PRIOR_SPREAD**2
        step = np.linalg.solve(information, slope)
        strengths += step / max(1, abs(step).max())  # a long step may overshoot
        if abs(step).max() < 1e-10:
            break

    # The first variance holds if the rule does. The second is how much line-ups really differ, if there are many.
    from_mean = np.eye(players) - 1 / players
    inverse = from_mean @ np.linalg.inv(information)
    by_rule = np.diag(inverse @ from_mean)
    by_line_ups = ((surprises @ inverse.T) ** 2).sum(axis=0)
    variances = np.maximum(by_rule, by_line_ups)
    return Ratings(MEAN_RATING + POINTS * strengths, Z95 * POINTS * np.sqrt(variances))


def _fit_of(strengths: Array, seats: Array, wins: Array) -> tuple[Array, Array]:
    """[line-up, player] wins beyond those expected, and [player, player] how sharply the likelihood bends."""
    weights = seats * np.exp(strengths)
    chances = weights / weights.sum(axis=1, keepdims=True)
    expected = chances * wins.sum(axis=1, keepdims=True)
    information = np.diag(expected.sum(axis=0) + 1 / PRIOR_SPREAD**2) - expected.T @ chances
    return wins - expected, information
