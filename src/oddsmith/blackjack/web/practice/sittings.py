"""From a request to its drill."""

import threading
from functools import lru_cache

import numpy as np

from oddsmith.blackjack.counting.bands import steps_of
from oddsmith.blackjack.counting.betting import parse_ramp_and_limits
from oddsmith.blackjack.game import Blackjack, require_blackjack
from oddsmith.blackjack.players.plans import CounterSettings, Plan, counting_game, make_plan
from oddsmith.blackjack.players.system_sources import read_system
from oddsmith.blackjack.reports import count_tables
from oddsmith.blackjack.web.practice.counting import RunningCount, TrueCount
from oddsmith.blackjack.web.practice.drill import Drill
from oddsmith.blackjack.web.practice.models import PracticeIn
from oddsmith.blackjack.web.practice.playing import FlashCards, IndexQuiz
from oddsmith.blackjack.web.practice.prices import Prices
from oddsmith.blackjack.web.practice.shoe import WholeShoe
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_range
from oddsmith.web.inputs import costly, kit_of
from oddsmith.web.messages import about_field
from oddsmith.web.models import TextTable
from oddsmith.workbench.results.base import with_deck

PICKING, ASKING = range(2)  # what a stream is for


class Sitting:
    """All that follows from the request. What was answered is in the store."""

    drill: Drill

    def __init__(self, given: PracticeIn) -> None:
        self.given = given
        self.seed = given.seed or 0
        self.lock = threading.Lock()
        game = require_blackjack(kit_of(given).game, "Practice")
        self.subject = with_deck(game.name, game.shoe.name)
        self.card: list[TextTable] = []
        self.how_to_count: str | None = None
        if given.drill == "strategy":
            self.drill = FlashCards(game, given.bet, given.rounds_per_hour)
            return
        plan = _plan(game, given)
        self.subject = f"{given.tags or plan.system.name} on {self.subject}"
        self.drill = self._counting_drill(Prices(plan, given.rounds_per_hour))
        self.card = _card(plan)
        self.how_to_count = _how_to_count(plan)

    @property
    def title(self) -> str:
        if self.given.drill == "running":
            return f"{self.drill.name}, {self.given.cards} cards at {self.given.cards_a_minute} a minute"
        return self.drill.name

    def stream(self, number: int, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, number, purpose])

    def _counting_drill(self, prices: Prices) -> Drill:
        if self.given.drill == "running":
            with about_field("cards"):
                return RunningCount(prices, self.given.cards)
        if self.given.drill == "true":
            with about_field("system"):
                return TrueCount(prices)
        if self.given.drill == "indices":
            with about_field("indices"):
                return IndexQuiz(prices)
        with about_field("others"):
            return WholeShoe(prices, self.given.others, self.seed)


@lru_cache(maxsize=8)
def sitting_for(request: str) -> Sitting:
    """From a `PracticeIn` as JSON."""
    with costly():
        return Sitting(PracticeIn.model_validate_json(request))


def _plan(game: Blackjack, given: PracticeIn) -> Plan:
    with about_field("game"):
        if not counting_game(game).rules.penetration:
            raise InputError("These cards are shuffled after every round, so no count builds up. Deal more of them.")
    with about_field("system" if given.tags is None else "tags"):
        read_system(game, given.system, given.tags)
    with about_field("bets"):
        limits = parse_range(given.bets, "table limits")
    with about_field("ramp"):
        parse_ramp_and_limits(given.ramp, limits)
    settings = given.model_dump(include={"system", "tags", "indices", "bets", "ramp"})
    return make_plan(game, CounterSettings.parse("practice", settings))


def _card(plan: Plan) -> list[TextTable]:
    ramp = steps_of(plan.bets.tolist(), plan.model.frequency.tolist())
    tables = (
        count_tables.tags_table(dict(zip(plan.game.labels, plan.system.tags, strict=True))),
        count_tables.bets_table(not plan.system.imbalance(plan.game), ramp, spots={0: 1}),
        count_tables.indices_table(plan.indices),
    )
    return [TextTable.of(table) for table in tables]


def _how_to_count(plan: Plan) -> str:
    system = plan.system
    words = count_tables.how_to_count(not system.imbalance(plan.game), system.count_rule(plan.game).start)
    return f"{words} {count_tables.RED_SEVENS}" if system.red_extra(plan.game).any() else words
