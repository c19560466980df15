"""The values that `tune` may try, and Hyperopt's suggestions among them."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from oddsmith.core.errors import InputError, quoted

_NUMBER = r"(-?\d{1,12}(?:\.\d{1,12})?(?:e-?\d{1,2})?)"


def parse_space(space: Mapping[str, str]) -> dict[str, Any]:
    """Choices `a|b` become a list, and a range `a..b` a pair, of whole numbers if it is written so."""
    parsed: dict[str, Any] = {}
    for key, text in space.items():
        if match := re.fullmatch(rf"{_NUMBER}\s*\.\.\s*{_NUMBER}", str(text).strip(), re.ASCII):
            kind = int if all(re.fullmatch(r"-?\d+", end) for end in match.groups()) else float
            parsed[key] = tuple(map(kind, match.groups()))
        elif "|" in str(text):
            parsed[key] = [choice.strip() for choice in text.split("|")]
        if key not in parsed or (isinstance(parsed[key], tuple) and parsed[key][0] >= parsed[key][1]):
            raise InputError(
                f"Cannot search {key}={quoted(text)}. Give a rising range like 0.1..10, or choices like a|b."
            )
    return parsed


def is_logarithmic(values: Any) -> bool:
    return isinstance(values, tuple) and values[0] > 0 and values[1] / values[0] >= 10


def suggest(space: dict[str, Any], earlier: Sequence[tuple[dict[str, Any], float | None]], seed: int) -> dict[str, Any]:
    """The next settings, given earlier ones with their scores, or None where they failed.

    This is the tree of Parzen estimators (Bergstra et al., 2011). The same history and seed give the same answer.
    """
    from hyperopt import STATUS_OK, Domain, hp, tpe
    from hyperopt.fmin import generate_trials_to_calculate

    def prior(key: str, values: Any) -> Any:
        if isinstance(values, list):
            return hp.choice(key, values)
        return hp.loguniform(key, *map(math.log, values)) if is_logarithmic(values) else hp.uniform(key, *values)

    def point(settings: dict[str, Any]) -> dict[str, Any]:
        return {
            k: values.index(settings[k]) if isinstance(values, list) else settings[k] for k, values in space.items()
        }

    trials = generate_trials_to_calculate([point(settings) for settings, _ in earlier])
    worst = min((score for _, score in earlier if score is not None), default=0.0)
    for trial, (_, score) in zip(trials._dynamic_trials, earlier, strict=True):
        trial.update(state=2, result={"status": STATUS_OK, "loss": 1 - worst if score is None else -score})
    trials.refresh()
    domain = Domain(lambda _: 0, {key: prior(key, values) for key, values in space.items()})
    (found,) = tpe.suggest([len(earlier)], domain, trials, seed, n_startup_jobs=8)
    return {key: _value(space[key], drawn[0]) for key, drawn in sorted(found["misc"]["vals"].items())}


def _value(values: Any, drawn: float) -> Any:
    if isinstance(values, list):
        return values[int(drawn)]
    return round(drawn) if isinstance(values[0], int) else min(max(float(f"{drawn:.3g}"), values[0]), values[1])
