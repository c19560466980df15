"""In real Chromium. Any error in the page's scripts fails a test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.page.steps import remember

expect.set_options(timeout=90_000)

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as driver:
        if not (path or shutil.which(driver.chromium.executable_path)):
            pytest.skip("Chromium is not installed; `playwright install chromium` fetches it")
        yield driver.chromium.launch(executable_path=path)


def opened(browser, server, screen):
    errors = []

    def note(message):
        is_a_refusal = message.text.startswith("Failed to load resource")  # the page shows those itself
        if message.type == "error" and not is_a_refusal:
            errors.append(message.text)

    with browser.new_context(base_url=server.address, reduced_motion="reduce", **screen) as context:
        context.set_default_timeout(90_000)
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        for game in ("blackjack", "lasvegas"):
            remember(context, game, speed=5)
        yield context.new_page()
    assert errors == []


@pytest.fixture
def page(browser, server):
    yield from opened(browser, server, DESKTOP)


@pytest.fixture
def phone(browser, server):
    yield from opened(browser, server, PHONE)
