"""Networks as players: trained files, and the shipped `network` and `expert`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import is_compiled
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Game, Policy, State
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import unsealed
from oddsmith.core.storage.fingerprint import recording
from oddsmith.methods.dqn.network import EFFORT, Network, Shape, new_network
from oddsmith.methods.dqn.senses import sense_for
from oddsmith.methods.lookahead import LookaheadSettings, new_lookahead
from oddsmith.methods.rewards import Rewards

SHIPPED = Path(__file__).parents[2] / "lasvegas" / "network.safetensors"


@cache
def shipped() -> saved.Saved:
    with unsealed(), recording():  # it is part of Oddsmith, and no file of the user's
        return saved.load(SHIPPED)


def read_network(name: str, file: saved.Saved, game: Game) -> tuple[Callable[[], Network], Rewards]:
    if file.kind != "network":
        raise InputError(f"{name} holds a {file.kind}, not a network. Give a file saved by `oddsmith train GAME dqn`.")
    header, shape = file.header, Shape(**file.header["shape"])
    same = header["family"] == game.family and header["actions"] == list(game.actions)
    if not same or sense_for(game, shape.afterstates)[1][1] != shape.widths[0]:
        raise InputError(f"{name} was made for another game ({header['game']}). Train it on {game.name}.")
    return partial(new_network, game, shape, file.arrays["weights"]), Rewards(**header["rewards"])


def network(name: str, file: saved.Saved, game: Game) -> Bot:
    make, rewards = read_network(name, file, game)
    return Bot(name, make, effort=EFFORT, values=partial(_values, game, make, rewards))


def _values(game: Game, make: Callable[[], Network], rewards: Rewards, state: State) -> Array:
    net = make()
    net.rank(game.engine, state, net.weights)
    return net.values + rewards.standing(game.engine, state, game.engine.mover(state), game.seats)


def expert(text: str, given: dict[str, Any], game: Game, load: Callable[[str, Game], Bot]) -> Bot:
    settings = LookaheadSettings.parse("expert", given)
    file = shipped() if settings.network == "network" else saved.load(settings.network)
    (make, rewards), others = read_network(settings.network, file, game), load(settings.opponents, game)
    plain_policy(others, "expert")
    return Bot(text, partial(_lookahead, game, settings, make, rewards, others), effort=settings.samples * 10)


def _lookahead(
    game: Game, settings: LookaheadSettings, make: Callable[[], Network], rewards: Rewards, others: Bot
) -> Policy:
    return new_lookahead(game, settings, make(), rewards, others.policy())


def plain_policy(bot: Bot, user: str) -> Policy:
    policy = bot.policy()
    if not is_compiled(policy):
        raise InputError(f"{user} cannot take {bot.name} as an opponent. Use a built-in or a trained player.")
    return policy
