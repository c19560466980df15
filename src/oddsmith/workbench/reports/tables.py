"""Tables that the terminal and the reports both show."""

import math
from collections.abc import Sequence
from typing import Any

from oddsmith.core.judge import Mistake
from oddsmith.workbench.ranking.standings import Standing
from oddsmith.workbench.reports.document import Table


def percent(value: float | None, ci95: float | None = 0.0, signed: bool = False, digits: int = 4) -> str:
    if value is None or math.isnan(value):
        return "–"
    text = f"{round(100 * value, digits) + 0.0:{'+' if signed else ''}.{digits}f}%"
    return text if ci95 == 0 else text + interval(None if ci95 is None else 100 * ci95, digits)


def interval(ci95: float | None, digits: int) -> str:
    """It is never rounded to nothing, which would claim an exact figure."""
    if ci95 is None or math.isnan(ci95):
        return " (too few to tell)"
    return f" ± {max(ci95, 10.0**-digits):.{digits}f}"


def payoff(value: float, ci95: float) -> str:
    """In a game's own units, which need not be bets."""
    return f"{value:+.4f}{interval(ci95, 4)}"


def unit_name(unit: str | None, contest: bool) -> str:
    """A contest's rounds are called games."""
    return "games" if unit == "rounds" and contest else str(unit)


def short_count(n: float) -> str:
    scale, letter = next((pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if n >= pair[0]), (1, ""))
    return f"{n / scale:.4g}{letter}"


def standings_table(rows: Sequence[Standing]) -> Table:
    def scores(row: Standing) -> dict[str, str]:
        if row.regret is not None:
            return {"Value a round": percent(row.ev, signed=True), "Regret": percent(row.regret, row.ci95)}
        if row.money is not None:
            money = f"{row.money:.0f}{interval(row.money_ci95, 0)}"
            return {"Win rate": percent(row.win_rate, row.ci95, digits=1), "Money": money, "Games": f"{row.games:,}"}
        if row.win_rate is not None:
            return {"Win rate": percent(row.win_rate, row.ci95, digits=1)}
        return {"Mean payoff": payoff(row.ev, row.ci95)}

    return Table(
        ["#", "Player", *scores(rows[0]), "Training", "Seconds"],
        [
            [
                str(place),
                row.player,
                *scores(row).values(),
                "–" if row.n is None else f"{short_count(row.n)} {unit_name(row.unit, row.win_rate is not None)}",
                "–" if row.games and row.n is None else f"{row.seconds:.2f}",
            ]
            for place, row in enumerate(rows, 1)
        ],
        words=2,
    )


def mistakes_table(mistakes: Sequence[Mistake], most: int = 10) -> Table:
    return Table(
        ["Hand", "Up card", "Plays", "Better", "Once in", "Cost a round"],
        [
            [m.hand, m.up, m.action, m.best, f"{1 / m.frequency:,.0f} rounds", percent(m.cost, digits=5)]
            for m in mistakes[:most]
        ],
        words=4,
    )


def meetings_table(rows: Sequence[Standing], meetings: Sequence[Any]) -> Table:
    def cell(meeting: Any) -> str:
        return "too few" if math.isnan(meeting.ci95) else f"{100 * meeting.ahead:.0f}±{100 * meeting.ci95:.0f}"

    cells = {(meeting.player, meeting.rival): cell(meeting) for meeting in meetings}
    names = [row.player for row in rows]
    body = [
        [f"{place} {name}", *(cells.get((name, rival), "–") for rival in names)] for place, name in enumerate(names, 1)
    ]
    return Table(["% ahead of", *map(str, range(1, len(names) + 1))], body)


def trials_table(trials: Sequence[Any], most: int | None = None) -> Table:
    """Best first."""
    ranked = sorted(enumerate(trials, 1), key=lambda item: math.inf if item[1].score is None else -item[1].score)
    rows = [[str(n), ", ".join(f"{k}={v}" for k, v in t.settings.items()), _trial_score(t)] for n, t in ranked[:most]]
    return Table(["Trial", "Settings", "Score (95%)"], rows, words=2)


def retrial_table(result: Any) -> Table:
    rows = [["the best trial", _trial_score(result.best)], ["the defaults", _trial_score(result.defaults)]]
    return Table(["On fresh games", "Score (95%)"], rows)


def _trial_score(trial: Any) -> str:
    return f"failed: {trial.error}" if trial.error else percent(trial.score, trial.ci95, digits=3)
