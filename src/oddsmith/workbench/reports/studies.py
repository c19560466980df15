"""The report of `study`. Several seeds are averaged, and the interval is then over the seeds."""

import re
from collections.abc import Sequence
from typing import Any

import altair as alt

from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.reports.plots import SMALLEST_REGRET, figure, series_encodings
from oddsmith.workbench.reports.study_tables import METRICS, UNITS, Point, label, points_of, study_table, varying

MOST_SERIES = 8


def study_report(plan: Any, parts: Sequence[Sequence[Any]], command: str) -> Document:
    blocks = _paragraphs(plan.text)
    for part, rows in zip(plan.parts, parts, strict=True):
        blocks += [*[Heading(part.title)] * bool(part.title), *_paragraphs(part.text)]
        for metric in dict.fromkeys(row.metric for row in rows if row.metric):
            points = points_of([row for row in rows if row.metric == metric])
            blocks += [
                *_figures(points, metric, part.x),
                Paragraph(_method(part.cells[0], rows, points)),
                study_table(points, metric),
            ]
        failed = (row for row in rows if row.error)
        blocks += [Paragraph(f"Failed: {row.player} on {row.game}, seed {row.seed}. {row.error}") for row in failed]
    return Document(plan.title, f"A study of {sum(map(len, parts)):,} cells", command, blocks)


def _paragraphs(text: str) -> list[Block]:
    return [Paragraph(" ".join(part.split())) for part in re.split(r"\n\s*\n", text) if part.strip()]


def _method(cell: Any, rows: Sequence[Any], points: Sequence[Point]) -> str:
    facts = {key: value for point in points for key, value in point.facts.items() if value is not None}
    fixed = [f"{key} {value}" for key, value in facts.items() if key not in varying(points)]
    seeds, sizes = list(dict.fromkeys(row.seed for row in rows)), sorted({row.n for row in rows if row.n})
    text = f"With {', '.join(fixed)}. " * bool(fixed) + f"The other seats hold {cell.against}. " * bool(cell.against)
    if sizes:
        span = " to ".join(f"{n:,}" for n in sorted({sizes[0], sizes[-1]}))
        played = "games" if any(row.metric == "win_rate" for row in rows) else "rounds"
        text += f"Sampled over {span} {played}, with the same deals for all. "
    if any(row.metric in ("ev", "regret") for row in rows):
        text += f"{UNITS} "
    if len(seeds) > 1:
        return text + f"Means over the seeds {', '.join(map(str, seeds))}, with 95% intervals."
    return text + (
        f"Seed {seeds[0]}. Intervals are 95%, and a figure with none is exact." if sizes else "All are exact."
    )


def _figures(points: list[Point], metric: str, x: str | None) -> list[Block]:
    keys = varying(points)
    numeric = [key for key in keys if all(type(p.facts[key]) in (int, float, type(None)) for p in points)]
    x = x or (numeric or keys or ["player"])[0]
    rest = [key for key in keys if key != x]
    split = rest[:1] if len({_name(point, rest) for point in points}) > MOST_SERIES else []
    figures: list[Block] = []
    for title in dict.fromkeys(_name(point, split) for point in points):
        shown = [point for point in points if _name(point, split) == title]
        plot = _plot(shown, metric, x, x in numeric, rest[len(split) :]).properties(title=title)
        figures.append(figure(plot, f"{METRICS[metric]} by {x}"))
    return figures


def _name(point: Point, keys: Sequence[str]) -> str:
    return ", ".join(label(key, point.facts[key]) for key in keys if point.facts[key] is not None)


def _plot(points: list[Point], metric: str, x: str, numeric: bool, series: list[str]) -> Any:
    positive = [point.value for point in points if point.value > SMALLEST_REGRET]
    logarithmic = metric == "regret" and max(positive, default=0) > 30 * min(positive, default=1)
    floor = min(positive) / 3 if logarithmic else -1e99
    data = [
        {
            "x": p.facts.get(x) if numeric else str(p.facts.get(x) or "–"),
            "series": _name(p, series),
            "value": max(p.value, floor),
        }
        | {"low": max(p.value - p.ci95, floor), "high": max(p.value + p.ci95, floor)}
        for p in points
    ]
    title = METRICS[metric] + " (zero is drawn lowest)" * any(point.value < floor for point in points)
    scale = alt.Scale(type="log", nice=False, padding=12) if logarithmic else alt.Scale(zero=False, padding=12)
    ticks = {"values": [10.0**power for power in range(-7, 2)]} if logarithmic else {"tickCount": 7}
    axis = alt.Axis(format="~g" if metric == "score" else ".4~%", **ticks)
    colours = series_encodings(list(dict.fromkeys(str(row["series"]) for row in data))) if series else {}
    colour = {"color": colours["color"]} if series else {}
    base = alt.Chart(alt.Data(values=[row for row in data if row["x"] is not None]))
    if not numeric:
        order = list(dict.fromkeys(str(row["x"]) for row in data))
        base = base.encode(alt.Y("x:N", title=None, sort=order).axis(labelLimit=340, grid=True, tickBand="extent"))
        base = base.encode(yOffset=alt.YOffset("series:N", sort=None)) if series else base
        bars = base.mark_rule().encode(alt.X("low:Q", title=title, scale=scale, axis=axis), x2="high:Q", **colour)
        dots = base.mark_point(filled=True, opacity=1, size=55).encode(x="value:Q", **colours)
        return (bars + dots).properties(width=520, height=10 * len(data) + 12 * len(order))
    along = sorted({point.facts[x] for point in points} - {None})
    wide = along[0] > 0 and along[-1] > 15 * along[0]
    spread = alt.X("x:Q", title="Budget of training" if x == "train" else x).scale(
        type="log" if wide else "linear", zero=False, nice=False, padding=16
    )
    base = base.encode(spread.axis(format="~s" if along[-1] >= 1e4 else "~g", values=along))
    levels = alt.Chart(alt.Data(values=[row for row in data if row["x"] is None])).mark_rule(strokeDash=[5, 4])
    return alt.layer(
        base.mark_rule().encode(alt.Y("low:Q", title=title, scale=scale, axis=axis), y2="high:Q", **colour),
        base.mark_line().encode(y="value:Q", **colour),
        base.mark_point(filled=True, opacity=1, size=55).encode(y="value:Q", **colours),
        levels.encode(y="value:Q", **colour),
    ).properties(width=560, height=280)
