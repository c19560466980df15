"""Calling the user's fitness function, and checking what it returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Executor
from oddsmith.core.protocol import Array


@dataclass(frozen=True)
class Fitness:
    function: Callable[..., object]
    batched: bool  # it takes the whole population, and not one individual
    noisy: bool  # it also takes a seed for its samples
    executor: Executor

    def scores(self, individuals: Array, seed: int, generation: int) -> Array:
        """One for each row of labels. `generation` is named in errors."""
        culprit = f"In generation {generation}, the fitness function"
        try:
            returned = self._call(individuals, seed)
        except Exception as error:
            raise InputError(f"{culprit} raised {type(error).__name__}: {error}") from error
        try:
            scores = np.array(returned, float)
        except (ValueError, TypeError):
            raise InputError(f"{culprit} returned {quoted(returned)}. Return numbers.") from None

        shape = (len(individuals),)
        if scores.shape != shape:
            fix = "Return one score a row, or set batched=False." if self.batched else "Return one number."
            raise InputError(f"{culprit} returned the shape {scores.shape}, not {shape}. {fix}")
        is_finite = np.isfinite(scores)
        if not is_finite.all():
            row = np.flatnonzero(~is_finite)[0]
            value = "NaN" if np.isnan(scores[row]) else "infinity"
            individual = quoted(individuals[row].tolist())
            raise InputError(f"{culprit} returned {value} for {individual}. Return finite numbers.")
        return scores

    def _call(self, individuals: Array, seed: int) -> object:
        def call(labels: Array) -> object:
            return self.function(labels, seed) if self.noisy else self.function(labels)

        if self.batched:
            return call(individuals)
        return list(self.executor.map(call, individuals))
