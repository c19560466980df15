"""A finished count is asked about any bets, and gives what the library does."""

import re
from xml.etree import ElementTree

import pytest

import oddsmith
from tests.web.serving import finished, post, refusal

GAME = {"game": "2D S17 DAS 75%", "system": "KO", "n": 2_000_000, "seed": 1}


@pytest.fixture(scope="module")
def job(server):
    return "jobs/" + finished(server.api, post(server.api, "jobs/count", **GAME))["id"]


@pytest.fixture(scope="module")
def counted():
    return oddsmith.count(GAME["game"], system="KO", n=GAME["n"], seed=1, indices=22, bets="10-150")


def test_the_figures_are_those_of_ask(api, job, counted):
    questions = [
        ({"bankroll": "$5,000", "bets": "5-100"}, {"bankroll": 5000, "bets": "5-100"}),
        ({"sizing": "kelly", "kelly": "1/2", "wong": "best"}, {"kelly": 0.5, "wong": "best"}),
        ({"sizing": "risk", "risk": "10%", "spread": "8"}, {"max_risk": 0.1, "risk": 0.1, "spread": 8}),
        ({"sizing": "ramp", "ramp": "0:10,2:90", "rounds_per_hour": 60}, {"ramp": "0:10,2:90", "rounds_per_hour": 60}),
    ]
    for typed, options in questions:
        ours = post(api, f"{job}/ask", **typed)
        theirs = oddsmith.ask(counted, **{"bankroll": 10_000} | options)
        for figure in ("win_per_hour", "sd_per_hour", "risk_of_ruin", "bankroll_for_risk"):
            assert ours[figure] == pytest.approx(getattr(theirs, figure))


def test_what_is_assumed_is_said(api, job):
    assert "count of 0" in post(api, f"{job}/ask", sizing="ramp", ramp="10,20,50")["notes"][0]


def test_a_mistyped_field_is_named(api, job):
    for field, typed in {"bets": "150-10", "bankroll": "5", "risk": "200%", "wong": "x", "spread": "0"}.items():
        assert refusal(api, f"{job}/ask", **{field: typed})["field"] == field
    assert "names a file" in refusal(api, f"{job}/ask", sizing="ramp", ramp="ramp.csv")["detail"]


def test_the_card_is_one_page_with_the_tags_and_the_starting_count(api, job):
    words = " ".join(ElementTree.fromstring(post(api, f"{job}/card")["svg"]).itertext())
    assert "running count starts at -4" in words and "Tag +1 +1 +1 +1 +1 +1 0 0 -1 -1" in words
    pdf = api.post(f"{job}/card.pdf", json={}).content
    assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1


def test_the_same_count_is_not_simulated_twice(api, job):
    assert "jobs/" + post(api, "jobs/count?reuse=true", **GAME)["id"] == job
