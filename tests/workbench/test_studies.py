import csv
import shutil

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core.storage import records
from tests.support import DATA, ROOT, cli

STUDY = """
title = "<b>x</b> #strong[y]"
games = ["1D CSM"]
players = ["basic", "threshold", "=1+1"]
measure = "simulate"
n = "20k"
"""


@pytest.fixture
def run(tmp_path):
    def run(text, **options):
        (tmp_path / "s.toml").write_text(text)
        return oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out", **options)

    return run


def test_players_meet_the_same_deals_and_finished_cells_are_kept(run, tmp_path):
    oddsmith.solve("1D CSM", out=tmp_path / "=1+1")
    result = run(STUDY)
    basic, threshold, twin = result.rows
    assert (twin.difference, twin.difference_ci95) == (0, 0) and threshold.difference_ci95 < 0.8 * basic.ci95
    exact = oddsmith.grade("1D", "threshold").ev - oddsmith.grade("1D", "basic").ev
    assert threshold.difference == pytest.approx(exact, abs=1.5 * threshold.difference_ci95)
    with open(result.csv) as file:  # noqa: PTH123
        assert [row["player"] for row in csv.DictReader(file)] == ["basic", "threshold", "'=1+1"]
    page = (tmp_path / "out" / "report.html").read_text()
    assert "<b>x" not in page and "&lt;b&gt;x" in page and "oddsmith study" in page and "Numba" in page
    assert (tmp_path / "out" / "report.pdf").read_bytes().startswith(b"%PDF")

    oddsmith.solve("1D CSM H17", out=tmp_path / "=1+1", force=True)
    statuses = [row.status for row in run(STUDY + "seeds = [1, 2]", dry_run=True).rows]
    assert statuses == ["kept", "missing", "kept", "missing", "missing", "missing"]


def test_a_failed_cell_is_reported_and_the_rest_go_on(run, tmp_path):
    (tmp_path / "bad.py").write_text("import oddsmith\nclass Bad(oddsmith.Player):\n def act(self, o, legal): 1 / 0")
    rows = run(
        'game = "hitstick"\nplayers = ["bad.py:Bad", "mcts"]\nmethods = "sarsa"\ntrain = [100, "10k"]\nn = 400'
    ).rows
    assert [row.status for row in rows] == ["failed", "done", "done", "done"] and "ZeroDivision" in rows[0].error
    assert 0 < rows[1].value < 0.02 and rows[1].ci95 > 0 and rows[3].value < rows[2].value


def test_a_cell_of_format_1_is_kept(run, tmp_path):
    shutil.copytree(DATA / "formats" / "cells-1", tmp_path / "out" / "cells")
    (row,) = run('games = ["hitstick"]\nmeasure = "solve"', dry_run=True).rows
    assert row.status == "kept" and row.value == pytest.approx(oddsmith.solve("hitstick").ev)


def test_a_cell_of_mcts_is_kept_only_if_it_had_the_present_defaults(run, tmp_path):
    text = 'games = ["lab"]\nplayers = ["mcts:simulations=5", "mcts:simulations=5,backup=max"]\nn = 100'
    run(text)
    assert [row.status for row in run(text, dry_run=True).rows] == ["kept", "kept"]
    for path in (tmp_path / "out" / "cells").iterdir():
        record = records.load(path, "cell")
        records.save(path, "cell", {"cell": record["cell"], "outcome": record["outcome"], "files": {}})
    assert [row.status for row in run(text, dry_run=True).rows] == ["missing", "kept"]


def test_the_study_of_exploitability_trains_a_rival_for_each_player(tmp_path):
    rows = oddsmith.study(ROOT / "examples/studies/exploitability.toml", out=tmp_path, dry_run=True).rows
    assert [row.train for row in rows if row.player == "dqn:opponents=strong"] == [30_000, 150_000]


@pytest.mark.parametrize(
    "text, named",
    [
        ('gmes = ["6D"]', "gmes.*Did you mean games"),
        ('games = ["6D H71"]\nplayers = ["basic"]', "key games.*H17"),
        ('games = ["6D"]\nplayers = ["basci"]', "key players.*basic"),
        ('games = ["6D"]\nplayers = ["mcts"]\ndecks = ["od"]', "key decks.*odd"),
        ('games = ["6D"]\nplayers = ["mcts"]\nsettings = { c = [1, -1] }', "key settings.*c='-1'"),
        ('games = ["6D"]\n[[part]]\nplayers = ["mcts"]\nseeds = ["x"]', "part 1, key seeds"),
        ('games = ["lasvegas"]\nmethods = ["sarsa"]', "key methods.*too many"),
        ('games = ["6D"]', "key players.*missing"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(text, named, run, tmp_path):
    with pytest.raises(InputError, match=named):
        run(text)
    assert not (tmp_path / "out").exists()


def test_a_dry_run_lists_the_cells():
    assert "69 cells, of which 69 would run" in cli("study", ROOT / "examples/studies/lab.toml", "--dry-run").stdout


def test_other_reports_share_the_pdf_code(tmp_path):
    oddsmith.train("hitstick", "sarsa", n=1000, report=tmp_path / "t.pdf")
    oddsmith.count("6D S17 DAS LS 5/6", n="1M", out=tmp_path / "c.pdf")
    assert all(path.read_bytes().startswith(b"%PDF") for path in tmp_path.iterdir())
