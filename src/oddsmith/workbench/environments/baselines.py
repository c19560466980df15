"""A native vector environment in the form that Stable-Baselines3 takes, which differs from Gymnasium's."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from oddsmith.core.protocol import Array
from oddsmith.core.storage.records import Json
from oddsmith.workbench.environments.vector import GameVectorEnv


class BaselinesVecEnv(VecEnv):
    """A copy whose episode ends starts another within the same step."""

    def __init__(self, envs: GameVectorEnv) -> None:
        self.envs = envs
        self.actions = np.zeros(envs.num_envs, np.int64)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Array:
        observations, _ = self.envs.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Array) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[Json]]:
        observations, rewards, ended, _, _ = self.envs.step(self.actions)
        infos: list[Json] = [{} for _ in range(self.num_envs)]
        for lane in np.flatnonzero(ended):
            infos[lane] = {"terminal_observation": observations[lane], "TimeLimit.truncated": False}
        if ended.any():
            observations, _ = self.envs.reset(options={"reset_mask": ended})
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs.single, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """The copies share their attributes."""
        setattr(self.envs.single, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **keywords: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"The copies of a native vector environment have no {method_name} of their own.")
        return list(self.envs.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
