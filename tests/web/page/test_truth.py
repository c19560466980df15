"""The page never shows what is no longer true."""

import re

import pytest
from playwright.sync_api import expect

import oddsmith
from tests.support import DATA
from tests.web.page.steps import ENABLED, alert, button, figure, menu, press, sit_at, start_training
from tests.web.serving import finished, post

CHARTS = DATA / "reference" / "charts"
COST = "Cost against the best chart"


def cost_of(rules, chart):
    return f"{oddsmith.grade(rules, CHARTS / chart).chart_regret:.4%}"


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_grade_is_of_the_chart_and_rules_in_view(page):
    page.goto("#/strategy")
    expect(figure(page, "House edge, best play")).to_have_text("0.527%")
    page.get_by_label("Paste it").fill((CHARTS / "1d_h17_nodas.csv").read_text().replace(",", "\t"))
    expect(page.get_by_text("separated by tabs")).to_be_visible()
    expect(figure(page, COST)).to_have_text(cost_of("6D H17 DAS LS", "1d_h17_nodas.csv"))

    page.get_by_label("Or choose its files").set_input_files(CHARTS / "6d_s17_das_enhc.csv")
    expect(figure(page, COST)).to_have_text(cost_of("6D H17 DAS LS", "6d_s17_das_enhc.csv"))
    expect(page.get_by_role("heading", level=1)).to_contain_text("6d_s17_das_enhc.csv")
    rules = page.get_by_label("Rules", exact=True)
    rules.fill("2D NONSENSE")
    expect(rules).to_have_accessible_description(re.compile("Unknown rule"))
    expect(figure(page, COST)).to_have_text("…")
    expect(page.locator(".chart")).to_have_count(0)
    rules.fill("2D S17")
    expect(figure(page, COST)).to_have_text(cost_of("2D S17", "6d_s17_das_enhc.csv"))

    button(page, "Back to the best").click()
    expect(figure(page, COST)).to_have_text("0.0000%")
    page.route("**/api/strategy", lambda route: route.fulfill(status=500))
    button(page, re.compile("^hard 20 against 6")).click()
    expect(alert(page)).to_contain_text("The server failed")
    expect(figure(page, COST)).to_have_text("…")
    page.unroute("**/api/strategy")
    button(page, "Try again").click()
    expect(page.locator(".data")).to_contain_text("hard 20 against 6")


def test_a_late_answer_is_never_taken_for_a_newer_one(page, api):
    held = []
    page.route("**/nodes/1/analysis*", lambda route: held.append(route))
    sit_at(page, api, 1)
    press(page, "s")
    expect(page.get_by_text("Values appear when there is a choice")).to_be_visible()
    held[0].fulfill(json={"values": {"hit": 1.0}, "shoe": None})
    page.route("**/nodes/3/analysis*", lambda route: route.abort())
    press(page, "n")
    expect(page.get_by_label("Hints").get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator(".values, .hinted")).to_have_count(0)
    page.unroute("**/nodes/3/analysis*")
    expect(page.locator(".values")).to_be_visible()  # it tries again by itself


def test_a_preview_has_its_own_hints_and_no_live_buttons(page, api):
    table = sit_at(page, api, 5)
    values = api.get(f"{table}/nodes/1/analysis").json()["values"]
    page.locator(".log .entry").nth(1).hover()
    expect(page.locator(".banner")).to_contain_text("A preview of round 1")
    expect(page.locator(".values")).to_contain_text(f"{abs(values['stand']):.3f}")
    expect(page.locator(".moves").locator(ENABLED)).to_have_count(0)
    page.keyboard.press("s")
    expect(page.locator(".banner")).not_to_contain_text("preview")
    assert len(api.get(table).json()["steps"]) == 6


def test_the_menus_and_the_deck_follow_what_is_typed_and_chosen(page):
    page.goto("#/strategy")
    page.get_by_text("Choose rules and cards").click()
    rules = page.get_by_label("Rules", exact=True)
    rules.fill("5D 80% no-DAS")
    for name, token in {"Decks": "5D", "Dealt": "80%", "After a split": "NDAS"}.items():
        expect(menu(page, name)).to_have_value(token)
    menu(page, "Decks").select_option("1D")
    menu(page, "After a split").select_option("DAS")
    expect(rules).to_have_value("1D 80% DAS")
    expect(page.locator(".result")).to_contain_text("You may double after a split.")

    heading = page.get_by_role("heading", level=1)
    page.get_by_label("Open a deck file").set_input_files(text_file("poem.csv", "roses are red"))
    expect(alert(page)).to_contain_text("poem.csv")
    expect(menu(page, "Deck")).to_have_value("")
    page.get_by_label("Open a deck file").set_input_files(text_file("mine.csv", "rank,value,count\n7,7,20\n9,9,20"))
    expect(heading).to_contain_text("deck mine.csv")
    menu(page, "Deck").select_option("spanish")
    expect(heading).to_contain_text("deck spanish")


@pytest.mark.verify
def test_a_run_is_shown_as_it_stands(page, api):
    job = start_training(page, 600)
    expect(page.locator(".plot")).to_be_visible()
    page.route("**/api/jobs/*", lambda route: route.abort())
    expect(alert(page)).to_contain_text("does not answer")
    expect(figure(page, "Status")).to_have_count(0)
    page.unroute("**/api/jobs/*")
    button(page, "Stop").click()
    expect(figure(page, "Status")).to_have_text("stopped")
    expect(figure(page, "Exact regret a round")).to_have_text(f"{api.get(f'{job}/grade').json()['regret']:.4%}")


@pytest.mark.verify
def test_a_count_from_the_library_does_not_fix_the_deck(page, api):
    job = finished(api, post(api, "jobs/count", game="1D", n=1000))
    page.goto(f"#/counting/{job['id']}")
    expect(page.get_by_role("heading", level=1)).to_contain_text("hi-lo on 1D")
    with page.expect_request("**/api/rules") as reading:
        page.get_by_label("Rules", exact=True).fill("spanish21 INF")
    assert reading.value.post_data_json["deck"] is None
