"""Seating a classroom player at one of Oddsmith's tables."""

import inspect
from collections import Counter
from collections.abc import Mapping
from enum import Enum
from typing import Any

from oddsmith.blackjack.observation import Observation
from oddsmith.blackjack.players.classroom import ACTION_NAMES, Action, Card, ask, name_of, nth_card, rank_of
from oddsmith.core.player import Player, Table


class ClassroomAdapter:
    """A whole copy of the course's file has a `Card` and an `Action` of its own, and its agent is given those."""

    acts_by = "get_action"

    def __init__(self, table: Table, player_class: type) -> None:
        self.counts = table.cards
        names = getattr(getattr(player_class, self.acts_by), "__globals__", {})
        self.card_class = _own_card_class(names)
        action_class = _own_action_class(names)
        self.actions = {name: action_class[action.name] for action, name in ACTION_NAMES.items()}

    def arguments(self, name: str) -> tuple[object, ...]:
        deck = [self.card(card, copy) for card, count in self.counts.items() for copy in range(count)]
        return name, deck

    def wrap(self, player: object) -> Player:
        return _Student(player, self)

    def card(self, ours: Any, copy: int) -> Card:
        card = nth_card(rank_of(ours), copy)
        return self.card_class(card.color, card.rank, card.value)


def _own_card_class(names: Mapping[str, object]) -> Any:
    own = names.get("Card")
    if not inspect.isclass(own) or not inspect.isfunction(own.__init__):
        return Card
    return own if list(inspect.signature(own).parameters) == ["color", "rank", "value"] else Card


def _own_action_class(names: Mapping[str, object]) -> Any:
    own = names.get("Action")
    if inspect.isclass(own) and issubclass(own, Enum) and set(Action.__members__) <= set(own.__members__):
        return own
    return Action


class _Student(Player):
    """It never insures or surrenders, and stands after a double."""

    def __init__(self, student: Any, adapter: ClassroomAdapter) -> None:
        self.student = student
        self.adapter = adapter

    @property
    def fixed(self) -> bool:  # type: ignore[override]
        return getattr(self.student, "fixed", False)

    @property
    def learns(self) -> bool:  # type: ignore[override]
        return getattr(self.student, "learns", False)

    def seated(self, table: Table) -> None:
        self._pass_on("seated", table)

    def settled(self, net: float) -> None:
        self._pass_on("settled", net)

    def new_round(self) -> None:
        self._pass_on("reset")

    def act(self, observation: Observation, legal: list[str]) -> str:
        if "decline" in legal:
            return "decline"
        if observation.doubles:
            return "stand"
        cards = []  # distinct cards of its deck, so that it can remove them
        met: Counter[str] = Counter()
        for card in (*observation.cards, observation.up):
            cards.append(self.adapter.card(card, met[card.rank]))
            met[card.rank] += 1
        *hand, up = cards
        names = [name for name in self.adapter.actions if name in legal]
        actions = [self.adapter.actions[name] for name in names]
        choice = ask(self.student, hand, actions, [up])
        return names[actions.index(choice)] if choice in actions else name_of(choice)

    def _pass_on(self, method: str, *args: object) -> None:
        told = getattr(self.student, method, None)
        if callable(told):
            told(*args)
