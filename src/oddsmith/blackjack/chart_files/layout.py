"""Finding a chart's lines in a sheet, whatever lies around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from oddsmith.blackjack.chart_files import long_form
from oddsmith.blackjack.chart_files.codes import KNOWN, code_of, joined
from oddsmith.blackjack.chart_files.labels import TENS, Label, heading_kind, parse_label, up_card
from oddsmith.blackjack.charts import CODES
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read, is_unread

MAX_LINES, MAX_WIDTH = 20_000, 400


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
    lists: list[str] = field(default_factory=list)  # sheets of single plays, too few for a chart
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
        rows, shape = self._as_grid(self._hands_first(sheet.rows))
        if any(long_form.is_header(row.cells) for row in rows) and not self._has_up_cards(rows):
            self.lists.append(sheet.name)
            return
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
        self._check_read(where, cells, width)
        if heading_kind(cells[0]) and cells[1:] and parse_label(cells[1]):  # perhaps a merged cell down the side
            if heading_kind(cells[0]) != self.heading:
                self._take_heading(cells[0])
            if not parse_label(" ".join(cells[:2])):
                cells[0] = ""
                words = " ".join(cells).split()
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
            if found.setdefault(TENS.get(up, up), code := self._code(where, play)) != code:
                raise InputError(f"{where}: the ten and the picture cards are played differently. Make them agree.")
        self.lines.append(Line(where, label, found, self.heading, self.section, self.block))
        return True

    def _check_read(self, where: str, cells: list[str], width: int) -> None:
        """A formula or a date may stand in a title or beside the chart, but not in a row of it."""
        own = cells[: self.places.stop] if self.places else cells
        is_row = any(parse_label(cell) or code_of(cell, self.own) for cell in own) and len(own) > 1
        if (self.header and is_row) or sum(map(is_unread, own)) >= width:
            check_read(own, where)

    def _has_up_cards(self, rows: list[Row]) -> bool:
        return any(len(run) >= min(len(self.ups), 5) for row in rows for run in self._runs(row.cells))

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
        elif cuts and cuts[-1] == len(words) - 1 and _ends_in_one_play(cells, words):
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
        grid = long_form.as_grid(table, self.ups, self.name)
        return (grid, ", one row for each cell") if grid else (rows, "")

    def _hands_first(self, rows: list[Row]) -> list[Row]:
        """Where the hands stand among or after the up cards' columns, they are moved to the front."""
        for top, header in enumerate(rows):
            cards = [up_card(cell, self.ups) for cell in header.cells]
            plays = [at for at, card in enumerate(cards) if card]
            if len(plays) == len(set(filter(None, cards))) and set(self.ups) <= set(cards):
                hands = [at for at, name in enumerate(header.cells) if long_form.names_hand(name)]
                labels = (parse_label(" ".join(row.cells[: plays[0]])) for row in rows[top + 1 :])
                in_front = all(at < plays[0] for at in hands) or any(label and label.kind for label in labels)
                side_by_side = plays[-1] - plays[0] < len(plays)
                if not hands or (in_front and side_by_side):
                    return rows
                return rows[:top] + [_reordered(row, [*hands, *plays]) for row in rows[top:]]
        return rows


def _ends_in_one_play(cells: list[str], words: list[str]) -> bool:
    """As `17+, stand` does. More cells before the play are no hand, but other data."""
    filled = [cell for cell in cells if cell]
    return len(filled) <= 3 and len(words[-1]) > 2 and code_of(words[-1], {}) is not None


def _reordered(row: Row, order: list[int]) -> Row:
    if len(row.cells) == 1:
        return row
    return row._replace(cells=[row.cells[at] if at < len(row.cells) else "" for at in order])
