"""How the results of blackjack's own commands look, in the terminal and in a notebook."""

from oddsmith.blackjack.reports import count_tables
from oddsmith.blackjack.results import CountResult, EvolvedCount, ExplainedRules, ReadChart, Replay, RuleList
from oddsmith.core.pages import Page, TextTable
from oddsmith.workbench.reports.tables import percent

INDICES_SHOWN = 22


def show_chart(result: ReadChart, page: Page) -> None:
    page.chart(result.chart)
    if result.out:
        page.say(f"Chart saved to {result.out}")


def show_replay(result: Replay, page: Page) -> None:
    page.say("\n".join(result.log))
    page.say(f"Net: {result.net:+g}", "bold")


def show_rule_list(result: RuleList, page: Page) -> None:
    page.table(TextTable(["Rule", "Tokens, the default first"], list(result.tokens.items()), words=2))
    page.table(TextTable(["Preset", "Rules"], list(result.presets.items()), words=2))
    page.say(f"Decks for --deck: {', '.join(result.decks)}")
    page.say("`oddsmith rules GAME` says a game's rules in words, with what each is worth.")


def show_explained_rules(result: ExplainedRules, page: Page) -> None:
    rows = []
    for row in result.rows:
        worths = [percent(worth, signed=True, digits=3) for worth in (row.worth, row.worth_here)]
        rows.append([row.rule, row.words, *(["usual", ""] if row.usual else worths)])
    page.table(TextTable(["Rule", "In words", "Alone", "Here"], rows, words=2))
    page.say(f"The usual game is {result.usual_rules}.")
    page.say("Alone is what a rule adds to that game, and Here what it adds to this one, for a player who plays best.")
    page.say("Rules help or spoil one another, so neither column adds up to the difference.")
    own, usual = (percent(ev, signed=True, digits=3) for ev in (result.ev, result.usual_ev))
    page.say(f"Best play: {own} of the bet a round, off the top, against {usual} in the usual game.", "bold")


def show_count(result: CountResult, page: Page) -> None:
    page.table(count_tables.summary_table(result))
    page.say(count_tables.how_it_counts(result))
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
