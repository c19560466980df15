"""The counting tables that the terminal and the reports both show."""

from collections.abc import Mapping, Sequence
from typing import Any

from oddsmith.workbench.reports.document import Table
from oddsmith.workbench.reports.tables import percent


def verdict(result: Any) -> str:
    if abs(result.win_per_round) <= result.ci95 or result.ci95 != result.ci95:
        return "Too close to call: the interval includes zero. Play more rounds with -n."
    if result.win_per_round < 0:
        return "This is a losing game, however large the bankroll."
    return f"This game wins {result.win_per_hour:,.2f} an hour, with an SD of {result.sd_per_hour:,.0f}."


def summary_table(result: Any) -> Table:
    def figure(value: float | None, digits: int = 0) -> str:
        return "none" if value is None else f"{value:,.{digits}f}"

    bank = f"of {result.bankroll:,g}"
    rows = {
        "Win a round (95%)": f"{result.win_per_round:+.4f} ± {result.ci95:.4f}",
        "SD a round": figure(result.sd_per_round, 3),
        "Average bet": figure(result.average_bet, 2),
        "Advantage": percent(result.advantage, result.ci95 / result.average_bet, signed=True, digits=3),
        "N0, in rounds": figure(result.n0),
        "SCORE": figure(result.score, 1),
        f"Risk of ruin {bank}": percent(result.risk_of_ruin, digits=2),
        f"  in a trip of {result.trip_rounds:,} rounds": percent(result.trip_risk, digits=2),
        f"  before winning {result.goal:,g}": percent(result.risk_before_goal, digits=2),
        f"Bankroll for a risk of {100 * result.risk:g}%": figure(result.bankroll_for_risk),
        "Betting, playing and insurance correlations": ", ".join(f"{c:.2f}" for c in result.correlations.values()),
    }
    return Table([f"{result.system}, {len(result.indices)} indices", ""], list(rows.items()))


def by_count_table(result: Any) -> Table:
    rows = [
        [
            f"{at.count:+}",
            percent(at.frequency, digits=2),
            "too rare" if at.rare else percent(at.advantage, at.ci95, signed=True, digits=2),
            "–" if at.rare else f"{at.variance:.2f}",
            f"{at.bet:,g}",
        ]
        for at in result.by_count
        if at.frequency >= 0.002
    ]
    return Table([count_name(result), "Frequency", "Advantage (95%)", "Variance", "Bet"], rows, words=0)


def count_name(result: Any) -> str:
    return "True count" if result.balanced else "Running count"


def ramp_table(result: Any) -> Table:
    counts = [f"{count:+}" for count in result.ramp]
    counts = ["any"] if len(counts) == 1 else [f"≤ {counts[0]}", *counts[1:-1], f"≥ {counts[-1]}"]
    return Table([count_name(result), *counts], [["Bet", *(f"{bet:,g}" for bet in result.ramp.values())]])


def tags_table(tags: Mapping[str, float]) -> Table:
    return Table(["Card", *tags], [["Tag", *map(_tag, tags.values())]])


def effects_table(result: Any) -> Table:
    rows = [
        [card, _tag(tag), percent(result.effects_of_removal[card], signed=True)] for card, tag in result.tags.items()
    ]
    return Table(["Card", "Tag", "Effect of removal"], rows)


def _tag(tag: float) -> str:
    return f"{tag:+g}" if tag else "0"


def condition(index: Any) -> str:
    return f"{index.direction.replace('>=', '≥')} {index.index:+}"


def indices_table(indices: Sequence[Any]) -> Table:
    rows = [[i.hand, i.up, i.action, condition(i), f"{100 * i.gain:.4f}" if i.gain else "–"] for i in indices]
    return Table(["Hand", "Up card", "Action", "When", "Min. bets per 100 rounds"], rows, words=4)


def scores_table(scores: Sequence[Mapping[str, Any]]) -> Table:
    rows = [[row["system"], str(row["indices"]), f"{row['score']:.1f} ± {row['ci95']:.1f}"] for row in scores]
    return Table(["System", "Indices", "SCORE (95%)"], rows)
