"""Against a real scheduler and worker processes, on loopback."""

import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core import progress
from tests.support import ROOT, free_port, write_files


def dask(stack, folder, *words):
    command = [
        sys.executable,
        "-m",
        "dask",
        *words,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    child = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
    stack.callback(child.kill)
    return child


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import Client

    port, folder = free_port(), tmp_path_factory.mktemp("elsewhere")
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        dask(stack, folder, "scheduler", "--port", str(port))
        workers = [dask(stack, folder, "worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = stack.enter_context(Client(address, timeout=60, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield address, workers, client


def timeless(value):
    if isinstance(value, dict):
        return {key: timeless(item) for key, item in value.items() if key not in ("seconds", "report", "csv", "pdf")}
    return list(map(timeless, value)) if isinstance(value, list) else value


@pytest.mark.parametrize(
    "job, words, options",
    [
        pytest.param("count", ["6D S17 DAS LS 5/6"], {"n": "3M"}, marks=pytest.mark.verify),
        ("grade", ["6D", "flat-mc:simulations=4"], {"n": "250k"}),
        ("simulate", ["1D 65%", f"{ROOT}/examples/my_counter.py:AceFive"], {"n": 4100}),
        ("simulate", [f"{ROOT}/examples/pig.py:pig", "random", "random"], {"n": 700}),
        ("train", ["6D", "genetic:fitness=shoes,rounds=100k,population=20"], {"n": 2}),
    ],
)
def test_a_seed_gives_the_local_answer(job, words, options, cluster):
    local, remote = (
        getattr(oddsmith, job)(*words, **options, seed=1, cluster=at).to_dict() for at in (None, cluster[0])
    )
    assert timeless(local) == timeless(remote)


def test_studies_and_searches_run_there_too(cluster, tmp_path):
    oddsmith.solve("hitstick", out=tmp_path / "mine.csv")
    (tmp_path / "s.toml").write_text('games = "hitstick"\nplayers = ["mine.csv", "sarsa"]\ntrain = 1000')
    found = []
    for out, at in ((tmp_path / "a", None), (tmp_path / "b", cluster[0])):
        searched = oddsmith.tune("hitstick", "sarsa", out=out / "t", trials=2, n=1000, seed=1, cluster=at)
        found.append(timeless([oddsmith.study(tmp_path / "s.toml", out=out, cluster=at).to_dict(), searched.to_dict()]))
    assert found[0] == found[1] and found[0][0]["rows"][0]["status"] == "done"


def test_a_worker_of_another_version_is_named(cluster):
    address, _, client = cluster
    client.run(exec, "import oddsmith; oddsmith.__version__ += '.other'")
    try:
        with pytest.raises(InputError, match=r"worker at .* has Oddsmith .*other"):
            oddsmith.simulate("6D", "basic", n=10, cluster=address)
    finally:
        client.run(exec, "import oddsmith; oddsmith.__version__ = oddsmith.__version__.removesuffix('.other')")


def test_a_worker_of_another_python_is_named_and_sent_no_code(cluster):
    address, workers, client = cluster
    client.run(exec, "import sys; sys.real_version = sys.version_info; sys.version_info = (3, 99, 0)")
    try:
        with pytest.raises(InputError, match=r"worker at .* has Python 3\.99"):
            oddsmith.simulate("6D", "basic", n=10, cluster=address)
    finally:
        client.run(exec, "import sys; sys.version_info = sys.real_version")
    assert all(worker.poll() is None for worker in workers)


AGENT = """
from pathlib import Path
class Agent:
    def __init__(self):
        self.more = int((Path(__file__).parent / "data" / "more.txt").read_text())
    def act(self, seen, legal):
        from kit.plan import STOP
        return "hit" if seen.total < STOP + self.more else "stand"
"""


def test_each_students_packages_and_data_are_sent(cluster, tmp_path):
    kit = {"agent.py": AGENT, "kit/__init__.py": "", "kit/plan.py": "from .limits import STOP", "data/more.txt": "1"}
    (tmp_path / "s.toml").write_text('games = "hitstick"\nplayers = ["a/agent.py:Agent", "b/agent.py:Agent"]\nn = 80')
    for stops in ((16, 20), (20, 12)):
        for name, stop in zip("ab", stops, strict=True):
            write_files(tmp_path / name, kit | {"kit/limits.py": f"STOP = {stop}"})
        player, found = f"{tmp_path}/a/agent.py:Agent", []
        for at in (None, cluster[0]):
            rows = oddsmith.study(tmp_path / "s.toml", out=tmp_path / str(bool(at)), cluster=at).rows
            played = oddsmith.simulate("hitstick", player, n=200, seed=1, cluster=at).players[0]
            found.append([played.ev, *((row.status, row.value) for row in rows)])
        assert found[0] == found[1] and found[1][1][0] == "done"


def test_killing_a_worker_changes_nothing(cluster):
    address, workers, _ = cluster

    class Killer(progress.Watcher):
        def update(self, done):
            if done > 5e6:
                workers[0].kill()

    with progress.watched_by(Killer()):
        remote = oddsmith.simulate("6D", "basic", n="40M", seed=1, cluster=address)
    assert workers[0].poll() is not None
    assert remote.players == oddsmith.simulate("6D", "basic", n="40M", seed=1).players


def test_losing_every_worker_is_named_and_the_work_is_kept(tmp_path, monkeypatch):
    from distributed import Client

    monkeypatch.setattr("oddsmith.workbench.sampling.cluster.RESTART_SECONDS", 1, raising=False)
    address, options = f"tcp://127.0.0.1:{free_port()}", {"n": "200M", "checkpoint": tmp_path / "run"}
    with ExitStack() as stack:
        dask(stack, tmp_path, "scheduler", "--port", address.rpartition(":")[2])
        worker = dask(stack, tmp_path, "worker", address, "--nthreads", "1", "--no-nanny")
        stack.enter_context(Client(address, timeout=60, set_as_default=False)).wait_for_workers(1, timeout=60)

        class Killer(progress.Watcher):
            def update(self, done):
                worker.kill()

        with progress.watched_by(Killer()), pytest.raises(InputError, match=r"Every worker was lost.*--resume"):
            oddsmith.simulate("6D", "basic", **options, seed=7, cluster=address)
    assert oddsmith.simulate("6D", "basic", **options, resume=True).seed == 7


def test_local_starts_its_own_workers():
    local, remote = (oddsmith.simulate("6D", "basic", n="3M", seed=1, threads=1, cluster=at) for at in (None, "local"))
    assert local.players == remote.players


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as ours, pytest.raises(InputError, match="No Dask scheduler answers"):
        ours.bind(("127.0.0.1", 0))  # held, so that nothing else can listen there
        oddsmith.simulate("6D", "basic", n=10, cluster=f"127.0.0.1:{ours.getsockname()[1]}")
