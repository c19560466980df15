"""Reading a study file's keys, and checking that each holds the right kind of value."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar, cast

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_count
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.loading import read_toml
from oddsmith.workbench.results.studies import BATCHES
from oddsmith.workbench.results.tuning import SettingValue

Value = TypeVar("Value")
_LISTS = ("games", "decks", "players", "methods", "seeds", "train")


@dataclass(frozen=True)
class Keys:
    """Of one part, with those of the file's top where it has none of its own."""

    games: list[str] = field(default_factory=list)
    decks: list[str] = field(default_factory=list)
    players: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    seeds: list[int] = field(default_factory=lambda: [1])
    train: list[int] = field(default_factory=list)
    title: str = ""
    text: str = ""
    settings: dict[str, list[SettingValue]] = field(default_factory=dict)
    n: int | None = None
    measure: str | None = None
    against: str = "random"
    x: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # by player


@dataclass(frozen=True)
class TextAlone(Keys):
    """A part that measures nothing."""


@dataclass(frozen=True)
class StudyFile:
    title: str
    text: str
    parts: dict[str, Keys]  # by where each stands, as an error says it


def read_study(path: PathLike) -> StudyFile:
    file = read_toml(Path(path))
    listed = file.pop("part", file.pop("parts", None))
    if listed is not None and not _is_list_of_tables(listed):
        raise InputError(f"{path}, key part: start each part with the line [[part]].")
    top = _with_keys(Keys(title=Path(path).stem), file, str(path))
    shared = replace(top, title="", text="")
    parts = {str(path): shared} if listed is None else {}
    for number, own in enumerate(listed or [], 1):
        where = f"{path}, part {number}"
        parts[where] = _part(shared, own, where)
    _check_labels(parts)
    return StudyFile(top.title, top.text, parts)


def _part(shared: Keys, own: Mapping[str, object], where: str) -> Keys:
    """One with only a title and a text runs the grid at the top, if that is whole. `players = []` says not to."""
    words = {key: value for key, value in own.items() if key in ("title", "text")}
    has_no_players = own.get("players") == [] and len(own) == len(words) + 1
    top_is_whole = shared.games and (shared.players or shared.methods or shared.measure == "solve")
    if has_no_players or ("text" in own and words == own and not top_is_whole):
        return _with_keys(TextAlone(), words, where)
    keys = _with_keys(shared, own, where)
    return replace(keys, labels=shared.labels | keys.labels)


def _check_labels(parts: Mapping[str, Keys]) -> None:
    everyone = [player for keys in parts.values() for player in (*keys.players, *keys.methods, keys.against)]
    for where, keys in parts.items():
        with blaming(where, "labels"):
            for player in keys.labels:
                if player not in everyone:
                    raise unknown("player", player, everyone, "Write it just as it is in players or methods.")
            shown = [keys.labels.get(player, player) for player in dict.fromkeys([*keys.players, *keys.methods])]
            for label in shown:
                if shown.count(label) > 1:
                    raise InputError(f"two players would be called {quoted(label)}. Give each its own label.")


@contextmanager
def blaming(where: str, key: str) -> Iterator[None]:
    """An error within it is said to be that key's."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}, key {key}: {error}") from None


def _is_list_of_tables(value: object) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(one, dict) for one in value)


def _with_keys(keys: Keys, given: Mapping[str, object], where: str) -> Keys:
    """Lists may be named in the singular, and may be one value."""
    known = [one.name for one in fields(Keys)]
    met = set()
    for typed, value in given.items():
        key = f"{typed}s" if f"{typed}s" in _LISTS else typed
        if key not in known:
            raise unknown(f"key in {where},", typed, (*known, "part"))
        with blaming(where, typed):
            if key in met:
                raise InputError("it is given twice. Keep one.")
            met.add(key)
            keys = replace(keys, **{key: _parsed(key, value)})
    return keys


def _parsed(key: str, value: object) -> Any:
    if key == "settings":
        if not isinstance(value, dict):
            raise InputError("give a table, like settings = { simulations = [100, 1000] }.")
        return {name: _values(values) for name, values in value.items()}
    if key == "labels":
        if not isinstance(value, dict) or not all(isinstance(label, str) and label.strip() for label in value.values()):
            raise InputError('give a table, like labels = { "agent.py:Mine" = "My agent" }.')
        return value
    if key == "seeds":
        return [choose_seed(cast(int, seed)) for seed in _values(value)]  # it refuses any other kind
    if key == "train":
        return [parse_count(budget, "budget") for budget in _values(value)]
    if key in _LISTS:
        return _listed(value, (str,), "texts in quotes")
    if key == "n":
        return parse_count(str(value), "number of rounds", BATCHES)
    if not isinstance(value, str):
        raise InputError(f"{quoted(value)} will not do. Give text in quotes.")
    return value


def _values(value: object) -> list[SettingValue]:
    return _listed(value, (str, int, float), "values")


def _listed(value: object, kinds: tuple[type[Value], ...], wanted: str) -> list[Value]:
    """Without repeats."""
    values: list[Any] = value if isinstance(value, list) else [value]
    if not values or not all(isinstance(one, kinds) for one in values):
        raise InputError(f"{quoted(value)} will not do. Give a list of {wanted}.")
    return list(dict.fromkeys(values))
