"""The user's own players and games. Only the command line names their files, and the page knows them by short names."""

from collections.abc import Sequence
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Game
from oddsmith.core.storage.files import is_file
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.paths import split_path
from oddsmith.workbench.players.users_methods import users_object
from oddsmith.workbench.specs import GameSpec


class Own:
    def __init__(self, given: Sequence[str]) -> None:
        self.players: dict[str, str] = {}  # as they were typed
        self.games: dict[str, Kit] = {}
        for text in given:
            path, rest = split_path(text)
            if not is_file(path):
                raise InputError(f"There is no file for the player or game {quoted(text, 200)}. Check the path.")
            name = Path(path).name + rest
            if _names_a_game(text):
                self.games[name] = _with_its_judge(load_kit(GameSpec(text)))
            else:
                self.players[name] = text


def _names_a_game(text: str) -> bool:
    try:
        found = users_object(text, None)
    except InputError as error:  # if it is a player's file, it may be mended while the server runs
        progress.note(str(error))
        return False
    is_a_player = isinstance(found, type) or hasattr(found, "act")
    return isinstance(found, Game | Kit) or (callable(found) and not is_a_player)


def _with_its_judge(kit: Kit) -> Kit:
    """It is solved now, so that no hint waits for that."""
    try:
        kit.require_judge("An exact hint")
    except InputError as reason:
        why, _, _other_commands = str(reason).partition(" `oddsmith")
        progress.note(f"{why} Its hints are a search's estimates.")
        kit.judge = None
    return kit
