"""In real Chromium. Any error in the console fails a test."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import DATA

expect.set_options(timeout=90_000)
SPLITS = 152  # a seed whose first hand should be split


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as driver:
        if not (path or shutil.which(driver.chromium.executable_path)):
            pytest.skip("Chromium is not installed; `playwright install chromium` fetches it")
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    page, errors = browser.new_page(base_url=server, viewport={"width": 1280, "height": 860}), []
    page.set_default_timeout(90_000)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.add_init_script("localStorage.speed = 5")
    yield page
    assert errors == [] and page.locator("#alert").inner_text() == ""
    page.close()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def new_game(page, view, seed, players):
    page.goto(f"#/{view}")
    expect(page.locator(".felt")).to_be_visible()
    button(page, "New game").click()
    page.get_by_role("combobox", name="Seats").select_option(str(len(players)))
    for seat, player in enumerate(players, 1):
        page.get_by_role("combobox", name=f"Seat {seat}").select_option(player)
    page.get_by_label("Seed").fill(str(seed))
    button(page, "Start").click()
    expect(page.locator("dialog")).to_be_hidden()


def press(page, key):
    entries = page.locator(".log .entry").count()
    page.keyboard.press(key)
    expect(page.locator(".log .entry")).to_have_count(entries + 1)


def test_a_split_stepping_back_and_a_review(page):
    new_game(page, "blackjack", SPLITS, ["human"])
    button(page, "deal").dblclick()
    expect(page.locator(".values")).to_contain_text("split ★")
    press(page, "p")
    expect(page.locator(".seat .hand")).to_have_count(2)
    while not button(page, "deal").count():
        press(page, "s")
    expect(page.locator(".card.down")).to_have_count(0)
    bank = page.locator(".plate").inner_text()
    page.reload()
    expect(page.locator(".plate")).to_have_text(bank, use_inner_text=True)

    entry = page.locator(".log .entry").nth(2)
    entry.click()
    expect(entry).to_have_attribute("aria-current", "step")  # hovering alone shows its cards, before keys are heard
    expect(page.locator(".card.down")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".seat .hand")).to_have_count(1)
    button(page, "stand").click()
    expect(button(page, "↳ or split")).to_be_visible()

    button(page, "Review").click()
    expect(page.get_by_label("Decisions")).to_contain_text("split was better")
    button(page, "Retry").click()
    expect(page.locator(".values")).to_be_hidden()
    button(page, "split").click()
    expect(page.locator(".banner")).to_contain_text("That is the best move")


def test_a_whole_game_of_las_vegas_saved_and_opened(page):
    new_game(page, "lasvegas", 1, ["human", "network"])
    page.get_by_label("What the network thinks").check()
    expect(page.locator(".values")).to_contain_text("%")
    over, mine = page.get_by_text("See the review"), page.locator(".face:enabled")
    while not over.count():
        entries = page.locator(".log .entry").count()
        mine.first.click()
        expect(page.locator(".log .entry")).not_to_have_count(entries)
        expect(over.or_(mine.first)).to_be_visible()
    expect(page.locator(".players")).to_contain_text("wins")
    final = page.locator(".players").inner_text()
    with page.expect_download() as saving:
        button(page, "Save").click()
    button(page, "To the start").click()
    expect(page.locator(".motto")).to_contain_text("Round 1")
    page.locator("input[accept='.json']").set_input_files(saving.value.path())
    expect(page.locator(".players")).to_have_text(final, use_inner_text=True)
    button(page, "Review").click()
    expect(page.get_by_label("Decisions")).to_contain_text("was better")


def test_editing_and_pasting_a_chart(page):
    page.goto("#/strategy")
    expect(page.locator(".figures")).to_contain_text("0.527%")
    page.get_by_label(re.compile("^hard 20 against 6")).click()
    expect(page.locator(".data")).to_contain_text("hard 20")
    expect(page.locator(".code.differs")).to_have_count(1)
    page.get_by_label("Paste it").fill((DATA / "reference/charts/1d_h17_nodas.csv").read_text().replace(",", "\t"))
    button(page, "Grade it").click()
    expect(page.get_by_text("separated by tabs")).to_be_visible()


def test_a_training_run(page):
    page.goto("#/training")
    page.get_by_role("combobox", name="Method").select_option("sarsa")
    page.get_by_text("The method's settings").click()
    page.locator("[name=bonus]").fill("10")
    page.get_by_label("Seconds").fill("4")
    button(page, "Start training").click()
    expect(page.locator(".plot")).to_be_visible()
    button(page, "Stop").click()
    button(page, "Resume").click()
    expect(page.locator(".figures")).to_contain_text("done")
    assert page.locator(".chart .code").count() >= 340 and page.locator(".code.differs").count() < 60
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download").click()
    assert b'\\"bonus\\": 10' in saving.value.path().read_bytes()
    button(page, "Seat it at a table").click()
    expect(page.locator(".seats")).to_contain_text("trained-")
