import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import oddsmith
from oddsmith.blackjack.shorthand import MEANINGS, field_of, parse_rules
from tests.support import DATA, ROOT, cli, random_variant
from tests.web.serving import in_process, play, post, refusal, start, timidly, upload

TIE_IN_MONEY = 99  # a seed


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


@pytest.mark.parametrize("name", ["blackjack-1", "lasvegas-1", "blackjack-1-with-side-lines"])
def test_a_game_of_format_1_opens_with_the_same_deals(name, api):
    sample = json.loads((DATA / "formats" / f"game-{name}.json").read_text())
    steps = api.post("tables/saved", json=upload(json.dumps(sample["file"]))).json()["steps"]
    assert [line for step in steps for line in step["lines"]] == sample["log"]


def test_a_review_adds_up(api):
    table = start(api, game="6D H17 DAS LS")
    views = play(api, table, 40, timidly)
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
    assert api.get("catalogue", headers={"origin": server.address.rstrip("/")}).status_code == 200


def test_limits(tmp_path):
    with in_process(tmp_path) as client:
        assert client.post("strategy", content=b" " * 5_000_000).status_code == 413
        jobs = [client.post("jobs/train", json={"game": "hitstick"}) for _ in range(3)]
        assert [job.status_code for job in jobs] == [200, 200, 429] and "Stop one in the Library" in jobs[2].text
        assert len(client.get("library").json()["runs"]) == 2


def test_a_port_in_use_gives_one_line(server):
    done = cli("serve", "--port", server.port)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and "in use" in done.stderr


def test_the_main_line_is_kept_apart_from_side_lines(api):
    table = start(api, players=["basic"])
    play(api, table, 10)
    side = post(api, f"{table}/moves", node=1, move="hit")["step"]["number"]  # for the bot
    marks = api.get(table).json()
    assert (side, marks["main"], marks["at"]) == (11, 10, 11)

    api.patch(table, json={"at": 4})
    saved = api.get(f"{table}/saved").json()
    opened = post(api, "tables/saved", **upload(json.dumps(saved)))
    assert (opened["main"], opened["at"]) == (10, 4)
    del saved["main"], saved["at"], saved["title"]  # as version 0.2.0 saved it
    opened = post(api, "tables/saved", **upload(json.dumps(saved)))
    assert (opened["main"], opened["at"]) == (10, 10)

    api.patch(table, json={"main": side})
    onward = post(api, f"{table}/moves", node=side)["step"]["number"]
    assert api.get(table).json()["main"] == onward
    assert api.patch(table, json={"main": 99}).status_code == 404


def test_a_counter_bets_its_own_money_and_its_game_opens_again(api):
    ramp = "counter:ramp=0:10,1:150,2:200"
    table = start(api, game="2D", players=[ramp, "basic"])
    views = play(api, table, 150)
    assert {tuple(view["blackjack"]["bets"]) for view in views[1:]} == {(10, 1), (150, 1), (200, 1)}
    opened = post(api, "tables/saved", **upload(api.get(f"{table}/saved").text))
    assert api.get(f"tables/{opened['id']}/nodes/150").json() == views[-1]


def test_a_counter_gets_no_cards_while_it_sits_out(api):
    """Until it sits down, the others are dealt just what they would be without it."""
    table = start(api, game="2D", players=["counter:wong=1", "basic", "timid"], seed=3)
    views = play(api, table, 120)[1:]
    watching = [view for view in views if not view["blackjack"]["bets"][0]]
    assert 0 < len(watching) < len(views)
    assert all(view["blackjack"]["hands"][0] == [] and view["mover"] != 0 for view in watching)

    first_bet = next(at for at, view in enumerate(views) if view["blackjack"]["bets"][0])
    without = play(api, start(api, game="2D", players=["basic", "timid"], seed=3), first_bet)[1:]
    assert first_bet > 3
    for ours, theirs in zip(views, without, strict=False):
        assert ours["blackjack"]["banks"][1:] == theirs["blackjack"]["banks"]
        assert ours["blackjack"]["dealer"]["cards"] == theirs["blackjack"]["dealer"]["cards"]
    review = api.get(f"{table}/nodes/120/review").json()
    assert all(views[decision["node"] - 1]["blackjack"]["bets"][0] for decision in review["decisions"])


def test_a_player_that_the_server_lacks_is_named(api):
    saved = api.get(f"{start(api, players=['basic'])}/saved").json()
    saved["table"]["players"] = ["gone.py:Gone"]
    opened = post(api, "tables/saved", **upload(json.dumps(saved)))
    assert opened["people"] == [True] and "gone.py:Gone" in opened["notes"][0]


@pytest.mark.parametrize("player", ["human:", "human:x=1", "Human:x", "mcts:rollout=human"])
def test_no_player_waits_at_the_servers_keyboard(player, api):
    assert refusal(api, "tables", players=["basic", player])["field"] == "players 1"


def test_las_vegas_is_reviewed_in_true_chances(api):
    for seed in range(3):
        table = start(api, game="lasvegas", players=["random", "greedy", "greedy"], seed=seed)
        views = play(api, table, 300)
        decisions = api.get(f"{table}/nodes/{len(views) - 1}/review").json()["decisions"]
        assert all(0 <= value <= 1 for decision in decisions for value in decision["values"].values())
        end = views[-1]["lasvegas"]
        assert [sum(seats) for seats in zip(*end["takings"], strict=True)] == end["cash"]


def test_a_win_on_notes_is_explained(api):
    table = start(api, game="lasvegas", players=["random", "random"], seed=TIE_IN_MONEY)
    end = play(api, table, 300)[-1]["lasvegas"]
    most, fewest = sorted(end["notes_won"], reverse=True)
    assert end["cash"][0] == end["cash"][1] and f"wins on notes, {most} to {fewest}," in end["outcome"]


@pytest.mark.parametrize(
    "path, request_, field, words",
    [
        ("tables", {"players": ["human"], "seed": 2**60}, "seed", "The seed must be below 9,007,199,254,740,992."),
        ("strategy", {"files": [{"content": "A" * 2_700_000}]}, "files", "over the limit of 2 MB"),
        ("jobs/train", {"seconds": "soon"}, "seconds", "must be a number"),
        ("jobs/count", {"n": 10**10}, "n", "rounds must be 1,000,000,000 or less"),
        ("jobs/train", {"game": "lasvegas", "method": "sarsa"}, "method", "Choose self-play or dqn."),
        ("practice", {"drill": "true", "ramp": "0:10,1:1000000"}, "ramp", "bets 10 to 1000000"),
        ("rules", {"game": "6D spanish deck"}, "game", "Choose the deck spanish"),
        ("strategy", {"files": [upload("H,S,H,S,H,S,H,S,H,S\n" * 30)]}, None, "among the options, like columns="),
    ],
)
def test_a_refusal_is_in_the_pages_words(path, request_, field, words, api):
    refused = refusal(api, path, **request_)
    assert words in refused["detail"] and refused.get("field") == field
    assert not re.search(r"FILE:| --\w|Input should|e\+0|mcts", refused["detail"])


@pytest.mark.parametrize("typed", ["5D 80% no-DAS", "4.5/6 h17 RO5", "spanish21 cut 1.5", random_variant(1, "2D")])
def test_a_menu_shows_its_rule_and_changes_no_other(typed, api):
    before = vars(parse_rules(typed))
    for menu in post(api, "rules", game=typed)["menus"][1:]:
        field = field_of(menu["chosen"])
        assert vars(parse_rules(menu["chosen"]))[field] == before[field]
        token = list(MEANINGS[menu["name"]])[1]
        after = vars(parse_rules(post(api, "rules", game=typed, choose=token)["game"]))
        expected = before | {field: vars(parse_rules(token))[field]}
        if field == "decks" and "cut" in typed:  # as many decks are still cut off
            expected["penetration"] = after["penetration"]
        assert after == expected


def test_an_edited_chart_costs_what_grade_says(api):
    edits = {"hard 16": {"T": "S", "11": "S"}, "no such row": {"T": "S"}}
    graded = post(api, "strategy", game="spanish21", edits=edits)
    assert graded["chart"]["hard 16"]["T"] == "S" and graded["deck"] == "spanish"
    assert graded["cost"] == pytest.approx(oddsmith.grade("spanish21", graded["chart"]).chart_regret) != 0
