"""From a study file to its cells. Every mistake is found here, before anything runs."""

import itertools
import math
from collections.abc import Iterator, Sized
from pathlib import Path

from oddsmith import games
from oddsmith.core import progress
from oddsmith.core.errors import InputError, either, needs_game, unknown
from oddsmith.core.lazy import imported
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Measure
from oddsmith.workbench.loading import kit_class_of, load_kit
from oddsmith.workbench.players.names import SettingsForm, is_method, is_users_method, settings_form, varies_its_bet
from oddsmith.workbench.results.tuning import SettingValue
from oddsmith.workbench.specs import PlayerSpec
from oddsmith.workbench.studies.cells import Cell, Part, StudyPlan, check_player, game_beside, player_beside
from oddsmith.workbench.studies.reading import Keys, TextAlone, blaming, read_study

MAX_CELLS = 10_000
JUDGED_MEASURES = ("grade", "solve")
ANY_GAME_MEASURES = ("grade", "simulate", "solve")


def plan_study(path: PathLike) -> StudyPlan:
    file = read_study(path)
    folder = Path(path).parent
    parts = []
    room = MAX_CELLS
    for where, keys in file.parts.items():
        cells = []
        if not isinstance(keys, TextAlone):
            with progress.quietly():
                cells = _Grid(keys, where, folder, room).cells()
        parts.append(Part(keys.title, keys.text, keys.x, cells, keys.labels))
        room -= len(cells)
    return StudyPlan(file.title, file.text, parts, folder)


class _Grid:
    """One part: each game and deck, by each player and its settings, by each budget and seed."""

    def __init__(self, keys: Keys, where: str, folder: Path, room: int) -> None:
        self.keys = keys
        self.where = where
        self.folder = folder
        self.players = [*keys.players, *keys.methods]
        if not self.players and keys.measure == "solve":
            self.players = ["optimal"]
        self.budgets: list[int | None] = list(keys.train) or [None]
        decks: list[str | None] = list(keys.decks) or [None]

        for key, values in (("games", keys.games), ("players", self.players)):
            if not values:
                raise InputError(f"{where}, key {key}: it is missing. List at least one.")
        axes: list[Sized] = [keys.games, decks, self.players, self.budgets, keys.seeds, *keys.settings.values()]
        if math.prod(map(len, axes)) > room:
            raise InputError(f"{where}: the study is over the limit of {MAX_CELLS:,} cells. Shorten its lists.")
        self.kits = {(game, deck): self._load_kit(game, deck) for game in keys.games for deck in decks}
        self._check_settings()

    def cells(self) -> list[Cell]:
        cells: dict[str, Cell] = {}  # a player that needs no training would else be there once for each budget
        for game, deck in self.kits:
            for cell in self._cells_of(game, deck):
                if cell.seed == self.keys.seeds[0]:
                    self._check(cell, self.kits[game, deck])
                cells[repr(cell)] = cell
        return list(cells.values())

    def _cells_of(self, game: str, deck: str | None) -> Iterator[Cell]:
        kit = self.kits[game, deck]
        measure = self._measure(kit)
        for player, budget, seed in itertools.product(self.players, self.budgets, self.keys.seeds):
            for settings in self._sweep(player, kit):
                yield Cell(
                    game=game,
                    deck=deck,
                    player=player,
                    settings=settings,
                    train=budget if is_method(self._spec(player, kit), kit) else None,
                    seed=seed,
                    measure=measure,
                    n=self.keys.n,
                    against=self.keys.against if kit.game.seats > 1 else None,
                    folder=str(self.folder),
                )

    def _sweep(self, player: str, kit: Kit) -> Iterator[dict[str, SettingValue]]:
        """Each combination of the swept settings that this player has."""
        form = self._form(player, kit)
        own = [key for key in self.keys.settings if form and form.takes(key)]
        for values in itertools.product(*(self.keys.settings[key] for key in own)):
            yield dict(zip(own, values, strict=True))

    def _spec(self, player: str, kit: Kit) -> PlayerSpec:
        with blaming(self.where, "methods" if player in self.keys.methods else "players"):
            return player_beside(self.folder, player, kit)

    def _form(self, player: str, kit: Kit) -> SettingsForm | None:
        return settings_form(self._spec(player, kit), kit)

    def _load_kit(self, game: str, deck: str | None) -> Kit:
        seed = self.keys.seeds[0]
        try:
            return load_kit(game_beside(self.folder, game, deck), seed)
        except InputError:
            with blaming(self.where, "games"):
                load_kit(game_beside(self.folder, game, None), seed)
            with blaming(self.where, "decks"):  # the game is sound without it
                raise

    def _check_settings(self) -> None:
        forms = [form for kit in self.kits.values() for player in self.players if (form := self._form(player, kit))]
        for key in self.keys.settings:
            if not any(form.takes(key) for form in forms):
                known = [name for form in forms for name in form.names()]
                with blaming(self.where, "settings"):
                    raise unknown("setting", key, known, "No player here takes it.")
        axes = ("game", "deck", "player", "train", *self.keys.settings)
        if self.keys.x not in (None, *axes):
            with blaming(self.where, "x"):
                raise unknown("axis", self.keys.x, axes)

    def _measure(self, kit: Kit) -> str:
        measure = self.keys.measure
        if measure is None:
            return self._usual_measure(kit)
        with blaming(self.where, "measure"):
            if measure in JUDGED_MEASURES:
                kit.require_judge(measure)
            elif measure not in (*ANY_GAME_MEASURES, *kit.measures):
                raise _refusal_of(measure, kit)
        return measure

    def _usual_measure(self, kit: Kit) -> str:
        """A game that is judged by listing it is simulated, unless a user's method is to be held against the rest."""
        players = [self._spec(player, kit) for player in self.players]
        if any(varies_its_bet(player, kit) for player in players):
            return "simulate"
        if kit.judge_class is not None:
            return "grade"
        return "grade" if any(map(is_users_method, players)) and kit.judge is not None else "simulate"

    def _check(self, cell: Cell, kit: Kit) -> None:
        with blaming(self.where, "measure"):
            _check_measure_suits(cell.measure, PlayerSpec.parse(cell.player), kit)
        with blaming(self.where, "against"):
            check_player(cell.player_spec(self.keys.against, kit), kit)
        with blaming(self.where, "methods" if cell.player in self.keys.methods else "players"):
            check_player(cell.player_spec(cell.player, kit), kit)
        if cell.settings:
            with blaming(self.where, "settings"):
                check_player(cell.player_spec(cell.name, kit), kit)


def _refusal_of(measure: str, kit: Kit) -> InputError:
    homes = {name: game.name for game in games.BUILT_IN for name in kit_class_of(game).measures}
    if measure in homes:
        return needs_game(measure, homes[measure], kit.name)
    return unknown("measure", measure, (*ANY_GAME_MEASURES, *kit.measures, *homes))


def _check_measure_suits(measure: str, player: PlayerSpec, kit: Kit) -> None:
    if measure == "grade" and varies_its_bet(player, kit):
        raise InputError(f"grade does not suit {player.text}. Use {either(kit.measures or ['simulate'])}.")
    if measure in kit.measures:
        own: Measure = imported(kit.measures[measure])
        if not own.suits(player):
            raise InputError(f"{measure} does not suit {player.text}. Use simulate.")
