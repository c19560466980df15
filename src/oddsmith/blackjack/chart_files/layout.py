"""Finding a chart's lines in a sheet, whatever lies around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from oddsmith.blackjack.chart_codes import CODES
from oddsmith.blackjack.chart_files import long_form
from oddsmith.blackjack.chart_files.codes import KNOWN, code_of, joined
from oddsmith.blackjack.chart_files.labels import TENS, Label, heading_kind, heading_part, parse_label, up_card
from oddsmith.blackjack.chart_files.shapes import up_card_runs, usual_shape
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.storage.sheets import Row, Sheet
from oddsmith.core.storage.workbooks import check_read, is_unread

MAX_LINES = 20_000
MAX_CHARACTERS = 4000  # of a row, with one for each cell
_LABEL_WORDS = 5  # at most
_SURE_HEADER = 5  # so many up cards side by side are no accident
_BETWEEN_CELLS = "\x1f"  # while a row is searched as one text


@dataclass
class Line:
    where: str
    label: Label | None
    cells: dict[str, str]  # codes by up card
    heading: str  # the kind of hand that it stands under, if any
    section: int  # counts headings
    block: int  # counts headings and headers
    part: str  # the section of the chart that it belongs to: for free or doubled hands, or empty


class _Typed(NamedTuple):
    """A row of the chart as it was written."""

    label: str
    plays: list[str]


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

    # Of the sheet that is being read.
    name: str = ""
    heading: str = ""  # the last one met
    part: str = ""  # likewise
    header: list[str] | None = None  # the up cards of the last one met
    places: range = range(0)  # the cells that they stand in, if each has its own

    def read(self, sheet: Sheet, heading: str = "", part: str = "") -> None:
        if len(sheet.rows) > MAX_LINES or any(map(_is_too_wide, sheet.rows)):
            raise InputError(f"{sheet.name} is too long or wide for a chart. Check that it is the right file.")
        self.name = sheet.name
        self.heading = heading
        self.part = part
        self.header = self.columns
        self.places = range(0)
        self.section += 1
        self.block += 1

        rows, shape = usual_shape(sheet, self.ups)
        if any(long_form.is_header(row.cells) for row in rows) and not self._has_up_cards(rows):
            self.lists.append(sheet.name)
            return
        lines_before = len(self.lines)
        skipped = []
        for row in rows:
            if not self._take(row):
                skipped.append(row.line)
        found = len(self.lines) - lines_before
        if not found:
            return

        note = f"{sheet.name}: {sheet.form}{shape}"
        if heading:
            note += f", {heading} hands by its name"
        note += f"; {found} rows against {' '.join(self.header or ['?'])}"
        if skipped:
            noun = "lines" if len(skipped) > 1 else "line"
            note += f"; took {noun} {', '.join(map(str, skipped[:12]))} for titles or notes"
        self.notes.append(f"{note}.")

    @property
    def _width(self) -> int:
        """How many plays a row has."""
        return len(self.header or self.ups)

    def _take(self, row: Row) -> bool:
        """Returns whether the row was part of the chart."""
        cells, remark = _without_remark(row.cells)
        words = " ".join(cells).split()
        if self._take_header(cells, words) or self._take_heading(" ".join(words)):
            return True
        if row.comment or not words:
            return False
        where = f"{self.name}, line {row.line}"
        self._check_read(where, cells)
        if heading_kind(cells[0]) and len(cells) > 1 and parse_label(cells[1]):  # perhaps a merged cell down the side
            if heading_kind(cells[0]) != self.heading:
                self._take_heading(cells[0])
            if not parse_label(" ".join(cells[:2])):
                cells[0] = ""
        typed = self._split_by_cells(cells) or self._split_by_words(where, cells)
        if typed is None:
            return False
        self._add_line(where, typed, remark)
        return True

    def _add_line(self, where: str, typed: _Typed, remark: str) -> None:
        """A row with no label may name its hand in a remark."""
        label = parse_label(typed.label or remark)
        if typed.label and not label:
            raise InputError(
                f"{where}: cannot read the hand {quoted(typed.label)}. Write it like hard 16, soft 18 or pair 8."
            )
        if self.header is None:
            nameless = "" if label else " and no names for its rows"
            rows = "" if label else ",rows=hard 4-21 soft 13-21 pair 2-A"
            raise InputError(
                f"{self.name} has no header of up cards{nameless}, "
                f"so their order is ambiguous. Say it after the file's name, "
                f"like FILE:columns=ace-last{rows} (or columns=ace-first)."
            )
        codes: dict[str, str] = {}
        for up, play in zip(self.header, typed.plays, strict=True):
            code = self._code(where, play)
            if codes.setdefault(TENS.get(up, up), code) != code:
                raise InputError(f"{where}: the ten and the picture cards are played differently. Make them agree.")
        part = label.part if label and label.part else self.part
        self.lines.append(Line(where, label, codes, self.heading, self.section, self.block, part))

    def _check_read(self, where: str, cells: list[str]) -> None:
        """A formula or a date may stand in a title or beside the chart, but not in a row of it."""
        own = cells[: self.places.stop] if self.places else cells
        is_row = any(parse_label(cell) or code_of(cell, self.own) for cell in own) and len(own) > 1
        if (self.header and is_row) or sum(map(is_unread, own)) >= self._width:
            check_read(own, where)

    def _has_up_cards(self, rows: list[Row]) -> bool:
        return any(self._is_sure_header(run) for row in rows for run in up_card_runs(row.cells, self.ups))

    def _is_sure_header(self, run: range) -> bool:
        return len(run) >= min(len(self.ups), _SURE_HEADER)

    def _split_by_cells(self, cells: list[str]) -> _Typed | None:
        """For plays that stand under their up cards. Notes may stand to the right."""
        if not self.places:
            return None
        start, stop = self.places.start, self.places.stop
        padded = cells + [""] * (stop + 1)
        label = " ".join(cells[:start]).strip()
        plays = padded[start:stop]
        if self._is_play(padded[stop]) or not parse_label(label):
            return None
        blank_means_no = self.heading == "surrender" or label.lower().startswith("sur") or "doubled" in self.part
        blanks = ("", "-") if blank_means_no else ()
        if not all(self._is_play(play) or play in blanks for play in plays):
            return None
        return _Typed(label, [play.strip("-") or "n" for play in plays])

    def _split_by_words(self, where: str, cells: list[str]) -> _Typed | None:
        """None if the row is only text. One that looks like a damaged row of the chart is refused."""
        words = " ".join(cells).split()
        width = self._width
        plays_at_end = self._count_plays_at_end(words)
        possible = range(1, min(len(words), _LABEL_WORDS + 1))
        label_lengths = [length for length in possible if parse_label(" ".join(words[:length]))]
        longest_label = max(label_lengths, default=0)
        label = " ".join(words[:longest_label])
        rest = words[longest_label:]

        if plays_at_end >= width:
            fits_a_label = len(words) - width in (0, *label_lengths)
            has_unknown_label = not label and plays_at_end == width
            if fits_a_label or has_unknown_label:
                if not label and _is_legend(words):
                    return None
                return _Typed(" ".join(words[:-width]), words[-width:])
        elif label and len(rest) == 1 and _ends_in_one_play(cells, words):
            self.notes.append(f"{where}: took its one play for every up card.")
            return _Typed(label, rest * width)

        # Some of the plays may be unknown codes, which are refused later by name.
        like_plays = sum(len(word) == 1 or self._is_play(word) for word in rest)
        if label and len(rest) == width and like_plays >= width / 2:
            return _Typed(label, rest)

        codes = sum(code_of(word, self.own) is not None for word in rest)
        mostly_plays = 3 * codes > 2 * len(rest) or plays_at_end > width / 2
        if plays_at_end >= width or (label and mostly_plays):
            raise InputError(
                f"{where}: {quoted(' '.join(words), 30)} does not have {width} plays, one for each up card. Correct it."
            )
        return None

    def _count_plays_at_end(self, words: list[str]) -> int:
        for count, word in enumerate(reversed(words)):
            if not self._is_play(word):
                return count
        return len(words)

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
        kind = heading_kind(text)
        if opened := heading_part(text):
            self.part, kind = opened
        elif not kind:
            return False
        self.heading = kind
        self.section += 1
        self.block += 1
        return True

    def _take_header(self, cells: list[str], words: list[str]) -> bool:
        """The up cards may have a cell each, or share one."""
        for parts in (cells, words):
            runs = up_card_runs(parts, self.ups)
            if len(runs) != 1:
                continue
            run = runs[0]
            after = parts[run.stop :]
            if after and code_of(after[0], {}):  # it is a hand's cards, and its plays follow
                continue
            if not self._is_sure_header(run) and (self.header or after):
                return False
            self.header = [up_card(parts[at], self.ups) or "" for at in run]
            self.places = run if parts is cells else range(0)
            self.block += 1
            self._take_heading(" ".join(parts[: run.start]))
            return True
        return False


def _is_too_wide(row: Row) -> bool:
    return sum(map(len, row.cells)) + len(row.cells) > MAX_CHARACTERS


def _without_remark(cells: list[str]) -> tuple[list[str], str]:
    """The cells before any // or #, with each code as one word, and the remark that follows."""
    whole = _BETWEEN_CELLS.join(map(joined, cells))
    text, *remark = re.split(r"\s*(?://|(?<=\s)#)\s*", whole, maxsplit=1)
    return text.split(_BETWEEN_CELLS), "".join(remark).replace(_BETWEEN_CELLS, ",")


def _is_legend(words: list[str]) -> bool:
    """As `H Hit S Stand` is."""
    return any(len(word) > 3 and word[0].lower() == letter.lower() for letter, word in pairwise(words))


def _ends_in_one_play(cells: list[str], words: list[str]) -> bool:
    """As `17+, stand` does. More cells before the play are no hand, but other data."""
    filled = [cell for cell in cells if cell]
    return len(filled) <= 3 and len(words[-1]) > 2 and code_of(words[-1], {}) is not None
