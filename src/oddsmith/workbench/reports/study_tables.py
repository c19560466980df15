"""A study's figures, averaged over seeds, as the terminal and the reports both show them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from oddsmith.core.stats import mean_interval
from oddsmith.workbench.document import TextTable
from oddsmith.workbench.reports.tables import percent, short_count

METRICS = {"regret": "Regret a round", "ev": "Value a round", "win_rate": "Win rate", "score": "SCORE"}
UNITS = "Values and regrets are percentages of a minimum bet, or in a game with no bets of a payoff of 1."


@dataclass
class Point:
    facts: dict[str, Any]  # its game, deck, player, budget and settings
    value: float
    ci95: float
    baseline: str | None
    difference: tuple[float, float] | None


def points_of(rows: Sequence[Any]) -> list[Point]:
    unset = dict.fromkeys(key for row in rows for key in row.settings)
    groups: dict[str, tuple[dict[str, Any], list[Any]]] = {}
    for row in rows:
        facts = {key: getattr(row, key) for key in ("game", "deck", "player", "train")} | unset | row.settings
        groups.setdefault(repr(facts), (facts, []))[1].append(row)
    return [
        Point(
            facts,
            *_mean(seeds, "value", "ci95"),
            seeds[0].baseline,
            _mean(seeds, "difference", "difference_ci95") if all(row.baseline for row in seeds) else None,
        )
        for facts, seeds in groups.values()
    ]


def _mean(rows: Sequence[Any], value: str, ci95: str) -> tuple[float, float]:
    return (
        mean_interval([getattr(row, value) for row in rows])
        if rows[1:]
        else (getattr(rows[0], value), getattr(rows[0], ci95))
    )


def varying(points: Sequence[Point]) -> list[str]:
    return [key for key in points[0].facts if len({point.facts[key] for point in points} - {None}) > 1]


def label(key: str, value: Any) -> str:
    named = {"game": value, "player": value, "deck": f"deck {value}", "train": f"budget {_cell(key, value)}"}
    return str(named.get(key, f"{key}={value}"))


def _cell(key: str, value: Any) -> str:
    return "–" if value is None else short_count(value) if key == "train" else str(value)


def study_table(points: Sequence[Point], metric: str) -> TextTable:
    def figure(value: float, ci95: float, signed: bool) -> str:
        if metric == "score":
            return f"{value:{'+' * signed}.1f} ± {ci95:.1f}"
        return percent(value, ci95 * (ci95 > 1e-12), signed, 1 if metric == "win_rate" else 3)

    keys, baselines = varying(points) or ["player"], {point.baseline for point in points} - {None}
    against = [f"Against {next(iter(baselines))}" if len(baselines) == 1 else "Against the first"] * bool(baselines)
    rows = [
        [*(_cell(key, point.facts[key]) for key in keys), figure(point.value, point.ci95, metric == "ev")]
        + [figure(*point.difference, True) if point.difference else "–"] * len(against)
        for point in points
    ]
    return TextTable([*(key.title() for key in keys), METRICS[metric], *against], rows, words=len(keys))
