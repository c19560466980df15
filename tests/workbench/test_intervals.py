"""An interval covers the truth about 95 times in 100, or says that there are too few to tell."""

import math

import numpy as np
import pytest

import oddsmith
from oddsmith.core.stats import Tally
from tests.support import cli

GAME = "6D H17 DAS LS CSM"


@pytest.fixture(scope="module")
def one_rare_mistake():
    chart = oddsmith.solve(GAME).chart
    chart["pair A"]["6"] = "S"
    return chart


@pytest.mark.parametrize("n", [200, 2000, 10_000])
def test_grading_by_decision_allows_for_rare_mistakes(n, one_rare_mistake):
    truth = oddsmith.grade(GAME, one_rare_mistake).regret
    grades = [oddsmith.grade(GAME, one_rare_mistake, by_decision=True, n=n, seed=seed) for seed in range(100)]
    assert np.mean([abs(grade.regret - truth) <= grade.ci95 for grade in grades]) >= 0.92
    assert np.median([grade.ci95 for grade in grades]) < 3 * truth + 4 / n
    assert n > 200 or "Too few mistakes" in grades[0].notes[-1]


def test_a_study_allows_for_them_too(tmp_path):
    (tmp_path / "s.toml").write_text('games = "hitstick"\nplayers = "mcts:simulations=5000"\nn = 40')
    (row,) = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out").rows
    assert row.ci95 >= 3 / 40


@pytest.mark.parametrize("n", [10, 30, 300])
@pytest.mark.parametrize(
    "payoffs, chances",
    [
        ([-2, -1, 0, 1, 1.5, 2], [0.04, 0.44, 0.08, 0.33, 0.05, 0.06]),
        ([-1, 35], [36 / 37, 1 / 37]),
        ([0, 1], [0.9, 0.1]),
    ],
    ids=["blackjack", "roulette", "a weak player"],
)
def test_small_samples_and_long_odds(n, payoffs, chances):
    tallies = map(Tally.of, np.random.default_rng(1).choice(payoffs, (1000, n), p=chances))
    misses = [abs(tally.moments.mean - np.dot(payoffs, chances)) > tally.ci95 for tally in tallies]
    assert np.mean(misses) < 0.07


def test_a_large_sample_has_the_textbooks_interval():
    seat = oddsmith.simulate(GAME, "basic", n=100_000, seed=1).players[0]
    assert seat.ci95 == pytest.approx(1.96 * seat.sd / math.sqrt(100_000), rel=1e-4)


def test_three_rounds_are_too_few():
    assert oddsmith.simulate(GAME, "basic", n=3, seed=1).to_dict()["players"][0]["ci95"] is None
    assert "too few to tell" in cli("simulate", GAME, "basic", "-n", 3, COLUMNS="150").stdout
