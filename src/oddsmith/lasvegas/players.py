"""`strong`, `master` and files trained by `self-play`, as players."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, needs_game
from oddsmith.core.protocol import Array, Game, State
from oddsmith.core.storage import saved
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.master.search import Master, MasterSettings, new_master
from oddsmith.lasvegas.strong.player import EFFORT, KIND, Strong, new_strong
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.networks import load_shipped
from oddsmith.workbench.specs import PlayerSpec

SHIPPED_FILE = Path(__file__).with_name("strong.safetensors")
EFFORT_A_TURN = 8  # of a rollout
EFFORT_OF_ENDGAMES = 500


def strong(player: PlayerSpec, kit: Kit) -> Bot:
    return strong_bot(player.name, load_shipped(SHIPPED_FILE), kit.game)


def strong_bot(name: str, file: saved.Saved, game: Game) -> Bot:
    make = _read_strong(name, file, game)
    return Bot(name, make, effort=EFFORT, values=partial(_chances_of_faces, game, make))


def master(player: PlayerSpec, kit: Kit) -> Bot:
    if not isinstance(kit.game, LasVegas):
        raise needs_game("master", "lasvegas", kit.name)
    settings = MasterSettings.parse("master", player.settings)
    file = load_shipped(SHIPPED_FILE) if settings.network == "strong" else saved.load(settings.network)
    make = partial(_new_master, settings, _read_strong(settings.network, file, kit.game))
    return Bot(player.text, make, effort=EFFORT_OF_ENDGAMES + EFFORT_A_TURN * settings.turns * settings.samples)


def _read_strong(name: str, file: saved.Saved, game: Game) -> Callable[[], Strong]:
    if file.kind != KIND:
        fix = "Give a file saved by `oddsmith train lasvegas self-play`."
        raise InputError(f"{name} holds a {file.kind}, not a {KIND}. {fix}")
    if not isinstance(game, LasVegas):
        raise InputError(f"{name} was made for another game ({file.header['game']}). Train a player on {game.name}.")
    return partial(new_strong, file.header["hidden"], file.arrays["weights"])


def _new_master(settings: MasterSettings, make_strong: Callable[[], Strong]) -> Master:
    return new_master(settings, make_strong())


def _chances_of_faces(game: Game, make: Callable[[], Strong], state: State) -> Array:
    player = make()
    player.best_face(cast(LasVegas, game).engine, state, player.styles, player.weights)
    return player.chances[:, state["turn"]]
