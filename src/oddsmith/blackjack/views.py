"""How the results of blackjack's own commands look, in the terminal and in a notebook."""

from oddsmith.blackjack.reports import count_tables
from oddsmith.blackjack.results import CountResult, EvolvedCount, ReadChart, Replay
from oddsmith.core.pages import Page

INDICES_SHOWN = 22


def show_chart(result: ReadChart, page: Page) -> None:
    page.chart(result.chart)
    if result.out:
        page.say(f"Chart saved to {result.out}")


def show_replay(result: Replay, page: Page) -> None:
    page.say("\n".join(result.log))
    page.say(f"Net: {result.net:+g}", "bold")


def show_count(result: CountResult, page: Page) -> None:
    page.table(count_tables.summary_table(result))
    page.say(count_tables.how_to_count(result.balanced, result.initial_count, result.rounding, result.estimate))
    page.table(count_tables.by_count_table(result))
    for strip in count_tables.in_strips(count_tables.ramp_table(result)):
        page.table(strip)
    page.table(count_tables.effects_table(result))
    if result.indices:
        page.say(f"The best indices, of {len(result.indices)} used (--json and --out list them all):")
        page.table(count_tables.indices_table(result.indices[:INDICES_SHOWN]))
    page.say(count_tables.verdict(result), "bold")
    played = f"{result.n:,} rounds, seed {result.seed}"
    page.say(f"{played}. Report: {result.report}" if result.report else played)


def show_evolved_count(result: EvolvedCount, page: Page) -> None:
    page.table(count_tables.tags_table(result.tags))
    page.say(count_tables.how_to_count(result.balanced, result.initial_count))
    page.table(count_tables.indices_table(result.indices))
    page.table(count_tables.scores_table(result.scores))
    page.say(f"Each played the same {result.n:,} rounds' shoes, seed {result.seed}.")
    page.where_saved(result.out, "a system")
