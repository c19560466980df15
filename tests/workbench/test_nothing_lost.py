import json
import random
import shutil
import subprocess
import time

import numpy as np
import openpyxl
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core import progress
from oddsmith.core.storage import saved
from oddsmith.core.storage.sheets import csv_text
from tests.support import DATA, StopAfter, cli, command, deck_file


def without_seconds(result):
    return {key: value for key, value in result.to_dict().items() if key != "seconds"}


@pytest.mark.parametrize(
    "job, words, label",
    [
        (oddsmith.simulate, ("6D", "basic"), "Playing"),
        (oddsmith.count, ("6D S17 DAS LS 5/6",), "Counting"),
        (oddsmith.grade, ("6D", "flat-mc:simulations=4"), "Grading"),
    ],
)
def test_a_stopped_simulation_resumes_to_the_same_answer(job, words, label, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    n = "300k" if job is oddsmith.grade else "5M"
    with progress.watched_by(StopAfter(label, 2)), pytest.raises(KeyboardInterrupt):
        job(*words, n=n, seed=3, checkpoint=True)
    with pytest.raises(InputError, match="made with game 6D S17"):
        job("2D", *words[1:], n=n, resume=True)
    assert without_seconds(job(*words, n=n, resume=True)) == without_seconds(job(*words, n=n, seed=3))
    assert list(tmp_path.iterdir()) == []


def test_a_simulation_of_format_1_resumes(tmp_path):
    shutil.copy(DATA / "formats" / "simulation-1.json", tmp_path / "run")
    assert oddsmith.simulate("6D", "basic", n="5M", checkpoint=tmp_path / "run", resume=True).seed == 3


def test_a_simulation_of_mcts_goes_on_with_the_search_that_it_began_with(tmp_path):
    shutil.copy(DATA / "formats" / "simulation-1-of-mcts.json", tmp_path / "run")
    _chunks, _seconds, (saved_sums,) = json.loads((tmp_path / "run").read_text())["sums"]["Playing"]
    done = saved_sums["moments"]["n"]
    resumed = oddsmith.simulate("lab", "mcts:simulations=20", n=150_000, checkpoint=tmp_path / "run", resume=True)

    whole, start = (oddsmith.simulate("lab", "mcts:simulations=20,backup=max", n=n, seed=1) for n in (150_000, done))
    won_since = resumed.players[0].ev * 150_000 - saved_sums["moments"]["mean"] * done
    assert won_since == pytest.approx(whole.players[0].ev * 150_000 - start.players[0].ev * done)


def test_a_simulation_of_format_1_that_lists_its_files_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA / "formats" / "simulation-1-with-files.json", "run")
    shutil.copy(DATA / "reference" / "charts" / "6d_h17_das_ls.csv", "chart.csv")
    assert oddsmith.simulate("6D", "chart.csv", n="5M", checkpoint="run", resume=True).seed == 4


def test_training_killed_at_any_moment_gives_the_same_arrays(tmp_path):
    n, rng, checkpoint = 40_000_000, random.Random(1), tmp_path / "killed.checkpoint"
    oddsmith.train("6D", "sarsa", n=n, seed=1, out=tmp_path / "whole")
    words = command("train", "6D", "sarsa", "-n", 10 * n, "--seed", 1, "--out", tmp_path / "killed", "--resume")
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as child:
        while not checkpoint.exists():
            assert child.poll() is None
            time.sleep(0.02)
        time.sleep(rng.random() / 2)
        child.kill()
    assert oddsmith.train("6D", "sarsa", n=n, out=tmp_path / "killed", resume=True).resumed_from > 0
    whole, killed = (saved.load(tmp_path / name).arrays for name in ("whole", "killed"))
    assert all(np.array_equal(whole[name], killed[name]) for name in whole)


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path):
    resource, out = pytest.importorskip("resource"), tmp_path / "player"
    oddsmith.train("hitstick", "sarsa", n=1000, out=out)
    before, usual = out.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, usual[1]))
    try:
        with pytest.raises(InputError, match="Cannot write"):
            oddsmith.train("hitstick", "sarsa", n=2000, out=out, resume=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert out.read_bytes() == before and list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("sample, spec", [("table-1.safetensors", "{}"), ("count-system-1.json", "counter:system={}")])
def test_newer_and_truncated_files_are_named(sample, spec, tmp_path):
    data = (DATA / "formats" / sample).read_bytes()
    newer = data.replace(b'format\\": 1', b'format\\": 9').replace(b'format": 1', b'format": 9')
    for content, message in ((newer, "format version 9"), (data[: len(data) // 2], "cut short")):
        (tmp_path / sample).write_bytes(content)
        with pytest.raises(InputError, match=message):
            oddsmith.simulate("6D", spec.format(tmp_path / sample), n=10)


def test_users_text_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    oddsmith.solve("hitstick", out="=1+1")
    oddsmith.chart("hitstick", "=1+1", out="c.xlsx")
    title = openpyxl.load_workbook("c.xlsx").active["A1"]
    assert title.value.startswith("=1+1") and title.data_type == "s"
    assert csv_text([["=1+1", "@x", -1.5, "<b>x</b>"]]) == "'=1+1,'@x,-1.5,<b>x</b>\n"
    shutil.copy("=1+1", "<b>[red]x\x1b.csv")
    oddsmith.chart("hitstick", "<b>[red]x\x1b.csv", out="c.svg")
    assert "<b>" not in (tmp_path / "c.svg").read_text()
    done = cli("grade", "hitstick", "<b>[red]x\x1b.csv")
    assert "<b>[red]x?.csv" in done.stdout and "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "ranks, named",
    [({f"r{n}": (n / 2, 4) for n in range(1, 41)}, "1 to 32"), ({"A": (11, 1), "_2": (2, 2)}, "cannot always finish")],
)
def test_decks_past_a_limit(ranks, named, tmp_path):
    with pytest.raises(InputError, match=named):
        oddsmith.solve("1D", deck=deck_file(tmp_path, **ranks))


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "big.csv").write_text(json.dumps([0] * 1_000_000))
    with pytest.raises(InputError, match="over the limit"):
        oddsmith.grade("6D", tmp_path / "big.csv")
