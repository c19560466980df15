"""Charts on disk: a CSV with a column for each up card and a row such as `hard 16` for each hand."""

import re

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.files import PathLike
from oddsmith.core.sheets import read_rows
from oddsmith.games.blackjack.charts import CODES, Chart

_CARD = r"a|t|\d{1,2}(?:[.,]\d{1,3})?"
_CODES = {code.lower(): code for code in CODES}


def chart_csv(chart: Chart) -> str:
    lines = [["hand", *chart.ups], *([row, *cells.values()] for row, cells in chart.items())]
    return "".join(",".join(line) + "\n" for line in lines)


def read_chart(path: PathLike) -> Chart:
    ups: list[str] = []
    chart = Chart()
    for line, (label, *cells) in read_rows(path):
        where = f"{path}, line {line}"
        if cells and all(re.fullmatch(_CARD, cell.lower(), re.ASCII) for cell in cells):
            ups = [_card(cell) for cell in cells]
            if len(set(ups)) < len(ups):
                raise InputError(f"{where}: an up card heads two columns. Keep one.")
        elif match := re.fullmatch(rf"(hard|soft|pair) ?({_CARD})", label.lower(), re.ASCII):
            row = f"pair {_card(match[2])}" if match[1] == "pair" else f"{match[1]} {_number(match[2])}"
            if not ups:
                break
            if len(cells) != len(ups):
                raise InputError(f"{where}: {row} has {len(cells)} cells for {len(ups)} up cards. Give one for each.")
            codes = {up: _code(where, row, cell) for up, cell in zip(ups, cells, strict=True)}
            if chart.setdefault(row, codes) != codes:
                raise InputError(f"{where}: {row} is given twice, differently. Keep one.")
        elif ups and cells and cells[-1].lower() in _CODES:
            raise InputError(
                f"{where}: cannot read the hand {quoted(label)}. Write it like hard 16, soft 18 or pair 8."
            )
    if not chart:
        raise InputError(
            f"{path} holds no chart. Start with the line hand,2,3,4,5,6,7,8,9,T,A; `oddsmith solve --out` writes one."
        )
    return chart


def _number(text: str) -> str:
    return text.upper() if text.isalpha() else f"{float(text.replace(',', '.')):g}"


def _card(text: str) -> str:
    return "T" if _number(text) == "10" else _number(text)


def _code(where: str, row: str, cell: str) -> str:
    if cell.lower() not in _CODES:
        raise InputError(f"{where}: {unknown('code', cell, CODES)}")
    if "p" in cell.lower() and not row.startswith("pair"):
        raise InputError(f"{where}: {row} is no pair and cannot be split. Change the {cell}.")
    return _CODES[cell.lower()]
