"""The game protocol: all that a method may know about a game.

A game is an *engine* (a NamedTuple of parameters and tables, with the verbs below as methods) and a
few declared facts. A *state* is one fixed-size NumPy record, copied by assignment. All zeros is a
table at which nothing has been played yet.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from oddsmith.core.compiling.kernels import add_method, bound, is_compiled, kernel, runs_as_machine_code
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.masks import actions_in
from oddsmith.core.rng import Stream, uniform

State = Any  # a NumPy record, whose fields no type checker can see
Array = NDArray[Any]
AnyEngine = Any  # in a contract that one game's code fulfils for its own engine

CHANCE = -1
NOBODY = -2
MAX_ACTIONS = 31
MAX_ONE_HOT = 3000  # situations that a network can be shown by number
_LEAST = {"table_size": 0, "max_branches": 0, "max_decisions": 0, "effort": 1e-6, "features": 0, "score_unit": 0}


class Engine(Protocol):
    """The verbs. Those from `sample` on have defaults."""

    def start(self, state: State) -> None:
        """Begin a round. What outlives a round, such as a shoe, is kept."""

    def mover(self, state: State) -> int:
        """The seat to move, CHANCE, or NOBODY once the round is over."""

    def legal(self, state: State) -> int:
        """The mover's legal actions, as a mask with bit `a` set for action `a`."""

    def apply(self, state: State, action: int) -> None:
        """Take a legal action."""

    def resolve(self, state: State, outcome: int) -> None:
        """Let one chance outcome happen."""

    def payoff(self, state: State, seat: int) -> float:
        """What a seat won in a finished round, for a bet of one."""

    def table_index(self, state: State) -> int:
        """What the mover sees, as a number below `Game.table_size`. Only tables need it."""

    def outcomes(self, state: State) -> Iterable[tuple[int, float]]:
        """Each chance outcome with its probability. An engine that writes `sample` may do without it."""

    def sample(self, state: State, rng: Stream) -> int:
        """Draw a chance outcome. By default it is drawn from `outcomes`."""

    def advance(self, state: State, rng: Stream) -> None:
        """Sample and resolve until a seat moves or the round is over."""

    def view_key(self, state: State) -> int:
        """A number that tells apart what a mover can see, for a search tree. By default the table index."""

    def redraw(self, state: State, rng: Stream) -> None:
        """Replace what the mover cannot see by a fresh draw that owes nothing to the truth."""

    def branch(self, state: State) -> int:
        """The branch that the mover is playing. Seat `s` starts on branch `s`, and an action may
        open more, as a split opens a hand."""

    def branches(self, state: State) -> int:
        """How many branches actions have opened. They are numbered on from the last seat."""

    def branch_payoff(self, state: State, branch: int) -> float:
        """What one branch won."""

    def stage(self, state: State) -> int:
        """Which of a round's stages is being played. Scores change only between stages."""

    def score(self, state: State, seat: int) -> float:
        """A seat's running score, such as its money."""

    def outlook(self, state: State, seat: int) -> float:
        """A rough guess at the payoff from the scores, which is exact at the end."""

    def features(self, state: State, out: Array) -> None:
        """What the mover sees, as `Game.features` numbers near -1 to 1. Only networks need it."""

    def afterstate(self, state: State, action: int, out: Array) -> None:
        """The same after an action, as `out[part, feature]`, for parts that play alike. It is optional."""

    def check_length(self, state: State, decisions: int) -> None:
        """Called by each loop before a round's decision of that number, so that `Checked` can end an endless one."""


class Policy(Protocol):
    """One that has `fixed = True` promises always to choose alike in a state, so that a judge can value it exactly."""

    def choose(self, engine: AnyEngine, state: State, rng: Stream) -> int:
        """A legal action for the mover, decided only on what the mover may see."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """An engine, and what it declares about itself."""

    name: str
    engine: Engine | Any  # it may be given without the default verbs, which are then added
    state: DTypeLike
    actions: tuple[str, ...]
    seats: int = 1
    table_size: int = 0  # 0: too many situations for a table
    max_branches: int = 0  # the most that actions can open in a round
    max_decisions: int = 1000  # in a round, all seats together
    contest: bool = False  # payoffs are shares of one win, and seats should rotate
    markov: bool = True  # whether the table index settles the odds of what follows
    effort: float = 1  # the work of a round, where a hand of cards is 1, to size chunks and budgets
    features: int = 0
    afterstate: tuple[int, int] | None = None  # parts, and features of each
    score_unit: float = 0  # a large lead; 0 if the game keeps no score

    def __post_init__(self) -> None:
        cls = type(self.own_engine)
        for verb in self._needed_verbs():
            if not hasattr(cls, verb):
                raise InputError(f"The engine of {self.name} has no method {verb!r}. Add it.")
        if not 1 <= len(self.actions) <= MAX_ACTIONS or self.seats < 1:
            raise InputError(f"{self.name} needs at least one seat and 1 to {MAX_ACTIONS} actions.")
        self._check_declarations()
        view_key = _index_view if hasattr(cls, "table_index") else _no_view
        for verb, default in {**_DEFAULTS, "view_key": view_key}.items():
            if not hasattr(cls, verb):
                add_method(cls, verb, default)

    def _needed_verbs(self) -> list[str]:
        verbs = ["start", "mover", "legal", "apply", "payoff"]
        if self.table_size > 0:
            verbs.append("table_index")
        if self.features > 0:
            verbs.append("features")
        if self.afterstate:
            verbs.append("afterstate")
        return verbs

    def _check_declarations(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if not isinstance(value, Real) or not least <= float(value) < math.inf:
                raise InputError(f"{self.name} declares {name}={quoted(value)}. Give a number of {least:g} or more.")
        try:
            np.dtype(self.state)
        except (TypeError, ValueError) as error:
            fix = 'List its fields like [("total", "i8"), ("dice", "i8", 2)].'
            raise InputError(f"The state of {self.name} is no NumPy record: {error}. {fix}") from None

    def __setstate__(self, fields: dict[str, object]) -> None:
        """On another process, the engine's class still needs its default verbs."""
        vars(self).update(fields)
        self.__post_init__()

    @property
    def compiled(self) -> bool:
        return is_compiled(self.engine)

    @cached_property
    def verbs(self) -> Engine:
        """The engine's verbs, for a round that is run from Python. A built-in game's are far quicker so."""
        return bound(self.engine) if self.built_in else self.engine

    @property
    def own_engine(self) -> Engine:
        """The engine as it was written, without the checks that a user's is given."""
        return getattr(self.engine, "unchecked", self.engine)

    @property
    def built_in(self) -> bool:
        return type(self.own_engine).__module__.startswith("oddsmith.")

    @property
    def has_views(self) -> bool:
        return type(self.own_engine).view_key is not _no_view

    @property
    def has_secrets(self) -> bool:
        return writes_own(self.own_engine, "redraw")

    @property
    def lists_outcomes(self) -> bool:
        return hasattr(self.own_engine, "outcomes") or type(self).outcomes is not Game.outcomes

    @property
    def rounds_are(self) -> str:
        """What people call a number of them."""
        return "games" if self.contest else "rounds"

    @property
    def family(self) -> str:
        """Games of one family share their networks."""
        return self.name

    def relatives(self) -> list["Game"]:
        """The family's other tables. They have the same class of engine."""
        return []

    def table_features(self) -> Array:
        """[table index, feature], for a game with no features of its own."""
        return np.eye(self.table_size)

    def table_masks(self) -> Array | None:
        """[table index] the legal actions, if the index settles them."""
        return None

    def new_states(self, count: int = 1) -> Array:
        # Attribute access on records is slow in plain Python, so only compiled games get it.
        dtype = np.dtype(self.state)
        return np.zeros(count, np.dtype((np.record, dtype)) if self.compiled else dtype)

    def quick_view(self, states: Array) -> Array:
        """The same states for `verbs`, and for reading a field as `state["name"]`, which a record makes slow."""
        if not self.built_in or not runs_as_machine_code(self.engine):
            return states
        return states.view(np.dtype(self.state))

    def with_seats(self, seats: int) -> "Game":
        if seats != self.seats:
            raise InputError(f"{self.name} has {self.seats} seats, not {seats}. Give one player for each.")
        return self

    def outcomes(self, state: State) -> list[tuple[int, float]]:
        """Each chance outcome with its probability."""
        if not hasattr(self.own_engine, "outcomes"):
            raise InputError(f"{self.name} does not list its chance outcomes. Add outcomes(state) to its engine.")
        outcomes = list(self.own_engine.outcomes(state))
        if self.engine is not self.own_engine:
            self.engine._check_outcomes(state, outcomes)  # type: ignore[union-attr]  # it is `Checked`
        return outcomes

    def signatures(self, states: Array) -> list[bytes]:
        """Equal for states from which the round goes on alike."""
        return [state.tobytes() for state in states]

    @property
    def state_version(self) -> int:
        """It rises when a state's bytes come to mean something else, since checkpoints hold them."""
        return 1

    def upgrade_states(self, states: Array, version: int) -> None:
        """Rewrite states that were saved under an earlier `state_version`."""

    def legal_actions(self, state: State) -> list[int]:
        return actions_in(self.verbs.legal(state))

    def situations(self) -> list[str]:
        """A lasting name for each table index. Saved tables are matched to a game by these."""
        return [str(index) for index in range(self.table_size)]


@kernel
def _sample(engine: Engine, state: State, rng: Stream) -> int:
    left = uniform(rng)
    drawn = 0
    for outcome, probability in engine.outcomes(state):
        left -= probability
        drawn = outcome
        if left < 0:
            break
    return drawn


@kernel
def _advance(engine: Engine, state: State, rng: Stream) -> None:
    while engine.mover(state) == CHANCE:
        engine.resolve(state, engine.sample(state, rng))


@kernel
def _index_view(engine: Engine, state: State) -> int:
    return engine.table_index(state)


@kernel
def _no_view(engine: Engine, state: State) -> int:
    return 0


@kernel
def _redraw(engine: Engine, state: State, rng: Stream) -> None:
    pass


@kernel
def _any_length(engine: Engine, state: State, decisions: int) -> None:
    pass


@kernel
def _branch(engine: Engine, state: State) -> int:
    return engine.mover(state)


@kernel
def _zero(engine: Engine, state: State) -> int:
    return 0


@kernel
def _branch_payoff(engine: Engine, state: State, branch: int) -> float:
    return engine.payoff(state, branch)


@kernel
def _outlook(engine: Engine, state: State, seat: int) -> float:
    return engine.payoff(state, seat) if engine.mover(state) == NOBODY else 0.0


_DEFAULTS: dict[str, Callable[..., object]] = {
    "sample": _sample,
    "advance": _advance,
    "redraw": _redraw,
    "branch": _branch,
    "branches": _zero,
    "stage": _zero,
    "score": _outlook,
    "outlook": _outlook,
    "branch_payoff": _branch_payoff,
    "check_length": _any_length,
}


def writes_own(engine: Engine, verb: str) -> bool:
    """Whether the verb is the engine's own, and not the default."""
    return getattr(type(engine), verb) is not _DEFAULTS[verb]
