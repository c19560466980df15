import subprocess
import sys
from pathlib import Path

import pytest

from tests.web.conftest import server  # noqa: F401
from tests.web.serving import finished, play, post, start

pytestmark = pytest.mark.verify


def check_with_schemathesis(address, folder, *options):
    tool = Path(sys.executable).with_name("schemathesis")
    words = [tool, "run", f"{address}openapi.json", "--checks", "not_a_server_error", "--seed", "1"]
    done = subprocess.run([*words, "--request-timeout", "120", *options], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:]


def test_schemathesis_finds_no_server_error_in_what_is_kept(server, tmp_path):  # noqa: F811
    """Left to itself, it seldom guesses an id."""
    table = start(server.api, players=["basic", "random"])
    play(server.api, table, 20)
    ids = {
        "table": table.removeprefix("tables/"),
        "job": finished(server.api, post(server.api, "jobs/count", n=2_000_000))["id"],
        "sitting": post(server.api, "practice", drill="running")["record"]["id"],
    }
    lines = ["[parameters]", *(f'"path.{name}" = "{known}"' for name, known in ids.items())]
    (tmp_path / "schemathesis.toml").write_text("\n".join(lines))
    only_these = ["--include-path-regex", r"\{", "--exclude-method", "DELETE"]
    check_with_schemathesis(server.address, tmp_path, *only_these, "--max-examples", "100")


def test_schemathesis_finds_no_server_error(server, tmp_path):  # noqa: F811
    check_with_schemathesis(server.address, tmp_path, "--max-examples", "30")
