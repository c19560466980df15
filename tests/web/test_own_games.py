"""A user's game, given to `serve`."""

import json

import pytest

from tests.support import write_files
from tests.web.serving import in_process, play, post, refusal, start, upload

SECRET_COINS = '''
from typing import NamedTuple
import oddsmith
from oddsmith.core.rng import below

class Coins(NamedTuple):
    """Each seat sees its own coin, and passes or calls. The higher coin wins."""
    unused: int = 0

    def start(self, state):
        state["coins"], state["moves"] = 0, 0

    def mover(self, state):
        if not state["coins"][1]:
            return oddsmith.CHANCE
        return oddsmith.NOBODY if state["moves"] == 2 else 1 - state["moves"]

    def legal(self, state):
        return 0b11

    def apply(self, state, action):
        state["moves"] += 1

    def outcomes(self, state):
        return [(71, 0.5), (72, 0.5)]

    def resolve(self, state, coin):
        state["coins"][1 if state["coins"][0] else 0] = coin

    def payoff(self, state, seat):
        return (1 + int(state["coins"][seat] - state["coins"][1 - seat])) / 2

    def redraw(self, state, rng):
        state["coins"][state["moves"] % 2] = 71 + below(rng, 2)

    def observe(self, state):
        return "<b>coin</b>", int(state["coins"][1 - state["moves"] % 2])

    def table_index(self, state):
        return int(state["coins"][1 - state["moves"] % 2]) - 71 + 2 * int(state["moves"] % 2)

game = oddsmith.Game(
    name="coins", engine=Coins(), state=[("coins", "i8", 2), ("moves", "i8")], actions=("pass", "call"),
    seats=2, contest=True, table_size=4,
)
'''


def test_its_hints_and_review_are_exact(api):
    (own,) = api.get("catalogue").json()["own_games"]
    table = start(api, game=own["game"])
    assert api.get(table).json()["kind"] == "plain" and api.get(table).json()["exact"]
    face = int(api.get(table).json()["steps"][0]["lines"][0].rstrip(".").split()[-1])
    values = api.get(f"{table}/nodes/0/analysis").json()["values"]
    assert values == pytest.approx({"keep": face, "roll": (4 + 5 + 6 + 3 * 3.5) / 6})

    end = play(api, table, 3, lambda legal: "keep")[-1]
    review = api.get(f"{table}/nodes/1/review").json()
    assert end["plain"]["payoffs"] == [face] == [review["result"]] and review["expected"] == pytest.approx(14 / 3)


def test_no_response_depends_on_what_only_a_bot_sees(tmp_path):
    write_files(tmp_path, {"coins.py": SECRET_COINS})
    answers, results = {}, {}
    with in_process(tmp_path, f"{tmp_path}/coins.py:game") as api:
        for seed in range(10):
            table = start(api, game="coins.py:game", players=["human", "mcts:simulations=20"], seed=seed)
            before = api.get(f"{table}/nodes/0").text + api.get(f"{table}/nodes/0/analysis").text
            ours = post(api, f"{table}/moves", node=0)
            own_coin = ours["plain"]["position"]
            texts = before + api.get(f"{table}/nodes/1/analysis").text + api.get(f"{table}/nodes/1/review?seat=1").text
            assert answers.setdefault(own_coin, texts) == texts and ours["search"] == []
            results.setdefault(own_coin, set()).add(
                post(api, f"{table}/moves", node=1, move="call")["plain"]["payoffs"][0]
            )
        saved = api.get(f"{table}/saved").json()
    assert any(len(payoffs) > 1 for payoffs in results.values())

    with in_process(tmp_path) as api:
        assert "Give that to `oddsmith serve`" in api.get(table).json()["detail"]
        assert "Give that to" in refusal(api, "tables/saved", **upload(json.dumps(saved)))["detail"]
        assert len(api.get("library").json()["games"]) == 10


def test_a_game_that_fails_is_named_with_its_line(tmp_path):
    write_files(tmp_path, {"coins.py": SECRET_COINS.replace("below(rng, 2)", "1 // 0")})
    with in_process(tmp_path, f"{tmp_path}/coins.py:game") as api:
        refused = refusal(api, "tables", game="coins.py:game", players=["human", "mcts"])
        assert "coins.py, line 34" in refused["detail"] and "ZeroDivisionError" in refused["detail"]
