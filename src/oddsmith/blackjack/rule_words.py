"""Each rule in plain words."""

from typing import NamedTuple

from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.shorthand import ALL_TOKENS, format_penetration

_DOUBLES = {
    "DOA": "You may double on any two cards.",
    "D8": "You may double on two cards that make hard 8 to 11.",
    "D9": "You may double on two cards that make hard 9 to 11.",
    "D10": "You may double on two cards that make hard 10 or 11.",
    "D11": "You may double on two cards that make hard 11.",
    "DAN": "You may double on any number of cards.",
    "ND": "You may not double.",
}
_SURRENDERS = {
    "NS": "You may not surrender.",
    "LS": "You may give up half the bet on your first two cards, unless the dealer has a natural.",
    "LS10": "Against a ten you may give up half the bet on your first two cards, unless the dealer has a natural.",
    "ES": "You may give up half the bet on your first two cards, even if the dealer has a natural.",
    "ES10": "Against a ten you may give up half the bet on your first two cards, even if the dealer has a natural.",
}
_HOLE_CARDS = {
    "PEEK": "The dealer checks for a natural before you play.",
    "NOPEEK": "The dealer's hole card is not checked, so a natural takes doubled and split bets too.",
    "ENHC": "The dealer has no hole card, and a natural takes doubled and split bets too.",
    "OBO": "The dealer has no hole card, and a natural takes only the original bet.",
}
# By a field of `Rules`, what it means when true and when false. An empty sentence is not said.
_SWITCHES = {
    "hit_soft_17": ("The dealer hits soft 17.", "The dealer stands on soft 17."),
    "double_after_split": ("You may double after a split.", "You may not double after a split."),
    "split_by_rank": ("Only cards of one rank make a pair.", ""),
    "resplit_aces": ("Aces may be split again.", "Aces may be split only once."),
    "hit_split_aces": ("Split aces play like any other hand.", "Split aces get one card each."),
    "double_split_aces": ("A split ace may be doubled.", ""),
    "insurance": ("Insurance is offered against an ace, and pays 2:1.", "There is no insurance."),
    "push_21": ("A drawn 21 ties with a dealer's natural.", ""),
    "push_22": ("A dealer who ends on 22 pushes every standing hand, but for those that have won already.", ""),
    "ties_lose": ("Equal totals lose, and so does a natural against a natural.", ""),
    "win_21": ("Your 21 always wins, even against a natural.", ""),
    "bonus_21": (
        "A winning 21 that was not doubled pays 3:2 with five cards, 2:1 with six and 3:1 with more. "
        "6-7-8 and 7-7-7 pay 3:2, in one suit 2:1, and in spades 3:1.",
        "",
    ),
    "rescue": ("After a double you may give up the hand, and lose half of your own stake on it.", ""),
    "free_double": ("A double on two cards that make hard 9, 10 or 11 is a free bet.", ""),
    "free_split": ("Splitting any pair but tens gives the added hand a free bet.", ""),
}
_ABOUT_SPLITS = ("double_after_split", "split_by_rank", "resplit_aces", "hit_split_aces", "double_split_aces")


class Stated(NamedTuple):
    field: str  # of `Rules`
    token: str
    words: str


def in_words(rules: Rules) -> list[Stated]:
    stated = []
    for field in vars(rules):
        is_moot = field in _ABOUT_SPLITS and rules.hands == 1
        if not is_moot and (words := _sentence(rules, field)):
            stated.append(Stated(field, token_of(rules, field), words))
    return stated


def _sentence(rules: Rules, field: str) -> str:
    value = getattr(rules, field)
    if field in _SWITCHES:
        if_true, if_false = _SWITCHES[field]
        return if_true if value else if_false
    match field:
        case "decks" if value is None:
            return "The deck is infinite, so no card changes the odds of the next."
        case "decks":
            return "The shoe holds one deck." if value == 1 else f"The shoe holds {value} decks."
        case "double":
            return _DOUBLES[value]
        case "hands":
            return "You may not split." if value == 1 else f"You may split a pair, to {value} hands in all."
        case "surrender":
            return _SURRENDERS[value]
        case "hole":
            return _HOLE_CARDS[value]
        case "natural_pays":
            return f"A natural pays {value.numerator}:{value.denominator}."
        case "penetration" | "rounds" | "burnt" if rules.decks is None:
            return ""
        case "penetration" if rules.rounds and value == 1:
            return ""
        case "penetration":
            return f"The shoe is dealt to {float(value):.0%}." if value else "The cards are shuffled after every round."
        case "rounds":
            return f"The cards are shuffled after round {value}." if value else ""
        case "burnt" if value == 1:
            return "One card is burnt unseen after each shuffle."
        case "burnt":
            return f"{value} cards are burnt unseen after each shuffle." if value else ""
        case "charlie":
            return f"A hand of {value} cards that is not bust wins, unless the dealer has a natural." if value else ""
        case "doubles":
            return f"A doubled hand may be doubled again, to {value} doubles in all." if value > 1 else ""
    raise KeyError(field)


def token_of(rules: Rules, field: str) -> str:
    value = getattr(rules, field)
    for token, meaning in ALL_TOKENS.items():
        if meaning == (field, value):
            return token
    if field == "decks":
        return f"{value}D"
    if field == "rounds":
        return f"RO{value}"
    if field == "burnt":
        return f"BURN{value}"
    if field == "natural_pays":
        return f"{value.numerator}:{value.denominator}"
    return format_penetration(rules)
