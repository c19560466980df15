"""Installed with no extras, outside the checkout, where nothing can be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.verify


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_and_missing_extras_are_named(source, tmp_path):
    env, work, home = tmp_path / "env", tmp_path / "work", tmp_path / "home"
    work.mkdir()
    home.touch()  # a file, so that even root finds nowhere for a cache
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    subprocess.run([sys.executable, "-m", "venv", env], check=True)
    subprocess.run([env / "bin/pip", "install", "-q", "--constraint", ROOT / "constraints.txt", package], check=True)
    installed = set(env.rglob("*"))
    subprocess.run(["chmod", "-R", "a-w", env], check=True)

    def run(program, *words):
        bare = {"HOME": str(home), "PATH": os.defpath}
        return subprocess.run([env / "bin" / program, *words], cwd=work, env=bare, capture_output=True, text=True)

    try:
        done = run("oddsmith", "compare", "--seconds", "1")
        assert "q-learning" in done.stdout and Path(work, "oddsmith-report.html").exists(), done.stderr
        for extra, words in {
            "web": ["serve"],
            "deep": ["train", "hitstick", "dqn"],
            "pdf": ["count", "6D", "--out", "report.pdf"],
            "cluster": ["simulate", "6D", "basic", "--cluster", "local"],
        }.items():
            done = run("oddsmith", *words)
            assert done.returncode == 2 and f"the extra {extra}" in done.stderr
        assert "the extra gym" in run("python", "-c", "import oddsmith.gym").stderr
        assert set(env.rglob("*")) == installed
    finally:
        subprocess.run(["chmod", "-R", "u+w", env], check=True)
