"""A row of the ranked table that `compare` makes."""

from dataclasses import dataclass
from typing import Any

from oddsmith.workbench.results import Result


@dataclass(kw_only=True)
class Standing(Result):
    player: str
    seconds: float  # to train it, or else to grade it
    ev: float
    regret: float
    chart_regret: float | None
    exact: bool
    ci95: float
    n: int | None  # its training budget
    unit: str | None

    @classmethod
    def of(cls, graded: Any, seconds: float, n: int | None = None, unit: str | None = None) -> "Standing":
        grades = {name: getattr(graded, name) for name in ("player", "ev", "regret", "chart_regret", "exact", "ci95")}
        return cls(**grades, seconds=seconds, n=n, unit=unit)
