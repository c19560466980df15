"""Count systems: a *tag* for each card value, and how the running count becomes the count that is used.

The *running count* is the sum of the tags of the cards seen since the shuffle. A system is *balanced* if a
whole deck sums to zero. Its player bets and plays by the *true count*, rounded to a whole number:

    true count = running count / decks still unseen

An unbalanced system spares its player that division, and uses the running count as it is.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
ESTIMATES = {"exact": 0.0, "half": 0.5, "whole": 1.0}  # to the nearest so many decks
MAX_TAG = 20
HIGHEST_COUNT = 60  # counts beyond ±HIGHEST_COUNT are treated as equal to it
COUNTS = np.arange(-HIGHEST_COUNT, HIGHEST_COUNT + 1)  # a count's place here is its bin
DECK = 52
SPANISH_DECK = 48
NUDGE = 1e-9  # keeps a true count that should be whole from falling just short of it


@compiled
class CountRule(NamedTuple):
    """Turns a running count into a count bin. Every way of rounding is a floor, after adding a lift."""

    start: float  # the running count after a shuffle
    tags: Array  # [rank]
    scale: Array  # [unseen cards] what the running count is multiplied by
    lift: float  # added before flooring: a half rounds
    negative_lift: float  # the same for a count below zero: nearly one truncates

    def count_bin(self, running: float, unseen: int) -> int:
        lift = self.negative_lift if running < 0 else self.lift
        place = running * self.scale[unseen] + lift + HIGHEST_COUNT
        place = min(max(place, 0.0), 2.0 * HIGHEST_COUNT)
        return np.uint8(place)  # type: ignore[return-value]  # the cast floors, and an unsigned index needs no check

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
        if self.rounding not in ROUNDINGS:
            raise unknown("rounding", self.rounding, ROUNDINGS)
        if self.estimate not in ESTIMATES:
            raise unknown("deck estimate", self.estimate, ESTIMATES)

    def imbalance(self, game: Blackjack) -> float:
        """The sum of the tags over one deck. A shoe with some cards gone is judged by its whole decks."""
        copies = np.array([rank.copies for rank in game.shoe.ranks])
        is_usual_deck = len(copies) == 13 and game.labels == USUAL_LABELS
        has_four_of_each = is_usual_deck or game.shoe.name == "spanish"
        one_deck = np.full(len(copies), 4) if has_four_of_each else copies / (game.rules.decks or 1)
        return round(float(self._tags_by_rank(game) @ one_deck), 9)

    def count_rule(self, game: Blackjack) -> CountRule:
        """An unbalanced count starts so as to reach one deck's imbalance at the end of the shoe, as KO's does."""
        tags = self._tags_by_rank(game)
        imbalance = self.imbalance(game)
        if imbalance:
            whole_shoe = float(tags @ [rank.copies for rank in game.shoe.ranks])
            start = imbalance - whole_shoe
            scale = np.ones(game.shoe.size + 1)
        else:
            start = 0.0
            scale = 1 / self._decks_left(game)
        lift = 0.5 + NUDGE if self.rounding == "round" else NUDGE
        negative_lift = 1 - NUDGE if self.rounding == "truncate" else lift
        return CountRule(start, tags, scale, lift, negative_lift)

    def _tags_by_rank(self, game: Blackjack) -> Array:
        return np.array([self.tags[column] for column in game.shoe.columns], float)

    def _decks_left(self, game: Blackjack) -> Array:
        """[unseen cards] as the player estimates them, which is never as none."""
        one_deck = SPANISH_DECK if game.shoe.name == "spanish" else DECK
        decks = np.maximum(np.arange(game.shoe.size + 1), 1) / one_deck
        step = ESTIMATES[self.estimate]
        if not step:
            return decks
        steps = np.floor(decks / step + 0.5)
        return np.maximum(steps, 1) * step


def is_balanced_on_usual_deck(tags: Mapping[str, float]) -> bool:
    """Given its tags by card."""
    return tuple(tags) == USUAL_LABELS and sum(tags.values()) + 3 * tags["T"] == 0  # J, Q and K count as T


def named_tags(name: str, game: Blackjack) -> tuple[str, tuple[float, ...]]:
    """A published system's proper name, and its tags by chart column."""
    names = {_key(known): known for known in SYSTEMS}
    names.update(halves="Wong Halves", knockout="KO")
    if _key(name) not in names:
        raise unknown("count system", name, SYSTEMS, f"Use {either(SYSTEMS)}, your own tags, or a file.")
    name = names[_key(name)]
    tags = dict(zip(ace_first(USUAL_LABELS), SYSTEMS[name], strict=True))
    for label in game.labels:
        if label not in tags:
            raise InputError(f"{name} has no tag for the card {label}. Give your own tags.")
    return name, tuple(float(tags[label]) for label in game.labels)


def parse_tags(typed: str | Sequence[float | str], game: Blackjack) -> tuple[float, ...]:
    """Tags are typed with the ace first."""
    words = re.findall(r"[^\s,;\[\]]+", typed.replace("−", "-")) if isinstance(typed, str) else list(typed)
    order = ace_first(game.labels)
    if len(words) != len(order):
        raise InputError(f"There are {len(words)} tags. Give {len(order)}, for {' '.join(order)} in turn.")
    tags = {label: _parse_tag(word) for label, word in zip(order, words, strict=True)}
    if len(set(tags.values())) == 1:
        raise InputError("The tags are all equal, so they tell nothing. Give small cards higher tags than tens.")
    return tuple(tags[label] for label in game.labels)


def _parse_tag(word: float | str) -> float:
    with suppress(ValueError, TypeError):
        tag = float(word)
        if abs(tag) <= MAX_TAG and round(tag, 2) == tag:
            return tag
    raise InputError(f"The tag {quoted(word)} is not valid. Give -{MAX_TAG} to {MAX_TAG}, to two decimals.")


def _key(name: str) -> str:
    """Alike for `Hi-Opt II` and `hiopt2`."""
    return re.sub(r"[^a-z0-9]", "", name.lower()).replace("1", "i").replace("2", "ii")
