"""Tables that the terminal and the reports both show."""

import math
from collections.abc import Sequence

from oddsmith.core.judge import Mistake
from oddsmith.core.pages import TextTable
from oddsmith.workbench.reports.figures import (
    NOTHING,
    amount,
    interval,
    payoff,
    percent,
    short_count,
    unit_name,
)
from oddsmith.workbench.results.base import Terms
from oddsmith.workbench.results.comparing import Meeting, Standing
from oddsmith.workbench.results.tuning import Trial, Tuning


def standings_table(rows: Sequence[Standing], terms: Terms) -> TextTable:
    body = []
    for place, row in enumerate(rows, 1):
        training = NOTHING
        if row.n is not None:
            training = f"{short_count(row.n)} {unit_name(row.unit, contest=row.win_rate is not None)}"
        was_timed = row.n is not None or not row.games  # a league times only training
        seconds = f"{row.seconds:.2f}" if was_timed else NOTHING
        body.append([str(place), row.player, *_scores(row, terms).values(), training, seconds])
    return TextTable(["#", "Player", *_scores(rows[0], terms), "Training", "Seconds"], body, words=2)


def _scores(row: Standing, terms: Terms) -> dict[str, str]:
    """By column."""
    regret = {} if row.regret is None else {"Regret": amount(row.regret, row.regret_ci95 or 0.0, terms)}
    if row.win_rate is None and regret:
        return {"Value a round": amount(row.ev, 0.0, terms, signed=True), **regret}
    if row.win_rate is None:
        return {"Mean payoff": payoff(row.ev, row.ci95)}
    heading = "Wins v random" if regret and row.money is None else "Win rate"
    scores = {**regret, heading: percent(row.win_rate, row.ci95, digits=1)}
    if row.games == 0:  # it was never drawn to a table of the league
        return scores | {heading: NOTHING, "Rating": NOTHING, "Money": NOTHING, "Games": "0"}
    if row.rating is not None:
        scores["Rating"] = f"{row.rating:.0f}{interval(row.rating_ci95, 0)}"
    if row.money is not None:
        scores["Money"] = f"{row.money:.0f}{interval(row.money_ci95, 0)}"
        scores["Games"] = f"{row.games:,}"
    return scores


def mistakes_table(mistakes: Sequence[Mistake], terms: Terms, most: int = 10) -> TextTable:
    has_columns = not mistakes or any(mistake.up for mistake in mistakes)
    where = ["Hand", "Up card"] if has_columns else ["Situation"]
    rows = []
    for mistake in mistakes[:most]:
        place = [mistake.hand, mistake.up] if has_columns else [mistake.hand]
        rounds = 1 / mistake.frequency
        once_in = f"{rounds:,.0f}" if rounds >= 10 else f"{rounds:.2g}"
        once_in += f" {unit_name('rounds', terms.in_shares)}"
        rows.append([*place, mistake.action, mistake.best, once_in, amount(mistake.cost, 0.0, terms, digits=5)])
    cost = "Cost a game" if terms.in_shares else "Cost a round"
    return TextTable([*where, "Plays", "Better", "Once in", cost], rows, words=len(where) + 2)


def meetings_table(rows: Sequence[Standing], meetings: Sequence[Meeting]) -> TextTable:
    cells = {(meeting.player, meeting.rival): _share_ahead(meeting) for meeting in meetings}
    names = [row.player for row in rows]
    body = []
    for place, name in enumerate(names, 1):
        body.append([str(place), name, *(cells.get((name, rival), NOTHING) for rival in names)])
    return TextTable(["#", "% ahead of", *map(str, range(1, len(names) + 1))], body, words=2)


def _share_ahead(meeting: Meeting) -> str:
    if math.isnan(meeting.ci95):
        return "too few"
    return f"{100 * meeting.ahead:.0f}±{100 * meeting.ci95:.0f}"


def trials_table(trials: Sequence[Trial], most: int | None = None) -> TextTable:
    """Best first, and the failed last."""

    def loss(number: int) -> float:
        score = trials[number].score
        return math.inf if score is None else -score

    rows = []
    for number in sorted(range(len(trials)), key=loss)[:most]:
        settings = ", ".join(f"{key}={value}" for key, value in trials[number].settings.items())
        rows.append([str(number + 1), settings, _trial_score(trials[number])])
    return TextTable(["Trial", "Settings", "Score (95%)"], rows, words=2)


def retrial_table(result: Tuning) -> TextTable:
    rows = [["the best trial", _trial_score(result.best)], ["the defaults", _trial_score(result.defaults)]]
    return TextTable(["On fresh games", "Score (95%)"], rows)


def _trial_score(trial: Trial) -> str:
    return f"failed: {trial.error}" if trial.error else percent(trial.score, trial.ci95, digits=3)
