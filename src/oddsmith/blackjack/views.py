"""How the results of blackjack's own commands look, in the terminal and in a notebook."""

from oddsmith.blackjack.results import ExplainedRules, ReadChart, Replay, RuleList
from oddsmith.core.pages import Page, TextTable
from oddsmith.workbench.reports.figures import percent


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
