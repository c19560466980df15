"""The solver's front door: one game's exact answers, each worked out when first asked for."""

from functools import cached_property, lru_cache

import numpy as np

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.exact.best_chart import best_chart, chart_strategy
from oddsmith.blackjack.exact.decisions import DecisionValues, build_decision_values
from oddsmith.blackjack.exact.optimal import Optimal
from oddsmith.blackjack.exact.strategies import TIE, TableStrategy, exact_value
from oddsmith.blackjack.exact.weights import WeightedHands
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.shoes import cards_to_finish
from oddsmith.blackjack.tables import (
    ACTIONS,
    EMPTY,
    INSURING,
    SPLIT,
    insurance_value,
)
from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in


class Solver:
    def __init__(self, game: Blackjack) -> None:
        self.game = game
        self.weighted = WeightedHands(game)
        self.optimal = Optimal(self.weighted)

    @cached_property
    def ev(self) -> float:
        splits = self.optimal.choices(self.weighted.main.layout)[:, SPLIT].sum(axis=1)
        hands = max((self.weighted.most_hands(pair) for pair in self.weighted.pairs if splits[pair.node]), default=1)
        if self.game.engine.removal and cards_to_finish(self.game.shoe, hands) > self.game.shoe.size:
            progress.note("Splits might use up a shoe this small. Split hands are valued as if they never did.")
        return self.optimal.ev

    @cached_property
    def chart(self) -> Chart:
        return best_chart(self.weighted)

    @cached_property
    def basic(self) -> TableStrategy:
        return chart_strategy(self.weighted, self.chart)

    @cached_property
    def chart_ev(self) -> float:
        return exact_value(self.weighted, self.basic)

    @cached_property
    def decision_values(self) -> DecisionValues:
        return build_decision_values(self.weighted, self.optimal)

    def action_values(self, cards: list[int], up: int) -> dict[str, float]:
        """Each legal action's value for an unsplit hand, given no natural if the dealer has peeked."""
        weighted, main, column = self.weighted, self.weighted.main, self.weighted.columns[up]
        node = self._node(cards)
        values = self.optimal.unsplit.actions[node, :, column].copy()
        legal = actions_in(main.layout.legal[node, column])
        if SPLIT in legal:
            values[SPLIT] = self.optimal.splits(node)[node, column]
        mass = main.mass[node, column]
        if node < len(main.starts) and main.layout.early_index[node, column] >= 0:
            values += weighted.peeked[node, column]
        elif weighted.tables.peeks[column]:
            mass -= main.naturals[node, column]
        if mass <= TIE * main.mass[node, column]:
            raise InputError(
                "With these cards gone the dealer must have a natural, so there is no play. Check the shoe."
            )
        return {ACTIONS[action]: float(values[action] / mass) for action in legal}

    def insurance_value(self, cards: list[int], up: int) -> float:
        """What taking insurance adds, in initial bets."""
        at = self._node(cards), self.weighted.columns[up]
        return float(insurance_value(self.weighted.main.naturals[at] / self.weighted.main.mass[at]))

    def _node(self, cards: list[int]) -> int:
        hand = self.weighted.hands.find([self.weighted.columns[card] for card in cards])
        found = np.flatnonzero(self.weighted.main.layout.hand == hand)
        if hand < 0 or not len(found):
            raise InputError("That hand is bust, or would have stood on 21 already. Check the cards.")
        return self.weighted.opening(*cards) if len(cards) == 2 else int(found[0])


def solver_for(game: Blackjack) -> Solver:
    return _solver(game.off_the_top.rules, game.shoe)


@lru_cache(maxsize=3)
def _solver(rules: Rules, shoe: Deck) -> Solver:
    return Solver(blackjack(rules, shoe))


def offers_insurance(game: Blackjack, cards: list[int], up: int) -> bool:
    hand = game.tables.add[game.tables.add[EMPTY, cards[0]], cards[1]]
    return len(cards) == 2 and bool(game.tables.legal[INSURING, hand, game.shoe.columns[up]])
