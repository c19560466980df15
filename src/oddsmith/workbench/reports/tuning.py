"""The report of `tune`."""

import math
from collections.abc import Sequence

import altair as alt

from oddsmith.core.pages import Figure
from oddsmith.core.plotting import PALETTE
from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.learning.spaces import Choices, Range, Space
from oddsmith.workbench.reports.plots import Datum, figure, plot_of
from oddsmith.workbench.reports.tables import retrial_table, trials_table
from oddsmith.workbench.results.tuning import Trial, Tuning


def tuning_report(kit: Kit, result: Tuning, space: Space, command: str) -> Document:
    y = _score_axis(result)
    dots = _dots(result)
    panels = []
    for key, values in space.items():
        panels.append(dots.encode(_setting_axis(key, values), y.title(None)).properties(width=180, height=140))

    again = f"The best trial was partly lucky, so it ran again beside the defaults, with seed {result.best.seed}."
    blocks: list[Block] = [
        Paragraph(again),
        retrial_table(result),
        Paragraph(f"To use it: {result.best.method}"),
        Heading("The trials"),
        *course_figures(result),
        figure(alt.concat(*panels, columns=3), "The score against each setting"),
        trials_table(result.trials),
    ]
    return Document(f"Tuning {result.defaults.method}", kit.title, command, blocks)


def course_figures(result: Tuning) -> list[Figure]:
    base = plot_of(_trial_data(result.trials))
    best_so_far = base.mark_line(interpolate="step-after", color=PALETTE[1]).encode(y="record:Q")
    low = alt.Y("low:Q", title=_score_title(result))
    intervals = base.mark_rule(color=PALETTE[0]).encode(low, y2="high:Q")
    course = alt.layer(best_so_far, intervals, _dots(result))
    course = course.encode(alt.X("trial:Q", title="Trial").axis(tickMinStep=1))
    return [figure(course.properties(width=640, height=260), "Each trial's score, and the best so far")]


def _dots(result: Tuning) -> alt.Chart:
    base = plot_of(_trial_data(result.trials))
    return base.mark_point(filled=True, color=PALETTE[0], opacity=0.8, size=50).encode(_score_axis(result))


def _score_axis(result: Tuning) -> alt.Y:
    return alt.Y("score:Q", title=_score_title(result)).scale(zero=False).axis(format=".2~%")


def _score_title(result: Tuning) -> str:
    return "Win rate against random players" if result.terms.in_shares else "Value a round"


def _trial_data(trials: Sequence[Trial]) -> list[Datum]:
    data: list[Datum] = []
    record = -math.inf
    for number, trial in enumerate(trials, 1):
        if trial.score is None:
            continue
        record = max(record, trial.score)
        ci95 = trial.ci95 or 0
        figures = {"score": trial.score, "low": trial.score - ci95, "high": trial.score + ci95, "record": record}
        data.append({**trial.settings, "trial": number, **figures})
    return data


def _setting_axis(key: str, values: Range | Choices) -> alt.X:
    if not isinstance(values, Range):
        return alt.X(f"{key}:N", sort=values).axis(labelAngle=-25)
    x = alt.X(f"{key}:Q").scale(type="log" if values.is_logarithmic else "linear", zero=False)
    return x.axis(format=".6~g", tickCount=4)
