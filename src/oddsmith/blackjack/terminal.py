"""How the results of blackjack's own commands look in the terminal."""

from oddsmith.blackjack.reports import count_tables
from oddsmith.blackjack.results import CountResult, EvolvedCount, ReadChart, Replay
from oddsmith.cli.printing import print_chart, print_table, say, say_where_saved

INDICES_SHOWN = 22


def show_chart(result: ReadChart) -> None:
    print_chart(result.chart, result.out)


def show_replay(result: Replay) -> None:
    say("\n".join(result.log))
    say(f"Net: {result.net:+g}", "bold")


def show_count(result: CountResult) -> None:
    print_table(count_tables.summary_table(result))
    say(count_tables.how_to_count(result.balanced, result.initial_count, result.rounding, result.estimate))
    print_table(count_tables.by_count_table(result))
    for strip in count_tables.in_strips(count_tables.ramp_table(result)):
        print_table(strip)
    print_table(count_tables.effects_table(result))
    if result.indices:
        say(f"The best indices, of {len(result.indices)} used (--json and --out list them all):")
        print_table(count_tables.indices_table(result.indices[:INDICES_SHOWN]))
    say(count_tables.verdict(result), "bold")
    played = f"{result.n:,} rounds, seed {result.seed}"
    say(f"{played}. Report: {result.report}" if result.report else played)


def show_evolved_count(result: EvolvedCount) -> None:
    print_table(count_tables.tags_table(result.tags))
    say(count_tables.how_to_count(result.balanced, result.initial_count))
    print_table(count_tables.indices_table(result.indices))
    print_table(count_tables.scores_table(result.scores))
    say(f"Each played the same {result.n:,} rounds' shoes, seed {result.seed}.")
    say_where_saved(result.out, "a system")
