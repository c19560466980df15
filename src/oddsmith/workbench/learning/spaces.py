"""The values that `tune` may try, and Hyperopt's suggestions among them."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oddsmith.core.errors import InputError, quoted
from oddsmith.workbench.results.tuning import SettingValue

_NUMBER = r"(-?\d{1,12}(?:\.\d{1,12})?(?:e-?\d{1,2})?)"
RANDOM_TRIALS = 8  # before the history is used


class Range(NamedTuple):
    """Of whole numbers, if its ends are."""

    low: float
    high: float

    @property
    def is_logarithmic(self) -> bool:
        return self.low > 0 and self.high / self.low >= 10


Choices = list[str]
Space = dict[str, Range | Choices]
History = Sequence[tuple[Mapping[str, SettingValue], float | None]]  # settings and their score, or None if they failed


def parse_space(space: Mapping[str, str]) -> Space:
    """From ranges `a..b` and choices `a|b`."""
    return {key: _parse_values(key, str(text)) for key, text in space.items()}


def _parse_values(key: str, text: str) -> Range | Choices:
    if match := re.fullmatch(rf"{_NUMBER}\s*\.\.\s*{_NUMBER}", text.strip(), re.ASCII):
        whole = all(re.fullmatch(r"-?\d+", end) for end in match.groups())
        low, high = (int(end) if whole else float(end) for end in match.groups())
        if low < high:
            return Range(low, high)
    elif "|" in text:
        return [choice.strip() for choice in text.split("|")]
    raise InputError(f"Cannot search {key}={quoted(text)}. Give a rising range like 0.1..10, or choices like a|b.")


def suggest(space: Space, earlier: History, seed: int) -> dict[str, SettingValue]:
    """The next settings to try, by the tree of Parzen estimators (Bergstra et al., 2011).

    The same history and seed give the same answer.
    """
    from hyperopt import JOB_STATE_DONE, STATUS_OK, Domain, tpe
    from hyperopt.fmin import generate_trials_to_calculate

    trials = generate_trials_to_calculate([_as_point(space, settings) for settings, _ in earlier])
    worst = min((score for _, score in earlier if score is not None), default=0.0)
    for trial, (_, score) in zip(trials._dynamic_trials, earlier, strict=True):
        loss = 1 - worst if score is None else -score  # a failure counts as worse than the worst
        trial.update(state=JOB_STATE_DONE, result={"status": STATUS_OK, "loss": loss})
    trials.refresh()
    domain = Domain(lambda _: 0, {key: _prior(key, values) for key, values in space.items()})
    (found,) = tpe.suggest([len(earlier)], domain, trials, seed, n_startup_jobs=RANDOM_TRIALS)
    return {key: _as_setting(space[key], drawn) for key, (drawn,) in sorted(found["misc"]["vals"].items())}


def _prior(key: str, values: Range | Choices) -> object:
    from hyperopt import hp

    if not isinstance(values, Range):
        return hp.choice(key, values)
    if values.is_logarithmic:
        return hp.loguniform(key, math.log(values.low), math.log(values.high))
    return hp.uniform(key, values.low, values.high)


def _as_point(space: Space, settings: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
    """Hyperopt knows a choice by its place in the list."""
    point = {}
    for key, values in space.items():
        point[key] = settings[key] if isinstance(values, Range) else values.index(str(settings[key]))
    return point


def _as_setting(values: Range | Choices, drawn: float) -> SettingValue:
    if not isinstance(values, Range):
        return values[int(drawn)]
    if isinstance(values.low, int):
        return round(drawn)
    rounded = float(f"{drawn:.3g}")
    return min(max(rounded, values.low), values.high)
