"""The environment that a user's method learns in."""

import numpy as np

from oddsmith.core.compiling.kernels import BoundKernel
from oddsmith.core.protocol import NOBODY, Array
from oddsmith.core.storage.records import Json
from oddsmith.core.watching import NoAudience
from oddsmith.workbench.environments.agents import Questions
from oddsmith.workbench.environments.lanes import SHOW, new_lanes, opponents_of, step_lanes
from oddsmith.workbench.environments.single import Action, GameEnv, Seen
from oddsmith.workbench.kit import Kit


class CountedEnv(GameEnv):
    """It counts an episode when it ends, or when it is given up after a step or more."""

    def __init__(self, kit: Kit, opponents: str, observation: str, strict: bool) -> None:
        super().__init__(kit, opponents, observation, strict)
        self.episodes = 0
        self.steps = 0
        self._is_under_way = False
        self._met: _Met | None = None

    def remember_questions(self) -> None:
        """From now on. It is for a game whose situations cannot be listed."""
        self._met = _Met(self)

    def questions_met(self) -> Questions | None:
        return self._met.questions() if self._met else None

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Seen, Json]:
        self.episodes += self._is_under_way
        self._is_under_way = False
        return super().reset(seed=seed, options=options)

    def step(self, action: Action) -> tuple[Seen, float, bool, bool, Json]:
        if self._met is not None:
            self._met.note()
        stepped = super().step(action)
        ended = stepped[2]
        self.steps += 1
        self.episodes += ended
        self._is_under_way = not ended
        return stepped

    def refuses_illegal(self) -> bool:
        """A round that the deal has settled has no decision to get wrong."""
        return self.strict and self.game.engine.mover(self.lanes.states[0]) != NOBODY


class _Met:
    """The observation and mask with which each table index was first shown."""

    def __init__(self, env: GameEnv) -> None:
        self.env_lanes = env.lanes
        self.table_size = env.game.table_size
        by_index = env.kit.agent_view("discrete")
        self.lanes = new_lanes(env.game, by_index, 1)._replace(states=env.lanes.states)
        self.show_index = BoundKernel(
            step_lanes,
            env.game.engine,
            opponents_of([]),
            NoAudience(),
            by_index.display,
            by_index.extra.display,
            self.lanes,
        )
        self.shown: dict[int, tuple[Array, Array]] = {}

    def note(self) -> None:
        self.lanes.tasks[0] = SHOW
        self.show_index()
        index = int(self.lanes.observations[0])
        if index < self.table_size and index not in self.shown:
            self.shown[index] = self.env_lanes.observations[0].copy(), self.env_lanes.masks[0].copy()

    def questions(self) -> Questions:
        observations = np.array([observation for observation, _ in self.shown.values()])
        masks = np.array([mask for _, mask in self.shown.values()])
        return Questions(np.array(list(self.shown), np.int64), observations, masks, settle_all=False)
