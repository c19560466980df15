"""Small things that users type: counts such as `10M`, `name:key=value` and `file.py:name`."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from oddsmith.core.errors import InputError, quoted

MAX_COUNT = 10**15
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_COUNT = re.compile(r"(\d{1,3}(?:[,_ ]\d{3})+|\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?) ?([kmbg]?)", re.ASCII)
CURRENCY = "[$€£¥]"
_DIGITS = r"(?:\d{1,3}(?:[,_ ]\d{3})+|\d{1,20})(?:\.\d{0,20})?|\.\d{1,20}"
_AMOUNT = re.compile(rf"\+?{CURRENCY}? ?((?:{_DIGITS})(?:e[-+]?\d{{1,2}})?) ?([kmbg]?) ?{CURRENCY}?", re.ASCII)
_REFERENCE = re.compile(r"(.+\.py)(?::([^:]*))?(:.*)?", re.DOTALL)
_SETTINGS = re.compile(r":\s*[\w-]+\s*=")


def parse_count(value: int | float | str, what: str = "count", least: int = 1) -> int:
    """A whole number typed as `1e9`, `10M` or `10,000`."""
    match = _COUNT.fullmatch(str(value).strip().lower())
    number = Decimal(re.sub("[,_ ]", "", match[1])) * _SCALES[match[2]] if match else None
    if number is None or not least <= number <= MAX_COUNT or number % 1:
        raise InputError(
            f"The {what} {quoted(value)} is not a whole number from {least} to 1e15. "
            "Write it like 50000, 50,000, 5e4 or 50k."
        )
    return int(number)


def parse_amount(value: float | str, what: str) -> float:
    """Money, typed as a count is, or with a sign of currency or with cents: `10k`, `$10,000`, `2.50`."""
    amount = amount_in(value)
    if amount is None:
        raise InputError(f"The {what} {quoted(value)} is not an amount. Write it like 10000, 10,000, $10,000 or 10k.")
    return amount


def amount_in(value: object) -> float | None:
    match = _AMOUNT.fullmatch(" ".join(str(value).lower().split()))
    if not match or re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", match[1]):  # much of the world writes 1.200 for 1,200
        return None
    amount = float(Decimal(re.sub("[,_ ]", "", match[1])) * _SCALES[match[2]])
    return amount if amount <= MAX_COUNT else None


def share_in(value: object) -> float | None:
    """A number typed as `0.05`, `5%` or `1/20`."""
    text = str(value).strip()
    top, slash, bottom = text.removesuffix("%").partition("/")
    try:
        share = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        return None
    if not math.isfinite(share):
        return None
    return share / 100 if text.endswith("%") else share


def parse_switch(value: object, what: str) -> bool:
    typed = str(value).strip().lower()
    if typed not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(f"{what} cannot be {quoted(value)}. Give true or false.")
    return typed in ("true", "yes", "on", "1")


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise InputError(f"Cannot run for {quoted(seconds)} seconds. Give a number above 0.")


def parse_range(value: str | Sequence[float], what: str) -> tuple[float, float]:
    """`1-12`, `$10–$1,000`, `25-1k` or a pair of numbers."""
    text = value if isinstance(value, str) else "-".join(map(str, value))
    ends = re.split(r"[-–—:]|to", text.strip().lower().removesuffix("spread"))
    amounts = [amount for end in ends if (amount := amount_in(end)) is not None]
    if len(ends) != 2 or len(amounts) != 2:
        raise InputError(f"Cannot read the {what} {quoted(text)}. Write the least and the most, like 1-12.")
    low, high = amounts
    if not 0 < low <= high:
        fault = "are upside down" if low else "start at 0"
        raise InputError(f"The {what} {quoted(text)} {fault}. Write the least, above 0, and then the most.")
    return low, high


class Spec(NamedTuple):
    name: str
    settings: dict[str, str]


def parse_spec(text: str) -> Spec:
    """`name` or `name:key=value,key=value`. A comma that starts no new key belongs to the value."""
    name, _, rest = str(text).strip().partition(":")
    settings: dict[str, str] = {}
    for part in re.split(r",(?=\s*[\w-]+\s*=)", rest) if rest.strip() else []:
        key, equals, value = (piece.strip() for piece in part.partition("="))
        key = key.lower().replace("-", "_")
        if not (key and equals and value):
            raise InputError(f"Cannot read the setting {quoted(part)} of {quoted(name)}. Write key=value.")
        if key in settings:
            raise InputError(f"The setting {quoted(key)} of {quoted(name)} is given twice. Keep one.")
        settings[key] = value
    return Spec(name.strip().lower().replace("_", "-"), settings)


class Reference(NamedTuple):
    """`file.py:name`, perhaps followed by `:key=value,…`."""

    path: str
    name: str
    settings: str


def parse_reference(text: str) -> Reference | None:
    """A file that is named in a setting does not count."""
    settings = _SETTINGS.search(text)
    end = settings.start() if settings else len(text)
    match = _REFERENCE.fullmatch(text[:end])
    if match and not match[2]:
        raise InputError(f"{quoted(text, 200)} names nothing in the file. Write {match[1]}:Name.")
    return Reference(match[1], match[2], (match[3] or "") + text[end:]) if match else None
