"""The ways people write a bet ramp: a table either way up, with or without a header, or steps in a line."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from oddsmith.blackjack.counting.systems import HIGHEST
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import CURRENCY, amount_in
from oddsmith.core.storage.columns import Entry, find_entries, layouts, plain_name
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read

MAX_CHARACTERS = 10_000
LIKELY_COUNT = 20  # an unmarked column that goes higher is more likely the bets

_COLUMNS = {
    "count": ("(true|running) counts?|tc|rc|true count tc", "(hi lo )?counts?|true|hi lo|index"),
    "units": (r"(bet(ting)? |stake )?(size )?(in )?units?( bet)?|multipl(e|ier)|x|spread",),
    "bet": (
        r"(bet|stake|wager|amount) (in )?([$€£]|money|dollars)",
        r"(bet|stake|wager)s?( size| amount)?|amount|money|dollars|[$€£]",
    ),
    "spots": ("spots|hands|boxes",),
}
_NUMBER = r"[+-]?\d{1,3}(?:\.0+)?"
_COUNT = re.compile(
    rf"(?:(?:tc|rc|true count|count|true)\s*)?(?P<sign>[≥<>=≤]*|below|under|above|over)\s*(?P<count>{_NUMBER})\s*"
    rf"(?:[+-]|(?:-|to|\.\.)\s*(?P<end>{_NUMBER})|(?:or|and|&) (?:more|less|up|higher|lower|above|below|over|under))?",
    re.ASCII,
)
_SHIFTS = {">": 1, "above": 1, "over": 1, "<": -1, "below": -1, "under": -1}
_IN_UNITS = re.compile(r"(.*?) ?(?:x|×|u|units?)|[x×] ?(.*)")
_SLOPE = r"(?:-b|base)[ =]+(\S+?)[ ,]+(?:--bet-per-tc|step)[ =]+(\S+?)[ ,]+(?:--bet-max-tc|cap)[ =]+(\d\d?)"


class Step(NamedTuple):
    at_count: int
    bet: float
    in_units: bool = False  # it says so, as `3x` and `3 units` do
    is_ceiling: bool = False  # it holds up to its count, as `≤ 2` says, and not from there on


def steps_in(sheets: Sequence[Sheet]) -> list[Step]:
    if sum(len(row.typed) for sheet in sheets for row in sheet.rows) > MAX_CHARACTERS:
        raise InputError(f"{sheets[0].name} is over a ramp's limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    has_money = any(re.search(rf"{CURRENCY} ?\d", row.typed) for sheet in sheets for row in sheet.rows if row.cells[1:])
    amounts = {"bet"} if has_money else {"bet", "units"}  # money counts, even under a name that we do not know
    entries = find_entries(sheets, _COLUMNS, lambda found: "count" in found and bool(found & amounts))
    if entries:
        return [_step_of(entry) for entry in entries]
    sheet = next((sheet for sheet in sheets if sheet.rows), Sheet("The ramp", "", []))
    if sheet.rows and re.fullmatch("(true )?count|tc", plain_name(sheet.rows[0].typed)):
        raise InputError(f"{sheet.name} lists counts, but no bets. Add a column named bet.")
    sheet = sheet._replace(rows=_without_titles(sheet))
    if not sheet.rows:
        raise InputError(f"{sheet.name} holds no bets. Write count:bet steps, like 1:10,2:50,4:150.")
    text = _plain("\n".join(row.typed for row in sheet.rows))
    if match := re.fullmatch(_SLOPE, text, re.ASCII):
        return _sloped(*match.groups())
    if len(sheet.rows) > 1 and not re.search(r"[\d+\s][:=]", text) and (steps := _bare_table(sheet)):
        return steps
    if re.search(r"[:=|]", text):
        return _keyed(text)
    return _listed(text)


def _plain(text: str) -> str:
    return re.sub("[–—−]", "-", re.sub(r"[\"'“”‘’\[\]{}*`]", "", text.lower())).strip()


def _count_in(cell: str) -> int | None:
    """The lowest count that the cell covers, or for `below 1` the highest."""
    match = _COUNT.fullmatch(_plain(cell))
    if not match:
        return None
    ends = [int(float(end)) for end in (match["count"], match["end"]) if end]
    return min(ends) + _SHIFTS.get(match["sign"], 0)


def _bet_in(count: int, cell: str) -> Step | None:
    text = re.sub(r"^bet |(?<=\d),(?=\d\d?(?!\d))", lambda match: "." if match[0] == "," else "", _plain(cell))
    if text in ("sit out", "leave", "wong out", "no bet"):
        return Step(count, 0.0)
    units = _IN_UNITS.fullmatch(text)
    amount = amount_in((units[1] or units[2]) if units else text)
    return None if amount is None else Step(count, amount, units is not None)


def _step_in(counts: str, bet: str) -> Step | None:
    count = _count_in(counts)
    step = None if count is None else _bet_in(count, bet)
    return step and step._replace(
        is_ceiling=re.search(r"[<≤]|less|lower|below|under|\d ?-$", _plain(counts)) is not None
    )


def _step_of(entry: Entry) -> Step:
    """A row under a header. Where units stand beside money, the money counts."""
    where, cells, beyond = entry
    typed = cells.get("bet", cells.get("units", ""))
    if beyond and re.search(r"\d", beyond[0]):
        if list(cells)[-1] != "bet" or not all(re.fullmatch(r"\d{3}", cell) for cell in beyond):
            raise InputError(f"{where} has more cells than the header. Put an amount with a comma in quotes.")
        typed = ",".join([typed, *beyond])
    if _count_in(cells["count"]) is None:
        raise InputError(f"{where}: cannot read the count {quoted(cells['count'])}. Write it like 2, -1, 4+ or 0 to 1.")
    step = _step_in(cells["count"], typed)
    if step is None:
        raise InputError(f"{where}: cannot read the bet {quoted(typed)}. Write it like 50, $1,000 or 4x.")
    if cells.get("spots", "1") != "1":
        progress.note("The ramp's column of spots is not read. Give them with --spots.")
    return step if "bet" in cells else step._replace(in_units=True)


def _without_titles(sheet: Sheet) -> list[Row]:
    rows = []
    for row in sheet.rows:
        where, text = f"{sheet.name}, line {row.line}", _plain(row.typed)
        words = re.findall(r"[^\W\d]{3,}", text)
        is_step = re.match(r"[\W_]*(\d|(tc|rc|true count|count|true|below|under|above|over|b|base)\W*\d)", text)
        if row.comment or not re.search(r"\d", text):
            continue
        if words and not is_step and len(sheet.rows) > 1 and not re.search("⟨", text):
            progress.note(f"{where}: took {quoted(row.typed.strip(), 40)} for a title or a note.")
            continue
        check_read(row.cells, where)
        rows.append(row)
    return rows


def _bare_table(sheet: Sheet) -> list[Step] | None:
    """With no header. None if the lines are only a list of bets."""
    for rows in layouts(sheet):
        table = [row.cells for row in rows]
        if len({len(cells) for cells in table}) == 1 and (steps := _by_columns(table)):
            progress.note(f"{sheet.name} has no header. Took it as {_in_short(steps)}.")
            return steps
    text = _plain("\n".join(row.typed for row in sheet.rows))
    lines = [re.fullmatch(rf"[|\s]*({_COUNT.pattern})[\s,;|]+(?P<bet>.+?)[|\s]*", line) for line in text.split("\n")]
    if _never_falls(text) or all(amount_in(line) is not None and " " not in line for line in text.split("\n")):
        return None
    steps = [step for line in lines if line and (step := _step_in(line[1], line["bet"]))]
    if len(steps) == len(lines) and _are_counts([line[1] for line in lines if line]) and _rises(steps):
        progress.note(f"{sheet.name} has no header. Took it as {_in_short(steps)}.")
        return steps
    raise InputError(f"{sheet.name} has no header, so its columns are ambiguous. Start it with the line count,bet.")


def _by_columns(table: list[list[str]]) -> list[Step] | None:
    """One column of counts, and one of bets, or two in proportion: units beside money."""
    columns = list(zip(*table, strict=True))
    if len(table) < 2 or len(columns) not in (2, 3):
        return None
    possible = [column for column in columns if _are_counts(column)]
    marked = [column for column in possible if not all(re.fullmatch(r"\d+", cell) for cell in column)]
    if not possible:
        return None
    named = (marked or possible)[0]
    if not marked and named is not columns[0] and all(_are_counts([cell]) for cell in columns[0]):
        return None  # the first column holds counts too, but repeats one
    readings = []
    for column in columns:
        if column is not named:
            steps = [step for count, cell in zip(named, column, strict=True) if (step := _step_in(count, cell))]
            if len(steps) < len(named):
                return None
            readings.append(steps)
    units, money = (pick(readings, key=lambda steps: sum(step.bet for step in steps)) for pick in (min, max))
    total_units, total_money = (sum(step.bet for step in steps) for steps in (units, money))
    in_proportion = all(
        math.isclose(a.bet * total_money, b.bet * total_units) for a, b in zip(units, money, strict=True)
    )
    return money if in_proportion and _rises(money) else None


def _are_counts(column: Sequence[str]) -> bool:
    counts = [count for cell in column if (count := _count_in(cell)) is not None]
    most = LIKELY_COUNT if all(cell.isdigit() for cell in column) else HIGHEST
    return len(set(counts)) == len(column) and max(map(abs, counts)) <= most


def _never_falls(text: str) -> bool:
    parts = re.findall(r"[^\s,;]+", text)
    steps = [step for count, part in enumerate(parts) if (step := _bet_in(count, part))]
    return len(steps) == len(parts) and _rises(steps)


def _rises(steps: list[Step]) -> bool:
    """With no header to say so, a reading in which the bets fall is more likely a wrong one."""
    return all(lower.bet <= higher.bet for lower, higher in pairwise(sorted(steps)))


def _in_short(steps: list[Step]) -> str:
    return ", ".join(f"{step.at_count}:{step.bet:g}" for step in steps)


def _sloped(base: str, rise: str, cap: str) -> list[Step]:
    first, more = amount_in(base), amount_in(rise)
    if first is None or more is None:
        raise _unreadable(f"base={base},step={rise},cap={cap}")
    progress.note(f"Took the ramp as {first:g} at a count of 0, and {more:g} more for each point up to +{cap}.")
    return [Step(count, first + count * more) for count in range(int(cap) + 1)]


def _keyed(text: str) -> list[Step]:
    """`1:10, 2:50, 4+:1,500`. No count has three digits, so a comma before three marks thousands."""
    joined = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    joined = re.sub(r"\d[\d.]* ?(?:x|u|units?) ?[|(=] ?(?=[$€£\d])|(?<=\d) ?\([\d.]+ ?(?:x|u|units?)\)", "", joined)
    steps = []
    for part in re.split(r"[,;\n]|(?<=\d)[ \t]+(?=[-+$\d]|tc)(?!- )", joined):
        if part := part.strip(" \t|)"):
            match = re.fullmatch(r"(.*[^<>=\s])\s*[:=|]\s*(.+)", part)
            step = _step_in(match[1], match[2]) if match else None
            if step is None:
                raise _unreadable(text)
            steps.append(step)
    return steps


def _listed(text: str) -> list[Step]:
    """Bets alone, for the counts 0, 1, 2…"""
    joined = re.sub(rf"(?<={CURRENCY})(\d{{1,3}}),(\d{{3}})\b(?=\s*(?:$|[,;]\s*\D|\n))", r"\1\2", text)
    if doubt := _doubtful_comma(joined):
        if not re.search(r"\d,?\s+\S|;", joined):  # nothing but commas tells the bets apart
            raise InputError(
                f"In the ramp {quoted(text)}, {doubt} could be one bet or two. "
                "Leave out the commas in thousands, or write count:bet steps."
            )
        joined = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", joined)
    parts = [part.strip() for part in re.split(r"[,;\n]|(?<=[\dxk])[ \t]+(?=[$€£\d])", joined) if part.strip()]
    steps = [step for count, part in enumerate(parts) if (step := _bet_in(count, part))]
    if not parts or len(steps) < len(parts):
        raise _unreadable(text)
    progress.note(f"Took the list {quoted(text)} to start at a count of 0. Write count:amount steps to say otherwise.")
    return steps


def _doubtful_comma(text: str) -> str | None:
    """One that makes no sense between two bets, since a number would start with 0 or the bets would drop."""
    before = 0
    for match in re.finditer(r"(\d{1,20})(?:\.\d+)?(?=(?:,(\d{3})(?!\d))?)", text):
        if match[2] and (match[2][0] == "0" or (int(match[1]) < before and len(match[1]) < 3)):
            return f"{match[1]},{match[2]}"
        before = int(match[1])
    return None


def _unreadable(text: str) -> InputError:
    return InputError(f"Cannot read the ramp {quoted(text)}. Write count:bet steps, like 1:10,2:50,4:150.")
