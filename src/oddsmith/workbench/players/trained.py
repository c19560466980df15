"""Players loaded from the files that `train` saves."""

from functools import partial

import numpy as np

from oddsmith.core import progress
from oddsmith.core.bot import Bot, Shared
from oddsmith.core.errors import InputError
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Game, State
from oddsmith.core.storage import saved
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.names import kits_to_ask

UNLEARNED = -1  # as a saved row


def load_trained(path: str, kit: Kit) -> Bot:
    file = saved.load(path)
    if file.kind == "network":
        from oddsmith.workbench.players.networks import network_bot  # slow to import

        return network_bot(path, file, kit.game)
    if file.kind == "policy":
        return _policy_bot(path, file, kit)
    if file.kind == "table":
        return _table_bot(path, file, kit)
    for asked in kits_to_ask(kit):
        if bot := asked.read_saved(path, file, kit.game):
            return bot
    raise InputError(f"{path} holds a {file.kind}, not a player. Give a file saved by `oddsmith train`.")


def _policy_bot(path: str, file: saved.Saved, kit: Kit) -> Bot:
    """It goes by the whole state, so it plays only the game that it was made for."""
    from oddsmith.methods.listing.best_play import layout_of, policy_from  # the built-in games never need it

    if kit.judge_objection() or any(file.header.get(key) != value for key, value in kit.identity().items()):
        raise InputError(f"{path} was made for another game ({file.header['game']}). Solve {kit.name} again.")
    if file.header.get("state") != layout_of(kit.game):
        raise InputError(f"{path} was made when the state of {kit.name} had other fields. Solve it again.")
    return Bot.of(path, policy_from(kit.game, file.arrays["states"], file.arrays["actions"]))


def _table_bot(path: str, file: saved.Saved, kit: Kit) -> Bot:
    situations = kit.game.situations()
    unlearned = kit.unlearned_actions()
    rows = _saved_rows(path, file, kit)
    actions = file.arrays["actions"][rows].astype(np.int64)
    for index in np.flatnonzero(rows == UNLEARNED):
        actions[index] = unlearned[situations[index]]

    values = None
    if "value" in file.arrays and file.arrays["value"].ndim == 2:
        values = partial(_action_values, kit.game, file.arrays["value"][rows])

    identity = kit.as_graded().identity()
    same_game = all(file.header.get(key) == value for key, value in identity.items())
    if not same_game:
        progress.note(f"{path} was trained on other rules or cards ({file.header['game']}).")
    chart = file.header.get("chart") if same_game else None
    return Bot(path, Shared(Lookup(actions)), chart or None, values=values)


def _saved_rows(path: str, file: saved.Saved, kit: Kit) -> Array:
    """[table index] matched by name, so that a table also plays other rules that ask the same questions."""
    game = kit.game
    refusal = f"{path} was made for another game ({file.header['game']})"
    if reason := kit.why_another_game(file.header["game"]):
        raise InputError(f"{refusal}: {reason}. Train it on {game.name}.")
    if file.header["actions"] != list(game.actions) or not game.table_size:
        raise InputError(f"{refusal}. Train it on {game.name}.")
    row_of = {situation: row for row, situation in enumerate(file.header["situations"])}
    row_of.update(dict.fromkeys(kit.unlearned_actions(), UNLEARNED))
    rows = []
    for situation in game.situations():
        if situation not in row_of:
            raise InputError(f"{refusal} and never met {situation!r}. Train it on {game.name}.")
        rows.append(row_of[situation])
    return np.array(rows, np.int64)


def _action_values(game: Game, values: Array, state: State) -> Array:
    return values[game.engine.table_index(state)]
