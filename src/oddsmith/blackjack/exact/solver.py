"""The way into the solver: one game's exact answers, each worked out when first asked for."""

from functools import cached_property, lru_cache

import numpy as np

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.exact.best_chart import best_chart, chart_strategy
from oddsmith.blackjack.exact.constants import NONE
from oddsmith.blackjack.exact.decisions import DecisionValues, build_decision_values
from oddsmith.blackjack.exact.optimal import Optimal
from oddsmith.blackjack.exact.strategies import TIE, TableStrategy, exact_value
from oddsmith.blackjack.exact.weights import WeightedHands
from oddsmith.blackjack.game import Blackjack, blackjack, no_choice_before_last_card
from oddsmith.blackjack.rulebook.choices import ACTIONS, INSURING, SPLIT
from oddsmith.blackjack.rulebook.payoffs import insurance_value
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.shoes import cards_to_finish
from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.masks import actions_in


class Solver:
    """Its callers name cards by rank, and get conditional values."""

    def __init__(self, game: Blackjack) -> None:
        self.game = game
        self.weighted = WeightedHands(game)
        self.optimal = Optimal(self.weighted)

    @cached_property
    def ev(self) -> float:
        """The value of a round under best play."""
        if self._splits_might_empty_shoe():
            progress.note("Splits might use up a shoe this small. Split hands are valued as if they never did.")
        return self.optimal.ev

    @cached_property
    def chart(self) -> Chart:
        return best_chart(self.weighted)

    @cached_property
    def basic(self) -> TableStrategy:
        """The best chart as a strategy."""
        return chart_strategy(self.weighted, self.chart)

    @cached_property
    def chart_ev(self) -> float:
        return exact_value(self.weighted, self.basic)

    @cached_property
    def decision_values(self) -> DecisionValues:
        return build_decision_values(self.weighted, self.optimal)

    def action_values(self, cards: list[int], up: int) -> dict[str, float]:
        """Each legal action's value for an unsplit hand, given no natural if the dealer has peeked."""
        unsplit = self.weighted.unsplit
        graph = unsplit.graph
        node = self._node(cards)
        column = self.game.shoe.columns[up]

        values = self.optimal.without_splits.actions[node, :, column].copy()
        if SPLIT in actions_in(graph.legal[node, column]):
            values[SPLIT] = self._split_value(node, column)

        weight = unsplit.weight[node, column]
        before_peek = node < graph.openings and graph.early_index[node, column] != NONE
        if before_peek:
            values += self.weighted.peeked[node, column]
        elif self.game.tables.peeks[column]:
            weight -= unsplit.naturals[node, column]
        if weight <= TIE * unsplit.weight[node, column]:
            raise InputError(
                "With these cards gone the dealer must have a natural, so there is no play. Check the shoe."
            )
        return {ACTIONS[action]: float(values[action] / weight) for action in actions_in(graph.legal[node, column])}

    def insurance_value(self, cards: list[int], up: int) -> float:
        """What taking insurance adds, in initial bets."""
        unsplit = self.weighted.unsplit
        node = self._node(cards)
        column = self.game.shoe.columns[up]
        return float(insurance_value(unsplit.naturals[node, column] / unsplit.weight[node, column]))

    def _node(self, ranks: list[int]) -> int:
        hand = self.weighted.hands.find([self.game.shoe.columns[rank] for rank in ranks])
        nodes = np.flatnonzero(self.weighted.unsplit.graph.hand == hand)
        if hand == NONE or not len(nodes):
            raise InputError(no_choice_before_last_card(self.game))
        if len(ranks) == 2:
            return self.weighted.openings.node(*ranks)
        return int(nodes[0])

    def _split_value(self, node: int, up: int) -> float:
        for pair in self.weighted.possible_pairs:
            if pair.node == node:
                return self.optimal.split_value(pair)[up]
        return 0.0  # the shoe cannot deal this pair

    def _splits_might_empty_shoe(self) -> bool:
        splitting = self.optimal.at_openings.choices[:, SPLIT].sum(axis=1)  # [opening] against how many up cards
        split_pairs = [pair for pair in self.weighted.openings.pairs if splitting[pair.node]]
        hands = max(map(self.weighted.splits.most_hands, split_pairs), default=1)
        return bool(self.game.engine.removal) and cards_to_finish(self.game.shoe, hands) > self.game.shoe.size


def solver_for(game: Blackjack) -> Solver:
    return _solver(game.off_the_top.rules, game.shoe)


@lru_cache(maxsize=3)
def _solver(rules: Rules, shoe: Deck) -> Solver:
    return Solver(blackjack(rules, shoe))


def offers_insurance(game: Blackjack, cards: list[int], up: int) -> bool:
    if len(cards) != 2:
        return False
    return bool(game.tables.legal[INSURING, FIRST_BET, game.tables.two_cards(*cards), game.shoe.columns[up]])
