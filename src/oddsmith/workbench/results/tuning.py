"""The result of `tune`."""

from dataclasses import dataclass, field

from oddsmith.core.frames import Columns
from oddsmith.workbench.results.base import VIEWS, GameResult, Result, flat_columns

SettingValue = str | int | float


@dataclass(kw_only=True)
class Trial(Result):
    method: str  # with all its settings, as `train` takes it
    settings: dict[str, SettingValue]  # those that were searched
    seed: int
    score: float | None = None  # the value a round, or the win rate; None if it failed
    ci95: float | None = None
    seconds: float = 0.0
    error: str | None = None


@dataclass(kw_only=True)
class Tuning(GameResult):
    best: Trial  # scored again, with a fresh seed
    defaults: Trial  # with that same seed
    trials: list[Trial] = field(repr=False)
    space: dict[str, str]
    resumed_from: int
    seed: int
    report: str

    view = f"{VIEWS}:show_tuning"

    def main_columns(self) -> Columns:
        return flat_columns(self.trials)
