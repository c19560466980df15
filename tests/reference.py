"""Reads the manual's reference pages as sections, each with its prose and the rows of its tables."""

import re
from dataclasses import dataclass, field

from tests.support import ROOT

PAGES = ("commands.md", "results.md", "python.md")
NAME_COLUMNS = ("Option", "Argument", "Field", "Key", "Member")  # a table that starts with one describes names
FEWEST_WORDS = 5

Row = dict[str, str]  # its cells, by their columns' headings


@dataclass
class Section:
    heading: str
    prose: str = ""
    rows: dict[str, Row] = field(default_factory=dict)  # by the name that each describes


def read_pages():
    return {page: (ROOT / "docs" / page).read_text(encoding="utf-8") for page in PAGES}


def sections_of(pages):
    """By their places, such as `commands.md#solve`. A section ends at the next heading of any level."""
    sections = {}
    for page, text in pages.items():
        without_code = re.sub(r"(?ms)^```.*?^```", "", text)
        for part in re.split(r"(?m)^#+ ", without_code)[1:]:
            heading, _, body = part.partition("\n")
            place = place_of(page, heading)
            assert place not in sections, f"Two headings lead to {place}"
            sections[place] = _section(heading, body)
    return sections


def place_of(page, heading):
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"{page}#{anchor}"


def code_in(text):
    return re.findall(r"`([^`]+)`", text)


def first_link(text, place):
    """Where it leads, from a text that stands at `place`. None if there is no link."""
    link = re.search(r"\]\(([^)#]*)#([^)]+)\)", text)
    if link is None:
        return None
    page = link[1] or place.partition("#")[0]
    return f"{page}#{link[2]}"


def is_description(text, name):
    """Whether it has several words of its own. Code, a link's address and the name's own words do not count."""
    prose = re.sub(r"`[^`]*`|\]\([^)]*\)", " ", text)
    return len(_words(prose) - _words(name)) >= FEWEST_WORDS


def _words(text):
    return set(re.findall(r"[a-z]+", text.lower()))


def _section(heading, body):
    section = Section(heading)
    columns = []
    for line in body.splitlines():
        if not line.startswith("|"):
            columns = []
            section.prose += f"{line}\n"
        elif not columns:
            columns = _cells(line)
        elif columns[0] in NAME_COLUMNS:
            cells = _cells(line)
            for code in code_in(cells[0]):
                name = code.partition("(")[0]  # a method is written with its arguments
                assert name not in section.rows, f"{heading} has two rows for {name}"
                section.rows[name] = dict(zip(columns, cells, strict=True))
    return section


def _cells(line):
    between_bars = re.split(r"(?<!\\)\|", line)[1:-1]
    return [cell.strip() for cell in between_bars]
