"""The ways people write a play, and what is assumed where a code says too little."""

import re

from oddsmith.blackjack.chart_codes import LIMITS
from oddsmith.core.errors import InputError, quoted

# Beside the chart's own codes: D and R name no fallback, Y and N answer the row's question,
# and a split followed by a small letter holds only where one may double after it.
_SPELLINGS = {
    "H": "h hit draw",
    "S": "s st stand stay stick",
    "D": "d dd db dbl double fd redouble",
    "Dh": "dh d/h",
    "Ds": "ds d/s",
    "Dr": "dr d/r",
    "P": "p sp spl split fp",
    "Ph": "ph p/h h/p",
    "Ps": "ps p/s",
    "Pd": "pd p/d",
    "Pn": "y/n",
    "R": "r sr su sur surr surrender rescue forfeit",
    "Rh": "rh uh r/h",
    "Rs": "rs us r/s",
    "Rp": "rp up usp r/p",
    "Y": "y yes",
    "N": "n no",
}
KNOWN = {spelling: code for code, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_MAY_HAVE_A_LIMIT = ("S", "D", "Dh", "Ds", "R", "Rs")


def joined(text: str) -> str:
    """A code of several words, such as "double down, else hit", as one."""
    text = re.sub(r"(?i)\bdouble[ -]?down\b", "double", text)
    text = re.sub(
        r"(?i)\b(double|surrender)(?: if (?:allowed|possible))?,? (?:else|otherwise|or) (?=hit|stand|split)",
        r"\1/",
        text,
    )
    return re.sub(r"(?i)\balways |(?<=[a-z]) (?=/)|(?<=[a-z]/) ", "", text)


def code_of(text: str, own: dict[str, str]) -> str | None:
    """`own` holds the meanings that the user gave."""
    word = text.lower().rstrip("*†")
    if word in own:
        return own[word]
    if word in KNOWN:
        return KNOWN[word]
    if word[-1:] in map(str, LIMITS) and KNOWN.get(word[:-1]) in _MAY_HAVE_A_LIMIT:
        return KNOWN[word[:-1]] + word[-1]
    if "/" not in word:
        return None
    parts = [KNOWN.get(part, "?") for part in word.split("/")]  # so that double/hit becomes D/H
    return KNOWN.get("/".join(parts).lower())


def parse_own(text: str) -> dict[str, str]:
    """From `1:H,2:S` or `X:Rh B:Ds`."""
    own = {}
    for pair in re.findall(r"[^\s,;]+", text):
        typed, _, meaning = pair.partition(":")
        code = code_of(meaning, {})
        if not typed or not code:
            raise InputError(
                f"Cannot read {quoted(pair)} in codes. Write it like 1:H,2:S, using {' '.join(_SPELLINGS)}."
            )
        own[typed.lower()] = code
    return own
