"""Charts with limits on cards, and with sections for free and doubled hands."""

import random
from dataclasses import replace

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.charts import chart_actions, chart_rows, codes_for, row_number
from oddsmith.blackjack.counting.indices import actions_by_count, parse_indices
from oddsmith.blackjack.players.plans import CounterSettings, make_plan
from oddsmith.blackjack.rulebook.choices import UNSPLIT
from oddsmith.blackjack.rulebook.situations import ChartRow
from tests.support import DATA, load_game, random_variant

CLASSIC = DATA / "reference" / "charts" / "6d_h17_das_ls.csv"
UPS = "2,3,4,5,6,7,8,9,10,A"


def with_classic(tmp_path, *lines):
    path = tmp_path / "chart.csv"
    path.write_text("\n".join([CLASSIC.read_text().strip(), *lines]))
    return path


def test_the_best_charts_have_the_plays_that_these_games_are_known_for():
    spanish = oddsmith.solve("spanish21").chart
    assert spanish["hard 15"]["2"] == "S4" and spanish["hard 11"]["T"] == "Dh3"
    assert spanish["hard 13"]["6"] == "S4" and spanish["bonus 6-7"]["6"] == "H"
    assert "".join(code[0] for code in spanish["doubled hard 16"].values()) == "SSSSSSRRRR"
    free_bet = oddsmith.solve("freebet").chart
    assert (free_bet["hard 17"]["A"], free_bet["free hard 17"]["A"]) == ("S", "H")


@pytest.mark.parametrize("suffix", ["csv", "md", "xlsx"])
def test_any_chart_of_any_variant_reads_back_the_same(suffix, tmp_path):
    for seed in range(6):
        game = load_game(random_variant(seed, "6D"))
        choose = random.Random(seed).choice
        chart = {row: {up: choose(codes_for(row, game)) for up in game.labels} for row in chart_rows(game)}
        path = tmp_path / f"{seed}.{suffix}"
        oddsmith.chart(game, chart, out=path)
        assert oddsmith.chart(game, path).chart == chart


def test_a_classic_chart_ignores_cards_plays_free_hands_like_others_and_stands_after_a_double():
    game = load_game("spanish21 FREESPLIT REDOUBLE2")
    read = oddsmith.chart(game, CLASSIC)
    spelled_out = {}
    for name in chart_rows(game):
        row = ChartRow.of(name)
        plain = f"hard {row_number(name):g}" if row.kind == "bonus" else f"{row.kind} {row.label}"
        always = dict.fromkeys(game.labels, "S" if row.is_doubled else "H")
        spelled_out[name] = always if row.is_doubled else read.chart.get(plain, always)
    assert oddsmith.grade(game, CLASSIC).ev == oddsmith.grade(game, spelled_out).ev
    assert "A doubled hand with no row stands." in read.notes


def test_a_limit_is_the_first_number_of_cards_that_hits():
    chart = oddsmith.solve("CHARLIE6").chart
    chart["hard 16"]["2"] = "S4"
    hands = ["T 6", "T 4 2", "T 2 2 2", "8 2 2 2 2"]
    played = [oddsmith.advise("CHARLIE6", cards=cards, up="2", player=chart).best for cards in hands]
    assert played == ["stand", "stand", "hit", "hit"]


def test_sections_under_headings_as_people_write_them(tmp_path):
    path = with_classic(
        tmp_path,
        f"Free hands,{UPS}",
        "Hard totals",
        "17,S,S,S,S,S,H,H,H,S4*,D3",
        "Soft totals",
        "A7,H,H,Ds,Ds,Ds,S,H,H,H,H",
        "",
        "Double down rescue",
        f",{UPS}",
        "12-16,,,,,,,R,R,R,R",
        "17,N,N,N,N,N,N,N,N,N,Y",
    )
    chart = oddsmith.chart("spanish21 FREESPLIT", path).chart
    assert list(chart["free hard 17"].values())[-3:] == ["H", "S4", "Dh3"]
    assert chart["free soft 18"]["2"] == "H" and chart["soft 18"]["2"] == "Ds"
    assert [chart["doubled hard 14"][up] for up in "78"] == ["S", "Rs"]
    assert [chart["doubled hard 17"][up] for up in "TA"] == ["S", "Rs"]


def test_a_title_opens_no_section(tmp_path):
    (tmp_path / "titled.csv").write_text(f"Free Bet\n{CLASSIC.read_text()}")
    assert oddsmith.chart("freebet", tmp_path / "titled.csv").chart == oddsmith.chart("freebet", CLASSIC).chart


def test_a_variants_chart_in_the_classic_game_says_what_is_lost(tmp_path):
    oddsmith.solve("spanish21", out=tmp_path / "chart.csv")
    notes = " ".join(oddsmith.chart("6D", tmp_path / "chart.csv").notes)
    assert "Left out rows for free, doubled or bonus hands" in notes and "limit on cards" in notes


@pytest.mark.parametrize(
    "line, named",
    [("doubled 12,H,S,S,S,S,S,S,S,S,S", "may only stand"), ("bonus 6-7,Dr,H,H,H,H,H,H,H,H,H", "for a doubled hand")],
)
def test_a_play_in_the_wrong_section_is_refused(line, named, tmp_path):
    with pytest.raises(InputError, match=named):
        oddsmith.chart("spanish21", with_classic(tmp_path, line))


@pytest.mark.parametrize("rules", ["spanish21 REDOUBLE2 2D", "freebet 2D"])
def test_a_counter_with_no_index_plays_the_best_chart_and_its_indices_read_back(rules):
    game = load_game(rules)
    plan = make_plan(game, CounterSettings())
    chart = plan.model.effects.chart
    asked = game.tables.index[UNSPLIT][game.tables.asked[UNSPLIT]]
    assert (actions_by_count(game, chart, [])[:, asked] == chart_actions(chart, game)[asked]).all()
    assert any(ChartRow.of(index.hand).section for index in plan.indices)
    assert parse_indices(plan.indices, game) == [replace(index, gain=None) for index in plan.indices]
