"""How an environment shows a game to its agent: as one number, or as a row of them."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.observing import observe
from oddsmith.core.protocol import MAX_ONE_HOT, NOBODY, AnyEngine, Array, Engine, Game, State
from oddsmith.core.rng import Stream, stream
from oddsmith.methods.dqn.encoders import Encoder, encoding_for

OBSERVATIONS = ("discrete", "box")
TRIES = 1000  # rounds, to find one with a decision


class Display(Protocol):
    def show(self, engine: AnyEngine, state: State, seat: int, ended: bool, out: Array) -> None:
        """Fill `out[0]` with what the seat sees. It is the mover, unless the round is over.

        A round may be over before its episode has `ended`, if the deal left the seat nothing to decide.
        """


@compiled
class BlankDisplay(NamedTuple):
    unused: int = 0

    def show(self, engine: Engine, state: State, seat: int, ended: bool, out: Array) -> None:
        pass


class Extra(NamedTuple):
    """A row of whole numbers that every step adds to its `info`."""

    key: str = ""  # empty if there is none
    size: int = 0
    display: Display = BlankDisplay()


@dataclass(frozen=True)
class AgentView:
    """All that an environment needs to know about a game, beyond the protocol."""

    display: Display
    actions: int
    states: int = 0  # of a discrete observation; 0 for a box
    bounds: tuple[Array, Array] | None = None  # of a box: [feature] the least, and the most
    by_index: Array | None = None  # [table index] its observation, if the index settles that
    idle_mask: int = -1  # the actions that are offered once the round is over; by default all
    instead: int = 0  # what an illegal action becomes, if this one is legal; else it becomes the first that is
    extra: Extra = field(default_factory=Extra)

    def new_observations(self, count: int) -> Array:
        if self.bounds is None:
            return np.zeros(count, np.int64)
        return np.zeros((count, len(self.bounds[0])), np.float32)


@compiled
class IndexDisplay(NamedTuple):
    """The table index, or one of two numbers after them: a round with no decision, and the end."""

    table_size: int

    def show(self, engine: Engine, state: State, seat: int, ended: bool, out: Array) -> None:
        if ended:
            out[0] = self.table_size + 1
        elif engine.mover(state) == NOBODY:
            out[0] = self.table_size
        else:
            out[0] = engine.table_index(state)


@compiled
class FeatureDisplay(NamedTuple):
    """What a network is shown, or zeros once the round is over."""

    encoder: Encoder

    def show(self, engine: Engine, state: State, seat: int, ended: bool, out: Array) -> None:
        out[0] = 0
        if engine.mover(state) != NOBODY:
            self.encoder.encode(engine, state, 0, out)


class ObservedDisplay:
    """The numbers in what a user's player is shown, or zeros once the round is over. It is plain Python."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.rng = stream(0)

    def show(self, engine: Engine, state: State, seat: int, ended: bool, out: Array) -> None:
        out[0] = 0
        if engine.mover(state) == NOBODY:
            return
        numbers = self.numbers(state)
        if len(numbers) != len(out[0]):
            raise InputError(f"{self.game.name} shows {len(out[0])} numbers, and then {len(numbers)}. Add features.")
        out[0] = numbers

    def numbers(self, state: State) -> list[float]:
        disguised = self.game.new_states()
        disguised[0] = state
        self.game.engine.redraw(disguised[0], self.rng)
        return self._flattened(observe(self.game, disguised[0]))

    def _flattened(self, seen: object) -> list[float]:
        if isinstance(seen, np.ndarray | np.generic):
            seen = seen.tolist()
        if isinstance(seen, dict):
            seen = list(seen.values())
        if isinstance(seen, list | tuple):
            return [number for part in seen for number in self._flattened(part)]
        if not isinstance(seen, int | float):
            raise InputError(f"{self.game.name} shows {quoted(seen)}, and a box holds only numbers. Add features.")
        return [seen]


def usual_view(game: Game, observation: str) -> AgentView:
    if observation not in OBSERVATIONS:
        raise unknown("observation", observation, OBSERVATIONS)
    actions = len(game.actions)
    if observation == "discrete":
        if not game.table_size:
            raise InputError(f'{game.name} has no table, so its observation cannot be "discrete". Use "box".')
        size = int(game.table_size)
        return AgentView(IndexDisplay(size), actions, states=size + 2, by_index=np.arange(size))

    has_own_rows = type(game).table_features is not Game.table_features
    if game.features or has_own_rows or 0 < game.table_size <= MAX_ONE_HOT:
        encoder, _, features = encoding_for(game, afterstates=False)
        by_index = getattr(encoder, "features", None)
        return AgentView(FeatureDisplay(encoder), actions, bounds=_unbounded(features), by_index=by_index)
    display = ObservedDisplay(game)
    features = len(display.numbers(_some_decision(game, stream(0))))
    return AgentView(display, actions, bounds=_unbounded(features))


def _unbounded(features: int) -> tuple[Array, Array]:
    return np.full(features, -np.inf, np.float32), np.full(features, np.inf, np.float32)


def _some_decision(game: Game, rng: Stream) -> State:
    state = game.new_states()[0]
    for _ in range(TRIES):
        game.engine.start(state)
        game.engine.advance(state, rng)
        if game.engine.mover(state) != NOBODY:
            return state
    raise InputError(f"{game.name} left nothing to decide in {TRIES:,} rounds. Let mover return a seat.")
