"""Finding a player from what the user typed."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from oddsmith.blackjack.charts import Chart, chart_actions
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.players import simple
from oddsmith.blackjack.players.chart_sources import names_chart, read_chart
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either, quoted, unknown
from oddsmith.core.parsing import parse_spec
from oddsmith.core.player import Human, Player
from oddsmith.core.policies import Lookup, Uniform
from oddsmith.core.protocol import Game, Policy
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import PathLike
from oddsmith.core.user_code.loading import parse_reference
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.workbench.loading import require_blackjack
from oddsmith.workbench.players.methods import METHODS
from oddsmith.workbench.players.trained import load_trained
from oddsmith.workbench.players.users import guest, guest_from_file

PlayerLike = PathLike | Chart | Bot | Player | type[Player] | Sequence[PathLike]
COUNTERS = ("counter", "tracker")
_SEARCHES = ("mcts", "flat-mc")

# name: (the games it plays, how to make it)
_FIXED: dict[str, tuple[type[Game], Callable[[Any], Policy | Chart | Bot]]] = {
    "optimal": (Blackjack, lambda game: solver_for(game).optimal.policy()),
    "basic": (Blackjack, lambda game: solver_for(game).chart),
    "threshold": (Blackjack, lambda game: Lookup(simple.threshold(game))),
    "timid": (Blackjack, lambda game: Lookup(simple.timid(game))),
    "greedy": (LasVegas, lambda game: Greedy()),
    "network": (LasVegas, lambda game: _networks().network("network", _networks().shipped(), game)),
    "random": (Game, lambda game: Uniform()),
}


def _networks() -> Any:
    return import_module("oddsmith.workbench.players.networks")  # its settings need Pydantic, which is slow to import


def baselines(game: Game) -> list[str]:
    """The players that `compare` ranks the methods against."""
    fixed = [name for name, (kind, _) in _FIXED.items() if isinstance(game, kind)]
    return [*fixed, *_SEARCHES, *["expert"] * isinstance(game, LasVegas)]


def counts_cards(player: PlayerLike) -> bool:
    return isinstance(player, str) and player.strip().partition(":")[0].lower() in COUNTERS


def load_player(player: PlayerLike, game: Game) -> Bot:
    if isinstance(player, Bot):
        return player
    if isinstance(player, Mapping):
        return _chart_player("chart", Chart(player), game)
    if isinstance(player, list | tuple):
        player = "+".join(map(str, player))
    if not isinstance(player, str | os.PathLike):
        return guest(player, game)
    text = str(player).strip()
    if reference := parse_reference(text):
        return guest_from_file(text, reference, game)
    name = text.partition(":")[0].lower()
    if name in _FIXED:
        kind, make = _FIXED[name]
        if not isinstance(game, kind):
            raise InputError(f"The player {name} does not play {game.name}. Use {either(baselines(game))}.")
        if settings := parse_spec(text).settings:
            raise InputError(f"The player {name} has no settings. Leave out {quoted(next(iter(settings)))}.")
        made = make(game)
        if isinstance(made, Chart):
            return _chart_player(name, made, game)
        return made if isinstance(made, Bot) else Bot.of(name, made)
    if name == "expert":
        return _networks().expert(text, parse_spec(text).settings, game, load_player)
    if name in _SEARCHES:
        from oddsmith.workbench.players.searchers import searcher  # its settings need Pydantic, which is slow to import

        return searcher(text, name, parse_spec(text).settings, game, load_player)
    if name in COUNTERS:
        from oddsmith.blackjack.players import counters  # likewise

        return getattr(counters, name)(text, parse_spec(text).settings, require_blackjack(game, name))
    if name == "human":
        return guest(Human, game, "human")
    if saved.looks_saved(text):
        return load_trained(text, game)
    if name not in METHODS and names_chart(text):
        chart, notes = read_chart(text, require_blackjack(game, "A chart"))
        return replace(_chart_player(text, chart, game), notes=notes)
    if name in METHODS:
        raise InputError(
            f"{name} is a method, not a player. Run `oddsmith train GAME {name} --out FILE`, then give FILE."
        )
    known = [*baselines(game), *COUNTERS * isinstance(game, Blackjack)]
    raise unknown("player", name, known, f"Use {either([*known, 'a file'])}.")


def _chart_player(name: str, chart: Chart, game: Game) -> Bot:
    return Bot.of(name, Lookup(chart_actions(chart, require_blackjack(game, "A chart"), name)), chart)
