"""Plots, defined once with Altair and rendered without a browser."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import vl_convert

from oddsmith.workbench.reports.document import Figure

# Okabe and Ito's palette. Each series also has its own marker.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777"]
SHAPES = [
    "circle",
    "square",
    "triangle-up",
    "diamond",
    "cross",
    "triangle-down",
    "triangle-left",
    "triangle-right",
]
SMALLEST_REGRET = 1e-6  # a logarithmic axis has no zero


def styled(plot: Any) -> dict[str, Any]:
    plot = plot.configure_axis(labelFontSize=12, titleFontSize=13, titleFontWeight="normal", gridColor="#e8ebea")
    return dict(plot.configure_legend(labelFontSize=13, labelLimit=320).configure_view(stroke=None).to_dict())


def figure(plot: Any, description: str) -> Figure:
    return Figure(vl_convert.vegalite_to_svg(styled(plot)), description)


def series_encodings(names: Sequence[str]) -> dict[str, Any]:
    return {
        "color": alt.Color("series:N", title=None, scale=alt.Scale(domain=list(names), range=PALETTE)),
        "shape": alt.Shape("series:N", title=None, scale=alt.Scale(domain=list(names), range=SHAPES)),
    }


def learning_curves(curves: Mapping[str, Sequence[Mapping[str, float]]], floor: float | None = None) -> Any:
    """Exact regret against rounds. `floor` marks the best chart's regret."""
    points = [
        {"series": name, "n": point["n"], "regret": max(point["regret"], SMALLEST_REGRET)}
        for name, curve in curves.items()
        for point in curve
    ]
    regret = alt.Y("regret:Q", title="Exact regret a round", scale=alt.Scale(type="log"))
    base = alt.Chart(alt.Data(values=points)).encode(
        x=alt.X("n:Q", title="Rounds of training", scale=alt.Scale(type="log", nice=False)).axis(
            format="~s", values=[10**power for power in range(13)]
        ),
        y=regret.axis(format=".4~%", values=[10.0**power for power in range(-6, 2)]),
    )
    series = series_encodings(list(curves))
    layers = [
        base.mark_line().encode(color=series["color"]),
        base.mark_point(filled=True, opacity=1).encode(**series),
    ]
    if floor is not None and floor > SMALLEST_REGRET:
        mark = alt.Chart(alt.Data(values=[{"regret": floor}])).encode(y="regret:Q")
        label = mark.mark_text(text="the best chart", align="left", x=6, dy=-8, fontSize=12, color="#55605c")
        layers += [mark.mark_rule(strokeDash=[5, 4], color="#55605c"), label]
    return alt.layer(*layers).properties(width=640, height=320)
