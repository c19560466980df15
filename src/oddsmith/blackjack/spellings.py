"""Rules as forums and other programs spell them, turned into our own shorthand."""

import re
import unicodedata
from collections.abc import Callable

from oddsmith.core import progress

_MONEY = r"\d[\d,.]{0,12}k?"
_LIMITS = rf"[$€£] ?{_MONEY}(?: ?(?:-|to) ?[$€£]?{_MONEY})?"
_NO = r"\b(?:no|non)[ -]?"


def _splits_as_hands(match: re.Match[str]) -> str:
    """RS and SPL count splits, and SP counts hands."""
    return f"sp{int(match[1]) + 1}"


def _decimal_as_percent(match: re.Match[str]) -> str:
    percent = float(f".{match[1]}") * 100
    return f"{percent:.7f}".rstrip("0").rstrip(".") + "%"


# Each pattern and its replacement, tried in turn on the whole text, in small letters.
_PHRASES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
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
}
ALIASES = {alias: token for token, aliases in _OTHER_NAMES.items() for alias in aliases.split()}
# Real rules that Oddsmith does not play. They must not be taken for typing slips.
UNSUPPORTED = {
    "PUSH22": "a dealer's 22 pushes",
    "P22": "a dealer's 22 pushes",
    "NMSE": "no mid-shoe entry, which limits only when you may sit down",
    "NMS": "no mid-shoe entry, which limits only when you may sit down",
    "RDA": "redoubling",
    "DDR": "double down rescue",
    "BB1": "busted bets plus one are lost to a dealer's natural",
    "BB+1": "busted bets plus one are lost to a dealer's natural",
    "CHARLIE": "a long hand wins",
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
