"""`rules`: what can be typed as a game of blackjack."""

from oddsmith.blackjack.deck_sources import DECK_NAMES
from oddsmith.blackjack.results import RuleList
from oddsmith.blackjack.rules import PRESET_DECKS, PRESETS
from oddsmith.blackjack.shorthand import format_rules
from oddsmith.workbench.results.base import with_deck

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
    "shuffle": "75% dealt; 4.5/6; CSM after every round; RO6 after six rounds",
    "burnt cards": "none; BURN1 burns one unseen after each shuffle",
    "a long hand": "is like any other; CHARLIE4 to CHARLIE9 wins with so many cards",
    "a dealer's 22": "is a bust; PUSH22 pushes",
    "equal totals": "push; TIESLOSE",
    "your 21": "is like any total; WIN21 always wins; BONUS21 pays more for five cards or more, 6-7-8 and 7-7-7",
    "a doubled hand": "stands; RESCUE may surrender; REDOUBLE2, REDOUBLE3 may double again, to so many doubles",
    "free bets": "none; FREEDOUBLE on hard 9 to 11; FREESPLIT on any pair but tens",
}


def list_rules() -> RuleList:
    presets = {name: with_deck(format_rules(rules), PRESET_DECKS.get(name)) for name, rules in PRESETS.items()}
    return RuleList(tokens=dict(_RULES), presets=presets, decks=list(DECK_NAMES))
