"""Las Vegas for Gymnasium, against fixed opponents, and for PettingZoo, with every seat an agent.

Action `a` takes the face `a + 1`. An observation is the flat network's 73 numbers, and the only
reward is the share of the win at the end.
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import Array
from oddsmith.lasvegas.engine import CASINOS
from oddsmith.lasvegas.features import FEATURES
from oddsmith.lasvegas.game import LasVegas, lasvegas
from oddsmith.lasvegas.kit import LasVegasKit
from oddsmith.workbench.options import PlayerLike
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.specs import PlayerSpec

_METADATA = {"render_modes": ["ansi", "human"], "render_fps": 1}


class _Seats:
    """What both environments do at their table."""

    game: LasVegas
    runner: Runner
    strict: bool
    render_mode: str | None

    def _open(self, bots: Sequence[Any], rng: np.random.Generator) -> None:
        narrate = self.render_mode is not None
        self.runner = Runner(LasVegasKit(self.game), bots, int(rng.integers(2**63)), narrate=narrate)
        self._told = 0
        self.runner.begin()

    def _move(self, action: Any) -> bool:
        """Returns whether the action was illegal."""
        legal = self.game.legal_actions(self.runner.round.state)
        if self.strict and int(action) not in legal:
            raise InputError(f"Action {action} is illegal: no die shows that face. Choose {either(map(str, legal))}.")
        self.runner.act(int(action) if int(action) in legal else legal[0])
        return int(action) not in legal

    def _view(self, seat: int) -> tuple[Array, Array]:
        """The observation and the action mask. Only the mover has a roll."""
        state, seen = self.runner.states.copy()[0], np.zeros(FEATURES, np.float32)
        state["roll"] *= self.runner.round.mover == seat
        state["turn"] = seat
        self.game.engine.features(state, seen)
        if self.runner.over:  # a softmax over no action would be NaN
            return seen, np.ones(CASINOS, np.int8)
        return seen, (self.game.engine.legal(state) >> np.arange(CASINOS) & 1).astype(np.int8)

    def _show(self) -> None:
        if self.render_mode == "human" and self.runner.round.log[self._told :]:
            print("\n".join(self.runner.round.log[self._told :]))
            self._told = len(self.runner.round.log)

    def render(self) -> Any:
        return "\n".join(self.runner.round.log) if self.render_mode == "ansi" else None


def _box() -> spaces.Box:
    return spaces.Box(0, 6, (FEATURES,), np.float32)


class LasVegasEnv(_Seats, gymnasium.Env[Any, Any]):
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
        self.game = lasvegas(players or (len(listed) + 1 if listed else None), neutral, seats_given=True)
        self.game.with_seats(len(listed) + 1 if listed else self.game.seats)
        named: list[Any] = listed or [opponents] * (self.game.seats - 1)
        self.opponents = [load_player(PlayerSpec.parse(player), LasVegasKit(self.game)) for player in named]
        self.strict, self.render_mode = strict, render_mode
        self.action_space, self.observation_space = spaces.Discrete(CASINOS), _box()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.seat = int(self.np_random.integers(self.game.seats))
        self._open([*self.opponents[: self.seat], None, *self.opponents[self.seat :]], self.np_random)
        return self._look({})

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not hasattr(self, "runner") or self.runner.over:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset() to start another.")
        seen, info = self._look({"illegal": self._move(action)})
        return seen, self.runner.winnings()[self.seat] if self.runner.over else 0.0, self.runner.over, False, info

    def action_masks(self) -> Array:
        return self._view(self.seat)[1]

    def _look(self, info: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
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
        self.game, self.strict, self.render_mode = lasvegas(players, neutral), strict, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.observation_spaces = {agent: _box() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(CASINOS) for agent in self.possible_agents}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        self._open([None] * self.game.seats, self._rng)
        self.agents, self._skip_agent_selection = list(self.possible_agents), None
        self._cumulative_rewards, self.truncations = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._update()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset() to start another.")
        if self.runner.over:
            return self._was_dead_step(action)
        self.infos[self.agent_selection] = {"illegal": self._move(action)}
        self._update()

    def observe(self, agent: str) -> Array:
        return self._view(self.possible_agents.index(agent))[0]

    def close(self) -> None:
        """There is nothing to release."""

    def _update(self) -> None:
        over = self.runner.over
        self.agent_selection: str = self.agents[0 if over else self.runner.round.mover]
        self.terminations = dict.fromkeys(self.agents, over)
        self.rewards = {agent: won * over for agent, won in zip(self.agents, self.runner.winnings(), strict=True)}
        self._accumulate_rewards()
        for seat, agent in enumerate(self.agents):
            self.infos[agent] = self.infos[agent] | {"action_mask": self._view(seat)[1]}
        self._show()
