import os
import shutil
import subprocess
import sys

import pytest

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


def _probe(source, cache, before="", **more):
    env = (
        os.environ
        | more
        | {
            "PYTHONPATH": str(source),
            "NUMBA_CACHE_DIR": str(cache),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
    )
    return subprocess.run(
        [sys.executable, "-c", before + PROBE], env=env, capture_output=True, text=True, check=True
    ).stdout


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


def _with_a_hole(data):
    return data[:600] + bytes(200) + data[800:]


@pytest.mark.parametrize(
    "pattern, damage",
    [("*.nbc", lambda data: data[: len(data) // 2]), ("*.nbi", lambda data: b""), ("*.nbc", _with_a_hole)],
    ids=["cut short", "empty", "a hole"],
)
def test_a_damaged_cache_is_made_again(pattern, damage, tmp_path):
    first = _probe(ROOT / "src", tmp_path)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert _probe(ROOT / "src", tmp_path) == first == "compiled " + _probe(ROOT / "src", tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_kernels_run_when_the_cache_fills_up(tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert _probe(ROOT / "src", tmp_path, full).split()[-12:] == _probe(ROOT / "src", tmp_path).split()[-12:]


def test_unlike_processors_have_a_folder_each(tmp_path):
    _probe(ROOT / "src", tmp_path)
    _probe(ROOT / "src", tmp_path, NUMBA_CPU_NAME="generic")
    assert len(list((tmp_path / "oddsmith").iterdir())) == 2
