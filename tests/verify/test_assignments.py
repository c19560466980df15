"""The two assignments, by the commands of their handouts, and the figures that the teacher's guide quotes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oddsmith
from tests.support import ROOT
from tests.test_manual import RUNNERS, blocks

pytestmark = pytest.mark.verify

MDP = ROOT / "examples/assignments/mdp"
SEARCH = ROOT / "examples/assignments/search"
SHOE = "hitstick 1D 75%"


@pytest.mark.parametrize("folder", [MDP, SEARCH], ids=lambda folder: folder.name)
def test_the_handouts_commands_run_on_the_starter(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, _, text in blocks(folder / "README.md"):
        done = subprocess.run([*RUNNERS[language], text], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0 and "error" not in done.stdout and "Failed" not in done.stdout, done.stderr


def marks(game, folder, **options):
    result = oddsmith.mark(game, folder, seed=1, **options)
    rows = {row.submission: row for row in [*result.rows, *result.baselines]}
    for name, row in rows.items():
        print(f"{options} {name}: regret {row.regret:.4%} ± {row.ci95:.4%}, value {row.ev:.4%} ± {row.ev_ci95:.4%}")
    assert rows["solution"].status == rows["starter"].status == "ok"
    return rows


def test_the_q_learner_meets_its_aim():
    solution = marks("hitstick", MDP, agent="QLearner", n="40k")["solution"]
    assert solution.exact and solution.regret < 0.015


def test_counting_beats_the_chart_and_betting_wins():
    counted = marks(SHOE, MDP, agent="Counter", bets="1-1", n=1000)
    assert counted["solution"].regret < counted["basic"].regret
    bet = marks(SHOE, MDP, agent="Bettor", bets="1-8", n=1000)
    assert bet["solution"].ev - bet["solution"].ev_ci95 > 0 > bet["basic"].ev + bet["basic"].ev_ci95


def test_the_counter_beats_flat_betting_in_money_too():
    """With `margin=0` it never solves again, and so is quick enough to play this long."""
    (counter,) = oddsmith.simulate(SHOE, f"{MDP / 'solution.py'}:Bettor:margin=0", bets="1-8", n="400k", seed=1).players
    (flat,) = oddsmith.simulate(SHOE, "basic", n="10M", seed=1).players
    print(f"counter {counter.ev:.4%} ± {counter.ci95:.4%}, flat {flat.ev:.4%} ± {flat.ci95:.4%}")
    assert counter.ev - counter.ci95 > flat.ev + flat.ci95


def test_the_search_meets_its_aim():
    rows = marks("lab", SEARCH, deck="odd", n=1000)
    assert rows["solution"].regret < min(0.12, rows["starter"].regret / 2)
