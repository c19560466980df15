"""Las Vegas for Gymnasium, against fixed opponents, and for PettingZoo, with every seat an agent.

Action `a` takes the face `a + 1`. An observation is the flat network's 73 numbers, and the only
reward is the share of the win at the end.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import Array
from oddsmith.core.storage.records import Json
from oddsmith.lasvegas.engine import CASINOS
from oddsmith.lasvegas.features import FEATURES
from oddsmith.lasvegas.game import LasVegas, lasvegas
from oddsmith.lasvegas.kit import LasVegasKit
from oddsmith.workbench.options import PlayerLike
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.specs import PlayerSpec

Action = int | np.integer
_METADATA = {"render_modes": ["ansi", "human"], "render_fps": 1}


class _View(NamedTuple):
    observation: Array
    mask: Array


class _Seats:
    """What both environments do at their table."""

    game: LasVegas
    runner: Runner
    strict: bool
    render_mode: str | None

    def _open(self, bots: Sequence[Bot | None], rng: np.random.Generator) -> None:
        narrate = self.render_mode is not None
        self.runner = Runner(LasVegasKit(self.game), bots, int(rng.integers(2**63)), narrate=narrate)
        self._told = 0
        self.runner.begin()

    def _move(self, action: Action) -> bool:
        """Returns whether the action was illegal."""
        legal = self.game.legal_actions(self.runner.round.state)
        illegal = int(action) not in legal
        if illegal and self.strict:
            raise InputError(f"Action {action} is illegal: no die shows that face. Choose {either(map(str, legal))}.")
        self.runner.act(legal[0] if illegal else int(action))
        return illegal

    def _view(self, seat: int) -> _View:
        """Only the mover has a roll."""
        state = self.runner.states.copy()[0]
        if self.runner.round.mover != seat:
            state["roll"] = 0
        state["turn"] = seat
        seen = np.zeros(FEATURES, np.float32)
        self.game.engine.features(state, seen)
        if self.runner.over:  # a softmax over no action would be NaN
            return _View(seen, np.ones(CASINOS, np.int8))
        is_legal = self.game.engine.legal(state) >> np.arange(CASINOS) & 1
        return _View(seen, is_legal.astype(np.int8))

    def _show(self) -> None:
        if self.render_mode == "human" and self.runner.round.log[self._told :]:
            print("\n".join(self.runner.round.log[self._told :]))
            self._told = len(self.runner.round.log)

    def render(self) -> Any:
        return "\n".join(self.runner.round.log) if self.render_mode == "ansi" else None


def _box() -> spaces.Box:
    return spaces.Box(0, 6, (FEATURES,), np.float32)


class LasVegasEnv(_Seats, gymnasium.Env[Array, Action]):
    """The agent's seat is drawn at each reset. `opponents` is one player for all other seats, or one for each."""

    metadata = _METADATA

    def __init__(
        self,
        players: int | None = None,
        neutral: bool = False,
        opponents: PlayerLike | Sequence[PlayerLike] = "random",
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        listed = list(opponents) if isinstance(opponents, list | tuple) else None
        seats = len(listed) + 1 if listed else None
        self.game = lasvegas(players or seats, neutral, seats_given=True)
        if seats is not None:
            self.game.with_seats(seats)  # refuses a number of players that disagrees
        named: Sequence[object] = listed or [opponents] * (self.game.seats - 1)
        self.opponents = [load_player(PlayerSpec.parse(player), LasVegasKit(self.game)) for player in named]
        self.strict = strict
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(CASINOS)
        self.observation_space = _box()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Array, Json]:
        super().reset(seed=seed)
        self.seat = int(self.np_random.integers(self.game.seats))
        self._open([*self.opponents[: self.seat], None, *self.opponents[self.seat :]], self.np_random)
        return self._look({})

    def step(self, action: Action) -> tuple[Array, float, bool, bool, Json]:
        if not hasattr(self, "runner") or self.runner.over:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset() to start another.")
        seen, info = self._look({"illegal": self._move(action)})
        over = self.runner.over
        reward = self.runner.winnings()[self.seat] if over else 0.0
        return seen, reward, over, False, info

    def action_masks(self) -> Array:
        return self._view(self.seat).mask

    def _look(self, info: Json) -> tuple[Array, Json]:
        while not self.runner.over and self.runner.round.mover != self.seat:
            self.runner.act(self.runner.choice())
        self._show()
        seen, mask = self._view(self.seat)
        return seen, info | {"action_mask": mask}


class LasVegasAgents(_Seats, AECEnv):
    """Masks are in each agent's info."""

    metadata = _METADATA | {"name": "lasvegas_v0", "is_parallelizable": False}

    def __init__(
        self, players: int | None = None, neutral: bool = False, strict: bool = False, render_mode: str | None = None
    ) -> None:
        super().__init__()
        self.game = lasvegas(players, neutral)
        self.strict = strict
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.observation_spaces = {agent: _box() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(CASINOS) for agent in self.possible_agents}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self._open([None] * self.game.seats, self._rng)
        self.agents = list(self.possible_agents)
        self._skip_agent_selection = None
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Json] = {agent: {} for agent in self.agents}
        self._update()

    def step(self, action: Action) -> None:
        if not self.agents:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset() to start another.")
        if self.runner.over:
            return self._was_dead_step(action)
        self.infos[self.agent_selection] = {"illegal": self._move(action)}
        self._update()

    def observe(self, agent: str) -> Array:
        return self._view(self.possible_agents.index(agent)).observation

    def close(self) -> None:
        """There is nothing to release."""

    def _update(self) -> None:
        over = self.runner.over
        self.agent_selection: str = self.agents[0 if over else self.runner.round.mover]
        self.terminations = dict.fromkeys(self.agents, over)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if over:
            self.rewards = dict(zip(self.agents, self.runner.winnings(), strict=True))
        self._accumulate_rewards()
        for seat, agent in enumerate(self.agents):
            self.infos[agent] = self.infos[agent] | {"action_mask": self._view(seat).mask}
        self._show()
