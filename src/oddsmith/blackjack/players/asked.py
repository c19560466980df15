"""A user's fixed player as a strategy that the solver can value: it is asked about every hand."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import Card, as_number
from oddsmith.blackjack.exact.constants import MAY_DECLINE, MAY_SURRENDER, NONE, PLAYS
from oddsmith.blackjack.exact.graphs import HandGraph
from oddsmith.blackjack.exact.hands import rank_of_each_card
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.observation import Observation
from oddsmith.blackjack.rulebook.choices import ACTIONS, STAND, SURRENDER, UNSPLIT
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.core.bot import Asked
from oddsmith.core.errors import InputError
from oddsmith.core.judge import NotExact
from oddsmith.core.masks import actions_in
from oddsmith.core.protocol import Array

FIRST_HAND_REPEATS = 20  # they are few and common, so chance in a single one of them would matter

_Question = tuple[Observation, list[int]]
_Key = tuple[int, Wager, int, int, bool]  # a hand, its wager, the up card, the legal mask, and whether it is split


class _Decision(NamedTuple):
    node: int
    up: int
    legal: int


class AskedStrategy:
    def __init__(self, game: Blackjack, player: Asked) -> None:
        self.game = game
        self.player = player
        self.twin = player.afresh()
        self._cards = [game.cards[rank] for rank in rank_of_each_card(game.shoe)]
        self._alike: dict[str, list[Card]] = {}  # by label, the ranks that the shoe holds
        for card, rank in zip(game.cards, game.shoe.ranks, strict=True):
            if rank.copies:
                self._alike.setdefault(card.label, []).append(card)
        self._answers: dict[_Key, int] = {}

    def choices(self, graph: HandGraph) -> Array:
        places = np.argwhere(graph.index != NONE).tolist()
        decisions = [_Decision(node, up, int(graph.legal[node, up])) for node, up in places]
        actions = np.full(graph.legal.shape, STAND)  # [node, up]

        # Early surrender is a question of its own, as it is in a real round.
        early = [one for one in decisions if one.node < graph.openings and graph.early_index[one.node, one.up] != NONE]
        offers = [one._replace(legal=MAY_SURRENDER | MAY_DECLINE) for one in early]
        after_the_offer = []
        for decision, action in zip(early, self._ask(graph, offers), strict=True):
            if action == SURRENDER:
                actions[decision.node, decision.up] = SURRENDER
            else:
                after_the_offer.append(decision._replace(legal=decision.legal & ~MAY_SURRENDER))

        offered = set(early)
        plays = after_the_offer + [one for one in decisions if one not in offered]
        for decision, action in zip(plays, self._ask(graph, plays), strict=True):
            actions[decision.node, decision.up] = action
        certainly = np.eye(PLAYS)
        return certainly[actions].transpose(0, 2, 1).copy()

    def _ask(self, graph: HandGraph, decisions: list[_Decision]) -> list[int]:
        """The player hears only the questions that it has not answered before."""
        is_split = graph.context != UNSPLIT
        wagers = [wager.as_seen for wager in self.game.tables.wagers]
        keys: list[_Key] = []
        for node, up, legal in decisions:
            hand = int(graph.hand[node])
            wager = wagers[graph.wager[node]]
            keys.append((hand, wager, up, legal, is_split))
        new: dict[_Key, _Question] = {}
        for key, decision in zip(keys, decisions, strict=True):
            if key not in self._answers and key not in new:
                new[key] = (self._observation(graph, decision, is_split), actions_in(decision.legal))
        questions = list(new.values())
        answers = self.player.answer(questions)
        self._confirm(questions, answers)
        self._confirm_with_other_ranks(questions, answers)
        self._answers.update(zip(new, answers, strict=True))
        return [self._answers[key] for key in keys]

    def _observation(self, graph: HandGraph, decision: _Decision, is_split: bool) -> Observation:
        hand = self.game.tables.hands[graph.rule_hand[decision.node]]
        cards = tuple(self._highest_first(graph.counts[decision.node]))
        up = self._cards[decision.up]
        own, free, doubles, _ = self.game.tables.wagers[graph.wager[decision.node]]
        total = as_number(hand.total)
        return Observation(cards, up, total, hand.soft, is_split, stake=own, free=free, doubles=doubles)

    def _highest_first(self, counts: Array) -> list[Card]:
        cards = []
        for card, copies in zip(self._cards, counts.tolist(), strict=True):
            cards += [card] * copies
        return cards[::-1]

    def _confirm(self, questions: list[_Question], answers: list[int]) -> None:
        """Another instance is asked the same in reverse, which shows up chance, and memory too."""
        order = []
        for at, (seen, _) in reversed(list(enumerate(questions))):
            is_first_hand = len(seen.cards) == 2 and not seen.split
            order += [at] * (FIRST_HAND_REPEATS if is_first_hand else 1)
        for at, again in zip(order, self.twin.answer([questions[at] for at in order]), strict=True):
            if again != answers[at]:
                seen, _ = questions[at]
                raise InputError(
                    f"{self.player.name} declares fixed = True, but chose {ACTIONS[answers[at]]} and then "
                    f"{ACTIONS[again]} on {seen}. Remove fixed, and it is graded by decision."
                )

    def _confirm_with_other_ranks(self, questions: list[_Question], answers: list[int]) -> None:
        """The solver knows a card by its value, so it asks about one rank of each. A king must be played as a ten."""
        most_alike = max(map(len, self._alike.values()))
        others = []
        for at, (seen, legal) in enumerate(questions):
            shifts = list(range(1, most_alike))
            if len(seen.cards) > 2 and shifts:  # these are many and rare, so each gets one of them in turn
                shifts = [shifts[at % len(shifts)]]
            shifted = dict.fromkeys(self._with_other_ranks(seen, shift) for shift in shifts)
            others += [(at, (other, legal)) for other in shifted if other != seen]
        for (at, (other, _)), again in zip(others, self.twin.answer([asked for _, asked in others]), strict=True):
            if again != answers[at]:
                seen, _ = questions[at]
                raise NotExact(
                    f"{self.player.name} chose {ACTIONS[answers[at]]} on {seen}, but {ACTIONS[again]} on {other}, "
                    "so it has no exact grade. For one, let it go by each card's label or value."
                )

    def _with_other_ranks(self, seen: Observation, shift: int) -> Observation:
        def other(card: Card) -> Card:
            alike = self._alike.get(card.label, [card])
            return alike[shift % len(alike)]

        return replace(seen, cards=tuple(map(other, seen.cards)), up=other(seen.up))
