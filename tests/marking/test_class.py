"""A class of thirty, with every usual accident in it."""

import csv
import json
from pathlib import Path

import pytest

import oddsmith
from tests.marking.agents import (
    CLASSROOM,
    PEEKER,
    STARTS_A_SLEEPER,
    WHOLE_COPY,
    hits_below,
    player,
    still_running,
    write_zip,
)
from tests.support import cli, write_files

GAME = "hitstick 1D CSM"
ROUNDS = 40
FAILURES = {
    "syntax": ("error", "syntax.py, line 6: SyntaxError"),
    "hog": ("error", "more memory than the 1 GB"),
    "exits": ("error", "exits.py, line 6: SystemExit"),
    "dies": ("error", "exited with status 3"),
    "asks": ("error", "asks.py, line 6: EOFError"),
    "raises": ("error", "raises.py, line 6: ValueError"),
    "illegal": ("error", "illegal action 'fold'"),
    "imports": ("error", "No module named 'no_such_library'"),
    "empty": ("error", "No class in it has a method act or get_action"),
    "escapes": ("error", "lies outside its folder"),
    "bomb": ("error", "over 100 MB"),
    "damaged": ("error", "cannot be read"),
    "endless": ("timeout", "after 0 of 40 rounds"),
    "tires": ("timeout", "after 25 of 40 rounds"),
}
FIFTEENS = ("plain", "floods", "zipped", "classroom", "copy", "random", "=SUM(A1)", "<b>&", "first", "parent")


def hand_in(folder, pid_file):
    sleeper = STARTS_A_SLEEPER.format(file=str(pid_file), apart=True)
    counting = "rounds = 0\n def settled(self, net): self.rounds += 1"
    uses_helper = player("return 'hit' if seen.total < helper.STOP else 'stand'", "import helper")
    files = {
        "syntax.py": player("return ("),
        # Zeros are not written, so it meets the limit on memory long before the one on time.
        "hog.py": player("self.kept = [bytes(10**8) for _ in range(100)]"),
        "exits.py": player("sys.exit(0)", "import sys"),
        "dies.py": player("os._exit(3)", "import os"),
        "asks.py": player("return input('Well? ')"),
        "raises.py": player("raise ValueError('<script>')"),
        "illegal.py": player("return 'fold'"),
        "imports.py": hits_below(15, "import no_such_library"),
        "empty.py": "",
        "damaged.zip": "not a zip",
        "endless.py": player("while True: pass", sleeper),
        "tires.py": player("while self.rounds >= 25: pass\n  return 'stand'", members=counting),
        "plain.py": hits_below(15),
        "floods.py": hits_below(15, "import os\nfor _ in range(10**4): print('x' * 5000); os.write(1, b'{}\\n')"),
        "classroom.py": CLASSROOM,
        "copy.py": WHOLE_COPY,
        "random.py": hits_below(15, "import random; random.random()"),
        "=SUM(A1).py": hits_below(15),
        "<b>&.py": hits_below(15),
        "parent.py": hits_below(15, sleeper),
        "first/agent.py": uses_helper,
        "first/helper.py": "STOP = 15\nopen('scratch.txt', 'w').close()",
        "second/agent.py": uses_helper,
        "second/helper.py": "STOP = 19",
        "fixed.py": hits_below(15, members="fixed = True"),
        "lies.py": player("return random.choice(legal)", "import random", "fixed = True"),
        "whims.py": player("return random.choice(legal)", "import random"),
        "timid.py": player("return 'stand'"),
        "notes.txt": "No submission.",
        ".DS_Store": "",
    }
    write_files(folder, files)
    write_zip(folder / "zipped.zip", {"lab 2/src/agent.py": hits_below(15), "__MACOSX/lab 2/._agent.py": "\0"})
    write_zip(folder / "escapes.zip", {"agent.py": hits_below(15), f"{'../' * 9}{folder}/escaped.txt": "out"})
    write_zip(folder / "bomb.zip", {"agent.py": hits_below(15), "zeros": bytes(100_000_001)})
    write_zip(folder / "timid.zip", {"agent.py": hits_below(21)})


def mark_the_class(folder):
    hand_in(folder / "class", folder / "pids")
    words = ["-n", ROUNDS, "--timeout", 3, "--memory", 1, "--out", "marks", "--seed", 1, "--threads", 3, "--json"]
    done = cli("mark", GAME, "class", *words, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert "notes.txt is left out" in done.stderr and "xxx" not in done.stderr
    return json.loads(done.stdout)


def test_the_whole_class(tmp_path):
    """It is one test, so that the class is marked once however the tests are shared out."""
    folder = tmp_path / "course"
    result = mark_the_class(folder)
    rows = {row["file"].removesuffix(".py"): row for row in result["rows"]}
    rows |= {row["submission"]: row for row in result["rows"] if row["submission"] != "timid"}
    check_the_table(result, rows)
    check_the_sound_agents(folder, rows, tmp_path)
    check_the_files(folder, result, rows)
    check_marking_again(folder, rows)
    assert not still_running(folder / "pids")


def check_the_table(result, rows):
    assert len(result["rows"]) == 30
    for name, (status, words) in FAILURES.items():
        assert rows[name]["status"] == status and words in rows[name]["error"], rows[name]
    statuses = [row["status"] for row in result["rows"]]
    assert statuses == ["ok"] * 16 + ["timeout"] * 2 + ["error"] * 12
    regrets = [row["regret"] for row in result["rows"][:16]]
    assert regrets == sorted(regrets)
    assert rows["endless"]["regret"] is None and rows["raises"]["regret"] is None
    for baseline in result["baselines"]:
        assert baseline["regret"] == pytest.approx(oddsmith.grade(GAME, baseline["submission"]).regret, abs=1e-12)


def check_the_sound_agents(folder, rows, tmp_path):
    write_files(tmp_path / "alone", {"someone.py": hits_below(15)})
    (alone,) = oddsmith.mark(GAME, tmp_path / "alone", n=ROUNDS, seed=1).rows
    assert {name: rows[name]["regret"] for name in FIFTEENS} == dict.fromkeys(FIFTEENS, alone.regret)
    assert rows["second"]["regret"] > alone.regret
    assert rows["copy"]["agent"] == "copy.py:MCTSPlayer" and rows["zipped"]["agent"] == "lab 2/src/agent.py:Mine"

    exact = oddsmith.grade(GAME, f"{folder / 'class/fixed.py'}:Mine")
    assert (rows["fixed"]["regret"], rows["fixed"]["ci95"]) == (exact.regret, 0)
    assert alone.regret == pytest.approx(exact.regret, abs=alone.ci95)
    assert not rows["lies"]["exact"] and "declares fixed" in rows["lies"]["notes"][0]
    assert rows["lies"]["regret"] == rows["whims"]["regret"]

    write_files(tmp_path / "alone", {"someone.py": player("return 'stand'")})
    (shorter,) = oddsmith.mark(GAME, tmp_path / "alone", n=25, seed=1).rows
    assert (rows["tires"]["regret"], rows["tires"]["n"]) == (shorter.regret, 25)


def check_the_files(folder, result, rows):
    assert not (folder / "class/escaped.txt").exists() and not (folder / "class/first/scratch.txt").exists()
    with (folder / result["csv"]).open(encoding="utf-8") as file:
        book = {line["submission"]: line for line in csv.DictReader(file)}
    assert float(book["'=SUM(A1)"]["regret"]) == rows["plain"]["regret"] and book["hog"]["regret"] == ""

    pages = {name: (folder / row["page"]).read_text(encoding="utf-8") for name, row in rows.items()}
    assert len({row["page"] for row in result["rows"]}) == 30
    assert "costliest mistakes" in pages["second"] and "hard 18" in pages["second"] and "floods" not in pages["second"]
    assert "raise ValueError(&#x27;&lt;script&gt;" in pages["raises"] and len(pages["floods"]) < 15_000
    report = (folder / result["report"]).read_text(encoding="utf-8")
    assert "<script>" not in report and "<b>&" not in report and 'href="pages/plain.html"' in report


def check_marking_again(folder, rows):
    write_files(folder / "class", {"second/helper.py": "STOP = 15", "late.py": hits_below(15)})
    again = oddsmith.mark(GAME, folder / "class", n=ROUNDS, timeout=3, memory=1, out=folder / "marks")
    ran = {row.submission: row.regret for row in again.rows if not row.kept}
    assert ran == {"second": rows["plain"]["regret"], "late": rows["plain"]["regret"], "imports": None}
    kept = next(row for row in again.rows if row.submission == "raises")
    assert "ValueError" in kept.error and "line 6, in act" in Path(kept.page).read_text(encoding="utf-8")


def test_an_agent_that_searches_its_process_finds_no_deal(tmp_path):
    write_files(tmp_path, {"peeker.py": PEEKER})
    with pytest.raises(oddsmith.InputError, match="found the deal"):  # so the search is a sound one
        oddsmith.simulate(GAME, f"{tmp_path / 'peeker.py'}:Mine", n=3, seed=1)
    (row,) = oddsmith.mark(GAME, tmp_path, n=3, seed=1).rows
    assert (row.status, row.error) == ("ok", None)
