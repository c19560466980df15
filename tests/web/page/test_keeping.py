"""No work is lost."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.web.page.steps import alert, button, figure, menu, new_game, press, quick_count, sit_at, visit
from tests.web.serving import Server, finished, play, post, start

MARKUP = '<img src=x onerror="throw 1"> & co'


def test_a_second_tab_and_a_new_game_leave_the_first_alone(page, api):
    sit_at(page, api)
    press(page, "n")
    other = page.context.new_page()
    other.goto(page.url)
    new_game(other, 2, ["human"])
    press(other, "n")
    press(page, "s")
    first = page.locator(".felt").inner_text()
    other.go_back()
    expect(other.locator(".felt")).to_have_text(first, use_inner_text=True)

    press(other, "n")
    page.keyboard.press("End")  # it catches up with the other tab
    expect(page.locator(".felt")).to_have_text(other.locator(".felt").inner_text(), use_inner_text=True)


@pytest.mark.verify
def test_a_restart_loses_nothing(page, tmp_path):
    with Server(tmp_path) as server:
        job = finished(server.api, post(server.api, "jobs/train", game="hitstick", method="value-iteration"))
        table = start(server.api, game="hitstick", players=["human", job["player"]])
        play(server.api, table, 1)
        page.goto(f"{server.address}#/blackjack")
        button(page, "Stand").wait_for()
        before = page.locator(".felt").inner_text()
        server.process.terminate()
        server.process.wait()
        button(page, "Stand").click()
        expect(page.locator(".banner")).to_contain_text("The server does not answer")
        expect(button(page, "Play")).to_be_visible()

        server.start()
        page.reload()
        expect(page.locator(".felt")).to_have_text(before, use_inner_text=True)
        expect(page.locator(".notice")).to_have_count(0)
        visit(page, "Training")
        expect(figure(page, "Exact regret a round")).to_have_text("0.0000%")


def test_the_library_names_opens_and_asks_before_it_deletes(page, api):
    table = sit_at(page, api, 2)
    visit(page, "Library")
    newest = page.get_by_label("Games").get_by_role("listitem").first
    button(newest, "Name").click()
    page.get_by_label("Its name").fill(MARKUP)
    page.keyboard.press("Enter")
    newest.get_by_text(MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)

    visit(page, "Library")
    for choice, status in (("Keep it", 200), ("Delete it", 404)):
        button(newest.filter(has_text=MARKUP), "Delete").click()
        button(page, choice).click()
        expect(page.get_by_text(MARKUP)).to_have_count(1 if status == 200 else 0)
        assert api.get(table).status_code == status


def test_a_missing_player_is_named(page, api):
    saved = api.get(f"{sit_at(page, api, players=['human', 'basic'])}/saved").json()
    saved["table"]["players"][1] = MARKUP
    file = {"name": "game.json", "mimeType": "application/json", "buffer": json.dumps(saved).encode()}
    page.get_by_label("Open").set_input_files(file)
    expect(page.locator(".notice")).to_contain_text(f"cannot seat the player {MARKUP!r}")


@pytest.mark.verify
def test_strategy_and_counting_stay_as_they_were_left(page):
    quick_count(page)
    page.get_by_label("Bankroll").fill("777")
    expect(page.get_by_label("All the figures")).to_contain_text("Risk of ruin of 777")
    ruin = figure(page, "Risk of ruin").inner_text()
    page.get_by_label("Table limits").fill("10 150")
    expect(page.get_by_label("Table limits")).to_have_accessible_description(re.compile("Cannot read"))
    expect(page.get_by_text("not for those in the form")).to_be_visible()
    expect(figure(page, "Risk of ruin")).to_have_text(ruin)
    page.get_by_label("Table limits").fill("10-150")
    expect(alert(page)).to_have_count(0)

    visit(page, "Strategy")
    menu(page, "Named game").select_option("FREEBET")
    expect(page.get_by_text("The free hand of a split")).to_be_visible()
    button(page, re.compile("^hard 20 against 6")).click()
    expect(page.locator(".data")).to_contain_text("hard 20")
    for come_back in (lambda: None, page.reload):
        come_back()
        visit(page, "Counting")
        expect(figure(page, "Risk of ruin")).to_have_text(ruin)
        visit(page, "Strategy")
        expect(page.locator(".code.differs")).to_have_count(1)
        expect(page.get_by_label("Rules", exact=True)).to_have_value("freebet")
