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
from oddsmith.core.storage.records import Json
from oddsmith.lasvegas.agent_view import lasvegas_view
from oddsmith.lasvegas.engine import CASINOS
from oddsmith.lasvegas.game import lasvegas
from oddsmith.lasvegas.kit import LasVegasKit
from oddsmith.workbench.environments.single import Action, GameEnv, space_of
from oddsmith.workbench.options import PlayerLike
from oddsmith.workbench.runner import Runner


class LasVegasEnv(GameEnv):
    """Las Vegas as a Gymnasium environment, against fixed opponents.

    The agent's seat is drawn at each reset. `opponents` is one player for all other seats, or one for each.
    """

    def __init__(
        self,
        players: int | None = None,
        neutral: bool = False,
        opponents: PlayerLike | Sequence[PlayerLike] = "random",
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        seats = len(opponents) + 1 if isinstance(opponents, list | tuple) else None
        game = lasvegas(players or seats, neutral, seats_given=True)
        super().__init__(LasVegasKit(game), opponents, "box", strict, render_mode)


class LasVegasAgents(AECEnv):
    """Masks are in each agent's info."""

    metadata = GameEnv.metadata | {"name": "lasvegas_v0", "is_parallelizable": False}

    def __init__(
        self, players: int | None = None, neutral: bool = False, strict: bool = False, render_mode: str | None = None
    ) -> None:
        super().__init__()
        self.game = lasvegas(players, neutral)
        self.view = lasvegas_view(self.game)
        self.strict = strict
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.observation_spaces = {agent: space_of(self.view) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(CASINOS) for agent in self.possible_agents}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        self._rng = self._rng if seed is None else np.random.default_rng(seed)
        nobody = [None] * self.game.seats
        narrate = self.render_mode is not None
        self.runner = Runner(LasVegasKit(self.game), nobody, int(self._rng.integers(2**63)), narrate=narrate)
        self._lines_printed = 0
        self.runner.begin()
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
        legal = self.game.legal_actions(self.runner.round.state)
        illegal = int(action) not in legal
        if illegal and self.strict:
            raise InputError(f"Action {action} is illegal: no die shows that face. Choose {either(map(str, legal))}.")
        self.runner.act(legal[0] if illegal else int(action))
        self.infos[self.agent_selection] = {"illegal": illegal}
        self._update()

    def observe(self, agent: str) -> Array:
        seen = self.view.new_observations(1)
        seat = self.possible_agents.index(agent)
        self.view.display.show(self.game.engine, self.runner.round.state, seat, self.runner.over, seen)
        return seen[0]

    def render(self) -> Any:
        return "\n".join(self.runner.round.log) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _mask(self, seat: int) -> Array:
        if self.runner.over:  # a softmax over no action would be NaN
            return np.ones(CASINOS, np.int8)
        legal = self.game.engine.legal(self.runner.round.state) if self.runner.round.mover == seat else 0
        return (legal >> np.arange(CASINOS) & 1).astype(np.int8)

    def _update(self) -> None:
        over = self.runner.over
        self.agent_selection: str = self.agents[0 if over else self.runner.round.mover]
        self.terminations = dict.fromkeys(self.agents, over)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if over:
            self.rewards = dict(zip(self.agents, self.runner.winnings(), strict=True))
        self._accumulate_rewards()
        for seat, agent in enumerate(self.agents):
            self.infos[agent] = self.infos[agent] | {"action_mask": self._mask(seat)}
        if self.render_mode == "human" and self.runner.round.log[self._lines_printed :]:
            print("\n".join(self.runner.round.log[self._lines_printed :]))
            self._lines_printed = len(self.runner.round.log)
