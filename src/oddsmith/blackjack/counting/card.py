"""The chart on a counter's card. It is read off the very actions that are simulated, so the two cannot differ."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.charts import Chart, chart_of
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.indices import actions_by_count, code_in
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.game import Blackjack


class Stretch(NamedTuple):
    """Counts over which a cell's play stays the same."""

    code: str
    lowest: int
    highest: int


def marked_chart(game: Blackjack, chart: Chart, indices: Sequence[Index]) -> tuple[Chart, dict[tuple[str, str], str]]:
    """The usual plays, and by (row, up card) the plays that differ, such as `H<0` or `S≥4`."""
    strategies, strategy_at = np.unique(actions_by_count(game, chart, indices), axis=0, return_inverse=True)
    charts = [chart_of(actions, game) for actions in strategies]
    by_count = [charts[number] for number in strategy_at.ravel()]
    without_indices = actions_by_count(game, chart, [])[0]  # they are alike at every count
    usual = chart_of(without_indices, game)
    rows = max(charts, key=len)  # hard 4 and soft 12 are left out unless they are played otherwise somewhere

    card = Chart({row: {} for row in rows})
    marks = {}
    for row in rows:
        for up in game.labels:
            stretches = _stretches([code_in(at_count, row, up) for at_count in by_count])
            card[row][up], mark = _cell(stretches, code_in(usual, row, up))
            if mark:
                marks[row, up] = mark
    return card, marks


def _cell(stretches: list[Stretch], usual_code: str) -> tuple[str, str]:
    """The play to show, and the others outward from it, so that of two marks that apply the later holds."""
    codes = [stretch.code for stretch in stretches]
    shown = codes.index(usual_code) if usual_code in codes else 0
    below = [f"{stretch.code}<{stretch.highest + 1}" for stretch in reversed(stretches[:shown])]
    above = [f"{stretch.code}≥{stretch.lowest}" for stretch in stretches[shown + 1 :]]
    return codes[shown], " ".join(below + above)


def _stretches(codes: list[str]) -> list[Stretch]:
    """From a cell's code in each count bin."""
    stretches = []
    lowest = int(COUNTS[0])
    for code, run in groupby(codes):
        highest = lowest + len(list(run)) - 1
        stretches.append(Stretch(code, lowest, highest))
        lowest = highest + 1
    return stretches
