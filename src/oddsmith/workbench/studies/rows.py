"""Cells as tidy rows, each held against its part's first player on the same deals."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oddsmith.core.stats import allowing_for_rare_events, mean_interval
from oddsmith.workbench.results.studies import Outcome, Row
from oddsmith.workbench.studies.cells import Cell, Part


class _Baseline(NamedTuple):
    cell: Cell
    name: str


def rows_of(part: Part, outcomes: Mapping[str, Outcome], kept: set[str]) -> list[Row]:
    """`kept` are the keys of the cells that an earlier run finished."""
    rows = []
    for cell, baseline in zip(part.cells, _baselines(part), strict=True):
        row = Row(
            part=part.title,
            game=cell.game,
            deck=cell.deck,
            player=cell.player,
            settings=cell.settings,
            train=cell.train,
            seed=cell.seed,
            status="missing",
            label=part.labels.get(cell.player),
        )
        if outcome := outcomes.get(cell.key):
            _add_outcome(row, outcome, cell.key in kept)
            theirs = outcomes.get(baseline.cell.key)
            if baseline.cell is not cell and theirs and not outcome.error and theirs.metric == outcome.metric:
                row.baseline = baseline.name
                _add_difference(row, outcome, theirs)
        rows.append(row)
    return rows


def _baselines(part: Part) -> Iterator[_Baseline]:
    """For each cell, the first with its seed and budget, or before that the first that needs no training.

    With several players, that is within each game and deck. With one, it is the games or decks that are compared.
    """
    by_player = len({cell.name for cell in part.cells}) > 1
    firsts: dict[object, Cell] = {}
    for cell in part.cells:
        group = (cell.game, cell.deck, cell.seed) if by_player else cell.seed
        untrained = firsts.get((group, None))
        first = firsts.setdefault((group, cell.train), untrained or cell)
        place = ", ".join(filter(None, (first.game, first.deck)))
        yield _Baseline(first, part.name_of(first) if by_player else place)


def _add_outcome(row: Row, outcome: Outcome, kept: bool) -> None:
    row.n = outcome.n
    row.seconds = outcome.seconds
    row.error = outcome.error
    if outcome.error:
        row.status = "failed"
        return
    row.status = "kept" if kept else "done"
    row.metric = outcome.metric
    row.regret = outcome.regret
    row.value, row.ci95 = _estimate(outcome.batches, outcome)


def _add_difference(row: Row, ours: Outcome, theirs: Outcome) -> None:
    sampled = ours if ours.n else theirs
    row.difference, row.difference_ci95 = _estimate(np.subtract(ours.batches, theirs.batches), sampled)
    if ours.batches == theirs.batches:  # they fared alike on every deal
        row.difference_ci95 = 0.0


def _estimate(batches: ArrayLike, outcome: Outcome) -> tuple[float, float]:
    """The interval allows for rare rounds that swing a bet, or a win. SCORE is not a mean over rounds."""
    mean, ci95 = mean_interval(batches)
    if outcome.n and outcome.metric != "score":
        ci95 = allowing_for_rare_events(ci95, outcome.n, 1.0)
    return mean, ci95
