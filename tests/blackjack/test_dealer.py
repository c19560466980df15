"""The solver's vector kernel, against drawing the dealer's cards one by one."""

from functools import cache

import numpy as np
import pytest

from oddsmith.blackjack.exact.dealer import NATURALS, STANDING, SUMS, WEIGHT
from oddsmith.blackjack.exact.hands import rank_of_each_card
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL, DRAWS
from oddsmith.blackjack.rulebook.hands import EMPTY
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from tests.support import load_game


@pytest.mark.parametrize(
    "rules, deck", [("1D H17", "default"), ("INF", "high"), ("2D", "odd"), ("freebet 1D", "spanish")]
)
def test_a_splits_weighted_sums_equal_their_terms_drawn_one_by_one(rules, deck):
    game = load_game(rules, deck)
    weighted = solver_for(game).weighted
    tables = weighted.tables
    pay = tables.pay[FIRST_BET]
    results = pay.shape[1]
    ranks = rank_of_each_card(game.shoe)
    every_card = range(len(ranks))

    def draw(shoe, cards):
        """The chance of these cards in this order, and the shoe that they leave."""
        chance = 1.0
        shoe = list(shoe)
        for card in cards:
            chance *= max(shoe[card], 0) / sum(shoe)
            shoe[card] -= game.engine.removal
        return chance, tuple(shoe)

    @cache
    def result_chances(hand, shoe):
        if tables.dealer[hand] != DRAWS:
            return np.eye(results)[tables.dealer[hand]]
        return sum(by_way_of(card, hand, shoe) for card in every_card)

    def by_way_of(card, hand, shoe):
        """[result] the chance that the dealer draws this card next, and ends so."""
        chance, shoe = draw(shoe, [card])
        if not chance:
            return np.zeros(results)
        return chance * result_chances(tables.dealer_add[hand, ranks[card]], shoe)

    rng = np.random.default_rng(1)
    pair_card = int(rng.integers(len(ranks)))
    coefficients = rng.normal(size=3)
    held = weighted.unsplit.graph.held
    found = weighted.dealer.against(held, pay, pair_card, coefficients)

    for node in rng.integers(len(held.rule_hand), size=4):
        cards = np.repeat(every_card, held.counts[node]).tolist()
        pays = pay[held.rule_hand[node]]
        expected = np.zeros((SUMS, len(ranks)))
        for j, coefficient in enumerate(coefficients):
            chance, shoe = draw(weighted.counts, cards + [pair_card] * j)
            joint = chance * np.array([by_way_of(up, EMPTY, shoe) for up in every_card])  # [up, result]
            naturals = joint[:, DEALER_NATURAL]
            expected[NATURALS] += coefficient * naturals
            expected[WEIGHT] += coefficient * joint.sum(axis=1)
            expected[STANDING] += coefficient * (joint @ pays - naturals * pays[DEALER_NATURAL])
        assert found[:, node] == pytest.approx(expected, rel=1e-9, abs=1e-13 * np.abs(expected).max())
