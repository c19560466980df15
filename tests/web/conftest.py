import subprocess

import httpx
import pytest

from tests.support import ROOT, command


@pytest.fixture(scope="session")
def server():
    """The address of a real `oddsmith serve`, which has one player of the user's."""
    words = command("serve", f"{ROOT}/examples/my_player.py:RuleOfThumb", "--port", "0")
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child.stdout.readline().split()[3]
        finally:
            child.kill()


@pytest.fixture
def api(server):
    with httpx.Client(base_url=f"{server}api", timeout=120, trust_env=False) as client:
        yield client
