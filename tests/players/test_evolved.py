import numpy as np
import pytest

import oddsmith
from oddsmith.blackjack.charts import chart_actions
from oddsmith.blackjack.evolution.genomes import ChartGenome
from oddsmith.blackjack.exact.batch import chart_values
from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.simulation.population import NO_OPENINGS, play_population
from oddsmith.core.executor import Chunk
from oddsmith.core.storage import saved
from tests.support import load_game, random_rules


def test_the_classic_genome():
    charts = ChartGenome(load_game("6D").off_the_top, classic=True)
    assert list(charts.genome.lengths.values()) == [10] * 26 and sorted(set(charts.genome.sizes)) == [3, 4]
    doubling = charts.chart(np.full(260, 2))
    codes = [doubling[row]["6"] for row in ("hard 7", "hard 17", "pair 5", "soft 17", "soft 18")]
    assert codes == ["H", "S", "Dh", "Dh", "Ds"]


@pytest.mark.parametrize("seed", range(6))
def test_batched_values_equal_the_solvers_one_by_one(seed):
    game = load_game(random_rules(seed, "2D"), ["default", "odd"][seed % 2]).off_the_top
    charts = ChartGenome(game, classic=seed == 0)
    genes = charts.genome.random(35, np.random.default_rng(seed))
    values = chart_values(solver_for(game).weighted, charts.actions(genes))
    for row in (0, 34):
        assert values[row] == pytest.approx(oddsmith.grade(game, charts.chart(genes[row])).ev, abs=1e-12)


def test_a_population_wins_what_each_member_would_alone_on_the_same_cards():
    game = load_game("2D ES").off_the_top
    charts = ChartGenome(game, classic=False)
    actions = charts.actions(charts.genome.random(70, np.random.default_rng(1)))
    actions[5] = chart_actions(oddsmith.solve(game).chart, game)
    together = play_population(game, actions, NO_OPENINGS, 1, Chunk(0, 20_000))
    assert [
        play_population(game, actions[[row]], NO_OPENINGS, 1, Chunk(0, 20_000))[0] for row in (0, 5, 69)
    ] == pytest.approx(together[[0, 5, 69]])
    assert together / 20_000 == pytest.approx(chart_values(solver_for(game).weighted, actions), abs=0.05)


@pytest.mark.parametrize("fitness", ["exact", "shoes", "each-gene"])
def test_charts_evolve_resume_and_ignore_threads(fitness, tmp_path):
    method = f"genetic:fitness={fitness},rounds=60k,population=96"
    trained = oddsmith.train("hitstick 2D", method, n=70, seed=1, threads=1, out=tmp_path / "whole")
    assert trained.curve[0]["regret"] > 0.1 and trained.chart_regret < 0.004
    for n in (9, 70):
        oddsmith.train("hitstick 2D", method, n=n, seed=1, threads=3, out=tmp_path / "parts", resume=True)
    assert (saved.load(tmp_path / "whole").arrays["genes"] == saved.load(tmp_path / "parts").arrays["genes"]).all()
    assert oddsmith.grade("hitstick 2D", tmp_path / "whole").chart == trained.chart


def test_the_search_never_sees_the_best_chart(monkeypatch):
    from oddsmith.blackjack.evolution.charts import EvolvedChart, GeneticSettings

    monkeypatch.setattr(Solver, "chart", property(lambda _: pytest.fail("the best chart was read")))
    learner = EvolvedChart(load_game("3D").off_the_top, GeneticSettings(), 1)
    learner.learn(2)
    assert learner.evolution.history[0].best < -0.15
