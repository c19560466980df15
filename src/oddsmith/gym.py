"""Oddsmith's games as Gymnasium environments. Importing this module registers them."""

from oddsmith.core.extras import require_extra

require_extra("oddsmith.gym", "gym", "gymnasium")

import gymnasium  # noqa: E402

from oddsmith.adapters.blackjack_env import BlackjackEnv, grade_policy  # noqa: E402

__all__ = ["BlackjackEnv", "grade_policy"]

gymnasium.register("oddsmith/Blackjack-v0", "oddsmith.gym:BlackjackEnv")
