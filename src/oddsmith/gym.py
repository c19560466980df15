"""Oddsmith's games as Gymnasium and PettingZoo environments. Importing this module registers them."""

from oddsmith.core.extras import require_extra

require_extra("oddsmith.gym", "gym", "gymnasium", "pettingzoo")

from functools import partial  # noqa: E402
from typing import Any  # noqa: E402

import gymnasium  # noqa: E402
from pettingzoo.utils import OrderEnforcingWrapper  # noqa: E402

from oddsmith.blackjack.environment import BlackjackEnv  # noqa: E402
from oddsmith.core.errors import InputError  # noqa: E402
from oddsmith.lasvegas.environment import LasVegasAgents, LasVegasEnv  # noqa: E402
from oddsmith.workbench.environments.grading import grade_policy  # noqa: E402
from oddsmith.workbench.environments.single import GameEnv  # noqa: E402
from oddsmith.workbench.environments.vector import AnyVectorEnv, GameVectorEnv, vector_of  # noqa: E402

__all__ = ["BlackjackEnv", "GameEnv", "LasVegasEnv", "for_stable_baselines", "grade_policy", "lasvegas_env"]

_blackjack_vector = partial(vector_of, BlackjackEnv)
_lasvegas_vector = partial(vector_of, LasVegasEnv)
_game_vector = partial(vector_of, GameEnv)

_HERE = "oddsmith.gym"
gymnasium.register("oddsmith/Blackjack-v0", f"{_HERE}:BlackjackEnv", vector_entry_point=f"{_HERE}:_blackjack_vector")
gymnasium.register("oddsmith/LasVegas-v0", f"{_HERE}:LasVegasEnv", vector_entry_point=f"{_HERE}:_lasvegas_vector")
gymnasium.register("oddsmith/Game-v0", f"{_HERE}:GameEnv", vector_entry_point=f"{_HERE}:_game_vector")


def lasvegas_env(
    players: int | None = None, neutral: bool = False, strict: bool = False, render_mode: str | None = None
) -> OrderEnforcingWrapper:
    """Make Las Vegas for PettingZoo's turn-by-turn interface, in which every seat is an agent."""
    return OrderEnforcingWrapper(LasVegasAgents(players, neutral, strict, render_mode))


def for_stable_baselines(envs: AnyVectorEnv) -> Any:
    """Turn what `gymnasium.make_vec` returned into a `VecEnv` for Stable-Baselines3."""
    if not isinstance(envs, GameVectorEnv):
        raise InputError("That is no native vector environment. Give what gymnasium.make_vec returned, unwrapped.")
    from oddsmith.workbench.environments.baselines import BaselinesVecEnv  # it brings in PyTorch

    return BaselinesVecEnv(envs)
