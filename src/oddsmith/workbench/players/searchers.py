"""The search methods as players."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import is_compiled
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.methods.flat_mc import FlatSearch, FlatSettings, new_flat_search
from oddsmith.methods.lookahead import Lookahead
from oddsmith.methods.mcts import SearchSettings, TreeSearch, new_search
from oddsmith.methods.search_tree import ROOT

SEARCHES: dict[str, tuple[Any, Callable[..., Any]]] = {
    "mcts": (SearchSettings, new_search),
    "flat-mc": (FlatSettings, new_flat_search),
}
MOST_ROLLOUT_EFFORT = 100
INTERPRETED_SIMULATIONS = 50  # the default in a game that is plain Python


def searcher(text: str, name: str, given: dict[str, Any], game: Game, load: Callable[[str, Game], Bot]) -> Bot:
    settings_class, build = SEARCHES[name]
    settings = settings_class.parse(name, ({} if game.compiled else {"simulations": INTERPRETED_SIMULATIONS}) | given)
    rollout = load(settings.rollout, game)
    if not is_compiled(rollout.make()) or rollout.effort > MOST_ROLLOUT_EFFORT:
        raise InputError(f"{name} cannot roll out with {settings.rollout}. Use a fixed or a trained player.")
    build(game, settings, rollout.make())  # refuses what is too large
    effort = (getattr(settings, "playouts", 0) or 0) * len(game.actions) or settings.simulations
    return Bot(text, partial(_search, build, game, settings, rollout), effort=effort * rollout.effort)


def _search(build: Callable[..., Policy], game: Game, settings: Any, rollout: Bot) -> Policy:
    return build(game, settings, rollout.make())


def evidence(policy: Any) -> tuple[Array, Array] | None:
    """The values and visits, by action, behind a search's last choice."""
    if isinstance(policy, TreeSearch):
        return policy.tree.edges[ROOT]["value"], policy.tree.edges[ROOT]["visits"].astype(np.int64)
    if isinstance(policy, FlatSearch | Lookahead):
        return policy.values, policy.visits.astype(np.int64)
    return None
