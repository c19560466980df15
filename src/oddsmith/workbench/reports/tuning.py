"""The report of `tune`."""

from itertools import accumulate
from typing import Any

import altair as alt

from oddsmith.core.plotting import PALETTE
from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.learning.spaces import Choices, Range, Space
from oddsmith.workbench.reports.plots import figure
from oddsmith.workbench.reports.tables import retrial_table, trials_table
from oddsmith.workbench.results.tuning import Tuning


def tuning_report(kit: Kit, result: Tuning, space: Space, command: str) -> Document:
    points: list[dict[str, Any]] = [
        {
            **trial.settings,
            "trial": number,
            "score": trial.score,
            "low": trial.score - (trial.ci95 or 0),
            "high": trial.score + (trial.ci95 or 0),
        }
        for number, trial in enumerate(result.trials, 1)
        if trial.score is not None
    ]
    for point, record in zip(points, accumulate((point["score"] for point in points), max), strict=True):
        point["record"] = record
    title = "Win rate against random players" if kit.game.contest else "Value a round"
    y = alt.Y("score:Q", title=title).scale(zero=False).axis(format=".2~%")
    base = alt.Chart(alt.Data(values=points))
    dots = base.mark_point(filled=True, color=PALETTE[0], opacity=0.8, size=50).encode(y)
    course = alt.layer(
        base.mark_line(interpolate="step-after", color=PALETTE[1]).encode(y="record:Q"),
        base.mark_rule(color=PALETTE[0]).encode(alt.Y("low:Q", title=title), y2="high:Q"),
        dots,
    ).encode(alt.X("trial:Q", title="Trial").axis(tickMinStep=1))
    panels = [
        dots.encode(_axis(key, values), y.title(None)).properties(width=180, height=140)
        for key, values in space.items()
    ]
    blocks: list[Block] = [
        Paragraph(
            f"The best trial was partly lucky, so it ran again beside the defaults, with seed {result.best.seed}."
        ),
        retrial_table(result),
        Paragraph(f"To use it: {result.best.method}"),
        Heading("The trials"),
        figure(course.properties(width=640, height=260), "Each trial's score, and the best so far"),
        figure(alt.concat(*panels, columns=3), "The score against each setting"),
        trials_table(result.trials),
    ]
    return Document(f"Tuning {result.defaults.method}", kit.title, command, blocks)


def _axis(key: str, values: Range | Choices) -> Any:
    if not isinstance(values, Range):
        return alt.X(f"{key}:N", sort=values).axis(labelAngle=-25)
    return (
        alt.X(f"{key}:Q")
        .scale(type="log" if values.is_logarithmic else "linear", zero=False)
        .axis(format="~g", tickCount=4)
    )
