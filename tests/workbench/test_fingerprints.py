"""A result is never taken for the work of files that have since changed, nor of someone else's."""

import json
import shutil
import sys

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core import progress
from tests.support import ROOT, StopAfter, write_files

AGENT = """
import importlib, json, pathlib, pickle, sys
import oddsmith
HERE = pathlib.Path(__file__).parent
{top}
class Agent(oddsmith.Player):
    fixed = {fixed}
    def act(self, seen, legal):
        {inside}
        return "hit" if seen.total < STOP else "stand"
"""
# How the agent comes by its number, and the files that hold it.
WAYS = {
    "import": ("from helper import STOP", "pass", {"helper.py": "STOP = {}"}),
    "two deep": ("from helper import STOP", "pass", {"helper.py": "from deeper import *", "deeper.py": "STOP = {}"}),
    "package": (
        "import kit.plan\nSTOP = kit.plan.STOP",
        "pass",
        {"kit/__init__.py": "", "kit/plan.py": "from .limits import STOP", "kit/limits.py": "STOP = {}"},
    ),
    "bare folder": ("from kit.plan import STOP", "pass", {"kit/plan.py": "STOP = {}"}),
    "in mid-play": ("", "from helper import STOP", {"helper.py": "STOP = {}"}),
    "by name": ("", "STOP = importlib.import_module('hel' + 'per').STOP", {"helper.py": "STOP = {}"}),
    "own path": ("sys.path.insert(0, str(HERE / 'lib'))\nfrom far import STOP", "pass", {"lib/far.py": "STOP = {}"}),
    "data": ("STOP = json.loads((HERE / 'stop.json').read_text())", "pass", {"stop.json": "{}"}),
    "late data": ("", "STOP = int((HERE / 'stop.txt').read_text())", {"stop.txt": "{}"}),
    "pickle": ("STOP = pickle.loads(b'chelper\\nSTOP\\n.')", "pass", {"helper.py": "STOP = {}"}),
}


def write_agent(folder, way, stop, fixed=False):
    top, inside, files = WAYS[way]
    agent = AGENT.format(top=top, inside=inside, fixed=fixed)
    write_files(folder, {"agent.py": agent, **{name: text.format(stop) for name, text in files.items()}})


@pytest.fixture
def run(tmp_path):
    def run(text, folder=tmp_path):
        (folder / "s.toml").write_text(text)
        return oddsmith.study(folder / "s.toml", out=folder / "out").rows

    return run


@pytest.mark.parametrize("way", WAYS)
def test_two_students_keep_their_own_marks_until_a_file_changes(way, run, tmp_path):
    study, path = 'games = "hitstick"\nplayers = ["a/agent.py:Agent", "b/agent.py:Agent"]\nn = 200', list(sys.path)
    write_agent(tmp_path / "a", way, 17)
    write_agent(tmp_path / "b", way, 21)
    good, bad = run(study)
    assert good.value < 0.1 and bad.value > 0.4 and sys.path == path
    assert [row.status for row in run(study)] == ["kept", "kept"]
    write_agent(tmp_path / "b", way, 17)
    assert [(row.status, row.value) for row in run(study)] == [("kept", good.value), ("done", good.value)]


def test_a_missing_neighbour_is_not_borrowed(tmp_path):
    write_agent(tmp_path / "a", "import", 17)
    write_agent(tmp_path / "b", "import", 17)
    (tmp_path / "b" / "helper.py").unlink()
    oddsmith.simulate("hitstick", f"{tmp_path}/a/agent.py:Agent", n=5)
    with pytest.raises(InputError, match="No module named 'helper'"):
        oddsmith.simulate("hitstick", f"{tmp_path}/b/agent.py:Agent", n=5)


def test_a_mistake_in_a_neighbour_is_blamed_on_it(tmp_path):
    write_agent(tmp_path, "import", "1 / 0")
    with pytest.raises(InputError, match=r"helper\.py, line 1: ZeroDivisionError"):
        oddsmith.simulate("hitstick", f"{tmp_path}/agent.py:Agent", n=5)


DECK = "rank,value,count\nA,11,4\nT,10,{}\n5,5,8\n"
GREEDY = "class P:\n def act(self, seen, legal): return legal[{}]"


@pytest.mark.parametrize(
    "study, files, name, before, after",
    [
        ('games = "g.toml"\nmeasure = "solve"', {"g.toml": 'rules = "2D"\ndeck = "d.csv"'}, "d.csv", DECK, (16, 12)),
        ('games = "lasvegas:players=2"\nplayers = "random"\nagainst = "r.py:P"\nn = 80', {}, "r.py", GREEDY, (0, -1)),
        ('games = "1D"\nplayers = "counter:ramp=r.csv"\nn = 4000', {}, "r.csv", "0:1,2:{}", (4, 8)),
        ('games = "1D"\nplayers = "counter"\nsettings = {ramp = "r.csv"}\nn = 4000', {}, "r.csv", "0:1,2:{}", (4, 8)),
        ('games = "hitstick"\nplayers = "C:/me/p.py:P"\nn = 80', {}, "C:/me/p.py", GREEDY, (0, -1)),
    ],
    ids=["a game's deck", "against", "a ramp", "a ramp among the settings", "a drive"],
)
def test_a_cell_runs_again_when_any_file_changes(study, files, name, before, after, run, tmp_path):
    if sys.platform == "win32" and ":" in name:
        pytest.skip("the drive is simulated by a folder")
    write_files(tmp_path, files | {name: before.format(after[0])})
    (first,), (again,) = run(study), run(study)
    write_files(tmp_path, {name: before.format(after[1])})
    (changed,) = run(study)
    assert (first.status, again.status, changed.status) == ("done", "kept", "done") and changed.value != first.value


def test_a_study_that_is_moved_keeps_its_cells(run, tmp_path):
    study = 'games = "hitstick"\nplayers = "agent.py:Agent"\nn = 80'
    write_agent(tmp_path / "here", "late data", 17)
    run(study, tmp_path / "here")
    shutil.move(tmp_path / "here", tmp_path / "there")
    assert run(study, tmp_path / "there")[0].status == "kept"


def without_list_of_files(path):
    """As version 0.2.0 saved it."""
    record = json.loads(path.read_text())
    del record["files"]
    path.write_text(json.dumps(record))


def test_an_old_cell_is_kept_only_if_its_key_covers_its_files(run, tmp_path):
    study = 'games = "hitstick"\nplayers = ["alone.py:P", "agent.py:Agent"]\nn = 80'
    write_files(tmp_path, {"alone.py": GREEDY.format(0)})
    write_agent(tmp_path, "import", 17)
    run(study)
    for path in (tmp_path / "out" / "cells").iterdir():
        without_list_of_files(path)
    assert [row.status for row in run(study)] == ["kept", "done"]


def stopped(job, label, *words, **options):
    with progress.watched_by(StopAfter(label, 1)), pytest.raises(KeyboardInterrupt):
        job(*words, **options)


def test_a_simulation_does_not_resume_with_another_chart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    oddsmith.solve("6D", out="chart.csv")
    stopped(oddsmith.simulate, "Playing", "6D", "chart.csv", n="5M", seed=1, checkpoint=True)
    oddsmith.solve("6D H17", out="chart.csv", force=True)
    with pytest.raises(InputError, match=r"chart\.csv has changed"):
        oddsmith.simulate("6D", "chart.csv", n="5M", resume=True)
    oddsmith.solve("6D", out="chart.csv", force=True)
    resumed = oddsmith.simulate("6D", "chart.csv", n="5M", resume=True)
    assert resumed.players == oddsmith.simulate("6D", "chart.csv", n="5M", seed=1).players


@pytest.mark.parametrize("way", ["two deep", "late data"])
def test_a_grade_does_not_resume_with_another_agent(way, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_agent(tmp_path, way, 17)
    stopped(oddsmith.grade, "Grading", "hitstick", "agent.py:Agent", n=5000, seed=1, checkpoint=True)
    write_agent(tmp_path, way, 16)
    with pytest.raises(InputError, match=r"(deeper\.py|stop\.txt) has changed"):
        oddsmith.grade("hitstick", "agent.py:Agent", n=5000, resume=True)


def test_training_and_tuning_do_not_resume_with_another_game(tmp_path):
    game, source = (
        f"{tmp_path / 'pig.py'}:pig",
        (ROOT / "examples" / "pig.py").read_text().replace("GOAL = 30", "GOAL = 4"),
    )
    source = source.replace("effort=10", "effort=100")
    write_files(tmp_path, {"pig.py": source})
    oddsmith.train(game, "sarsa", n=20, out=tmp_path / "player")
    oddsmith.tune(game, "sarsa", n=20, trials=1, out=tmp_path / "search")
    write_files(tmp_path, {"pig.py": source.replace("face == 1", "face == 2")})
    with pytest.raises(InputError, match=r"pig\.py has changed"):
        oddsmith.train(game, "sarsa", n=40, out=tmp_path / "player", resume=True)
    with pytest.raises(InputError, match=r"pig\.py has changed"):
        oddsmith.tune(game, "sarsa", n=20, trials=2, out=tmp_path / "search")


@pytest.mark.parametrize(
    "job, words, label", [(oddsmith.count, [], "Counting"), (oddsmith.simulate, ["counter"], "Playing")]
)
def test_an_old_run_with_the_old_ramp_is_no_blend(job, words, label, tmp_path):
    stopped(job, label, "1D H17", *words, n="3M", seed=1, checkpoint=tmp_path / "run")
    record = json.loads((tmp_path / "run").read_text())
    total = record["sums"][label][2][0]
    total.get("money", total)["moments"]["mean"] *= 4  # as if it had bet otherwise
    (tmp_path / "run").write_text(json.dumps(record))
    without_list_of_files(tmp_path / "run")
    resumed = job("1D H17", *words, n="3M", checkpoint=tmp_path / "run", resume=True).to_dict()
    assert resumed | {"seconds": 0} == job("1D H17", *words, n="3M", seed=1).to_dict() | {"seconds": 0}


def test_two_runs_in_one_folder_keep_a_checkpoint_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    class StartsAnother(StopAfter):
        def begin(self, label, total):
            super().begin(label, total)
            stopped(oddsmith.simulate, "Playing", "2D", "basic", n="5M", seed=2, checkpoint=True)

    with progress.watched_by(StartsAnother("Playing", 1)), pytest.raises(KeyboardInterrupt):
        oddsmith.simulate("6D", "basic", n="5M", seed=1, checkpoint=True)
    oddsmith.simulate("1D", "basic", n=100, checkpoint=True)  # one that finishes deletes neither
    assert [oddsmith.simulate(game, "basic", n="5M", resume=True).seed for game in ("6D", "2D")] == [1, 2]
