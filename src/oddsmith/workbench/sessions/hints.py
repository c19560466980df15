"""What each action is worth to whoever is to move at a table."""

import numpy as np

from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Game, State
from oddsmith.core.rng import stream
from oddsmith.lasvegas.game import LasVegas
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.searchers import evidence


def hint(game: Game, state: State, solver: Solver | None = None) -> dict[str, float]:
    """Best first. In blackjack they are exact values off the top; elsewhere, the network's or a search's estimates."""
    values = np.zeros(len(game.actions))
    if isinstance(game, Blackjack):
        (solver or solver_for(game)).decision_values.appraise(game.engine, state, values)
    elif isinstance(game, LasVegas) and (own := load_player("network", game).values):
        values = own(state)
    else:
        search = load_player("mcts", game).policy()
        search.choose(game.engine, state, stream(0))
        values = (evidence(search) or [values])[0]
    ranked = sorted(game.legal_actions(state), key=lambda action: -values[action])
    return {game.actions[action]: float(values[action]) for action in ranked}
