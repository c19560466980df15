"""The search methods as players."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import is_compiled
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.storage.fingerprint import takes_new_defaults
from oddsmith.methods.flat_mc import FlatSettings, new_flat_search
from oddsmith.methods.mcts import SearchSettings, TreeSearch, new_search
from oddsmith.methods.search_tree import ROOT
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.specs import PlayerSpec

MOST_ROLLOUT_EFFORT = 100
INTERPRETED_SIMULATIONS = 50  # the default in a game that is plain Python


class Evidence(NamedTuple):
    """What lay behind a search's last choice."""

    values: Array  # [action]
    visits: Array  # [action]


@runtime_checkable
class RootSearch(Protocol):
    """A search that keeps figures for the first action alone, such as `flat-mc`."""

    values: Array  # [action]
    visits: Array  # [action]


def tree_search(player: PlayerSpec, kit: Kit) -> Bot:
    settings = tree_settings(player, kit.game)
    return _search_bot(player, kit, partial(new_search, kit.game, settings), settings.rollout, settings.simulations)


def tree_settings(player: PlayerSpec, game: Game) -> SearchSettings:
    settings = SearchSettings.parse("mcts", _given_settings(player, game))
    if settings.backup is None and not takes_new_defaults("mcts"):
        return settings.model_copy(update={"backup": "max" if game.table_size else "mean"})
    return settings


def flat_search(player: PlayerSpec, kit: Kit) -> Bot:
    settings = FlatSettings.parse("flat-mc", _given_settings(player, kit.game))
    simulations = settings.playouts * len(kit.game.actions) if settings.playouts else settings.simulations
    return _search_bot(player, kit, partial(new_flat_search, kit.game, settings), settings.rollout, simulations)


def evidence(policy: object) -> Evidence | None:
    """None for a player that does not search."""
    if isinstance(policy, TreeSearch):
        root = policy.tree.edges[ROOT]
        return Evidence(root["value"], root["visits"].astype(np.int64))
    if isinstance(policy, RootSearch):
        return Evidence(policy.values, policy.visits.astype(np.int64))
    return None


def _given_settings(player: PlayerSpec, game: Game) -> Mapping[str, object]:
    if game.compiled:
        return player.settings
    return {"simulations": INTERPRETED_SIMULATIONS, **player.settings}


def _search_bot(
    player: PlayerSpec, kit: Kit, with_rollout: Callable[[Policy], Policy], rollout_name: str, simulations: int
) -> Bot:
    rollout = player_named(rollout_name, kit)
    if not is_compiled(rollout.make()) or rollout.effort > MOST_ROLLOUT_EFFORT:
        raise InputError(f"{player.name} cannot roll out with {rollout_name}. Use a fixed or a trained player.")
    make = partial(_new_search, with_rollout, rollout)
    make()  # refuses what is too large
    return Bot(player.text, make, effort=simulations * rollout.effort)


def _new_search(with_rollout: Callable[[Policy], Policy], rollout: Bot) -> Policy:
    return with_rollout(rollout.policy())
