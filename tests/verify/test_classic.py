import pytest

import oddsmith

pytestmark = pytest.mark.verify


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "monte-carlo"])
@pytest.mark.parametrize("rules, seconds, most", [("hitstick", 10, 5e-5), ("6D H17 DAS LS", 30, 2e-4)])
def test_learners(method, rules, seconds, most):
    trained = oddsmith.train(rules, method, seconds=seconds, seed=1)
    print(f"{trained.n:,} rounds: {trained.chart_regret:.1e}")
    assert trained.chart_regret <= most


@pytest.mark.parametrize("deck, most", [("default", 0.0025), ("odd", 0.0025), ("low", 0.06)])
def test_search(deck, most):
    grades = [oddsmith.grade("lab", f"mcts:simulations={n}", deck=deck, n=10_000, seed=1) for n in (100, 1000, 10_000)]
    print(*(f"{grade.regret:.4f} ± {grade.ci95:.4f}" for grade in grades), sep=", ")
    assert grades[0].regret > grades[1].regret > grades[2].regret and grades[2].regret <= most
