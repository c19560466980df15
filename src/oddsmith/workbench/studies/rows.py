"""Cells as tidy rows, each held against its part's first player on the same deals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.core.stats import allowing_for_rare_events, mean_interval
from oddsmith.workbench.results import Result
from oddsmith.workbench.studies.files import Cell, Part
from oddsmith.workbench.studies.measuring import Outcome


@dataclass(kw_only=True)
class Row(Result):
    part: str
    game: str
    deck: str | None
    player: str
    settings: dict[str, Any]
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


def rows_of(part: Part, outcomes: dict[str, Outcome], kept: set[str]) -> list[Row]:
    """With a single player, it is the games or decks that are held against the first."""
    by_player = len({cell.name for cell in part.cells}) > 1
    firsts: dict[Any, Cell] = {}
    rows = []
    for cell in part.cells:
        known = {name: getattr(cell, name) for name in ("game", "deck", "player", "settings", "train", "seed")}
        rows.append(row := Row(part=part.title, **known, status="missing"))
        table = (cell.game, cell.deck) if by_player else ()
        untrained = firsts.get((*table, cell.seed, None))
        first = firsts.setdefault((*table, cell.seed, cell.train), untrained or cell)
        if not (outcome := outcomes.get(cell.key)):
            continue
        row.status = "failed" if outcome.error else "kept" if cell.key in kept else "done"
        row.n, row.seconds, row.error = outcome.n, outcome.seconds, outcome.error
        if outcome.error:
            continue
        row.metric, (row.value, row.ci95) = outcome.metric, _estimate(outcome.batches, outcome)
        other = outcomes.get(first.key)
        if first is not cell and other and other.metric == outcome.metric:
            row.baseline = first.name if by_player else ", ".join(filter(None, (first.game, first.deck)))
            row.difference, row.difference_ci95 = _estimate(np.subtract(outcome.batches, other.batches), outcome)
            if outcome.batches == other.batches:  # they fared alike on every deal
                row.difference_ci95 = 0.0
    return rows


def _estimate(batches: ArrayLike, outcome: Outcome) -> tuple[float, float]:
    """The interval allows for rare rounds that swing a bet, or a win. SCORE is not a mean over rounds."""
    mean, ci95 = mean_interval(batches)
    if outcome.n and outcome.metric != "score":
        ci95 = allowing_for_rare_events(ci95, outcome.n, 1.0)
    return mean, ci95
