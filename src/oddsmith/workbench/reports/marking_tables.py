"""A class's marks, as the terminal and the reports both show them."""

from collections.abc import Sequence

from oddsmith.core.pages import TextTable
from oddsmith.workbench.reports.figures import NOTHING, amount, unit_name
from oddsmith.workbench.results.marking import Mark, Marking


def ranked(marks: Sequence[Mark], result: Marking) -> list[Mark]:
    """With the baselines among them."""
    return sorted([*result.baselines, *marks], key=Mark.standing)


def marks_table(marks: Sequence[Mark], result: Marking, numbered: bool = True) -> TextTable:
    """The rows are in the order of `ranked`. Equal marks share a place."""
    finished = [mark.standing() for mark in marks if mark.status == "ok"]
    rows = []
    for mark in ranked(marks, result):
        place = str(1 + sum(other < mark.standing() for other in finished)) if mark.status == "ok" else ""
        rounds = f"{mark.n:,}" if mark.n or not mark.exact else NOTHING
        seconds = NOTHING if mark.status == "baseline" else f"{mark.seconds:.1f}"
        rows.append([place, shown_name(mark, result), mark.status, *_figures(mark, result).values(), rounds, seconds])
    played = unit_name("rounds", result.terms.in_shares).title()
    columns = ["#", "Submission", "Status", *_figures(result.baselines[0], result), played, "Seconds"]
    if numbered:
        return TextTable(columns, rows, words=3)
    return TextTable(columns[1:], [row[1:] for row in rows], words=2)


def shown_name(mark: Mark, result: Marking) -> str:
    """With its suffix, if another has the same name."""
    has_namesake = sum(row.submission == mark.submission for row in result.rows) > 1
    return mark.file if mark.file and has_namesake else mark.submission


def _figures(mark: Mark, result: Marking) -> dict[str, str]:
    """By column."""
    terms = result.terms
    if not has_judge(result):
        heading = "Win rate" if terms.in_shares else "Mean payoff"
        return {heading: amount(mark.ev, mark.ev_ci95, terms, signed=not terms.in_shares, digits=2)}
    figures = {"Regret": amount(mark.regret, mark.ci95, terms, digits=3)}
    if result.bets:
        figures["Value"] = amount(mark.ev, mark.ev_ci95, terms, signed=True, digits=2)
    return figures


def has_judge(result: Marking) -> bool:
    return result.baselines[0].regret is not None


def how_marked(result: Marking) -> str:
    played = unit_name("rounds", result.terms.in_shares)
    sentences = [f"Each had {result.n:,} {played}, on the same deals, with seed {result.seed}."]
    if result.bets:
        sentences.append(
            f"The shoe was dealt to the cut, with bets of {result.bets}. Regret is what a player gives up in a round "
            "against one that knows the exact odds of the cards left, as a share of the minimum bet. "
            "Value is what it can expect to win in a round."
        )
    elif has_judge(result):
        unit = ", as a share of the bet" if result.terms.in_bets else ""
        sentences.append(f"Regret is what a player gives up in a round against best play{unit}.")
    else:
        sentences.append("The game has no judge, so there is no regret. Any other seats held random.")
    sentences.append("A figure with no interval is exact. Intervals are 95%, and allow for rare mistakes.")
    return " ".join(sentences)
