"""The result of `mark`."""

import math
from dataclasses import dataclass, field

from oddsmith.core.frames import Columns
from oddsmith.core.judge import Mistake
from oddsmith.workbench.results.base import VIEWS, GameResult, Result, flat_columns


@dataclass(kw_only=True)
class Mark(Result):
    submission: str  # its name, without the suffix
    status: str = "ok"  # or error, or timeout; a baseline's is baseline
    regret: float | None = None  # of one that ran out of time, over the rounds that it played
    ci95: float | None = None  # of the regret, or in a game with no judge of `ev`
    n: int = 0  # rounds that it played
    seconds: float = 0.0  # that it took itself
    error: str | None = None
    ev: float | None = None
    ev_ci95: float | None = None
    play_regret: float | None = None  # the part of the regret that comes from its actions, and not its bets
    exact: bool = False
    file: str | None = None
    agent: str | None = None  # file.py:Class
    kept: bool = False  # from an earlier run
    page: str | None = None
    notes: list[str] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list, repr=False)  # the costliest
    _traceback: str = field(default="", repr=False)
    _printed: str = field(default="", repr=False)
    _may_pass: bool = field(default=False, repr=False)  # whether it failed for want of something that was not its own

    def standing(self) -> tuple[int, float]:
        """Lowest is best. A few lucky rounds must not put one that ran out of time above one that finished."""
        group = {"timeout": 1, "error": 2}.get(self.status, 0)
        if self.regret is not None:
            return group, self.regret
        return group, math.inf if self.ev is None else -self.ev


@dataclass(kw_only=True)
class Marking(GameResult):
    n: int
    seed: int
    bets: str | None  # the limits, where a shoe was dealt to the cut
    rows: list[Mark] = field(repr=False)  # one for each submission, best first
    baselines: list[Mark] = field(repr=False)
    csv: str | None = None
    report: str | None = None

    view = f"{VIEWS}:show_marking"

    def main_columns(self) -> Columns:
        return flat_columns(self.rows)
