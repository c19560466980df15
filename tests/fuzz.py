"""Coverage-guided fuzzing of each parser, under a cap on memory. Only `InputError` may escape.

`python -m tests.fuzz` gives each ten minutes; `python -m tests.fuzz NAME SECONDS` runs one.
What it finds belongs in `FOUND`, which the tests replay.
"""

import datetime
import json
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import openpyxl
from openpyxl.utils import get_column_letter

from tests.support import DATA, POSITION, ROOT

INSTRUMENTED = """
    core.storage.sheets core.storage.columns core.storage.workbooks core.parsing core.storage.records
    blackjack.chart_files.labels blackjack.chart_files.codes blackjack.chart_files.layout blackjack.chart_files.shapes
    blackjack.chart_files.hands blackjack.chart_files.reading blackjack.chart_files.long_form
    blackjack.shorthand blackjack.spellings blackjack.decks blackjack.deck_sources
    blackjack.counting.indices blackjack.counting.index_forms blackjack.counting.betting blackjack.counting.ramp_forms
    blackjack.counting.ramp_steps blackjack.counting.tag_forms lasvegas.positions lasvegas.position_text
    workbench.players.paths workbench.studies.reading workbench.studies.planning
"""
CHART = (DATA / "reference" / "charts" / "6d_h17_das_ls.csv").read_text()
LONG_CHART = "kind,total,dealer,ev,play\n" + "".join(
    f"{kind},{total},{up},0.1,hit\n"
    for kind, total in (("hard", "4-21"), ("soft", "12-21"), ("pair", 8))
    for up in "23456789TA"
)
SEEDS = {
    "chart": [
        CHART,
        CHART.replace("hard ", "").replace("soft ", "").replace("pair ", "").replace(",", "\t"),
        LONG_CHART,
    ],
    "rules": ["6D H17 DAS LS 3:2 75%", "$10–$1,000 6 deck no-DAS D9-11 RS=3 cut 1.5", "lab 1.5/2 2x75 0.75"],
    "deck": ["rank,value,count\nAce,11,4\nHalf,5.5,8\nKing,10,12", "rank;value;count\nx;1,5;4"],
    "typed": ["K♥ 10 A7", "1:10,2:50,4+:$1,500", "10-150", "-1 1 1 1 1 1 0 0 0 -1", "1e9", "dqn:hidden=64x64,rate=0.1"],
    "indices": [
        "hand,up,action,index,direction\ninsurance,A,insure,3,>=\n16,T,stand,0,>=\nTT,5,split,+5,<",
        "Spot | When | Do\n15 vs 10 | TC >= +4 | Stand",
        "1. 12 vs 4: hit below 0\nInsurance at 3+",
    ],
    "ramp": [
        'count,units,bet\n1,1x,$10\n2 to 3,4x,$40\n4+,100x,"$1,000"',
        "1 10\n2 40",
        "100, 500, 1,000",
        "<1:0,2:5k",
    ],
    "tags": ["name,2,3,4,5,6,7,8,9,10,A\nmine,1,1,1,1,1,0,0,0,-1,-1", "cards;tag\n2-6;+1\n7, 8, 9;0\n10-A;-½"],
    "workbook": [CHART + "hard 21,S,<,<,<,<,<,<,<,<,<\nsaved,@,=1+1"],
    "position": [json.dumps(POSITION)],
    "saved": [(DATA / "formats" / name).read_bytes() for name in ("table-1.safetensors", "count-system-1.json")],
    "count": [(DATA / "formats" / "count-1.json").read_bytes()],
    "study": [path.read_text() for path in sorted((ROOT / "examples").glob("*/*.toml"))],
}
FOUND = []


@cache
def parsers():
    import oddsmith
    from oddsmith import InputError
    from oddsmith.blackjack import deck_sources, shoes, shorthand
    from oddsmith.blackjack.counting import betting, indices, systems
    from oddsmith.blackjack.players import system_sources
    from oddsmith.blackjack.players.chart_sources import read_chart
    from oddsmith.core import parsing
    from oddsmith.core.storage import records, saved
    from oddsmith.core.storage.files import read_text
    from oddsmith.lasvegas import positions
    from oddsmith.lasvegas.game import lasvegas
    from oddsmith.workbench.learning import spaces
    from tests.support import load_game

    game = load_game("6D H17 DAS LS")

    def typed(path):
        for parse in (
            game.shoe.parse,
            betting.parse_ramp,
            parsing.parse_count,
            lambda text: parsing.parse_amount(text, "bankroll"),
            lambda text: parsing.parse_range(text, "bets"),
            lambda text: systems.parse_tags(text, game),
            lambda text: shoes.fill_shoe(game.rules, game.shoe, text),
            lambda text: spaces.parse_space(parsing.parse_spec(text).settings),
        ):
            with suppress(InputError):
                parse(read_text(path))

    def position(path):
        given = positions.read_position(path)
        table = lasvegas(len(given["cash"]), "white" in given)
        positions.set_position(table, table.new_states()[0], given)

    def study(path):
        from oddsmith.workbench.studies.planning import plan_study

        return plan_study(path)

    def workbook(path):
        """The input is CSV that is made a workbook, since damage to a zip would never reach our code."""
        book = openpyxl.Workbook()
        for row, line in enumerate(path.read_text(errors="ignore").split("\n")[:200], 1):
            start = 1
            for column, cell in enumerate(re.sub(r"[\0-\x1f\ufffe\uffff]", "", line).split(",")[:50], 1):
                if cell == "<":  # merged with the cells before it
                    book.active.merged_cells.add(f"{get_column_letter(start)}{row}:{get_column_letter(column)}{row}")
                else:
                    start = column
                    book.active.cell(row, column, datetime.date(2026, 1 + column % 12, 2) if cell == "@" else cell)
        book.save(path.with_suffix(".xlsx"))
        return read_chart(str(path.with_suffix(".xlsx")), game)

    return {
        "workbook": workbook,
        "ramp": lambda path: betting.parse_ramp(path, 10),
        "tags": lambda path: system_sources._system_in_file("tags", str(path), "", game),
        "chart": lambda path: read_chart(str(path), game),
        "rules": lambda path: shorthand.format_rules(shorthand.parse_rules(read_text(path))),
        "deck": deck_sources.load_deck,
        "typed": typed,
        "indices": lambda path: indices.read_indices(path, game),
        "position": position,
        "saved": lambda path: saved.load(path) if saved.looks_saved(path) else records.load(path, "count system"),
        "count": oddsmith.ask,
        "study": study,
    }


def feed(name, data, folder):
    """Returns whether the data was accepted."""
    from oddsmith import InputError

    (path := Path(folder) / "input.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
    try:
        parsers()[name](path)
    except InputError:
        return False
    return True


def fuzz(name, seconds):
    import atheris

    parsers()
    for module in INSTRUMENTED.split():
        members = vars(import_module(f"oddsmith.{module}"))
        for thing in [
            *members.values(),
            *(m for c in members.values() if isinstance(c, type) for m in vars(c).values()),
        ]:
            if hasattr(thing, "__code__") and thing.__module__ == f"oddsmith.{module}":
                atheris.instrument_func(thing)
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        for number, seed in enumerate(SEEDS[name]):
            Path(corpus, str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
        limits = [f"-max_total_time={seconds}", "-rss_limit_mb=2000", "-timeout=60", f"-artifact_prefix=fuzz-{name}-"]
        atheris.Setup([sys.argv[0], corpus, *limits], lambda data: feed(name, data, scratch))
        atheris.Fuzz()


if __name__ == "__main__":
    if sys.argv[1:]:
        fuzz(*sys.argv[1:])
    sys.exit(max(subprocess.run([sys.executable, "-m", "tests.fuzz", name, "600"]).returncode for name in SEEDS))
