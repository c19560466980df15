import json
import tempfile

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core import progress
from oddsmith.core.storage import saved
from oddsmith.workbench.document import Document
from oddsmith.workbench.reports.saving import save_new_report
from tests.support import DATA


@pytest.mark.parametrize("players, n", [(["basic"], 5_000_001), (["basic", "random", "basic"], 250_000)])
def test_one_seed_gives_one_answer_on_any_number_of_threads(players, n):
    one, two, five = (oddsmith.simulate("2D", *players, n=n, seed=3, threads=t).players for t in (1, 2, 5))
    assert one == two == five != oddsmith.simulate("2D", *players, n=n, seed=4).players


@pytest.mark.parametrize("n", [1, 2, 777, 30_001])
def test_exactly_n_rounds_are_played(n):
    result = oddsmith.simulate("1D", "basic", n=n, seed=1)
    seat = result.players[0]
    assert [share * n for share in seat.outcomes.values()] == pytest.approx(
        [round(s * n) for s in seat.outcomes.values()]
    )
    assert seat.wins + seat.pushes + seat.losses == pytest.approx(1)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["n"] == n


def test_a_saved_chart_grades_as_the_best_one(tmp_path):
    solved = oddsmith.solve("lab", deck="low", out=tmp_path / "chart.csv")
    graded = oddsmith.grade("lab", tmp_path / "chart.csv", deck="low")
    assert (graded.ev, graded.mistakes, graded.chart) == (solved.chart_ev, [], solved.chart)
    assert "hard 16.9" in solved.chart._repr_html_()
    with pytest.raises(InputError, match="--force"):
        oddsmith.solve("6D", out=tmp_path / "chart.csv")
    with pytest.raises(InputError, match="which this game needs"):
        oddsmith.grade("6D", tmp_path / "chart.csv")


def test_a_trained_player_is_saved_graded_and_simulated(tmp_path):
    trained = oddsmith.train("6D H17 LS", "q-learning", out=tmp_path / "q", n="3M", seed=1)
    assert trained.curve[0]["regret"] > 0.05 and trained.curve[-1]["regret"] == trained.regret < 0.003
    assert trained.chart["pair 8"]["6"] == "P" and trained.chart["hard 11"]["5"] == "Dh"
    assert trained.chart["hard 16"]["T"].startswith("R")
    assert oddsmith.grade("6D H17 LS", tmp_path / "q").ev == trained.ev
    played = oddsmith.simulate("6D H17 LS CSM", tmp_path / "q", n="4M", seed=1).players[0]
    assert played.ev == pytest.approx(trained.ev, abs=2 * played.ci95)
    with pytest.raises(InputError, match="another game"):
        oddsmith.grade("lab", tmp_path / "q", deck="low")


def test_a_stopped_run_resumes_to_the_same_arrays(tmp_path):
    class StopsSoon(progress.Watcher):
        def update(self, done):
            if done > 50_000:
                self.stop.set()

    oddsmith.train("2D", "q-learning", out=tmp_path / "whole", n=300_000, seed=1)
    with progress.watched_by(StopsSoon()), pytest.raises(KeyboardInterrupt):
        oddsmith.train("2D", "q-learning", out=tmp_path / "parts", n=300_000, seed=1)
    for game, method, named in [("2D H17", "q-learning", "H17"), ("2D", "q-learning:bonus=3", "bonus")]:
        with pytest.raises(InputError, match=named):
            oddsmith.train(game, method, out=tmp_path / "parts", n=300_000, resume=True)
    assert oddsmith.train("2D", "q-learning", out=tmp_path / "parts", n=123_456, resume=True).resumed_from > 50_000
    assert oddsmith.train("2D", "q-learning", out=tmp_path / "parts", n=300_000, resume=True).resumed_from == 123_456
    whole, parts = (saved.load(tmp_path / name).arrays for name in ("whole", "parts"))
    assert all((whole[name] == parts[name]).all() for name in whole)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["parts", "whole"]


def test_the_first_format_of_trained_tables_still_opens():
    assert oddsmith.grade("hitstick", DATA / "formats" / "table-1.safetensors").regret < 1e-3


def test_compare_finds_a_place_for_its_report_when_the_folder_takes_none(tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    gone.rmdir()  # as good as read-only, even for root
    assert save_new_report(Document("", "", "")).parent.parent == tmp_path


def test_compare_ranks_and_reports(tmp_path):
    deck = tmp_path / "<b>x.csv"
    deck.write_text("rank,value,count\nA,11,24\n5,5,48\n8,8,48\nT,10,96")
    result = oddsmith.compare("1D", deck=deck, n=20_000, seed=1, out=tmp_path / "report.html")
    names, regrets = zip(*((row.player, row.regret) for row in result.rows), strict=True)
    assert {"optimal", "basic", "threshold", "timid", "random", "q-learning"} <= set(names)
    assert list(regrets) == sorted(regrets)
    page = (tmp_path / "report.html").read_text()
    assert "<svg" in page and "&lt;b&gt;x" in page
    assert not any(outside in page for outside in ("<b>x", "<script", "src=", "href="))
