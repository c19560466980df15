"""Choosing the bet for each count.

The linear model is good near a neutral count and wild at the rare extremes, and a pilot run is unbiased but noisy.
So each count's advantage is a mean of the two, weighted by how far each can be trusted there. A rising curve
is then fitted through those, in which a count weighs as much as it occurs.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.betting import Stakes, best_ramp
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.model import CountModel
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.core.protocol import Array
from oddsmith.core.stats import rising_fit

# These three were fitted to simulations of 70 games, of 1 to 8 decks dealt 50% to 98%, with every system.
LARGEST_SWING = 0.1  # the real advantage levels off about this far from a full shoe's
MODEL_ERROR = 0.001  # the SD of the model's error at a neutral count
MODEL_ERROR_GROWTH = 0.2  # and the share of its swing from there that adds to it

MODEL_ROUNDS = 10_000  # what the model's frequencies and variance weigh against a pilot run's
NEVER = 1e-9  # a count that is rarer does not occur


class Pilot(NamedTuple):
    """[count bin] of each: the rounds played, and the sums of their payoffs and of the squares, for a bet of one."""

    rounds: Array
    sums: Array
    squares: Array


NO_PILOT = Pilot(*np.zeros((3, len(COUNTS))))


def choose_ramp(
    stakes: Stakes, model: CountModel, indices: list[Index], spots: Array, pilot: Pilot = NO_PILOT
) -> Array:
    """[count bin] the bets with the highest SCORE. They never fall as the count gets better."""
    rounds = pilot.rounds + MODEL_ROUNDS * model.frequency
    frequency = rounds / rounds.sum()
    squares = (pilot.squares + MODEL_ROUNDS * spots * model.variance) / (pilot.rounds + MODEL_ROUNDS)
    advantage = _advantage(model, indices, spots, pilot)

    # The best bet is proportional to advantage over mean square, so that is what must rise.
    occurs = frequency > NEVER
    sign = 1 if model.high_counts_are_good else -1
    fitted = sign * rising_fit(sign * (advantage / squares)[occurs], (frequency * squares)[occurs])
    appeal = np.interp(COUNTS, COUNTS[occurs], fitted)
    return best_ramp(stakes, frequency, appeal * squares, squares)


def _advantage(model: CountModel, indices: list[Index], spots: Array, pilot: Pilot) -> Array:
    neutral = model.effects.chart_ev
    swing = model.advantage_with(indices) - neutral
    modelled = neutral + LARGEST_SWING * np.tanh(swing / LARGEST_SWING)
    error = MODEL_ERROR + MODEL_ERROR_GROWTH * np.abs(swing)
    worth_in_rounds = model.variance / error**2
    return (pilot.sums + worth_in_rounds * spots * modelled) / (pilot.rounds + worth_in_rounds)
