"""When a run ends."""

import math
import time

import numpy as np

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import check_seconds, parse_count
from oddsmith.methods.genetic.evolution import Evolution

DEFAULT_GENERATIONS = 200
GENERATIONS_FOR_A_TARGET = 10_000  # if it is the only rule, since it may never be met


class StoppingRules:
    """The first that is met ends the run. None means no such rule."""

    def __init__(
        self, generations: int | None, seconds: float | None, target: float | None, stagnation: int | None
    ) -> None:
        check_seconds(seconds)
        if target is not None and not _is_finite_number(target):
            raise InputError(f"target cannot be {quoted(target)}. Give a number.")
        if generations is None and seconds is None and stagnation is None:
            generations = DEFAULT_GENERATIONS if target is None else GENERATIONS_FOR_A_TARGET

        self.generations = None if generations is None else parse_count(generations, "number of generations")
        self.stagnation = None if stagnation is None else parse_count(stagnation, "stagnation")
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds
        self.target = target

    def reason_to_stop(self, evolution: Evolution, callback_asked: bool = False) -> str | None:
        if not evolution.history:
            return None
        last = evolution.history[-1]
        reached = last.mean if evolution.noisy else last.best
        if self.target is not None and reached >= self.target:
            return "target"
        if callback_asked:
            return "callback"
        if self.generations is not None and last.generation >= self.generations:
            return "generations"
        if self.stagnation is not None and evolution.stagnant_for() >= self.stagnation:
            return "stagnation"
        if time.monotonic() >= self.deadline:
            return "seconds"
        return None


def _is_finite_number(value: object) -> bool:
    return isinstance(value, int | float | np.number) and math.isfinite(value)
