"""What every job's result can do."""

import dataclasses
import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypedDict

from oddsmith.core.frames import Columns, columns_of, frame_of
from oddsmith.core.lazy import imported
from oddsmith.core.pages import Page
from oddsmith.core.storage.records import Json

VIEWS = "oddsmith.workbench.views"


@dataclass(frozen=True)
class Terms:
    """How a game's figures are put in words."""

    in_bets: bool = False  # payoffs are for a bet of one, and are shown as percentages of it
    in_shares: bool = False  # payoffs are shares of one win, and are shown as percentages too
    conditions: str = ""  # under which its judge values a round, in a few words
    conditions_in_full: str = ""

    @property
    def in_percent(self) -> bool:
        return self.in_bets or self.in_shares


@dataclass
class Result:
    computed: ClassVar[tuple[str, ...]] = ()  # attributes worked out when first read
    view: ClassVar[str] = f"{VIEWS}:show_fields"  # module:name of what puts it on a page

    def to_dict(self) -> Json:
        """The command's JSON object."""
        stored = [one.name for one in dataclasses.fields(self) if not one.name.startswith("_")]
        return {name: plain(getattr(self, name)) for name in (*stored, *self.computed)}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def to_frame(self) -> Any:
        """Its main rows, as a data frame of pandas, or else of Polars."""
        return frame_of(self.main_columns())

    def main_columns(self) -> Columns:
        return flat_columns([self])

    def show_on(self, page: Page) -> None:
        show: Callable[[Result, Page], None] = imported(self.view)
        show(self, page)

    def _repr_html_(self) -> str:
        from oddsmith.core.notebook import NotebookPage  # slow to import

        page = NotebookPage()
        self.show_on(page)
        return page.html()


@dataclass(kw_only=True)
class GameResult(Result):
    rules: str  # the game in full
    deck: str | None
    _terms: Terms = field(default=Terms(), repr=False)

    @property
    def terms(self) -> Terms:
        return self._terms

    def show_on(self, page: Page) -> None:
        page.say(with_deck(self.rules, self.deck), "bold")
        super().show_on(page)


class About(TypedDict):
    """The fields of a `GameResult`."""

    rules: str
    deck: str | None
    _terms: Terms


def with_deck(rules: str, deck: str | None) -> str:
    """A game's name, with its deck if that is not the usual one."""
    if deck in (None, "default"):
        return rules
    return f"{rules}, deck {deck}"


def flat_columns(rows: Iterable[object], kind: type | None = None) -> Columns:
    """Of dataclasses or dictionaries. Each setting gets a column, and anything else that is nested is left out."""
    flat = []
    for row in plain(list(rows)):
        simple = {name: value for name, value in row.items() if not isinstance(value, dict | list)}
        settings = {(f"setting {key}" if key in row else key): value for key, value in row.get("settings", {}).items()}
        flat.append(simple | settings)
    names = [one.name for one in dataclasses.fields(kind)] if kind else []
    return columns_of(flat, names)


def plain(value: object) -> Any:
    """The value in JSON's own types. What is not a finite number becomes null."""
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # NumPy's, which is slow to import
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, Path):
        return str(value)
    return value
