"""A study's plan: its parts, and the cells of each. A cell is one figure to be measured."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from oddsmith.core.storage.files import is_file
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.players.names import is_method, is_users_code, settings_form
from oddsmith.workbench.players.paths import located, note_files, paths_in, split_path
from oddsmith.workbench.players.searchers import tree_settings
from oddsmith.workbench.results.tuning import SettingValue
from oddsmith.workbench.specs import GameSpec, MethodSpec, PlayerSpec


@dataclass(frozen=True)
class Cell:
    """Its fields are as the file wrote them. They are saved with its result, and name it."""

    game: str
    deck: str | None
    player: str
    settings: dict[str, SettingValue]
    train: int | None  # a method's budget
    seed: int
    measure: str
    n: int | None  # rounds to measure over
    against: str | None  # the player in the other seats
    folder: str  # of the study file, which its paths start from

    @property
    def name(self) -> str:
        """Of its player, with its settings."""
        if not self.settings:
            return self.player
        return MethodSpec.parse(self.player).with_settings(self.settings).text

    @cached_property
    def named_files(self) -> list[Path]:
        """Those of its game, its deck and its player. They may use others."""
        paths: list[Path] = []
        for text in (self.game, self.deck or "", self.player):
            names, _ = split_path(text)
            paths += filter(is_file, paths_in(names, Path(self.folder)))
        return paths

    @cached_property
    def key(self) -> str:
        """The name of its saved result, which lists all else that it depends on."""
        fields = json.dumps(asdict(self) | {"folder": ""}, sort_keys=True).encode()
        contents = b"".join(path.read_bytes() for path in self.named_files)
        return hashlib.sha256(fields + contents).hexdigest()[:16]

    def load_kit(self) -> Kit:
        return load_kit(game_beside(Path(self.folder), self.game, self.deck), self.seed)

    def player_spec(self, text: str, kit: Kit) -> PlayerSpec:
        """With any file that it names found beside the study."""
        return player_beside(Path(self.folder), text, kit)


@dataclass(frozen=True)
class Part:
    title: str
    text: str
    x: str | None  # what the plot runs along
    cells: list[Cell]  # none if the part is text alone
    labels: dict[str, str]  # by player

    def name_of(self, cell: Cell) -> str:
        """Of its player, with its settings, as the report shows it."""
        if cell.player not in self.labels:
            return cell.name
        settings = [f"{key}={value}" for key, value in cell.settings.items()]
        return ", ".join([self.labels[cell.player], *settings])


@dataclass(frozen=True)
class StudyPlan:
    title: str
    text: str
    parts: list[Part]
    folder: Path


def game_beside(folder: Path, game: str, deck: str | None) -> GameSpec:
    return GameSpec.of(located(game, folder), deck and located(deck, folder))


def player_beside(folder: Path, text: str, kit: Kit) -> PlayerSpec:
    form = settings_form(PlayerSpec.parse(located(text, folder)), kit)
    return PlayerSpec.parse(located(text, folder, form.file_settings if form else ()))


def check_player(player: PlayerSpec, kit: Kit) -> None:
    """It reads the player's files, but does not make a player that is costly to make."""
    form = settings_form(player, kit)
    if form is None:
        if player.text not in kit.baselines():
            load_player(player, kit)
        return
    named = player.as_method()
    if is_method(player, kit):
        load_method(named, kit.as_graded())
    elif is_users_code(player):
        load_player(player, kit)
    elif named.name == "mcts":
        tree_settings(player, kit.game)  # it also notes which defaults apply
    else:
        form.parse(named.name, named.settings)
    note_files(named.settings, form.file_settings)
