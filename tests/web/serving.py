"""A real `oddsmith serve`, and the requests that several tests make of one."""

import base64
import subprocess
import time
from contextlib import contextmanager

import httpx
from fastapi.testclient import TestClient

from oddsmith.web.server import create_app
from tests.support import command


class Server:
    def __init__(self, data, *given):
        self.words = ["serve", *given, "--data", data]
        self.port = 0
        self.start()

    def start(self):
        """After the first time, on the same port."""
        self.process = subprocess.Popen(command(*self.words, "--port", self.port), stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().split()[3]
        self.port = self.address.rstrip("/").rpartition(":")[2]
        self.api = httpx.Client(base_url=f"{self.address}api", timeout=120, trust_env=False)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.kill()


@contextmanager
def in_process(data, *given):
    """A client of a server that needs no port."""
    with TestClient(create_app(given, data=data), base_url="http://localhost/api/") as client:
        yield client


def upload(text, name="file"):
    return {"name": name, "content": base64.b64encode(text.encode()).decode()}


def post(api, path, **request):
    answer = api.post(path, json=request)
    assert answer.status_code == 200, answer.text
    return answer.json()


def refusal(api, path, **request):
    answer = api.post(path, json=request)
    assert answer.status_code == 422, answer.text
    return answer.json()


def start(api, **request):
    return "tables/" + post(api, "tables", **{"players": ["human"], "seed": 1} | request)["id"]


def play(api, table, moves, move=lambda legal: None):
    views = [api.get(f"{table}/nodes/0").json()]
    while len(views) <= moves and views[-1]["legal"]:
        views.append(post(api, f"{table}/moves", node=len(views) - 1, move=move(views[-1]["legal"])))
    return views


def timidly(legal):
    return next(move for move in ("deal", "decline", "stand") if move in legal)


def until(api, job, reached):
    """The job, once that is true of it."""
    for _ in range(1500):
        job = api.get(f"jobs/{job['id']}").json()
        assert job["status"] != "failed", job["error"]
        if reached(job):
            return job
        time.sleep(0.1)
    raise TimeoutError(job)


def finished(api, job):
    return until(api, job, lambda job: job["status"] == "done")
