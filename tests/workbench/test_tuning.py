import json
import shutil

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.workbench.learning.spaces import parse_space, suggest
from oddsmith.workbench.loading import kit_for
from tests.support import DATA


def test_suggestions_close_in_on_the_best():
    space, history = parse_space({"x": "0.001..10", "kind": "a|b|c"}), []
    for seed in range(60):
        tried = suggest(space, history, seed)
        history.append((tried, (tried["kind"] == "b") - abs(tried["x"] - 1)))
    assert sum(tried["kind"] == "b" for tried, _ in history[20:]) >= 20  # 13 by chance
    assert max(score for _, score in history) > 0.9


def test_a_search_resumes_and_outlives_failed_trials(tmp_path):
    options = {"space": "harmonic=0.2..4.0,bonus=0.0..12.0", "n": "30k", "seed": 1}
    whole = oddsmith.tune("hitstick", "q-learning", out=tmp_path / "a", trials=10, threads=1, **options)
    oddsmith.tune("hitstick", "q-learning", out=tmp_path / "b", trials=6, **options)
    parts = oddsmith.tune("hitstick", "q-learning", out=tmp_path / "b", trials=10, resume=True, **options)
    assert parts.resumed_from == 6 and [t.score for t in parts.trials] == [t.score for t in whole.trials]
    assert any("harmonic" in (trial.error or "") for trial in whole.trials)
    assert whole.best.seed == whole.defaults.seed and whole.best.seed not in [trial.seed for trial in whole.trials]
    assert "<svg" in (tmp_path / "a" / "report.html").read_text() and json.dumps(whole.to_dict(), allow_nan=False)
    with pytest.raises(InputError, match="method q-learning, not sarsa"):
        oddsmith.tune("hitstick", "sarsa", out=tmp_path / "b", **options)


def test_a_search_of_format_1_goes_on(tmp_path):
    shutil.copy(DATA / "formats" / "search-1.json", tmp_path / "trials.json")
    assert oddsmith.tune("hitstick", "q-learning", out=tmp_path, trials=3, n=1000).resumed_from == 2


def test_a_search_goes_on_over_its_own_ranges_though_the_usual_ones_have_changed(tmp_path):
    shutil.copy(DATA / "formats" / "search-1-of-mcts.json", tmp_path / "trials.json")
    tuned = oddsmith.tune("lab", "mcts:simulations=5", out=tmp_path, trials=3, n=100)
    assert tuned.resumed_from == 2
    assert set(tuned.trials[2].settings) == {"c", "backup", "transpositions"}


def test_a_league_ranks_players_and_says_who_beats_whom():
    from oddsmith.core.executor import Executor
    from oddsmith.workbench.league import league
    from tests.support import load_game, load_player

    game = load_game("lasvegas:players=2")
    rows, meetings = league(
        kit_for(game), [load_player(p, game) for p in ("random", "greedy", "network")], 900, 1, Executor()
    )
    assert rows[0].win_rate < rows[1].win_rate < rows[2].win_rate and rows[0].money < rows[2].money
    assert rows[0].rating + rows[0].rating_ci95 < rows[1].rating < rows[2].rating
    assert sum(row.games * row.win_rate for row in rows) == pytest.approx(900)
    ahead = {(m.player, m.rival): m.ahead for m in meetings}
    assert (
        ahead["network", "random"] == pytest.approx(1 - ahead["random", "network"]) and ahead["network", "random"] > 0.8
    )
