"""How the results of the commands that any game gets look, in the terminal and in a notebook."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from oddsmith.core.lazy import imported
from oddsmith.core.pages import Figure, Page, TextTable
from oddsmith.workbench.reports import tables
from oddsmith.workbench.reports.figures import amount, payoff, percent, short_count, unit_name, value_of_a_round
from oddsmith.workbench.reports.marking_tables import how_marked, marks_table, shown_name
from oddsmith.workbench.reports.study_tables import UNITS, needs_units, points_by_metric, study_table
from oddsmith.workbench.results.answers import Advice, Solution
from oddsmith.workbench.results.base import Result
from oddsmith.workbench.results.comparing import Comparison
from oddsmith.workbench.results.marking import Marking
from oddsmith.workbench.results.scores import Grade, SeatResult, Simulation
from oddsmith.workbench.results.studies import Row, Study
from oddsmith.workbench.results.training import Training, comparable_points, regret_interval
from oddsmith.workbench.results.tuning import Tuning

CURVE_POINTS_SHOWN = 6  # about
TRIALS_SHOWN = 5


def show_fields(result: Result, page: Page) -> None:
    """For a part of a result, such as one of its rows."""
    rows = [[name, str(value)] for name, value in result.to_dict().items() if value is not None]
    page.table(TextTable(["Field", "Value"], rows, words=2))


def _drawn_by(function: str, *args: object) -> Callable[[], list[Figure]]:
    """The plots are slow to import, and the terminal never needs them."""

    def draw() -> list[Figure]:
        figures: Callable[..., list[Figure]] = imported(f"oddsmith.workbench.reports.{function}")
        return figures(*args)

    return draw


def show_solution(result: Solution, page: Page) -> None:
    conditions = "for the first seat" if result.terms.in_shares else result.terms.conditions
    page.say(f"Best play:  {value_of_a_round(result.ev, 0.0, result.terms, conditions)}")
    if result.chart is not None:
        page.say(f"Best chart: {amount(result.chart_ev, 0.0, result.terms, signed=True)}\n")
        page.chart(result.chart)
        if result.out:
            page.say(f"Chart saved to {result.out}")
    elif result.states is not None:
        page.say(f"Solved exactly, over {result.states:,} states.")
        page.where_saved(result.out, "the best player")


def show_advice(result: Advice, page: Page) -> None:
    rows = []
    for action, value in sorted(result.values.items(), key=lambda item: -item[1]):
        row = [action, f"{value:+.6f}"]
        if result.visits:
            row.append(f"{result.visits[action]:,}")
        rows.append(row)
    page.table(TextTable(["Action", "Value", "Visits"] if result.visits else ["Action", "Value"], rows))
    if result.tree:
        page.say("\n".join(result.tree) + "\n")
    if result.true_count is not None:
        page.say("The values are estimates, for a shoe that is typical of that count.")
        page.say(f"{result.player} plays {result.best} at a count of {result.true_count:+g}", "bold")
    elif result.player:
        page.say(f"{result.player} plays {result.best} (seed {result.seed})", "bold")
    else:
        page.say(f"Best: {result.best}", "bold")
    if result.insurance is not None:
        page.say(f"Insurance adds {result.insurance:+.6f}: {'take' if result.insurance > 0 else 'decline'} it.")


def show_grade(result: Grade, page: Page) -> None:
    terms = result.terms
    if result.regret is None:
        page.say(f"{result.player}: {percent(result.ev, result.ci95, signed=True)} of a minimum bet a round")
        page.say(f"Simulated to the cut over {result.n:,} rounds with seed {result.seed}. A counter has no regret.")
        return
    how = "exactly" if result.exact else f"graded by decision over {result.n:,} rounds with seed {result.seed}"
    if result.exact and result.n:
        how += f", after it learned for {result.n:,} rounds with seed {result.seed}"
    if terms.in_shares:
        how = f"against best play, {how}"
    page.say(f"{result.player}: {value_of_a_round(result.ev, result.ci95, terms, how)}")
    regret = f"Regret: {amount(result.regret, result.ci95, terms)} against best play"
    if result.chart_regret is not None:
        regret += f", {amount(result.chart_regret, 0.0, terms)} against the best chart"
    page.say(regret)
    if result.exploitability is not None:
        page.say(f"Exploitability: {percent(result.exploitability)} against the best response to it")
    if result.mistakes:
        page.say(f"\nCostliest mistakes, of {len(result.mistakes):,}:")
        page.table(tables.mistakes_table(result.mistakes, terms))


def show_simulation(result: Simulation, page: Page) -> None:
    contest = result.players[0].win_rate is not None
    in_bets = result.terms.in_bets
    if contest:
        rows = [[seat.player, percent(seat.ev, seat.ci95, digits=2)] for seat in result.players]
        page.table(TextTable(["Player", "Win rate (95%)"], rows))
    else:
        value = "Value a round (95%)" if in_bets else "Mean payoff (95%)"
        rows = [_seat_row(seat, in_bets) for seat in result.players]
        page.table(TextTable(["Player", value, "SD", "Wins", "Pushes", "Losses"], rows))
    if in_bets:
        page.say("Values and SDs are in minimum bets. A flat player stakes one a round; a counter often stakes more.")
    speed = short_count(float(f"{result.n / result.seconds:.3g}"))
    played = unit_name("rounds", contest)
    page.say(f"{result.n:,} {played} in {result.seconds:.2f} s ({speed} a second), seed {result.seed}")


def _seat_row(seat: SeatResult, in_bets: bool) -> list[str]:
    return [
        seat.player,
        percent(seat.ev, seat.ci95, signed=True) if in_bets else payoff(seat.ev, seat.ci95),
        "–" if math.isnan(seat.sd) else f"{seat.sd:.4f}",
        percent(seat.wins, digits=2),
        percent(seat.pushes, digits=2),
        percent(seat.losses, digits=2),
    ]


def show_training(result: Training, page: Page) -> None:
    score = result.score
    contest = score.win_rate is not None
    unit = unit_name(result.unit, contest)
    resumed = f", resumed from {result.resumed_from:,}" if result.resumed_from else ""
    page.say(f"{result.n:,} {unit}{resumed}, in {result.seconds:.1f} s with seed {result.seed}")
    page.say(f"Stopped because {result.stopped}.")
    curve = comparable_points(result.curve)
    step = max(1, len(curve) // CURVE_POINTS_SHOWN)
    points = curve[::-step][::-1]  # counted back from the last, so that it is among them
    page.plots(_drawn_by("plots:training_figures", result))
    if score.grade is not None:
        rows = [[f"{at['n']:,}", amount(at["regret"], regret_interval(at), result.terms)] for at in points]
        page.table(TextTable([unit.title(), "Regret"], rows, words=0))
        if chart := score.grade.chart_as_played():
            page.chart(chart)
            page.say("")
        if contest:
            page.say(f"Win rate against random players: {percent(score.ev, score.ci95, digits=1)}")
        show_grade(score.grade, page)
    else:
        points[-1] = {"n": result.n, "ev": score.ev, "ci95": score.ci95}  # from more rounds than the curve's
        heading = "Win rate" if contest else "Mean payoff"
        if result.seats > 1:
            heading += " against random players"
        rows = [[f"{at['n']:,}", _sampled_score(at["ev"], at["ci95"], contest)] for at in points]
        page.table(TextTable([unit.title(), heading], rows, words=0))
    page.where_saved(result.out, "a player")


def _sampled_score(ev: float, ci95: float, contest: bool) -> str:
    return percent(ev, ci95, digits=1) if contest else payoff(ev, ci95)


def show_comparison(result: Comparison, page: Page) -> None:
    page.table(tables.standings_table(result.rows, result.terms))
    if result.meetings:
        page.table(tables.meetings_table(result.rows, result.meetings))
    page.plots(_drawn_by("plots:comparison_figures", result))
    page.say(f"Seed {result.seed}. Report: {result.report}")


def show_tuning(result: Tuning, page: Page) -> None:
    page.table(tables.trials_table(result.trials, TRIALS_SHOWN))
    page.table(tables.retrial_table(result))
    page.plots(_drawn_by("tuning:course_figures", result))
    page.say(f"Best: {result.best.method}", "bold")
    page.say(f"{len(result.trials)} trials, seed {result.seed}. Report: {result.report}")


def show_marking(result: Marking, page: Page) -> None:
    page.table(marks_table(result.rows, result))
    for row in result.rows:
        if row.error:
            page.say(f"{shown_name(row, result)}: {row.error}", "red")
        for note in row.notes:
            page.say(f"{shown_name(row, result)}: {note}")
    page.say(how_marked(result))
    if kept := sum(row.kept for row in result.rows):
        page.say(f"Unchanged, and not run again: {kept} of {len(result.rows)}.")
    if result.report:
        page.say(f"Wrote {result.csv}, and {result.report}, which leads to a page for each.")
    else:
        page.say("Not saved: add --out DIR for a gradebook, and a page for each submission.")


def show_study(result: Study, page: Page) -> None:
    page.say(result.title, "bold")
    if result.report is None:
        _show_dry_run(result.rows, page)
        return
    for part, rows in groupby(result.rows, lambda row: row.part):
        for metric, points in points_by_metric(list(rows)).items():
            page.say(part)
            page.table(study_table(points, metric))
            page.plots(_drawn_by("study_plots:study_figures", points, metric, result.axes.get(part)))
    if any(map(needs_units, result.rows)):
        page.say(UNITS)
    for row in result.rows:
        if row.error:
            page.say(f"Failed: {row.label or row.player} on {row.game}, seed {row.seed}. {row.error}", "red")
    by_status = Counter(row.status for row in result.rows)
    counts = ", ".join(f"{count} {status}" for status, count in by_status.items())
    written = ", ".join(path for path in (result.csv, result.report, result.pdf) if path)
    page.say(f"Cells: {counts}. Wrote {written}")


def _show_dry_run(rows: list[Row], page: Page) -> None:
    columns = ["Part", "Game", "Deck", "Player", "Settings", "Train", "Seed", "Status"]
    body = []
    for row in rows:
        settings = ", ".join(f"{key}={value}" for key, value in row.settings.items())
        cells = [row.part, row.game, row.deck, row.player, settings, row.train, row.seed, row.status]
        body.append(["" if cell is None else str(cell) for cell in cells])
    page.table(TextTable(columns, body, words=len(columns)))
    missing = [row for row in rows if row.status == "missing"]
    page.say(f"{len(rows):,} cells, of which {len(missing):,} would run.")
