import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.methods.tabular.settings import TabularSettings
from oddsmith.methods.tabular.table import new_table, step_size
from tests.support import ROOT, Duel, duel, load_game

LEARNERS = ["q-learning", "sarsa", "monte-carlo"]


@pytest.mark.parametrize("rules, ev", [("hitstick", -0.02056488), ("textbook", -0.04311311)])
def test_dynamic_programming_finds_the_known_optimum(rules, ev):
    process = oddsmith.mdp(rules)
    by_values, by_policies = process.value_iteration(), process.policy_iteration()
    assert (by_values.ev, by_policies.ev) == pytest.approx((ev, ev), abs=5e-9)
    assert by_values.policy == by_policies.policy and by_values.policy["hard 12 v 4: stand/hit"] == "stand"
    for state in process.states:
        for action in process.actions(state):
            assert sum(move.probability for move in process.transitions(state, action)) == pytest.approx(1)
    assert pytest.approx(process.transitions("hard 16 v T: stand/hit", "hit")[0][:3]) == (8 / 13, None, -1)


def test_value_iteration_agrees_with_the_solver_on_doubles_and_early_surrender():
    trained = oddsmith.train("INF H17 SP1 ES", "value-iteration", seconds=60)
    assert trained.regret == pytest.approx(0, abs=1e-12) and "no value changed" in trained.stopped


def test_a_contest_of_two_is_solved_and_learned():
    faces = range(1, 7)

    def second_seat_share(first, second):
        if second == first:
            return 0.5
        return 1 if second > first else 0

    def first_seat_keeps(first):
        """Its chance to win, when the second seat rolls again only if that is better."""
        by_rolling = np.mean([second_seat_share(first, second) for second in faces])
        return 1 - np.mean([max(second_seat_share(first, second), by_rolling) for second in faces])

    first_seat_rolls = np.mean([first_seat_keeps(face) for face in faces])
    best_play = np.mean([max(first_seat_keeps(face), first_seat_rolls) for face in faces])
    assert oddsmith.mdp(duel()).value_iteration().ev == pytest.approx(best_play)
    assert oddsmith.train(duel(), "sarsa:bonus=1", n=4000, seed=1).win_rate > 0.58


@pytest.mark.parametrize("method", LEARNERS)
def test_each_learner_learns_splits_and_stops_by_itself(method):
    assert oddsmith.train("6D LS", method, n="8M", seed=1).chart_regret < 0.003
    trained = oddsmith.train("hitstick", f"{method}:tolerance=1e-4", seed=1)
    assert trained.chart_regret < 1e-3 and "tolerance" in trained.stopped


@pytest.mark.parametrize(
    "method",
    [
        "monte-carlo:exploring_starts=true,epsilon=0,harmonic=1",
        "sarsa:epsilon=1,epsilon_halving=100",
        "q-learning:step=0.01",
    ],
)
def test_textbook_schedules_learn(method):
    assert oddsmith.train("textbook", method, n="1M", seed=1).regret < 0.015


def test_only_q_learning_is_off_policy():
    regret = {method: oddsmith.train("hitstick", f"{method}:epsilon=1", n="3M", seed=1).regret for method in LEARNERS}
    assert regret["q-learning"] < 5e-4
    assert regret["sarsa"] > 2e-3 and regret["monte-carlo"] > 2e-3


@pytest.mark.parametrize(
    "given, value", [({"harmonic": 1}, 3), ({}, 22 / 6), ({"step": 0.5}, 3.375), ({"power": 1}, 3)]
)
def test_step_schedules(given, value):
    table = new_table(1, 1, TabularSettings.parse("", given))
    estimate = 0.0
    for target in (1.0, 3.0, 5.0):
        n = table.count_visit(0, 0, target)
        estimate += step_size(table, n) * (target - estimate)
    assert estimate == pytest.approx(value)


@pytest.mark.parametrize("rules, why", [("6D SP1", "finite shoe"), ("INF", "splits")])
def test_a_method_refuses_a_game_it_cannot_handle(rules, why):
    with pytest.raises(InputError, match=why):
        oddsmith.train(rules, "value-iteration")


@pytest.mark.parametrize("settings", ["", ",transpositions=false", ",backup=mean", ",epsilon=0.3,rollout=basic"])
def test_search_values_approach_the_exact_ones(settings):
    exact = oddsmith.advise("lab", cards="8 8", up="6")
    found = oddsmith.advise("lab", cards="8 8", up="6", player=f"mcts:simulations=200k{settings}", tree=2, seed=1)
    assert found.best == exact.best == "split" and sum(found.visits.values()) == 200_000
    assert found.values["split"] == pytest.approx(exact.values["split"], abs=0.06)
    assert found.tree[0].startswith("split") and "→" in found.tree[1]


def test_search_improves_with_simulations_and_beats_its_baseline():
    players = ["mcts:simulations=30", "mcts:simulations=300", "mcts:simulations=3000", "flat-mc:simulations=3000"]
    few, more, many, flat = (oddsmith.grade("lab", player, n=1500, seed=1).regret for player in players)
    assert few > 2 * more > 4 * many and flat > 5 * many


def test_search_gives_one_answer_on_any_number_of_threads():
    one, three = (oddsmith.grade("lab", "mcts", n=3500, seed=1, threads=threads) for threads in (1, 3))
    assert (one.regret, one.mistakes) == (three.regret, three.mistakes) and not one.exact


@pytest.mark.parametrize("rules", ["6D H17 LS", "1D RSA ES", "2D OBO RANK HSA DAN"])
def test_grading_by_decision_agrees_with_the_exact_value(rules):
    for player in ("random", "timid", "basic"):
        sampled = oddsmith.grade(rules, player, by_decision=True, n="1M", seed=1)
        assert sampled.ev == pytest.approx(oddsmith.grade(rules, player).ev, abs=2 * sampled.ci95)
    assert sampled.ci95 < oddsmith.simulate(rules, "basic", n="1M", seed=1).players[0].ci95 / 50
    assert oddsmith.grade(rules, "optimal", by_decision=True, n="100k").regret == pytest.approx(0, abs=1e-12)


def test_pig_plays_the_same_interpreted_and_compiled(tmp_path):
    source = (ROOT / "examples/pig.py").read_text()
    assert len(source.splitlines()) < 80
    source = source.replace("GOAL = 30", "GOAL = 12")
    (tmp_path / "plain.py").write_text(source.replace("@oddsmith.compiled\n", ""))
    (tmp_path / "fast.py").write_text(source)
    win_rates = {}
    for name in ("plain", "fast"):
        game = f"{tmp_path / name}.py:pig"
        oddsmith.train(game, "q-learning:bonus=1", n=3000, seed=1, out=tmp_path / name)
        played = oddsmith.simulate(game, tmp_path / name, "mcts:simulations=10", n=200, seed=1)
        win_rates[name] = [seat.win_rate for seat in played.players]
        assert load_game(game).compiled == (name == "fast")
    assert win_rates["plain"] == win_rates["fast"]
    learner_wins, _search_wins = win_rates["plain"]
    assert learner_wins > 0.5


@pytest.mark.verify
def test_compare_works_on_pig(tmp_path):
    game = f"{ROOT}/examples/pig.py:pig:goal=12"
    rows = oddsmith.compare(game, n=100_000, seed=1, out=tmp_path / "report.html").rows
    assert rows[-1].player == "random" and rows[0].win_rate > 0.6 and len(rows) >= 8


def test_a_game_with_no_legal_action_is_named():
    class Stuck(Duel):
        def legal(self, state):
            return 0b100

    with pytest.raises(InputError, match="no legal action"):
        oddsmith.train(duel(Stuck()), "sarsa", n=10)


def test_a_training_report_draws_the_policy_and_its_values(tmp_path):
    oddsmith.train("textbook", "value-iteration", report=tmp_path / "report.html")
    assert "No usable ace" in (tmp_path / "report.html").read_text()
