import pytest

import oddsmith

pytestmark = pytest.mark.verify


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "monte-carlo"])
@pytest.mark.parametrize("rules, seconds, most", [("hitstick", 10, 5e-5), ("6D H17 DAS LS", 30, 2e-4)])
def test_learners(method, rules, seconds, most):
    trained = oddsmith.train(rules, method, seconds=seconds, seed=1)
    print(f"{trained.n:,} rounds: {trained.chart_regret:.1e}")
    assert trained.chart_regret <= most


def test_search_in_the_main_job():
    grade = oddsmith.grade("6D H17 DAS LS", "mcts", n=20_000, seed=1)
    print(f"{grade.regret:.4f} ± {grade.ci95:.4f}")
    assert grade.regret <= 0.0055


@pytest.mark.parametrize("deck", ["default", "red", "high", "low", "even", "odd", "random"])
def test_search(deck):
    grades = [oddsmith.grade("lab", f"mcts:simulations={n}", deck=deck, n=10_000, seed=1) for n in (100, 1000, 10_000)]
    print(*(f"{grade.regret:.4f} ± {grade.ci95:.4f}" for grade in grades), sep=", ")
    simpler = oddsmith.grade("lab", "mcts:simulations=10000,backup=max", deck=deck, n=10_000, seed=1)
    print(f"backup=max: {simpler.regret:.4f} ± {simpler.ci95:.4f}")
    assert grades[0].regret > grades[1].regret > grades[2].regret
    assert grades[2].regret <= min(simpler.regret, 0.06 if deck == "low" else 0.0025)
