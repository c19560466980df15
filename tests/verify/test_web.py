import subprocess
import sys
from pathlib import Path

import pytest

from tests.web.conftest import server  # noqa: F401

pytestmark = pytest.mark.verify


def test_schemathesis_finds_no_server_error(server, tmp_path):  # noqa: F811
    tool = Path(sys.executable).with_name("schemathesis")
    words = [
        tool,
        "run",
        f"{server}openapi.json",
        "--checks",
        "not_a_server_error",
        "--max-examples",
        "30",
        "--seed",
        "1",
    ]
    done = subprocess.run([*words, "--request-timeout", "120"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]
