"""Playing a user's game briefly, at random, so that a mistake in it is named before any method meets it."""

import copy
import time
import traceback
from dataclasses import dataclass
from typing import cast
from weakref import WeakSet

import numpy as np

from oddsmith.core.compiling.kernels import interpreted, kernel
from oddsmith.core.contract.breaches import Breach, described
from oddsmith.core.contract.checked import Checked, checked_engine
from oddsmith.core.errors import InputError
from oddsmith.core.masks import any_of
from oddsmith.core.observing import Indexer, indexer_for
from oddsmith.core.protocol import NOBODY, Engine, Game, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.user_code.blame import blame, place_of

ROUNDS = 200
DECISIONS = 3000  # the trial ends with whichever comes first
PATIENCE = 2.0  # seconds

_passed: WeakSet[Game] = WeakSet()  # a study loads its game for every cell


def checked(game: Game) -> Game:
    """The game with its guards on, once it has passed the trial. Built-in games are tested instead."""
    if game.built_in or isinstance(game.engine, Checked):
        return game
    if game not in _passed:
        _run_trial(game)
        _passed.add(game)
    return _with_engine(game, checked_engine(game, game.engine))


def forgetful(game: Game) -> Game:
    """A user's game in which every round starts as the first does."""
    return _with_engine(game, cast(Checked, checked(game).engine)._replace(forgets=True))


def _with_engine(game: Game, engine: Checked) -> Game:
    other = copy.copy(game)
    vars(other)["engine"] = engine
    return other


def _run_trial(game: Game) -> None:
    if game.compiled and _soon_passes_in_python(game):
        return
    try:
        _try(game, game.engine)
    except InputError as error:
        if game.compiled and not isinstance(error.__context__, Breach):
            _try(game, interpreted(game.engine))  # Python knows the line and the state, if it fails too
        raise


def _soon_passes_in_python(game: Game) -> bool:
    """Compiling the trial takes seconds, and most games need far less. One that fails here may still pass compiled."""
    engine = checked_engine(game, interpreted(game.engine))
    indexer = _Impatient(indexer_for(game), deadline=time.monotonic() + PATIENCE)
    try:
        with np.errstate(all="ignore"):
            _play(engine, cast(Indexer, indexer), game.new_states()[0], stream(0))
    except (Exception, SystemExit):
        return False
    return True


@dataclass
class _Impatient:
    """An indexer is asked at every decision, so it can watch the clock."""

    indexer: Indexer
    deadline: float

    def of(self, engine: Engine, state: State) -> int:
        if time.monotonic() > self.deadline:
            raise TimeoutError
        return self.indexer.of(engine, state)


def _try(game: Game, engine: Engine) -> None:
    state = game.new_states()[0]
    try:
        _play(checked_engine(game, engine), indexer_for(game), state, stream(0))
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        verb = _verb_in(error)
        when = f"in {verb}, in the state {described(state)}"
        raise blame(_place_of_verb(engine, verb), error, when) from error


def _place_of_verb(engine: Engine, verb: str) -> str:
    """Where to look if no line of the user's failed: the verb's answer would not do, or the verb is missing."""
    method = getattr(engine, verb, None)
    if method is None or method.__module__.startswith("oddsmith."):
        return place_of(engine.start, with_line=False)
    return place_of(method)


def _verb_in(error: BaseException) -> str:
    """The last verb that was asked for."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.name == "draw":  # the step of `Checked` that reads the outcomes
            return "outcomes"
        if frame.name in vars(Engine):
            return frame.name
    return "start"


@kernel
def _play(engine: Checked, indexer: Indexer, state: State, rng: Stream) -> None:
    """A round that random play does not finish is no fault here: a better player might finish it."""
    left = DECISIONS
    for _ in range(ROUNDS):
        engine.start(state)
        engine.advance(state, rng)
        while left and engine.mover(state) != NOBODY:
            left -= 1
            indexer.of(engine, state)
            engine.apply(state, any_of(engine.legal(state), rng))
            engine.advance(state, rng)
        if not left:
            return
        for seat in range(engine.seats):
            engine.payoff(state, seat)
