"""Reading a study file into its parts and cells. Every mistake is found here, before anything runs."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.game import Blackjack
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_count, parse_spec
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike, is_file
from oddsmith.workbench.learning.trials import with_settings
from oddsmith.workbench.loading import load_game, read_toml, require_blackjack
from oddsmith.workbench.players.catalogue import settings_class
from oddsmith.workbench.players.lookup import baselines, counts_cards, load_player
from oddsmith.workbench.players.methods import METHODS, load_method
from oddsmith.workbench.players.paths import located, note_settings, paths_in, split_path
from oddsmith.workbench.players.trained import learning_game

MAX_CELLS = 10_000
MEASURES = ("grade", "simulate", "solve", "count")
_LISTS = ("games", "decks", "players", "methods", "seeds", "train")
_KEYS = (*_LISTS, "title", "text", "settings", "n", "measure", "against", "x")


@dataclass(frozen=True)
class Cell:
    game: str
    deck: str | None
    player: str
    settings: dict[str, Any]
    train: int | None  # a method's budget
    seed: int
    measure: str
    n: int | None  # rounds to measure over
    against: str | None  # the player in the other seats
    folder: str  # of the study file, which its paths start from

    @property
    def name(self) -> str:
        return with_settings(self.player, self.settings) if self.settings else self.player

    def located(self, text: str) -> str:
        """With any file that it names found beside the study."""
        return located(text, Path(self.folder))

    @cached_property
    def named_files(self) -> list[Path]:
        """Those of its game, its deck and its player. They may use others."""
        names = (split_path(text)[0] for text in (self.game, self.deck or "", self.player))
        return [path for name in names for path in paths_in(name, Path(self.folder)) if is_file(path)]

    @cached_property
    def key(self) -> str:
        """The name of its saved result, which lists all else that it depends on."""
        contents = b"".join(path.read_bytes() for path in self.named_files)
        return hashlib.sha256(
            json.dumps(asdict(self) | {"folder": ""}, sort_keys=True).encode() + contents
        ).hexdigest()[:16]

    def load_game(self) -> Any:
        return load_game(self.located(self.game), self.deck and self.located(self.deck), seed=self.seed)


@dataclass(frozen=True)
class Part:
    title: str
    text: str
    x: str | None  # what the plot runs along
    cells: list[Cell]


@dataclass(frozen=True)
class Plan:
    title: str
    text: str
    parts: list[Part]


def parse_study(path: PathLike) -> Plan:
    top = read_toml(Path(path))
    listed: Any = top.pop("part", top.pop("parts", None))
    if listed is not None and not (
        listed and isinstance(listed, list) and all(isinstance(one, dict) for one in listed)
    ):
        raise InputError(f"{path}, key part: start each part with the line [[part]].")
    top = _checked(str(path), top)
    shared, parts, room = {key: value for key, value in top.items() if key not in ("title", "text")}, [], MAX_CELLS
    for number, own in enumerate(listed or [dict[str, Any]()], 1):
        where = f"{path}, part {number}" if listed else str(path)
        given = shared | _checked(where, own)
        with progress.quietly():
            cells = _cells(where, given, str(Path(path).parent), room)
        parts.append(Part(given.get("title", ""), given.get("text", ""), given.get("x"), cells))
        room -= len(cells)
    return Plan(top.get("title", Path(path).stem), top.get("text", ""), parts)


@contextmanager
def _at(where: str, key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}, key {key}: {error}") from None


def _checked(where: str, table: dict[str, Any]) -> dict[str, Any]:
    """Lists may be named in the singular, and may be one value."""
    given: dict[str, Any] = {}
    for typed, value in table.items():
        key = f"{typed}s" if f"{typed}s" in _LISTS else typed
        if key not in _KEYS:
            raise unknown(f"key in {where},", typed, (*_KEYS, "part"))
        with _at(where, typed):
            if key in given:
                raise InputError("it is given twice. Keep one.")
            given[key] = _value(key, value)
    return given


def _value(key: str, value: Any) -> Any:
    def listed(value: Any, kinds: Any) -> list[Any]:
        values = value if isinstance(value, list) else [value]
        if not values or not all(isinstance(one, kinds) for one in values):
            raise InputError(
                f"{quoted(value)} will not do. Give a list of {'texts in quotes' if kinds is str else 'values'}."
            )
        return list(dict.fromkeys(values))

    if key == "settings":
        if not isinstance(value, dict):
            raise InputError("give a table, like settings = { simulations = [100, 1000] }.")
        return {name: listed(values, str | int | float) for name, values in value.items()}
    if key in ("seeds", "train"):
        return [
            choose_seed(one) if key == "seeds" else parse_count(one, "budget")
            for one in listed(value, str | int | float)
        ]
    if key in _LISTS:
        return listed(value, str)
    if key == "n":
        return parse_count(value, "number of rounds", 40)
    if not isinstance(value, str):
        raise InputError(f"{quoted(value)} will not do. Give text in quotes.")
    if key == "measure" and value not in MEASURES:
        raise unknown("measure", value, MEASURES)
    return value


def _cells(where: str, given: dict[str, Any], folder: str, room: int) -> list[Cell]:
    solving, sweep = given.get("measure") == "solve", given.get("settings", {})
    players = [*given.get("players", []), *given.get("methods", [])] or ["optimal"] * solving
    for key, values in (("games", given.get("games")), ("players", players)):
        if not values:
            raise InputError(f"{where}, key {key}: it is missing. List at least one.")
    grid = given["games"], given.get("decks", [None]), players, given.get("train", [None]), given.get("seeds", [1])
    if math.prod(map(len, (*grid, *sweep.values()))) > room:
        raise InputError(f"{where}: the study is over the limit of {MAX_CELLS:,} cells. Shorten its lists.")
    takes = {player: getattr(settings_class(_name(player)), "model_fields", {}) for player in players}
    with _at(where, "settings"):
        if spare := [key for key in sweep if not any(key in fields for fields in takes.values())]:
            raise unknown(
                "setting", spare[0], {key for fields in takes.values() for key in fields}, "No player here takes it."
            )
    if given.get("x", "game") not in (axes := ("game", "deck", "player", "train", *sweep)):
        raise InputError(f"{where}, key x: {unknown('axis', given['x'], axes)}")

    cells: dict[str, Cell] = {}
    games: dict[tuple[str, str | None], Any] = {}
    for game, deck, player, train, seed in itertools.product(*grid):
        own = [key for key in sweep if key in takes[player]]
        for values in itertools.product(*(sweep[key] for key in own)):
            settings, budget = dict(zip(own, values, strict=True)), train if _name(player) in METHODS else None
            cell = Cell(game, deck, player, settings, budget, seed, "", given.get("n"), None, folder)
            if (game, deck) not in games:
                with _at(where, "decks"):
                    load_deck(cell.located(deck or "default"))
                with _at(where, "games"):
                    games[game, deck] = cell.load_game()
            cell = _completed(where, cell, given, games[game, deck], players, seed == grid[-1][0])
            cells[repr(cell)] = cell
    return list(cells.values())


def _completed(where: str, cell: Cell, given: dict[str, Any], game: Any, players: list[str], check: bool) -> Cell:
    graded = isinstance(game, Blackjack) and not any(map(counts_cards, players))
    measure, against = given.get("measure", "grade" if graded else "simulate"), given.get("against", "random")
    if check:
        with _at(where, "measure"):
            if measure != "simulate":
                require_blackjack(game, measure)
            if (measure == "count" and _name(cell.player) != "counter") or (
                measure == "grade" and counts_cards(cell.player)
            ):
                raise InputError(
                    f"{measure} does not suit {cell.player}. Use {'simulate' if measure == 'count' else 'count'}."
                )
        with _at(where, "against"):
            check_player(cell.located(against), game)
        with _at(where, "methods" if cell.player in given.get("methods", ()) else "players"):
            check_player(cell.located(cell.player), game)
        with _at(where, "settings"):
            if cell.settings:
                check_player(cell.located(cell.name), game)
    return replace(cell, measure=measure, against=against if game.seats > 1 else None)


def _name(player: str) -> str:
    return parse_spec(player.partition(":")[0]).name


def check_player(text: str, game: Any) -> None:
    """It reads their files, but does not make the costly ones."""
    if (name := _name(text)) in METHODS:
        load_method(text, learning_game(game))
        note_settings(text)
    elif record := settings_class(name):
        record.parse(name, parse_spec(text).settings)
        note_settings(text)
    elif text not in baselines(game):
        load_player(text, game)
