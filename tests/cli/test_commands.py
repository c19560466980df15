import json
import signal
import subprocess
from functools import partial

import pytest

from tests.support import cli, command


@pytest.mark.parametrize(
    "words, fields, shown",
    [
        (["solve", "hitstick"], "rules ev chart_ev chart", "-2.0565%"),
        (["advise", "6D", "--cards", "A 7", "--up", "9"], "values best", "Best: hit"),
        (["grade", "6D", "timid"], "ev regret exact ci95 mistakes chart chart_regret", "Costliest mistakes"),
        (["simulate", "6D", "basic", "-n", "10,000", "--seed", "8"], "n seed seconds players", "seed 8"),
        (["replay", "6D", "--cards", "A 6 K 5"], "net log", "Player wins 1.5."),
        (
            ["train", "hitstick", "q-learning", "-n", "1e4"],
            "out n resumed_from seconds curve ev regret",
            "hard 16",
        ),
    ],
)
def test_each_command_speaks_text_and_json(words, fields, shown):
    assert set(fields.split()) <= set(json.loads(cli(*words, "--json").stdout))
    assert shown in cli(*words).stdout


@pytest.mark.parametrize(
    "words, named",
    [
        (["solve", "6D H17 S17"], "conflict"),
        (["solve"], "GAME"),
        (["solve", "6D", "--seed", "x"], "--seed"),
        (["solve", "6D", "--out", "broken.csv"], "--force"),
        (["solve", "6D", "--out", "nowhere/chart.csv"], "Cannot write"),
        (["advise", "1D", "--cards", "T T T", "--up", "5"], "bust"),
        (["replay", "6D", "--cards", "T 6 9 5", "--actions", "split"], "stand, hit or double"),
        (["grade", "6D", "broken.csv"], "line 2"),
        (["grade", "6D", "basci"], "Did you mean basic"),
        (["train", "6D", "q-learning:bonus=-1"], "bonus"),
    ],
)
def test_bad_input_exits_2_with_one_line(words, named, tmp_path):
    (tmp_path / "broken.csv").write_text("hand,2,3\nhard 5,H,?")
    done = cli(*words, cwd=tmp_path)
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    assert (done.returncode, done.stdout) == (2, "") and named in line


def test_charts_print_in_colour():
    assert "\x1b[" in cli("solve", "hitstick", FORCE_COLOR="1").stdout.splitlines()[6]


def test_listings():
    assert "ENHC" in cli("rules").stdout and "exploring_starts" in cli("methods", COLUMNS="150").stdout


def test_ctrl_c_stops_a_command_and_keeps_its_work(tmp_path):
    words = command("train", "6D", "q-learning", "-n", "1e12", "--out", tmp_path / "q")
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits deafness to it
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as child:
        while "Training" not in child.stderr.readline():
            assert child.poll() is None
        child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.stderr.read()
    assert child.returncode == 130 and (tmp_path / "q.checkpoint").exists()
