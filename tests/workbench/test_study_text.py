"""A study as a report to hand in: Markdown, parts of text alone, and labels."""

import csv
import shutil

import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.workbench.reports.prose import Prose
from tests.marking.agents import hits_below
from tests.support import ROOT, write_files

STUDY = '''
games = ["hitstick"]
labels = { threshold = "<i>Mine</i>" }

[[part]]
title = "Method"
text = """
    # A heading
    Some **bold**, *slanted*, ~~struck~~ and `#code()` words, [a link](https://example.org) and [none](javascript:x).
    <script>alert(1)</script> #panic("typst") $x$ ![a tree](tree.png) ![lost](lost.png)

    3. three
       - nested

    > quoted

    | a | b |
    |---|--:|
    | 1 | 2 |

    ```python
    x = "]"
    ```
    ---
"""

[[part]]
players = ["threshold", "timid"]
'''


def test_markdown_labels_and_a_part_of_text_alone_reach_both_reports(tmp_path):
    shutil.copy(ROOT / "docs/images/surfaces.png", tmp_path / "tree.png")
    write_files(tmp_path, {"s.toml": STUDY})
    result = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    for wanted in (
        "<h3>A heading",
        "<strong>bold",
        '<ol start="3">',
        "<table>",
        "<pre>",
        'src="data:image/png',
        "lost",
    ):
        assert wanted in page
    assert "<script" not in page and 'href="javascript' not in page and "<i>" not in page
    assert "Against &lt;i&gt;Mine" in page and "threshold" not in page
    assert [(row.player, row.label) for row in result.rows] == [("threshold", "<i>Mine</i>"), ("timid", None)]
    assert (tmp_path / "out/report.pdf").read_bytes().startswith(b"%PDF")

    write_files(tmp_path, {"s.toml": STUDY.replace("Mine", "Renamed")})
    again = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out", dry_run=True)
    assert [row.status for row in again.rows] == ["kept", "kept"]


def test_plain_paragraphs_stay_paragraphs(tmp_path):
    prose = Prose("One\n      line, 2 * 3 * 4.\n\n      Two.", tmp_path)
    assert "<p>One\nline, 2 * 3 * 4.</p>\n<p>Two.</p>" in prose.html()


@pytest.mark.parametrize("more, cells", [("", 1), ("players = []", 0)])
def test_a_part_with_only_words_runs_a_whole_grid_at_the_top_unless_told_not_to(more, cells, tmp_path):
    write_files(tmp_path, {"s.toml": f'games = "hitstick"\nplayers = "timid"\n[[part]]\ntext = "Words."\n{more}'})
    assert len(oddsmith.study(tmp_path / "s.toml", dry_run=True).rows) == cells


@pytest.mark.parametrize(
    "labels, words",
    [
        ('{ timd = "A" }', "Did you mean timid"),
        ('{ timid = "basic" }', "two players would be called 'basic'"),
        ('["A", "B"]', "give a table"),
    ],
)
def test_labels_that_would_mislead_are_refused(labels, words, tmp_path):
    write_files(tmp_path, {"s.toml": f'games = "hitstick"\nplayers = ["timid", "basic"]\nlabels = {labels}'})
    with pytest.raises(InputError, match=words):
        oddsmith.study(tmp_path / "s.toml", dry_run=True)


def test_the_labs_report_is_about_the_students_own_agent():
    rows = oddsmith.study(ROOT / "examples/assignments/search/report.toml", dry_run=True).rows
    own = [row for row in rows if row.label == "My search"]
    assert len({row.deck for row in own} - {None}) == 7
    assert {key for row in own for key in row.settings} == {"simulations", "c"}


def test_a_difference_from_an_exact_figure_has_the_sampled_ones_interval(tmp_path):
    write_files(
        tmp_path, {"a.py": hits_below(15), "s.toml": 'games = "hitstick"\nplayers = ["a.py:Mine", "timid"]\nn = 80'}
    )
    sampled, exact = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out").rows
    assert exact.ci95 == 0 and exact.difference_ci95 == pytest.approx(sampled.ci95)


def test_a_backslash_in_a_text_is_explained(tmp_path):
    write_files(tmp_path, {"s.toml": 'text = "$\\sqrt{2}$"'})
    with pytest.raises(InputError, match="backslash between single quotes"):
        oddsmith.study(tmp_path / "s.toml", dry_run=True)


@pytest.mark.parametrize("keyword", ["n", "label", "value"])
def test_a_keyword_named_like_a_column_has_a_column_of_its_own(keyword, tmp_path):
    agent = hits_below("self.stop", members=f"fixed = True\n def __init__(self, {keyword}=17): self.stop = {keyword}")
    study = f'games = "hitstick"\nplayers = "a.py:Mine"\nsettings = {{ {keyword} = [12, 15] }}'
    write_files(tmp_path, {"a.py": agent, "s.toml": study})
    result = oddsmith.study(tmp_path / "s.toml", out=tmp_path / "out")

    table = csv.DictReader((tmp_path / "out/results.csv").read_text(encoding="utf-8").splitlines())
    lines = list(table)
    assert table.fieldnames[15:] == ["error", f"settings.{keyword}", "regret", "label"]
    assert [line[f"settings.{keyword}"] for line in lines] == ["12", "15"]
    assert [float(line["value"]) for line in lines] == [row.value for row in result.rows]
