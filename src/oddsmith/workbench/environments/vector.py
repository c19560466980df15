"""Many copies of an environment, which one kernel steps together."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Array
from oddsmith.core.storage.records import Json
from oddsmith.workbench.environments.lanes import ACT, BEGIN, FINISH, SHOW, new_lanes
from oddsmith.workbench.environments.single import GameEnv, IllegalAction

MOST_LANES = 1_000_000
AnyVectorEnv = VectorEnv[Any, Any, Any]


class GameVectorEnv(VectorEnv[Array, Array, Array]):
    """A copy whose episode has ended starts another at the next step, which ignores its action."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(self, single: GameEnv, num_envs: int) -> None:
        self.single = single
        self.num_envs = num_envs
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)

        game = single.game
        self.lanes = new_lanes(game, single.view, num_envs, seats_to_draw=game.seats if game.contest else 1)
        self._step_lanes = single.stepper(self.lanes)
        self._has_begun = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Array, Json]:
        """`seed` is one for all copies, or one for each. `options["reset_mask"]` picks the copies to reset."""
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), bool)
        if chosen.shape != (self.num_envs,):
            raise InputError(f"reset_mask has the shape {chosen.shape}. Give {self.num_envs} booleans.")
        if not self._has_begun and not chosen.all():
            raise gymnasium.error.ResetNeeded("Nothing has been dealt yet. Call reset() with no reset_mask first.")
        self._seed_lanes(seed, chosen)

        lanes = self.lanes
        lanes.tasks[:] = np.where(lanes.ended, FINISH, SHOW)
        lanes.tasks[chosen] = BEGIN
        lanes.decisions[chosen] = 0
        for lane in np.flatnonzero(chosen) if options else ():
            if self.single.set_up(options, lanes.states[lane : lane + 1], lanes.luck[lane]):
                lanes.tasks[lane] = SHOW
        self._step_lanes()
        self._has_begun = True
        return lanes.observations.copy(), self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Json]:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("Nothing has been dealt yet. Call reset() first.")
        if np.shape(actions) != (self.num_envs,):
            raise InputError(f"The actions have the shape {np.shape(actions)}. Give {self.num_envs} numbers.")
        lanes = self.lanes
        lanes.actions[:] = actions
        acts = lanes.tasks == ACT
        if self.single.strict:
            self._check_legal(acts)
        self._step_lanes()
        info = self._info() | {"illegal": lanes.illegal.copy(), "_illegal": acts}
        truncated = np.zeros(self.num_envs, bool)
        return lanes.observations.copy(), lanes.rewards.copy(), lanes.ended.copy(), truncated, info

    def action_masks(self) -> Array:
        return self.lanes.masks.copy()

    def _info(self) -> Json:
        """Gymnasium marks the copies that have each key."""
        info = {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, bool)}
        if key := self.single.view.extra.key:
            info[key] = self.lanes.extras.copy()
            info[f"_{key}"] = np.ones(self.num_envs, bool)
        return info

    def _seed_lanes(self, seed: int | Sequence[int | None] | None, chosen: Array) -> None:
        """A copy that is given a seed starts from a new table, too."""
        is_list = isinstance(seed, Sequence | np.ndarray)
        super().reset(seed=None if is_list else seed)  # type: ignore[arg-type]
        if is_list or seed is not None or not self._has_begun:
            streams = self.np_random.integers(2**64, size=(self.num_envs, 2, 1), dtype=np.uint64)
            if is_list:
                chosen = chosen & self._apply_own_seeds(seed, streams)
            self.lanes.states[chosen] = self.single.game.new_states()[0]
            self.lanes.luck[chosen] = streams[chosen, 0]
            self.lanes.choices[chosen] = streams[chosen, 1]

    def _apply_own_seeds(self, seeds: Any, streams: Array) -> Array:
        """Returns [copy] whether it is to take its streams."""
        if len(seeds) != self.num_envs:
            raise InputError(f"There are {len(seeds)} seeds for {self.num_envs} copies. Give one for each, or one.")
        for lane, seed in enumerate(seeds):
            if seed is not None:
                streams[lane] = np.random.default_rng(seed).integers(2**64, size=(2, 1), dtype=np.uint64)
        return np.array([seed is not None or not self._has_begun for seed in seeds])

    def _check_legal(self, acts: Array) -> None:
        lanes = self.lanes
        is_chosen = lanes.actions[:, None] == np.arange(lanes.masks.shape[1])
        is_legal = (is_chosen & (lanes.masks == 1)).any(axis=1)
        for lane in np.flatnonzero(acts & ~is_legal)[:1]:
            choices = self.single.choices_in(lanes.masks[lane])
            raise IllegalAction(f"Action {lanes.actions[lane]} is illegal in copy {lane}. Choose {choices}.")


def vector_of(
    env_class: Callable[..., GameEnv],
    num_envs: int = 1,
    max_episode_steps: int | None = None,
    disable_env_checker: bool | None = None,  # `make_vec` passes it on, and there is no checker here
    **options: Any,
) -> AnyVectorEnv:
    """The native form, unless the options call for what only separate environments can do."""
    if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MOST_LANES):
        raise InputError(f"Cannot make {quoted(num_envs)} environments. Give 1 to {MOST_LANES:,}.")
    single = env_class(**options)
    if single.is_narrated or max_episode_steps is not None:
        return SyncVectorEnv([partial(_separate, env_class, options, max_episode_steps)] * num_envs)
    return GameVectorEnv(single, int(num_envs))


def _separate(env_class: Callable[..., GameEnv], options: Json, most_steps: int | None) -> gymnasium.Env[Any, Any]:
    env = env_class(**options)
    return env if most_steps is None else TimeLimit(env, most_steps)
