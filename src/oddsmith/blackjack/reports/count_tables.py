"""The counting tables that the terminal and the reports both show."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from oddsmith.blackjack.count_results import CountResult, SimulatedScore
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.published import RED_SEVEN
from oddsmith.blackjack.decks import USUAL_LABELS
from oddsmith.core.pages import TextTable
from oddsmith.workbench.reports.figures import NOTHING, interval, payoff, percent

STRIP_COLUMNS = 8
RAREST_SHOWN = 0.002  # a count's frequency
RED_SEVENS = "A red seven counts +1 and a black one 0, which the tag of +0.5 stands for."
_DECKS_LEFT = {"exact": "", "half": ", judged to the nearest half deck", "whole": ", judged to the nearest deck"}
_ROUNDED = {
    "floor": "rounded down, so that -0.5 is -1",
    "truncate": "with its fraction dropped",
    "round": "rounded to the nearest whole number",
}


def verdict(result: CountResult) -> str:
    if math.isnan(result.ci95):
        return "Too few shoes were played to tell. Play more rounds with -n."
    if abs(result.win_per_round) <= result.ci95:
        return "Too close to call: the interval includes zero. Play more rounds with -n."
    if result.win_per_round < 0 and result.kelly and result.warning:
        return "These bets lose, though larger ones would win."
    if result.win_per_round < 0:
        return "This is a losing game, however large the bankroll."
    hour = f"an hour of {result.rounds_per_hour:g} rounds"
    wins = f"This game wins {result.win_per_hour:,.2f} {hour}, with an SD of {result.sd_per_hour:,.0f}"
    return f"{wins}, in the money of the bets."


def how_to_count(
    balanced: bool, start: float, rounding: str = "floor", estimate: str = "exact", ace_weight: float = 0
) -> str:
    words = f"After each shuffle the running count starts at {start + 0.0:g}. Add the tag of every card that you see. "
    if balanced:
        true = f"the running count divided by the decks unseen{_DECKS_LEFT[estimate]}"
        words += f"Bet and play by the true count: {true} ({_ROUNDED[rounding]})."
    else:
        words += f"Bet and play by the running count itself ({_ROUNDED[rounding]})."
    if ace_weight:
        words += (
            f" Count the aces apart. For the bet alone, first add {ace_weight:g} to the running count for each ace "
            "more than the decks unseen should hold, and take as much off for each ace fewer."
        )
    return words


def how_it_bets(result: CountResult) -> str:
    """What the ramp's table does not say."""
    sentences = []
    if result.kelly is not None:
        sentences.append(f"The bets give the most growth at {result.kelly:g} times Kelly.")
    if result.max_risk is not None:
        sentences.append(f"The bets win most within a risk of ruin of {100 * result.max_risk:g}%.")
    if result.leave is not None:
        sentences.append(f"Sit down at a count of {result.wong:+}. Get up below {result.leave:+}, and at a shuffle.")
    return " ".join(sentences)


def how_it_counts(result: CountResult) -> str:
    """With a word of warning, where a system that people know as balanced is not so on this deck."""
    counting = how_to_count(result.balanced, result.initial_count, result.rounding, result.estimate, result.ace_weight)
    if result.system == RED_SEVEN:
        counting += f" {RED_SEVENS}"
    if result.balanced or not _is_balanced_on_usual_deck(result.tags):
        return counting
    return (
        f"The tags are not balanced on this deck: they sum to {result.imbalance:+g} a deck, so the running count "
        f"drifts by that much with every deck dealt, and a true count from 0 would mislead. {counting} "
        "The bets and indices here are for that count, and those published for true counts do not apply."
    )


def _is_balanced_on_usual_deck(tags: Mapping[str, float]) -> bool:
    """Given its tags by card."""
    return tuple(tags) == USUAL_LABELS and sum(tags.values()) + 3 * tags["T"] == 0  # J, Q and K count as T


def summary_table(result: CountResult) -> TextTable:
    def figure(value: float | None, digits: int = 0) -> str:
        return "none" if value is None else f"{value:,.{digits}f}"

    def sampled(value: float | None, ci95: float | None, digits: int) -> str:
        if value is None:
            return "none"
        if ci95 is None or math.isnan(ci95):
            return figure(value, digits) + interval(None, digits)
        return f"{figure(value, digits)} ± {figure(max(ci95, 10.0**-digits), digits)}"

    ruin = percent(result.risk_of_ruin, digits=2)
    if result.risk_of_ruin_range and result.risk_of_ruin_range[0] < 1:
        least, most = result.risk_of_ruin_range
        ruin += f" ({100 * least:.2f} to {100 * most:.2f})"
    bank = f"of {result.bankroll:,.12g}"
    correlations = ", ".join(f"{one:.2f}" for one in result.correlations.values())
    rows = {
        "Win a round (95%)": payoff(result.win_per_round, result.ci95),
        "SD a round": figure(result.sd_per_round, 3),
        "Average bet": figure(result.average_bet, 2),
        "Advantage": percent(result.advantage, result.ci95 / result.average_bet, signed=True, digits=3),
        "N0, in rounds": sampled(result.n0, result.n0_ci95, 0),
        "SCORE": sampled(result.score, result.score_ci95, 1),
        "Certainty equivalent, a round": payoff(result.certainty_equivalent, result.ci95),
        f"Risk of ruin {bank}": ruin,
        f"  in a trip of {result.trip_rounds:,} rounds": percent(result.trip_risk, digits=2),
        f"  before winning {result.goal:,.12g}": percent(result.risk_before_goal, digits=2),
        f"Bankroll for a risk of {100 * result.risk:g}%": figure(result.bankroll_for_risk),
        "Betting, playing and insurance correlations": correlations,
    }
    title = f"{result.system}, {len(result.indices)} indices"
    if result.side_count:
        title += ", aces apart"
    if result.others:
        title += f", {result.others + 1} players"
    return TextTable([title, ""], list(rows.items()))


def by_count_table(result: CountResult) -> TextTable:
    rows = []
    for at in result.by_count:
        if at.frequency < RAREST_SHOWN:
            continue
        advantage = "too rare" if at.rare else percent(at.advantage, at.ci95, signed=True, digits=2)
        variance = NOTHING if at.rare else f"{at.variance:.2f}"
        rows.append([f"{at.count:+}", percent(at.frequency, digits=2), advantage, variance, f"{at.bet:,.12g}"])
    return TextTable([count_name(result.balanced), "Frequency", "Advantage (95%)", "Variance", "Bet"], rows, words=0)


def count_name(balanced: bool) -> str:
    return "True count" if balanced else "Running count"


def ramp_table(result: CountResult) -> TextTable:
    return bets_table(result.balanced, result.ramp, result.spots)


class _Column(NamedTuple):
    """Counts that bet alike."""

    first: int
    last: int
    bet: float
    spots: float


def bets_table(balanced: bool, ramp: Mapping[int, float], spots: Mapping[int, float]) -> TextTable:
    """Counts that bet alike share a column, so that it fits a card."""
    columns = _columns(ramp, spots)
    bets = [f"{column.bet:,.12g}" if column.bet else "sit out" for column in columns]
    if set(spots.values()) == {1}:
        rows = [["Bet", *bets]]
    else:
        rows = [["Bet a spot", *bets], ["Spots", *(f"{column.spots:g}" for column in columns)]]
    return TextTable([count_name(balanced), *_column_names(columns)], rows)


def _columns(ramp: Mapping[int, float], spots: Mapping[int, float]) -> list[_Column]:
    named = [count for steps in (ramp, spots) if len(steps) > 1 for count in steps] or [0]
    counts = range(min(named), max(named) + 1)
    columns = []
    for (bet, spots_played), group in groupby(counts, lambda count: (_step_at(ramp, count), _step_at(spots, count))):
        alike = list(group)
        columns.append(_Column(alike[0], alike[-1], bet, spots_played))
    return columns


def _step_at(steps: Mapping[int, float], count: int) -> float:
    """The first and the last stand for all counts beyond them."""
    return steps[min(max(count, min(steps)), max(steps))]


def _column_names(columns: list[_Column]) -> list[str]:
    if len(columns) == 1:
        return ["any"]
    lowest, *middle, highest = columns
    names = [f"{one.first:+}" if one.first == one.last else f"{one.first:+} to {one.last:+}" for one in middle]
    return [f"≤ {lowest.last:+}", *names, f"≥ {highest.first:+}"]


def in_strips(table: TextTable) -> list[TextTable]:
    """A wide table cut to fit a page or a terminal. Each strip repeats its first column."""
    strips = []
    for first in range(1, len(table.columns), STRIP_COLUMNS):
        span = slice(first, first + STRIP_COLUMNS)
        strips.append(TextTable([table.columns[0], *table.columns[span]], [[row[0], *row[span]] for row in table.rows]))
    return strips


def tags_table(tags: Mapping[str, float]) -> TextTable:
    return TextTable(["Card", *tags], [["Tag", *map(_tag, tags.values())]])


def effects_table(result: CountResult) -> TextTable:
    rows = [
        [card, _tag(tag), percent(result.effects_of_removal[card], signed=True)] for card, tag in result.tags.items()
    ]
    return TextTable(["Card", "Tag", "Effect of removal"], rows)


def _tag(tag: float) -> str:
    return f"{tag:+g}" if tag else "0"


def condition(index: Index) -> str:
    return f"{index.direction.replace('>=', '≥')} {index.index:+}"


def indices_table(indices: Sequence[Index]) -> TextTable:
    rows = []
    for index in indices:
        gain = f"{100 * index.gain:.4f}" if index.gain else NOTHING
        rows.append([index.hand, index.up, index.action, condition(index), gain])
    return TextTable(["Hand", "Up card", "Action", "When", "Min. bets per 100 rounds"], rows, words=4)


def scores_table(scores: Sequence[SimulatedScore]) -> TextTable:
    rows = [[row["system"], str(row["indices"]), f"{row['score']:.1f}{interval(row['ci95'], 1)}"] for row in scores]
    return TextTable(["System", "Indices", "SCORE (95%)"], rows)
