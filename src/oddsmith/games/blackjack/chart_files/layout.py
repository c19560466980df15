"""Finding a chart's lines in a sheet, whatever lies around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.games.blackjack.chart_files.codes import KNOWN, code_of, joined
from oddsmith.games.blackjack.chart_files.labels import Label, heading_kind, parse_label, up_card
from oddsmith.games.blackjack.charts import CODES

MAX_LINES, MAX_WIDTH = 20_000, 400
_TENS = dict.fromkeys("JQK", "T")


@dataclass
class Line:
    where: str
    label: Label | None
    cells: dict[str, str]  # codes by up card
    heading: str  # the kind of hand that it stands under, if any
    section: int  # counts headings
    block: int  # counts headings and headers


@dataclass
class Layout:
    """Reads sheets one after another into `lines`."""

    ups: Sequence[str]  # of the game
    own: dict[str, str]  # codes
    columns: list[str] | None  # as the user gave them
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    section: int = 0
    block: int = 0

    def read(self, sheet: Sheet, heading: str = "") -> None:
        if len(sheet.rows) > MAX_LINES or any(
            sum(map(len, row.cells)) + len(row.cells) > 10 * MAX_WIDTH for row in sheet.rows
        ):
            raise InputError(f"{sheet.name} is too long or wide for a chart. Check that it is the right file.")
        self.name, self.heading, self.header, self.places = sheet.name, heading, self.columns, range(0)
        self.section += 1
        self.block += 1
        rows, shape = self._as_grid(sheet.rows)
        shape += f", {heading} hands by its name" * bool(heading)
        before, skipped = len(self.lines), [row.line for row in rows if not self._take(row)]
        if len(self.lines) == before:
            return
        text = (
            f"; took line{'s' * (len(skipped) > 1)} {', '.join(map(str, skipped[:12]))} for titles or notes"
            if skipped
            else ""
        )
        columns = " ".join(self.header or ["?"])
        self.notes.append(
            f"{sheet.name}: {sheet.form}{shape}; {len(self.lines) - before} rows against {columns}{text}."
        )

    def _take(self, row: Row) -> bool:
        """Returns whether the row was part of the chart."""
        text, *remark = re.split(r"\s*(?://|(?<=\s)#)\s*", "\x1f".join(map(joined, row.cells)), maxsplit=1)
        cells = text.split("\x1f")
        words = [word for cell in cells for word in cell.split()]
        if self._take_header(cells, words) or self._take_heading(" ".join(words)):
            return True
        if row.comment or not words:
            return False
        where, width = f"{self.name}, line {row.line}", len(self.header or self.ups)
        if heading_kind(cells[0]) not in ("", self.heading) and cells[1:] and parse_label(cells[1]):
            self._take_heading(cells[0])  # perhaps a merged cell down the side
        if not (parts := self._split(where, cells, words, width)):
            return False
        typed, plays = parts
        label = parse_label(typed or "".join(remark).replace("\x1f", ","))
        if typed and not label:
            raise InputError(
                f"{where}: cannot read the hand {quoted(typed)}. Write it like hard 16, soft 18 or pair 8."
            )
        if self.header is None:
            rows = "" if label else ",rows=hard 4-21 soft 13-21 pair 2-A"
            raise InputError(
                f"{self.name} has no header of up cards{'' if label else ' and no names for its rows'}, "
                f"so their order is ambiguous. Say it after the file's name, "
                f"like FILE:columns=ace-last{rows} (or columns=ace-first)."
            )
        found: dict[str, str] = {}
        for up, play in zip(self.header, plays, strict=True):
            if found.setdefault(_TENS.get(up, up), code := self._code(where, play)) != code:
                raise InputError(f"{where}: the ten and the picture cards are played differently. Make them agree.")
        self.lines.append(Line(where, label, found, self.heading, self.section, self.block))
        return True

    def _split(self, where: str, cells: list[str], words: list[str], width: int) -> tuple[str, list[str]] | None:
        """A row's label and plays, or None if it is only text."""
        if self.places:  # cells under their header; notes may stand to the right
            left, under = (
                " ".join(cells[: self.places[0]]).strip(),
                (cells + [""] * self.places.stop)[self.places[0] : self.places.stop],
            )
            beyond = [cell for cell in cells[self.places.stop :][:1] if cell and self._is_play(cell)]
            blanks = self.heading == "surrender" or left.lower().startswith("sur")
            if not beyond and parse_label(left) and all(self._is_play(c) or (blanks and c in "-") for c in under):
                return left, [cell.strip("-") or "n" for cell in under]
        plays = next((at for at, word in enumerate(reversed(words)) if not self._is_play(word)), len(words))
        cuts = [at for at in range(1, min(len(words), 6)) if parse_label(" ".join(words[:at]))]
        if plays >= width:
            is_legend = not cuts and any(len(w) > 3 and w[0].lower() == v.lower() for v, w in pairwise(words))
            if len(words) - width in (0, *cuts) or not (cuts or plays > width):
                return None if is_legend else (" ".join(words[:-width]), words[-width:])
        elif cuts and cuts[-1] == len(words) - 1 and code_of(words[-1], {}) and len(words[-1]) > 2:
            self.notes.append(f"{where}: took its one play for every up card.")
            return " ".join(words[:-1]), words[-1:] * width
        rest = words[cuts[-1] :] if cuts else words
        if len(rest) == width and cuts and 2 * sum(len(word) == 1 or self._is_play(word) for word in rest) >= width:
            return " ".join(words[: cuts[-1]]), rest
        likely = sum(bool(code_of(word, self.own)) for word in rest)
        if (cuts and 3 * likely > 2 * len(rest)) or plays >= width or (cuts and plays > width / 2):
            raise InputError(
                f"{where}: {quoted(' '.join(words), 30)} does not have {width} plays, one for each up card. Correct it."
            )
        return None

    def _is_play(self, word: str) -> bool:
        return bool(code_of(word, self.own)) or re.fullmatch(r"\d", word) is not None

    def _code(self, where: str, play: str) -> str:
        if code := code_of(play, self.own):
            return code
        fix = f"Use {' '.join(CODES)}, or say what each means after the file's name, like FILE:codes=1:H,2:S,X:Rh."
        if len(play) == 1:
            raise InputError(f"{where}: the code {quoted(play)} is ambiguous. {fix}")
        raise InputError(f"{where}: {unknown('code', play, KNOWN, fix)}")

    def _take_heading(self, text: str) -> bool:
        if kind := heading_kind(text):
            self.heading, self.section, self.block = kind, self.section + 1, self.block + 1
        return bool(kind)

    def _take_header(self, cells: list[str], words: list[str]) -> bool:
        for parts in (cells, words):
            if len(runs := self._runs(parts)) == 1 and not any(code_of(word, {}) for word in parts[runs[0].stop :][:1]):
                header = [up_card(part, self.ups) or "" for part in parts[runs[0].start : runs[0].stop]]
                if len(header) < min(len(self.ups), 5) and (self.header or runs[0].stop < len(parts)):
                    return False
                self.header, self.places, self.block = header, runs[0] if parts is cells else range(0), self.block + 1
                self._take_heading(" ".join(parts[: runs[0].start]))
                return True
        return False

    def _runs(self, parts: Sequence[str]) -> list[range]:
        """Where distinct up cards stand side by side."""
        cards = [up_card(part, self.ups) for part in parts]
        edges = [-1, *(at for at, card in enumerate(cards) if not card), len(cards)]
        runs = [range(a + 1, b) for a, b in pairwise(edges) if b - a > min(2, len(self.ups))]
        return [run for run in runs if len({cards[at] for at in run}) == len(run)]

    def _as_grid(self, rows: list[Row]) -> tuple[list[Row], str]:
        """Other shapes, turned into one with a row for each hand."""
        strips = max(
            ([run for run in self._runs(row.cells) if len(run) >= len(self.ups)] for row in rows), key=len, default=[]
        )
        if len(strips) > 1:
            edges = pairwise([0, *(run.stop for run in strips[:-1]), None])
            return [
                row._replace(cells=row.cells[a:b]) for a, b in edges for row in rows if any(row.cells[a:b])
            ], ", tables side by side"
        table = [row for row in rows if len(row.cells) > 2 and not row.comment]
        if strips or len(table) < len(self.ups):
            return rows, ""
        down = any(len(run) >= len(self.ups) for run in self._runs([row.cells[0] for row in table]))
        if down and len(table) <= len(self.ups) + 4 and len(table[0].cells) > len(table) + 4:
            turned = zip_longest(*(row.cells for row in table), fillvalue="")
            return [Row(table[0].line, list(cells)) for cells in turned], ", with the up cards down the side"
        return self._from_cells(table) or (rows, "")

    def _from_cells(self, table: list[Row]) -> tuple[list[Row], str] | None:
        """One row for each cell of the chart."""
        width = len(table[len(table) // 2].cells)
        body = [row for row in table if len(row.cells) == width and any(up_card(cell, self.ups) for cell in row.cells)]
        if width > 6 or len(body) < 3 * len(self.ups):
            return None
        names = next(
            ([c.lower() for c in row.cells] for row in table if len(row.cells) == width and row not in body[:3]), []
        )
        names = names if table[0] is not body[0] and names else [""] * width
        columns = list(zip(*(row.cells for row in body), strict=True))
        cards = [{_TENS.get(card := up_card(cell, self.ups) or "", card) for cell in column} for column in columns]
        ups = [at for at in range(width) if cards[at] == set(self.ups)]
        ups = [at for at in ups if re.search("dealer|up", names[at])] or ups
        if not ups:
            return None
        up = ups[-1]
        play = next(
            (at for at, name in enumerate(names) if re.search("action|move|decision|code|play$", name)), width - 1
        )
        hands: dict[str, list[tuple[int, dict[str, str]]]] = {}
        for row in body:
            parts = [_flag(names[at], cell) for at, cell in enumerate(row.cells) if at not in (up, play)]
            groups = hands.setdefault(
                " ".join(sorted(filter(None, parts), key=lambda part: not heading_kind(part))), []
            )
            if not groups or row.cells[up] in groups[-1][1]:
                groups.append((row.line, {}))
            groups[-1][1][row.cells[up]] = row.cells[play]
        order = list(dict.fromkeys(columns[up]))
        grid = [
            Row(line, [hand, *(plays.get(card, "") for card in order)]) for hand in hands for line, plays in hands[hand]
        ]
        return [Row(0, ["", *order]), *sorted(grid)], ", one row for each cell"


def _flag(name: str, cell: str) -> str:
    """A yes or no column, such as `usable_ace`, as a word of the label."""
    kind = "soft" if re.search("soft|ace", name) else "pair" if re.search("pair|split", name) else ""
    answers = dict.fromkeys(("true", "yes", "y", "1"), kind) | dict.fromkeys(("false", "no", "n", "0"), "")
    return answers.get(cell.lower(), cell) if kind else cell
