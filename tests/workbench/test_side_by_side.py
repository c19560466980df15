import subprocess
import sys
import threading
import time

import pytest

import oddsmith
from oddsmith.blackjack.kit import BlackjackKit
from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.workbench.side_by_side import SideBySide
from tests.support import load_game

# A job that compiles a method of an engine, and tells how often this process found it in the cache or did not.
PROBE = """
import sys
from oddsmith.core.compiling import elsewhere
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.side_by_side import SideBySide
from oddsmith.workbench.specs import GameSpec

if sys.argv[1] == "broken":
    elsewhere._COMMAND[-1] = "no_such_module"
game = load_kit(GameSpec("hitstick")).game
state = game.new_states()[0]

def job():
    view = game.engine.view_key(state)
    (code,) = type(game.engine).view_key.runners.values()
    return lambda: (view, len(code.dispatcher.stats.cache_hits), len(code.dispatcher.stats.cache_misses))

with SideBySide(game, 2) as crew:
    print(*crew.finish([crew.add(job)], lambda done: None)[0])
"""


@pytest.mark.parametrize("compiler, hits_and_misses", [("sound", "1 0"), ("broken", "0 1")])
def test_another_process_compiles_and_else_this_one_does(compiler, hits_and_misses, tmp_path, monkeypatch):
    game = load_game("hitstick")
    view = game.engine.view_key(game.new_states()[0])
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    done = subprocess.run([sys.executable, "-c", PROBE, compiler], capture_output=True, text=True)
    assert done.stdout == f"{view} {hits_and_misses}\n", done.stderr


def test_jobs_run_at_once_and_come_back_in_order():
    both_began = threading.Barrier(2, timeout=30)

    def job(name):
        return lambda: lambda: (both_began.wait(), name)[1]

    with SideBySide(load_game("hitstick"), 2) as crew:
        jobs = [crew.add(job("first")), crew.add(job("second"))]
        assert crew.finish(jobs, lambda done: None) == ["first", "second"]


@pytest.mark.parametrize("while_getting_ready", [True, False])
def test_a_failure_stops_the_other_jobs(while_getting_ready):
    def endless_work():
        with progress.task("Waiting") as reached:
            while True:
                reached(0)
                time.sleep(0.01)

    def fail():
        raise InputError("It went wrong.")

    with pytest.raises(InputError, match="went wrong"), SideBySide(load_game("hitstick"), 2) as crew:
        jobs = [crew.add(lambda: endless_work), crew.add(fail if while_getting_ready else lambda: fail)]
        crew.finish(jobs, lambda done: None)
    assert isinstance(jobs[0].exception(), KeyboardInterrupt)


def test_compare_gives_one_answer_on_any_number_of_threads(tmp_path):
    found = []
    for threads in (1, 3):
        compared = oddsmith.compare("hitstick", n=3000, seed=1, threads=threads, out=tmp_path / f"{threads}.html")
        found.append([(row.player, row.ev, row.regret, row.ci95) for row in compared.rows])
    assert found[0] == found[1]


def test_a_users_kit_around_a_built_in_game_stays_in_one_thread(tmp_path):
    threads = set()

    class OwnKit(BlackjackKit):
        @property
        def judge(self):
            threads.add(threading.current_thread())
            return super().judge

    oddsmith.compare(OwnKit(load_game("hitstick")), n=3000, seed=1, threads=2, out=tmp_path / "report.html")
    assert threads == {threading.current_thread()}
