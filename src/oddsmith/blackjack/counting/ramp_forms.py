"""The ways people write a bet ramp: a table either way up, with or without a header, or steps in a line."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from oddsmith.blackjack.counting.bins import HIGHEST_COUNT
from oddsmith.blackjack.counting.ramp_steps import COUNT, Step, bet_in, count_in, plain, step_in
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import CURRENCY, amount_in
from oddsmith.core.storage.columns import Entry, find_entries, layouts, plain_name
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read

MAX_CHARACTERS = 10_000
LIKELY_COUNT = 20  # an unmarked column that goes higher is more likely the bets

# For each meaning, what its column may be called, the likeliest names first.
_COLUMNS = {
    "count": ("(true|running) counts?|tc|rc|true count tc", "(hi lo )?counts?|true|hi lo|index"),
    "units": (r"(bet(ting)? |stake )?(size )?(in )?units?( bet)?|multipl(e|ier)|x|spread",),
    "bet": (
        r"(bet|stake|wager|amount) (in )?([$€£]|money|dollars)",
        r"(bet|stake|wager)s?( size| amount)?|amount|money|dollars|[$€£]",
    ),
    "spots": ("spots|hands|boxes",),
}

_STARTS_A_STEP = re.compile(r"[\W_]*(\d|(tc|rc|true count|count|true|below|under|above|over|b|base)\W*\d)")
_COUNT_THEN_BET = re.compile(rf"[|\s]*(?P<counts>{COUNT.pattern})[\s,;|]+(?P<bet>.+?)[|\s]*")  # TC 2 to 3  40
_SLOPE = re.compile(  # base=10, step=5, cap=4
    r"(?:-b|base)[ =]+(\S+?)[ ,]+(?:--bet-per-tc|step)[ =]+(\S+?)[ ,]+(?:--bet-max-tc|cap)[ =]+(\d\d?)", re.ASCII
)
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")

# For steps in a line.
_KEYED_STEP = re.compile(r"(?P<counts>.*[^<>=\s])\s*[:=|]\s*(?P<bet>.+)")
_BETWEEN_STEPS = re.compile(r"[,;\n]|(?<=\d)[ \t]+(?=[-+$\d]|tc)(?!- )")
_UNITS_BESIDE_MONEY = re.compile(
    r"\d[\d.]* ?(?:x|u|units?) ?[|(=] ?(?=[$€£\d])"  # 1 unit ($10)
    r"|(?<=\d) ?\([\d.]+ ?(?:x|u|units?)\)"  # $40 (4 units)
)

# For bets alone.
_BETWEEN_BETS = re.compile(r"[,;\n]|(?<=[\dxk])[ \t]+(?=[$€£\d])")
_THOUSANDS_OF_MONEY = re.compile(rf"(?<={CURRENCY})(\d{{1,3}}),(\d{{3}})\b(?=\s*(?:$|[,;]\s*\D|\n))")  # $1,000
_NUMBER_AND_NEXT = re.compile(r"(?P<whole>\d{1,20})(?:\.\d+)?(?=(?:,(?P<three_more>\d{3})(?!\d))?)")


def steps_in(sheets: Sequence[Sheet]) -> list[Step]:
    all_rows = [row for sheet in sheets for row in sheet.rows]
    if sum(len(row.typed) for row in all_rows) > MAX_CHARACTERS:
        raise InputError(f"{sheets[0].name} is over a ramp's limit of {MAX_CHARACTERS:,} characters. Shorten it.")
    has_money = any(re.search(rf"{CURRENCY} ?\d", row.typed) for row in all_rows if len(row.cells) > 1)
    amounts = {"bet"} if has_money else {"bet", "units"}  # money counts, even under a name that we do not know
    entries = find_entries(sheets, _COLUMNS, lambda found: "count" in found and bool(found & amounts))
    if entries:
        return [_step_of(entry) for entry in entries]
    first_with_rows = next((sheet for sheet in sheets if sheet.rows), Sheet("The ramp", "", []))
    return _without_header(first_with_rows)


def _step_of(entry: Entry) -> Step:
    """A row under a header. Where units stand beside money, the money counts."""
    where, cells, beyond = entry
    typed = cells.get("bet", cells.get("units", ""))
    if beyond and re.search(r"\d", beyond[0]):  # 1,000 may have been cut at its comma
        bet_is_last = list(cells)[-1] == "bet"
        are_thousands = all(re.fullmatch(r"\d{3}", cell) for cell in beyond)
        if not bet_is_last or not are_thousands:
            raise InputError(f"{where} has more cells than the header. Put an amount with a comma in quotes.")
        typed = ",".join([typed, *beyond])
    if count_in(cells["count"]) is None:
        raise InputError(f"{where}: cannot read the count {quoted(cells['count'])}. Write it like 2, -1, 4+ or 0 to 1.")
    step = step_in(cells["count"], typed)
    if step is None:
        raise InputError(f"{where}: cannot read the bet {quoted(typed)}. Write it like 50, $1,000 or 4x.")
    if cells.get("spots", "1") != "1":
        progress.note("The ramp's column of spots is not read. Give them with --spots.")
    return step if "bet" in cells else step._replace(in_units=True)


def _without_header(sheet: Sheet) -> list[Step]:
    if sheet.rows and re.fullmatch("(true )?count|tc", plain_name(sheet.rows[0].typed)):
        raise InputError(f"{sheet.name} lists counts, but no bets. Add a column named bet.")
    sheet = sheet._replace(rows=_without_titles(sheet))
    if not sheet.rows:
        raise InputError(f"{sheet.name} holds no bets. Write count:bet steps, like 1:10,2:50,4:150.")
    text = plain("\n".join(row.typed for row in sheet.rows))
    if slope := _SLOPE.fullmatch(text):
        return _sloped(*slope.groups())
    has_keys = re.search(r"[\d+\s][:=]", text)
    if len(sheet.rows) > 1 and not has_keys:
        steps = _bare_table(sheet) or _bare_lines(sheet.name, text)
        if steps:
            in_short = ", ".join(f"{step.at_count}:{step.bet:.12g}" for step in steps)
            progress.note(f"{sheet.name} has no header. Took it as {in_short}.")
            return steps
    if re.search(r"[:=|]", text):
        return _keyed(text)
    return _listed(text)


def _without_titles(sheet: Sheet) -> list[Row]:
    rows = []
    for row in sheet.rows:
        where = f"{sheet.name}, line {row.line}"
        text = plain(row.typed)
        if row.comment or not re.search(r"\d", text):
            continue
        has_words = re.search(r"[^\W\d]{3}", text)
        has_unread_cell = "⟨" in text  # as a workbook marks a date or a formula
        if has_words and not _STARTS_A_STEP.match(text) and len(sheet.rows) > 1 and not has_unread_cell:
            progress.note(f"{where}: took {quoted(row.typed.strip(), 40)} for a title or a note.")
            continue
        check_read(row.cells, where)
        rows.append(row)
    return rows


def _bare_table(sheet: Sheet) -> list[Step] | None:
    """The first layout whose columns make a ramp."""
    for rows in layouts(sheet):
        widths = {len(row.cells) for row in rows}
        if len(rows) > 1 and widths in ({2}, {3}):
            columns = list(zip(*(row.cells for row in rows), strict=True))
            if steps := _by_columns(columns):
                return steps
    return None


def _by_columns(columns: list[tuple[str, ...]]) -> list[Step] | None:
    """One column of counts, and one of bets, or two in proportion: units beside money."""
    counts_at = _column_of_counts(columns)
    if counts_at is None:
        return None
    readings = []
    for bets in columns[:counts_at] + columns[counts_at + 1 :]:
        steps = _all_read(step_in(count, bet) for count, bet in zip(columns[counts_at], bets, strict=True))
        if steps is None:
            return None
        readings.append(steps)
    units = min(readings, key=_total)
    money = max(readings, key=_total)
    return money if _in_proportion(units, money) and _rises(money) else None


def _column_of_counts(columns: list[tuple[str, ...]]) -> int | None:
    possible = [at for at, column in enumerate(columns) if _are_counts(column)]
    if not possible:
        return None
    for at in possible:
        if not all(re.fullmatch(r"\d+", cell) for cell in columns[at]):  # a sign or a word marks them as counts
            return at
    if possible[0] > 0 and all(_are_counts([cell]) for cell in columns[0]):
        return None  # the first column holds counts too, but repeats one
    return possible[0]


def _bare_lines(name: str, text: str) -> list[Step] | None:
    """A count and a bet on each line, in no even columns. None if the lines are only a list of bets."""
    lines = text.split("\n")
    as_list = _bets_from_zero(re.findall(r"[^\s,;]+", text))
    if as_list is not None and _rises(as_list):
        return None
    if all(amount_in(line) is not None and " " not in line for line in lines):
        return None
    matches = [match for match in map(_COUNT_THEN_BET.fullmatch, lines) if match]
    steps = _all_read(step_in(match["counts"], match["bet"]) for match in matches)
    counts = [match["counts"] for match in matches]
    if steps and len(steps) == len(lines) and _are_counts(counts) and _rises(steps):
        return steps
    raise InputError(f"{name} has no header, so its columns are ambiguous. Start it with the line count,bet.")


def _all_read(steps: Iterable[Step | None]) -> list[Step] | None:
    """None if any one could not be read."""
    found = list(steps)
    read = [step for step in found if step]
    return read if len(read) == len(found) else None


def _bets_from_zero(bets: list[str]) -> list[Step] | None:
    return _all_read(bet_in(count, bet) for count, bet in enumerate(bets))


def _are_counts(column: Sequence[str]) -> bool:
    """Each cell is a different count, of a likely size."""
    counts = {count_in(cell) for cell in column}
    sizes = [abs(count) for count in counts if count is not None]
    most = LIKELY_COUNT if all(cell.isdigit() for cell in column) else HIGHEST_COUNT
    return len(sizes) == len(column) and max(sizes) <= most


def _total(steps: list[Step]) -> float:
    return sum(step.bet for step in steps)


def _in_proportion(units: list[Step], money: list[Step]) -> bool:
    total_units = _total(units)
    total_money = _total(money)
    return all(math.isclose(a.bet * total_money, b.bet * total_units) for a, b in zip(units, money, strict=True))


def _rises(steps: list[Step]) -> bool:
    """With no header to say so, a reading in which the bets fall is more likely a wrong one."""
    return all(lower.bet <= higher.bet for lower, higher in pairwise(sorted(steps)))


def _sloped(base: str, rise: str, cap: str) -> list[Step]:
    first, more = amount_in(base), amount_in(rise)
    if first is None or more is None:
        raise _unreadable(f"base={base},step={rise},cap={cap}")
    progress.note(f"Took the ramp as {first:.12g} at a count of 0, and {more:.12g} more for each point up to +{cap}.")
    return [Step(count, first + count * more) for count in range(int(cap) + 1)]


def _keyed(text: str) -> list[Step]:
    """`1:10, 2:50, 4+:1,500`. No count has three digits, so a comma before three marks thousands."""
    joined = _THOUSANDS_COMMA.sub("", text)
    joined = _UNITS_BESIDE_MONEY.sub("", joined)
    steps = []
    for part in _BETWEEN_STEPS.split(joined):
        part = part.strip(" \t|)")
        if not part:
            continue
        match = _KEYED_STEP.fullmatch(part)
        step = step_in(match["counts"], match["bet"]) if match else None
        if step is None:
            raise _unreadable(text)
        steps.append(step)
    return steps


def _listed(text: str) -> list[Step]:
    """Bets alone, for the counts 0, 1, 2…"""
    joined = _THOUSANDS_OF_MONEY.sub(r"\1\2", text)
    if doubt := _doubtful_comma(joined):
        if not re.search(r"\d,?\s+\S|;", joined):  # nothing but commas tells the bets apart
            raise InputError(
                f"In the ramp {quoted(text)}, {doubt} could be one bet or two. "
                "Leave out the commas in thousands, or write count:bet steps."
            )
        joined = _THOUSANDS_COMMA.sub("", joined)
    bets = [part.strip() for part in _BETWEEN_BETS.split(joined) if part.strip()]
    steps = _bets_from_zero(bets)
    if not steps:
        raise _unreadable(text)
    progress.note(f"Took the list {quoted(text)} to start at a count of 0. Write count:amount steps to say otherwise.")
    return steps


def _doubtful_comma(text: str) -> str | None:
    """One that makes no sense between two bets, since a number would start with 0 or the bets would drop."""
    before = 0
    for number in _NUMBER_AND_NEXT.finditer(text):
        whole, three_more = number["whole"], number["three_more"]
        drops = int(whole) < before and len(whole) < 3
        if three_more and (three_more.startswith("0") or drops):
            return f"{whole},{three_more}"
        before = int(whole)
    return None


def _unreadable(text: str) -> InputError:
    return InputError(f"Cannot read the ramp {quoted(text)}. Write count:bet steps, like 1:10,2:50,4:150.")
