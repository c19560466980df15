import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from oddsmith.web import tables
from oddsmith.web.server import create_app
from tests.support import DATA, ROOT, cli


def upload(text):
    return {"name": "file", "content": base64.b64encode(text.encode()).decode()}


def start(api, **request):
    answer = api.post("tables", json={"players": ["human"], "seed": 1} | request)
    assert answer.status_code == 200, answer.text
    return f"tables/{answer.json()['id']}"


def play(api, table, moves, move=lambda legal: None):
    views = [api.get(f"{table}/nodes/0").json()]
    while len(views) <= moves and views[-1]["legal"]:
        views.append(api.post(f"{table}/moves", json={"node": len(views) - 1, "move": move(views[-1]["legal"])}).json())
    return views


def test_a_variant_brings_its_deck_and_shows_its_free_bets(api):
    table = start(api, game="spanish21 FREEDOUBLE", seed=3)
    bold = ("deal", "decline", "double", "stand")
    views = play(api, table, 40, lambda legal: next(move for move in bold if move in legal))
    hands = [hand for view in views for hand in view["blackjack"]["hands"][0]]
    assert any(hand["free"] == hand["stake"] for hand in hands)
    assert not any("T" in hand["cards"] for hand in hands)
    assert api.get(f"{table}/saved").json()["table"]["deck"] == "spanish"


def test_no_response_depends_on_the_hole_card(api):
    """Deals that look alike must get the very same answers, whatever lies face down."""
    deck, answers, holes = upload("rank,value,count\n7,7,20\n9,9,20"), {}, {}
    for seed in range(424_240, 424_280):
        table = start(api, game="1D", deck_file=deck, seed=seed)
        dealt, ended = play(api, table, 2, lambda legal: legal[0])[1:]
        parts = ("", "/analysis", "/analysis?by_shoe=true", "/review")
        texts = "".join(api.get(f"{table}/nodes/1{part}").text for part in parts)
        assert dealt["blackjack"]["face_down"] and str(seed) not in texts + api.get(table).text
        shown = str(dealt["step"]["lines"])
        assert answers.setdefault(shown, texts) == texts
        holes.setdefault(shown, set()).add(ended["blackjack"]["dealer"]["cards"][1])
        assert api.get(f"{table}/saved").json()["table"]["seed"] == seed
        api.delete(table)
    assert any(len(turned) > 1 for turned in holes.values())


def test_a_repeated_move_is_played_once(api):
    table = start(api, game="lasvegas", players=["random", "network"])
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: api.post(f"{table}/moves", json={"node": 0}).json(), range(8)))
    again = api.post(f"{table}/moves", json={"node": 0, "move": answers[0]["step"]["move"]}).json()
    assert answers == [again] * 8 and len(api.get(table).json()["steps"]) == 2


@pytest.mark.parametrize(
    "game, players", [("2D ES", ["random", "my_player.py:RuleOfThumb"]), ("lasvegas:neutral=true", ["random"] * 3)]
)
def test_a_saved_game_opens_as_it_was(game, players, api):
    table = start(api, game=game, players=players)
    last = play(api, table, 40)[-1]
    opened = api.post("tables/saved", json=upload(api.get(f"{table}/saved").text)).json()
    assert opened["steps"] == api.get(table).json()["steps"]
    assert api.get(f"tables/{opened['id']}/nodes/40").json() == last


@pytest.mark.parametrize("name", ["blackjack", "lasvegas"])
def test_a_game_of_format_1_opens_with_the_same_deals(name, api):
    sample = json.loads((DATA / "formats" / f"game-{name}-1.json").read_text())
    steps = api.post("tables/saved", json=upload(json.dumps(sample["file"]))).json()["steps"]
    assert [line for step in steps for line in step["lines"]] == sample["log"]


def test_a_review_adds_up(api):
    table = start(api, game="6D H17 DAS LS")
    views = play(api, table, 40, lambda legal: next(move for move in ("deal", "decline", "stand") if move in legal))
    review = api.get(f"{table}/nodes/40/review").json()
    assert review["result"] == views[-1]["blackjack"]["banks"][0]
    assert review["result"] == pytest.approx(review["expected"] + review["skill"] + review["luck"])
    worst = max(review["decisions"], key=lambda decision: decision["cost"])
    assert worst["grade"] == "blunder" and worst["cost"] == pytest.approx(
        worst["values"][worst["best"]] - worst["values"]["stand"]
    )


CHART = str(DATA / "reference" / "charts" / "6d_h17_das_ls.csv")


@pytest.mark.parametrize(
    "request_",
    [
        {"players": [CHART]},
        {"players": [str(DATA / "formats" / "table-1.safetensors")]},
        {"players": [f"{ROOT}/examples/my_player.py:RuleOfThumb"]},
        {"players": [f"mcts:rollout={CHART}"]},
        {"players": [f"counter:system={DATA}/formats/count-system-1.json"]},
        {"players": ["-"]},
        {"game": f"{ROOT}/examples/pig.py:pig"},
        {"game": f"{ROOT}/pyproject.toml"},
        {"deck": CHART},
    ],
)
def test_no_request_can_name_a_file(request_, api):
    answer = api.post("tables", json={"players": ["human"]} | request_)
    assert answer.status_code == 422 and "names a file" in answer.text


def test_no_request_can_name_a_users_method(api):
    answer = api.post("jobs/train", json={"game": "hitstick", "method": f"{ROOT}/examples/expected_sarsa.py:Any"})
    assert answer.status_code == 422 and "names a file" in answer.text


def test_foreign_hosts_and_origins_are_refused(api, server):
    for headers in ({"host": "other.example"}, {"origin": "http://other.example"}, {"origin": "http://127.0.0.1:1"}):
        assert api.get("catalogue", headers=headers).status_code == 403
    assert api.get("catalogue", headers={"origin": server.rstrip("/")}).status_code == 200


def test_limits(monkeypatch):
    monkeypatch.setattr(tables, "MAX_TABLES", 2)
    with TestClient(create_app(), base_url="http://localhost/api/") as client:
        request = {"game": "lasvegas", "players": ["human"] * 2}
        assert [client.post("tables", json=request).status_code for _ in range(3)] == [200, 200, 429]
        assert client.post("strategy", content=b" " * 5_000_000).status_code == 413
        jobs = [client.post("jobs/train", json={"game": "hitstick"}) for _ in range(3)]
        assert [job.status_code for job in jobs] == [200, 200, 429] and "Stop one" in jobs[2].text


def test_a_port_in_use_gives_one_line(server):
    done = cli("serve", "--port", server.rstrip("/").rpartition(":")[2])
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and "in use" in done.stderr
