"""The players and the methods that have names: those for any game, and those that kits add."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Protocol

from oddsmith.core.bot import Bot, Shared
from oddsmith.core.lazy import imported
from oddsmith.core.policies import Uniform
from oddsmith.workbench.kit import Kit, PlayerKind
from oddsmith.workbench.loading import built_in_kits
from oddsmith.workbench.players.users_methods import UsersSettings, is_learner, users_object
from oddsmith.workbench.players.users_settings import PlayerSettings
from oddsmith.workbench.specs import PlayerSpec

if TYPE_CHECKING:  # they bring in Pydantic
    from oddsmith.core.settings import Settings
    from oddsmith.core.trainer import Trainer

_HERE = "oddsmith.workbench.players"


class SettingsForm(Protocol):
    """What may follow a name. It is a `Settings` class, or stands for the keywords of a user's class."""

    @property
    def space(self) -> tuple[tuple[str, str], ...]: ...

    @property
    def file_settings(self) -> tuple[str, ...]: ...

    def names(self) -> list[str]: ...

    def takes(self, key: str) -> bool: ...

    def parse(self, owner: str, given: Mapping[str, str]) -> object: ...


def _optimal(player: PlayerSpec, kit: Kit) -> Bot:
    return Bot(player.name, Shared(kit.require_judge("optimal").best_policy()), is_best=True)


OPTIMAL = PlayerKind(_optimal)
ANY_GAME_PLAYERS = {
    "random": PlayerKind.of(Uniform()),
    "mcts": PlayerKind(f"{_HERE}.searchers:tree_search", "oddsmith.methods.mcts:SearchSettings"),
    "flat-mc": PlayerKind(f"{_HERE}.searchers:flat_search", "oddsmith.methods.flat_mc:FlatSettings"),
    "expert": PlayerKind(f"{_HERE}.expert:expert", "oddsmith.methods.lookahead:LookaheadSettings"),
    "human": PlayerKind(f"{_HERE}.users:human"),
}
_CLASSIC_METHODS = {
    "q-learning": "oddsmith.methods.tabular.q_learning:QLearning",
    "sarsa": "oddsmith.methods.tabular.sarsa:Sarsa",
    "monte-carlo": "oddsmith.methods.tabular.monte_carlo:MonteCarlo",
    "value-iteration": "oddsmith.methods.dynamic_programming:ValueIteration",
    "policy-iteration": "oddsmith.methods.dynamic_programming:PolicyIteration",
}
_DEEP_METHODS = {"dqn": "oddsmith.methods.dqn.learner:DeepQ"}


def kits_to_ask(kit: Kit) -> Iterator[type[Kit]]:
    """The game's own, and only then the built-in ones. Another game's kit can say why a name will not do here."""
    yield type(kit)
    yield from built_in_kits()


def players_of(kit: Kit) -> dict[str, PlayerKind]:
    return {**ANY_GAME_PLAYERS, **kit.players, "optimal": OPTIMAL}


def player_kind(player: PlayerSpec, kit: Kit) -> PlayerKind | None:
    """Of any game. None if the name is no player's."""
    if not _could_be_a_name(player.name):
        return None
    if player.name in players_of(kit):
        return players_of(kit)[player.name]
    for other in built_in_kits():
        if player.name in other.players:
            return other.players[player.name]
    return None


def varies_its_bet(player: PlayerSpec, kit: Kit) -> bool:
    kind = player_kind(player, kit)
    return kind is not None and kind.bets


def methods_of(kits: Iterable[type[Kit]]) -> Mapping[str, "type[Trainer] | str"]:
    """In the order that `compare` trains them."""
    own = {name: trainer for kit in kits for name, trainer in kit.methods.items()}
    return {**_CLASSIC_METHODS, **own, **_DEEP_METHODS}


def trainer_class(name: str, kit: Kit) -> "type[Trainer] | None":
    """Of any game. None if the name is no method's."""
    if not _could_be_a_name(name):
        return None
    for asked in kits_to_ask(kit):
        if trainer := methods_of([asked]).get(name):
            return imported(trainer)
    return None


def is_users_method(player: PlayerSpec) -> bool:
    return is_learner(users_object(player.text, player.given))


def is_method(player: PlayerSpec, kit: Kit) -> bool:
    """Studies, `compare` and `tune` take methods where they take players."""
    return is_users_method(player) or _trainer_named_by(player, kit) is not None


def settings_form(player: PlayerSpec, kit: Kit) -> SettingsForm | None:
    """Of a player or a method. None if it has no settings."""
    if is_users_method(player):
        return UsersSettings(users_object(player.text, player.given), player.as_method().name)
    if users_form := _users_player_settings(player, kit):
        return users_form
    if trainer := _trainer_named_by(player, kit):
        return trainer.settings_class
    kind = player_kind(player, kit)
    if kind is None or kind.settings is None:
        return None
    return imported(kind.settings)


def is_users_code(player: PlayerSpec) -> bool:
    found = users_object(player.text, player.given)
    return found is not None and not isinstance(found, Mapping)


def is_users_player(player: PlayerSpec) -> bool:
    return is_users_code(player) and not is_users_method(player)


def _users_player_settings(player: PlayerSpec, kit: Kit) -> PlayerSettings | None:
    cls = users_object(player.text, player.given)
    if not isinstance(cls, type):
        return None
    if kit.interface and hasattr(cls, kit.interface.acts_by):
        return PlayerSettings(cls, kit.interface.leading)
    return PlayerSettings(cls, 0) if hasattr(cls, "act") else None


def built_in_method_settings() -> dict[str, "type[Settings]"]:
    trainers: dict[str, type[Trainer]] = {name: imported(one) for name, one in methods_of(built_in_kits()).items()}
    return {name: trainer.settings_class for name, trainer in trainers.items()}


def built_in_player_settings() -> dict[str, "type[Settings]"]:
    kinds = dict(ANY_GAME_PLAYERS)
    for kit in built_in_kits():
        kinds.update(kit.players)
    return {name: imported(kind.settings) for name, kind in kinds.items() if kind.settings is not None}


def _trainer_named_by(player: PlayerSpec, kit: Kit) -> "type[Trainer] | None":
    if player.name in players_of(kit):
        return None
    return trainer_class(player.name.strip().replace("_", "-"), kit)


def _could_be_a_name(name: str) -> bool:
    """A path is none, so no other game need be imported for it."""
    return re.fullmatch(r"\w[\w-]*", name) is not None
