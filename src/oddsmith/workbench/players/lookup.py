"""From what the user gave as a player to a bot."""

from collections.abc import Mapping

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import is_compiled
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.lazy import imported
from oddsmith.core.parsing import parse_reference
from oddsmith.core.protocol import Policy
from oddsmith.core.storage import saved
from oddsmith.workbench.kit import Kit, MakeBot, PlayerKind
from oddsmith.workbench.players.names import kits_to_ask, player_kind, players_of, trainer_class
from oddsmith.workbench.players.trained import load_trained
from oddsmith.workbench.players.users import not_a_player, users_bot, users_bot_from_file
from oddsmith.workbench.specs import PlayerSpec


def load_player(player: PlayerSpec, kit: Kit) -> Bot:
    if player.given is not None and not isinstance(player.given, Mapping):
        return users_bot(player.given, kit, player.label if player.settings else "", settings=player.settings)
    if reference := parse_reference(player.text):
        return users_bot_from_file(player.text, reference, kit)
    if kind := player_kind(player, kit):
        return _named_player(kind, player, kit)
    if saved.looks_saved(player.text):
        return load_trained(player.text, kit)
    if trainer_class(player.name, kit):
        raise not_a_player(player.name)
    for asked in kits_to_ask(kit):
        if bot := asked.read_player(player, kit.game):
            return bot
    known = usual_players(kit)
    raise unknown("player", player.name, known, f"Use {either([*known, 'a file'])}.")


def player_named(text: str, kit: Kit) -> Bot:
    return load_player(PlayerSpec.parse(text), kit)


def usual_players(kit: Kit) -> list[str]:
    """The names to offer for a game."""
    others = [name for name, kind in kit.players.items() if not kind.baseline]
    return [*kit.baselines(), *others]


def compiled_policy(bot: Bot, wanted_by: str) -> Policy:
    """For a method that plays against it inside a kernel."""
    policy = bot.policy()
    if not is_compiled(policy):
        raise InputError(f"{wanted_by} cannot take {bot.name} as an opponent. Use a built-in or a trained player.")
    return policy


def _named_player(kind: PlayerKind, player: PlayerSpec, kit: Kit) -> Bot:
    if kind.settings is None:
        if player.name not in players_of(kit):
            raise InputError(f"The player {player.name} does not play {kit.name}. Use {either(kit.baselines())}.")
        for key in player.settings:
            raise InputError(f"The player {player.name} has no settings. Leave out {quoted(key)}.")
    make: MakeBot = imported(kind.make)
    return make(player, kit)
