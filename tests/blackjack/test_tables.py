"""Ramps, index lists, tags and decks are written here in layouts that the readers know nothing of, and read back."""

import csv
import io
import random

import openpyxl
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting.betting import parse_ramp
from oddsmith.blackjack.counting.indices import read_indices
from oddsmith.blackjack.counting.systems import HIGHEST_COUNT
from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.players.plans import CounterSettings, make_plan
from tests.support import load_game

GAME = load_game("6D H17 DAS LS")
HI_LO = (1, 1, 1, 1, 1, 0, 0, 0, -1, -1)


def save(columns, rng, folder):
    """`columns` are lists that start with their names. They are shuffled, perhaps turned, and dressed up."""
    rng.shuffle(columns)
    table = [list(row) for row in (columns if rng.random() < 0.2 else zip(*columns, strict=True))]
    table = rng.choice([[], [["My table for 6 decks"]], [["# saved in 2024"], []]]) + table
    table += rng.choice([[], [[], ["Printed from a web page"]]])
    form = rng.choice([",", ";", "\t", "|", " ", "xlsx"])
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append([None, *(int(cell) if cell.lstrip("-").isdigit() else cell for cell in row)])
        book.save(folder / "table.xlsx")
        return folder / "table.xlsx"
    text = io.StringIO()
    if form in "| ":
        text.write("\n".join(f"| {' | '.join(row)} |" if form == "|" and row[1:] else "   ".join(row) for row in table))
    else:
        csv.writer(text, delimiter=form, lineterminator="\n", quoting=rng.randrange(2)).writerows(table)
    data = text.getvalue().replace("\n", rng.choice(["\n", "\r\n"]))
    (folder / "table.txt").write_bytes(data.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])))
    return folder / "table.txt"


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return str(tmp_path / "table.csv")

    return write


def by_count(steps):
    """A naive twin of the ramp: each count has the bet of the last step that it has reached."""
    return [steps[max([step for step in steps if step <= count] or [min(steps)])] for count in range(-60, 61)]


def test_random_ramps_in_random_layouts_read_back(tmp_path):
    for seed in range(400):
        rng = random.Random(seed)
        counts = sorted(rng.sample(range(-3, 10), rng.randint(2, 7)))
        units, unit = sorted(rng.sample(range(2, 60), len(counts))), rng.choice([5, 25, 100])
        count_form, money_form = (
            rng.choice(["{}", "{:+}", "TC {}", "≥ {:+}"]),
            rng.choice(["{}", "{:,}", "${:,}", "{} €"]),
        )
        columns = [[rng.choice(["count", "TC", "True Count", "true_count"]), *map(count_form.format, counts)]]
        money = [rng.choice(["bet", "Stake", "Wager", "Bet ($)"]), *(money_form.format(n * unit) for n in units)]
        in_units = [rng.choice(["Units", "Bet (units)"]), *map(rng.choice(["{}", "{}x", "{} units"]).format, units)]
        columns += rng.choice([[money], [in_units], [money, in_units]])
        columns += rng.choice([[], [["Edge", *(f"{count / 2}%" for count in counts)]]])
        read = parse_ramp(save(columns, rng, tmp_path), unit)
        assert read == by_count({c: n * unit for c, n in zip(counts, units, strict=True)}), seed


def test_random_ramps_with_no_header_read_back(file):
    for seed in range(400):
        rng = random.Random(seed)
        counts = sorted(rng.sample(range(-2, 9), rng.randint(2, 6)))
        steps = dict(zip(counts, sorted(rng.sample(range(25, 2000, 25), len(counts))), strict=True))
        between, end = rng.choice([(":", ","), (": ", ", "), ("=", "; "), (":", " "), *((m, "\n") for m in ",;\t |:")])
        amount = rng.choice(["{}", "${}", "{:,}", "${:,}"])
        text = end.join(f"{count}{between}{amount.format(bet)}" for count, bet in steps.items())
        assert parse_ramp(rng.choice([str, file])(text)) == by_count(steps), text


@pytest.mark.parametrize(
    "text, bets",
    [
        *((f"count{mark}bet\n1{mark}10\n2{mark}40\n4{mark}120\n", [10, 40, 40, 120]) for mark in ",; \t"),
        ("| Count | Stake |\n|---|---|\n| 1 | 10 |\n| 2 | 40 |\n| 4 | 120 |", [10, 40, 40, 120]),
        ('"1:10","2:40","4:120"', [10, 40, 40, 120]),
        ("1 | 1x\n2 | 3x\n4 | 9x", [10, 30, 30, 90]),
        ("≤0:10, ≤2:40, >2:120", [40, 40, 120, 120]),
        ("1:2x, 2:3x", [20, 30, 30, 30]),
        ("1:10,3:1,000", [10, 10, 1000, 1000]),
        ("1:10, 3:1.5k", [10, 10, 1500, 1500]),
        ("count,bet\n1,10\n3,1,000", [10, 10, 1000, 1000]),
        ("count;bet\n1;12,5\n3;50", [12.5, 12.5, 50, 50]),
        ("1,1,10\n2,4,40\n4,12,120", [10, 40, 40, 120]),
        ("$10\t1\n$40\t2\n$120\t4", [10, 40, 40, 120]),
        ("1,2,4\n10,40,120", [10, 40, 40, 120]),
        ("TC 1 or less 10\nTC 2 to 3 40\nTC 4 or more 120", [10, 40, 40, 120]),
        ("1: 1 unit ($10)\n2: $40 (4 units)", [10, 40, 40, 40]),
        ("100, 500, 1,000", [500, 1000, 1000, 1000]),
        ("100\n500\n1,000", [500, 1000, 1000, 1000]),
        ("10,10,20\n40,80,120", [10, 20, 40, 80]),
        ("1,1,2\n4,6,8", [10, 20, 40, 60]),
        ("Count | Units | Cash\n1 | 1 | $25\n2 | 4 | $100", [25, 100, 100, 100]),
    ],
)
def test_published_ramps(text, bets, file):
    for given in (text, file(text)):
        assert parse_ramp(given, 10)[HIGHEST_COUNT + 1 : HIGHEST_COUNT + 5] == bets


@pytest.mark.parametrize(
    "text, named",
    [
        ("100,500,1,000", "1,000 could be one bet or two"),
        ("100,500,1,500", "1,500 could be one bet or two"),
        ("count,bet\n1,10\ntwo,40", "line 3: cannot read the count"),
        ("count,bet\n1,10\n2,", "line 3: cannot read the bet"),
        ("count,bet,count,bet\n1,10,2,40", "both 'count' and 'count'"),
        ("1,10\n1,20\n4,120", "ambiguous"),
        ("count,bet\n#DIV/0!,10\n2,40", "line 2: cannot read the count '#DIV/0!'"),
        ("count;bet\n1;100\n2;1.200", "cannot read the bet '1.200'"),
        ("count\n1\n2", "no bets"),
        pytest.param("1" * 20_000 + ":x", "limit of 10,000 characters", id="too long"),
        ("no_such.csv", "Cannot read 'no_such.csv'"),
    ],
)
def test_doubtful_ramps_are_refused(text, named):
    with pytest.raises(InputError, match=named):
        parse_ramp(text)


HANDS = {  # each with its spellings, and the plays that it has an index for, yes and no
    "hard 16": (["16", "Hard 16", "H16"], "stand", "hit"),
    "hard 12": (["12", "hard 12"], "stand", "hit"),
    "hard 14": (["14"], "surrender", None),
    "hard 10": (["10", "hard 10"], "double", "hit"),
    "soft 19": (["A8", "A,8", "soft 19"], "double", "stand"),
    "pair T": (["TT", "10,10", "T-T", "Pair of tens"], "split", "stand"),
    "pair 4": (["44", "4,4", "pair 4"], "split", "hit"),
}
AT_OR_ABOVE = ["TC >= {:+}".format, "{}+".format, "≥ {}".format, "{:+} or higher".format, lambda n: f"> {n - 1}"]
BELOW = ["TC < {}".format, "below {:+}".format, lambda n: f"≤ {n - 1}", lambda n: f"{n - 1} or less"]


def test_random_index_lists_in_random_layouts_read_back(tmp_path):
    for seed in range(400):
        rng, meant, rows = random.Random(seed), [], []
        style = rng.choice(["condition", "direction", "bare"])
        for hand in rng.sample(list(HANDS), rng.randint(1, 7)):
            (spellings, yes, no), up, index = HANDS[hand], rng.choice("23456789TA"), rng.randint(-8, 8)
            meant.append((hand, up, yes, index, ">="))
            turned = no is not None and style != "bare" and rng.random() < 0.4
            when = rng.choice(BELOW if turned else AT_OR_ABOVE)(index) if style == "condition" else str(index)
            action = rng.choice([str, str.title])(no if turned else yes)
            rows.append(
                [rng.choice(spellings), up.replace("T", rng.choice(["T", "10"])), action, when, "<" if turned else "≥"]
            )
        hands, ups, actions, whens, directions = zip(*rows, strict=True)
        columns = [[rng.choice(["action", "Do", "Play"]), *actions], [rng.choice(["index", "When", "TC"]), *whens]]
        if rng.random() < 0.5:
            columns += [[rng.choice(["hand", "Your hand"]), *hands], [rng.choice(["up", "Dealer", "Up card"]), *ups]]
        else:
            spot = rng.choice(["{} vs {}", "{} v {}", "{} vs. {}", "{} against {}"])
            columns.append([rng.choice(["Spot", "Hand"]), *map(spot.format, hands, ups)])
        columns += [["direction", *directions]] if style == "direction" else []
        columns += rng.choice([[], [["Gain", *(f"0.0{n}" for n in range(len(rows)))]]])
        read = read_indices(save(columns, rng, tmp_path), GAME)
        assert [(i.hand, i.up, i.action, i.index, i.direction) for i in read] == meant, seed


@pytest.mark.parametrize(
    "text",
    [
        "| Spot | When | Do |\n|---|---|---|\n| Insurance | TC >= +3 | Take |\n| 15 vs 10 | TC >= +4 | Stand |\n"
        "| 12 vs 4 | TC < 0 | Hit |",
        "My 3 best plays\n1. Insurance at +3\n2. 15 vs 10: stand at +4 or higher\n3. 12 vs 4: hit below 0",
        "Take insurance when TC >= 3\nStand on 15 against a ten if the true count is 4+\nHit 12v4 at 0-",
        "#,Spot,Index,Do\n1,Insurance,3,Take\n2,15 v T,4,Stand\n3,12 v 4,0,Stand",
        "Play,Index\nInsurance,3\nStand 15 v T,4\nStand 12 v 4,0",
        "Hand,Versus,Count,Do\nInsurance,,3,Take\n15,10,4,S\n12,4,0,H",
    ],
)
def test_published_index_lists(text, file):
    read = [(i.hand, i.up, i.action, i.index, i.direction) for i in read_indices(file(text), GAME)]
    assert read == [
        ("insurance", "A", "insure", 3, ">="),
        ("hard 15", "T", "stand", 4, ">="),
        ("hard 12", "4", "stand", 0, ">="),
    ]


@pytest.mark.parametrize(
    "text, named",
    [
        ("Spot,Index\n16 vs 10,0", "line 2: it does not say what to do"),
        ("Spot,Index,Do\n16 vs 10,1.5,stand", "cannot read the index '1.5'"),
        ("Spot,Index,Do\n16 vs 10,near 1,stand", "cannot read the direction 'near'"),
        ("16,10,0,stand", "no header"),
        ("hand,up,index,do\npairs,2,1,hit", "Unknown hand"),
    ],
)
def test_doubtful_index_lists_are_refused(text, named, file):
    with pytest.raises(InputError, match=named):
        read_indices(file(text), GAME)


def tags_of(**settings):
    return make_plan(GAME, CounterSettings(indices="none", **settings)).system.tags


@pytest.mark.parametrize(
    "text",
    [
        "name,2,3,4,5,6,7,8,9,10,A\nmine,1,1,1,1,1,0,0,0,-1,-1",
        "A 2 3 4 5 6 7 8 9 T J Q K\n-1 +1 +1 +1 +1 +1 0 0 0 -1 -1 -1 -1",
        "| Cards | Value |\n|--|--|\n| 2–6 | +1 |\n| 7, 8, 9 | 0 |\n| 10–A | −1 |",
        "effect;tag;card\n"
        + "\n".join(f"0,{n};{t};{c}" for n, (c, t) in enumerate(zip("23456789TA", HI_LO, strict=True))),
    ],
)
def test_tags(text, file):
    assert tags_of(system=file(text)) == tags_of(tags=file(text)) == HI_LO


def test_a_table_of_several_systems_needs_its_row(file):
    path = file("System,A,2,3,4,5,6,7,8,9,T,BC\nHi-Lo,-1,1,1,1,1,1,0,0,0,-1,.97\nHalves,-1,½,1,1,1½,1,.5,0,-½,-1,.99")
    with pytest.raises(InputError, match=r"Hi-Lo or Halves.*row="):
        tags_of(system=path)
    assert tags_of(system=f"{path}:row=halves") == tags_of(system="wong-halves")
    with pytest.raises(InputError, match="does not name the card of each tag"):
        tags_of(system=file("1,1,1,1,1,0,0,0,-1,-1"))


@pytest.mark.parametrize(
    "aces", ["Aces,11,4", "A♠,11,4", "As,11,4", "Ace of spades,1,4", "X,1/11,4", "A♠,11,1\nA♥,11,1\nAd,11,1\nAc,11,1"]
)
def test_an_ace_by_another_name_is_soft(aces, file):
    others = "".join(f"{value},{value},4\n" for value in range(2, 10))
    deck = file(f"Card,Points,Copies\n{aces}\n{others}Ten,10,16")
    assert oddsmith.solve("6D", deck=deck).ev == pytest.approx(oddsmith.solve("6D").ev, abs=1e-12)


@pytest.mark.parametrize("value", [21, 15])
def test_a_deck_with_no_choices_is_refused(value, file):
    with pytest.raises(InputError, match="no hand has a choice"):
        oddsmith.solve("6D", deck=file(f"rank,value,count\nX,{value},40"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_short_files_in_any_encoding(encoding, file):
    assert max(parse_ramp(file("1:€10,2:£50\n", encoding))) == 50
    assert load_deck(file("rank;value;count\nKönig;10;4\nRéserve;1,5;4", encoding)).ranks[1].name == "Réserve"


def test_a_title_in_another_encoding_does_no_harm(file):
    assert load_deck(file("Jeu français, très petit\nrank,value,count\nKing,10,4", "mac-roman")).size == 4
