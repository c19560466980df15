"""`counter` and `tracker`: their settings, and how a counting strategy is put together."""

import copy
import os
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import Field

from oddsmith.blackjack.counting.betting import Stakes, best_ramp, parse_ramp, usual_chip
from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.effects import effects_for
from oddsmith.blackjack.counting.indices import Index, actions_by_count, parse_indices, read_indices
from oddsmith.blackjack.counting.model import CountModel
from oddsmith.blackjack.counting.ramps import choose_ramp
from oddsmith.blackjack.counting.systems import HIGHEST, System, named_tags, parse_tags
from oddsmith.blackjack.counting.tag_forms import tags_in
from oddsmith.blackjack.counting.tracker import new_tracker
from oddsmith.blackjack.decks import ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rules import MAX_SEATS
from oddsmith.core.bot import Bot, Shared
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_range, parse_spec
from oddsmith.core.protocol import Array
from oddsmith.core.settings import Amount, Settings
from oddsmith.core.storage import records
from oddsmith.core.storage.files import is_file
from oddsmith.core.storage.sheets import Sheet, read_sheets
from oddsmith.workbench.players.paths import split_path


class CounterSettings(Settings):
    system: str = Field("hi-lo", description="a published system, a table of tags, or a file from evolve-count")
    tags: Any = Field(None, description="your own, for A 2…9 T")
    rounding: Literal["floor", "truncate", "round"] = Field("floor", description="of the true count")
    estimate: Literal["exact", "half", "whole"] = Field("exact", description="of the decks left")
    indices: Any = Field(
        None, description="all, none, the best N, or a table of them; by default all, or the system file's"
    )
    insurance: bool = Field(True, description="whether to use the insurance index")
    bets: Any = Field(None, description="the least and the most; by default 1-12, or those of the ramp")
    chip: Amount | None = Field(None, gt=0, description="bets are multiples of it; by default 1, 5 or 25")
    ramp: Any = Field(None, description="your own bets by count, like 1:10,2:50,4:150")
    wong: int | None = Field(None, ge=-HIGHEST, le=HIGHEST, description="sit out below this count")
    spots: Any = Field(1, description="played at once, each with the ramp's bet; or by count, like 1,1,2")

    file_settings = ("system", "tags", "indices", "ramp")


class TrackerSettings(Settings):
    bets: str = Field("1-12", description="the least and the most")
    bankroll: Amount = Field(400, gt=0, description="in the money of the bets; it stays fixed")
    kelly: float = Field(1, gt=0, le=10, description="the fraction of the Kelly bet")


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
        return Counter(self.system.meter(self.game), actions, self.bets / unit, self.spots)


def make_plan(game: Blackjack, settings: CounterSettings) -> Plan:
    ramp, (low, high) = _ramp_and_limits(settings)
    stakes = Stakes(float(low), float(high), settings.chip or usual_chip(low), settings.wong)
    name, tags, listed = _system(game, settings)
    system, wanted = System(name, tags, settings.rounding, settings.estimate), settings.indices
    if isinstance(wanted, list | tuple):
        listed = parse_indices(wanted, game)
    elif wanted is not None and not re.fullmatch(r"all|none|\d{1,6}", str(wanted).lower()):
        listed = read_indices(wanted, game)

    tags_in_shoe = {tag for tag, rank in zip(system.meter(game).tags, game.shoe.ranks, strict=True) if rank.copies}
    if len(tags_in_shoe) == 1:
        raise InputError(
            f"{name} gives every card of this shoe the same tag, so there is nothing to count. Check the shoe."
        )

    model = CountModel(game, effects_for(game), system)
    if listed is None or str(wanted).lower() == "all":  # they are ranked by what they gain with about these bets
        rough = best_ramp(stakes, model.frequency, model.advantage, model.variance)
        listed = model.indices((rough if ramp is None else ramp * stakes.plays) / stakes.low)
    listed = [index for index in listed if settings.insurance or index.hand != "insurance"]
    if wanted is not None and re.fullmatch(r"none|\d+", str(wanted).lower()):
        listed = listed[: int(wanted) if str(wanted).isdigit() else 0]
    spots = parse_spots(settings.spots)
    bets = choose_ramp(stakes, model, listed, spots) if ramp is None else ramp * stakes.plays
    return Plan(game, system, model, stakes, listed, bets, spots, ramp is not None)


def _ramp_and_limits(settings: CounterSettings) -> tuple[Array | None, tuple[float, float]]:
    typed, bets = settings.ramp, settings.bets
    if (
        typed is None
        and isinstance(bets, str)
        and re.search(r",.*,|:.*:|\||tc|base", re.sub(r",\d{3}\b(?!,\$)", "", bets.lower()))
    ):
        typed, bets = bets, None  # a whole ramp, given as the bets
    limits = None if bets is None else parse_range(bets, "bets")
    if typed is None:
        return None, limits or (1, 12)
    ramp = parse_ramp(typed, limits and limits[0])
    least, most = ramp[ramp > 0].min(), ramp.max()
    if limits and not limits[0] <= least <= most <= limits[1]:
        raise InputError(
            f"The ramp bets {least:g} to {most:g}, outside the limits {limits[0]:g}-{limits[1]:g}. Change one."
        )
    return ramp, limits or (least, most)


def parse_spots(typed: Any) -> Array:
    """[count bin]"""
    spots = parse_ramp([typed] if re.fullmatch(r"-?\d+", str(typed)) else typed)
    if not set(spots.tolist()) <= set(range(1, MAX_SEATS + 1)):
        raise InputError(f"Cannot play {quoted(typed)} spots. Give 1 to {MAX_SEATS}, or a list by count like 1,1,2.")
    return spots.astype(np.int64)


def _system(game: Blackjack, settings: CounterSettings) -> tuple[str, tuple[float, ...], list[Index] | None]:
    """Its name, its tags, and the indices that come with it, if any."""
    typed = settings.system if settings.tags is None else settings.tags
    if not isinstance(typed, str | os.PathLike) or re.fullmatch(r"[-−+\d\s.,;\[\]]+", str(typed)):
        return "your tags", parse_tags(typed, game), None
    path, options = split_path(str(typed))
    if is_file(path) or (settings.tags is None and re.search(r"[./\\]", path)):
        sheets = read_sheets(path)
        if path.lower().endswith(".json") or _opens_with_brace(sheets):
            return _saved_system(path, game)
        return str(typed), _tabled_tags(sheets, options, game), None
    if settings.tags is not None:
        return "your tags", parse_tags(str(typed), game), None
    return *named_tags(settings.system, game), None


def _opens_with_brace(sheets: list[Sheet]) -> bool:
    return any(row.typed.lstrip().startswith("{") for sheet in sheets for row in sheet.rows[:1])


def _tabled_tags(sheets: list[Sheet], options: str, game: Blackjack) -> tuple[float, ...]:
    given = parse_spec(options).settings
    for key in given.keys() - {"row"}:
        raise unknown("option of a table of tags,", key, ["row"])
    tags = tags_in(sheets, game.labels, given.get("row"))
    return parse_tags([tags[label] for label in ace_first(game.labels)], game)


def _saved_system(path: str, game: Blackjack) -> tuple[str, tuple[float, ...], list[Index]]:
    file = records.load(path, "count system")
    with records.reading(path):
        tags, indices = dict(file["tags"]), list(file["indices"])
    if set(tags) != set(game.labels):
        raise InputError(f"{path} was made for other cards, in {quoted(file.get('game'))}. Evolve one for this deck.")
    return path, parse_tags([tags[label] for label in ace_first(game.labels)], game), parse_indices(indices, game)


def counter(text: str, given: dict[str, Any], game: Blackjack) -> Bot:
    settings = CounterSettings.parse("counter", given)
    plan = make_plan(game, settings)
    make = Shared(plan.counter(plan.stakes.low))
    return Bot(text, make, spots=int(plan.spots.max()), bets=True, chose_ramp=not plan.given_ramp)


def tracker(text: str, given: dict[str, Any], game: Blackjack) -> Bot:
    settings = TrackerSettings.parse("tracker", given)
    low, high = parse_range(settings.bets, "bets")
    check_bankroll(settings.bankroll, low)
    made = new_tracker(game, high / low, settings.kelly * settings.bankroll / low)

    def make() -> Any:
        return made._replace(odds=copy.deepcopy(made.odds))

    return Bot(text, make, effort=100, bets=True)


def check_bankroll(bankroll: float, low: float) -> None:
    if bankroll < low:
        raise InputError(f"The bankroll '{bankroll:g}' is below the minimum bet of {low:g}. Raise it.")
