"""Oddsmith's games as Gymnasium and PettingZoo environments. Importing this module registers them."""

from oddsmith.core.extras import require_extra

require_extra("oddsmith.gym", "gym", "gymnasium", "pettingzoo")

import gymnasium  # noqa: E402
from pettingzoo.utils import OrderEnforcingWrapper  # noqa: E402

from oddsmith.blackjack.environment import BlackjackEnv, grade_policy  # noqa: E402
from oddsmith.lasvegas.environment import LasVegasAgents, LasVegasEnv  # noqa: E402

__all__ = ["BlackjackEnv", "LasVegasEnv", "grade_policy", "lasvegas_env"]

gymnasium.register("oddsmith/Blackjack-v0", "oddsmith.gym:BlackjackEnv")
gymnasium.register("oddsmith/LasVegas-v0", "oddsmith.gym:LasVegasEnv")


def lasvegas_env(
    players: int | None = None, neutral: bool = False, strict: bool = False, render_mode: str | None = None
) -> OrderEnforcingWrapper:
    """Las Vegas for PettingZoo's turn-by-turn interface."""
    return OrderEnforcingWrapper(LasVegasAgents(players, neutral, strict, render_mode))
