"""Practice, and the counting that leads to it."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.page.steps import ENABLED, button, figure, menu, quick_count, visit
from tests.web.serving import post


def begin(page, drill):
    """Returns the sitting's route."""
    menu(page, "Drill").select_option(drill)
    button(page, "Start").click()
    expect(page.locator(".prompt")).to_be_visible()
    return "practice/" + page.url.rpartition("/")[2]


def test_flash_cards_price_each_error_and_leave_a_record(page, api):
    other = post(api, "practice", game="4D")["record"]["id"]
    post(api, f"practice/{other}/answers", number=0, answer="stand")
    page.goto("#/practice")
    page.get_by_label("Rules", exact=True).fill("3D")
    sitting = begin(page, "strategy")
    for number in range(1, 21):
        expect(page.locator(".prompt")).to_contain_text(f"{number} of 20")
        expect(button(page, "Stand")).to_be_enabled()
        page.keyboard.press("s")
        expect(figure(page, "Right").first).to_contain_text(f"of {number}")
        last = api.get(sitting).json()["last"]
        if not last["is_right"]:
            expect(page.locator(".banner")).to_contain_text(re.compile(r"this error costs [\w .]+ an hour"))
            page.keyboard.press(" ")
    expect(page.get_by_label("Your errors").get_by_role("row").nth(1)).to_be_visible()
    record = api.get(sitting).json()["record"]
    page.get_by_role("link", name="See your progress").click()
    expect(page.get_by_label("Sittings")).to_contain_text(f"{record['right']} of 20")
    expect(figure(page, "Its errors cost, an hour")).to_have_text(f"{record['cost']:,.2f}")


def test_a_run_of_cards_goes_by_at_the_chosen_speed(page):
    page.clock.install()
    page.goto("#/practice")
    menu(page, "Drill").select_option("running")
    page.get_by_label("Cards in a run").fill("4")
    page.get_by_label("Cards a minute").fill("30")
    begin(page, "running")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    page.keyboard.press(" ")
    count = 0
    for _ in range(4):
        expect(page.get_by_label("The count")).to_have_count(0)
        rank = page.locator(".flash .card b").inner_text()
        count += (rank in "23456") - (rank in ("10", "J", "Q", "K", "A"))
        page.clock.run_for(2000)
    expect(page.get_by_label("The count")).to_be_focused()
    page.keyboard.type(f"{count}\n")
    expect(page.locator(".banner")).to_contain_text("✓ Right")


@pytest.mark.verify
def test_the_bets_change_the_figures_at_once_and_can_be_practised(page):
    quick_count(page)
    simulations = []
    page.on("request", lambda request: "jobs/count" in request.url and simulations.append(request))
    win = figure(page, "Win an hour (95%)")
    before = win.inner_text()
    menu(page, "Size the bets").select_option("ramp")
    page.get_by_label("Your ramp").fill("0:10,1:77")
    expect(page.get_by_label("The ramp")).to_contain_text("77")
    assert win.inner_text() != before and simulations == []

    button(page, "Practise it").click()
    begin(page, "shoe")
    expect(page.locator(".answers").locator(ENABLED)).to_have_text(["10", "77"])
    expect(figure(page, "Start from")).to_have_text("-4")
    button(page, "77").click()
    expect(page.locator(".banner")).to_contain_text("The ramp says 10")
    page.reload()
    expect(figure(page, "Right")).to_have_text("0 of 1")

    visit(page, "Counting")
    expect(page.get_by_label("The ramp")).to_contain_text("77")
    page.get_by_label("Indices to learn").fill("3")
    expect(page.get_by_label("The indices").locator("tbody tr")).to_have_count(3)
