"""What each action is worth to whoever is to move at a table."""

from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, Game, State
from oddsmith.core.rng import stream
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.players.searchers import evidence


def hint(kit: Kit, state: State) -> dict[str, float]:
    """Best first. They are exact where the game has a judge, and elsewhere a player's estimates."""
    values = _estimates(kit, state) if kit.judge is None else kit.judge.action_values(state)
    return best_first(kit.game, state, values)


def best_first(game: Game, state: State, values: Array) -> dict[str, float]:
    ranked = sorted(game.legal_actions(state), key=lambda action: -values[action])
    return {game.actions[action]: float(values[action]) for action in ranked}


def _estimates(kit: Kit, state: State) -> Array:
    bot = player_named(kit.hint_player, kit)
    if bot.values is not None:
        return bot.values(state)
    search = bot.policy()
    search.choose(kit.game.engine, state, stream(0))
    searched = evidence(search)
    if searched is None:
        raise InputError(f"{bot.name} has no values to give as hints. Make the kit's hint_player a search.")
    return searched.values
