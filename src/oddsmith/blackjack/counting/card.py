"""The chart on a counter's card. It is read off the very actions that are simulated, so the two cannot differ."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.charts import Chart, chart_of
from oddsmith.blackjack.counting.indices import Index, actions_by_count
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.game import Blackjack


class Stretch(NamedTuple):
    """Counts over which a cell's play stays the same."""

    code: str
    lowest: int
    highest: int


def marked_chart(game: Blackjack, chart: Chart, indices: Sequence[Index]) -> tuple[Chart, dict[tuple[str, str], str]]:
    """The usual plays, and by (row, up card) the plays that differ, such as `H<0` or `S≥4`."""
    tables, which = np.unique(actions_by_count(game, chart, indices), axis=0, return_inverse=True)
    charts = [chart_of(actions, game) for actions in tables]
    by_count = [charts[at] for at in which.ravel()]
    usual = chart_of(actions_by_count(game, chart, [])[0], game)
    rows = max(charts, key=len)  # hard 4 and soft 12 are left out unless they are played otherwise somewhere
    card, marks = Chart({row: {} for row in rows}), {}
    for row in rows:
        for up in game.labels:
            stretches = _stretches([one.get(row, {}).get(up, "H") for one in by_count])
            codes = [stretch.code for stretch in stretches]
            code = usual.get(row, {}).get(up, "H")
            home = codes.index(code) if code in codes else 0
            below = [f"{stretch.code}<{stretch.highest + 1}" for stretch in reversed(stretches[:home])]
            above = [f"{stretch.code}≥{stretch.lowest}" for stretch in stretches[home + 1 :]]
            card[row][up] = codes[home]
            if below or above:
                marks[row, up] = " ".join([*below, *above])
    return card, marks


def _stretches(codes: list[str]) -> list[Stretch]:
    stretches = []
    for code, group in groupby(zip(codes, COUNTS.tolist(), strict=True), key=lambda pair: pair[0]):
        counts = [count for _, count in group]
        stretches.append(Stretch(code, counts[0], counts[-1]))
    return stretches
