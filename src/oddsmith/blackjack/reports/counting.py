"""The reports of `count` and `evolve-count`."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
from altair.typing import ChartType as Plot

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.count_results import CountResult, EvolvedCount
from oddsmith.blackjack.counting.bands import steps_of
from oddsmith.blackjack.counting.card import marked_chart
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.players.plans import Plan
from oddsmith.blackjack.reports import count_tables as tables
from oddsmith.blackjack.reports.card import counted_game, how_to_count_and_bet, how_to_play
from oddsmith.blackjack.reports.chart_block import Charts
from oddsmith.core.pages import TextTable
from oddsmith.core.plotting import PALETTE
from oddsmith.core.protocol import Array
from oddsmith.workbench.document import Block, Document, Heading, Paragraph, command_line
from oddsmith.workbench.reports.plots import GREY, Datum, figure, plot_of, series_colour, series_shape
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results.base import with_deck
from oddsmith.workbench.specs import Output

PATHS = 2000
STEPS = 200  # of each path
SHOWN = 15
PERCENTILES = {"p5": 5, "p25": 25, "money": 50, "p75": 75, "p95": 95}
MOST_ROUNDS_SHOWN = 1e6


def save_count_report(result: CountResult, words: Sequence[object], options: Mapping[str, object], out: Output) -> None:
    """The words and options are those of the command that makes it again."""
    check_report(out)
    result.report = out.name
    save_report(_count_report(result, command_line(words, options)), str(out.path))


def _count_report(result: CountResult, command: str) -> Document:
    simulated = result.as_saved.simulated
    game = counted_game(result)
    instructions = how_to_count_and_bet(result)
    horizon = int(min(max(2 * (result.n0 or 0), result.trip_rounds), MOST_ROUNDS_SHOWN))
    blocks: list[Block] = [
        Paragraph(f"{tables.verdict(result)} The figures come from {result.n:,} rounds with seed {result.seed}."),
        *([Paragraph(result.warning)] if result.warning else []),
        tables.summary_table(result),
        Heading("Advantage by count"),
        Paragraph(tables.how_it_counts(result)),
        figure(_advantage(result), "The advantage at each count, with its interval"),
        tables.by_count_table(result),
        tables.effects_table(result),
        Heading("Where the bankroll may go"),
        Paragraph(
            f"The median, the middle half and the middle 90% of {PATHS:,} random walks with this game's mean and SD, "
            f"and {SHOWN} of the walks. One that reaches zero stays there."
        ),
        figure(_fan(result, horizon), "A fan of bankroll paths"),
        *_card(result, game, Chart(simulated.chart), instructions, tables.ramp_table(result)),
    ]
    return Document(f"Counting with {result.system}", with_deck(result.rules, result.deck), command, blocks)


def evolved_count_report(result: EvolvedCount, plan: Plan, command: str) -> Document:
    bets = tables.bets_table(result.balanced, steps_of(plan.bets.tolist(), plan.model.frequency.tolist()), spots={0: 1})
    instructions = tables.how_to_count(result.balanced, result.initial_count, ace_weight=result.ace_weight)
    blocks: list[Block] = [
        Paragraph(f"Lines are the model's estimates. Points are from {result.n:,} rounds, with seed {result.seed}."),
        figure(_scores(result), "SCORE against the number of indices"),
        tables.scores_table(result.scores),
        *_card(result, plan.game, plan.model.effects.chart, instructions, bets),
    ]
    return Document("An evolved counting strategy", with_deck(result.rules, result.deck), command, blocks)


def _card(
    result: CountResult | EvolvedCount, game: Blackjack, usual: Chart, instructions: str, bets: TextTable
) -> list[Block]:
    """It must be enough to play from."""
    chart, marks = marked_chart(game, usual, result.indices)
    return [
        Heading("Card to print", new_page=True),
        Paragraph(f"{with_deck(result.rules, result.deck)}. {instructions}"),
        tables.tags_table(result.tags),
        *tables.in_strips(bets),
        Paragraph(how_to_play(result.indices)),
        Charts({"The chart, with its indices": chart}, marks=marks),
        Heading("Indices by what they gain", new_page=True),
        tables.indices_table(result.indices),
    ]


def _scores(result: EvolvedCount) -> Plot:
    systems = [row["system"] for row in result.scores]
    colour = series_colour(systems)
    x = alt.X("indices:Q", title="Indices to memorise")
    y = alt.Y("score:Q", title="SCORE").scale(zero=False)
    modelled = plot_of([{**point, "series": point["system"]} for point in result.curve])
    played: list[Datum] = []
    for row in result.scores:
        interval = {"low": row["score"] - row["ci95"], "high": row["score"] + row["ci95"]}
        played.append({**row, "series": row["system"], **interval})
    simulated = plot_of(played).encode(x, color=colour)
    return alt.layer(
        modelled.mark_line().encode(x, y, color=colour),
        simulated.mark_rule().encode(alt.Y("low:Q", title="SCORE"), y2="high:Q"),
        simulated.mark_point(filled=True, size=90, opacity=1).encode(y, shape=series_shape(systems)),
    ).properties(width=640, height=300)


def _advantage(result: CountResult) -> Plot:
    data: list[Datum] = []
    for at in result.by_count:
        if at.advantage is not None and at.ci95 is not None:
            interval = {"low": at.advantage - at.ci95, "high": at.advantage + at.ci95}
            data.append({"count": at.count, "advantage": at.advantage, **interval})
    base = plot_of(data).encode(alt.X("count:Q", title=tables.count_name(result.balanced)).axis(tickMinStep=1))
    return alt.layer(
        plot_of([{}]).mark_rule(color=GREY).encode(y=alt.datum(0)),
        base.mark_rule(color=PALETTE[0]).encode(alt.Y("low:Q", title="Advantage").axis(format="+.1~%"), y2="high:Q"),
        base.mark_point(filled=True, color=PALETTE[0], opacity=1).encode(y="advantage:Q"),
    ).properties(width=700, height=280)


def _random_walks(result: CountResult, rounds_a_step: float) -> Array:
    """[path, step] the bankroll, which stays at zero once it gets there."""
    mean = result.win_per_round * rounds_a_step
    sd = result.sd_per_round * rounds_a_step**0.5
    moves = np.random.default_rng(result.seed).normal(mean, sd, (PATHS, STEPS))
    from_the_start = np.pad(moves, ((0, 0), (1, 0)))
    paths = result.bankroll + np.cumsum(from_the_start, axis=1)
    ruined = np.minimum.accumulate(paths, axis=1) <= 0
    return np.where(ruined, 0.0, paths)


def _fan(result: CountResult, horizon: int) -> Plot:
    rounds_a_step = horizon / STEPS
    paths = _random_walks(result, rounds_a_step)
    levels = np.percentile(paths, list(PERCENTILES.values()), axis=0).T.tolist()  # [step, percentile]
    bands: list[Datum] = []
    for step, row in enumerate(levels):
        bands.append({"rounds": step * rounds_a_step, **dict(zip(PERCENTILES, row, strict=True))})
    walks: list[Datum] = []
    for (walk, step), money in np.ndenumerate(paths[:SHOWN]):
        walks.append({"rounds": step * rounds_a_step, "walk": walk, "money": float(money)})
    x = alt.X("rounds:Q", title="Rounds").axis(format="~s").scale(nice=False)
    base = plot_of(bands).encode(x)
    return alt.layer(
        base.mark_area(color=PALETTE[0], opacity=0.15).encode(alt.Y("p5:Q", title="Bankroll"), y2="p95:Q"),
        base.mark_area(color=PALETTE[0], opacity=0.2).encode(y="p25:Q", y2="p75:Q"),
        plot_of(walks).mark_line(color="#555", strokeWidth=0.5).encode(x, y="money:Q", detail="walk:N"),
        base.mark_line(color=PALETTE[0], strokeWidth=3).encode(y="money:Q"),
    ).properties(width=700, height=300)
