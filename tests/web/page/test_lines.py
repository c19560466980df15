"""A game has a main line, which no side line or puzzle disturbs."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.page.steps import ENABLED, button, figure, new_game, press, sit_at

SPLITS = 152  # a seed whose first hand should be split


def test_a_split_a_side_line_and_the_way_back(page):
    page.goto("#/blackjack")
    expect(page.locator(".felt")).to_be_visible()
    new_game(page, SPLITS, ["human"])
    button(page, "Deal").dblclick()
    expect(page.locator(".values")).to_contain_text("split ★")
    press(page, "p")
    expect(page.locator(".seat .hand")).to_have_count(2)
    while not button(page, "Deal").count():
        press(page, "s")
    expect(page.locator(".card.down")).to_have_count(0)
    at_the_end = page.locator(".felt").inner_text()

    for way_back in ("Escape", "End", "To the end of the game", "Back to the game"):
        page.locator(".log .entry").nth(1).click()
        button(page, "Stand").click()
        expect(page.locator(".banner")).to_contain_text("Side line")
        expect(page.locator(".log .side")).to_contain_text("in the game: split")
        if " " in way_back:
            button(page, way_back).click()
        else:
            page.keyboard.press(way_back)
        expect(page.locator(".felt")).to_have_text(at_the_end, use_inner_text=True)
        expect(page.locator(".banner")).not_to_contain_text("Side line")

    page.reload()
    expect(page.locator(".felt")).to_have_text(at_the_end, use_inner_text=True)
    address = page.url
    with page.expect_download() as saving:
        button(page, "Save").click()
    page.get_by_label("Open").set_input_files(saving.value.path())
    expect(page).not_to_have_url(address)
    expect(page.locator(".felt")).to_have_text(at_the_end, use_inner_text=True)

    button(page, "↳ side line: stand").click()
    button(page, "Keep this line as the game").click()
    expect(button(page, "↳ side line: split")).to_be_visible()


def test_any_move_can_be_tried_for_a_bot(page, api):
    table = sit_at(page, api, 3, lambda legal: None, players=["basic"], seed=SPLITS)
    page.keyboard.press("Home")
    expect(page.locator(".card")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    button(page, "Hit").click()
    expect(page.locator(".banner")).to_contain_text("Side line")
    assert api.get(table).json()["steps"][-1]["move"] == "hit" and api.get(table).json()["main"] == 3


def test_the_mistakes_are_a_run_of_puzzles(page, api):
    table = sit_at(page, api, 24, game="6D H17 DAS LS")
    decisions = api.get(f"{table}/nodes/24/review").json()["decisions"]
    mistakes = [one for one in decisions if one["grade"] not in ("best", "good")]
    button(page, "Review").click()
    expect(button(page, "Retry")).to_have_count(len(mistakes))
    review = page.locator(".review").inner_text()
    assert len(mistakes) > 2 and f"in round {mistakes[1]['round']}" in review

    button(page, re.compile("Learn from your mistakes")).click()
    banner = page.locator(".banner")
    for number, mistake in enumerate(mistakes, 1):
        expect(banner).to_contain_text(f"Puzzle {number} of {len(mistakes)}, round {mistake['round']}")
        expect(page.locator(".values, .hinted, .decisions, .log")).to_have_count(0)
        if number == 1:
            button(page, mistake["move"].title()).click()
            expect(banner).to_contain_text("there is a better move")
        button(page, mistake["best"].title()).click()
        expect(banner).to_contain_text("✓ The best move")
        page.keyboard.press("ArrowRight")
    expect(banner).to_contain_text(f"You solved {len(mistakes) - 1} of {len(mistakes)}")
    button(page, "Back to the game").click()

    button(page, "Retry").nth(1).click()
    button(page, "Show the answer").click()
    page.get_by_role("button", name="Play it out").press("Enter")
    expect(banner).to_contain_text("Side line")
    expect(page.locator(".review")).to_have_text(review, use_inner_text=True)


@pytest.mark.verify
def test_a_whole_game_of_las_vegas_shows_each_payout(page, api):
    sit_at(page, api, game="lasvegas", players=["human", "network"])
    page.get_by_role("checkbox", name="Hints").check()
    expect(page.locator(".values")).to_contain_text("%")
    payouts = 0
    choice = page.locator(".moves").locator(ENABLED).first
    while choice.inner_text() != "See the review":
        if "Next round" in choice.inner_text():
            payouts += 1
            expect(page.get_by_text(f"Round {payouts} · what was paid")).to_be_in_viewport()
            page.keyboard.press("n")
            expect(button(page, "Next round")).to_have_count(0)
        else:
            entries = page.locator(".log .entry").count()
            choice.press("Enter")
            expect(page.locator(".log .entry")).not_to_have_count(entries)
    assert payouts == 3
    expect(page.locator(".banner")).to_contain_text(re.compile(r"Seat \d wins with \$"))
    expect(page.get_by_label("Payouts by round").locator("tbody tr")).to_have_count(4)
    button(page, "See the review").click()
    expect(figure(page, "End")).to_have_text(re.compile("^(0|100)%$"))
    expect(page.get_by_label("Decisions")).to_contain_text("Better by")
