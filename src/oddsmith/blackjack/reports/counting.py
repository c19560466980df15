"""The reports of `count` and `evolve-count`."""

from typing import Any

import altair as alt
import numpy as np

from oddsmith.blackjack.counting.betting import steps_of
from oddsmith.blackjack.counting.card import marked_chart
from oddsmith.blackjack.players.plans import Plan
from oddsmith.blackjack.reports import count_tables as tables
from oddsmith.blackjack.reports.chart_block import Charts
from oddsmith.core.plotting import PALETTE
from oddsmith.workbench.document import Block, Document, Heading, Paragraph, TextTable
from oddsmith.workbench.reports.plots import figure, series_encodings

PATHS, STEPS, SHOWN = 2000, 200, 15


def count_report(result: Any, plan: Plan, command: str) -> Document:
    horizon = int(min(max(2 * (result.n0 or 0), result.trip_rounds), 1e6))
    blocks: list[Block] = [
        Paragraph(f"{tables.verdict(result)} The figures come from {result.n:,} rounds with seed {result.seed}."),
        tables.summary_table(result),
        Heading("Advantage by count"),
        Paragraph(tables.how_to_count(result.balanced, result.initial_count, result.rounding, result.estimate)),
        figure(_advantage(result), "The advantage at each count, with its interval"),
        tables.by_count_table(result),
        tables.effects_table(result),
        Heading("Where the bankroll may go"),
        Paragraph(
            f"The median, the middle half and the middle 90% of {PATHS:,} random walks with this game's mean and SD, "
            f"and {SHOWN} of the walks. One that reaches zero stays there."
        ),
        figure(_fan(result, horizon), "A fan of bankroll paths"),
        *_card(result, plan, tables.ramp_table(result)),
    ]
    return Document(f"Counting with {result.system}", result.rules, command, blocks)


def evolved_count_report(result: Any, plan: Plan, command: str) -> Document:
    series = series_encodings([row["system"] for row in result.scores])
    x, y = alt.X("indices:Q", title="Indices to memorise"), alt.Y("score:Q", title="SCORE").scale(zero=False)
    modelled = alt.Chart(alt.Data(values=[{**point, "series": point["system"]} for point in result.curve])).encode(x, y)
    played = [
        {**row, "series": row["system"], "low": row["score"] - row["ci95"], "high": row["score"] + row["ci95"]}
        for row in result.scores
    ]
    tried = alt.Chart(alt.Data(values=played)).encode(x, color=series["color"])
    plot = alt.layer(
        modelled.mark_line().encode(color=series["color"]),
        tried.mark_rule().encode(alt.Y("low:Q", title="SCORE"), y2="high:Q"),
        tried.mark_point(filled=True, size=90, opacity=1).encode(y, shape=series["shape"]),
    )
    blocks: list[Block] = [
        Paragraph(f"Lines are the model's estimates. Points are from {result.n:,} rounds, with seed {result.seed}."),
        figure(plot.properties(width=640, height=300), "SCORE against the number of indices"),
        tables.scores_table(result.scores),
        *_card(result, plan, tables.bets_table(result.balanced, steps_of(plan.bets, plan.model.frequency), {0: 1})),
    ]
    return Document("An evolved counting strategy", result.rules, command, blocks)


def _card(result: Any, plan: Plan, bets: TextTable) -> list[Block]:
    """It must be enough to play from."""
    system = plan.system
    chart, marks = marked_chart(plan.game, plan.model.effects.chart, plan.indices)
    insurance = next((index for index in plan.indices if index.hand == "insurance"), None)
    insure = f"Insure when the count is {tables.condition(insurance)}." if insurance else "Never insure."
    reading = (
        "Make a cell's first play, unless the count is as a note after it says: H<0 means hit below 0. "
        "If two notes apply, take the later. A pair that cannot be split plays as its total."
    )
    deck = "" if result.deck == "default" else f", deck {result.deck}"
    counting = tables.how_to_count(result.balanced, result.initial_count, system.rounding, system.estimate)
    return [
        Heading("Card to print", new_page=True),
        Paragraph(f"{result.rules}{deck}. {counting}"),
        tables.tags_table(result.tags),
        *tables.in_strips(bets),
        Paragraph(f"{insure} {reading}"),
        Charts({"The chart, with its indices": chart}, marks=marks),
        Heading("Indices by what they gain", new_page=True),
        tables.indices_table(result.indices),
    ]


def _advantage(result: Any) -> Any:
    rows = [
        {"count": at.count, "advantage": at.advantage, "low": at.advantage - at.ci95, "high": at.advantage + at.ci95}
        for at in result.by_count
        if not at.rare
    ]
    base = alt.Chart(alt.Data(values=rows)).encode(
        alt.X("count:Q", title=tables.count_name(result.balanced)).axis(tickMinStep=1)
    )
    return alt.layer(
        alt.Chart(alt.Data(values=[{}])).mark_rule(color="#55605c").encode(y=alt.datum(0)),
        base.mark_rule(color=PALETTE[0]).encode(alt.Y("low:Q", title="Advantage").axis(format="+.1~%"), y2="high:Q"),
        base.mark_point(filled=True, color=PALETTE[0], opacity=1).encode(y="advantage:Q"),
    ).properties(width=700, height=280)


def _fan(result: Any, horizon: int) -> Any:
    step, rng = horizon / STEPS, np.random.default_rng(result.seed)
    moves = rng.normal(result.win_per_round * step, result.sd_per_round * step**0.5, (PATHS, STEPS))
    paths = result.bankroll + np.cumsum(np.pad(moves, ((0, 0), (1, 0))), axis=1)
    paths *= np.minimum.accumulate(paths, axis=1) > 0
    levels = np.percentile(paths, [5, 25, 50, 75, 95], axis=0).T.tolist()
    bands = [{"rounds": at * step, **dict(zip("abcde", row, strict=True))} for at, row in enumerate(levels)]
    walks = [
        {"rounds": at * step, "walk": walk, "c": float(money)} for (walk, at), money in np.ndenumerate(paths[:SHOWN])
    ]
    x = alt.X("rounds:Q", title="Rounds").axis(format="~s").scale(nice=False)
    base = alt.Chart(alt.Data(values=bands)).encode(x)
    return alt.layer(
        base.mark_area(color=PALETTE[0], opacity=0.15).encode(alt.Y("a:Q", title="Bankroll"), y2="e:Q"),
        base.mark_area(color=PALETTE[0], opacity=0.2).encode(y="b:Q", y2="d:Q"),
        alt.Chart(alt.Data(values=walks)).mark_line(color="#555", strokeWidth=0.5).encode(x, y="c:Q", detail="walk:N"),
        base.mark_line(color=PALETTE[0], strokeWidth=3).encode(y="c:Q"),
    ).properties(width=700, height=300)
