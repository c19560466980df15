"""The result of `study`, and of each of its cells."""

from dataclasses import dataclass, field

from oddsmith.core.frames import Columns
from oddsmith.workbench.results.base import VIEWS, Result, flat_columns
from oddsmith.workbench.results.tuning import SettingValue

BATCHES = 40


@dataclass
class Outcome:
    """A sampled figure comes as the means of BATCHES batches. Batch for batch, all players meet the same deals."""

    metric: str = ""  # regret, ev, win_rate or score
    batches: list[float] = field(default_factory=list)  # just one if it is exact
    n: int | None = None
    seconds: float = 0.0
    error: str | None = None
    regret: float | None = None  # if it is known exactly, whatever the metric


@dataclass(kw_only=True)
class Row(Result):
    part: str
    game: str
    deck: str | None
    player: str
    settings: dict[str, SettingValue]
    train: int | None
    seed: int
    status: str  # done, kept from an earlier run, failed, or in a dry run missing
    metric: str | None = None
    value: float | None = None
    ci95: float | None = None
    baseline: str | None = None
    difference: float | None = None  # the value less the baseline's
    difference_ci95: float | None = None
    n: int | None = None
    seconds: float | None = None
    error: str | None = None
    regret: float | None = None  # if it is known exactly, whatever the metric
    label: str | None = None  # what the report calls the player, if the study gave it a name


@dataclass(kw_only=True)
class Study(Result):
    title: str
    rows: list[Row] = field(repr=False)
    csv: str | None = None
    report: str | None = None
    pdf: str | None = None
    _axes: dict[str, str | None] = field(default_factory=dict, repr=False)

    view = f"{VIEWS}:show_study"

    @property
    def axes(self) -> dict[str, str | None]:
        """By a part's title, what its plots run along."""
        return self._axes

    def main_columns(self) -> Columns:
        return flat_columns(self.rows)
