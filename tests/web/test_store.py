"""What is kept in the data folder outlives a server, and is safe from a second one."""

import json
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import psutil
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.web import open_tables, training
from oddsmith.web.store import database
from oddsmith.web.store.database import FILE_NAME, Database
from tests.support import DATA, cli
from tests.web.serving import Server, finished, in_process, play, post, refusal, start, until, upload

SAMPLE = DATA / "formats" / "store-1"


def change(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        return connection.execute(statement).fetchall()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_killing_the_server_loses_no_answered_move_and_no_run(tmp_path):
    answered = []
    enough = threading.Event()

    def play_on(api, table):
        with suppress(httpx.TransportError):
            while True:
                answered.append(post(api, f"{table}/moves", node=len(answered)))
                if len(answered) == 100:
                    enough.set()

    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        job = post(server.api, "jobs/train", game="hitstick", seconds=600)
        trained = until(server.api, job, lambda job: job["n"] > 0)["n"]
        (worker,) = psutil.Process(server.process.pid).children()
        table = start(server.api, players=["random", "mcts:simulations=20"])
        playing = pool.submit(play_on, server.api, table)
        assert enough.wait(120)
        server.kill()
        playing.result()
    psutil.wait_procs([worker], timeout=2)  # where nothing reaps an orphan, it never quite goes

    with in_process(tmp_path) as api:
        assert api.get(table).json()["main"] >= len(answered) >= 100
        assert [api.get(f"{table}/nodes/{number + 1}").json() for number in range(len(answered))] == answered
        assert post(api, f"{table}/moves", node=1) == answered[1]  # the bot is not asked again
        stopped = until(api, job, lambda job: job["status"] == "stopped")
        assert stopped["n"] >= trained and stopped["player"] in api.get("catalogue").json()["players"]["blackjack"]
        post(api, f"jobs/{job['id']}/resume")
        until(api, job, lambda job: job["n"] > stopped["n"])


def test_two_servers_share_a_folder(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for opened in list(pool.map(Database, [tmp_path] * 4)):  # all make it at once
            opened.close()
    with in_process(tmp_path) as one, in_process(tmp_path) as other, ThreadPoolExecutor(2) as pool:
        table = start(one)

        def play_on(api, choice):
            views = [api.get(f"{table}/nodes/0").json()]
            for _ in range(80):
                view = views[-1]
                views.append(post(api, f"{table}/moves", node=view["step"]["number"], move=view["legal"][choice]))
            return views

        both = [view for views in pool.map(play_on, (one, other), (0, -1)) for view in views]
        assert one.get(table).json() == other.get(table).json()
        assert len(one.get(table).json()["steps"]) == len({view["step"]["number"] for view in both}) > 150
        for view in both:
            path = f"{table}/nodes/{view['step']['number']}"
            assert one.get(path).json() == other.get(path).json() == view

        job = post(one, "jobs/train", game="hitstick", seconds=600)
        until(other, job, lambda job: job["n"] > 0)
        assert post(other, f"jobs/{job['id']}/resume")["status"] == "running"
        assert sum(job["id"] in " ".join(child.cmdline()) for child in psutil.Process().children()) == 1
        assert post(other, f"jobs/{job['id']}/stop")["status"] == one.get(f"jobs/{job['id']}").json()["status"]
        assert one.get(f"jobs/{job['id']}").json()["status"] == "stopped"

        other.delete(table)
        assert one.post(f"{table}/moves", json={"node": 0}).status_code == 404
    assert change(tmp_path, "PRAGMA integrity_check") == [("ok",)] and change(tmp_path, "SELECT * FROM moves") == []


def test_a_move_that_cannot_be_kept_is_not_made(tmp_path):
    with in_process(tmp_path) as api:
        table = start(api, players=["basic"])
        api.app.state.store.rows("PRAGMA query_only = true")
        assert FILE_NAME in refusal(api, f"{table}/moves", node=0)["detail"]
        api.app.state.store.rows("PRAGMA query_only = false")
        assert len(api.get(table).json()["steps"]) == 1
        assert post(api, f"{table}/moves", node=0)["step"]["number"] == 1


def cut_short(folder):
    file = folder / FILE_NAME
    file.write_bytes(file.read_bytes()[:10_000])


def overwritten_inside(folder):
    file = folder / FILE_NAME
    data = file.read_bytes()
    file.write_bytes(data[:4096] + b"\xff" * 8192 + data[12_288:])


def newer_in_its_log(folder):
    """As a later version leaves it when it is killed."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        connection.execute("PRAGMA user_version = 2")
        left = contents(folder)
    for path, data in left.items():
        path.write_bytes(data)


@pytest.mark.parametrize(
    "harm, words",
    [
        (cut_short, "is damaged"),
        (overwritten_inside, "is damaged"),
        (lambda folder: (folder / FILE_NAME).write_text("my notes\n" * 50), "is damaged"),
        (lambda folder: change(folder, "PRAGMA application_id = 7"), "another program's"),
        (lambda folder: change(folder, "PRAGMA user_version = 2"), "format version 2.*Upgrade"),
        (newer_in_its_log, "format version 2.*Upgrade"),
    ],
)
def test_a_store_that_cannot_be_used_is_named_and_left_untouched(harm, words, tmp_path):
    def stored():
        return {path: data for path, data in contents(tmp_path).items() if not path.name.endswith("-shm")}  # an index

    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    harm(tmp_path)
    before = stored()
    with pytest.raises(InputError, match=f"{FILE_NAME}.*{words}"):
        Database(tmp_path)
    assert stored() == before


def test_a_data_folder_that_is_a_file_gives_one_line(tmp_path):
    (tmp_path / "file").touch()
    done = cli("serve", "--port", "0", "--data", tmp_path / "file")
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and "--data" in done.stderr


def test_a_store_of_format_1_opens_whole(tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    expected = json.loads((DATA / "formats" / "game-blackjack-1-with-side-lines.json").read_text())
    with in_process(tmp_path) as api:
        library = api.get("library").json()
        (game,), (count, run), sittings = library["games"], library["runs"], library["sittings"]
        table = api.get(f"tables/{game['id']}").json()
        assert [line for step in table["steps"] for line in step["lines"]] == expected["log"]
        assert [table[mark] for mark in ("title", "main", "at")] == ["Tuesday", 40, 41]

        assert api.get(f"jobs/{run['id']}/grade").json()["regret"] == pytest.approx(0, abs=1e-9)
        assert post(api, f"jobs/{count['id']}/ask")["sample"] == "From 200,000 rounds with seed 1."
        assert len(sittings) == 5
        for listed in sittings:
            sitting = api.get(f"practice/{listed['id']}").json()
            (kept,) = change(tmp_path, f"SELECT cost FROM questions WHERE sitting = '{listed['id']}' AND number = 2")
            assert sitting["number"] == 3 and sitting["last"]["cost"] == pytest.approx(kept[0], abs=1e-6)
            answer = (sitting["question"]["choices"] or ["0"])[0]
            assert post(api, f"practice/{listed['id']}/answers", number=3, answer=answer)["number"] == 4


def test_any_number_of_games_stay_open(tmp_path, monkeypatch):
    monkeypatch.setattr(open_tables, "MAX_TABLES", 2)
    with in_process(tmp_path) as api:
        tables = [start(api, game="lasvegas", players=["random"] * 2, seed=seed) for seed in range(4)]
        last = [play(api, table, 5)[-1] for table in tables]
        assert [api.get(f"{table}/nodes/5").json() for table in tables] == last


def test_a_full_store_begins_nothing_and_loses_nothing(tmp_path, monkeypatch):
    with in_process(tmp_path) as api:
        table = start(api, players=["basic"])
        saved = upload(api.get(f"{table}/saved").text)
        monkeypatch.setattr(database, "MAX_BYTES", api.get("library").json()["bytes_used"])
        for path, request in {"tables": {"players": ["human"]}, "tables/saved": saved, "jobs/count": {}}.items():
            assert "Delete some" in refusal(api, path, **request)["detail"]
        assert "Delete some" in refusal(api, "practice")["detail"]
        assert len(play(api, table, 10)) == 11


def test_a_stopped_run_is_graded_as_its_file_is_and_may_train_past_an_hour(tmp_path):
    with in_process(tmp_path) as api:
        job = post(api, "jobs/train", game="hitstick", seconds=600)
        until(api, job, lambda job: len(job["curve"]) > 3)
        post(api, f"jobs/{job['id']}/stop")
        (tmp_path / "player").write_bytes(api.get(f"jobs/{job['id']}/player").content)
        assert (
            api.get(f"jobs/{job['id']}/grade").json()["regret"]
            == oddsmith.grade("hitstick", tmp_path / "player").regret
        )

        api.delete(f"jobs/{job['id']}")
        assert list((tmp_path / "runs").iterdir()) == []

        job = finished(api, post(api, "jobs/train", game="hitstick", method="value-iteration", seconds=3600))
        assert finished(api, post(api, f"jobs/{job['id']}/resume"))["request"]["seconds"] == 7200
        assert training.as_long_again(7200) == 10_800
