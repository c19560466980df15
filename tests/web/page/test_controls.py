"""Controls stay put, and stay alive."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.page.steps import ENABLED, button, figure, menu, press, sit_at, start_training, visit

# Notes every place that the buttons have had, at each frame that is drawn.
WATCH_PLACES = """() => {
    window.places = new Set();
    (function look() {
        const boxes = [...document.querySelectorAll(".transport button")].map((one) => one.getBoundingClientRect());
        places.add(JSON.stringify(boxes));
        requestAnimationFrame(look);
    })();
}"""


def test_pause_does_not_move_during_autoplay(page, phone, api):
    for screen, game, players in ((page, "6D", ["random"] * 7), (phone, "lasvegas", ["mcts:simulations=9"] * 5)):
        sit_at(screen, api, game=game, players=players)
        screen.evaluate(WATCH_PLACES)
        screen.get_by_role("checkbox", name="Hints").evaluate("box => box.checked || box.click()")
        expect(screen.locator(".log .entry").nth(20)).to_be_attached()
        expect(button(screen, "Pause")).to_be_in_viewport(ratio=1)
        screen.keyboard.press(" ")
        expect(button(screen, "Play")).to_be_visible()
        assert screen.evaluate("places.size") == 1


def test_the_keys_outlast_any_click(page, api):
    table = sit_at(page, api, 1)
    button(page, "Hit").click()
    expect(page.locator(".log .entry")).to_have_count(3)
    page.keyboard.press(" ")
    expect(button(page, "Play")).to_be_visible()
    assert len(api.get(table).json()["steps"]) == 3

    for control in (page.get_by_role("checkbox", name="Hints"), page.get_by_label("Speed")):
        control.click()
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".log .entry").nth(1)).to_have_attribute("aria-current", "step")
        control.click()
        page.keyboard.press("End")
        expect(page.locator(".log .entry").nth(2)).to_have_attribute("aria-current", "step")


def tab_to(page, control):
    for _ in range(60):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {control}")


def test_the_keyboard_alone_will_do(page, api):
    sit_at(page, api)
    tab_to(page, button(page, "Deal"))
    press(page, " ")
    page.keyboard.press("Tab")  # Deal has gone, and the focus has stayed close by
    expect(button(page, "Stand")).to_be_focused()
    press(page, "Enter")

    tab_to(page, page.get_by_role("link", name="Strategy"))
    page.keyboard.press("Enter")
    tab_to(page, button(page, re.compile("^hard 5 against 2")))
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".data")).to_contain_text("hard 6 against 3")
    expect(button(page, re.compile("^hard 6 against 3"))).to_be_focused()


@pytest.mark.verify
def test_a_slow_click_on_stop_is_not_lost_and_the_run_goes_on(page):
    page.goto("#/training")
    menu(page, "Method").select_option("sarsa")
    page.get_by_text("The method's settings").click()
    page.locator("[name=bonus]").fill("10")
    start_training(page, 600)
    expect(page.get_by_text(re.compile("Its settings.*bonus 10"))).to_be_in_viewport()
    expect(page.locator(".plot")).to_be_visible()
    rounds = figure(page, "Rounds")
    button(page, "Stop").hover()
    page.mouse.down()
    expect(rounds).not_to_have_text(rounds.inner_text())  # the view has been drawn again meanwhile
    page.mouse.up()
    expect(figure(page, "Status")).to_have_text("stopped")

    button(page, "Resume").press("Enter")
    expect(figure(page, "Status")).to_have_text("running")
    visit(page, "Library")
    button(page.get_by_label("Runs"), "Stop").first.click()
    page.get_by_label("Runs").get_by_role("link", name=re.compile("^sarsa.*stopped")).first.click()
    expect(page.locator(".chart .code").first).to_be_visible()
    assert page.locator(".chart .code").count() >= 200 and page.locator(".code.differs").count() < 60
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download").click()
    assert b'\\"bonus\\": 10' in saving.value.path().read_bytes()
    button(page, "Seat it at a table").click()
    expect(page.locator(".seats")).to_contain_text("trained-")


def test_the_menus_offer_only_what_will_work(page, api):
    sit_at(page, api, game="lasvegas", players=["human", "greedy"])
    button(page, "New game").click()
    expect(page.get_by_label("Settings of seat 1")).to_have_count(0)
    groups = menu(page, "Seat 2").locator("optgroup")
    assert [group.get_attribute("label")[:7] for group in groups.all()[:4]] == [f"Level {n}" for n in (4, 3, 2, 1)]
    menu(page, "Seat 2").select_option("mcts")
    page.get_by_label("Settings of seat 2").fill("simulations=lots")
    button(page, "Start").click()
    expect(menu(page, "Seat 2")).to_have_accessible_description(re.compile("simulations"))
    page.keyboard.press("Escape")

    visit(page, "Training")
    menu(page, "Game").select_option("lasvegas")
    expect(menu(page, "Method").locator("option")).to_have_text(["self-play", "dqn"])


def test_a_users_game_has_a_table_with_exact_hints(page, api):
    sit_at(page, api, game="three_rolls.py:kit")
    button(page, "New game").click()
    address = page.url
    button(page, "Start").click()
    expect(page).not_to_have_url(address)
    expect(page.get_by_text("Exact mean payoffs")).to_be_visible()
    expect(page.locator(".values")).to_contain_text("+4.250")
    page.locator(".moves").locator(ENABLED).first.click()
    expect(page.locator(".players")).to_contain_text("Payoff")
