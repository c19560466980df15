"""The deals, other games, bets, stopping, and refusals."""

import os
import shutil
import signal
import subprocess
import time

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.workbench.marking import remote
from tests.marking.agents import STARTS_A_SLEEPER, hits_below, player, still_running
from tests.support import DATA, ROOT, command, duel, write_files

GAME = "hitstick 1D CSM"


def test_all_meet_the_same_deals_and_are_sent_only_what_is_face_up(tmp_path, monkeypatch):
    sent = {}
    ask = remote.RemoteAgent.ask

    def spy(agent, call):
        sent.setdefault(agent.name, []).extend([*agent.untold, call])
        return ask(agent, call)

    monkeypatch.setattr(remote.RemoteAgent, "ask", spy)
    watches = "def see(self, card): pass"
    write_files(tmp_path, {"low.py": hits_below(0, members=watches), "high.py": hits_below(20, members=watches)})
    oddsmith.mark(GAME, tmp_path, n=30, seed=2)

    first_cards = {}
    for name, calls in sent.items():
        rounds = first_cards[name] = []
        for method, *args in calls[1:-1]:
            if args[1] == "shuffled":
                rounds.append([])
            elif args[1] == "see":
                rounds[-1].append(args[2])
            elif method == "act":
                assert sorted(rounds[-1]) == sorted([*args[1].cards, args[1].up])
    assert len(first_cards["low"]) == 30 and first_cards["low"] != first_cards["high"]
    assert [cards[:3] for cards in first_cards["low"]] == [cards[:3] for cards in first_cards["high"]]


def test_a_bet_is_valued_by_the_exact_odds_of_the_cards_left(tmp_path):
    notes_its_shoes = f"""fixed = True
 def seated(self, table): self.cards = table.cards
 def shuffled(self): self.left = dict(self.cards)
 def see(self, card): self.left[card] -= 1
 def bet(self, limits):
  print(repr(self.left), file=open({str(tmp_path / "shoes")!r}, "a"))
  return 3"""
    write_files(tmp_path / "class", {"flat.py": hits_below(15, members=notes_its_shoes)})
    (row,) = oddsmith.mark("hitstick 1D 50%", tmp_path / "class", n=12, bets="10-40", seed=1).rows

    shoes = [eval(line) for line in (tmp_path / "shoes").read_text().splitlines()]
    edges = [oddsmith.solve("hitstick 1D", shoe=shoe).ev for shoe in shoes]
    assert len(edges) == 12 and min(edges) < 0 < max(edges) and not row.exact
    assert row.ev + row.play_regret == pytest.approx(3 * sum(edges) / 12)
    too_much = next(mistake for mistake in row.mistakes if mistake.best == "nothing")
    assert too_much.cost == pytest.approx(-3 * sum(edge for edge in edges if edge < 0) / 12)
    assert row.ev + row.regret == pytest.approx(sum(4 * edge for edge in edges if edge > 0) / 12)


def test_the_example_counter_beats_flat_betting(tmp_path):
    shutil.copy(ROOT / "examples/assignments/mdp/solution.py", tmp_path)
    result = oddsmith.mark("hitstick 1D 75%", tmp_path, agent="Bettor", bets="1-8", n=200, seed=1)
    (counter,) = result.rows
    (flat,) = result.baselines
    assert counter.ev > 0 > flat.ev and counter.regret < flat.regret / 2


def test_a_contest_is_marked_from_both_seats(tmp_path):
    own_die = "def seated(self, table): self.seat = table.seat"
    rule = "return 'roll' if seen['dice'][self.seat] < 4 else 'keep'"
    write_files(tmp_path, {"sampled.py": player(rule, members=own_die)})
    write_files(tmp_path, {"fixed.py": player(rule, members=f"fixed = True\n {own_die}")})
    rows = {row.submission: row for row in oddsmith.mark(duel(), tmp_path, n=600, seed=1).rows}
    assert rows["fixed"].regret == oddsmith.grade(duel(), f"{tmp_path / 'fixed.py'}:Mine").regret > 0
    assert rows["sampled"].regret == pytest.approx(rows["fixed"].regret, abs=rows["sampled"].ci95)


def test_a_game_with_no_judge_is_ranked_by_its_wins(tmp_path):
    write_files(tmp_path, {"first.py": player("assert seen.roll or seen.white_roll\n  return legal[0]")})
    result = oddsmith.mark("lasvegas:players=2", tmp_path, n=10, seed=1)
    assert (result.rows[0].status, result.rows[0].regret) == ("ok", None) and 0 <= result.rows[0].ev <= 1
    assert "Win rate" in result._repr_html_()


def test_an_observation_of_the_games_own_class_reaches_the_agent(tmp_path):
    game = f"""
import sys
from typing import NamedTuple
sys.path.append({str(ROOT)!r})
from tests.support import Duel, duel

class Seen(NamedTuple):
    die: int
    def is_low(self):
        return self.die < 4

class Shown(Duel):
    def observe(self, state):
        return Seen(int(state["dice"][state["seat"]]))

game = duel(Shown())
"""
    write_files(tmp_path, {"game.py": game, "class/a.py": player("return 'roll' if seen.is_low() else 'keep'")})
    (row,) = oddsmith.mark(f"{tmp_path / 'game.py'}:game", tmp_path / "class", n=10, seed=1).rows
    assert (row.error, row.n) == (None, 10)


@pytest.mark.parametrize("how, apart, status", [(signal.SIGINT, True, 130), (signal.SIGKILL, False, -9)])
def test_no_process_outlives_a_marking_that_is_stopped(how, apart, status, tmp_path):
    pids = tmp_path / "pids"
    endless = player("while True: pass", STARTS_A_SLEEPER.format(file=str(pids), apart=apart))
    write_files(tmp_path, {"class/a.py": hits_below(15), "class/b.py": endless, "tmp/.keep": ""})
    words = command("mark", GAME, "class", "-n", 20, "--threads", 1, "--out", "marks")
    marking = subprocess.Popen(words, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")})
    while marking.poll() is None and not (pids.exists() and pids.read_text()):
        time.sleep(0.05)
    marking.send_signal(how)
    assert marking.wait(30) == status and not still_running(pids)

    if how == signal.SIGINT:
        assert not list((tmp_path / "tmp").glob("oddsmith-*"))
        write_files(tmp_path, {"class/b.py": hits_below(15)})
        rows = oddsmith.mark(GAME, tmp_path / "class", n=20, out=tmp_path / "marks").rows
        assert [row.kept for row in rows] == [True, False] and rows[0].regret == rows[1].regret


def test_a_saved_mark_is_kept_until_something_changes(tmp_path):
    shutil.copytree(DATA / "formats" / "marks-1", tmp_path / "marks" / ".marks")
    write_files(tmp_path / "class", {"ada.py": hits_below(15)})

    def marked(**options):
        return oddsmith.mark(GAME, tmp_path / "class", out=tmp_path / "marks", **{"n": 20} | options).rows[0]

    saved = marked(timeout=100)
    assert saved.kept and saved.mistakes[0].cost > 0
    again = marked(force=True)
    assert not again.kept and again.regret == pytest.approx(saved.regret)
    assert not marked(n=21).kept


@pytest.mark.parametrize(
    "folder, options, words",
    [
        ("nowhere", {}, "Cannot read the folder"),
        ("class/a.py", {}, "is a file"),
        ("other", {}, "holds no submission"),
        ("class", {"timeout": 0}, "above 0"),
        ("class", {"memory": 0.01}, "0.5 or more"),
        ("class", {"agent": "a.py:Mine"}, "not the name of a class"),
        ("class", {"out": "class"}, "holds the submissions"),
        ("class", {"out": "other"}, "marks.csv exists already"),
        ("class", {"bets": "1-8"}, "duel has no bets"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(folder, options, words, tmp_path, monkeypatch):
    write_files(tmp_path, {"class/a.py": hits_below(15), "other/marks.csv": "The teacher's own."})
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=words):
        oddsmith.mark(duel(), folder, **options)
