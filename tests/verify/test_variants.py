"""The variants' full-size figures, and the guide to adding a rule."""

import os
import re
import shutil
import subprocess
import sys

import pytest

import oddsmith
from tests.support import ROOT, agrees

pytestmark = pytest.mark.verify


@pytest.mark.parametrize("game", ["spanish21", "freebet"])
def test_q_learning_comes_within_a_tenth_of_a_percent_of_the_best_chart(game):
    """The budget is under half a minute's rounds."""
    assert oddsmith.train(game, "q-learning", n="150M", seed=1).to_dict()["chart_regret"] < 0.001


@pytest.mark.parametrize("game", ["spanish21", "spanish21 REDOUBLE3", "freebet"])
def test_a_long_simulation_agrees_with_the_solver(game):
    played = oddsmith.simulate(f"{game} CSM", "optimal", n="400M", seed=1).players[0]
    assert agrees(played, oddsmith.solve(game).ev)


def test_the_guide_to_adding_a_rule_works(tmp_path):
    """Each of its diffs is applied to a copy of the source, and then its check is run."""
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    guide = (ROOT / "docs" / "adding-a-rule.md").read_text(encoding="utf-8")
    for name, diff in re.findall(r"(?ms)^```diff\n--- (\S+)\n(.*?)^```", guide):
        lines = diff.splitlines(keepends=True)
        before = "".join(line[1:] for line in lines if line[0] != "+")
        after = "".join(line[1:] for line in lines if line[0] != "-")
        source = (tmp_path / name).read_text(encoding="utf-8")
        assert source.count(before) == 1, name
        (tmp_path / name).write_text(source.replace(before, after), encoding="utf-8")

    (check,) = re.findall(r"(?ms)^```py\n(.*?)^```", guide)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "src"), "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", check], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(re.search(r"print\(.*\)  # (-?[\d.]+)", check)[1])
