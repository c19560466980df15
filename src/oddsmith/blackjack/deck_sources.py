"""Where decks come from: their names, and users' files."""

import re
from collections.abc import Sequence

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS, POINT, Deck, Rank
from oddsmith.core import progress
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.storage.columns import find_entries
from oddsmith.core.storage.files import PathLike, is_file
from oddsmith.core.storage.sheets import Sheet, read_sheets

_USUAL = {"2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "T": 10, "J": 10, "Q": 10, "K": 10, "A": 11}
# Each deck's ranks, and the copies of each.
_NAMED: dict[str, tuple[list[str], int]] = {
    "default": (list(_USUAL), 4),
    "red": (list(_USUAL), 2),
    "high": (["2", "T", "A", "Fool"], 4),
    "low": (["1.5", "2", "2.2", "3", "4", "A"], 7),
    "even": (list("2468TJQK"), 4),
    "odd": (list("3579A"), 4),
    "spanish": (list("23456789JQKA"), 4),
}
_VALUES: dict[str, float] = {**_USUAL, "Fool": 12, "1.5": 1.5, "2.2": 2.2}
DECK_NAMES = (*_NAMED, "random")

_COLUMNS = {
    "rank": ("rank", "ranks|cards?|(card )?name|card rank|face"),
    "value": ("value", "values|(card|point) value|points?|worth"),
    "count": ("count", "counts|copies|quantity|qty|number( of cards)?|amount|how many|n"),
}
_SUIT = r"(?:[cdhs♣♦♥♠♧♢♡♤]\ufe0f?|(?:of )?(?:club|diamond|heart|spade)s?)"
_ACE = re.compile(
    rf"(?:{_SUIT}[ _-]?)?(?:a|aces?|ace's|ass|asse|asso|aas|ás|äss|ess|туз)(?:[ _-]?{_SUIT})?(?: ?\(.*\))?"
)


def load_deck(name: PathLike, seed: int = 0) -> Deck:
    """A named deck or a deck file. The seed picks the ranks of `random`."""
    key = str(name).strip().lower()
    if key == "random":
        rng = np.random.default_rng(seed)
        chosen = sorted(rng.choice(len(_USUAL), rng.integers(5, 14), replace=False))
        names = [list(_USUAL)[at] for at in chosen]
        copies = 4
        key = f"random (seed {seed}: {' '.join(names)})"
    elif key in _NAMED:
        names, copies = _NAMED[key]
    elif is_file(name) or re.search(r"[./\\]", key):
        return parse_deck(read_sheets(name), name)
    else:
        raise unknown("deck", name, DECK_NAMES, f"Use {either(DECK_NAMES)}, or a CSV file of rank,value,count.")
    return Deck(key, tuple(Rank(rank, round(_VALUES[rank] * POINT), copies) for rank in names))


def parse_deck(sheets: Sequence[Sheet], path: PathLike) -> Deck:
    entries = find_entries(sheets, _COLUMNS, lambda found: len(found) == len(_COLUMNS))
    if entries is None:
        raise InputError(f"{path} has no header. Start it with the line rank,value,count.")
    ranks: dict[str, Rank] = {}
    for where, cells, beyond in entries:
        if beyond or not (cells["value"] and cells["count"]):
            raise InputError(
                f"{where}: its cells do not fit the header. Give a rank, a value and a count; quote a decimal comma."
            )
        rank = _parse_rank(where, cells["rank"], cells["value"], cells["count"])
        name = "a" if rank.is_ace else rank.name.lower()
        if name in ranks:
            raise InputError(f"{where}: the rank {quoted(rank.name)} is listed twice. Keep one line for it.")
        ranks[name] = rank
    kept = _with_one_ace([rank for rank in ranks.values() if rank.copies], path)
    if not 1 <= len(kept) <= MAX_RANKS:
        raise InputError(f"{path} has cards of {len(kept)} ranks. A deck needs 1 to {MAX_RANKS}.")
    return Deck(str(path), tuple(kept))


def _with_one_ace(ranks: list[Rank], path: PathLike) -> list[Rank]:
    """Aces may go by other names, and by a line for each suit."""
    aces = [rank for rank in ranks if _ACE.fullmatch(rank.name.lower()) and rank.value in (POINT, 11 * POINT)]
    if not aces:
        for rank in ranks:
            if rank.value == 11 * POINT:
                progress.note(f"{path}: {quoted(rank.name)} always counts 11. If it is an ace, name it A.")
        return ranks
    first, *other_aces = aces
    name = first.name if first.is_ace else "A"
    ace = Rank(name, 11 * POINT, sum(rank.copies for rank in aces))
    return [ace if rank is first else rank for rank in ranks if rank not in other_aces]


def _parse_rank(where: str, name: str, value: str, count: str) -> Rank:
    if not name or not name.isprintable():
        raise InputError(f"{where}: the rank has no readable name. Give it one.")
    if not re.fullmatch(r"\d{1,5}([.,]0{1,2})?", count, re.ASCII):
        raise InputError(f"{where}: the count {quoted(count)} is not a whole number. Write it like 4.")
    if re.fullmatch(r"(1|11) ?(/|or) ?(?!\1$)(1|11)", value):  # such as 1/11, or "11 or 1"
        value = "11"
        if not _ACE.fullmatch(name.lower()):
            name = "A"
    readable = re.fullmatch(r"(\d{1,2}|\d{0,2}[.,]\d{1,3}0*)", value, re.ASCII)
    worth = round(float(value.replace(",", ".")) * POINT) if readable else 0
    if not 0 < worth <= 21 * POINT:
        raise InputError(
            f"{where}: the value {quoted(value)} is not valid. Give over 0 and at most 21, to three decimals."
        )
    rank = Rank(name, worth, int(re.split("[.,]", count)[0]))
    if rank.is_ace and worth not in (POINT, 11 * POINT):
        raise InputError(f"{where}: an ace is worth 1 or 11, not {value}. Write 11, or rename the rank.")
    return rank._replace(value=11 * POINT) if rank.is_ace else rank
