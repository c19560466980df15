"""Count systems: a tag for each card value, and how the running count becomes the count that is used."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import USUAL_LABELS, ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.protocol import Array

# Tags for A, 2…9, T.
SYSTEMS = {
    "Hi-Lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "KO": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "Hi-Opt I": (0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "Hi-Opt II": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "Omega II": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "Zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "Wong Halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}
ROUNDINGS = ("floor", "truncate", "round")
ESTIMATES = {"exact": 0.0, "half": 0.5, "whole": 1.0}
MAX_TAG = 20
HIGHEST = 60  # counts beyond ±HIGHEST are treated as equal to it
COUNTS = np.arange(-HIGHEST, HIGHEST + 1)  # a count's place here is its bin
DECK = 52


@compiled
class Meter(NamedTuple):
    start: float  # the running count after a shuffle
    tags: Array  # [rank]
    scale: Array  # [unseen cards] what the running count is multiplied by
    lift: float  # added before flooring: a half rounds
    negative_lift: float  # the same for a count below zero: nearly one truncates

    def count_bin(self, running: float, unseen: int) -> int:
        lifted = running * self.scale[unseen] + (self.negative_lift if running < 0 else self.lift) + HIGHEST
        return np.uint8(min(max(lifted, 0.0), 2.0 * HIGHEST))  # type: ignore[return-value]

    def bins(self, running: Array, unseen: Array, out: Array) -> None:
        for at in range(len(out)):
            out[at] = self.count_bin(running[at], unseen[at])


@dataclass(frozen=True)
class System:
    name: str
    tags: tuple[float, ...]  # by chart column, so the ace is last
    rounding: str = "floor"
    estimate: str = "exact"  # of the decks left

    def __post_init__(self) -> None:
        for kind, value, known in (("rounding", self.rounding, ROUNDINGS), ("deck estimate", self.estimate, ESTIMATES)):
            if value not in known:
                raise unknown(kind, value, known)

    def imbalance(self, game: Blackjack) -> float:
        """The sum of the tags over one deck. A shoe with some cards gone is judged by its whole decks."""
        copies = [rank.copies for rank in game.shoe.ranks]
        usual = len(copies) == 13 and game.labels == USUAL_LABELS
        weights = [4] * 13 if usual else np.array(copies) / (game.rules.decks or 1)
        return round(float(np.array(self.tags)[list(game.shoe.columns)] @ weights), 9)

    def meter(self, game: Blackjack) -> Meter:
        """A balanced system is turned into a true count. An unbalanced one is used as it runs, from a
        start that brings it to one deck's imbalance at the end of the shoe, as KO's does."""
        tags, imbalance = np.array(self.tags, float)[list(game.shoe.columns)], self.imbalance(game)
        decks, step = np.maximum(np.arange(game.shoe.size + 1), 1) / DECK, ESTIMATES[self.estimate]
        decks = np.maximum(np.floor(decks / step + 0.5), 1) * step if step else decks
        start = imbalance - float(tags @ [rank.copies for rank in game.shoe.ranks]) if imbalance else 0.0
        scale = np.ones_like(decks) if imbalance else 1 / decks
        lift = 0.5 * (self.rounding == "round") + 1e-9
        return Meter(start, tags, scale, lift, 1 - 1e-9 if self.rounding == "truncate" else lift)


def named_tags(name: str, game: Blackjack) -> tuple[str, tuple[float, ...]]:
    names = {_key(known): known for known in SYSTEMS} | {"halves": "Wong Halves", "knockout": "KO"}
    if _key(name) not in names:
        raise unknown("count system", name, SYSTEMS, f"Use {either(SYSTEMS)}, your own tags, or a file.")
    name = names[_key(name)]
    tags = dict(zip(ace_first(USUAL_LABELS), SYSTEMS[name], strict=True))
    if strange := [label for label in game.labels if label not in tags]:
        raise InputError(f"{name} has no tag for the card {strange[0]}. Give your own tags.")
    return name, tuple(float(tags[label]) for label in game.labels)


def parse_tags(typed: str | Sequence[float | str], game: Blackjack) -> tuple[float, ...]:
    """Tags are typed with the ace first."""
    words = re.findall(r"[^\s,;\[\]]+", typed.replace("−", "-")) if isinstance(typed, str) else list(typed)
    order = ace_first(game.labels)
    if len(words) != len(order):
        raise InputError(f"There are {len(words)} tags. Give {len(order)}, for {' '.join(order)} in turn.")
    tags = {}
    for label, word in zip(order, words, strict=True):
        try:
            tags[label] = float(word)
        except (ValueError, TypeError):
            tags[label] = math.nan
        if not abs(tags[label]) <= MAX_TAG or round(tags[label], 2) != tags[label]:
            raise InputError(f"The tag {quoted(word)} is not valid. Give -{MAX_TAG} to {MAX_TAG}, to two decimals.")
    if len(set(tags.values())) == 1:
        raise InputError("The tags are all equal, so they tell nothing. Give small cards higher tags than tens.")
    return tuple(tags[label] for label in game.labels)


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower()).replace("1", "i").replace("2", "ii")
