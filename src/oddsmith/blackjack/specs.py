"""What blackjack's own jobs are asked to do, as typed records. Making one imports nothing slow."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from oddsmith.core.parsing import parse_count
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.specs import Cards, Number

Tags = PathLike | Sequence[float]
Indices = PathLike | int | Sequence[object]  # all, none, the best so many, a file, or a list of them
Bets = str | Sequence[float]
Ramp = PathLike | Mapping[int, float] | Sequence[float]
Spots = int | str | Sequence[int]

DEFAULT_ROUNDS = 200_000_000


class EvolutionSpec(NamedTuple):
    """What `evolve-count` may choose from, and for how long it looks."""

    level: int
    balanced: bool
    indices: int
    index_values: str | Sequence[int] | None
    one_switch: bool
    bets: Bets
    generations: int
    side_count: str | None = None


class ReplaySpec(NamedTuple):
    cards: Cards
    actions: list[str]
    seats: int

    @classmethod
    def parse(cls, cards: Cards, actions: str | Iterable[str] | None, seats: int) -> "ReplaySpec":
        return cls(cards, words_of(actions or ""), seats)


def words_of(typed: str | Iterable[object]) -> list[str]:
    if isinstance(typed, str):
        return re.findall(r"[^\s,;]+", typed)
    return [str(word) for word in typed]


def parse_counted_rounds(n: Number | None) -> int:
    return parse_count(DEFAULT_ROUNDS if n is None else n, "number of rounds", 1000)
