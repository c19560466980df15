"""The ways people name a hand or an up card."""

import re
from collections.abc import Sequence
from typing import NamedTuple

INFINITY = 99.0
ACE = 11.0
TENS = dict.fromkeys("JQK", "T")
_LONGEST_LABEL = 60
_FINER_THAN_ANY_CARD = 1e-4
_NAMES = "two three four five six seven eight nine ten jack queen king ace deuce"
_WORDS = dict(zip(_NAMES.split(), "23456789tjqka2", strict=True))
_CARD_IN_WORDS = rf"\b({'|'.join(_WORDS)})(e?s)?\b"
_OR_MORE = r"(.+?) ?(?:\+|(?:or|and|&) (?:more|up|higher|above|over|greater))|(.*?)(?:>=|≥) ?(.+)"
_OR_LESS = r"(.+?) ?(?:-|(?:or|and|&) (?:less|lower|below|under|fewer))|(.*?)(?:<=|≤) ?(.+)"
_UP_CARD_NUMBERS = {"10": "T", "1": "A", "11": "A", "0": None}
_NUMBER = r"\d{1,4}(?:\.\d{1,3})?"
_CARD = rf"(?:{_NUMBER}|[atjqk])"
_KINDS = {"h": "hard", "n": "hard", "p": "pair", "sp": "pair", "split": "pair", "sur": "surrender", "r": "surrender"}
_HEADING = re.compile(
    r"(?:\w[.)] )?(?:(?:players?|your|late|early|pair) )?(hard|soft|pair|split|surrender)(?:s|ting)?"
    r"(?: (?:totals?|hands?|strategy|chart|table|values?))?(?: ?\(.*\))?:?"
)
_DOUBLED = r"doubled|after (?:a )?doubl(?:e|ing)(?: down)?|(?:double (?:down )?)?rescue|redoubl(?:e|ing)"
_PART_OF_LABEL = re.compile(rf"(?P<free>free )?(?:(?P<doubled>{_DOUBLED}):? )?(?P<rest>.*)")
_PART_HEADING = re.compile(
    rf"(?:(?:the )?(?P<free>free)(?:[ -]bet)?|(?P<own>real[ -]money|own))?[ ,]*(?P<doubled>{_DOUBLED})?"
    r" ?(?P<hands>hands?)?[ ,:-]*(?P<rest>.*)"
)


class Label(NamedTuple):
    """`kind` is hard, soft, pair, bonus or surrender; `s` where that letter may mean soft or split; or empty.

    A bonus row's number is its two cards side by side, such as 67.
    """

    kind: str
    low: float
    high: float
    sure: bool = False  # of a pair: it names the card, and not the total
    part: str = ""  # the section of the chart, if the label names one

    @classmethod
    def of(cls, kind: str, value: float, sure: bool = False) -> "Label":
        """For one hand, and not a range of them."""
        return cls(kind, value, value, sure)


def heading_kind(text: str) -> str:
    """Only a whole heading counts: "Dealer hits soft 17" is a title."""
    match = _HEADING.fullmatch(re.sub(r"[*_'’]", "", text.lower()).strip())
    return _KINDS.get(match[1], match[1]) if match else ""


def heading_part(text: str) -> tuple[str, str] | None:
    """The section of a chart that a heading such as "Free hands" opens, and any kind of hand that it names too.

    "Free Bet" alone is a title.
    """
    plain = re.sub(r"\(.*\)|[*_#'’]", "", text.lower()).strip()
    match = _PART_HEADING.fullmatch(plain)
    if not match or not (match["free"] or match["own"] or match["doubled"]):
        return None
    kind = heading_kind(match["rest"])
    if (match["rest"] and not kind) or not (kind or match["hands"] or match["doubled"]):
        return None
    return _part(match), kind


def _part(match: re.Match[str]) -> str:
    return " ".join(name for name in ("free", "doubled") if match[name])


def up_card(text: str, known: Sequence[str]) -> str | None:
    """A column's label. Tens keep their letters, since a chart may have a column for each."""
    word = re.sub(r"^(?:dealer|up ?card|up|vs?\.?|d)[ _]?(?=\d|[at]$)", "", text.lower())
    word = _WORDS.get(word, word).replace(",", ".")
    if not re.fullmatch(_CARD, word, re.ASCII):
        return None
    label = word.upper() if word.isalpha() else f"{float(word):g}"
    return label if label in known else _UP_CARD_NUMBERS.get(label, label)


def parse_label(text: str) -> Label | None:
    if len(text) > _LONGEST_LABEL:
        return None
    match = _PART_OF_LABEL.fullmatch(_tidied(text))
    found = _hand(match["rest"]) if match else None
    return found._replace(part=_part(match)) if match and found else None


def _hand(text: str) -> Label | None:
    if match := re.fullmatch(r"bonus ([678])[ ,-]?([678])", text):
        return Label.of("bonus", float("".join(sorted(match.groups()))))
    if found := _single(text):
        return found
    if match := re.fullmatch(_OR_MORE, text):
        found = _single("".join(match.groups("")))
        return found._replace(high=INFINITY) if found else None
    if match := re.fullmatch(_OR_LESS, text):
        found = _single("".join(match.groups("")))
        return found._replace(low=0) if found else None
    return _inequality(text) or _range(text)


def _tidied(text: str) -> str:
    """In small letters, with cards as symbols, a hyphen for "to", and nothing that is only decoration."""
    text = re.sub(_CARD_IN_WORDS, _as_symbol, text.lower())
    text = re.sub("[–—−]", "-", text)
    text = re.sub(r"[\[\]()\"'’]|\btotals?\b|\bof\b|:$", "", text).replace("_", " ")
    text = re.sub(r" (?:to|through|thru) |\.\.+", "-", text)
    return " ".join(text.split())


def _as_symbol(match: re.Match[str]) -> str:
    word, plural = match.groups()
    return f"{_WORDS[word]}s" if plural else _WORDS[word]


def _inequality(text: str) -> Label | None:
    """Such as `hard <9`."""
    match = re.fullmatch(r"(.*?)([<>]) ?(.+)", text)
    if not match:
        return None
    kind, sign, number = match.groups()
    bound = _single(kind + number)
    if not bound:
        return None
    if sign == "<":
        return bound._replace(low=0, high=bound.low - _FINER_THAN_ANY_CARD)
    return bound._replace(low=bound.low + _FINER_THAN_ANY_CARD, high=INFINITY)


def _range(text: str) -> Label | None:
    """Such as `13-16`, `A2-A6` or `13, 14`."""
    for cut in re.finditer(r" ?(-|/|&|\bor\b|\band\b|,| ) ?", text):
        left = _single(text[: cut.start()])
        right = _single(text[cut.end() :])
        if not (left and right) or right.kind not in ("", left.kind):
            continue
        if left.kind == "soft" and not right.kind and right.low <= 10:  # as in A2-6
            right = Label.of("soft", right.low + ACE)
        low, high = sorted((left.low, right.low))
        # "10-6" and "10,6" are two cards, and only neighbours can be a list of totals.
        is_span = cut[1] == "-" and (left.low < right.low or high > 10 or left.kind)
        is_list = high - low == 1 and (low > 10 or left.kind)
        if is_span or is_list:
            return left._replace(low=low, high=high)
    return None


def _single(text: str) -> Label | None:
    """One hand, perhaps with its kind before or after it."""
    match = re.fullmatch(
        r"(?:(hard|soft|pair|split|surrender|sur|sp|[hnprs])(?:(?<=\w{4})s)?[ ,:-]{0,2})?(.+?)(?: (hard|soft|pair))?",
        text.strip(),
    )
    if not match:
        return None
    before, hand, after = match.groups("")
    kind = _KINDS.get(before, before) or after
    hand = hand.strip()
    if kind in ("hard", "soft") and _has_decimal_comma(hand):
        hand = hand.replace(",", ".")
    found = _cards(hand, kind)
    if not found:
        return None
    if kind == "surrender":
        return found._replace(kind="surrender pair" if found.kind == "pair" else kind)
    kinds_agree = kind in ("", found.kind) or (kind == "s" and found.kind == "pair")
    return found if kinds_agree else None


def _has_decimal_comma(text: str) -> bool:
    """`1,7` is an ace and a seven."""
    match = re.fullmatch(r"(\d\d?),\d{1,3}", text)
    return match is not None and int(match[1]) > 1


def _cards(text: str, kind: str) -> Label | None:
    """A total or some cards, which stood beside that `kind`, if any."""
    written_twice = re.fullmatch(r"([2-9atjqk]|10|11)\1", text)
    if written_twice and (kind != "pair" or text in ("aa", "tt")):  # "pair 22" may be a total
        return Label.of("pair", _value(written_twice[1]), sure=True)
    if re.fullmatch(_NUMBER, text, re.ASCII):
        if float(text) <= 22:
            return Label.of(kind, float(text))
        return _cards(text, "") if kind == "pair" else None
    if re.fullmatch("[atjqk]", text):
        return Label.of("pair", _value(text), sure=True)
    if match := re.fullmatch(rf"({_CARD})(ds|[hsdp])", text, re.ASCII):
        return _with_suffix(match[1], match[2])
    if match := re.fullmatch(rf"({_CARD})[ ,:/+-]{{1,3}}({_CARD})|(a)({_CARD})|({_CARD})(a)", text, re.ASCII):
        return _two_cards([card for card in match.groups() if card], hyphenated="-" in text)
    return None


def _with_suffix(card: str, suffix: str) -> Label | None:
    """`16h` is hard, `18s` soft, `8s` and `8p` are pairs, and `12ds` is two aces."""
    value = _value(card)
    if suffix == "ds":
        return Label.of("pair", ACE, sure=True) if value == 12 else None
    if suffix == "s" and (value <= 10 or card == "a"):
        return Label.of("pair", value, sure=True)
    kind = {"h": "hard", "s": "soft"}.get(suffix, "pair")
    return Label.of(kind, value)


def _two_cards(cards: list[str], hyphenated: bool) -> Label | None:
    low, high = sorted(map(_value, cards))
    if low == high:
        return Label.of("pair", low, sure=True)
    if "a" in cards:
        return Label.of("soft", high if high > ACE else low + ACE)  # A18 gives the total, and A7 the other card
    if high == low + 10 and high <= 21 and not hyphenated:  # a soft hand's two totals, as in 8/18
        return Label.of("soft", high)
    return None


def _value(card: str) -> float:
    if card == "a":
        return ACE
    return 10.0 if card.isalpha() else float(card)
