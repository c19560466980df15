"""From a user's class or instance to a bot."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from oddsmith.core.bot import Bot, Shared
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import Reference, parse_spec
from oddsmith.core.player import Human
from oddsmith.core.rng import stream
from oddsmith.core.storage.files import is_sealed
from oddsmith.core.user_code.loading import note_class
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.guarded import Adapter, GuardedPlayer, Source, UserPlayer
from oddsmith.workbench.players.names import kits_to_ask
from oddsmith.workbench.players.users_methods import is_learner, users_object
from oddsmith.workbench.players.users_settings import PlayerSettings
from oddsmith.workbench.specs import PlayerSpec

EFFORT = 500
MAKING = 2  # what a stream is for, beside luck and choices


def not_a_player(method: str) -> InputError:
    fix = f"Run `oddsmith train GAME {method} --out FILE`, then give FILE."
    return InputError(f"{method} is a method, not a player. {fix}")


def human(player: PlayerSpec, kit: Kit) -> Bot:
    if is_sealed():  # it would wait at the server's keyboard
        raise InputError("A person can only take a seat, and has no settings. Write human alone.")
    return users_bot(Human, kit, "human")


def users_bot_from_file(text: str, reference: Reference, kit: Kit) -> Bot:
    settings = parse_spec(reference.settings).settings
    return users_bot(users_object(text, None), kit, text, reference.path, settings)


def users_bot(
    player: object, kit: Kit, name: str = "", path: str = "", settings: Mapping[str, str] | None = None
) -> Bot:
    """A class is made afresh for each chunk of work. An instance is used as it is."""
    cls = player if isinstance(player, type) else type(player)
    name = name or cls.__name__
    if is_learner(player):
        raise not_a_player(name)
    adapter = _adapter_for(cls, kit)
    if adapter is None and not hasattr(cls, "act"):
        raise InputError(f"{name} is not a player. Subclass oddsmith.Player and write act(observation, legal).")
    note_class(cls)
    with suppress(TypeError, OSError):
        path = path or inspect.getfile(cls)
    make: Callable[[], object] = Shared(player)
    if player is cls:
        arguments = adapter.arguments(name) if adapter else ()
        keywords = PlayerSettings(cls, len(arguments)).parse(name, settings) if settings else {}
        make = partial(cls, *arguments, **keywords)
    source = Source(name, path or name, make, adapter, kit.table(), kit.game.actions, is_instance=player is not cls)
    return Bot(name, partial(GuardedPlayer, source), effort=EFFORT, is_users=True)


def _adapter_for(cls: type, kit: Kit) -> Adapter | None:
    for asked in kits_to_ask(kit):
        adapter = asked.adapt_player(cls, kit.game)
        if adapter is not None or hasattr(cls, "act"):  # a class with `act` needs no other game's kit
            return adapter
    return None


def player_in_seat(bot: Bot, seat: int) -> UserPlayer:
    """Of a user's bot."""
    return cast(Callable[[int], UserPlayer], bot.make)(seat)


def seeded(bot: Bot, seed: int, seat: int = 0) -> Bot:
    """The same bot, but a user's player draws the same random numbers each time that it is made."""
    if not _makes_new_players(bot):
        return bot
    make = cast(Callable[..., GuardedPlayer], bot.make)
    return replace(bot, make=partial(make, seed=int(stream(seed, seat, MAKING)[0])))


def for_one_run(bots: Sequence[Bot], seed: int) -> list[Bot]:
    """Each player that learns is made now, and the bot that is returned gives that one instance every time."""
    return [_for_one_run(bot, seed, seat) for seat, bot in enumerate(bots)]


def _for_one_run(bot: Bot, seed: int, seat: int) -> Bot:
    if not _makes_new_players(bot):
        return bot
    player = cast(GuardedPlayer, player_in_seat(seeded(bot, seed, seat), seat))
    if not player.is_unique:
        return bot
    return replace(bot, make=player.afresh, learns=player.learns)


def _makes_new_players(bot: Bot) -> bool:
    return getattr(bot.make, "func", None) is GuardedPlayer
