"""A user's engine with every answer checked. Methods index arrays by those answers, and loop until told to stop."""

import inspect
import math
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.compiling.kernels import Class, compiled, is_compiled
from oddsmith.core.compiling.memory import clear
from oddsmith.core.contract import breaches
from oddsmith.core.contract.breaches import is_number, is_whole, refuse
from oddsmith.core.contract.diagnosis import explain
from oddsmith.core.protocol import CHANCE, NOBODY, Array, Engine, Game, State, writes_own
from oddsmith.core.rng import Stream, uniform

_BREACH = np.dtype([("rule", "i8"), ("answer", "f8")])


@compiled
class ListedChance(NamedTuple):
    """For an engine that lists its outcomes."""

    unused: int = 0

    def draw(self, engine: "Checked", state: State, rng: Stream) -> int:
        """As the protocol's default draws, but it goes on to the end of the list, to check the sum."""
        left = uniform(rng)
        drawn = 0
        total = 0.0
        for outcome, probability in engine.unchecked.outcomes(state):
            total += engine.checked_probability(state, probability)
            if left >= 0:
                left -= probability
                drawn = outcome
        engine.check_sum(state, total)
        return drawn


@compiled
class OwnChance(NamedTuple):
    """For an engine that writes `sample` itself."""

    unused: int = 0

    def draw(self, engine: "Checked", state: State, rng: Stream) -> int:
        return engine.unchecked.sample(state, rng)


@compiled
class Checked(NamedTuple):
    unchecked: Engine
    chance: ListedChance | OwnChance
    advances_itself: bool
    seats: int
    actions: int
    table_size: int
    max_branches: int
    max_decisions: int
    contest: bool
    forgets: bool  # whether each round starts as the first does, with nothing left of the last
    breach: Array  # [1] _BREACH
    broken_state: Array  # [1]

    def mover(self, state: State) -> int:
        seat = self.unchecked.mover(state)
        if not (is_whole(seat) and NOBODY <= seat < self.seats):
            refuse(self, breaches.NO_SUCH_SEAT, state, seat)
        return seat

    def legal(self, state: State) -> int:
        mask = self.unchecked.legal(state)
        if not is_whole(mask):
            refuse(self, breaches.NOT_A_MASK, state, mask)
        if not 0 < mask < 1 << self.actions:
            allows_some = int(mask) % (1 << self.actions) != 0
            refuse(self, breaches.NO_SUCH_ACTION if allows_some else breaches.NO_ACTION, state, mask)
        return int(mask)

    def table_index(self, state: State) -> int:
        index = self.unchecked.table_index(state)
        if not (is_whole(index) and 0 <= index < self.table_size):
            refuse(self, breaches.OUTSIDE_TABLE, state, index)
        return index

    def checked_probability(self, state: State, probability: float) -> float:
        if not probability >= 0:
            refuse(self, breaches.NEGATIVE_PROBABILITY, state, probability)
        return probability

    def check_sum(self, state: State, total: float) -> None:
        if not abs(total - 1) <= breaches.TOLERANCE:
            refuse(self, breaches.WRONG_SUM, state, total)

    def sample(self, state: State, rng: Stream) -> int:
        return self.chance.draw(self, state, rng)

    def advance(self, state: State, rng: Stream) -> None:
        if self.advances_itself:
            self.unchecked.advance(state, rng)
            return
        for _ in range(breaches.MAX_CHANCE_EVENTS):
            if self.mover(state) != CHANCE:
                return
            self.unchecked.resolve(state, self.sample(state, rng))
        refuse(self, breaches.ENDLESS_CHANCE, state, breaches.MAX_CHANCE_EVENTS)

    def check_length(self, state: State, decisions: int) -> None:
        if decisions > self.max_decisions:
            refuse(self, breaches.TOO_MANY_DECISIONS, state, decisions)

    def payoff(self, state: State, seat: int) -> float:
        won = self.finite(state, self.unchecked.payoff(state, seat))
        if self.contest and not 0 <= won <= 1:
            refuse(self, breaches.NOT_A_SHARE, state, won)
        return won

    def branch_payoff(self, state: State, branch: int) -> float:
        return self.finite(state, self.unchecked.branch_payoff(state, branch))

    def score(self, state: State, seat: int) -> float:
        return self.finite(state, self.unchecked.score(state, seat))

    def outlook(self, state: State, seat: int) -> float:
        return self.finite(state, self.unchecked.outlook(state, seat))

    def finite(self, state: State, won: float) -> float:
        if not (is_number(won) and math.isfinite(won)):
            refuse(self, breaches.PAYOFF_NOT_FINITE, state, won)
        return won

    def branch(self, state: State) -> int:
        branch = self.unchecked.branch(state)
        if not (is_whole(branch) and 0 <= branch < self.seats + self.branches(state)):
            refuse(self, breaches.NO_SUCH_BRANCH, state, branch)
        return branch

    def branches(self, state: State) -> int:
        opened = self.unchecked.branches(state)
        if not (is_whole(opened) and 0 <= opened <= self.max_branches):
            refuse(self, breaches.TOO_MANY_BRANCHES, state, opened)
        return opened

    def features(self, state: State, out: Array) -> None:
        self.unchecked.features(state, out)
        for feature in out:
            if not math.isfinite(feature):
                refuse(self, breaches.FEATURE_NOT_FINITE, state, feature)

    # The rest give no answer that could do harm.

    def start(self, state: State) -> None:
        if self.forgets:
            clear(state)
        self.unchecked.start(state)

    def apply(self, state: State, action: int) -> None:
        self.unchecked.apply(state, action)

    def resolve(self, state: State, outcome: int) -> None:
        self.unchecked.resolve(state, outcome)

    def view_key(self, state: State) -> int:
        return self.unchecked.view_key(state)

    def redraw(self, state: State, rng: Stream) -> None:
        self.unchecked.redraw(state, rng)

    def stage(self, state: State) -> int:
        return self.unchecked.stage(state)

    def afterstate(self, state: State, action: int, out: Array) -> None:
        self.unchecked.afterstate(state, action, out)

    def _check_outcomes(self, state: State, outcomes: list[tuple[int, float]]) -> None:
        """For `Game.outcomes`, which lists them in Python."""
        self.checked_probability(state, float(min((probability for _, probability in outcomes), default=0)))
        self.check_sum(state, float(sum(probability for _, probability in outcomes)))

    def _explain_failure(self, error: Exception) -> None:
        explain(self, error)

    def __getattr__(self, name: str) -> Any:
        """A user's own code may ask `game.engine` for anything else that their engine has."""
        return getattr(self.unchecked, name) if name[0] != "_" else object.__getattribute__(self, name)


def _interpreted(cls: Class) -> Class:
    """A subclass whose methods are plain functions, so that a game in plain Python pays for no dispatch."""
    for name, method in vars(cls.__bases__[0]).items():
        if hasattr(method, "__wrapped__") and inspect.isfunction(method):
            setattr(cls, name, inspect.unwrap(method))
    return cls


@_interpreted
class PlainChecked(Checked):
    pass


@_interpreted
class PlainListedChance(ListedChance):
    pass


def checked_engine(game: Game, engine: Engine) -> Checked:
    """`engine` is the game's own, or a stand-in for it."""
    fast = is_compiled(engine)
    chance = ListedChance() if fast else PlainListedChance()
    checked = Checked if fast else PlainChecked
    return checked(
        unchecked=engine,
        chance=OwnChance() if writes_own(engine, "sample") else chance,
        advances_itself=writes_own(engine, "advance"),
        seats=int(game.seats),
        actions=len(game.actions),
        table_size=int(game.table_size),
        max_branches=int(game.max_branches),
        max_decisions=int(game.max_decisions),
        contest=bool(game.contest),
        forgets=False,
        breach=np.zeros(1, _BREACH),
        broken_state=game.new_states(),
    )
