"""A subclass of `oddsmith.Learner` goes wherever a built-in method does."""

import json
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from tests.support import ROOT, cli, duel, write_files

EXAMPLE = ROOT / "examples" / "expected_sarsa.py"
EXPECTED_SARSA = f"{EXAMPLE}:ExpectedSarsa"

FAULTY = """
import oddsmith

class Faulty(oddsmith.Learner):
    def __init__(self, env, seed, fault="none"):
        self.env, self.fault = env, fault
        if fault == "made":
            raise ValueError("no table")  # made

    def learn(self, rounds):
        for _ in range(rounds):
            self.env.reset()
            if self.fault == "raises":
                1 / 0  # raises
            self.env.step(9 if self.fault == "steps" else 0)  # steps

    def act(self, observation, mask):  # acts
        return 9 if self.fault == "acts" else 0
"""


class Stands(oddsmith.Learner):
    """It plays `times` as many episodes as it is asked to."""

    def __init__(self, env, seed, times=1):
        self.env, self.times = env, times

    def learn(self, rounds):
        for _ in range(rounds * self.times):
            (seen, info), over = self.env.reset(), False
            while not over:
                seen, _, over, _, info = self.env.step(self.act(seen, info["action_mask"]))

    def act(self, observation, mask):
        return mask.argmax()


def test_the_example_is_short_and_learns_and_its_table_needs_no_code(tmp_path):
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 60
    copy = shutil.copy(EXAMPLE, tmp_path)
    trained = oddsmith.train("hitstick", f"{copy}:ExpectedSarsa:step=0.02", n=30_000, seed=1, out=tmp_path / "table")
    assert trained.exact and trained.n == 30_000 and trained.settings == {"step": 0.02, "epsilon": 0.2}
    assert trained.regret < 0.04 < 0.1 < trained.curve[0]["regret"]

    (tmp_path / EXAMPLE.name).unlink()
    graded = json.loads(cli("grade", "hitstick", tmp_path / "table", "--json").stdout)
    assert graded["regret"] == pytest.approx(trained.regret)


def test_it_learns_a_contest_and_a_seed_repeats_it():
    first, again = (oddsmith.train(duel(), EXPECTED_SARSA, n=2500, seed=1) for _ in range(2))
    assert first.regret < oddsmith.grade(duel(), "random").regret / 4
    assert first.win_rate == first.ev > 0.6  # against random
    assert [point["regret"] for point in first.curve] == [point["regret"] for point in again.curve]


def test_n_is_what_the_environment_counted():
    assert oddsmith.train("hitstick", partial(Stands, times=3), n=50, seed=1).n == 150
    idle = oddsmith.train("hitstick", partial(Stands, times=0), n=50, seed=1)
    assert idle.n == 0 and "took no step in the environment" in idle.stopped


def test_a_method_may_see_numbers(tmp_path):
    class HitsBelow17(Stands):
        observation = "box"

        def act(self, observation, mask):
            return int(observation[0] < 17 and mask[1])

    class AsAPlayer(oddsmith.Player):
        fixed = True

        def act(self, observation, legal):
            return "hit" if observation.total < 17 else "stand"

    trained = oddsmith.train("hitstick", HitsBelow17, n=10, seed=1, out=tmp_path / "table")
    assert trained.regret == pytest.approx(oddsmith.grade("hitstick", AsAPlayer).regret)
    assert oddsmith.grade("hitstick", tmp_path / "table").regret == pytest.approx(trained.regret)


def test_a_method_may_answer_in_batches():
    class RollsOnOddIndices(Stands):
        def act(self, observation, mask):
            return observation % 2

    class InBatches(Stands):
        def act_on_many(self, observations, masks):
            return observations % 2

    class TooFew(Stands):
        def act_on_many(self, observations, masks):
            return [0]

    one_by_one = oddsmith.train(duel(), RollsOnOddIndices, n=1, seed=1)
    assert oddsmith.train(duel(), InBatches, n=1, seed=1).mistakes == one_by_one.mistakes
    with pytest.raises(InputError, match=r"line \d+: act_on_many returned the shape \(1,\) for 42 observations"):
        oddsmith.train(duel(), TooFew, n=1, seed=1)


def test_a_game_with_no_judge_is_sampled_and_one_with_no_table_is_not_saved(tmp_path):
    class FirstCasino(Stands):
        observation = "box"

    trained = oddsmith.train("lasvegas:players=2", FirstCasino, n=5, seed=1)
    assert trained.n == 5 and 0 < trained.win_rate < 0.6 and trained.ci95 > 0
    with pytest.raises(InputError, match="no table to save it as"):
        oddsmith.train("lasvegas:players=2", FirstCasino, n=5, out=tmp_path / "table")
    with pytest.raises(InputError, match="the game has no table"):
        oddsmith.train("lasvegas:players=2", Stands, n=5)


def test_compare_ranks_it_and_draws_it_with_the_others(tmp_path):
    quick = replace(duel(), effort=100)  # for smaller samples
    compared = oddsmith.compare(quick, Stands, EXPECTED_SARSA, n=500, seed=1, out=tmp_path / "report.html")
    regrets = {row.player: row.regret for row in compared.rows}
    assert list(regrets.values()) == sorted(regrets.values())
    assert regrets["optimal"] == 0 and regrets[EXPECTED_SARSA] < regrets["Stands"]
    assert {"q-learning", "sarsa", "Stands", EXPECTED_SARSA} <= set(compared.curves)


def test_tune_searches_its_settings(tmp_path):
    class Threshold(Stands):
        observation = "box"

        def __init__(self, env, seed, below=12):
            super().__init__(env, seed)
            self.below = below

        def act(self, observation, mask):
            return int(observation[0] < self.below and mask[1])

    tuned = oddsmith.tune("hitstick", Threshold, space="below=12|16|21", n=5, seed=1, out=tmp_path)
    assert tuned.best.method.endswith("below=16")


@pytest.mark.parametrize(
    "fault, message",
    [
        ("made", "ValueError while the method was made: no table"),
        ("raises", "ZeroDivisionError"),
        ("steps", "Action 9 is illegal"),
        ("acts", "illegal action '9'"),
    ],
)
def test_a_fault_gets_its_file_and_line(fault, message, tmp_path):
    write_files(tmp_path, {"faulty.py": FAULTY})
    line = 1 + next(at for at, text in enumerate(FAULTY.splitlines()) if text.endswith(f"# {fault}"))
    with pytest.raises(InputError, match=rf"faulty\.py, line {line}\b.*{message}"):
        oddsmith.train("hitstick", f"{tmp_path}/faulty.py:Faulty:fault={fault}", n=20, seed=1)


STUDY = """
games = "hitstick"
methods = ["q-learning", "faulty.py:Faulty:fault=raises", "faulty.py:Faulty:fault=acts", "sarsa.py:ExpectedSarsa"]
train = [200, 2000]
seeds = [1, 2]
"""


def test_in_a_study_a_fault_costs_only_its_own_cells(tmp_path):
    write_files(tmp_path, {"faulty.py": FAULTY, "sarsa.py": EXAMPLE.read_text(encoding="utf-8"), "study.toml": STUDY})
    rows = oddsmith.study(tmp_path / "study.toml", out=tmp_path / "out").rows
    assert len(rows) == 16
    for row in rows:
        if row.player.startswith("faulty"):
            assert row.status == "failed" and "faulty.py, line" in row.error
        else:
            assert row.status == "done" and row.metric == "regret"
    own = np.array([row.value for row in rows if row.player.startswith("sarsa")]).reshape(2, 2)  # [train, seed]
    assert own[1].max() < own[0].min() and own[0, 0] != own[0, 1]


class NoAct(oddsmith.Learner):
    def learn(self, rounds): ...


class NoSeed(Stands):
    def __init__(self, env): ...


@pytest.mark.parametrize(
    "method, message",
    [
        (NoAct, "NoAct has no act"),
        (NoSeed, "must take an environment and a seed"),
        (Stands(None, 1), "is an instance"),
        (f"{EXPECTED_SARSA}:steps=0.1", "Did you mean step"),
        (f"{EXPECTED_SARSA}:step=fast", "step of .* is 'fast'. Give a number"),
        (f"{ROOT}/examples/my_player.py:RuleOfThumb", "Subclass oddsmith.Learner"),
    ],
)
def test_what_is_no_method_is_named(method, message):
    with pytest.raises(InputError, match=message):
        oddsmith.train("hitstick", method, n=10)


@pytest.mark.verify
def test_the_wrapped_ppo_learns_pig():
    pig = f"{ROOT}/examples/pig.py:pig"
    trained = oddsmith.train(pig, f"{ROOT}/examples/sb3_ppo.py:Ppo", n=5000, seed=1)
    assert trained.exact and trained.regret < oddsmith.grade(pig, "random").regret / 4
