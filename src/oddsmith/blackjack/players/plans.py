"""From a counter's settings to its plan: a count system, its indices, and its bets."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field, SkipValidation

from oddsmith.blackjack.counting.betting import Stakes, best_ramp, parse_ramp, usual_chip
from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.effects import effects_for
from oddsmith.blackjack.counting.indices import Index, actions_by_count, parse_indices, read_indices
from oddsmith.blackjack.counting.model import CountModel
from oddsmith.blackjack.counting.ramps import choose_ramp
from oddsmith.blackjack.counting.systems import HIGHEST_COUNT, System, named_tags, parse_tags
from oddsmith.blackjack.counting.tag_forms import tags_in
from oddsmith.blackjack.decks import ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rules import MAX_SEATS
from oddsmith.blackjack.specs import Bets, Indices, Ramp, Spots, Tags
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_range, parse_spec
from oddsmith.core.protocol import Array
from oddsmith.core.settings import Amount, Settings
from oddsmith.core.storage import records
from oddsmith.core.storage.files import is_file
from oddsmith.core.storage.sheets import Sheet, read_sheets
from oddsmith.workbench.players.paths import split_path

USUAL_BETS = (1, 12)
_ONLY_NUMBERS = re.compile(r"[-−+\d\s.,;\[\]]+")
_THOUSANDS_COMMA = re.compile(r",\d{3}\b(?!,\$)")
_SIGNS_OF_A_RAMP = re.compile(r",.*,|:.*:|\||tc|base")


class CounterSettings(Settings):
    """Those that skip validation come in many forms, and each has a reader of its own."""

    system: str = Field("hi-lo", description="a published system, a table of tags, or a file from evolve-count")
    tags: SkipValidation[Tags | None] = Field(None, description="your own, for A 2…9 T")
    rounding: Literal["floor", "truncate", "round"] = Field("floor", description="of the true count")
    estimate: Literal["exact", "half", "whole"] = Field("exact", description="of the decks left")
    indices: SkipValidation[Indices | None] = Field(
        None, description="all, none, the best N, or a table of them; by default all, or the system file's"
    )
    insurance: bool = Field(True, description="whether to use the insurance index")
    bets: SkipValidation[Bets | None] = Field(
        None, description="the least and the most; by default 1-12, or those of the ramp"
    )
    chip: Amount | None = Field(None, gt=0, description="bets are multiples of it; by default 1, 5 or 25")
    ramp: SkipValidation[Ramp | None] = Field(None, description="your own bets by count, like 1:10,2:50,4:150")
    wong: int | None = Field(None, ge=-HIGHEST_COUNT, le=HIGHEST_COUNT, description="sit out below this count")
    spots: SkipValidation[Spots] = Field(
        1, description="played at once, each with the ramp's bet; or by count, like 1,1,2"
    )

    file_settings = ("system", "tags", "indices", "ramp")


@dataclass
class Plan:
    """A counting strategy for one game. Bets are in money."""

    game: Blackjack
    system: System
    model: CountModel
    stakes: Stakes
    indices: list[Index]
    bets: Array  # [count bin]
    spots: Array  # [count bin]
    given_ramp: bool

    def counter(self, unit: float = 1) -> Counter:
        actions = actions_by_count(self.game, self.model.effects.chart, self.indices)
        return Counter(self.system.count_rule(self.game), actions, self.bets / unit, self.spots)


class _ReadSystem(NamedTuple):
    name: str
    tags: tuple[float, ...]
    indices: list[Index] | None = None  # those that come with it


def make_plan(game: Blackjack, settings: CounterSettings) -> Plan:
    ramp, (low, high) = _ramp_and_limits(settings)
    stakes = Stakes(float(low), float(high), settings.chip or usual_chip(low), settings.wong)
    given_bets = None if ramp is None else ramp * stakes.plays
    read = _read_system(game, settings)
    system = System(read.name, read.tags, settings.rounding, settings.estimate)
    indices = _listed_indices(game, settings.indices, read.indices)
    _check_countable(game, system)

    model = CountModel(game, effects_for(game), system)
    if indices is None:  # they are ranked by what they gain with about these bets
        rough = given_bets
        if rough is None:
            rough = best_ramp(stakes, model.frequency, model.advantage, model.variance)
        indices = model.indices(rough / stakes.low)
    if not settings.insurance:
        indices = [index for index in indices if index.hand != "insurance"]
    indices = indices[: _how_many(settings.indices)]

    spots = parse_spots(settings.spots)
    bets = choose_ramp(stakes, model, indices, spots) if given_bets is None else given_bets
    return Plan(game, system, model, stakes, indices, bets, spots, given_ramp=ramp is not None)


def parse_spots(typed: Spots) -> Array:
    """[count bin]"""
    one_number = re.fullmatch(r"-?\d+", str(typed))
    spots = parse_ramp([int(str(typed))] if one_number or isinstance(typed, int) else typed)
    if not set(spots.tolist()) <= set(range(1, MAX_SEATS + 1)):
        raise InputError(f"Cannot play {quoted(typed)} spots. Give 1 to {MAX_SEATS}, or a list by count like 1,1,2.")
    return spots.astype(np.int64)


def check_bankroll(bankroll: float, low: float) -> None:
    if bankroll < low:
        raise InputError(f"The bankroll '{bankroll:g}' is below the minimum bet of {low:g}. Raise it.")


def _check_countable(game: Blackjack, system: System) -> None:
    tags = system.count_rule(game).tags
    tags_in_shoe = {tag for tag, rank in zip(tags, game.shoe.ranks, strict=True) if rank.copies}
    if len(tags_in_shoe) == 1:
        raise InputError(
            f"{system.name} gives every card of this shoe the same tag, so there is nothing to count. Check the shoe."
        )


def _listed_indices(game: Blackjack, wanted: Indices | None, with_system: list[Index] | None) -> list[Index] | None:
    """None if they are to be worked out."""
    if isinstance(wanted, list | tuple):
        return parse_indices(wanted, game)
    if str(wanted).lower() == "all":
        return None
    if wanted is None or _how_many(wanted) is not None:
        return with_system
    return read_indices(str(wanted), game)


def _how_many(wanted: Indices | None) -> int | None:
    """None for no limit."""
    if wanted is None:
        return None
    if str(wanted).lower() == "none":
        return 0
    return int(str(wanted)) if re.fullmatch(r"\d{1,6}", str(wanted)) else None


def _ramp_and_limits(settings: CounterSettings) -> tuple[Array | None, tuple[float, float]]:
    typed_ramp = settings.ramp
    typed_limits = settings.bets
    if typed_ramp is None and isinstance(typed_limits, str) and _is_a_whole_ramp(typed_limits):
        typed_ramp = typed_limits
        typed_limits = None
    limits = None if typed_limits is None else parse_range(typed_limits, "bets")
    if typed_ramp is None:
        return None, limits or USUAL_BETS
    ramp = parse_ramp(typed_ramp, None if limits is None else limits[0])
    least = ramp[ramp > 0].min()
    most = ramp.max()
    low, high = limits or (least, most)
    if not low <= least <= most <= high:
        raise InputError(f"The ramp bets {least:g} to {most:g}, outside the limits {low:g}-{high:g}. Change one.")
    return ramp, (low, high)


def _is_a_whole_ramp(bets: str) -> bool:
    """People give one where only the limits were asked for."""
    return _SIGNS_OF_A_RAMP.search(_THOUSANDS_COMMA.sub("", bets.lower())) is not None


def _read_system(game: Blackjack, settings: CounterSettings) -> _ReadSystem:
    """`system` and `tags` may each be a list of numbers or a file. Only `system` may be a name."""
    typed = settings.system if settings.tags is None else settings.tags
    if not isinstance(typed, str | os.PathLike):
        return _ReadSystem("your tags", parse_tags(typed, game))
    text = str(typed)
    path, options = split_path(text)
    if not _ONLY_NUMBERS.fullmatch(text):
        meant_as_file = settings.tags is None and re.search(r"[./\\]", path)
        if is_file(path) or meant_as_file:
            return _system_in_file(text, path, options, game)
        if settings.tags is None:
            return _ReadSystem(*named_tags(text, game))
    return _ReadSystem("your tags", parse_tags(text, game))


def _system_in_file(name: str, path: str, options: str, game: Blackjack) -> _ReadSystem:
    sheets = read_sheets(path)
    if path.lower().endswith(".json") or _opens_with_brace(sheets):
        return _saved_system(path, game)
    given = parse_spec(options).settings
    for key in given.keys() - {"row"}:
        raise unknown("option of a table of tags,", key, ["row"])
    tags = tags_in(sheets, game.labels, given.get("row"))
    return _ReadSystem(name, parse_tags([tags[label] for label in ace_first(game.labels)], game))


def _opens_with_brace(sheets: Iterable[Sheet]) -> bool:
    return any(sheet.rows[0].typed.lstrip().startswith("{") for sheet in sheets if sheet.rows)


def _saved_system(path: str, game: Blackjack) -> _ReadSystem:
    file = records.load(path, "count system")
    with records.reading(path):
        tags = dict(file["tags"])
        indices = list(file["indices"])
    if set(tags) != set(game.labels):
        raise InputError(f"{path} was made for other cards, in {quoted(file.get('game'))}. Evolve one for this deck.")
    in_order = [tags[label] for label in ace_first(game.labels)]
    return _ReadSystem(path, parse_tags(in_order, game), parse_indices(indices, game))
