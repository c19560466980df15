"""The server's set-up. Requests are made in-process, so that no address here is ever contacted."""

import mimetypes
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from oddsmith.web.server import create_app
from tests.support import ROOT, write_files


@pytest.mark.parametrize(
    "allowed, host, status",
    [
        ("2001:db8::7", "[2001:db8::7]:8000", 200),
        ("[2001:DB8:0::7]", "[2001:db8::7]", 200),
        ("box:8000", "box:8000", 200),
        ("http://Box/", "box:8000", 200),
        ("box:8000", "other:8000", 403),
        ("2001:db8::7", "[2001:db8::8]:8000", 403),
        ("box", "other@box", 403),
    ],
)
def test_the_guard_serves_the_names_that_it_was_given(allowed, host, status, tmp_path):
    with TestClient(create_app(hosts=[allowed], data=tmp_path)) as client:
        assert client.get("/api/jobs", headers={"host": host, "origin": f"http://{host}"}).status_code == status


def test_scripts_are_served_as_scripts_whatever_the_registry_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with TestClient(create_app(data=tmp_path), "http://localhost") as client:
        assert client.get("/js/app.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.skipif(sys.platform == "win32", reason="the drive is simulated by a folder")
def test_a_players_path_may_start_with_a_drive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"C:/me/mine.py": (ROOT / "examples" / "my_player.py").read_text()})
    with TestClient(create_app(["C:/me/mine.py:RuleOfThumb"], data=tmp_path), "http://localhost") as client:
        assert client.post("/api/tables", json={"players": ["mine.py:RuleOfThumb"]}).status_code == 200


JOB = """
import os, pathlib, sys, time
from oddsmith.web import worker

def count(request, folder):
    print("stdin is free" if os.path.samestat(os.fstat(0), os.stat(os.devnull)) else "", flush=True)
    time.sleep(600)

worker.JOB_KINDS["count"] = worker.JOB_KINDS["count"]._replace(run=count)
worker.main("count", pathlib.Path(sys.argv[1]))
"""


def test_a_job_leaves_stdin_free_and_ends_with_the_server(tmp_path):
    (tmp_path / "request.json").write_text("{}")
    words = [sys.executable, "-c", JOB, tmp_path]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as job:
        try:
            assert job.stdout.readline() == "stdin is free\n"
            job.stdin.close()
            assert job.wait(60) == 1
        finally:
            job.kill()
