"""A study's plots: curves along a number, or else dots beside names."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import altair as alt
from altair.typing import ChartType as Plot

from oddsmith.core.pages import Figure
from oddsmith.workbench.reports.figures import NOTHING
from oddsmith.workbench.reports.plots import SMALLEST_REGRET, Datum, figure, plot_of, series_colour, series_shape
from oddsmith.workbench.reports.study_tables import METRICS, Point, label, varying

MOST_SERIES = 8
WIDE_REGRETS = 30  # the ratio of the largest to the smallest, beyond which an axis is logarithmic
WIDE_NUMBERS = 15


class _ValueAxis(NamedTuple):
    title: str
    scale: alt.Scale
    axis: alt.Axis
    floor: float  # a logarithmic axis has no zero, so whatever is lower is drawn here


class _Series(NamedTuple):
    """Empty if there is only one."""

    lines: list[alt.Color]
    dots: list[alt.Color | alt.Shape]


def study_figures(points: list[Point], metric: str, x: str | None) -> list[Figure]:
    """The facts that are not along `x` tell the series apart. If there are too many, the first has a plot each."""
    keys = varying(points)
    numeric = [key for key in keys if all(_is_number_or_unset(point.facts[key]) for point in points)]
    if x is None:
        x = [*numeric, *keys, "player"][0]
    by_series = [key for key in keys if key != x]
    by_plot = []
    if len({_name(point, by_series) for point in points}) > MOST_SERIES:
        by_plot.append(by_series.pop(0))

    figures = []
    for title in dict.fromkeys(_name(point, by_plot) for point in points):
        shown = [point for point in points if _name(point, by_plot) == title]
        draw = _curves if x in numeric else _dots
        plot = draw(shown, x, by_series, _value_axis(shown, metric))
        figures.append(figure(plot.properties(title=title), f"{METRICS[metric]} by {x}"))
    return figures


def _is_number_or_unset(fact: object) -> bool:
    return type(fact) in (int, float, type(None))


def _name(point: Point, keys: Sequence[str]) -> str:
    return ", ".join(label(key, point.facts[key]) for key in keys if point.facts[key] is not None)


def _value_axis(points: list[Point], metric: str) -> _ValueAxis:
    title = METRICS[metric]
    number_format = ".6~g" if metric == "score" else ".4~%"
    values = [point.estimate.value for point in points]
    positive = [value for value in values if value > SMALLEST_REGRET]
    if metric != "regret" or not positive or max(positive) <= WIDE_REGRETS * min(positive):
        linear = alt.Scale(zero=False, padding=12)
        return _ValueAxis(title, linear, alt.Axis(format=number_format, tickCount=7), -math.inf)
    floor = min(positive) / 3
    if min(values) < floor:
        title += " (zero is drawn lowest)"
    axis = alt.Axis(format=number_format, values=[10.0**power for power in range(-7, 2)])
    return _ValueAxis(title, alt.Scale(type="log", nice=False, padding=12), axis, floor)


def _datum(point: Point, x: object, by_series: list[str], floor: float) -> Datum:
    value, ci95 = point.estimate
    return {
        "x": x,
        "series": _name(point, by_series),
        "value": max(value, floor),
        "low": max(value - ci95, floor),
        "high": max(value + ci95, floor),
    }


def _series(points: list[Point], by_series: list[str]) -> _Series:
    if not by_series:
        return _Series([], [])
    names = list(dict.fromkeys(_name(point, by_series) for point in points))
    return _Series([series_colour(names)], [series_colour(names), series_shape(names)])


def _dots(points: list[Point], x: str, by_series: list[str], values: _ValueAxis) -> Plot:
    names = [str(point.facts.get(x) or NOTHING) for point in points]
    data = [_datum(point, name, by_series, values.floor) for point, name in zip(points, names, strict=True)]
    order = list(dict.fromkeys(names))
    series = _series(points, by_series)
    base = plot_of(data).encode(alt.Y("x:N", title=None, sort=order).axis(labelLimit=340, grid=True, tickBand="extent"))
    if by_series:
        base = base.encode(yOffset=alt.YOffset("series:N", sort=None))
    low = alt.X("low:Q", title=values.title, scale=values.scale, axis=values.axis)
    intervals = base.mark_rule().encode(low, *series.lines, x2="high:Q")
    dots = base.mark_point(filled=True, opacity=1, size=55).encode(*series.dots, x="value:Q")
    return alt.layer(intervals, dots).properties(width=520, height=10 * len(data) + 12 * len(order))


def _curves(points: list[Point], x: str, by_series: list[str], values: _ValueAxis) -> Plot:
    """A player that has no such number, as a fixed one has no budget, is a level line."""
    data = [_datum(point, point.facts[x], by_series, values.floor) for point in points]
    along = sorted({fact for point in points if isinstance(fact := point.facts[x], int | float)})
    is_wide = along[0] > 0 and along[-1] > WIDE_NUMBERS * along[0]
    across = alt.X("x:Q", title="Budget of training" if x == "train" else x)
    across = across.scale(type="log" if is_wide else "linear", zero=False, nice=False, padding=16)
    across = across.axis(format="~s" if along[-1] >= 1e4 else ".6~g", values=along)
    series = _series(points, by_series)
    base = plot_of([datum for datum in data if datum["x"] is not None]).encode(across)
    levels = plot_of([datum for datum in data if datum["x"] is None]).mark_rule(strokeDash=[5, 4])
    low = alt.Y("low:Q", title=values.title, scale=values.scale, axis=values.axis)
    return alt.layer(
        base.mark_rule().encode(low, *series.lines, y2="high:Q"),
        base.mark_line().encode(*series.lines, y="value:Q"),
        base.mark_point(filled=True, opacity=1, size=55).encode(*series.dots, y="value:Q"),
        levels.encode(*series.lines, y="value:Q"),
    ).properties(width=560, height=280)
