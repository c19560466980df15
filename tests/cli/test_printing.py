import pytest
from rich.console import Console

from oddsmith.cli import printing
from oddsmith.core.pages import TextTable


@pytest.mark.parametrize("width", [40, 80, 200])
def test_a_wide_table_goes_on_below_and_cuts_no_figure(width, monkeypatch, capsys):
    monkeypatch.setattr(printing, "console", Console(width=width))
    figures = [f"{number}±10" for number in range(50, 70)]
    printing.print_table(TextTable(["Player", *map(str, range(20))], [["self-play", *figures]]))

    lines = capsys.readouterr().out.splitlines()
    rows = [line.split() for line in lines if "±" in line]
    assert max(map(len, lines)) <= width
    assert all(row[0] == "self-play" for row in rows)
    assert [cell for row in rows for cell in row[1:]] == figures
    assert (len(rows) == 1) == (width == 200)
