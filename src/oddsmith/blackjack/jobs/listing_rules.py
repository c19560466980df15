"""`rules`: what can be typed as a game of blackjack."""

from oddsmith.blackjack.deck_sources import DECK_NAMES
from oddsmith.blackjack.rules import PRESETS
from oddsmith.blackjack.shorthand import format_rules
from oddsmith.cli.printing import print_table, say
from oddsmith.core.pages import TextTable

_RULES = {
    "decks": "6D; 1D to 100D; INF",
    "soft 17": "S17 stand; H17 hit",
    "double on": "DOA any two cards; D8, D9, D10, D11 hard totals from that to 11; DAN any number of cards; ND never",
    "after a split": "DAS may double; NDAS",
    "hands by splitting": "SP4; SP3; SP2; SP1 no splitting. RANK demands equal ranks",
    "split aces": "NRSA; RSA resplit; HSA hit and double them; DSA only double them",
    "surrender": "NS none; LS late; ES early; LS10, ES10 against tens only",
    "hole card": "PEEK; NOPEEK not checked; ENHC none dealt; OBO none dealt, only the first bet lost",
    "natural pays": "3:2; any ratio",
    "insurance": "INS; NINS",
    "drawn 21": "loses to a dealer's natural; PUSH21",
    "shuffle": "75% dealt; 4.5/6; CSM after every round",
}


def list_rules() -> None:
    print_table(TextTable(["Rule", "Tokens, the default first"], list(_RULES.items()), words=2))
    presets = [[name, format_rules(rules)] for name, rules in PRESETS.items()]
    print_table(TextTable(["Preset", "Rules"], presets, words=2))
    say(f"Decks for --deck: {', '.join(DECK_NAMES)}")
