"""What a job is asked to do, as typed records: a game, a player, a method, and how to run.

The Python functions, the command line, the web API and study files all build these, and the jobs take nothing else.
Making one reads no file and imports nothing slow.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import check_seconds, parse_count, parse_reference, parse_spec
from oddsmith.core.storage.files import PathLike, check_writable

Cards = str | Iterable[str | int | float]
Counts = str | Sequence[int] | Mapping[str, int]
Number = int | float | str  # such as 10_000_000, 1e7 or "10M"


class CardsSpec(NamedTuple):
    """What a card game is dealt from. Its kit reads these, and any other game refuses them."""

    deck: object = None  # a name, a file, or a deck that the game has read already
    shoe: Counts | None = None
    seen: Cards | None = None
    deck_folder: Path | None = None  # where a deck's file is looked for, if not in the current folder
    as_shares: bool = False  # whether every card is drawn with the shoe's shares, and none is taken out

    @property
    def given(self) -> bool:
        return any(value is not None for value in self.options().values())

    def options(self) -> dict[str, object]:
        """As a command takes them."""
        return {"deck": self.deck, "shoe": self.shoe, "seen": self.seen}


class GameSpec(NamedTuple):
    source: object  # a text, a path, a `Game`, a `Kit`, or a function that makes one
    cards: CardsSpec = CardsSpec()

    @classmethod
    def of(cls, game: object, deck: object = None, shoe: Counts | None = None, seen: Cards | None = None) -> "GameSpec":
        return cls(game, CardsSpec(deck, shoe, seen))

    @property
    def text(self) -> str:
        """As a command takes it."""
        if isinstance(self.source, str | os.PathLike):
            return str(self.source)
        return str(getattr(self.source, "name", None) or getattr(self.source, "__name__", self.source))


class PlayerSpec:
    def __init__(self, label: str, text: str = "", given: object = None) -> None:
        self.label = label  # what checkpoints and reports call it
        self.text = text  # `name`, `name:key=value,…`, `file.py:Class`, or files
        self.given = given  # instead of a text: a chart, a class or an instance

    @classmethod
    def parse(cls, player: object) -> "PlayerSpec":
        label = _label(player)
        if isinstance(player, list | tuple):
            return cls(label, "+".join(map(str, player)).strip())
        if isinstance(player, str | os.PathLike):
            return cls(label, str(player).strip())
        return cls(label, given=player)

    @property
    def name(self) -> str:
        return self.text.partition(":")[0].lower()

    @cached_property
    def settings(self) -> dict[str, str]:
        """Only a named player has them: a colon in a file's path is no setting."""
        return parse_spec(self.text).settings

    def as_method(self) -> "MethodSpec":
        return MethodSpec.parse(self.text if self.given is None else self.given)


class MethodSpec(NamedTuple):
    text: str  # its name, perhaps with `:key=value,…`
    name: str  # a built-in method's, `file.py:Class`, or a class's own
    settings: Mapping[str, str]
    given: object = None  # instead of a text: a class

    @classmethod
    def parse(cls, method: object) -> "MethodSpec":
        if not isinstance(method, str | os.PathLike):
            return cls(_label(method), _label(method), {}, method)
        text = str(method)
        if reference := parse_reference(text.strip()):
            settings = parse_spec(reference.name + reference.settings).settings
            return cls(text, f"{reference.path}:{reference.name}", settings)
        name, settings = parse_spec(text)
        return cls(text, name, settings)

    def with_settings(self, more: Mapping[str, object]) -> "MethodSpec":
        settings = dict(self.settings)
        for key, value in more.items():
            typed = str(value).strip()
            if not typed:
                raise InputError(
                    f"Cannot read the setting {quoted(f'{key}=')} of {quoted(self.name)}. Write key=value."
                )
            settings[key.strip().lower().replace("-", "_")] = typed
        pairs = ",".join(f"{key}={value}" for key, value in settings.items())
        return self._replace(text=f"{self.name}:{pairs}" if pairs else self.name, settings=settings)

    def as_player(self) -> PlayerSpec:
        """A search, or a user's player, is tuned as a method is, but needs no training."""
        if self.given is None:
            return PlayerSpec.parse(self.text)
        player = PlayerSpec(self.text, given=self.given)
        player.settings = dict(self.settings)
        return player


def _label(thing: object) -> str:
    """A class with some of its settings filled in is named with them."""
    if isinstance(thing, partial):
        settings = ", ".join(f"{key}={_label(value)}" for key, value in thing.keywords.items())
        return f"{_label(thing.func)}({settings})"
    return str(getattr(thing, "__name__", thing))


class RunSpec(NamedTuple):
    """Only the seed bears on the result."""

    seed: int | None = None
    threads: int | None = None
    cluster: str | None = None
    checkpoint: PathLike | bool | None = None  # True for a file in the current folder
    resume: bool = False


class Budget(NamedTuple):
    """How long to train. With neither, the method decides."""

    n: int | None = None
    seconds: float | None = None

    @classmethod
    def parse(cls, n: Number | None, seconds: float | None) -> "Budget":
        check_seconds(seconds)
        if n is not None and seconds is not None:
            raise InputError("Both -n and --seconds were given. Keep one.")
        return cls(None if n is None else parse_count(n, "budget"), seconds)


class Output(NamedTuple):
    """Where a job writes, if anywhere."""

    path: PathLike | None = None
    force: bool = False  # whether it may replace what is there

    @property
    def name(self) -> str | None:
        return None if self.path is None else str(self.path)

    def check(self) -> None:
        """Refuse, before any work is done, a file that is taken or cannot be written."""
        if self.path is not None:
            check_writable(self.path, self.force)


class PositionSpec(NamedTuple):
    """What `advise` is asked about. Each kit reads the fields that suit its game."""

    cards: Cards | None = None
    up: str | int | float | None = None
    position: PathLike | Mapping[str, object] | None = None
    doubled: int = 0
    free: bool = False
    true_count: float | None = None
    counter: PlayerSpec | None = None  # whose count that is

    @property
    def names_a_hand(self) -> bool:
        return any(given is not None for given in (self.cards, self.up, self.true_count)) or bool(
            self.doubled or self.free
        )


def parse_rounds(n: Number | None) -> int | None:
    return None if n is None else parse_count(n, "number of rounds")
