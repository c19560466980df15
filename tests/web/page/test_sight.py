"""What matters is in sight: on a phone, on paper, and to a screen reader."""

import re
from itertools import islice

import pytest
from playwright.sync_api import expect

from tests.support import ROOT, first_are_quick
from tests.web.page.steps import button, figure, menu, quick_count, sit_at, visit
from tests.web.serving import finished, post

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS_FAULTS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const serious = violations.filter((one) => ["serious", "critical"].includes(one.impact));
    return serious.map((one) => `${one.id}: ${one.nodes[0].html}`);
}"""
# A chart's ten columns cannot each be as wide, so its cells need only be as high.
SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, select, summary, input")]
    .map((one) => (one.matches("[type=checkbox], [type=file]") ? one.closest("label") : one))
    .filter((one) => one.checkVisibility())
    .filter((one) => one.offsetHeight < 44 || (one.offsetWidth < 44 && !one.matches(".code")))
    .map((one) => one.outerHTML)"""


def views(page, api):
    """It stops at each, once that has settled."""
    sit_at(page, api, 12, game="freebet")
    expect(page.locator(".left")).to_be_visible()
    yield "blackjack"
    button(page, "Review").click()
    expect(page.locator(".decisions")).to_be_visible()
    yield "review"
    button(page, "New game").click()
    page.get_by_text("Choose rules and cards").click()
    expect(menu(page, "Decks")).to_be_visible()
    yield "new game"
    sit_at(page, api, 45, lambda legal: legal[0], game="lasvegas:neutral=true", players=["human"] * 4)
    yield "las vegas"
    sit_at(page, api, game="three_rolls.py:kit")
    yield "plain"
    visit(page, "Strategy")
    page.get_by_label("Rules", exact=True).fill("hitstick")
    expect(page.get_by_role("heading", level=1)).to_contain_text("INF")
    button(page, re.compile("^hard 20 against 6")).click()
    expect(page.locator(".data")).to_be_visible()
    yield "strategy"
    quick_count(page)
    yield "counting"
    job = finished(api, post(api, "jobs/train?reuse=true", game="hitstick", method="value-iteration"))
    page.goto(f"#/training/{job['id']}")
    expect(figure(page, "Exact regret a round")).to_have_text("0.0000%")
    yield "training"
    sitting = post(api, "practice", drill="shoe", others=2, seed=1)["record"]["id"]
    post(api, f"practice/{sitting}/answers", number=0, answer="150")
    page.goto(f"#/practice/{sitting}")
    expect(page.locator(".tray")).to_be_visible()
    yield "a whole shoe"
    visit(page, "Practice")
    menu(page, "Drill").select_option("shoe")
    expect(page.get_by_label("Sittings")).to_be_visible()
    yield "practice"
    visit(page, "Library")
    expect(page.get_by_label("Games")).to_be_visible()
    yield "library"


@pytest.mark.skipif(not AXE.exists(), reason="`make check` installs axe-core")
@pytest.mark.parametrize("case", first_are_quick(1, [("phone", 3), ("phone", None), ("page", None)]), ids=str)
def test_every_view_is_accessible_and_fits(case, request, api):
    screen, most = case
    page = request.getfixturevalue(screen)
    page.add_init_script(path=AXE)
    for view in islice(views(page, api), most):
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.evaluate(SERIOUS_FAULTS) == [], view
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], view
        if screen == "phone":
            assert page.evaluate(SMALL_TARGETS) == [], view


def test_a_phone_shows_what_must_be_acted_on(phone, api):
    def in_view(*selectors):
        for selector in selectors:
            for element in phone.locator(selector).all():
                expect(element).to_be_in_viewport(ratio=0.99)

    sit_at(phone, api, 1, players=["basic"] * 6 + ["human"])
    expect(phone.locator(".banner")).to_contain_text("Your move")
    in_view(".dealer", ".seat", ".moves button", ".transport button")
    sit_at(phone, api, 18, lambda legal: legal[0], game="lasvegas", players=["human"] * 5)
    expect(phone.locator(".casino")).to_have_count(6)
    in_view(".casino", ".moves button")

    button(phone, "Review").click()
    button(phone, "Retry").last.click()
    expect(phone.locator(".banner")).to_contain_text("Puzzle 1")
    in_view(".banner", ".casino", ".moves button")


def test_no_column_of_the_mistakes_is_cut(page):
    page.goto("#/strategy")
    button(page, re.compile("^hard 20 against 6")).click()
    assert page.get_by_label("Costliest mistakes").evaluate("table => table.scrollWidth <= table.clientWidth")


def test_the_card_and_a_chart_each_print_on_one_page(page):
    def pages(paper):
        return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))

    quick_count(page)
    expect(page.get_by_text("running count starts at -4")).to_be_visible()
    assert pages("A4") == pages("Letter") == 1
    with page.expect_download() as saving:
        button(page, "Download the card").click()
    assert saving.value.path().read_bytes().startswith(b"%PDF")

    visit(page, "Strategy")
    expect(page.locator(".chart")).to_be_visible()
    assert pages("A4") == pages("Letter") == 1
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("color", "rgb(0, 0, 0)")
