"""Count systems as they are played, their model, and a counter's advice."""

import re

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting.indices import parse_indices
from tests.support import DATA, cli, load_game, published_indices

GAME = "6D S17 DAS LS 5/6"
RED_TAGS = "-1 1 1 1 1 1 0.5 0 0 -1"


def test_a_side_count_has_its_published_weight_and_helps_the_bet():
    for system, weight in (("hi-opt-i", 1), ("hi-opt-ii", 2), ("omega-ii", 2), ("hi-lo", 0)):
        plain, aces = (oddsmith.count(GAME, system=system, side_count=side, n=1000) for side in (None, "ace"))
        assert aces.ace_weight == weight and aces.correlations["playing"] == plain.correlations["playing"]
        assert aces.correlations["betting"] >= plain.correlations["betting"] + 0.04 * bool(weight)


def test_a_study_finds_that_the_side_count_wins_more(tmp_path):
    players = '["counter:system=hi-opt-ii", "counter:system=hi-opt-ii,side_count=ace"]'
    (tmp_path / "aces.toml").write_text(f'games = ["1D H17 75%"]\nplayers = {players}\nmeasure = "count"\nn = "20M"')
    _, aces = oddsmith.study(tmp_path / "aces.toml", out=tmp_path / "out").rows
    assert aces.difference > aces.difference_ci95


def test_the_tracker_is_the_ceiling_of_a_study(tmp_path):
    study = 'games = ["hitstick 1D 90%"]\nplayers = ["counter", "tracker"]\nmeasure = "count"\nn = "300k"'
    (tmp_path / "top.toml").write_text(study)
    _, tracker = oddsmith.study(tmp_path / "top.toml", out=tmp_path / "out").rows
    assert tracker.difference > tracker.difference_ci95


def test_red_seven_starts_at_minus_two_a_deck_and_moves_in_whole_points():
    red, halves = (oddsmith.count("2D", **tags, n="1M", seed=1) for tags in ({"system": "red-7"}, {"tags": RED_TAGS}))
    assert (red.initial_count, red.balanced, red.tags) == (-4, False, halves.tags)

    def variance(result):
        counts, shares = np.array([(at.count, at.frequency) for at in result.by_count]).T
        return shares @ counts**2 - (shares @ counts) ** 2

    assert 1.005 < variance(red) / variance(halves) < 1.04  # a seven's colour adds noise, and tells nothing


def test_a_starting_count_moves_every_count_and_nothing_else():
    usual, moved = (oddsmith.count(GAME, system="ko", initial_count=at, indices=9, n="1M", seed=1) for at in (None, 0))
    assert moved.ramp == {count + 20: bet for count, bet in usual.ramp.items()}
    assert [index.index for index in moved.indices] == [index.index + 20 for index in usual.indices]
    assert moved.win_per_round == pytest.approx(usual.win_per_round) and moved.initial_count == 0


@pytest.mark.parametrize("options", [{"game": "1D H17 60%"}, {"game": "1D H17 RO5", "system": "zen"}])
def test_the_model_is_near_the_simulation(options):
    result = oddsmith.count(**options, indices=22, n="20M", seed=1)
    assert abs(result.model_score - result.score) < 0.03 * result.score + result.score_ci95


def test_the_intervals_of_score_and_n0_are_as_wide_as_their_scatter():
    runs = [oddsmith.count("1D H17", ramp="0:1,2:8", indices=0, n="400k", seed=seed) for seed in range(30)]
    for name in ("score", "n0"):
        scatter = 1.96 * np.std([getattr(run, name) for run in runs], ddof=1)
        assert 0.7 < scatter / np.median([getattr(run, f"{name}_ci95") for run in runs]) < 1.5


def test_evolution_may_take_up_a_side_count(tmp_path):
    out = tmp_path / "system.json"
    evolved = oddsmith.evolve_count("2D H17", level=2, side_count="ace", generations=1, n=1000, seed=1, out=out)
    loaded, zen = (oddsmith.count("2D H17", system=system, indices=22, n=1000, seed=1) for system in (out, "zen"))
    assert evolved.side_count == "ace" and loaded.ace_weight == evolved.ace_weight > 0
    assert loaded.model_score > zen.model_score


def test_a_system_with_a_side_count_of_format_1_loads():
    sample = DATA / "formats" / "count-system-1-with-side-count.json"
    weights = [oddsmith.count(GAME, system=sample, side_count=side, n=1000).ace_weight for side in (None, "none")]
    assert weights == [2, 0]


@pytest.mark.parametrize("hand, row, up", [("T 2", "hard 12", "3"), ("9 6", "hard 15", "T"), ("6 3", "hard 9", "7")])
def test_advice_changes_round_the_published_index(hand, row, up):
    listed = parse_indices(published_indices(), load_game("6D S17"))
    published = next(one for one in listed if (one.hand, one.up) == (row, up) and one.action != "surrender")
    index = published.index
    below, above = (oddsmith.advise("6D S17", cards=hand, up=up, true_count=index + gap) for gap in (-2, 1))
    assert (below.best, above.best) == ("hit", published.action)
    for advice in (below, above):
        assert max(advice.values, key=advice.values.get) == advice.best


def test_advice_at_a_count_is_near_the_exact_values_of_such_a_shoe():
    typical = oddsmith.advise("6D S17", cards="9 7", up="A", true_count=4)
    exact = oddsmith.advise("6D S17", cards="9 7", up="A", shoe="22 18 18 18 18 18 20 21 20 90")  # a true count of 4.2
    assert typical.values == pytest.approx(exact.values, abs=0.012)
    assert typical.insurance == pytest.approx(exact.insurance, abs=0.003) and typical.insurance > 0
    assert oddsmith.advise("6D S17", cards="9 7", up="A", true_count=1).insurance < 0
    assert oddsmith.advise("6D", cards="T 2", up="3", true_count=3, player="counter:indices=none").best == "hit"


def test_practice_shows_the_count_of_the_cards_seen_and_pays_the_bets():
    typed = "5\n30\n" + "n\ns\n" * 8
    text = cli("play", "2D NINS", "--hints", "--bets", "10-100", "-n", 8, "--seed", 1, stdin=typed).stdout
    assert text.count("Type a bet from 10 to 100") == 1
    running = 0
    for line in text.splitlines():
        if shown := re.search(r"Running count ([+-]\d+)", line):
            assert int(shown[1]) == running
        if turned := re.search(r"(?:dealt|gets|shows|turns|draws) ([\w ]+?)(?: \(|:|\.)", line):
            running += sum((card in "23456") - (card in "TJQKA") for card in turned[1].split())
    nets = re.findall(r"Player (wins|loses) (\d+)", text)
    assert {amount for _, amount in nets} <= {"30", "45"}
    assert f"you {sum(int(amount) * (1 if verb == 'wins' else -1) for verb, amount in nets):+}" in text.splitlines()[-1]


@pytest.mark.parametrize(
    "call, named",
    [
        (lambda: oddsmith.count("6D", initial_count=4), "balanced"),
        (lambda: oddsmith.count("6D", system="ko", initial_count=100), "from -69 to 21"),
        (lambda: oddsmith.count("6D", side_count="seven"), "'ace'"),
        (lambda: oddsmith.advise("6D", cards="T 6", up="T", true_count=1, player="basic"), "keeps no count"),
        (lambda: oddsmith.advise("6D", cards="T 6", up="T", true_count=1, seen="5"), "Keep one"),
        (lambda: oddsmith.advise("6D CSM", cards="T 6", up="T", true_count=4), "No round"),
        (lambda: oddsmith.advise("INF", cards="T 6", up="T", true_count=1), "nothing to count"),
    ],
)
def test_refusals(call, named):
    with pytest.raises(InputError, match=named):
        call()
