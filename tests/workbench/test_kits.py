"""A third game, written outside the package as a kit, gets every job with no edit inside.

By hand: the last roll is worth 7/2, the second 17/4 and the first 14/3. Keeping any 4 or more is worth 37/8.
"""

import json
import pickle
import shutil
from dataclasses import replace

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core.judge import Judge
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.specs import GameSpec
from tests.support import ROOT, cli, duel, write_files

FILE = ROOT / "examples" / "three_rolls.py"
GAME = f"{FILE}:kit"
OPTIMUM = 14 / 3
AT_RANDOM = 7 / 2


class KeepsTheFirst(oddsmith.Player):
    def act(self, observation, legal):
        return "keep"


def test_solve_asks_its_judge():
    solved = oddsmith.solve(GAME).to_dict()
    assert solved == {
        "rules": "Three rolls",
        "deck": None,
        "ev": pytest.approx(OPTIMUM),
        "out": None,
        "chart_ev": None,
        "chart": None,
        "states": None,
    }
    assert cli("solve", GAME).stdout == "Three rolls\nBest play:  +4.6667 a round\n"


def test_its_own_player_is_graded_exactly():
    graded = oddsmith.grade(GAME, "keep-high")
    assert graded.exact and graded.ev == pytest.approx(37 / 8) and graded.regret == pytest.approx(1 / 24)
    assert [(m.hand, m.action, m.best) for m in graded.mistakes] == [("roll 1 shows 4", "keep", "roll")]
    printed = cli("grade", GAME, "keep-high").stdout
    assert "Regret: 0.0417 against best play" in printed and "Situation" in printed and "bet" not in printed


@pytest.mark.parametrize("player, ev", [("random", AT_RANDOM), (KeepsTheFirst, AT_RANDOM), ("keep-high", 37 / 8)])
def test_any_player_is_graded_by_decision(player, ev):
    graded = oddsmith.grade(GAME, player, n=4000, by_decision=True, seed=1)
    assert not graded.exact and graded.ev == pytest.approx(ev, abs=1.5 * graded.ci95) and graded.ci95 < 0.05
    assert sum(mistake.cost for mistake in graded.mistakes) == pytest.approx(graded.regret)


def test_optimal_comes_with_the_judge():
    graded = oddsmith.grade(GAME, "optimal")
    assert graded.exact and graded.regret == 0
    assert oddsmith.grade(GAME, "optimal", n=500, by_decision=True, seed=1).regret == 0
    played = oddsmith.simulate(GAME, "optimal", n=5000, seed=1).players[0]
    assert played.ev == pytest.approx(OPTIMUM, abs=1.5 * played.ci95)


def test_training_is_scored_by_regret_and_reported_with_its_section(tmp_path):
    trained = oddsmith.train(GAME, "q-learning", n=10_000, seed=1, out=tmp_path / "p", report=tmp_path / "r.html")
    assert trained.exact and trained.regret == pytest.approx(0, abs=1e-12) and "regret" in trained.curve[0]
    assert oddsmith.grade(GAME, tmp_path / "p").ev == pytest.approx(OPTIMUM)
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "What q-learning makes of its rolls" in report and "They add 1.167 to a single one." in report


def always(action):
    """A method that learns nothing. Each that this makes has the same name."""

    class Stubborn(oddsmith.Learner):
        def __init__(self, env, seed):
            self.env = env

        def learn(self, rounds):
            for _ in range(rounds):
                self.env.reset()
                self.env.step(0)

        def act(self, observation, mask):
            return action

    return Stubborn


def test_compare_ranks_its_player_among_the_methods(tmp_path):
    kit = load_kit(GameSpec(GAME))
    quick = kit.with_game(replace(kit.game, engine=kit.game.own_engine, effort=30))  # for smaller samples
    compared = oddsmith.compare(quick, always(0), always(1), n=300, seed=1, out=tmp_path / "r.html")
    regrets = {row.player: row.regret for row in compared.rows}
    assert {"optimal", "random", "mcts", "q-learning", "sarsa", "monte-carlo"} < set(regrets)
    assert regrets["value-iteration"] == pytest.approx(0, abs=1e-12)
    assert regrets["keep-high"] == pytest.approx(1 / 24)
    assert [row.player for row in compared.rows if row.player != "Stubborn"][-1] == "random"
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Best play is worth +4.6667 a round." in report and "What sarsa makes of its rolls" in report

    gains = {f"{row.ev - AT_RANDOM:.3f}" for row in compared.rows if row.player == "Stubborn"}
    assert len(gains) == 2 and all(f"They add {gain} to a single one." in report for gain in gains)


STUDY = """
games = "three_rolls.py:kit"
n = 2000
[[part]]
players = ["keep-high", "random"]
methods = "value-iteration"
[[part]]
measure = "solve"
[[part]]
measure = "simulate"
players = "keep-high"
"""


def test_a_study_measures_it_in_every_way_and_follows_edits_to_the_kit(tmp_path):
    shutil.copy(FILE, tmp_path)
    write_files(tmp_path, {"study.toml": STUDY})
    rows = oddsmith.study(tmp_path / "study.toml", out=tmp_path / "out").rows
    assert [row.metric for row in rows] == ["regret", "regret", "regret", "ev", "ev"]
    for row, expected in zip(rows, [1 / 24, OPTIMUM - AT_RANDOM, 0, OPTIMUM, 37 / 8], strict=True):
        assert row.value == pytest.approx(expected, abs=1.5 * row.ci95 + 1e-12)

    edited = FILE.read_text(encoding="utf-8").replace("face >= 4", "face >= 5")
    write_files(tmp_path, {"three_rolls.py": edited})
    first = json.loads(cli("study", "study.toml", "--out", "out", "--json", cwd=tmp_path).stdout)["rows"][0]
    assert first["status"] == "done" and first["value"] == pytest.approx(2 / 3 * 1 / 12)


def test_hints_are_the_judges():
    done = cli("play", GAME, "human", "--hints", "--seed", "1", "-n", "1", stdin="keep\n")
    assert "roll +4.250" in done.stdout, done.stderr


def test_a_kit_travels_without_its_judges_work():
    kit = load_kit(GameSpec("1D"))
    assert kit.judge.optimum and "judge" not in vars(pickle.loads(pickle.dumps(kit)))


def test_what_a_kit_lacks_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="Three rolls has no chart to save"):
        oddsmith.solve(GAME, out=tmp_path / "chart.csv")
    with pytest.raises(InputError, match=r"basic does not play Three rolls\. Use optimal, keep-high, random"):
        oddsmith.grade(GAME, "basic")

    class NoAnswers(Judge):
        optimum = action_values = None

    class Judged(Kit):
        judge_class = NoAnswers

    with pytest.raises(InputError, match="duel cannot have a judge: its two seats are not a contest"):
        oddsmith.solve(Judged(replace(duel(), contest=False)))
