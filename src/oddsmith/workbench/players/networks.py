"""Networks as players: trained files, and one that comes with a game."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Game, State
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import unsealed
from oddsmith.core.storage.fingerprint import recording
from oddsmith.methods.dqn.encoders import encoding_for
from oddsmith.methods.dqn.network import EFFORT, Network, Shape, new_network
from oddsmith.methods.rewards import Rewards
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.names import kits_to_ask
from oddsmith.workbench.specs import PlayerSpec


class SavedNetwork(NamedTuple):
    make: Callable[[], Network]  # each thread needs its own scratch space
    rewards: Rewards  # that it was trained on


def read_network(name: str, file: saved.Saved, game: Game) -> SavedNetwork:
    if file.kind != "network":
        raise InputError(f"{name} holds a {file.kind}, not a network. Give a file saved by `oddsmith train GAME dqn`.")
    header = file.header
    shape = Shape(**header["shape"])
    same_family = header["family"] == game.family and header["actions"] == list(game.actions)
    if not same_family or encoding_for(game, shape.afterstates).features != shape.widths[0]:
        raise InputError(f"{name} was made for another game ({header['game']}). Train it on {game.name}.")
    return SavedNetwork(partial(new_network, game, shape, file.arrays["weights"]), Rewards(**header["rewards"]))


def network_bot(name: str, file: saved.Saved, game: Game) -> Bot:
    network = read_network(name, file, game)
    return Bot(name, network.make, effort=EFFORT, values=partial(_action_values, game, network))


def shipped_network(player: PlayerSpec, kit: Kit) -> Bot:
    return network_bot(player.name, shipped_file(kit), kit.game)


def shipped_file(kit: Kit) -> saved.Saved:
    """For a game that has none it is another game's, which `read_network` will refuse by name."""
    return load_shipped(next(asked.network_file for asked in kits_to_ask(kit) if asked.network_file))


@cache
def load_shipped(path: Path) -> saved.Saved:
    with unsealed(), recording():  # it is part of Oddsmith, and no file of the user's
        return saved.load(path)


def _action_values(game: Game, network: SavedNetwork, state: State) -> Array:
    net = network.make()
    net.best_action(game.engine, state, net.weights)
    return net.values + network.rewards.standing(game.engine, state, game.engine.mover(state), game.seats)
