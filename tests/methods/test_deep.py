import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.core.storage import saved
from oddsmith.lasvegas.game import lasvegas
from oddsmith.lasvegas.kit import LasVegasKit
from oddsmith.methods.dqn import gradients
from oddsmith.methods.dqn.network import Shape, new_network
from tests.support import DATA, ROOT, cli, duel


@pytest.mark.parametrize(
    "shape",
    [
        Shape(True, (44, 65, 7, 32, 1), 2, "relu"),
        Shape(False, (73, 73, 36, 6), 0, "sigmoid"),
        Shape(False, (73, 5, 6), 0, "tanh"),
    ],
)
def test_the_compiled_network_agrees_with_jax(shape):
    rng = np.random.default_rng(1)
    weights = rng.normal(0, 0.2, shape.size).astype("f4")
    net = new_network(lasvegas(), shape, weights)
    inputs, out = rng.normal(size=(20, *net.inputs.shape[1:])).astype("f4"), np.zeros((20, shape.widths[-1]))
    net.run_all(inputs, out)
    assert out == pytest.approx(np.asarray(gradients.forward(shape, weights, inputs)), abs=1e-4)


def test_it_learns_blackjack_with_splits():
    trained = oddsmith.train("INF S17 DAS", "dqn", n="400k", seed=1)
    assert trained.chart_regret < 0.012 < trained.curve[0]["regret"]
    assert trained.chart["pair A"]["6"] == "P" and trained.chart["pair T"]["6"] == "S"


def test_it_learns_a_game_in_plain_python():
    assert oddsmith.train(duel(), "dqn:opponents=random,reuse=16", n=3000, seed=1).win_rate > 0.62


@pytest.mark.parametrize("method, n, rate", [("dqn:opponents=random+self", 2500, 0.45), ("dqn:net=flat", 8000, 0.3)])
def test_it_learns_las_vegas(method, n, rate, tmp_path):
    oddsmith.train("lasvegas", method, n=n, seed=1, out=tmp_path / "net", slim=True)
    assert oddsmith.simulate("lasvegas", tmp_path / "net", *["random"] * 4, n=2000, seed=2).players[0].win_rate > rate
    with pytest.raises(InputError, match="made for another game"):
        oddsmith.grade("6D", tmp_path / "net")


def test_a_resumed_run_is_an_unbroken_one(tmp_path):
    oddsmith.train("INF S17 DAS", "dqn:memory=5000", n=30_000, seed=1, out=tmp_path / "whole")
    for n in (7000, 30_000):
        oddsmith.train("INF S17 DAS", "dqn:memory=5000", n=n, seed=1, out=tmp_path / "parts", resume=True)
    whole, parts = (saved.load(tmp_path / name).arrays for name in ("whole", "parts"))
    assert [name for name in whole if not np.array_equal(whole[name], parts[name])] == []


def test_divergence_is_named():
    with pytest.raises(InputError, match=r"diverged.*rate"):
        oddsmith.train("INF S17 DAS", "dqn:optimiser=sgd,rate=1e6", n="100k", seed=1)


def test_shipped_players_are_small_and_need_no_jax():
    done = cli("advise", "lasvegas", "--position", ROOT / "examples" / "position.json", PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0 and "jax" not in done.stderr
    assert LasVegasKit.network_file.stat().st_size < 100_000


def test_a_network_of_format_1_plays():
    player = DATA / "formats" / "network-1.safetensors"
    assert oddsmith.simulate("lasvegas", player, *["random"] * 4, n=500, seed=1).players[0].win_rate > 0.4
