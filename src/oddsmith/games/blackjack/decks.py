"""Decks: the named ones, deck files, and cards as people type them."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.files import PathLike, is_file
from oddsmith.core.sheets import Row, read_rows

POINT = 1000  # card values are whole thousandths of a point, so sums are exact
MAX_RANKS = 32
MAX_CARDS = 30_000

Cards = str | Iterable[str | int | float]


class Rank(NamedTuple):
    name: str
    value: int  # an ace's is 11 points
    copies: int

    @property
    def is_ace(self) -> bool:
        return self.name.lower() in ("a", "ace")

    @property
    def low_value(self) -> int:
        return POINT if self.is_ace else self.value

    @property
    def label(self) -> str:
        """The name of its value in a chart."""
        return "A" if self.is_ace else "T" if self.value == 10 * POINT else points(self.value)


class Card(str):
    """A card is its rank's name, such as "K", with a `value` (an ace's is 11) and a chart `label` ("T")."""

    rank: str
    value: float
    label: str

    @classmethod
    def of(cls, rank: Rank) -> Self:
        card = cls(rank.name)
        card.rank, card.value, card.label = rank.name, as_number(rank.value), rank.label
        return card


def as_number(value: int) -> float:
    return value / POINT if value % POINT else value // POINT


def points(value: int) -> str:
    return f"{value / POINT:g}"


@dataclass(frozen=True)
class Deck:
    name: str
    ranks: tuple[Rank, ...]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The distinct card values, rising, with the ace last: a chart's columns."""
        return tuple(dict.fromkeys(r.label for r in sorted(self.ranks, key=lambda r: (r.is_ace, r.value))))

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """Each rank's place in `labels`."""
        return tuple(self.labels.index(rank.label) for rank in self.ranks)

    @property
    def size(self) -> int:
        return sum(rank.copies for rank in self.ranks)

    def with_copies(self, copies: Iterable[int]) -> "Deck":
        ranks = tuple(rank._replace(copies=int(n)) for rank, n in zip(self.ranks, copies, strict=True))
        return replace(self, ranks=ranks)

    def find(self, card: str | int | float) -> int:
        """The rank that a typed card means: `K`, `10`, `t`, `Kh`, `K♥`, a rank's name or its value."""
        names = {rank.name.lower(): at for at, rank in enumerate(self.ranks)}
        for at, rank in enumerate(self.ranks):
            names.setdefault(rank.label.lower(), at)
        for at, rank in enumerate(self.ranks):
            names.setdefault(points(rank.value), at)
        typed = str(card).strip().lower()
        for word in (typed, re.sub(rf"(?<=.){_SUIT}$|^[♣♦♥♠]", "", typed)):
            for spelling in (word, *_SPELLINGS.get(word, ())):
                if spelling in names:
                    return names[spelling]
        near = difflib.get_close_matches(typed[:60], [*names, *_SPELLINGS], n=1, cutoff=0.7)
        fix = (
            f"Did you mean {near[0]}?"
            if near and typed not in _SPELLINGS
            else f"Use {either(r.name for r in self.ranks)}."
        )
        raise InputError(f"There is no card {quoted(card)} in the {self.name} deck. {fix}")

    def parse(self, cards: Cards | float) -> list[int]:
        if isinstance(cards, int | float):
            cards = str(cards)
        if not isinstance(cards, str):
            return [self.find(card) for card in cards]
        return [card for word in re.findall(r"[^\s,;\[\]'\"]+", cards) for card in self._run_together(word)]

    def _run_together(self, word: str) -> list[int]:
        """One card, or several as in `A7`, `A-7` or `K♥Q♠`. Bare digits are one number."""
        try:
            return [self.find(word)]
        except InputError:
            card = rf"(?:10|[2-9atjqk]){_SUIT}?"
            if word.isdigit() or not re.fullmatch(rf"(?:{card}[-+/]?){{2,30}}", word.lower()):
                raise
            return [self.find(part) for part in re.findall(card, word.lower())]


_SUIT = "(?:[cdhs♣♦♥♠♧♢♡♤]\ufe0f?)"
_SPELLINGS = {
    "ace": ("a",),
    "1": ("a",),
    "ten": ("t",),
    **{name: (name[0], "t") for name in ("jack", "queen", "king")},
    **{name[0]: (name, "t") for name in ("jack", "queen", "king")},
}
_USUAL = {**{str(value): value for value in range(2, 10)}, **dict.fromkeys("TJQK", 10), "A": 11}
_NAMED: dict[str, tuple[Sequence[str], int]] = {
    "default": (list(_USUAL), 4),
    "red": (list(_USUAL), 2),
    "high": (["2", "T", "A", "Fool"], 4),
    "low": (["1.5", "2", "2.2", "3", "4", "A"], 7),
    "even": (list("2468TJQK"), 4),
    "odd": (list("3579A"), 4),
}
_VALUES: dict[str, float] = {**_USUAL, "Fool": 12, "1.5": 1.5, "2.2": 2.2}
DECK_NAMES = (*_NAMED, "random")


def load_deck(name: PathLike, seed: int = 0) -> Deck:
    """A named deck or a deck file. The seed picks the ranks of `random`."""
    key = str(name).strip().lower()
    if key == "random":
        rng = np.random.default_rng(seed)
        chosen = sorted(rng.choice(len(_USUAL), rng.integers(5, 14), replace=False))
        names, copies = [list(_USUAL)[at] for at in chosen], 4
        key = f"random (seed {seed}: {' '.join(names)})"
    elif key in _NAMED:
        names, copies = list(_NAMED[key][0]), _NAMED[key][1]
    elif is_file(name) or re.search(r"[./\\]", key):
        return parse_deck(read_rows(name), name)
    else:
        raise unknown("deck", name, DECK_NAMES, f"Use {either(DECK_NAMES)}, or a CSV file of rank,value,count.")
    return Deck(key, tuple(Rank(rank, round(_VALUES[rank] * POINT), copies) for rank in names))


def parse_deck(rows: list[Row], path: PathLike) -> Deck:
    if all(len(row.cells) == 1 for row in rows):
        rows = [row._replace(cells=row.cells[0].split()) for row in rows]
    headers = [[cell.lower() for cell in row.cells] for row in rows]
    top = next((at for at, cells in enumerate(headers) if {"rank", "value", "count"} <= set(cells)), None)
    if top is None:
        raise InputError(f"{path} has no header. Start it with the line rank,value,count.")
    places = [headers[top].index(column) for column in ("rank", "value", "count")]
    ranks: dict[str, Rank] = {}
    for (line, cells, _), lowered in zip(rows[top + 1 :], headers[top + 1 :], strict=True):
        if lowered == headers[top] or lowered[0] in ("total", "sum") or (len(cells) == 1 and " " in cells[0] and ranks):
            continue
        where = f"{path}, line {line}"
        if not max(places) < len(cells) <= len(headers[top]):
            raise InputError(
                f"{where}: {len(cells)} cells under a header of {len(headers[top])}. "
                "Give a rank, a value and a count; quote a decimal comma."
            )
        rank = _parse_rank(where, *(cells[place] for place in places))
        if ranks.setdefault("a" if rank.is_ace else rank.name.lower(), rank) is not rank:
            raise InputError(f"{where}: the rank {quoted(rank.name)} is listed twice. Keep one line for it.")
    kept = tuple(rank for rank in ranks.values() if rank.copies)
    if not 1 <= len(kept) <= MAX_RANKS:
        raise InputError(f"{path} has cards of {len(kept)} ranks. A deck needs 1 to {MAX_RANKS}.")
    return Deck(str(path), kept)


def _parse_rank(where: str, name: str, value: str, count: str) -> Rank:
    if not name or not name.isprintable():
        raise InputError(f"{where}: the rank has no readable name. Give it one.")
    if not re.fullmatch(r"\d{1,5}([.,]0{1,2})?", count, re.ASCII):
        raise InputError(f"{where}: the count {quoted(count)} is not a whole number. Write it like 4.")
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
