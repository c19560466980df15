"""How an environment shows Las Vegas: as the flat network's 73 numbers, from the agent's seat."""

from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, Engine, State
from oddsmith.lasvegas.engine import CASINOS
from oddsmith.lasvegas.features import FEATURES
from oddsmith.lasvegas.game import LasVegas
from oddsmith.workbench.environments.displays import AgentView

HIGHEST_FEATURE = 6


@compiled
class SeatDisplay(NamedTuple):
    scratch: Array  # [1] a state

    def show(self, engine: Engine, state: State, seat: int, ended: bool, out: Array) -> None:
        self.scratch[0] = state
        seen = self.scratch[0]
        if engine.mover(state) != seat:  # only the mover has a roll
            seen["roll"] = 0
        seen["turn"] = seat
        engine.features(seen, out[0])


def lasvegas_view(game: LasVegas) -> AgentView:
    bounds = (np.zeros(FEATURES, np.float32), np.full(FEATURES, HIGHEST_FEATURE, np.float32))
    return AgentView(SeatDisplay(game.new_states()), CASINOS, bounds=bounds)
