import shutil
import subprocess
import sys

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core.compiling.kernels import bound
from oddsmith.core.rng import stream
from oddsmith.core.storage import saved
from oddsmith.lasvegas.engine import MAX_SEATS, OVER
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.players import SHIPPED_FILE
from oddsmith.lasvegas.strong import gradients
from oddsmith.lasvegas.strong.games import Players, examples_from, new_record, play_games
from oddsmith.lasvegas.strong.line_ups import learners_line_ups
from tests.support import DATA, POSITION, load_game, load_player

SAMPLE = DATA / "formats" / "self-play-1.safetensors"
SAMPLES_METHOD = "self-play:hidden=16,season=3000"  # stopped after 600 games, with seed 1


@pytest.fixture(scope="module")
def played():
    """Games of the shipped network at every kind of table, with a trace of 1 and no exploring."""
    game = load_game("lasvegas")
    engines = tuple(variant.engine for variant in [game, *game.relatives()])
    strong = load_player("strong", game).policy()
    line_ups = learners_line_ups(300, [engine.seats for engine in engines], [], np.random.default_rng(1))
    players = Players(strong, strong.weights, np.tile(strong.weights, (1, 1)), Greedy(), 0.0, 1.0)
    record = new_record(300 * 2 * game.max_decisions)
    count = play_games(engines, line_ups, players, record, stream(1))
    return record.moves[:count], examples_from(engines, line_ups, record, np.arange(2000))


def test_the_compiled_network_agrees_with_the_one_that_is_trained(played):
    moves, examples = played
    file = saved.load(SHIPPED_FILE)
    by_jax = gradients.forward(gradients.as_layers(file.header["hidden"], file.arrays["weights"]), examples)
    assert set(examples.seated.sum(axis=1)) == {2, 3, 4, 5}
    assert np.where(examples.seated, moves["chances"][:2000], 0) == pytest.approx(np.asarray(by_jax), abs=1e-4)


def test_its_chances_are_about_right(played):
    """With a trace of 1, a target is the game's result. Seats 0 and 1 are at every table."""
    moves, _ = played
    chances = moves["chances"][:, :2].ravel()
    results = moves["target"][:, :2].ravel()
    assert np.mean(np.isin(results, [0, 1])) > 0.95
    for low, high in [(0, 0.15), (0.15, 0.5), (0.5, 1)]:
        said = (low <= chances) & (chances <= high)
        assert results[said].mean() == pytest.approx(chances[said].mean(), abs=0.07)


def test_it_beats_the_older_network():
    """It wins 63% at this table. Without neutral dice the lead needs the many games of `make verify` to show."""
    game = load_game("lasvegas:players=2,neutral=true")
    rules = bound(game.engine)
    players = [bound(load_player(name, game).policy()) for name in ("strong", "network")]
    state = game.new_states()[0]
    rng = stream(1)
    wins = 0
    for number in range(600):
        rules.start(state)
        while state["phase"] != OVER:
            rules.advance(state, rng)
            rules.apply(state, players[(state["turn"] + number % 2) % 2].choose(game.engine, state, rng))
        wins += rules.payoff(state, number % 2)
    assert wins / 600 > 0.55


def test_numbering_the_casinos_or_the_seats_otherwise_changes_no_value():
    def values(**changes):
        return oddsmith.advise("lasvegas", position=POSITION | changes, player="strong").values

    usual = values()
    mirrored = values(notes=POSITION["notes"][::-1], dice=POSITION["dice"][::-1], roll=[6, 6, 4, 2, 1, 1])
    assert {str(7 - int(face)): value for face, value in mirrored.items()} == pytest.approx(usual, abs=1e-5)
    assert values(starter=1, to_move=1, dice=[row[::-1] for row in POSITION["dice"]]) == pytest.approx(usual, abs=1e-5)


def test_it_cannot_see_the_pile():
    game = load_game("lasvegas")
    rules = bound(game.engine)
    values = load_player("strong", game).values
    state = game.new_states()[0]
    rng = stream(1)
    rules.start(state)
    while state["phase"] != OVER:
        rules.advance(state, rng)
        before = values(state)
        rules.redraw(state, rng)
        assert (values(state) == before).all()
        rules.apply(state, int(before.argmax()))


def test_it_is_small_and_plays_without_jax():
    asking = f"oddsmith.advise('lasvegas', position={POSITION}, player='strong')"
    probe = f"import sys, oddsmith; {asking}; print('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True).stdout == "False\n"
    assert SHIPPED_FILE.stat().st_size < 100_000


def test_a_stopped_run_of_format_1_goes_on_through_a_season_and_learns(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "run")
    trained = oddsmith.train("lasvegas", SAMPLES_METHOD, n=8000, out=tmp_path / "run", resume=True)
    assert trained.resumed_from == 600
    assert trained.win_rate > 0.55  # from 0.23; as a processor rounds, it ends between about 0.62 and 0.67
    past_self, rival, *_, unused = saved.load(tmp_path / "run").arrays["pool"]
    assert 0 < abs(rival - past_self).max() < abs(unused - past_self).max()
    assert load_player(str(tmp_path / "run"), load_game("lasvegas:players=3")).policy().chances.shape == (6, MAX_SEATS)


@pytest.mark.verify
def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    oddsmith.train("lasvegas", SAMPLES_METHOD, n=4000, seed=1, out=tmp_path / "whole")
    for games in (400, 3050, 4000):
        oddsmith.train("lasvegas", SAMPLES_METHOD, n=games, seed=1, out=tmp_path / "parts", resume=True)
    whole, parts = (saved.load(tmp_path / name).arrays["weights"] for name in ("whole", "parts"))
    assert (whole == parts).all()


@pytest.mark.parametrize(
    "game, player, named",
    [
        ("6D", "strong", "does not play"),
        ("6D", "master:samples=5", "lasvegas"),
        ("6D", str(SAMPLE), "another game"),
        ("lasvegas", f"master:network={DATA / 'formats' / 'network-1.safetensors'}", "not a self-play player"),
        ("lasvegas", f"expert:network={SAMPLE}", "self-play player"),
        ("lasvegas", "master:exact=9", "exact"),
    ],
)
def test_what_is_refused(game, player, named):
    with pytest.raises(InputError, match=named):
        load_player(player, load_game(game))
