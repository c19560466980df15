"""The quick tests can fail: each of these faults is put into a copy of the source, and must be caught."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.verify

BLACKJACK = "blackjack/test_references.py"
VARIANTS = "blackjack/test_variants.py"
FAULTS = {
    "a payout": ("blackjack/rulebook/payoffs.py", "return float(rules.natural_pays)", "return 1.4", BLACKJACK),
    "the peek": ("blackjack/rulebook/dealer.py", 'up.label in ("A", "T")', 'up.label == "A"', BLACKJACK),
    "the engine's peek": (
        "blackjack/engine.py",
        "if engine.peeks[state.up_column] and engine.dealer",
        "if not engine.peeks[state.up_column] and engine.dealer",
        "blackjack/test_rules.py",
    ),
    "a free bet": ("blackjack/rulebook/payoffs.py", "return -wager.own\n", "return -wager.stake\n", VARIANTS),
    "a double's price": (
        "blackjack/exact/prices.py",
        "if np.array_equal(pay, scale * profile):",
        "if True:",
        "blackjack/test_variant_routes.py",
    ),
    "a learning update": (
        "methods/tabular/q_learning.py",
        'table.max_over_actions(S, step["legal"])',
        "Q[S, A]",
        "methods/test_twins.py",
    ),
    "a tie in Las Vegas": ("lasvegas/engine.py", "seen & ~tied & ~no_dice", "seen & ~no_dice", "lasvegas/test_game.py"),
    "a biased shuffle": (
        "blackjack/simulation/dealing.py",
        "max(left, 1)",
        "max(left - 1, 1)",
        "blackjack/test_dealing.py",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught(fault, tmp_path):
    file, right, wrong, tests = FAULTS[fault]
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    source = (path := tmp_path / "src/oddsmith" / file).read_text(encoding="utf-8")
    assert source.count(right) == 1
    path.write_text(source.replace(right, wrong), encoding="utf-8")
    env = os.environ | {"PYTHONPATH": str(tmp_path / "src"), "NUMBA_CACHE_DIR": str(tmp_path)}
    words = [sys.executable, "-m", "pytest", "-x", "-q", "--tb=line", "-p", "no:cacheprovider", f"tests/{tests}"]
    done = subprocess.run(words, cwd=ROOT, env=env, capture_output=True, text=True)
    print(done.stdout.splitlines()[-3])
    assert done.returncode == 1 and "1 failed" in done.stdout and "numba" not in done.stdout
