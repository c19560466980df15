"""Charts are written here in layouts that the reader's code knows nothing of, and read back."""

import csv
import datetime
import io
import random

import openpyxl
import pytest

import oddsmith
from oddsmith import InputError
from tests.support import cli

GAME, UPS = "6D H17 DAS LS", list("23456789TA")
WORDS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Ace"]
DIALECTS = [
    dict(zip(["H", "S", "Dh", "Ds", "P", "Rh", "Rs", "Rp"], spelled.split(","), strict=True))
    for spelled in (
        "H,S,Dh,Ds,P,Rh,Rs,Rp",
        "h,s,dh,ds,sp,uh,us,up",
        "Hit,Stand,Double/Hit,Double/Stand,Split,Surrender/Hit,Surrender/Stand,Surrender/Split",
        "hit,stay,double down/hit,double down/stand,split,R/H,R/S,Usp",
    )
]
HARD = ["{}", "{:02}", "H{}", "n{}", "hard{}", "Hard {}"]
SOFT = ["A{c}", "A, {c}", "A-{c}", "A:{c}", "S{t}", "a{t}", "{t}S", "soft{t}", "[{low}, {t}]", "Ace,{c}", "{t}"]
PAIR = ["{c}{c}", "{c}, {c}", "{c}-{c}", "P{c}", "split{c}", "[{c}, {c}]", "Pair of {c}s", "pair {c}", "{c}"]


def random_chart(rng):
    rows = [f"hard {n}" for n in range(5, 21)] + [f"soft {n}" for n in range(13, 21)] + [f"pair {c}" for c in UPS]
    plain = ["H", "S", "Dh", "Ds", "Rh", "Rs"]
    return {row: {up: rng.choice(plain + ["P", "P", "Rp"] * ("pair" in row)) for up in UPS} for row in rows}


def random_table(chart, rng):
    ten, ace = rng.choice([("T", "A"), ("10", "A"), ("10", "11"), ("10", "1")])
    names = dict(zip(UPS, rng.choice([[*UPS[:8], ten, ace], WORDS]), strict=True))
    ups, dialect = rng.choice([UPS, ["A", *UPS[:-1]]]), rng.choice(DIALECTS)
    forms = {"hard": rng.choice(HARD), "soft": rng.choice(SOFT), "pair": rng.choice(PAIR)}
    headed = forms["soft"] == "{t}" or forms["pair"] == "{c}" or rng.random() < 0.3
    header = [rng.choice(["", "Hand", "Player \\ Dealer"]), *(names[up] for up in ups)]
    table, repeats = (
        [["Basic strategy: 6 decks, dealer hits soft 17"]] * rng.randrange(2) + [header],
        rng.random() < 0.4,
    )
    for kind in rng.sample(list(forms), 3):
        table += [[]] * rng.randrange(2) + [[f"{kind.title()} hands"]] * headed + [header] * repeats
        for row in [row for row in chart if row.startswith(kind)][:: rng.choice([1, -1])]:
            name = row.split()[1]
            card = {"T": ten}.get(name, name) if kind == "pair" else int(name) - 11
            label = forms[kind].format(
                int(name) if kind == "hard" else 0, c=card, t=name, low=kind == "soft" and card + 1
            )
            table.append([label, *(dialect[chart[row][up]] for up in ups)])
    return table + rng.choice([[], [["H = hit, S = stand, P = split"]], [[], ["Printed from a web page in 2024"]]])


def write(table, rng, folder):
    form = rng.choice([",", ";", "\t", "|", " ", "xlsx"])
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append([None, *(int(cell) if cell.isdigit() else cell for cell in row)])
        book.save(folder / "chart.xlsx")
        return folder / "chart.xlsx"
    text = io.StringIO()
    if form in "| ":
        text.write("\n".join(f"| {' | '.join(row)} |" if form == "|" and row[1:] else "   ".join(row) for row in table))
    else:
        csv.writer(text, delimiter=form, lineterminator="\n", quoting=rng.randrange(2)).writerows(table)
    data = text.getvalue().replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    (folder / "chart.txt").write_bytes(data.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return folder / "chart.txt"


def test_random_charts_in_random_layouts_read_back(tmp_path):
    for seed in range(250):
        chart = random_chart(rng := random.Random(seed))
        assert oddsmith.chart(GAME, write(random_table(chart, rng), rng, tmp_path)).chart == chart, seed


def test_a_damaged_chart_is_refused_or_read_as_written(tmp_path):
    """One cell is lost or doubled, which would shift the others."""
    for seed in range(150):
        chart = random_chart(rng := random.Random(seed))
        table = random_table(chart, rng)
        row = rng.choice(
            [row for row in table if row[1:] and table.count(row) == 1 and row is not table[0] and row is not table[1]]
        )
        at = rng.randrange(1, len(row))
        row[at : at + 1] = [row[at]] * rng.choice([0, 2])
        with pytest.raises(InputError):
            oddsmith.chart(GAME, write(table, rng, tmp_path))


@pytest.fixture
def read(tmp_path):
    def read(rows, options="", game=GAME):
        (tmp_path / "c.csv").write_text(rows if isinstance(rows, str) else "\n".join(map(",".join, rows)))
        return oddsmith.chart(game, f"{tmp_path / 'c.csv'}{options}")

    return read


CHART = random_chart(random.Random(1))
GRID = [["hand", *UPS], *([row, *cells.values()] for row, cells in CHART.items())]
CELLS = [(row, up, code) for row, cells in CHART.items() for up, code in cells.items()]


@pytest.mark.parametrize(
    "rows",
    [
        list(zip(*GRID, strict=True)),
        [[*a, "", *b] for a, b in zip(GRID[:18], [GRID[0], *GRID[18:]], strict=True)],
        [["type", "value", *UPS], *([*row[0].split(), *row[1:]] for row in GRID[1:])],
        [[*row, "a note"] for row in GRID],
        [["# ", *UPS], *([*row[1:-1], f"{row[-1]} // {row[0]}"] for row in GRID[1:])],
        [["hand", "dealer", "action"], *CELLS],
        sorted(CELLS, key=lambda cell: cell[1]),
        [["move", "upcard", "total", "kind"], *([code, up, *row.split()[::-1]] for row, up, code in CELLS)],
    ],
    ids=["turned", "side by side", "two labels", "notes", "comments", "cells", "bare cells", "cells reordered"],
)
def test_other_shapes(rows, read):
    assert read(rows).chart == CHART


def test_several_files_and_standard_input(tmp_path):
    for kind in ("hard", "soft", "pair"):
        rows = [GRID[0], *([row[0].split()[1], *row[1:]] for row in GRID if row[0].startswith(kind))]
        (tmp_path / f"my_{kind}s.csv").write_text("\n".join(map(",".join, rows)))
    assert oddsmith.chart(GAME, tmp_path).chart == oddsmith.chart(GAME, sorted(tmp_path.iterdir())).chart == CHART
    done = cli("chart", GAME, "-", stdin="\n".join(map("\t".join, GRID)))
    assert "separated by tabs" in done.stderr and "pair A" in done.stdout


SHORT = """Hard  2 3 4 5 6 7 8 9 10 A
8 or less  H H H H H H H H H H
9-11  D D D D D D D D H H
12–16  S S S S S H H R R R
17+  Always stand
Soft
A,2-A,6  H H H D D H H H H H
A7, A8   S D D D D S S H H H
Pairs
2,2-3,3  Y/N Y/N Y Y Y Y N N N N
8s  P P P P P P P P P R
"""


def test_ranges_gaps_and_every_assumption_told(read):
    found = read(SHORT)
    cells = {
        "hard 5 2": "H",
        "hard 10 9": "Dh",
        "hard 13 9": "Rh",
        "hard 19 A": "S",
        "soft 15 5": "Dh",
        "soft 19 3": "Ds",
    }
    cells |= {"soft 20 T": "S", "pair 3 2": "P", "pair 2 8": "H", "pair 8 A": "Rp"}
    assert {at: found.chart[at[:-2]][at[-1]] for at in cells} == cells
    for said in (
        "which stand: soft 20",
        "bare double on soft 18 stands",
        "R on pair 8 splits",
        "play as their totals: pair 4",
    ):
        assert said in " ".join(found.notes)
    other = read(SHORT, ":double=hit", "6D NDAS").chart
    assert (other["soft 18"]["3"], other["pair 3"]["2"]) == ("Dh", "H")


DIGITS = {code: str(number) for number, code in enumerate(DIALECTS[0])}


@pytest.mark.parametrize(
    "rows, named, option",
    [
        (GRID[1:], "columns=ace-last", "columns=ace-last"),
        ([GRID[0][1:], *(row[1:] for row in GRID[1:])], "rows=", "rows=hard 5-20 soft 13-20 pair 2-A"),
        (
            [[DIGITS.get(c, c) for c in row] for row in GRID],
            "codes=",
            "codes=" + ",".join(f"{n}:{c}" for c, n in DIGITS.items()),
        ),
    ],
)
def test_what_is_ambiguous_is_refused_until_its_option_is_given(rows, named, option, read):
    with pytest.raises(InputError, match=f"ambiguous.*{named}"):
        read(rows)
    assert read(rows, f":{option}").chart == CHART


def test_a_hole_is_refused_unless_told_how_to_play(read):
    rows = [row for row in GRID if row[0] != "soft 17"]
    with pytest.raises(InputError, match=r"no row 'soft 17'.*missing="):
        read(rows)
    assert read(rows, ":missing=hard").chart["soft 17"] == CHART["hard 17"]


@pytest.mark.parametrize("game, deck", [(GAME, None), ("hitstick", None), ("lab", "high"), ("lab", "low")])
def test_exports_read_back_the_same(game, deck, tmp_path):
    for suffix, start in (("csv", b"hand,"), ("md", b"# "), ("xlsx", b"PK"), ("svg", b"<svg"), ("png", b"\x89PNG")):
        best = oddsmith.solve(game, deck=deck, out=(out := tmp_path / f"best.{suffix}")).chart
        assert out.read_bytes().startswith(start)
        assert suffix in ("svg", "png") or oddsmith.chart(game, out, deck=deck).chart == best


def long_cell(row, up, code):
    kind, name = row.split()
    total, pair = ("NA", name) if kind == "pair" else (name, "NA")
    return {"kind": kind, "total": total, "pair": pair, "dealer": up, "play": code, "value": "-0.163", "visits": "12"}


@pytest.mark.parametrize("seed", range(12))
def test_columns_come_in_any_order_and_others_are_left_out(seed, read):
    rng, cells = random.Random(seed), [long_cell(*cell) for cell in CELLS]
    names = rng.sample(list(cells[0]), 7)
    assert read([names, *([cell[name] for name in names] for cell in cells)]).chart == CHART
    order = rng.sample(range(11), 11)
    assert read([[row[at] for at in order] for row in GRID]).chart == CHART


@pytest.mark.parametrize("options", ["", ":columns=ace-last,missing=hit"])
def test_a_list_of_indices_is_no_chart(options, read):
    with pytest.raises(InputError, match="holds no chart"):
        read("Hand,Versus,Count,Do\n16,9,4,Stand\n12,2,3,Stand\n14,4,-7,Stand", options)
    with pytest.raises(InputError, match="does not have 10 plays"):
        read("16,9,4,Stand\n14,4,-7,Stand", options)


@pytest.fixture
def workbook(tmp_path):
    """The best chart, to be edited and read. Hard 5 is in row 3, soft 13 in row 19 and pair 2 in row 27."""
    best = oddsmith.solve(GAME, out=tmp_path / "c.xlsx").chart
    book = openpyxl.load_workbook(tmp_path / "c.xlsx")

    def reads_as_best():
        book.save(tmp_path / "c.xlsx")
        return oddsmith.chart(GAME, tmp_path / "c.xlsx").chart == best

    return book.active, reads_as_best


@pytest.mark.parametrize("cells", ["B11:F11", "B11:F15", "B3:K6", "B16:K16", "A1:K1", "A1:XFD1"])
def test_merged_cells_count_wherever_they_lie(cells, workbook):
    sheet, reads_as_best = workbook
    if "XFD" in cells:
        sheet.merged_cells.add(cells)
    else:
        sheet.merge_cells(cells)
    assert reads_as_best()


def test_merged_answers_in_a_surrender_row(workbook):
    sheet, reads_as_best = workbook
    for cell in sheet["I14:K14"][0]:
        cell.value = cell.value[-1].upper()
    for row in (["Surrender"], ["16", *[None] * 7, "Y"]):
        sheet.append(row)
    sheet.merge_cells("I38:K38")
    assert reads_as_best()


def test_headings_merged_down_the_side(workbook):
    sheet, reads_as_best = workbook
    sheet.insert_cols(1)
    for first, last, heading in ((3, 18, "Hard totals"), (19, 26, "Soft hands"), (27, 36, "Pair splitting")):
        sheet.cell(first, 1, heading)
        sheet.merge_cells(f"A{first}:A{last}")
        for row in range(first, last + 1):
            sheet.cell(row, 2).value = sheet.cell(row, 2).value.split()[1]
    assert reads_as_best()


def test_pairs_that_became_dates_are_read_and_harmless_formulas_are_passed_over(workbook):
    sheet, reads_as_best = workbook
    for card in range(2, 11):
        sheet.cell(25 + card, 1).value = datetime.datetime(2026, card, card)
    sheet["C1"], sheet["M5"], sheet["A40"] = datetime.date(2026, 3, 9), "=COUNTA(B5:K5)", "=TODAY()"
    assert reads_as_best()


@pytest.mark.parametrize(
    "cells, value, named",
    [
        ("B28:K28", "=B27", "B28 holds a formula with no saved value"),
        ("A28:K28", "=B27", "A28 holds a formula"),
        ("D9:D9", "#REF!", "D9 holds a formula's error"),
        ("A3:A3", datetime.date(2026, 5, 8), "A3 holds a date"),
        ("B2:K2", "=1+1", "B2 holds a formula"),
    ],
)
def test_cells_that_cannot_be_known_are_named(cells, value, named, workbook):
    sheet, reads_as_best = workbook
    for cell in sheet[cells][0]:
        cell.value = value
    with pytest.raises(InputError, match=named):
        reads_as_best()
