"""Rules as people type them, such as `6D H17 DAS LS`, read and written."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, cast

from oddsmith.blackjack.rules import MAX_DECKS, MAX_HANDS, PRESETS, Rules
from oddsmith.blackjack.spellings import ALIASES, UNSUPPORTED, words_of
from oddsmith.core.errors import InputError, quoted, unknown

MAX_LENGTH = 1000

# The field of `Rules` that each token sets, and its value. Rules are written out in this order.
TOKENS: dict[str, tuple[str, object]] = {
    "INF": ("decks", None),
    "S17": ("hit_soft_17", False),
    "H17": ("hit_soft_17", True),
    **{token: ("double", token) for token in ("DOA", "D8", "D9", "D10", "D11", "DAN", "ND")},
    "DAS": ("double_after_split", True),
    "NDAS": ("double_after_split", False),
    **{f"SP{hands}": ("hands", hands) for hands in range(1, MAX_HANDS + 1)},
    "RANK": ("split_by_rank", True),
    "NRSA": ("resplit_aces", False),
    "RSA": ("resplit_aces", True),
    "HSA": ("hit_split_aces", True),
    "DSA": ("double_split_aces", True),
    "NHSA": ("hit_split_aces", False),
    **{token: ("surrender", token) for token in ("NS", "LS", "LS10", "ES", "ES10")},
    **{token: ("hole", token) for token in ("PEEK", "NOPEEK", "ENHC", "OBO")},
    "INS": ("insurance", True),
    "NINS": ("insurance", False),
    "PUSH21": ("push_21", True),
    "NPUSH21": ("push_21", False),
    "CSM": ("penetration", Fraction(0)),
}
# The usual choices in words, for menus.
MEANINGS = {
    "Decks": {"1D": "1 deck", "2D": "2 decks", "4D": "4 decks", "6D": "6 decks", "8D": "8 decks", "INF": "infinite"},
    "Soft 17": {"S17": "dealer stands", "H17": "dealer hits"},
    "Double on": {
        "DOA": "any two cards",
        "D9": "hard 9 to 11",
        "D10": "hard 10 or 11",
        "DAN": "any cards",
        "ND": "never",
    },
    "After a split": {"DAS": "may double", "NDAS": "may not double"},
    "Split to": {"SP4": "four hands", "SP3": "three hands", "SP2": "two hands", "SP1": "no splitting"},
    "Resplit aces": {"NRSA": "no", "RSA": "yes"},
    "Surrender": {"NS": "none", "LS": "late", "ES": "early", "ES10": "early, against tens"},
    "Hole card": {"PEEK": "dealer peeks", "NOPEEK": "not checked", "ENHC": "none", "OBO": "none; first bet only"},
    "Natural pays": {"3:2": "3:2", "6:5": "6:5", "1:1": "1:1"},
    "Dealt": {"50%": "50%", "67%": "67%", "75%": "75%", "83%": "83%", "CSM": "one round"},
}
_UNSAID = ("NHSA", "NPUSH21")  # needed only to override a preset
_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?)"


class _Given(NamedTuple):
    """A field's value, and the word that gave it."""

    word: str
    value: object


def parse_rules(text: str) -> Rules:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The rules are over {MAX_LENGTH} characters long. Give shorthand such as '6D H17'.")
    given: dict[str, _Given] = {}
    for word in words_of(text):
        for field, value in _meaning(word).items():
            _give(given, field, word, value)
    if not given:
        raise InputError("No rules were given. Give shorthand such as '6D H17 DAS LS', or a preset.")

    preset = given.pop("preset", None)
    depths = {field: given.pop(field) for field in ("CUT", "DEALT") if field in given}
    changes: dict[str, Any] = {field: value for field, (_, value) in given.items()}
    rules = replace(PRESETS[str(preset.value)] if preset else Rules(), **changes)

    for field, (word, value) in depths.items():  # these are in decks, so they wait for the number of decks
        decks = cast(Fraction, value)
        dealt = decks if field == "DEALT" else (rules.decks or 0) - decks
        share = _share(word, dealt / (rules.decks or 1))
        _give(given, "penetration", word, share)
        rules = replace(rules, penetration=share)
    return rules


def _give(given: dict[str, _Given], field: str, word: str, value: object) -> None:
    earlier = given.setdefault(field, _Given(word, value))
    if earlier.value != value:
        raise InputError(f"The rules {quoted(earlier.word)} and {quoted(word)} conflict. Keep one.")


def _meaning(word: str) -> dict[str, object]:
    """Values for fields of `Rules`, or for `preset`, `CUT` or `DEALT`."""
    token = ALIASES.get(word, word)
    if match := re.fullmatch(f"(CUT|DEALT)={_NUMBER}", token, re.ASCII):
        return {match[1]: Fraction(match[2])}
    if token in TOKENS:
        field, value = TOKENS[token]
        return {field: value}
    if word.lower() in PRESETS:
        return {"preset": word.lower()}
    if match := re.fullmatch(r"(\d{1,9})D", token, re.ASCII):
        return {"decks": _decks(word, Fraction(match[1]))}
    if match := re.fullmatch(f"{_NUMBER}:{_NUMBER}", token, re.ASCII):
        if not Fraction(match[1]) or not Fraction(match[2]):
            raise InputError(f"A natural cannot pay {quoted(word)}. Give a ratio such as 3:2 or 6:5.")
        return {"natural_pays": Fraction(match[1]) / Fraction(match[2])}
    if match := re.fullmatch(f"{_NUMBER}%", token, re.ASCII):
        return {"penetration": _share(word, Fraction(match[1]) / 100)}
    if match := re.fullmatch(f"{_NUMBER}/{_NUMBER}", token, re.ASCII):
        decks = _decks(word, Fraction(match[2]))
        return {"decks": decks, "penetration": _share(word, Fraction(match[1]) / decks)}
    if word in UNSUPPORTED:
        raise InputError(f"Oddsmith does not play the rule {word} ({UNSUPPORTED[word]}). Leave it out.")
    slips = [known for known in (*TOKENS, *PRESETS, "lasvegas") if _is_slip_for(word, known.upper())]
    raise unknown("rule", word, slips, "Rules look like '6D H17 DAS LS 3:2 75%'; `oddsmith rules` lists them.")


def _is_slip_for(typed: str, known: str) -> bool:
    """In a short token, another letter or digit makes another rule. Only their order can be a slip."""
    if sorted(typed) == sorted(known):
        return True
    return len(known) > 5 and re.findall(r"\d+", typed) == re.findall(r"\d+", known)


def _decks(word: str, decks: Fraction) -> int:
    if decks.denominator != 1 or not 1 <= decks <= MAX_DECKS:
        raise InputError(f"The rule {quoted(word)} is out of range. Use 1D to {MAX_DECKS}D, or INF.")
    return int(decks)


def _share(word: str, share: Fraction) -> Fraction:
    if not 0 < share <= 1:
        raise InputError(f"The rule {quoted(word)} must deal some of the shoe and at most all. Try 75% or CSM.")
    return share


def format_rules(rules: Rules) -> str:
    """Every rule, in a form that `parse_rules` reads back."""
    words = [] if rules.decks is None else [f"{rules.decks}D"]
    for token, (field, value) in TOKENS.items():
        if token == "INS":  # the natural's pay has no token, and is written before this one
            words.append(f"{rules.natural_pays.numerator}:{rules.natural_pays.denominator}")
        if getattr(rules, field) == value and token not in _UNSAID:
            words.append(token)
    if rules.penetration and (rules.decks or rules.penetration != Rules.penetration):
        words.append(_penetration(rules))
    return " ".join(words)


def _penetration(rules: Rules) -> str:
    """As a percentage if that is exact, and otherwise in decks."""
    percent = _decimal(rules.penetration * 100)
    if Fraction(percent) == rules.penetration * 100:
        return f"{percent}%"
    return f"{_decimal(rules.penetration * (rules.decks or 1))}/{rules.decks}"


def _decimal(number: Fraction) -> str:
    return f"{float(number):.9f}".rstrip("0").rstrip(".")
