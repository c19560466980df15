"""What a person does on the page, and sees there."""

import json
import re

from playwright.sync_api import expect

from tests.web.serving import play, start, timidly

ENABLED = "button:not([aria-disabled])"


def remember(page, form, **fields):
    """As if an earlier visit had left a form so."""
    keep = f"localStorage['oddsmith 1 {form}'] ??= {json.dumps(json.dumps(fields))}"
    page.add_init_script(f"if (location.protocol === 'http:') {keep}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def menu(page, name):
    return page.get_by_role("combobox", name=name, exact=True)


def figure(page, name):
    return page.locator(".figures div").filter(has=page.get_by_text(name, exact=True)).locator("dd:visible")


def alert(page):
    return page.get_by_role("alert")


def sit_at(page, api, moves=0, move=timidly, **request):
    """Open a game that has had so many moves. Returns its route."""
    table = start(api, **request)
    play(api, table, moves, move)
    page.goto(f"#/{api.get(table).json()['kind']}/{table.removeprefix('tables/')}")
    expect(page.locator(".felt")).to_be_visible()
    return table


def new_game(page, seed, players):
    address = page.url
    button(page, "New game").click()
    menu(page, "Seats").select_option(str(len(players)))
    for seat, player in enumerate(players, 1):
        menu(page, f"Seat {seat}").select_option(player)
    page.get_by_label("Seed").fill(str(seed))
    button(page, "Start").click()
    expect(page).not_to_have_url(address)
    expect(page.locator(".moves").locator(ENABLED).first).to_be_visible()


def press(page, key):
    """A key that makes a move."""
    expect(page.locator(".moves").locator(ENABLED).first).to_be_visible()
    entries = page.locator(".log .entry").count()
    page.keyboard.press(key)
    expect(page.locator(".log .entry")).to_have_count(entries + 1)


def visit(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page).to_have_title(re.compile(view))


def quick_count(page):
    """Open Counting on a small game."""
    remember(page, "counting", game={"game": "2D S17", "deck": None, "deck_file": None}, system="KO", n="1000000")
    page.goto("about:blank")
    page.goto("#/counting")
    expect(page.locator(".card-page img")).to_be_visible()


def start_training(page, seconds):
    page.goto("#/training")
    page.get_by_label("Rules", exact=True).fill("hitstick")
    page.get_by_label("Seconds").fill(str(seconds))
    button(page, "Start training").click()
    expect(page).to_have_url(re.compile(r"#/training/\w+"))
    expect(figure(page, "Status")).to_have_text("running")  # until then an earlier run is in view, faded
    return "jobs/" + page.url.rpartition("/")[2]
