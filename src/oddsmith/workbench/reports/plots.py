"""What all plots share, and learning curves. They are defined with Altair, and rendered without a browser."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import altair as alt
from altair.typing import ChartType as Plot

from oddsmith.core.pages import Figure
from oddsmith.core.plotting import PALETTE, to_svg
from oddsmith.workbench.reports.figures import unit_name
from oddsmith.workbench.results.comparing import Comparison
from oddsmith.workbench.results.training import CurvePoint, Training, comparable_points, regret_interval

# Each series has a marker as well as a colour. There is one fewer, so that no pair comes again when they run out.
SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left"]
GREY = "#55605c"
SMALLEST_REGRET = 1e-6  # a logarithmic axis has no zero
SHORTEST_TRAINING = 1e-3  # likewise
DECADES = [10.0**power for power in range(-6, 13)]
FEWEST_TICKS = 3

Datum = Mapping[str, object]


def figure(plot: Plot, description: str) -> Figure:
    return Figure(to_svg(plot), description)


def plot_of(data: Sequence[Datum]) -> alt.Chart:
    return alt.Chart(alt.Data(values=list(data)))


def series_colour(names: Sequence[str]) -> alt.Color:
    """For data with a field `series`."""
    return alt.Color("series:N", title=None, scale=alt.Scale(domain=list(names), range=PALETTE))


def series_shape(names: Sequence[str]) -> alt.Shape:
    return alt.Shape("series:N", title=None, scale=alt.Scale(domain=list(names), range=SHAPES))


class CurveStyle(NamedTuple):
    names: Sequence[str]  # of every method, so that each keeps its colour from plot to plot
    floor: float | None  # the best chart's regret
    in_percent: bool


def training_figures(result: Training) -> list[Figure]:
    style = CurveStyle([result.player], result.floor, result.terms.in_percent)
    unit = unit_name(result.unit, result.terms.in_shares)
    return [figure(learning_curves({result.player: result.curve}, unit, style), _against(unit))]


def comparison_figures(result: Comparison) -> list[Figure]:
    """Methods that count their training in other units than the first are compared by seconds."""
    if not result.curves:
        return []
    style = CurveStyle(list(result.curves), result.floor, result.terms.in_percent)
    units = {row.player: row.unit for row in result.rows}
    first_unit = units[style.names[0]]
    alike = {name: curve for name, curve in result.curves.items() if units[name] == first_unit}
    unit = unit_name(first_unit, result.terms.in_shares)
    figures = [figure(learning_curves(alike, unit, style), _against(unit))]
    if len(alike) < len(result.curves):
        figures.append(figure(learning_curves(result.curves, "seconds", style), _against("seconds")))
    return figures


def _against(unit: str) -> str:
    return f"The score against {unit} of training"


def learning_curves(curves: Mapping[str, Sequence[CurvePoint]], unit: str, style: CurveStyle) -> Plot:
    """The score against `unit`s of training."""
    curves = {name: comparable_points(curve) for name, curve in curves.items()}
    points = [point for curve in curves.values() for point in curve]
    by_seconds = unit == "seconds"
    x = alt.X("x:Q", title=f"{unit.title()} of training", scale=alt.Scale(type="log", nice=False))
    along = "seconds" if by_seconds else "n"
    spent = [max(point[along], SHORTEST_TRAINING) for point in points]
    base = plot_of(_curve_data(curves, along))
    base = base.encode(x.axis(format="~g" if by_seconds else "~s", values=log_ticks(min(spent), max(spent))))
    legend = alt.Legend(values=list(curves), symbolOpacity=1)  # or it would be as faint as an interval's band
    colour = series_colour(style.names).legend(legend)
    shape = series_shape(style.names).legend(legend)

    layers = []
    if "regret" in points[0]:
        base = base.encode(_regret_axis(points, style.in_percent))
    else:
        title = "Win rate against random players" if "win_rate" in points[0] else "Mean payoff"
        base = base.encode(alt.Y("ev:Q", title=title, scale=alt.Scale(zero=False)))
        band = base.transform_calculate(low="datum.ev - datum.ci95", high="datum.ev + datum.ci95")
        layers.append(band.mark_area(opacity=0.12).encode(alt.Y("low:Q", title=title), y2="high:Q", color=colour))
    layers.append(base.mark_line().encode(color=colour))
    layers.append(base.mark_point(filled=True, opacity=1).encode(color=colour, shape=shape))
    if style.floor is not None and style.floor > SMALLEST_REGRET:
        level = plot_of([{"regret": style.floor}]).encode(y="regret:Q")
        layers.append(level.mark_rule(strokeDash=[5, 4], color=GREY))
        layers.append(level.mark_text(text="the best chart", align="left", x=6, dy=-8, fontSize=12, color=GREY))
    return alt.layer(*layers).properties(width=640, height=320)


def _curve_data(curves: Mapping[str, Sequence[CurvePoint]], along: str) -> list[Datum]:
    data: list[Datum] = []
    for name, curve in curves.items():
        for point in curve:
            datum = {**point, "series": name, "x": max(point[along], SHORTEST_TRAINING)}
            if "regret" in point:
                datum["regret"] = max(point["regret"], SMALLEST_REGRET)
            data.append(datum)
    return data


def _regret_axis(points: Sequence[CurvePoint], in_percent: bool) -> alt.Y:
    sampled = any(regret_interval(point) != 0 for point in points)
    title = "Regret a round, sampled by decision" if sampled else "Exact regret a round"
    top = max(1e-4, *(point["regret"] for point in points))
    bottom = max(min(point["regret"] for point in points), SMALLEST_REGRET)
    y = alt.Y("regret:Q", title=title, scale=alt.Scale(type="log", domainMax=2 * top))
    labels = f"datum.value > {SMALLEST_REGRET} ? datum.label : '≤ ' + datum.label"
    return y.axis(format=".4~%" if in_percent else "~g", values=log_ticks(bottom, 2 * top), labelExpr=labels)


def log_ticks(low: float, high: float) -> list[float]:
    """The roundest numbers of which enough lie in the range. An axis shows those that it covers."""
    for steps in ([1], [1, 2, 5], range(1, 10)):
        ticks = [step * decade for decade in DECADES for step in steps]
        if sum(low <= tick <= high for tick in ticks) >= FEWEST_TICKS:
            return ticks
    return sorted({low, high})
