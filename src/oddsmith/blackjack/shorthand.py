"""Rules as people type them, such as `6D H17 DAS LS`, read and written."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, cast

from oddsmith.blackjack.rules import (
    CHARLIES,
    MAX_DECKS,
    MAX_DOUBLES,
    MAX_HANDS,
    MAX_ROUNDS,
    PRESET_DECKS,
    PRESETS,
    Rules,
)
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
# The same for the variants. One at its default is never written out, so a classic game's name has none of them.
VARIANT_TOKENS: dict[str, tuple[str, object]] = {
    **{f"CHARLIE{cards}": ("charlie", cards) for cards in CHARLIES},
    "NCHARLIE": ("charlie", None),
    "PUSH22": ("push_22", True),
    "NPUSH22": ("push_22", False),
    "TIESLOSE": ("ties_lose", True),
    "NTIESLOSE": ("ties_lose", False),
    "WIN21": ("win_21", True),
    "NWIN21": ("win_21", False),
    "BONUS21": ("bonus_21", True),
    "NBONUS21": ("bonus_21", False),
    "RESCUE": ("rescue", True),
    "NRESCUE": ("rescue", False),
    **{f"REDOUBLE{doubles}": ("doubles", doubles) for doubles in range(2, MAX_DOUBLES + 1)},
    "NREDOUBLE": ("doubles", 1),
    "FREEDOUBLE": ("free_double", True),
    "NFREEDOUBLE": ("free_double", False),
    "FREESPLIT": ("free_split", True),
    "NFREESPLIT": ("free_split", False),
}
ALL_TOKENS = TOKENS | VARIANT_TOKENS
NAMED_GAME = "Named game"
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
    NAMED_GAME: {"SPANISH21": "Spanish 21", "FREEBET": "Free Bet"},
    "Charlie": {
        "NCHARLIE": "none",
        "CHARLIE5": "five cards win",
        "CHARLIE6": "six cards win",
        "CHARLIE7": "seven cards win",
    },
    "Dealer's 22": {"NPUSH22": "busts", "PUSH22": "pushes"},
    "Rescue a double": {"NRESCUE": "no", "RESCUE": "yes"},
    "Redouble": {"NREDOUBLE": "no", "REDOUBLE2": "two doubles in all", "REDOUBLE3": "three doubles in all"},
}
_UNSAID = ("NHSA", "NPUSH21")  # needed only to override a preset
_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?)"


class _Given(NamedTuple):
    """A field's value, and the word that gave it."""

    word: str
    value: object


def parse_rules(text: str) -> Rules:
    rules, _ = parse_game(text)
    return rules


def parse_game(text: str) -> tuple[Rules, str]:
    """The rules, and the name of the deck that goes with them."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The rules are over {MAX_LENGTH} characters long. Give shorthand such as '6D H17'.")
    given: dict[str, _Given] = {}
    for word in words_of(text):
        for field, value in _meaning(word).items():
            _give(given, field, word, value)
    if not given:
        raise InputError("No rules were given. Give shorthand such as '6D H17 DAS LS', or a preset.")

    preset = str(given.pop("preset").value) if "preset" in given else ""
    depths = {field: given.pop(field) for field in ("CUT", "DEALT") if field in given}
    changes: dict[str, Any] = {field: value for field, (_, value) in given.items()}
    rules = replace(PRESETS.get(preset, Rules()), **changes)

    for field, (word, value) in depths.items():  # these are in decks, so they wait for the number of decks
        decks = cast(Fraction, value)
        dealt = decks if field == "DEALT" else (rules.decks or 0) - decks
        share = _share(word, dealt / (rules.decks or 1))
        _give(given, "penetration", word, share)
        rules = replace(rules, penetration=share)
    if "rounds" in given:
        if "penetration" not in given:  # the rounds take the cut card's place
            rules = replace(rules, penetration=Fraction(1))
        elif not rules.penetration:
            raise InputError(f"The rules 'CSM' and {quoted(given['rounds'].word)} conflict. Keep one.")
    return rules, PRESET_DECKS.get(preset, "default")


def field_of(token: str) -> str:
    """The field of `Rules` that a menu's token sets."""
    (field,) = _meaning(token)
    return field


def with_token(text: str, token: str) -> str:
    """The same rules, but for the one that this token sets."""
    field = field_of(token)
    replaced = {field, "CUT", "DEALT"} if field == "penetration" else {field}
    if token == "CSM":
        replaced.add("rounds")
    words = []
    for word in words_of(text):
        if re.fullmatch(f"{_NUMBER}/{_NUMBER}", word):  # it sets two rules, and one of them may have to stay
            dealt, decks = word.split("/")
            parts = [f"{decks}D", f"{_decimal(100 * Fraction(dealt) / _decks(word, Fraction(decks)))}%"]
            words += parts if field in ("decks", "penetration") else [word]
        else:
            words.append(word.lower() if word.lower() in PRESETS else word)
    is_replaced = [not replaced.isdisjoint(_meaning(word.upper())) for word in words]
    place = is_replaced.index(True) if any(is_replaced) else len(words)
    kept = [word for word, goes in zip(words, is_replaced, strict=True) if not goes]
    return " ".join([*kept[:place], token, *kept[place:]])


def _give(given: dict[str, _Given], field: str, word: str, value: object) -> None:
    earlier = given.setdefault(field, _Given(word, value))
    if earlier.value != value:
        raise InputError(f"The rules {quoted(earlier.word)} and {quoted(word)} conflict. Keep one.")


def _meaning(word: str) -> dict[str, object]:
    """Values for fields of `Rules`, or for `preset`, `CUT` or `DEALT`."""
    token = ALIASES.get(word, word)
    if match := re.fullmatch(f"(CUT|DEALT)={_NUMBER}", token, re.ASCII):
        return {match[1]: Fraction(match[2])}
    if token in ALL_TOKENS:
        field, value = ALL_TOKENS[token]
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
    if match := re.fullmatch(r"RO(\d{1,9})", token, re.ASCII):
        return {"rounds": _rounds(word, int(match[1]))}
    if match := re.fullmatch(r"BURN(\d{1,9})?", token, re.ASCII):
        return {"burnt": int(match[1] or 1)}
    if re.fullmatch(r"CHARLIE\d*", token):
        fix = f"Use CHARLIE{CHARLIES[0]} to CHARLIE{CHARLIES[-1]}."
        raise InputError(f"The rule {quoted(word)} needs a number of cards from {CHARLIES[0]} to {CHARLIES[-1]}. {fix}")
    if re.fullmatch(r"REDOUBLE\d*", token):
        raise InputError(f"The rule {quoted(word)} needs the most doubles of one hand. Use REDOUBLE2 or REDOUBLE3.")
    if word == "SPANISH":
        raise InputError("The Spanish deck is no rule. Give --deck spanish, or the whole game as spanish21.")
    if word in UNSUPPORTED:
        raise InputError(f"Oddsmith does not play the rule {word} ({UNSUPPORTED[word]}). Leave it out.")
    slips = [known for known in (*ALL_TOKENS, *PRESETS, "lasvegas") if _is_slip_for(word, known.upper())]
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


def _rounds(word: str, rounds: int) -> int:
    if not 1 <= rounds <= MAX_ROUNDS:
        raise InputError(f"The rule {quoted(word)} is out of range. Use RO1 to RO{MAX_ROUNDS}.")
    return rounds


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
    if _states_penetration(rules):
        words.append(format_penetration(rules))
    if rules.rounds:
        words.append(f"RO{rules.rounds}")
    if rules.burnt:
        words.append(f"BURN{rules.burnt}")
    return " ".join(words + variant_tokens(rules))


def _states_penetration(rules: Rules) -> bool:
    if rules.rounds:
        return rules.penetration < 1
    if not rules.penetration:  # CSM is among the tokens
        return False
    return rules.decks is not None or rules.penetration != Rules.penetration


def variant_tokens(rules: Rules) -> list[str]:
    """Those that set the game apart from classic blackjack."""
    tokens = []
    for token, (field, value) in VARIANT_TOKENS.items():
        if getattr(rules, field) == value and value != getattr(Rules, field):
            tokens.append(token)
    return tokens


def format_penetration(rules: Rules) -> str:
    """As a percentage if that is exact, and otherwise in decks."""
    percent = _decimal(rules.penetration * 100)
    if Fraction(percent) == rules.penetration * 100:
        return f"{percent}%"
    return f"{_decimal(rules.penetration * (rules.decks or 1))}/{rules.decks}"


def _decimal(number: Fraction) -> str:
    return f"{float(number):.9f}".rstrip("0").rstrip(".")
