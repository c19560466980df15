"""How each result looks in the terminal."""

import json
import math
from collections import Counter
from itertools import groupby
from typing import Any

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from oddsmith.blackjack.reports import count_tables
from oddsmith.core.errors import printable
from oddsmith.workbench.reports import tables
from oddsmith.workbench.reports.document import Table
from oddsmith.workbench.reports.study_tables import UNITS, points_of, study_table
from oddsmith.workbench.reports.tables import mistakes_table, payoff, percent, short_count, standings_table, unit_name

console = Console(markup=False, highlight=False, emoji=False)


def show(job: str, result: Any, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), allow_nan=False))
        return
    if job == "study":
        return _study(result)
    say(result.rules + ("" if result.deck in (None, "default") else f", deck {result.deck}"), "bold")
    _VIEWS[job](result)


def say(text: str, style: str = "") -> None:
    console.print(_harmless(text), style=style, soft_wrap=True)


def print_table(table: Table) -> None:
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for at, column in enumerate(table.columns):
        drawn.add_column(Text(_harmless(column)), justify="left" if at < table.words else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(Text(_harmless(cell)) for cell in row))
    console.print(drawn)


def _harmless(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _solve(result: Any) -> None:
    say(f"Best play:  {percent(result.ev, signed=True)} of the bet a round, off the top")
    say(f"Best chart: {percent(result.chart_ev, signed=True)}\n")
    _chart(result)


def _chart(result: Any) -> None:
    console.print(result.chart)
    if result.out:
        say(f"Chart saved to {result.out}")


def _advise(result: Any) -> None:
    ranked, visits = sorted(result.values.items(), key=lambda item: -item[1]), result.visits
    rows = [[action, f"{value:+.6f}", *([f"{visits[action]:,}"] if visits else [])] for action, value in ranked]
    print_table(Table(["Action", "Value", *["Visits"] * bool(visits)], rows))
    if result.tree:
        say("\n".join(result.tree) + "\n")
    say(
        f"{result.player} plays {result.best} (seed {result.seed})" if result.player else f"Best: {result.best}", "bold"
    )
    if result.insurance is not None:
        say(f"Insurance adds {result.insurance:+.6f}: {'take' if result.insurance > 0 else 'decline'} it.")


def _grade(result: Any) -> None:
    if result.regret is None:
        say(f"{result.player}: {percent(result.ev, result.ci95, signed=True)} of a minimum bet a round")
        say(f"Simulated to the cut over {result.n:,} rounds with seed {result.seed}. A counter has no regret.")
        return
    how = "exactly" if result.exact else f"graded by decision over {result.n:,} rounds with seed {result.seed}"
    say(f"{result.player}: {percent(result.ev, result.ci95, signed=True)} of the bet a round, {how}")
    against_chart = "" if result.chart_regret is None else f", {percent(result.chart_regret)} against the best chart"
    say(f"Regret: {percent(result.regret, result.ci95)} against best play{against_chart}")
    if result.mistakes:
        say(f"\nCostliest mistakes, of {len(result.mistakes):,}:")
        print_table(mistakes_table(result.mistakes))


def _simulate(result: Any) -> None:
    contest, blackjack = result.players[0].win_rate is not None, result.deck is not None
    if contest:
        rows = [[seat.player, percent(seat.ev, seat.ci95, digits=2)] for seat in result.players]
        print_table(Table(["Player", "Win rate (95%)"], rows))
    else:
        rows = [
            [
                seat.player,
                percent(seat.ev, seat.ci95, signed=True) if blackjack else payoff(seat.ev, seat.ci95),
                "–" if math.isnan(seat.sd) else f"{seat.sd:.4f}",
                *(percent(share, digits=2) for share in (seat.wins, seat.pushes, seat.losses)),
            ]
            for seat in result.players
        ]
        value = "Value a round (95%)" if blackjack else "Mean payoff (95%)"
        print_table(Table(["Player", value, "SD", "Wins", "Pushes", "Losses"], rows))
    if blackjack:
        say("Values and SDs are in minimum bets. A flat player stakes one a round; a counter often stakes more.")
    speed, played = short_count(float(f"{result.n / result.seconds:.3g}")), unit_name("rounds", contest)
    say(f"{result.n:,} {played} in {result.seconds:.2f} s ({speed} a second), seed {result.seed}")


def _replay(result: Any) -> None:
    say("\n".join(result.log))
    say(f"Net: {result.net:+g}", "bold")


def _train(result: Any) -> None:
    resumed = f", resumed from {result.resumed_from:,}" if result.resumed_from else ""
    contest = getattr(result, "win_rate", None) is not None
    unit = unit_name(result.unit, contest)
    say(f"{result.n:,} {unit}{resumed}, in {result.seconds:.1f} s with seed {result.seed}")
    say(f"Stopped because {result.stopped}.")
    shown = result.curve[:: -max(1, len(result.curve) // 6)][::-1]
    if hasattr(result, "regret"):
        print_table(Table([unit.title(), "Regret"], [[f"{p['n']:,}", percent(p["regret"])] for p in shown], 0))
        console.print(result.chart_as_played())
        say("")
        _grade(result)
    else:
        rows = []
        for point in [*shown[:-1], {"n": result.n, "ev": result.ev, "ci95": result.ci95}]:
            score = percent(point["ev"], point["ci95"], digits=1) if contest else payoff(point["ev"], point["ci95"])
            rows.append([f"{point['n']:,}", score])
        heading = "Win rate" if contest else "Mean payoff"
        others = " against random players" if result._seats > 1 else ""
        print_table(Table([unit.title(), heading + others], rows, words=0))
    say(f"Saved to {result.out}" if result.out else "Not saved: add --out FILE to keep a player.")


def _count(result: Any) -> None:
    print_table(count_tables.summary_table(result))
    say(count_tables.how_to_count(result.balanced, result.initial_count, result.rounding, result.estimate))
    print_table(count_tables.by_count_table(result))
    for strip in count_tables.in_strips(count_tables.ramp_table(result)):
        print_table(strip)
    print_table(count_tables.effects_table(result))
    if result.indices:
        say(f"The best indices, of {len(result.indices)} used (--json and --out list them all):")
        print_table(count_tables.indices_table(result.indices[:22]))
    say(count_tables.verdict(result), "bold")
    say(f"{result.n:,} rounds, seed {result.seed}" + (f". Report: {result.report}" if result.report else ""))


def _evolve_count(result: Any) -> None:
    print_table(count_tables.tags_table(result.tags))
    say(count_tables.how_to_count(result.balanced, result.initial_count))
    print_table(count_tables.indices_table(result.indices))
    print_table(count_tables.scores_table(result.scores))
    say(f"Each played the same {result.n:,} rounds' shoes, seed {result.seed}.")
    say(f"Saved to {result.out}" if result.out else "Not saved: add --out FILE to keep a system.")


def _compare(result: Any) -> None:
    print_table(standings_table(result.rows))
    if result.meetings:
        print_table(tables.meetings_table(result.rows, result.meetings))
    say(f"Seed {result.seed}. Report: {result.report}")


def _study(result: Any) -> None:
    say(result.title, "bold")
    if result.report is None:
        columns = ["Part", "Game", "Deck", "Player", "Settings", "Train", "Seed", "Status"]
        cells = [[getattr(row, name.lower()) for name in columns] for row in result.rows]
        print_table(Table(columns, [["" if c in (None, {}) else str(c).strip("{}") for c in row] for row in cells], 8))
        return say(f"{len(cells):,} cells, of which {sum(row.status == 'missing' for row in result.rows):,} would run.")
    for (part, metric), rows in groupby((row for row in result.rows if row.metric), lambda row: (row.part, row.metric)):
        say(part)
        print_table(study_table(points_of(list(rows)), metric))
    if any(row.metric in ("ev", "regret") for row in result.rows):
        say(UNITS)
    for row in result.rows:
        if row.error:
            say(f"Failed: {row.player} on {row.game}, seed {row.seed}. {row.error}", "red")
    counts = ", ".join(f"{count} {status}" for status, count in Counter(row.status for row in result.rows).items())
    say(f"Cells: {counts}. Wrote {', '.join(filter(None, (result.csv, result.report, result.pdf)))}")


def _tune(result: Any) -> None:
    print_table(tables.trials_table(result.trials, 5))
    print_table(tables.retrial_table(result))
    say(f"Best: {result.best.method}", "bold")
    say(f"{len(result.trials)} trials, seed {result.seed}. Report: {result.report}")


_VIEWS = {
    "tune": _tune,
    "chart": _chart,
    "solve": _solve,
    "advise": _advise,
    "grade": _grade,
    "simulate": _simulate,
    "replay": _replay,
    "train": _train,
    "count": _count,
    "evolve_count": _evolve_count,
    "compare": _compare,
}
