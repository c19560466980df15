"""Grading a policy that was trained in an environment."""

from collections.abc import Callable
from typing import Any

import gymnasium
from gymnasium.vector import VectorEnv

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array
from oddsmith.workbench.environments.agents import policy_of, questions_for
from oddsmith.workbench.environments.single import Action, GameEnv, Seen
from oddsmith.workbench.environments.vector import GameVectorEnv
from oddsmith.workbench.results.scores import Grade
from oddsmith.workbench.scoring import grade_bot


def grade_policy(env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any], policy: Callable[[Any], Action]) -> Grade:
    """The exact worth of `policy(observation) -> action`, which is asked once about each situation."""
    own = env.unwrapped
    single = own.single if isinstance(own, GameVectorEnv) else own
    if not isinstance(single, GameEnv):
        raise InputError("Only Oddsmith's own environments can be graded exactly. Give one of those.")
    kit = single.kit
    kit.require_judge("grade_policy")
    graded = GameEnv(kit.as_graded(), observation="discrete" if single.discrete else "box")
    played_indices = _indices_as_played(graded, single) if single.discrete else None

    def agent(seen: Seen, mask: Array) -> int:
        return int(policy(seen if played_indices is None else played_indices[int(seen)]))

    return grade_bot(kit, Bot.of("policy", policy_of(agent, questions_for(graded), graded)))


def _indices_as_played(graded: GameEnv, played: GameEnv) -> list[int] | None:
    """[table index] of the game as it is graded, which may leave out some situations. None if they are the same."""
    if graded.game.table_size == played.game.table_size:
        return None
    index_of = {situation: index for index, situation in enumerate(played.game.situations())}
    return [index_of[situation] for situation in graded.game.situations()]
