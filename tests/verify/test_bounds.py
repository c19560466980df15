"""The quick tests once more, with every index checked and none of our shortcuts through Numba."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.verify


def test_the_suite_passes_with_bounds_checked_and_no_shortcuts():
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "ODDSMITH_NO_SHORTCUTS": "1"}
    words = [sys.executable, "-m", "pytest", "-q", "--numprocesses", "2", "--dist", "worksteal"]
    done = subprocess.run(words, cwd=ROOT, env=env, capture_output=True, text=True)
    print(done.stdout.splitlines()[-1])
    assert done.returncode == 0, done.stdout[-5000:]
