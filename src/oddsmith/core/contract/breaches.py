"""The ways in which a game can break the protocol, and the words for each."""

import numpy as np
from numba import types
from numba.extending import overload

from oddsmith.core.compiling.intrinsics import Body
from oddsmith.core.compiling.kernels import INLINED
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import AnyEngine, State
from oddsmith.core.user_code.blame import place_of

MAX_CHANCE_EVENTS = 1_000_000  # with no decision between them
TOLERANCE = 1e-6  # of a sum of probabilities

(
    NO_SUCH_SEAT,
    NOT_A_MASK,
    NO_ACTION,
    NO_SUCH_ACTION,
    OUTSIDE_TABLE,
    NEGATIVE_PROBABILITY,
    WRONG_SUM,
    PAYOFF_NOT_FINITE,
    NOT_A_SHARE,
    FEATURE_NOT_FINITE,
    NO_SUCH_BRANCH,
    TOO_MANY_BRANCHES,
    TOO_MANY_DECISIONS,
    ENDLESS_CHANCE,
) = range(14)

# The verb, what it did, and the fix.
_WORDS = {
    NO_SUCH_SEAT: ("mover", "gave {answer}", "Return a seat from 0 to {last_seat}, CHANCE or NOBODY."),
    NOT_A_MASK: ("legal", "gave {answer}", "Return a whole number with a bit for each action, like 1 << 0 | 1 << 2."),
    NO_ACTION: ("legal", "gave no legal action", "Allow one of the {actions} actions, or let mover end the round."),
    NO_SUCH_ACTION: ("legal", "gave {answer}", "Set only the bits 0 to {last_action}, one for each action declared."),
    OUTSIDE_TABLE: ("table_index", "gave {answer}", "Return 0 to {last_index}, or raise the game's table_size."),
    NEGATIVE_PROBABILITY: ("outcomes", "gave the probability {answer}", "Give each outcome one from 0 to 1."),
    WRONG_SUM: ("outcomes", "gave probabilities that sum to {answer}", "Make them sum to 1."),
    PAYOFF_NOT_FINITE: ("payoff", "gave {answer}", "Return a finite number."),
    NOT_A_SHARE: ("payoff", "gave {answer}", "In a contest, return the seat's share of the win, from 0 to 1."),
    FEATURE_NOT_FINITE: ("features", "gave {answer}", "Fill in finite numbers."),
    NO_SUCH_BRANCH: ("branch", "gave {answer}", "Return a seat, or a branch that has been opened."),
    TOO_MANY_BRANCHES: ("branches", "gave {answer}", "Return 0 to {max_branches}, or raise the game's max_branches."),
    TOO_MANY_DECISIONS: (
        "mover",
        "had not ended the round after {max_decisions:,} decisions",
        "Let it return NOBODY, or raise the game's max_decisions.",
    ),
    ENDLESS_CHANCE: ("mover", "gave CHANCE {answer} times running", "Let resolve lead to a decision or to the end."),
}


class Breach(Exception):
    """Compiled code raises it, having left the rule, the answer and the state in its engine."""


def refuse(engine: AnyEngine, rule: int, state: State, answer: object) -> None:
    """Raise the error for a rule that a `Checked` engine found broken."""
    verb, deed, fix = _WORDS[rule]
    facts = {
        **engine._asdict(),
        "answer": _shown(answer),
        "last_seat": engine.seats - 1,
        "last_action": engine.actions - 1,
        "last_index": engine.table_size - 1,
    }
    place = place_of(getattr(engine.unchecked, verb))
    raise InputError(f"{place}: {verb} {deed.format(**facts)} in the state {described(state)}. {fix.format(**facts)}")


@overload(refuse, strict=False, jit_options=INLINED | {"forceinline": False})
def _compiled_refuse(engine: types.Type, rule: types.Type, state: types.Type, answer: types.Type) -> Body:
    def leave_evidence(engine: AnyEngine, rule: int, state: State, answer: float) -> None:
        engine.broken_state[0] = state
        engine.breach[0]["rule"] = rule
        engine.breach[0]["answer"] = answer
        raise Breach

    return leave_evidence


def is_whole(answer: object) -> bool:
    return isinstance(answer, (int, np.integer, np.bool_))


def is_number(answer: object) -> bool:
    return isinstance(answer, (int, float, np.integer, np.floating)) or hasattr(answer, "__float__")


@overload(is_whole, strict=False, jit_options=INLINED)
def _compiled_is_whole(answer: types.Type) -> Body:
    whole = isinstance(answer, types.Integer | types.Boolean)
    return lambda answer: whole


@overload(is_number, strict=False, jit_options=INLINED)
def _compiled_is_number(answer: types.Type) -> Body:
    return lambda answer: True  # anything else fails to compile


def described(state: State) -> str:
    if not state.dtype.names:
        return _shown(state)
    fields = ", ".join(f"{name}={_shown(state[name])}" for name in state.dtype.names)
    return fields if len(fields) <= 300 else fields[:299] + "…"


def _shown(value: object) -> str:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return repr(round(value, 9) if isinstance(value, float) else value)[:80]
