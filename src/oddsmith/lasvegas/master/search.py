"""How `master` decides.

It watches every move, and keeps a belief about each seat's style (`beliefs`). Near the end of a round it works each
face out exactly (`endgame`). Before that it is a rollout algorithm (Sutton and Barto, 2018, section 8.10): a face's
value is the mean of some rollouts (`rollouts`). They come in a few passes, and before each, the faces that have fallen
too far behind the best are dropped. A move that is clear to the network gets no search.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.masks import SIZES, holds, without
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream, bits, mix
from oddsmith.core.settings import Count, Settings
from oddsmith.lasvegas.engine import CASINOS, ROUNDS, LasVegasEngine, new_states
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.master.beliefs import USUAL_PRIOR, Observer, first_beliefs, set_likeliest
from oddsmith.lasvegas.master.endgame import MOST_DICE, dice_to_come, solve
from oddsmith.lasvegas.master.rollouts import Rollouts, new_rollouts, roll_out
from oddsmith.lasvegas.master.turns import TIE
from oddsmith.lasvegas.strong.inputs import AT_RANDOM, GREEDILY, STYLES, WELL, all_play_well
from oddsmith.lasvegas.strong.player import Strong

PASSES = 4
FIRST_GAP = 0.08  # at full stakes, a face further behind the best is dropped at once; it halves with each pass
NETWORKS_WEIGHT = 4  # in a face's value, the network's own estimate counts as so many rollouts

STYLE_NAMED = {"strong": WELL, "greedy": GREEDILY, "random": AT_RANDOM}


class MasterSettings(Settings):
    samples: Count = Field(
        128, le=10**6, description="rollouts for a face, at most; early and one-sided positions get fewer"
    )
    turns: Count = Field(12, ge=1, le=100, description="of all seats together in a rollout, but for the last round")
    exact: Count = Field(
        MOST_DICE, le=MOST_DICE, description="dice in all hands, at most, for an exact search; a white one counts twice"
    )
    opponents: Literal["infer", "strong", "greedy", "random"] = Field(
        "infer", description="how the other seats play; by default it infers that from their moves"
    )
    network: str = Field("strong", description="the guide: the shipped network, or a file trained by self-play")

    file_settings = ("network",)
    space = (("turns", "2|4|8|16"), ("samples", "16..256"))


@compiled
class Master(NamedTuple):
    """Its arrays are scratch space or its memory, so each thread needs one of its own."""

    samples: int
    exact: int
    strong: Strong
    observer: Observer
    rollouts: Rollouts
    memory: Array  # [seat, style] what the moves of this game have shown
    styles: Array  # [seat] what the search expects
    after: Array  # [face] the state after it
    values: Array  # [face] the mover's chance of winning
    visits: Array  # [face] rollouts

    def watch(self, engine: LasVegasEngine, state: State, face: int) -> None:
        self.observer.begin(engine, state, self.memory)
        self.observer.update(self.strong, engine, state, face, self.memory)

    def choose(self, engine: LasVegasEngine, state: State, rng: Stream) -> int:
        return _decide(self, engine, state, rng)


def new_master(settings: MasterSettings, strong: Strong) -> Master:
    prior = np.array(USUAL_PRIOR)
    if settings.opponents != "infer":
        prior = np.eye(STYLES)[STYLE_NAMED[settings.opponents]]
    return Master(
        samples=settings.samples,
        exact=settings.exact,
        strong=strong,
        observer=Observer(Greedy(), prior),
        rollouts=new_rollouts(settings.turns),
        memory=first_beliefs(prior),
        styles=all_play_well(),
        after=new_states(CASINOS),
        values=np.zeros(CASINOS),
        visits=np.zeros(CASINOS),
    )


@outlined_kernel
def _decide(master: Master, engine: LasVegasEngine, state: State, rng: Stream) -> int:
    strong = master.strong
    master.observer.begin(engine, state, master.memory)
    set_likeliest(master.memory, state.turn, master.styles)

    best = strong.best_face(engine, state, master.styles, strong.weights)
    for face in range(CASINOS):
        master.values[face] = strong.chances[face, state.turn]
        master.visits[face] = 0
        master.after[face] = state
        if holds(engine.legal(state), face):
            engine.apply(master.after[face], face)
    if dice_to_come(engine, state) <= master.exact:
        return _by_endgame(master, engine, state, best)
    return _by_rollouts(master, engine, state, best, rng)


@kernel
def _by_endgame(master: Master, engine: LasVegasEngine, state: State, networks_face: int) -> int:
    """Among equal faces it takes the network's, which allows for the others' slips."""
    endgame = master.rollouts.endgame
    legal = engine.legal(state)
    for face in range(CASINOS):
        if holds(legal, face):
            after = master.after[face]
            master.values[face] = solve(endgame, master.strong, engine, after, master.styles, state.turn)

    best = networks_face
    for face in range(CASINOS):
        if master.values[face] > master.values[best] + TIE:
            best = face
    return best


@kernel
def _by_rollouts(master: Master, engine: LasVegasEngine, state: State, best: int, rng: Stream) -> int:
    values = master.values
    stakes = _stakes(state, values[best])
    running = engine.legal(state)  # a mask
    gap = FIRST_GAP * stakes
    for passes_done in range(PASSES):
        for face in range(CASINOS):
            if values[face] < values[best] - gap:
                running = without(running, face)
        if SIZES[running] == 1:
            break
        gap /= 2

        seed = bits(rng)
        wanted = math.ceil(stakes * master.samples * (passes_done + 1) / PASSES)
        for face in range(CASINOS):
            if holds(running, face):
                _add_rollouts(master, engine, state.turn, face, wanted, seed)
        for face in range(CASINOS):
            if holds(running, face) and values[face] > values[best]:
                best = face

    for face in range(CASINOS):
        if holds(engine.legal(state), face):
            values[face] = min(max(values[face], 0.0), 1.0)  # taking out luck may overshoot
    for face in range(CASINOS):
        values[face] = min(values[face], values[best])  # a dropped face met other luck, and must not seem the best
    return best


@kernel
def _stakes(state: State, chance: float) -> float:
    """From 0 to 1, in step with the network's errors. They grow with each round, and while the game is open."""
    openness = 2 * math.sqrt(chance * (1 - chance))
    return openness * (state.round + 1) / ROUNDS


@kernel
def _add_rollouts(master: Master, engine: LasVegasEngine, seat: int, face: int, wanted: int, seed: np.uint64) -> None:
    while master.visits[face] < wanted:
        master.visits[face] += 1
        own_seed = mix(seed + np.uint64(master.visits[face]))
        result = roll_out(master.rollouts, master.strong, engine, master.after[face], master.styles, seat, own_seed)
        master.values[face] += (result - master.values[face]) / (master.visits[face] + NETWORKS_WEIGHT)
