import pytest

from tests.support import ROOT
from tests.web.serving import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """It has one player and one game of the user's."""
    given = (f"{ROOT}/examples/my_player.py:RuleOfThumb", f"{ROOT}/examples/three_rolls.py:kit")
    with Server(tmp_path_factory.mktemp("data"), *given) as running:
        yield running


@pytest.fixture
def api(server):
    return server.api
