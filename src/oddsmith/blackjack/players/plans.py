"""From a counter's settings to its plan: a count system, its indices, and its bets."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field, SkipValidation

from oddsmith.blackjack.count_specs import BetSpec, Sizing, parse_wong
from oddsmith.blackjack.counting.betting import parse_ramp, parse_ramp_and_limits
from oddsmith.blackjack.counting.bins import HIGHEST_COUNT, bin_of, count_of
from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.distribution import cards_in_a_round
from oddsmith.blackjack.counting.effects import effects_for
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.indices import actions_by_count, parse_indices, read_indices
from oddsmith.blackjack.counting.model import CountModel, best_ace_weight
from oddsmith.blackjack.counting.ramps import NO_PILOT, Pilot, expected_yields
from oddsmith.blackjack.counting.sizing import highest_score
from oddsmith.blackjack.counting.stakes import Stakes, Wong
from oddsmith.blackjack.counting.systems import System
from oddsmith.blackjack.game import Blackjack, require_blackjack
from oddsmith.blackjack.players.system_sources import read_system
from oddsmith.blackjack.rules import MAX_SEATS
from oddsmith.blackjack.specs import Bets, Indices, Ramp, Spots, Tags
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Array, Game
from oddsmith.core.settings import Amount, Settings

FURTHEST_PIVOT = 45  # where an unbalanced count may end a shoe, so that it has room to swing within the bins
_NO_SIZING = Sizing()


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
    wong: Annotated[Wong | None, BeforeValidator(parse_wong)] = Field(
        None, description="sit out below this count, or have it found"
    )
    spots: SkipValidation[Spots] = Field(
        1, description="played at once, each with the ramp's bet; or by count, like 1,1,2"
    )
    leave: int | None = Field(None, ge=-HIGHEST_COUNT, le=HIGHEST_COUNT, description="once seated, get up below this")
    side_count: Literal["ace", "none"] | None = Field(None, description="count the aces apart, for the bet")
    initial_count: float | None = Field(None, description="where an unbalanced count starts")
    others: int | None = Field(None, ge=0, lt=MAX_SEATS, description="basic players at the table, in a study of SCORE")

    file_settings = ("system", "tags", "indices", "ramp")


@dataclass
class Plan:
    """A counting strategy for one table. Bets are in money."""

    game: Blackjack
    others: int  # basic players, who sit before the counter
    system: System
    model: CountModel
    asked: BetSpec
    stakes: Stakes
    indices: list[Index]
    bets: Array  # [count bin]
    spots: Array  # [count bin]

    @property
    def given_ramp(self) -> bool:
        return self.asked.ramp is not None

    def counter(self, unit: float = 1) -> Counter:
        game = self.game
        wong, leave = self.asked.wong, self.asked.leave
        sits_from = leaves_below = 0
        if isinstance(wong, int) and leave is not None:
            sits_from = bin_of(wong)
            leaves_below = bin_of(leave)
        return Counter(
            count_rule=self.system.count_rule(game),
            side_count=self.system.side_count(game),
            red_extra=self.system.red_extra(game)[list(game.shoe.columns)],
            actions=actions_by_count(game, self.model.effects.chart, self.indices),
            bets=self.bets / unit,
            spots=self.spots,
            sits_from=sits_from,
            leaves_below=leaves_below,
            is_seated=np.zeros(1, bool),
        )

    def choose_ramp(self, pilot: Pilot = NO_PILOT) -> None:
        """The one with the highest SCORE."""
        expected = expected_yields(self.model, self.indices, self.spots, pilot)
        self.bets = np.array(highest_score(expected, self.stakes, self.model.high_counts_are_good))


def counting_game(game: Game) -> Blackjack:
    blackjack = require_blackjack(game, "Counting")
    if not blackjack.engine.removal:
        raise InputError("An infinite deck (INF) has nothing to count. Give a number of decks, such as 6D.")
    return blackjack


def make_plan(game: Blackjack, settings: CounterSettings, sizing: Sizing = _NO_SIZING) -> Plan:
    """Bets that follow a bankroll are left until the rounds are played."""
    ramp, limits = parse_ramp_and_limits(settings.ramp, settings.bets)
    system, own_indices = _system_of(game, settings)
    wong, leave = _wong_and_leave(game, system, settings)
    asked = BetSpec(limits, settings.chip, ramp, wong, leave, sizing)
    stakes = asked.stakes()
    indices = _listed_indices(game, settings.indices, own_indices)
    spots = parse_spots(settings.spots)
    others = settings.others or 0
    _check_seats(game, others, int(spots.max()))

    model = CountModel(game, effects_for(game), system, seats=others + int(spots.min()))
    bets = model.by_chart.rough_ramp(stakes) if ramp is None else np.array(ramp) * stakes.plays()
    if indices is None:  # they are ranked by what they gain with about these bets
        indices = model.indices(bets / stakes.low)
    if not settings.insurance:
        indices = [index for index in indices if index.hand != "insurance"]
    indices = indices[: _how_many(settings.indices)]

    plan = Plan(game, others, system, model, asked, stakes, indices, bets, spots)
    if not plan.given_ramp:
        plan.choose_ramp()
    return plan


def parse_spots(typed: Spots) -> Array:
    """[count bin]"""
    one_number = re.fullmatch(r"-?\d+", str(typed))
    spots = parse_ramp([int(str(typed))] if one_number or isinstance(typed, int) else typed)
    if not set(spots) <= set(range(1, MAX_SEATS + 1)):
        raise InputError(f"Cannot play {quoted(typed)} spots. Give 1 to {MAX_SEATS}, or a list by count like 1,1,2.")
    return np.array(spots, np.int64)


def _system_of(game: Blackjack, settings: CounterSettings) -> tuple[System, list[Index] | None]:
    """With the indices that come with it."""
    read = read_system(game, settings.system, settings.tags)
    system = System(read.name, read.tags, settings.rounding, settings.estimate)
    _check_countable(game, system)
    if settings.initial_count is not None:
        _check_initial_count(game, system, settings.initial_count)
        system = replace(system, initial_count=settings.initial_count)

    ace_weight = 0.0 if settings.side_count == "none" else read.ace_weight
    if settings.side_count == "ace" and not ace_weight:
        ace_weight = best_ace_weight(game, effects_for(game), system)
        if not ace_weight:
            progress.note(f"{system.name} gives the ace its due weight already, so a side count changes no bet.")
    return replace(system, ace_weight=ace_weight), read.indices


def _wong_and_leave(game: Blackjack, system: System, settings: CounterSettings) -> tuple[Wong | None, int | None]:
    """With no count to sit down at, the counter does so at the shuffle's."""
    wong, leave = settings.wong, settings.leave
    if leave is None or wong == "best":
        return wong, leave
    if wong is None:
        count_rule = system.count_rule(game)
        wong = count_of(int(count_rule.count_bin(count_rule.start, game.shoe.size)))
    if leave > wong:
        raise InputError(f"The counter would sit down at {wong:+} and leave below {leave:+}. Raise --wong to that.")
    return wong, None if leave == wong else leave


def _check_seats(game: Blackjack, others: int, spots: int) -> None:
    if others + spots > MAX_SEATS:
        raise InputError(f"A table has {MAX_SEATS} seats, too few for {others} others and {spots} spots. Seat fewer.")
    game.with_seats(others + spots)  # refuses a shoe that is too small for them
    rounds = game.engine.rounds
    needed = rounds * cards_in_a_round(game, others + spots)
    if needed > game.shoe.size and game.rules.penetration == 1:
        progress.note(
            f"{rounds} rounds take about {needed:.0f} cards at this table, so the shoe is dealt to its last card. "
            "No casino does that. Give fewer rounds, or add a cut card such as 75%."
        )


def _check_initial_count(game: Blackjack, system: System, start: float) -> None:
    if not system.imbalance(game):
        if start:
            raise InputError(f"{system.name} is balanced, so its true count must start at 0. Drop --initial-count.")
        return
    in_shoe = system.sum_of_shoe(game)
    if abs(start + in_shoe) > FURTHEST_PIVOT:
        lowest, highest = -FURTHEST_PIVOT - in_shoe, FURTHEST_PIVOT - in_shoe
        raise InputError(
            f"From {start:g} the count would pass ±{HIGHEST_COUNT}, which is as far as it is kept. "
            f"Start it from {lowest:g} to {highest:g}."
        )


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
