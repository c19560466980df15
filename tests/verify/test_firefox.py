"""The web app's main paths in Firefox. Playwright cannot drive the usual build of it, so Mozilla's Marionette does."""

import shutil
import subprocess
import time

import pytest

from tests.support import free_port
from tests.web.conftest import server  # noqa: F401
from tests.web.serving import play, start, timidly

pytestmark = pytest.mark.verify

NOTE_ERRORS = "window.errors = []; addEventListener('error', (event) => window.errors.push(event.message))"
FIND = """
const [selector, words] = arguments;
const found = [...document.querySelectorAll(selector)].filter((one) => !one.hasAttribute("aria-disabled"));
return found.find((one) => one.textContent.includes(words));
"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, words=""):
        for _ in range(900):
            if found := self.driver.execute_script(FIND, [selector, words]):
                return found
            time.sleep(0.1)
        raise AssertionError(f"No {selector} says {words!r} in: {self.find('body').text}")

    def click(self, words, selector="button"):
        self.find(selector, words).click()

    def press(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def fill(self, name, text):
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", [self.find(f"[name={name}]")])
        self.press(text)


@pytest.fixture(scope="module")
def firefox(server, tmp_path_factory):  # noqa: F811
    marionette = pytest.importorskip("marionette_driver.marionette")
    path = shutil.which("firefox") or shutil.which("firefox-esr") or pytest.skip("Firefox is not installed")
    profile, port = tmp_path_factory.mktemp("firefox"), free_port()
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});')
    process = subprocess.Popen([path, "--headless", "--marionette", "--no-remote", "--profile", profile])
    try:
        driver = marionette.Marionette(port=port)
        driver.start_session(timeout=60)
        driver.navigate(f"{server.address}#/library")
        driver.execute_script(NOTE_ERRORS, sandbox=None)
        yield Firefox(driver)
        assert driver.execute_script("return window.errors", sandbox=None) == []
    finally:
        process.terminate()
        process.wait()


def test_a_table_a_side_line_and_a_puzzle(firefox, server):  # noqa: F811
    table = start(server.api)
    play(server.api, table, 1, timidly)
    firefox.driver.execute_script(f"location.hash = '#/blackjack/{table.removeprefix('tables/')}'")
    firefox.click("Hit")
    firefox.find(".entry", "Player hits")
    firefox.press(" ")  # it pauses, and does not hit again
    firefox.find(".toggle", "Play")
    assert len(server.api.get(table).json()["steps"]) == 3

    firefox.click("‹")
    firefox.find("button", "Stand")
    firefox.press("s")
    firefox.find(".banner", "Side line")
    firefox.click("Back to the game")
    firefox.click("Review")
    firefox.click("Learn from your mistakes")
    firefox.click("Show the answer")
    firefox.find(".banner", "The best move is")
    firefox.click("Back to the game")

    firefox.click("Las Vegas", "a")
    firefox.find("h1", "Las Vegas")
    firefox.click("New game")
    firefox.click("Start")
    firefox.click("×", ".moves button")
    firefox.find(".entry", "Seat 2 rolls")


def test_strategy_counting_practice_and_training(firefox):
    firefox.click("Strategy", "a")
    firefox.click("Free Bet", "option")
    firefox.find(".chart", "The free hand of a split")
    firefox.click("S", "button.code")
    firefox.find(".data", "Cost a round")

    firefox.click("Counting", "a")
    firefox.find(".card-page img")
    firefox.fill("bankroll", "777")
    firefox.find(".data", "Risk of ruin of 777")
    firefox.click("Practise it")
    firefox.click("Start")
    firefox.click("150", ".answers button")
    firefox.find(".banner", "this error costs")

    firefox.click("Training", "a")
    firefox.fill("seconds", "1")
    firefox.click("Start training")
    firefox.find(".figures", "Exact regret a round")
    firefox.click("Library", "a")
    firefox.click("Delete", "[aria-label=Runs] button")
    firefox.click("Keep it")
