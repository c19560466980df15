"""The players `counter` and `tracker`, and their settings."""

from functools import partial

from pydantic import Field

from oddsmith.blackjack.counting.counter import with_own_memory
from oddsmith.blackjack.counting.odds import with_own_scratch
from oddsmith.blackjack.counting.stakes import check_bankroll
from oddsmith.blackjack.counting.tracker import Tracker, new_tracker
from oddsmith.blackjack.game import Blackjack, require_blackjack
from oddsmith.blackjack.players.plans import CounterSettings, make_plan
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_range
from oddsmith.core.settings import Amount, Settings
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.specs import PlayerSpec

TRACKER_EFFORT = 100


class TrackerSettings(Settings):
    bets: str = Field("1-12", description="the least and the most")
    bankroll: Amount = Field(400, gt=0, description="in the money of the bets; it stays fixed")
    kelly: float = Field(1, gt=0, le=10, description="the fraction of the Kelly bet")


def counter(player: PlayerSpec, kit: Kit) -> Bot:
    game = require_blackjack(kit.game, "counter")
    settings = CounterSettings.parse("counter", player.settings)
    if settings.others:
        raise InputError('counter takes others only in a study with measure = "count". Here, name a player a seat.')
    plan = make_plan(game, settings)
    make = partial(with_own_memory, plan.counter(unit=plan.stakes.low))
    spots = int(plan.spots.max())
    return Bot(player.text, make, bets=True, least_bet=plan.stakes.low, spots=spots, chose_ramp=not plan.given_ramp)


def tracker(player: PlayerSpec, kit: Kit) -> Bot:
    game = require_blackjack(kit.game, "tracker")
    settings = TrackerSettings.parse("tracker", player.settings)
    make = partial(_with_own_scratch, tracker_of(game, settings))
    low, _ = parse_range(settings.bets, "bets")
    return Bot(player.text, make, effort=TRACKER_EFFORT, bets=True, least_bet=low)


def tracker_of(game: Blackjack, settings: TrackerSettings) -> Tracker:
    low, high = parse_range(settings.bets, "bets")
    check_bankroll(settings.bankroll, low)
    return new_tracker(game, high / low, settings.kelly * settings.bankroll / low)


def _with_own_scratch(tracker: Tracker) -> Tracker:
    return tracker._replace(odds=with_own_scratch(tracker.odds))
