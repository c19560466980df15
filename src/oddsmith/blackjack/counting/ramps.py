"""The advantage at each count that the default ramp is chosen by.

The Kelly bet at a count is proportional to its advantage over the mean square of its payoff, and there are
two estimates of that advantage. The model's is good near a neutral count and wild at the rare extremes.
A pilot run's is unbiased but noisy. If the model's error has the SD e, it tells as much as

    m = variance of a round / e²

rounds would, so the two are pooled as if it were that many more:

    advantage = (the pilot's winnings + m · the model's advantage) / (the pilot's rounds + m)

A rising curve is then fitted through the Kelly bets, in which a count weighs as much as it occurs.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.bands import Yields, rising_fit
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.model import CountModel
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.core.protocol import Array

# These three were fitted to simulations of 70 games, of 1 to 8 decks dealt 50% to 98%, with every system.
LARGEST_SWING = 0.1  # the real advantage levels off about this far from a full shoe's
MODEL_ERROR = 0.001  # the SD of the model's error at a neutral count
MODEL_ERROR_GROWTH = 0.2  # and the share of its swing from there that adds to it

MODEL_ROUNDS = 10_000  # what the model's frequencies and variance weigh against a pilot run's
NEVER = 1e-9  # a count that is rarer does not occur


class Pilot(NamedTuple):
    """What a run won at each count, for a bet of one."""

    rounds: Array  # [count bin]
    sums: Array  # [count bin] of the rounds' payoffs
    squares: Array  # [count bin] the sum of their squares


NO_PILOT = Pilot(rounds=np.zeros(len(COUNTS)), sums=np.zeros(len(COUNTS)), squares=np.zeros(len(COUNTS)))


def expected_yields(model: CountModel, indices: list[Index], spots: Array, pilot: Pilot = NO_PILOT) -> Yields:
    """With a Kelly bet that never falls as the count gets better."""
    forecast = model.forecast_with(indices)
    rounds = pilot.rounds + MODEL_ROUNDS * forecast.frequency
    frequency = rounds / rounds.sum()
    mean_square = (pilot.squares + MODEL_ROUNDS * spots * forecast.variance) / (pilot.rounds + MODEL_ROUNDS)

    neutral = model.effects.chart_ev
    gain_of_indices = forecast.advantage - model.by_chart.advantage
    swing = model.swing + gain_of_indices  # without the curvature, which would turn it round at the extremes
    modelled = neutral + LARGEST_SWING * np.tanh(swing / LARGEST_SWING)
    error = MODEL_ERROR + MODEL_ERROR_GROWTH * np.abs(swing)
    worth_in_rounds = forecast.variance / error**2
    advantage = (pilot.sums + worth_in_rounds * spots * modelled) / (pilot.rounds + worth_in_rounds)  # of all spots

    occurs = frequency > NEVER
    squares = frequency * mean_square
    sign = 1 if model.high_counts_are_good else -1
    fitted = rising_fit((sign * advantage / mean_square)[occurs].tolist(), squares[occurs].tolist())
    kelly = sign * np.interp(COUNTS, COUNTS[occurs], fitted)
    return Yields(frequency.tolist(), (kelly * squares).tolist(), squares.tolist())
