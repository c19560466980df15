import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from tests.web.conftest import api, server  # noqa: F401
from tests.web.test_api import start

pytestmark = pytest.mark.verify


def test_moves_are_prompt_during_training_with_twenty_tables(api):  # noqa: F811
    games = [{"players": ["basic", "random"]}, {"game": "lasvegas", "players": ["network", "greedy", "random"]}]
    tables, times = [start(api, **games[n % 2], seed=n) for n in range(20)], []
    job = api.post("jobs/train", json={"seconds": 120}).json()["id"]
    while not api.get(f"jobs/{job}").json()["n"]:
        time.sleep(0.2)
    for node in range(30):
        for table in tables:
            started = time.perf_counter()
            assert api.post(f"{table}/moves", json={"node": node}).status_code == 200
            times.append(time.perf_counter() - started)
    assert api.get(f"jobs/{job}").json()["status"] == "running" and api.delete(f"jobs/{job}").is_success
    print(f"median {1e3 * np.median(times):.1f} ms, slowest {1e3 * max(times):.0f} ms")
    assert max(times) < 0.1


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
