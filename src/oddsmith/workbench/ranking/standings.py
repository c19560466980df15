"""A row of the ranked table that `compare` makes."""

from dataclasses import dataclass
from typing import Any

from oddsmith.workbench.results import Result


@dataclass(kw_only=True)
class Standing(Result):
    player: str
    seconds: float  # to train it, or else to grade it
    ev: float
    ci95: float
    exact: bool = False
    regret: float | None = None  # in blackjack
    chart_regret: float | None = None
    win_rate: float | None = None  # in a contest
    money: float | None = None  # in a league: its mean score, and in how many games
    money_ci95: float | None = None
    games: int | None = None
    n: int | None = None  # its training budget
    unit: str | None = None

    @classmethod
    def of(cls, score: Any, seconds: float, n: int | None = None, unit: str | None = None) -> "Standing":
        """From a `Grade` or a `SeatResult`."""
        names = ("player", "ev", "ci95", "exact", "regret", "chart_regret", "win_rate")
        return cls(
            **{name: getattr(score, name) for name in names if hasattr(score, name)}, seconds=seconds, n=n, unit=unit
        )
