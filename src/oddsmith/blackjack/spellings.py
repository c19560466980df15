"""Rules as forums and other programs spell them, turned into our own shorthand."""

import re
import unicodedata
from collections.abc import Callable

from oddsmith.core import progress

_MONEY = r"\d[\d,.]{0,12}k?"
_LIMITS = rf"[$€£] ?{_MONEY}(?: ?(?:-|to) ?[$€£]?{_MONEY})?"
_NO = r"\b(?:no|non)[ -]?"
_IN_FIGURES = dict(zip(("four", "five", "six", "seven", "eight", "nine"), "456789", strict=True))
_CARDS = rf"(\d\d?|{'|'.join(_IN_FIGURES)})[ -]?cards?"
_ENDS = r"(?![\w.:/%]|[ -]?(?:decks?|to|cards?)\b| %)"  # after a number that starts no other rule


def _splits_as_hands(match: re.Match[str]) -> str:
    """RS and SPL count splits, and SP counts hands."""
    return f"sp{int(match[1]) + 1}"


def _decimal_as_percent(match: re.Match[str]) -> str:
    percent = float(f".{match[1]}") * 100
    return f"{percent:.7f}".rstrip("0").rstrip(".") + "%"


def _charlie(match: re.Match[str]) -> str:
    return f"charlie{_IN_FIGURES.get(match[1], match[1])}"


def _redoubles_as_doubles(match: re.Match[str]) -> str:
    """To redouble once is to double twice."""
    return "redouble2" if match[1] == "once" else "redouble3"


# Each pattern and its replacement, tried in turn on the whole text, in small letters.
_PHRASES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # The variants come first, since their names hold words that mean other things below.
    (r"\bspanish(?:[ -]?21|[ -]blackjack)?\b(?![ -]?decks?\b)", "spanish21"),
    (r"\bfree[ -]?bet(?:[ -](?:blackjack|bj))?\b", "freebet"),
    (rf"\b{_CARDS}[ -]?(?:charlie|charley|trick)\b", _charlie),
    (rf"\bcharlie[ =:-]?{_CARDS}\b", _charlie),
    (rf"\bcharlie[ =:-](\d\d?){_ENDS}", _charlie),
    (r"\b([4-9])cc\b", _charlie),
    (r"\b(?:dealer(?:'?s)? )?(?:push(?:es)?(?: on)?[ -]?22|22 (?:is a )?push(?:es)?)\b", "push22"),
    (r"\b(?:ties?[ -]loses?|(?:dealer|house) (?:wins|takes)(?: all| on)? (?:ties|pushes))\b", "tieslose"),
    (r"\b(?:(?:player(?:'?s)? )?21 (?:always )?wins|win[ -]21)\b", "win21"),
    (r"\b(?:21 bonus(?:es)?|bonus[ -]21s?)\b", "bonus21"),
    (r"\b(?:(?:double[ -]?down|dd)[ -]?(?:rescue|surrender)|surrender after doubl(?:e|ing))\b", "rescue"),
    (r"\bre-doubl", "redoubl"),
    (r"\bredoubl(?:e|ing) (once|twice)\b", _redoubles_as_doubles),
    (rf"\bredoubl(?:es?|ing)[ =:-]?(?:up to )?(\d){_ENDS}", r"redouble\1"),
    (r"\bredoubl(?:es|ing)\b", "redouble"),
    (r"\bfree[ -]?doubl(?:es?|ing)(?: downs?)?(?:(?: and| &|,)? splits?)\b", "freedouble freesplit"),
    (r"\bfree[ -]?doubl(?:es?|ing)(?: downs?)?\b", "freedouble"),
    (r"\bfree[ -]?split(?:s|ting)?\b", "freesplit"),
    (rf"{_NO}(charlie|push22|p22|win21|bonus21|rescue|ddr|redouble|freedouble|freesplit)\b", r"n\1"),
    # Rounds to a shuffle, and burnt cards.
    (rf"\bro[ =:-](\d+){_ENDS}", r"ro\1"),
    (r"(?<![\w.:/=])(\d+) rounds(?: (?:to a|per|a) (?:shuffle|shoe|deck))?\b", r"ro\1"),
    (r"\bburn(?:s|t|ed)?[ =:-]?(\d+)[ -]?cards?\b", r"burn\1"),
    (rf"\bburn(?:s|t|ed)?[ =:-](\d+){_ENDS}", r"burn\1"),
    (r"(?<![\w.:/=])(\d+) (?:burn(?:t|ed)? cards?|cards? burn(?:t|ed))\b", r"burn\1"),
    (rf"{_NO}burn(?: cards?)?\b", "burn0"),
    (r"\b(?:(?:a|one) )?burn card\b", "burn1"),
    # How deep the shoe is dealt, in decks.
    (r"\b(?:dealt|deal) (?:to )?([\d.]+)(?![\d.]*(?:[:/%x]|d\b))(?: decks?)?", r"dealt=\1"),
    (r"\bcut(?:[ -]?off)?[ =:]?([\d.]+)(?![\d.]*(?:[:/%x]|d\b))(?: decks?(?! ?\w))?", r"cut=\1"),
    (r"(?<![\w.:/=])([\d.]+)[ -]?(?:decks? |d )?(?:cut(?:[ -]?off)?|behind)\b(?!=)", r"cut=\1"),
    (r"(?<![\w.:/=])([\d.]+)[ -]?(?:decks? )?dealt\b(?!=)", r"dealt=\1"),
    (r"(?<=%) (?:dealt|deep)\b", ""),
    # The number of decks.
    (r"\b(?:single|one)[ -]?deck", "1d"),
    (r"\b(?:double|two)[ -]?decks?", "2d"),
    (r"\bfour[ -]?decks?", "4d"),
    (r"\bsix[ -]?decks?", "6d"),
    (r"\beight[ -]?decks?", "8d"),
    (r"\binfinite(?:[ -]?decks?)?", "inf"),
    (r"\b(\d+)[ -]?decks?\b", r"\1d"),
    (r"\b(\d+)x(\d\d)%?(?!\w)", r"\1d \2%"),
    # The rules of play.
    (r"\b(?:1|one) card (?:on|to|after) (?:rsa|split aces)", "nhsa"),
    (r"\b(?:dealer )?([hs])(?:its?|tands?)(?: on)? (?:soft|all) 17s?", r"\g<1>17"),
    (r"\bdouble after split(?:ting|s)?", "das"),
    (r"\bre-?split aces", "rsa"),
    (r"\b([le])(?:ate|arly) surrender", r"\1s"),
    (rf"{_NO}(?:surr(?:ender)?|sur|ls)\b", "ns"),
    (rf"{_NO}(das|ds|rsa|hsa|ins)\b", r"n\1"),
    (rf"{_NO}peek", "nopeek"),
    (rf"(?:\beuropean )?{_NO}hole(?:[ -]card)?", "enhc"),
    (r"\beuropean(?: (?:rules|style|blackjack))?\b", "enhc"),
    (r"\bamerican(?: (?:rules|style|hole card))?\b", "peek"),
    (rf"{_NO}(?:dd|doubl(?:e|ing))\b", "nd"),
    (r"\bdo?(8|9|10)(?:[-/]?10)?[-/]?11\b", r"d\1"),
    (r"\b(?:rs|spl) ?=? ?(\d)\b", _splits_as_hands),
    (r"\b(?:(?:bj|blackjack) )?(?:pays )?(\d+) ?(?::|to) ?(\d+)", r"\1:\2"),
    # How deep the shoe is dealt, as a share.
    (r"(?<![\w.=/:])0?\.(\d{1,9})(?![\w.%/:])", _decimal_as_percent),
    (r" %| ?\bpen(?:etration)?\b", lambda match: "%" if "%" in match[0] else ""),
]
_OTHER_NAMES = {
    "1D": "SD",
    "2D": "DD",
    "DOA": "DA2 D2",
    "D8": "DO8",
    "D9": "DO9",
    "D10": "DO10",
    "D11": "DO11",
    "DAN": "DA DAX D3",
    "ND": "NDD",
    "DAS": "DS",
    "NDAS": "NDS",
    "LS": "LSR",
    "ES": "ESR",
    "NS": "NLS",
    "PEEK": "AHC",
    "ENHC": "ALL NHC",
    "1:1": "21E",
    "PUSH22": "P22",
    "NPUSH22": "NP22",
    "RESCUE": "DDR",
    "NRESCUE": "NDDR",
    "REDOUBLE": "RDA",
}
ALIASES = {alias: token for token, aliases in _OTHER_NAMES.items() for alias in aliases.split()}
# Real rules that Oddsmith does not play. They must not be taken for typing slips.
UNSUPPORTED = {
    "NMSE": "no mid-shoe entry, which limits only when you may sit down",
    "NMS": "no mid-shoe entry, which limits only when you may sit down",
    "BB1": "busted bets plus one are lost to a dealer's natural",
    "BB+1": "busted bets plus one are lost to a dealer's natural",
}


def words_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub("[–—−]", "-", text).replace("_", " ")
    if limits := re.search(_LIMITS, text):
        progress.note(f"The table limits {limits[0].rstrip(',')} are no rule. Give them to `count` with --bets.")
    text = " ".join(re.sub(_LIMITS, " ", text).split())
    for pattern, meaning in _PHRASES:
        text = re.sub(pattern, meaning, text, flags=re.ASCII)
    return [word.upper() for word in re.findall(r"[^\s,;·•|()-]+", text) if word != "/"]
