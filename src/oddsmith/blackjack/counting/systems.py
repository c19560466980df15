"""Count systems: a *tag* for each card value, and how the running count becomes the count that is used.

The *running count* is the sum of the tags of the cards seen since the shuffle. A system is *balanced* if a
whole deck sums to zero. Its player bets and plays by the *true count*, rounded to a whole number:

    true count = running count / decks still unseen

An unbalanced system spares its player that division, and uses the running count as it is.

Some systems give the ace no tag, since it plays like a small card though it pays like a ten. A *side count*
makes up for that before each bet, and is then forgotten for the play:

    running count to bet by = running count + weight · (aces unseen − those due in the decks unseen)
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.bins import HIGHEST_COUNT
from oddsmith.blackjack.counting.published import RED_SEVEN, SYSTEMS
from oddsmith.blackjack.decks import USUAL_LABELS, ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.protocol import Array

ROUNDINGS = ("floor", "truncate", "round")
ESTIMATES = {"exact": 0.0, "half": 0.5, "whole": 1.0}  # to the nearest so many decks
MAX_TAG = 20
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


@compiled
class SideCount(NamedTuple):
    """What it adds to the running count is the sum of its tags so far, and what is due by then."""

    tags: Array  # [rank] the weight taken off for an ace, and else 0
    due: Array  # [unseen cards] the weight of the aces that should have been seen


@dataclass(frozen=True)
class System:
    name: str
    tags: tuple[float, ...]  # by chart column, so the ace is last
    rounding: str = "floor"
    estimate: str = "exact"  # of the decks left
    ace_weight: float = 0.0  # of the side count
    initial_count: float | None = None  # of an unbalanced system, in place of its usual one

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
        tags = self._tags_by_rank(game)
        if self.imbalance(game):
            start = self._usual_start(game) if self.initial_count is None else float(self.initial_count)
            scale = np.ones(game.shoe.size + 1)
        else:
            start = 0.0
            scale = 1 / self._decks_left(game)
        lift = 0.5 + NUDGE if self.rounding == "round" else NUDGE
        negative_lift = 1 - NUDGE if self.rounding == "truncate" else lift
        return CountRule(start, tags, scale, lift, negative_lift)

    def side_count(self, game: Blackjack) -> SideCount:
        """The aces that are due go by the player's own estimate of the decks left."""
        weights = self.ace_weight * np.array([rank.is_ace for rank in game.shoe.ranks], float)
        in_shoe = weights @ [rank.copies for rank in game.shoe.ranks]
        share_left = self._decks_left(game) * cards_in_a_deck(game) / game.shoe.size
        return SideCount(tags=-weights, due=in_shoe * (1 - share_left))

    def betting_tags(self, game: Blackjack) -> list[float]:
        """[value] with the side count's weight."""
        pairs = zip(game.labels, self.tags, strict=True)
        return [tag - self.ace_weight if label == "A" else tag for label, tag in pairs]

    def red_extra(self, game: Blackjack) -> Array:
        """[value] what a red card adds to its tag, and a black one takes from it."""
        by_colour = "7" if self.name == RED_SEVEN else None
        return np.array([0.5 if label == by_colour else 0.0 for label in game.labels])

    def sum_of_shoe(self, game: Blackjack) -> float:
        return float(self._tags_by_rank(game) @ [rank.copies for rank in game.shoe.ranks])

    def _usual_start(self, game: Blackjack) -> float:
        """Red 7 ends a shoe at 0. Any other ends it at one deck's imbalance, as KO does."""
        end = 0.0 if self.name == RED_SEVEN else self.imbalance(game)
        return end - self.sum_of_shoe(game)

    def _tags_by_rank(self, game: Blackjack) -> Array:
        return np.array([self.tags[column] for column in game.shoe.columns], float)

    def _decks_left(self, game: Blackjack) -> Array:
        """[unseen cards] as the player estimates them, which is never as none."""
        decks = np.maximum(np.arange(game.shoe.size + 1), 1) / cards_in_a_deck(game)
        step = ESTIMATES[self.estimate]
        if not step:
            return decks
        steps = np.floor(decks / step + 0.5)
        return np.maximum(steps, 1) * step


def cards_in_a_deck(game: Blackjack) -> int:
    return SPANISH_DECK if game.shoe.name == "spanish" else DECK


def named_tags(name: str, game: Blackjack) -> tuple[str, tuple[float, ...]]:
    """A published system's proper name, and its tags by chart column."""
    names = {_key(known): known for known in SYSTEMS}
    names.update(halves="Wong Halves", knockout="KO", redseven=RED_SEVEN)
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
