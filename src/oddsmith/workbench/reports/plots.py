"""Plots, defined once with Altair and rendered without a browser."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt

from oddsmith.core.plotting import PALETTE, to_svg
from oddsmith.workbench.document import Figure

# Each series has a marker as well as a colour.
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


def figure(plot: Any, description: str) -> Figure:
    return Figure(to_svg(plot), description)


def series_encodings(names: Sequence[str]) -> dict[str, Any]:
    return {
        "color": alt.Color("series:N", title=None, scale=alt.Scale(domain=list(names), range=PALETTE)),
        "shape": alt.Shape("series:N", title=None, scale=alt.Scale(domain=list(names), range=SHAPES)),
    }


class CurveStyle(NamedTuple):
    names: Sequence[str]  # of every method, so that each keeps its colour from plot to plot
    floor: float | None  # the best chart's regret
    in_bets: bool


def learning_curves(curves: Mapping[str, Sequence[Mapping[str, float]]], unit: str, style: CurveStyle) -> Any:
    """The score against `unit`s of training."""
    names, floor = style.names, style.floor
    points: list[dict[str, Any]] = [
        {**point, "series": name, "x": max(point["seconds" if unit == "seconds" else "n"], 1e-3)}
        for name, curve in curves.items()
        for point in curve
    ]
    decades = [10.0**power for power in range(-6, 13)]
    x = alt.X("x:Q", title=f"{unit.title()} of training", scale=alt.Scale(type="log", nice=False))
    base = alt.Chart(alt.Data(values=points)).encode(x.axis(format="~g" if unit == "seconds" else "~s", values=decades))
    legend = alt.Legend(values=list(curves), symbolOpacity=1)  # or it would be as faint as an interval's band
    series = {name: channel.legend(legend) for name, channel in series_encodings(names).items()}
    layers = []
    if "regret" in points[0]:
        for point in points:
            point["regret"] = max(point["regret"], SMALLEST_REGRET)
        top = max(1e-4, *(point["regret"] for point in points))
        sampled = any("ci95" in point for point in points)
        title = "Regret a round, sampled by decision" if sampled else "Exact regret a round"
        regret = alt.Y("regret:Q", title=title, scale=alt.Scale(type="log", domainMax=2 * top))
        base = base.properties(data=alt.Data(values=points)).encode(
            regret.axis(format=".4~%" if style.in_bets else "~g", values=decades)
        )
    else:
        title = "Win rate against random players" if "win_rate" in points[0] else "Mean payoff"
        base = base.encode(alt.Y("ev:Q", title=title, scale=alt.Scale(zero=False)))
        band = base.transform_calculate(low="datum.ev - datum.ci95", high="datum.ev + datum.ci95").mark_area(
            opacity=0.12
        )
        layers.append(band.encode(alt.Y("low:Q", title=title), y2="high:Q", color=series["color"]))
    layers += [base.mark_line().encode(color=series["color"]), base.mark_point(filled=True, opacity=1).encode(**series)]
    if floor is not None and floor > SMALLEST_REGRET:
        mark = alt.Chart(alt.Data(values=[{"regret": floor}])).encode(y="regret:Q")
        label = mark.mark_text(text="the best chart", align="left", x=6, dy=-8, fontSize=12, color="#55605c")
        layers += [mark.mark_rule(strokeDash=[5, 4], color="#55605c"), label]
    return alt.layer(*layers).properties(width=640, height=320)
