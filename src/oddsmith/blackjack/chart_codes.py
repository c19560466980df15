"""What a chart's codes mean.

A code may end in a *limit*: `S4` stands, but hits with four cards or more.
"""

from typing import NamedTuple

from oddsmith.blackjack.rulebook.choices import ACTIONS, DECLINE, DOUBLE, HIT, SPLIT, STAND, SURRENDER
from oddsmith.blackjack.rulebook.situations import Situation
from oddsmith.blackjack.rules import CHARLIES

# Each code's actions, in the order tried. Standing is the last resort.
CODES = {
    "S": (STAND,),
    "H": (HIT,),
    "Ds": (DOUBLE, STAND),
    "Dh": (DOUBLE, HIT),
    "P": (SPLIT,),
    "Rs": (SURRENDER, STAND),
    "Rh": (SURRENDER, HIT),
    "Rp": (SURRENDER, SPLIT),
}
REDOUBLE_OR_RESCUE = "Dr"
DOUBLED_CODES = ("S", "Ds", "Rs", REDOUBLE_OR_RESCUE)  # all that a doubled hand may do
LIMITS = range(3, CHARLIES[-1])
LIMITED_CODES = [f"{code}{limit}" for code in ("S", "Dh", "Ds", "Rs") for limit in reversed(LIMITS)]
ALL_CODES = [*CODES, REDOUBLE_OR_RESCUE, *LIMITED_CODES]  # of two that play alike, the earlier is written

NEVER_MET = "·"  # only for showing: the player never comes to this cell
IMPLIED_HITS = ("hard 4", "soft 12")  # only an unsplittable pair makes these, so charts leave them out


class Case(NamedTuple):
    """All that a code goes by."""

    legal: int
    cards: int = 0  # 0 where their number makes no difference


def case_of(situation: Situation) -> Case:
    return Case(situation.legal, situation.cards)


def limit_of(code: str) -> int | None:
    return int(code[-1]) if code[-1].isdigit() else None


def without_limit(code: str) -> str:
    return code[:-1] if limit_of(code) else code


def is_past_limit(code: str, cards: int) -> bool:
    limit = limit_of(code)
    return limit is not None and cards >= limit


def actions_of(code: str) -> tuple[int, ...]:
    """In the order tried, below any limit."""
    if code == REDOUBLE_OR_RESCUE:
        return DOUBLE, SURRENDER
    return CODES[without_limit(code)]


def action_for(code: str, case: Case) -> int:
    tried = (HIT,) if is_past_limit(code, case.cards) else actions_of(code)
    fallback = DECLINE if case.legal >> DECLINE & 1 else STAND
    return next((action for action in tried if case.legal >> action & 1), fallback)


def meaning_of(code: str) -> str:
    meaning = ", else ".join(ACTIONS[action] for action in actions_of(code))
    limit = limit_of(code)
    return f"{meaning}, but hit with {limit} cards or more" if limit else meaning
