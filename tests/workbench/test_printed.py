"""What is printed can be used alone."""

import html
import re

import pytest

import oddsmith
from oddsmith.blackjack.charts import Chart, chart_actions
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.players.plans import CounterSettings, make_plan
from oddsmith.blackjack.rulebook.choices import UNSPLIT
from tests.support import ROOT, cli, load_game, write_files


def charts_in(page):
    """Each as {row: {up card: its cell's text}}."""
    found = []
    for table in re.findall(r'<table class="chart".*?</table>', page):
        rows = [
            re.findall(r"<t[hd][ >](?:[^>]*>)??(.*?)</t[hd]>", row.replace("<th>", "<th >"))
            for row in table.split("</tr>")
        ]
        rows = [[html.unescape(re.sub(r"^[^<]*?>|<.*?>", "", cell)) for cell in row] for row in rows if row[1:]]
        found.append({row[0]: dict(zip(rows[0][1:], row[1:], strict=True)) for row in rows[1:]})
    return found


def play_from(cell, count):
    """As the card tells its reader to."""
    code, *notes = cell.split()
    for note in notes:
        other, sign, index = re.fullmatch(r"(\w+)([<≥])(-?\d+)", note).groups()
        if (count >= int(index)) == (sign == "≥"):
            code = other
    return code


@pytest.mark.parametrize(
    "rules, options", [("6D H17", {"indices": 22}), ("1D H17 LS", {}), ("6D S17 LS", {"system": "ko"})]
)
def test_a_counter_with_only_the_card_plays_as_was_simulated(rules, options, tmp_path):
    oddsmith.count(rules, **options, n=1000, seed=1, out=tmp_path / "card.html")
    (card,) = charts_in((tmp_path / "card.html").read_text(encoding="utf-8"))
    game = load_game(rules)
    simulated, tables = make_plan(game, CounterSettings(**options)).counter().actions, game.tables
    unsplit = tables.index[UNSPLIT][tables.asked[UNSPLIT]]
    for at, count in enumerate(COUNTS):
        chart = Chart({row: {up: play_from(cell, count) for up, cell in cells.items()} for row, cells in card.items()})
        assert (chart_actions(chart, game)[unsplit] == simulated[at, unsplit]).all(), count
    assert rules != "6D H17" or card["hard 12"]["4"] == "S H<0"


def test_an_unbalanced_counts_start_is_in_the_terminal_the_report_and_the_card(tmp_path):
    words = ["count", "6D H17", "--system", "ko", "--spots", "1,1,2", "--no-insurance", "-n", "1000"]
    done = cli(*words, "--bankroll", "$10,000", "--out", tmp_path / "ko.html", PYTHONIOENCODING="cp1252")
    report, card = (tmp_path / "ko.html").read_text(encoding="utf-8").split("Card to print")
    assert all("starts at -20" in text for text in (done.stdout, report, card))
    assert "Spots" in card and "Never insure" in card and "6D H17" in card
    assert done.returncode == 0 and ">= +" in done.stdout and "of 10,000" in done.stdout


def test_a_learned_chart_lines_up_with_the_best_and_shows_only_what_it_plays(tmp_path):
    oddsmith.train("6D H17 DAS LS", "q-learning", n="300k", seed=1, report=tmp_path / "r.html")
    learned, best = charts_in((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert list(learned) == list(best)
    unsplit = [up for up, code in learned["pair T"].items() if code != "P"]
    assert unsplit and {learned["hard 20"][up] for up in unsplit} <= {"S", "H"}


def test_cells_that_are_never_met_are_blank():
    chart = oddsmith.solve("hitstick").chart
    timid = oddsmith.grade("hitstick", Chart({row: dict.fromkeys(cells, "S") for row, cells in chart.items()}))
    assert set(timid.chart_as_played()["hard 16"].values()) == {"S"}
    no_hard_20 = oddsmith.grade("6D", "timid").chart_as_played()  # its only two cards are a pair
    assert set(no_hard_20["hard 20"].values()) == {"·"}


def test_units_are_named(tmp_path):
    assert "in minimum bets" in cli("simulate", "1D", "counter", "-n", 1000).stdout
    assert "20 games in" in cli("simulate", "lasvegas", "random", "random", "-n", 20).stdout
    alone = (
        (ROOT / "examples" / "pig.py")
        .read_text()
        .replace("GOAL = 30", "GOAL = 4")
        .replace('1 - state["seat"], 0', "0, 0")
        .replace("@oddsmith.compiled\n", "")
        .replace("    def legal(", "    def redraw(self, state, rng): ...  # so that it has no judge\n\n    def legal(")
    )
    write_files(tmp_path, {"alone.py": alone.replace("seats=2", "seats=1").replace("contest=True", "contest=False")})
    shown = cli("train", "alone.py:pig", "sarsa", "-n", 20, cwd=tmp_path).stdout
    assert "Mean payoff" in shown and "random players" not in shown
