"""The ways people name a hand or an up card."""

import re
from collections.abc import Sequence
from typing import NamedTuple

INFINITY = 99.0
ACE = 11.0
TENS = dict.fromkeys("JQK", "T")
_NAMES = "two three four five six seven eight nine ten jack queen king ace deuce"
_WORDS = dict(zip(_NAMES.split(), "23456789tjqka2", strict=True))
_NUMBER = r"\d{1,4}(?:\.\d{1,3})?"
_CARD = rf"(?:{_NUMBER}|[atjqk])"
_KINDS = {"h": "hard", "n": "hard", "p": "pair", "sp": "pair", "split": "pair", "sur": "surrender", "r": "surrender"}
_HEADING = re.compile(
    r"(?:\w[.)] )?(?:(?:players?|your|late|early|pair) )?(hard|soft|pair|split|surrender)(?:s|ting)?"
    r"(?: (?:totals?|hands?|strategy|chart|table|values?))?(?: ?\(.*\))?:?"
)


class Label(NamedTuple):
    """`kind` is hard, soft, pair or surrender; `s` where that letter may mean soft or split; or empty."""

    kind: str
    low: float
    high: float
    sure: bool = False  # of a pair: it names the card, and not the total


def heading_kind(text: str) -> str:
    """Only a whole heading counts: "Dealer hits soft 17" is a title."""
    match = _HEADING.fullmatch(re.sub(r"[*_'’]", "", text.lower()).strip())
    return _KINDS.get(match[1], match[1]) if match else ""


def up_card(text: str, known: Sequence[str]) -> str | None:
    """A column's label. Tens keep their letters, since a chart may have a column for each."""
    word = re.sub(r"^(?:dealer|up ?card|up|vs?\.?|d)[ _]?(?=\d|[at]$)", "", text.lower())
    word = _WORDS.get(word, word).replace(",", ".")
    if not re.fullmatch(_CARD, word, re.ASCII):
        return None
    label = word.upper() if word.isalpha() else f"{float(word):g}"
    return label if label in known else {"10": "T", "1": "A", "11": "A", "0": None}.get(label, label)


def parse_label(text: str) -> Label | None:
    if len(text) > 60:
        return None
    text = re.sub(r"\b(" + "|".join(_WORDS) + r")(e?s)?\b", lambda m: _WORDS[m[1]] + "s" * bool(m[2]), text.lower())
    text = re.sub(r"[\[\]()\"'’]|\btotals?\b|\bof\b|:$", "", re.sub("[–—−]", "-", text)).replace("_", " ")
    text = " ".join(re.sub(r" (?:to|through|thru) |\.\.+", "-", text).split())
    if found := _single(text):
        return found
    if match := re.fullmatch(
        r"(.+?) ?(?:\+|(?:or|and|&) (?:more|up|higher|above|over|greater))|(.*?)(?:>=|≥) ?(.+)", text
    ):
        found = _single(match[1] or match[2] + match[3])
        return found and found._replace(high=INFINITY)
    if match := re.fullmatch(r"(.+?) ?(?:-|(?:or|and|&) (?:less|lower|below|under|fewer))|(.*?)(?:<=|≤) ?(.+)", text):
        found = _single(match[1] or match[2] + match[3])
        return found and found._replace(low=0)
    if (match := re.fullmatch(r"(.*?)([<>]) ?(.+)", text)) and (found := _single(match[1] + match[3])):
        return (
            found._replace(low=0, high=found.low - 1e-4)
            if match[2] == "<"
            else found._replace(low=found.low + 1e-4, high=INFINITY)
        )
    return _range(text)


def _range(text: str) -> Label | None:
    for cut in re.finditer(r" ?(-|/|&|\bor\b|\band\b|,| ) ?", text):
        left, right = _single(text[: cut.start()]), _single(text[cut.end() :])
        if not (left and right) or right.kind not in ("", left.kind):
            continue
        if left.kind == "soft" and not right.kind and right.low <= 10:
            right = Label("soft", right.low + ACE, right.low + ACE)
        low, high = sorted((left.low, right.low))
        # "10,6" is two cards, and only neighbours can be a list of totals.
        if (cut[1] == "-" and (left.low < right.low or high > 10 or left.kind)) or (
            high - low == 1 and (low > 10 or left.kind)
        ):
            return left._replace(low=low, high=high)
    return None


def _single(text: str) -> Label | None:
    match = re.fullmatch(
        r"(?:(hard|soft|pair|split|surrender|sur|sp|[hnprs])(?:(?<=\w{4})s)?[ ,:-]{0,2})?(.+?)(?: (hard|soft|pair))?",
        text.strip(),
    )
    if not match:
        return None
    kind, rest = _KINDS.get(match[1], match[1]) or match[3] or "", match[2].strip()
    if re.fullmatch(r"\d\d?,\d{1,3}", rest) and kind in ("hard", "soft") and int(rest.split(",")[0]) > 1:
        rest = rest.replace(",", ".")  # a decimal comma
    found = _cards(rest, kind)
    if found and kind == "surrender":
        return found._replace(kind="surrender pair" if found.kind == "pair" else kind)
    return found if found and (kind in ("", found.kind) or (kind, found.kind) == ("s", "pair")) else None


def _cards(text: str, kind: str) -> Label | None:
    def one(kind: str, value: float, sure: bool = False) -> Label:
        return Label(kind, value, value, sure)

    if (text != "11" and (match := re.fullmatch(r"([2-9at]|10|11|[jqk])\1", text)) and kind != "pair") or text in (
        "aa",
        "tt",
    ):
        return one("pair", _value(text[: len(text) // 2]), True)
    if re.fullmatch(_NUMBER, text, re.ASCII):
        return one(kind, float(text)) if float(text) <= 22 else _cards(text, "") if kind == "pair" else None
    if re.fullmatch("[atjqk]", text):
        return one("pair", _value(text), True)
    if match := re.fullmatch(rf"({_CARD})(ds|[hsdp])", text, re.ASCII):
        value = _value(match[1])
        if match[2] == "ds" or (match[2] == "s" and (value <= 10 or match[1] == "a")):
            return one("pair", ACE if match[2] == "ds" else value, True) if match[2] == "s" or value == 12 else None
        return one({"h": "hard", "s": "soft"}.get(match[2], "pair"), value)
    if match := re.fullmatch(rf"({_CARD})[ ,:/+-]{{1,3}}({_CARD})|(a)({_CARD})|({_CARD})(a)", text, re.ASCII):
        cards = [card for card in match.groups() if card]
        low, high = sorted(map(_value, cards))
        if low == high:
            return one("pair", low, True)
        if "a" in cards:
            return one("soft", high if high > ACE else low + ACE)
        if high == low + 10 and high <= 21 and "-" not in text:
            return one("soft", high)
    return None


def _value(card: str) -> float:
    return ACE if card == "a" else 10.0 if card.isalpha() else float(card)
