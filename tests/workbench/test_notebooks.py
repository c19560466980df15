"""Every result is a data frame and a notebook display, and the example notebook runs."""

import base64
import re
from dataclasses import replace

import nbclient
import nbformat
import pandas
import polars
import pytest

import oddsmith
from oddsmith.core import frames
from oddsmith.genetic import evolve
from oddsmith.workbench.reports.plots import log_ticks
from tests.marking.agents import hits_below
from tests.support import ROOT, duel, write_files


def small_study(folder):
    write_files(folder, {"study.toml": 'games = "hitstick"\nplayers = ["timid", "basic"]'})
    return oddsmith.study(folder / "study.toml", out=folder / "out")


def small_search(folder):
    return oddsmith.tune("hitstick", "sarsa", n=200, trials=3, seed=1, out=folder)


def small_class(folder):
    write_files(folder, {"ada.py": hits_below(15)})
    return oddsmith.mark("hitstick", folder, n=20, seed=1)


def one_max(_):
    return evolve(lambda genes: genes.sum(axis=1), alleles=[2] * 8, stagnation=3, seed=1)


# Each result, a column of its frame, and words of its display.
RESULTS = {
    "solve": (lambda _: oddsmith.solve("hitstick"), "hand", "Best play:"),
    "solve a small game": (lambda _: oddsmith.solve(duel()), "value of roll", "over 42 states"),
    "advise": (lambda _: oddsmith.advise("6D", cards="A 7", up="9"), "value", "Best: hit"),
    "grade": (lambda _: oddsmith.grade(duel(), "random"), "cost", "Exploitability"),
    "simulate": (lambda _: oddsmith.simulate("hitstick", "basic", n=100, seed=1), "ci95", "seed 1"),
    "train": (lambda _: oddsmith.train("hitstick", "sarsa", n=2000, seed=1), "regret", "<img"),
    "chart": (lambda _: oddsmith.chart("hitstick", "basic"), "hand", "hard 16"),
    "replay": (lambda _: oddsmith.replay("6D", cards="T 6 9 T 8", actions="stand"), "event", "Net: +1"),
    "count": (lambda _: oddsmith.count("2D", indices=0, n=100_000, seed=1), "advantage", "SCORE"),
    "study": (small_study, "regret", "timid"),
    "tune": (small_search, "score", "3 trials"),
    "mark": (small_class, "regret", "baseline"),
    "mdp": (lambda _: oddsmith.mdp(duel()), "probability", "42 states"),
    "evolve": (one_max, "best", "<img"),
}


def installed(monkeypatch, *libraries):
    monkeypatch.setattr(frames, "find_spec", lambda name: name in libraries)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_has_a_frame_in_either_library_and_a_display(name, tmp_path, monkeypatch):
    make, column, words = RESULTS[name]
    result = make(tmp_path)
    assert words in result._repr_html_()

    of_pandas = result.to_frame()
    installed(monkeypatch, "polars")
    of_polars = result.to_frame()
    assert isinstance(of_pandas, pandas.DataFrame) and isinstance(of_polars, polars.DataFrame)
    assert of_pandas.shape == of_polars.shape and len(of_pandas) > 0
    assert of_pandas[column].dropna().tolist() == of_polars[column].drop_nulls().to_list()


def test_a_frame_holds_the_results_own_figures():
    graded = oddsmith.grade("hitstick", "timid")
    assert graded.to_frame()["cost"].sum() == pytest.approx(graded.regret)
    assert "cost" in oddsmith.grade("hitstick", "optimal").to_frame()  # though it has no rows


def test_with_neither_library_the_error_says_so(monkeypatch):
    installed(monkeypatch)
    with pytest.raises(oddsmith.InputError, match="needs pandas or Polars"):
        oddsmith.solve("hitstick").to_frame()


def test_a_users_text_stays_text():
    game = replace(duel(), name="<b>duel</b>", actions=("<i>keep", "roll"))
    shown = oddsmith.grade(game, "random")._repr_html_()
    assert "&lt;b&gt;duel" in shown and "&lt;i&gt;keep" in shown and "<b>" not in shown and "<i>" not in shown


@pytest.mark.parametrize("low, high", [(152, 200), (0.046, 0.32), (100, 3000), (1e-6, 0.5), (300, 300)])
def test_a_logarithmic_axis_of_any_length_has_a_few_labels(low, high):
    shown = [tick for tick in log_ticks(low, high) if low <= tick <= high]
    assert min(2, len({low, high})) <= len(shown) <= 12


def test_the_example_notebook_runs_from_a_game_to_a_regret_plot(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "own_game.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.execute(notebook, cwd=tmp_path)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    by_hand = 10.5
    for _ in range(5):
        by_hand = sum(max(offer, by_hand) for offer in range(1, 21)) / 20
    assert f"Best play:  {by_hand:+.4f}" in shown

    plot = base64.b64decode(re.search(r'base64,([^"]+)', shown)[1]).decode()
    assert all(words in plot for words in ("Exact regret", "Optimist", "q-learning"))
