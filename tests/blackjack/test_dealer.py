"""The solver's vector kernel, against drawing the dealer's cards one by one."""

from functools import cache

import numpy as np
import pytest

from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.tables import DEALER_NATURAL, DRAWS, EMPTY
from tests.support import load_game


@pytest.mark.parametrize("rules, deck", [("1D H17", "default"), ("INF", "high"), ("2D", "odd")])
def test_a_splits_weighted_sums_equal_their_terms_drawn_one_by_one(rules, deck):
    weighted, rng = solver_for(load_game(rules, deck)).weighted, np.random.default_rng(1)
    tables, held, values = weighted.tables, weighted.main.layout.held, range(len(weighted.counts))

    def drawn(left, cards):
        chance, left = 1.0, list(left)
        for value in cards:
            chance *= max(left[value], 0) / sum(left)
            left[value] -= weighted.removal
        return chance, tuple(left)

    @cache
    def results(hand, left):
        if tables.dealer[hand] != DRAWS:
            return np.eye(tables.pay.shape[-1])[tables.dealer[hand]]
        return sum(after(hand, value, left) for value in values)

    def after(hand, value, left):
        chance, left = drawn(left, [value])
        return chance * results(tables.add[hand, weighted.ranks[value]], left) if chance else 0 * pay[0]

    pair, gone, pay = int(rng.integers(len(values))), rng.normal(size=(2, 3)), tables.pay[0, 0]
    found = weighted.dealer.against(held, pay, pair, gone)
    for node in rng.integers(len(held.state), size=4):
        cards, expected = np.repeat(values, held.counts[node]).tolist(), 0
        for more, (first, added) in enumerate(gone.T):
            chance, left = drawn(weighted.counts, cards + [pair] * more)
            odds = chance * np.array([after(EMPTY, up, left) for up in values])
            naturals, pays = odds[:, DEALER_NATURAL], pay[held.state[node]]
            plain = odds @ pays - naturals * pays[DEALER_NATURAL]
            expected += np.array([naturals, naturals, odds.sum(1), plain]) * [[first], [added], *[[first + added]] * 2]
        assert found[:, node] == pytest.approx(expected, rel=1e-9, abs=1e-13 * np.abs(expected).max())
