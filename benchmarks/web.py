"""How soon a move is answered, with twenty tables open and a training run going."""

import statistics
import subprocess
import sys
import tempfile
import time

import httpx

from benchmarks.table import time_row

TABLES = [{"players": ["basic", "random"]}, {"game": "lasvegas", "players": ["network", "greedy", "random"]}] * 10


def rows() -> list[list[str]]:
    serve = [sys.executable, "-m", "oddsmith", "serve", "--port", "0", "--data"]
    with tempfile.TemporaryDirectory() as data, subprocess.Popen([*serve, data], stdout=subprocess.PIPE) as server:
        try:
            times = _moves(httpx.Client(base_url=f"{server.stdout.readline().split()[3].decode()}api", timeout=120))
        finally:
            server.kill()
    return [
        time_row(
            f"web app, the slowest of {len(times)} moves",
            [max(times)],
            "ms",
            100,
            f", median {statistics.median(times):.0f}",
        )
    ]


def _moves(api: httpx.Client) -> list[float]:
    tables, times = [api.post("tables", json=table).json()["id"] for table in TABLES], []
    job = api.post("jobs/train", json={"seconds": 120}).json()["id"]
    while not api.get(f"jobs/{job}").json()["n"]:
        time.sleep(0.2)
    for node in range(30):
        for table in tables:
            started = time.perf_counter()
            api.post(f"tables/{table}/moves", json={"node": node}).raise_for_status()
            times.append(1e3 * (time.perf_counter() - started))
    api.delete(f"jobs/{job}")
    return times
