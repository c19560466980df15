"""A study's figures, averaged over seeds, as the terminal and the reports both show them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from oddsmith.core.pages import TextTable
from oddsmith.core.stats import mean_interval
from oddsmith.workbench.reports.figures import NOTHING, percent, short_count
from oddsmith.workbench.results.studies import Row
from oddsmith.workbench.results.tuning import SettingValue

METRICS = {"regret": "Regret a round", "ev": "Value a round", "win_rate": "Win rate", "score": "SCORE"}
UNITS = "Values and regrets are percentages of a minimum bet, or in a game with no bets of a payoff of 1."
ROUNDING_ERROR = 1e-12  # an interval no wider belongs to an exact figure

Fact = SettingValue | None


class Estimate(NamedTuple):
    value: float
    ci95: float


@dataclass
class Point:
    """The rows that differ only in their seeds."""

    facts: dict[str, Fact]  # its game, deck, player, budget and settings
    estimate: Estimate
    baseline: str | None
    difference: Estimate | None


def points_by_metric(rows: Sequence[Row]) -> dict[str, list[Point]]:
    """Of one part. Players that were simulated are shown by their exact regret too, where that is known."""
    metrics = dict.fromkeys(row.metric for row in rows if row.metric)
    points = {metric: points_of([row for row in rows if row.metric == metric]) for metric in metrics}
    if "score" in points and varying(points["score"]) == ["player"]:  # a ranking
        points["score"].sort(key=lambda point: -point.estimate.value)
    regrets = [replace(row, value=row.regret, ci95=0.0, baseline=None) for row in rows if row.regret is not None]
    if regrets and "regret" not in points:
        points["regret"] = points_of(regrets)
    return points


def needs_units(row: Row) -> bool:
    return row.metric in ("ev", "regret") or row.regret is not None


def points_of(rows: Sequence[Row]) -> list[Point]:
    """The rows have all been measured."""
    setting_names = [key for row in rows for key in row.settings]
    by_facts: dict[str, list[Row]] = {}
    for row in rows:
        by_facts.setdefault(repr(_facts_of(row, setting_names)), []).append(row)
    points = []
    for seeds in by_facts.values():
        estimate = _over_seeds([Estimate(row.value or 0.0, row.ci95 or 0.0) for row in seeds])
        difference = None
        if all(row.baseline for row in seeds):
            difference = _over_seeds([Estimate(row.difference or 0.0, row.difference_ci95 or 0.0) for row in seeds])
        points.append(Point(_facts_of(seeds[0], setting_names), estimate, seeds[0].baseline, difference))
    return points


def _facts_of(row: Row, setting_names: Sequence[str]) -> dict[str, Fact]:
    player = row.label or row.player
    facts: dict[str, Fact] = {"game": row.game, "deck": row.deck, "player": player, "train": row.train}
    for name in setting_names:
        facts[name] = row.settings.get(name)
    return facts


def _over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    """With several, the interval is over the seeds."""
    if len(estimates) == 1:
        return estimates[0]
    return Estimate(*mean_interval([estimate.value for estimate in estimates]))


def varying(points: Sequence[Point]) -> list[str]:
    """The facts in which the points differ."""
    keys = []
    for key in points[0].facts:
        values = {point.facts[key] for point in points} - {None}
        if len(values) > 1:
            keys.append(key)
    return keys


def label(key: str, value: Fact) -> str:
    if key in ("game", "player"):
        return str(value)
    if key == "deck":
        return f"deck {value}"
    if key == "train":
        return f"budget {_cell(key, value)}"
    return f"{key}={value}"


def study_table(points: Sequence[Point], metric: str) -> TextTable:
    keys = varying(points) or ["player"]
    baselines = {point.baseline for point in points if point.baseline is not None}
    columns = [*(key.title() for key in keys), METRICS[metric]]
    if baselines:
        columns.append(f"Against {min(baselines)}" if len(baselines) == 1 else "Against the first")
    rows = []
    for point in points:
        row = [_cell(key, point.facts[key]) for key in keys]
        row.append(_figure(point.estimate, metric, signed=metric == "ev"))
        if baselines:
            row.append(_figure(point.difference, metric, signed=True) if point.difference else NOTHING)
        rows.append(row)
    return TextTable(columns, rows, words=len(keys))


def _cell(key: str, value: Fact) -> str:
    if value is None:
        return NOTHING
    return short_count(float(value)) if key == "train" else str(value)


def _figure(estimate: Estimate, metric: str, signed: bool) -> str:
    value, ci95 = estimate
    if metric == "score":
        sign = "+" if signed else ""
        return f"{value:{sign}.1f} ± {ci95:.1f}"
    if ci95 <= ROUNDING_ERROR:
        ci95 = 0.0
    return percent(value, ci95, signed, digits=1 if metric == "win_rate" else 3)
