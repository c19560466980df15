import os
import shutil
import subprocess
import sys

from tests.support import ROOT

PROBE = """
from oddsmith.core import progress
from oddsmith.core.masks import any_of
from oddsmith.core.rng import stream
class Loud(progress.Watcher):
    def note(self, text): print("compiled", end=" ")
with progress.watched_by(Loud()):
    rng = stream(1)
    print(*[any_of(255, rng) for _ in range(12)])
"""


def _probe(source, cache):
    env = os.environ | {
        "PYTHONPATH": str(source),
        "NUMBA_CACHE_DIR": str(cache),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    return subprocess.run([sys.executable, "-c", PROBE], env=env, capture_output=True, text=True, check=True).stdout


def test_the_cache_is_reused_until_a_callee_in_another_file_changes(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    first = _probe(tmp_path / "src", tmp_path / "cache")
    assert first == "compiled " + _probe(tmp_path / "src", tmp_path / "cache")
    callee = tmp_path / "src/oddsmith/core/rng.py"
    callee.write_text(callee.read_text().replace("0xBF58476D1CE4E5B9", "0xAF58476D1CE4E5B9"))
    edited = _probe(tmp_path / "src", tmp_path / "cache")
    assert edited.startswith("compiled") and edited != first


def test_kernels_run_with_nowhere_to_cache(tmp_path):
    (tmp_path / "file").touch()
    assert _probe(ROOT / "src", tmp_path / "file").startswith("compiled")
