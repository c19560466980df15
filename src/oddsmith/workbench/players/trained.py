"""Players loaded from the files that `train` saves."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import DECLINE
from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game
from oddsmith.core.storage import saved


def learning_game(game: Game) -> Game:
    """Blackjack is learned as it is graded: off the top, with no insurance."""
    return game.off_the_top if isinstance(game, Blackjack) else game


def identity(game: Game) -> dict[str, Any]:
    """What a saved file records of the game it was made for."""
    record: dict[str, Any] = {"game": game.name, "actions": list(game.actions)}
    if isinstance(game, Blackjack):
        record["cards"] = [list(rank) for rank in game.shoe.ranks]
    return record


def load_trained(path: str, game: Game) -> Bot:
    file = saved.load(path)
    if file.kind == "network":
        from oddsmith.workbench.players.networks import network  # slow to import

        return network(path, file, game)
    if file.kind != "table":
        raise InputError(f"{path} holds a {file.kind}, not a player. Give a file saved by `oddsmith train`.")
    rows = _matched(path, file, game)
    actions, values = np.append(file.arrays["actions"], DECLINE)[rows], file.arrays.get("value", np.zeros(0))
    own = (lambda state: values[rows[game.engine.table_index(state)]]) if values.ndim == 2 else None
    same = all(file.header.get(key) == value for key, value in identity(learning_game(game)).items())
    chart = Chart(file.header["chart"]) if same and file.header.get("chart") else None
    bot = replace(Bot.of(path, Lookup(actions), chart), values=own)
    if not same:
        progress.note(f"{path} was trained on other rules or cards ({file.header['game']}).")
    return bot


def _matched(path: str, file: saved.Saved, game: Game) -> Array:
    """Each situation's saved row, matched by name: a table also plays other rules that ask the same questions."""
    known = dict(zip(file.header["situations"], itertools.count(), strict=False))
    situations = game.situations()
    known |= {situation: -1 for situation in situations if situation.startswith("insurance")}
    same_kind = file.header["actions"] == list(game.actions) and game.table_size > 0
    missing = next((situation for situation in situations if situation not in known), None)
    if not same_kind or missing:
        gap = f" and never met {missing!r}" if same_kind else ""
        raise InputError(f"{path} was made for another game ({file.header['game']}){gap}. Train it on {game.name}.")
    return np.array([known[situation] for situation in situations], np.int64)
