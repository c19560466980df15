"""A position in a game of the user's own, as `advise` is given it: the fields of its state, in JSON."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from oddsmith.core import progress
from oddsmith.core.contract.breaches import described
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.protocol import CHANCE, NOBODY, Array, Game
from oddsmith.core.rounds import Round
from oddsmith.core.storage.pasted import read_pasted_json
from oddsmith.workbench.specs import PositionSpec


@dataclass(frozen=True)
class StatePosition:
    game: Game
    round_class: type[Round]
    states: Array  # [1]

    def set_up(self, seed: int) -> Round:
        played = self.round_class(self.game, self.game.new_states())
        played.states[:] = self.states
        return played

    def exact_values(self) -> None:
        return None


def read_state(game: Game, asked: PositionSpec) -> Array:
    """[1] a state in which a seat is to move. Fields that are left out are 0."""
    states = game.new_states()
    fields = states.dtype.names or ()
    how = f"Give --position the fields of its state in JSON: {', '.join(fields)}."
    if asked.position is None or asked.names_a_hand:
        raise InputError(f"{game.name} needs a position, and no cards. {how}")
    given = asked.position
    if not isinstance(given, Mapping):
        given = read_pasted_json(given, "position")  # type: ignore[assignment]
    if not isinstance(given, Mapping):
        raise InputError(f"A position of {game.name} is an object. {how}")

    for name, value in given.items():
        if name not in fields:
            raise unknown("field of a position,", name, fields)
        states[name][0] = _fitted(name, value, states.dtype[name])
    if left_out := [name for name in fields if name not in given]:
        progress.note(f"The position leaves out {', '.join(left_out)}, taken to be 0.")

    mover = game.engine.mover(states[0])
    if mover in (CHANCE, NOBODY):
        why = "chance is to move" if mover == CHANCE else "the round is over"
        raise InputError(f"In the state {described(states[0])}, {why}. Give one in which a seat has a choice.")
    return states


def _fitted(name: str, value: object, field: np.dtype) -> Array:
    """NumPy would wrap a number that is too large, cut off a fraction, and spread one number over a list."""
    try:
        numbers = np.array(value, float)
        with np.errstate(all="ignore"):
            fitted = numbers.astype(field.base)
    except (TypeError, ValueError, OverflowError):
        pass
    else:
        is_whole = field.base.kind != "f"
        is_kept = np.all(fitted == numbers) if is_whole else np.all(np.isfinite(fitted))
        if is_kept and fitted.shape == field.shape:
            return fitted
    amount = f"a list of {' by '.join(map(str, field.shape))} numbers" if field.shape else "a number"
    raise InputError(f"The position's {name} has {quoted(value)}. Give {amount} of the type {field.base}.")
