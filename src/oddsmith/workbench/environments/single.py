"""One copy of a game, with fixed players in the other seats."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import BoundKernel
from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import Array, Policy
from oddsmith.core.rng import Stream, stream
from oddsmith.core.rounds import Round
from oddsmith.core.storage.records import Json
from oddsmith.core.watching import audience_of
from oddsmith.workbench.environments.displays import AgentView
from oddsmith.workbench.environments.lanes import (
    BEGIN,
    FINISH,
    SHOW,
    Lanes,
    made_legal,
    new_lanes,
    opponents_of,
    step_lanes,
)
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.options import GameLike, PlayerLike
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.users import for_one_run
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.specs import GameSpec, PlayerSpec

Seen = Array | int
Action = int | np.integer
RENDER_MODES = ["ansi", "human"]


class IllegalAction(InputError):
    pass


class GameEnv(gymnasium.Env[Seen, Action]):
    """Any game as a Gymnasium environment, with the agent in one seat and fixed players in the others.

    In a contest the agent's seat is drawn at each reset, and in any other game it is the first.

    `opponents` is one player for all other seats, or one for each. An observation is discrete by default, if the game
    has a table. An illegal action becomes a legal one, or with `strict` an error.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike | None = None,
        opponents: PlayerLike | Sequence[PlayerLike] = "random",
        observation: str | None = None,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if game is None:
            raise InputError('This environment needs a game. Give one like game="examples/pig.py:pig".')
        kit = load_kit(GameSpec(game))
        named = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if isinstance(opponents, list | tuple):
            kit = kit.with_seats(len(named) + 1)
        self.kit = kit
        self.game = kit.game
        self.opponents = [load_player(PlayerSpec.parse(player), kit) for player in named]
        self.strict = strict
        self.render_mode = render_mode
        self.view = kit.agent_view(observation or ("discrete" if self.game.table_size else "box"))
        self.discrete = self.view.bounds is None
        self.action_space = spaces.Discrete(self.view.actions)
        self.observation_space = space_of(self.view)

        self.lanes = new_lanes(self.game, self.view, 1)
        self._step_lanes = self.stepper(self.lanes)
        self._story = _Story(self) if self.is_narrated else None
        self._is_playing = False

    @property
    def is_narrated(self) -> bool:
        """Words, and users' players, need a round that is run from Python."""
        return self.render_mode in RENDER_MODES or any(bot.is_users for bot in self.opponents)

    @property
    def seat(self) -> int:
        return int(self.lanes.seats[0])

    def stepper(self, lanes: Lanes) -> BoundKernel:
        """What steps these lanes of its game."""
        policies: list[Policy] = [] if self.is_narrated else [bot.policy() for bot in self.opponents]
        audience = audience_of(policies, len(lanes.states))
        view = self.view
        return BoundKernel(
            step_lanes, self.game.engine, opponents_of(policies), audience, view.display, view.extra.display, lanes
        )

    def set_up(self, options: Json, states: Array, luck: Stream) -> Round | None:
        """A round that stands where the options of `reset` ask, if they do."""
        return None

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Seen, Json]:
        super().reset(seed=seed)
        lanes = self.lanes
        if seed is not None:
            lanes.states[:] = self.game.new_states()
        round_seed = self._draw_seat_and_luck()
        chosen = self.set_up(options, lanes.states, lanes.luck[0]) if options else None
        if self._story is not None:
            self._story.begin(round_seed, chosen)
        lanes.tasks[0] = BEGIN if self._story is None and chosen is None else SHOW
        lanes.decisions[0] = 0
        self._step_lanes()
        self._is_playing = True
        return self._observation(), self._info()

    def step(self, action: Action) -> tuple[Seen, float, bool, bool, Json]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("The round is over. Call reset() to start another.")
        lanes = self.lanes
        action = int(action)
        illegal = not (0 <= action < self.view.actions and lanes.masks[0, action])
        if illegal and self.refuses_illegal():
            raise IllegalAction(f"Action {action} is illegal. Choose {self.choices_in(lanes.masks[0])}.")
        lanes.actions[0] = -1 if illegal else action
        if self._story is not None:
            self._story.act(action)
            lanes.tasks[0] = FINISH
        self._step_lanes()
        ended = bool(lanes.ended[0])
        self._is_playing = not ended
        info = {"illegal": illegal, **self._info()}
        return self._observation(), float(lanes.rewards[0]), ended, False, info

    def refuses_illegal(self) -> bool:
        return self.strict

    def action_masks(self) -> Array:
        return self.lanes.masks[0].copy()

    def render(self) -> Any:
        if self._story is None or self.render_mode != "ansi":
            return None
        return "\n".join(self._story.runner.round.log)

    def choices_in(self, mask: Array) -> str:
        return either(f"{action} ({self.game.actions[action]})" for action in np.flatnonzero(mask))

    def _observation(self) -> Seen:
        seen = self.lanes.observations[0]
        return int(seen) if self.discrete else seen.copy()

    def _info(self) -> Json:
        info = {"action_mask": self.action_masks()}
        if key := self.view.extra.key:
            info[key] = self.lanes.extras[0].copy()
        return info

    def _draw_seat_and_luck(self) -> int:
        """Returns a seed for the opponents."""
        lanes = self.lanes
        if self.game.seats == 1:
            lanes.luck[0] = self.np_random.integers(2**64, dtype=np.uint64)
            return 0
        if self.game.contest:
            lanes.seats[0] = self.np_random.integers(self.game.seats)
        seed = int(self.np_random.integers(2**63))
        lanes.luck[0] = stream(seed, 0, 0)
        lanes.choices[0] = stream(seed, 0, 1)
        return seed


def space_of(view: AgentView) -> spaces.Space[Any]:
    if view.bounds is None:
        return spaces.Discrete(view.states)
    return spaces.Box(*view.bounds)


class _Story:
    """An environment's round, run one event at a time. It meets the same luck as the kernel would."""

    runner: Runner

    def __init__(self, env: GameEnv) -> None:
        self.kit = env.kit
        self.lanes = env.lanes
        self.render_mode = env.render_mode
        opponents = env.opponents * (env.game.seats - 1) if len(env.opponents) == 1 else env.opponents
        self.opponents = for_one_run(opponents, seed=0)
        self.lines_printed = 0

    def begin(self, seed: int, chosen: Round | None) -> None:
        bots: list[Bot | None] = list(self.opponents)
        bots.insert(self.lanes.seats[0], None)
        self.runner = Runner(self.kit, bots, seed, narrate=self.render_mode in RENDER_MODES)
        self.runner.states = self.lanes.states
        self.runner.luck = self.lanes.luck[0].copy()
        self.lines_printed = 0
        if chosen is None:
            self.runner.begin()
        else:
            self.runner.round = chosen
        self._play_others()

    def act(self, action: int) -> None:
        if not self.runner.over:
            legal = self.kit.game.engine.legal(self.runner.round.state)
            self.runner.act(made_legal(action, legal, self.lanes.instead))
        self._play_others()

    def _play_others(self) -> None:
        runner = self.runner
        while not runner.over and runner.round.mover != self.lanes.seats[0]:
            runner.act(runner.choice())
        if self.render_mode == "human" and runner.round.log[self.lines_printed :]:
            print("\n".join(runner.round.log[self.lines_printed :]))
            self.lines_printed = len(runner.round.log)
