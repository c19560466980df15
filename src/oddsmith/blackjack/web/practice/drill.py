"""What every drill has in common.

A drill remembers nothing. It picks an *item*, such as a hand, and makes its question from that item, the answers so
far and a seeded stream. So the store need hold only items and answers for a sitting to go on after a restart.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from oddsmith.blackjack.web.practice.models import Shown
from oddsmith.core.errors import InputError, either, quoted
from oddsmith.web.store.sittings import Asked

RIGHT_IN_A_ROW = 2  # after which a mistake is taken to be mended
COMES_BACK_EVERY = 3  # questions
FURTHEST_COUNT = 1000


class Marking(NamedTuple):
    is_right: bool
    answer: str  # the right one
    why: str
    cost: float  # in money an hour


class Question(NamedTuple):
    shown: Shown
    mark: Callable[[str], Marking]


class Drill(ABC):
    name: ClassVar[str]
    length: ClassVar[int | None]  # in questions

    @abstractmethod
    def next_item(self, history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator) -> str | None:
        """None to end early. `history` is this sitting's answers, and `record` all on this subject, these included."""

    @abstractmethod
    def question(self, item: str, history: Sequence[Asked], rng: np.random.Generator) -> Question: ...


def checked_answer(given: str, choices: Collection[str]) -> str:
    """With no choices, it must be a count."""
    if choices and given not in choices:
        raise InputError(f"{quoted(given)} is no answer here. Choose {either(choices)}.")
    if choices:
        return given
    try:
        count = float(given.replace("−", "-").replace(",", "."))
    except ValueError:
        count = np.nan
    if not abs(count) <= FURTHEST_COUNT:
        raise InputError(f"{quoted(given)} is no count. Type a number such as 3 or -2.")
    return signed(count)


def signed(count: float) -> str:
    return f"{round(count, 2):+g}" if round(count, 2) else "0"


def open_mistakes(record: Sequence[Asked]) -> dict[str, float]:
    """The cost of each item's last wrong answer, unless it has been mended since."""
    costs: dict[str, float] = {}
    rights: dict[str, int] = {}
    for asked in record:
        rights[asked.item] = rights.get(asked.item, 0) + 1 if asked.is_right else 0
        if not asked.is_right:
            costs[asked.item] = asked.cost or 0.0
    return {item: cost for item, cost in costs.items() if rights[item] < RIGHT_IN_A_ROW}


def pick_item(
    weights: Mapping[str, float], history: Sequence[Asked], record: Sequence[Asked], rng: np.random.Generator
) -> str:
    """Every few questions, the costliest open mistake comes back. Else one that this sitting has not asked is drawn."""
    just_asked = {asked.item for asked in history[-(COMES_BACK_EVERY - 1) :]}
    due = {item: cost for item, cost in open_mistakes(record).items() if item in weights and item not in just_asked}
    if due and len(history) % COMES_BACK_EVERY == 0:
        return max(due, key=lambda item: due[item])

    asked_already = {asked.item for asked in history}
    items = [item for item in weights if item not in asked_already] or list(weights)
    chances = np.array([weights[item] for item in items])
    return items[rng.choice(len(items), p=chances / chances.sum())]
