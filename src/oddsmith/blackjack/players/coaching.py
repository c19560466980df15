"""A counter who looks over a person's shoulder, in `play` and in `advise`."""

from dataclasses import dataclass, replace

import numpy as np

from oddsmith.blackjack.advising import HandPosition
from oddsmith.blackjack.counting.bins import HIGHEST_COUNT, count_of
from oddsmith.blackjack.counting.effects import without_one
from oddsmith.blackjack.counting.indices import actions_by_count
from oddsmith.blackjack.counting.systems import cards_in_a_deck
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.players.plans import CounterSettings, Plan, counting_game, make_plan
from oddsmith.blackjack.rulebook.choices import ACTIONS
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import stream
from oddsmith.core.rounds import Round
from oddsmith.workbench.kit_parts import ExactValues
from oddsmith.workbench.specs import PlayerSpec


class CountingCoach:
    """It sees only what the person does."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.game = plan.game
        self.counter = plan.counter()
        self.chart = actions_by_count(self.game, plan.model.effects.chart, [])[0]
        self.limits = plan.stakes.low, plan.stakes.high

    def before_round(self, state: State) -> str:
        engine = self.game.engine
        is_fresh = state["before_cut"] <= 0
        unseen = engine.full if is_fresh else state["left"]
        count_bin = self.counter.bin_of(engine, unseen)
        words = ("The cards are shuffled. " if is_fresh else "") + self._count_in_words(unseen)
        if self.plan.system.ace_weight:
            aces = sum(unseen[at] for at, rank in enumerate(self.game.shoe.ranks) if rank.is_ace)
            words += f" With {aces} aces unseen, the count to bet by is {count_of(int(count_bin)):+}."
        return f"{words} {self.plan.system.name} bets {self.counter.bets[count_bin]:.12g}."

    def in_round(self, state: State) -> str:
        engine = self.game.engine
        unseen = np.array([engine.unseen(state, rank) for rank in range(len(self.game.shoe.ranks))])
        action = self.counter.choose(engine, state, stream(0))
        usual = self.chart[engine.table_index(state)]
        departure = "" if action == usual else f", where the chart says {ACTIONS[usual]}"
        return f"{self._count_in_words(unseen)} {self.plan.system.name} says {ACTIONS[action]}{departure}."

    def _count_in_words(self, unseen: Array) -> str:
        count_rule = self.counter.count_rule
        ranks = len(count_rule.tags)
        running = count_rule.start + count_rule.tags @ (self.game.engine.full[:ranks] - unseen[:ranks])
        cards = int(unseen.sum())
        words = f"Running count {running + 0.0:+g}, with {cards / cards_in_a_deck(self.game):.1f} decks unseen"
        if self.plan.system.imbalance(self.game):
            return f"{words}."
        return f"{words}: true count {count_of(int(count_rule.count_bin(running, cards))):+}."


@dataclass(frozen=True)
class PositionAtCount:
    """The count includes the hand and the up card."""

    position: HandPosition
    plan: Plan
    count_bin: int

    @classmethod
    def of(cls, position: HandPosition, count: float, player: PlayerSpec | None) -> "PositionAtCount":
        if player is not None and player.name != "counter":
            raise InputError(f"{player.label} keeps no count. With --true-count, name one like counter:system=zen.")
        if not (isinstance(count, int | float) and abs(count) <= HIGHEST_COUNT):
            raise InputError(f"The count cannot be {quoted(count)}. Give -{HIGHEST_COUNT} to {HIGHEST_COUNT}.")
        game = counting_game(position.game)
        plan = make_plan(game, CounterSettings.parse("counter", {} if player is None else player.settings))
        as_it_stands = plan.system.count_rule(game)._replace(scale=np.ones(1))  # it is divided already
        return cls(position, plan, int(as_it_stands.count_bin(float(count), 0)))

    @property
    def game(self) -> Blackjack:
        return self.position.game

    def set_up(self, seed: int) -> Round:
        return self.position.set_up(seed)

    def exact_values(self) -> ExactValues:
        """The full shoe's, moved by the effects of removal of the cards that this count says are gone."""
        game = self.game
        in_sight = [game.shoe.columns[rank] for rank in (*self.position.hand, self.position.up)]
        gone = self.plan.model.cards_gone(self.count_bin, np.bincount(in_sight, minlength=len(game.labels)))
        if gone is None:
            count = count_of(self.count_bin)
            raise InputError(f"No round of this game comes to a count of {count:+}. Check it, or deal deeper.")

        whole = self.position.exact_values()
        values = dict(whole.values)
        insurance = whole.insurance
        for value in np.flatnonzero(self.plan.model.effects.counts).tolist():
            less = self._values_without(value) or whole
            for action in values:
                values[action] += float(gone[value]) * (less.values[action] - whole.values[action])
            if insurance is not None and whole.insurance is not None and less.insurance is not None:
                insurance += float(gone[value]) * (less.insurance - whole.insurance)
        return ExactValues(values, self._counters_play() or whole.best, insurance)

    def _values_without(self, value: int) -> ExactValues | None:
        """None if the hand holds the last such card."""
        game = self.game
        try:
            return replace(self.position, game=blackjack(game.rules, without_one(game.shoe, value))).exact_values()
        except InputError:
            return None

    def _counters_play(self) -> str | None:
        """None if the hand has no choice."""
        played = self.set_up(seed=0)
        if played.mover == NOBODY:
            return None
        top = self.game.off_the_top
        actions = actions_by_count(top, self.plan.model.effects.chart, self.plan.indices)
        return ACTIONS[actions[self.count_bin, top.engine.table_index(played.state)]]
