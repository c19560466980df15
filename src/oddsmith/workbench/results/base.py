"""What every job's result can do."""

import dataclasses
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypedDict

import numpy as np

from oddsmith.core.storage.records import Json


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

    def to_dict(self) -> Json:
        """The command's JSON object."""
        stored = [one.name for one in dataclasses.fields(self) if not one.name.startswith("_")]
        return {name: plain(getattr(self, name)) for name in (*stored, *self.computed)}


@dataclass(kw_only=True)
class GameResult(Result):
    rules: str  # the game in full
    deck: str | None
    _terms: Terms = field(default=Terms(), repr=False)

    @property
    def terms(self) -> Terms:
        return self._terms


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


def plain(value: object) -> Any:
    """The value in JSON's own types. What is not a finite number becomes null."""
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, Path):
        return str(value)
    return value
