"""How a count looks, in the terminal and in a notebook."""

from oddsmith.blackjack.count_results import CountResult, EvolvedCount
from oddsmith.blackjack.reports import count_tables
from oddsmith.core.pages import Page

INDICES_SHOWN = 22


def show_count(result: CountResult, page: Page) -> None:
    page.table(count_tables.summary_table(result))
    page.say(count_tables.how_it_counts(result))
    page.table(count_tables.by_count_table(result))
    _show_bets(result, page)
    page.table(count_tables.effects_table(result))
    if result.indices:
        page.say(f"The best indices, of {len(result.indices)} used (--json and --out list them all):")
        page.table(count_tables.indices_table(result.indices[:INDICES_SHOWN]))
    _show_verdict(result, page)


def show_answer(result: CountResult, page: Page) -> None:
    """Only what a question can change."""
    page.table(count_tables.summary_table(result))
    _show_bets(result, page)
    _show_verdict(result, page)


def show_evolved_count(result: EvolvedCount, page: Page) -> None:
    page.table(count_tables.tags_table(result.tags))
    page.say(count_tables.how_to_count(result.balanced, result.initial_count, ace_weight=result.ace_weight))
    page.table(count_tables.indices_table(result.indices))
    page.table(count_tables.scores_table(result.scores))
    page.say(f"Each played the same {result.n:,} rounds' shoes, seed {result.seed}.")
    page.where_saved(result.out, "a system")


def _show_bets(result: CountResult, page: Page) -> None:
    if words := count_tables.how_it_bets(result):
        page.say(words)
    for strip in count_tables.in_strips(count_tables.ramp_table(result)):
        page.table(strip)


def _show_verdict(result: CountResult, page: Page) -> None:
    page.say(count_tables.verdict(result), "bold")
    if result.warning:
        page.say(result.warning, "red")
    played = f"{result.n:,} rounds, seed {result.seed}"
    page.say(f"{played}. Report: {result.report}" if result.report else played)
    if result.saved:
        page.say(f"Saved to {result.saved}, for `oddsmith ask`.")
