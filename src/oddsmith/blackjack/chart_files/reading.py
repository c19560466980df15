"""From sheets to a chart, with a note of everything that was assumed. No play is ever repaired."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from oddsmith.blackjack.chart_codes import (
    DOUBLED_CODES,
    IMPLIED_HITS,
    LIMITED_CODES,
    REDOUBLE_OR_RESCUE,
    limit_of,
    without_limit,
)
from oddsmith.blackjack.chart_files.codes import parse_own
from oddsmith.blackjack.chart_files.hands import settle
from oddsmith.blackjack.chart_files.labels import ACE, Label, heading_part, up_card
from oddsmith.blackjack.chart_files.layout import Layout, Line
from oddsmith.blackjack.charts import Chart, chart_rows, row_number, row_order, totals_of
from oddsmith.blackjack.decks import ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.situations import ChartRow, in_section
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.storage.sheets import Sheet
from oddsmith.core.storage.workbooks import check_read

MAX_ROWS = 3000
OPTIONS: dict[str, tuple[str, ...]] = {
    "columns": (),
    "rows": (),
    "codes": (),
    "sheet": (),
    "double": ("hit", "stand"),
    "surrender": ("hit", "stand"),
    "missing": ("hit", "stand", "hard"),
    "unsplit": ("written", "total"),
}
_AFTER_A_DOUBLE = {code: code for code in DOUBLED_CODES} | {"D": "Ds", "R": "Rs", "Y": "Rs", "N": "S"}


def parse_chart(sheets: Sequence[Sheet], game: Blackjack, options: Mapping[str, str]) -> tuple[Chart, list[str]]:
    """The chart, and how it was understood."""
    for key, value in options.items():
        if key not in OPTIONS:
            raise unknown("option of a chart,", key, OPTIONS)
        if OPTIONS[key] and value not in OPTIONS[key]:
            raise unknown(f"value of {key},", value, OPTIONS[key])
    name = sheets[0].name if sheets else "The workbook"
    if "sheet" in options:
        sheets = [sheet for sheet in sheets if sheet.name.endswith(f"sheet {options['sheet']}")]
    layout = Layout(game.labels, parse_own(options.get("codes", "")), _columns(options.get("columns"), game.labels))
    for sheet in sheets:
        part, kind = _part_and_kind_in_name(sheet.name) if len(sheets) > 1 else ("", "")
        layout.read(sheet, kind, part)
    if not layout.lines:
        check_read((cell for sheet in sheets for row in sheet.rows for cell in row.cells), name)
    if layout.lists and not layout.lines:
        raise InputError(
            f"{name} holds no chart: it lists plays for some cells only. "
            "Give a play for every hand and up card, or give a list of indices to `count --indices`."
        )
    layout.notes += [f"Left out {sheet}, which lists plays for some cells only." for sheet in layout.lists]
    if not 0 < len(layout.lines) <= MAX_ROWS:
        raise InputError(
            f"{name} holds no chart. Give a header of up cards and a row for each hand, as `solve --out` writes."
        )
    draft = _Draft(name, game, options, layout.notes)
    for lines in [layout.lines] if "rows" in options else _by_part(layout.lines):
        for line, label in settle(lines, options.get("rows"), game.labels, layout.notes):
            draft.add(line, label)
    return draft.finished(), list(dict.fromkeys(layout.notes))


def _columns(typed: str | None, ups: Sequence[str]) -> list[str] | None:
    orders = {"ace-last": list(ups), "ace-first": ace_first(ups)}
    if typed is None:
        return None
    if typed.lower() in orders:
        return orders[typed.lower()]
    cards = [up_card(word, ups) or "" for word in re.findall(r"[^\s,;]+", typed)]
    if not all(cards) or len(set(cards)) < max(len(cards), len(ups)):
        raise unknown("order of columns", typed, orders, "Use ace-first, ace-last, or list the up cards.")
    return cards


def _part_and_kind_in_name(name: str) -> tuple[str, str]:
    file_or_sheet = Path(name.rpartition(", sheet ")[2])
    if named := heading_part(re.sub("[_-]", " ", file_or_sheet.stem)):
        return named
    words = re.findall(r"(hard|soft|pair|split|surrender)(?![ _-]?17)", file_or_sheet.name.lower())
    return "", words[0].replace("split", "pair") if len(words) == 1 else ""


def _by_part(lines: list[Line]) -> list[list[Line]]:
    """The sections of a chart name the same totals, so each is settled by itself."""
    parts: dict[str, list[Line]] = {}
    for line in lines:
        parts.setdefault(line.part, []).append(line)
    return list(parts.values())


@dataclass
class _Draft:
    """A chart's lines by the rows that they cover, until all are in."""

    name: str
    game: Blackjack
    options: Mapping[str, str]
    notes: list[str]
    rows: dict[str, Line] = field(default_factory=dict)
    surrenders: dict[str, Line] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.totals = totals_of(self.game)
        self.usual = self.game.shoe.has_usual_values
        self.known = set(chart_rows(self.game))  # the rows that a chart may have
        self.known.update(f"pair {up}" for up in self.game.labels)
        if self.usual:
            self.known.update(f"hard {total}" for total in range(5, 21))
            self.known.update(f"soft {total}" for total in range(13, 21))

    def add(self, line: Line, label: Label) -> None:
        kind = {"surrender": "hard", "surrender pair": "pair"}.get(label.kind, label.kind)
        if missing := [up for up in self.game.labels if up not in line.cells]:
            raise InputError(
                f"{self.name} has no column for {missing[0]}, which this game needs. Add it, or use its deck."
            )
        start = in_section("" if kind == "pair" else line.part, kind)  # a free pair plays by the row of any other
        rows = [row for row in self.known if row.startswith(start) and label.low <= _number(row) <= label.high]
        if not rows and self.usual and (label.low % 1 or (kind == "soft" and label.high < 11)):
            raise InputError(f"{line.where}: there is no hand {kind} {label.low:g}. Correct it, or use its deck.")
        if not rows and (line.part or kind == "bonus"):
            self.notes.append("Left out rows for free, doubled or bonus hands that these rules do not have.")
        elif not rows:
            self.notes.append("Left out rows for hands that have no choice or cannot occur, such as 21.")
        is_overlay = "surrender" in label.kind and "doubled" not in line.part
        given = self.surrenders if is_overlay else self.rows
        for row in rows:
            earlier = given.setdefault(row, line)
            if earlier.cells != line.cells:
                pick = " Pick one sheet with FILE:sheet=NAME." if "sheet" in line.where else ""
                raise InputError(
                    f"{line.where}: {row} is given twice, differently (see {earlier.where}). Keep one.{pick}"
                )

    def finished(self) -> Chart:
        self.written = {without_limit(code) for line in self.rows.values() for code in line.cells.values()}
        self.chart = Chart()
        for row in sorted({*self.rows, *chart_rows(self.game)}, key=row_order):  # totals come before pairs
            if row in self.rows:
                self.chart[row] = {up: self._code(row, up) for up in self.game.labels}
            elif not self._may_be_left_out(row):
                self.chart[row] = self._filled(row)
            if row in self.surrenders:
                self._add_surrenders(row)
        self._tell_gaps()
        self._tell_what_a_variant_lacks()
        return self.chart

    def _may_be_left_out(self, row: str) -> bool:
        return not row.startswith(("hard", "soft")) or (row in IMPLIED_HITS and row in self.totals.values())

    def _add_surrenders(self, row: str) -> None:
        cells = self.chart.setdefault(row, {up: self._as_total(row, up) for up in self.game.labels})
        for up, code in cells.items():
            answer = self.surrenders[row].cells[up]
            if answer != "N" and answer[0] not in "YR":
                raise InputError(
                    f"{self.surrenders[row].where}: a surrender row holds Y or N, not {answer}. Correct it."
                )
            if answer != "N":
                cells[up] = _with_limit_of(code, f"R{without_limit(code)[-1].lower()}")  # it falls back on the cell's
        self.notes.append("Laid the surrender rows over the others.")

    def _code(self, row: str, up: str) -> str:
        line = self.rows[row]
        written = line.cells[up]
        if ChartRow.of(row).is_doubled:
            if written not in _AFTER_A_DOUBLE:
                fix = f"Use {either(DOUBLED_CODES)}."
                raise InputError(f"{line.where}: {row} may only stand, redouble or be rescued, not {written}. {fix}")
            return _AFTER_A_DOUBLE[written]
        if written == REDOUBLE_OR_RESCUE:
            raise InputError(f"{line.where}: {written} is for a doubled hand, which {row} is not. Change it.")
        return _with_limit_of(written, self._plain_code(row, up, without_limit(written)))

    def _plain_code(self, row: str, up: str, code: str) -> str:
        line = self.rows[row]
        pair = row.startswith("pair")
        if not pair and (code[0] in "PYN" or code == "Rp"):
            raise InputError(f"{line.where}: {row} is no pair and cannot be split. Change the {code}.")
        if code.startswith("P") and code != "P":
            das = self.game.rules.double_after_split
            self.notes.append(
                f"Splits that need doubling after a split are {'' if das else 'not '}taken under these rules."
            )
            code = "P" if das else code[1].upper()
        if code == "N" or (pair and code in ("H", "S") and self.options.get("unsplit") == "total"):
            self.notes.append("A pair that is not split plays as its total.")
            return self._as_total(row, up)
        if row == "pair T" and code == "H":
            self.notes.append(
                "It hits a pair of tens, as written. If hit means only 'do not split', add FILE:unsplit=total."
            )
        if code in ("D", "R"):
            return self._fallback(row, code)
        return "P" if code == "Y" else code

    def _fallback(self, row: str, code: str) -> str:
        """For a bare D or R."""
        option = "double" if code == "D" else "surrender"
        if code == "R" and "P" in self.rows[row].cells.values() and option not in self.options:
            self.notes.append(f"Where surrender is not allowed, R on {row} splits.")
            return "Rp"
        total = self.totals.get(row, row)
        is_high = row_number(total) >= (18 if ChartRow.of(total).kind == "soft" else 17)
        stands = is_high and f"{code}s" not in self.written  # a chart that writes Ds anywhere would write it here
        otherwise = self.options.get(option, "stand" if stands else "hit")
        where = f" on {row}" if stands else ""
        self.notes.append(f"A bare {option}{where} {otherwise}s where it is not allowed; FILE:{option}= sets that.")
        return code + otherwise[0]

    def _as_total(self, row: str, up: str) -> str:
        card = row.split()[1]
        total = "soft 12" if card == "A" else f"hard {2 * _number(row):g}"
        return without_limit(self.chart.get(total, {}).get(up, "H" if _number(total) <= 12 else "S"))

    def _filled(self, row: str) -> dict[str, str]:
        """For a total that the chart leaves out. Charts often stop where the play becomes obvious."""
        kind = row.split()[0]
        total = _number(row)
        given = [_number(other) for other in self.rows if other.startswith(kind)]
        if self.usual and given:
            always_hit_to = 8 if kind == "hard" else 12
            always_stand_from = 18 if kind == "hard" else 19
            if total < min(given) and total <= always_hit_to:
                return dict.fromkeys(self.game.labels, "H")
            if total > max(given) and total >= always_stand_from:
                return dict.fromkeys(self.game.labels, "S")
        wanted = self.options.get("missing")
        if wanted == "hard" and f"hard {total:g}" in self.chart:
            return dict(self.chart[f"hard {total:g}"])
        if wanted in ("hit", "stand"):
            return dict.fromkeys(self.game.labels, wanted[0].upper())
        raise InputError(
            f"{self.name} has no row {quoted(row)}, which this game needs. Add it, join several files as A+B+C, "
            f"or say how such hands play with FILE:missing={either(OPTIONS['missing'])}."
        )

    def _tell_gaps(self) -> None:
        filled = [row for row in self.chart if row not in self.rows and not row.startswith("pair")]
        hits = [row for row in filled if set(self.chart[row].values()) == {"H"}]
        stands = [row for row in filled if set(self.chart[row].values()) == {"S"}]
        mixed = [row for row in filled if row not in hits and row not in stands]
        for rows, verb in ((hits, "hit"), (stands, "stand"), (mixed, "play as hard totals")):
            if rows:
                self.notes.append(f"Filled in missing rows, which {verb}: {', '.join(rows)}.")
        if pairs := [row for row in chart_rows(self.game) if row.startswith("pair") and row not in self.chart]:
            self.notes.append(f"These have no row, and play as their totals: {', '.join(pairs)}.")

    def _tell_what_a_variant_lacks(self) -> None:
        left_out = [ChartRow.of(row) for row in chart_rows(self.game) if row not in self.chart]
        if any(row.section == "free" and f"{row.kind} {row.label}" not in IMPLIED_HITS for row in left_out):
            self.notes.append("A free hand with no row of its own plays like any other.")
        if any(row.is_doubled for row in left_out):
            self.notes.append("A doubled hand with no row stands.")

        limits = {limit_of(code) or 0 for cells in self.chart.values() for code in cells.values()}
        counted = max(situation.cards for situation in self.game.tables.situations)
        if max(limits) > counted and not self.game.rules.charlie:
            beyond = f" over {counted}" if counted else ""
            self.notes.append(f"Under these rules a chart cannot go by a limit on cards{beyond}, so that is ignored.")


def _with_limit_of(written: str, code: str) -> str:
    """A code that hits anyway needs none."""
    limited = f"{code}{limit_of(written)}"
    return limited if limited in LIMITED_CODES else code


def _number(row: str) -> float:
    """As a `Label` has it."""
    if ChartRow.of(row).kind == "bonus":
        return float(ChartRow.of(row).label.replace("-", ""))
    return ACE if row == "pair A" else row_number(row)
