"""How an environment shows blackjack.

A box holds the total, the up card (an ace is 11), whether the hand is soft, and whether each of the actions 2 to 6
is legal. A bust hand's total is 22. A game in which the cards or the stakes matter adds `Blackjack.details`.
"""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import POINT, ace_first
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import DECLINE, DOUBLE, STAND
from oddsmith.blackjack.rulebook.hands import BLACKJACK, Hand
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.workbench.environments.displays import AgentView, Extra, usual_view

TOTAL, UP, SOFT, FIRST_FLAG = range(4)
FLAGS = DECLINE - DOUBLE + 1
FIRST_DETAIL = FIRST_FLAG + FLAGS
BUST_TOTAL = 22


@compiled
class HandDisplay(NamedTuple):
    """Once the round is over, it shows the seat's first hand."""

    hands: Array  # [hand, TOTAL or SOFT]
    up_values: Array  # [rank]
    details: Array  # [table index, detail]

    def show(self, engine: BlackjackEngine, state: State, seat: int, ended: bool, out: Array) -> None:
        is_over = engine.mover(state) == NOBODY
        hand = state.hand[seat] if is_over else state.hand[state.turn]
        legal = 0 if is_over else engine.legal(state)
        out[0, TOTAL] = self.hands[hand, TOTAL]
        out[0, UP] = self.up_values[state.up]
        out[0, SOFT] = self.hands[hand, SOFT]
        for flag in range(FLAGS):
            out[0, FIRST_FLAG + flag] = legal >> (DOUBLE + flag) & 1
        for detail in range(self.details.shape[1]):
            out[0, FIRST_DETAIL + detail] = 0.0 if is_over else self.details[engine.table_index(state), detail]


@compiled
class UnseenDisplay(NamedTuple):
    """How many cards of each value the seat has not seen. The hole card is among them."""

    places: Array  # [rank] where its value stands in the order of `--shoe`

    def show(self, engine: BlackjackEngine, state: State, seat: int, ended: bool, out: Array) -> None:
        for place in range(out.shape[1]):
            out[0, place] = 0
        for rank in range(len(self.places)):
            out[0, self.places[rank]] += engine.unseen(state, rank)


def blackjack_view(game: Blackjack, observation: str) -> AgentView:
    order = ace_first(game.labels)
    places = np.array([order.index(rank.label) for rank in game.shoe.ranks])
    return replace(_view_of_hand(game, observation), extra=Extra("unseen", len(order), UnseenDisplay(places)))


def _view_of_hand(game: Blackjack, observation: str) -> AgentView:
    actions = max(2, int(game.tables.legal.max()).bit_length())
    if observation != "box":
        return replace(usual_view(game, observation), actions=actions, idle_mask=1 << STAND, instead=DECLINE)
    hands = np.zeros((len(game.tables.hands), SOFT + 1), np.float32)
    hands[:, TOTAL] = [_total_of(hand) for hand in game.tables.hands]
    hands[:, SOFT] = [hand.soft for hand in game.tables.hands]
    display = HandDisplay(
        hands=hands,
        up_values=np.array([rank.value / POINT for rank in game.shoe.ranks], np.float32),
        details=_details_by_index(game),
    )
    highest = np.array([BUST_TOTAL, 21, 1, *[1] * FLAGS, *game.details.max(axis=0).clip(min=1)], np.float32)
    bounds = (np.zeros_like(highest), highest)
    return AgentView(display, actions, bounds=bounds, by_index=_by_index(game), idle_mask=1 << STAND, instead=DECLINE)


def encode(game: Blackjack, hand: Hand, up: str, legal: int) -> Array:
    up_value = next(rank.value for rank in game.shoe.ranks if rank.label == up) / POINT
    flags = [legal >> (DOUBLE + flag) & 1 for flag in range(FLAGS)]
    return np.array([_total_of(hand), up_value, hand.soft, *flags], np.float32)


def _total_of(hand: Hand) -> float:
    return BUST_TOTAL if hand.total > BLACKJACK else max(hand.total, 0) / POINT


def _details_by_index(game: Blackjack) -> Array:
    return np.repeat(game.details, len(game.labels), axis=0).astype(np.float32)


def _by_index(game: Blackjack) -> Array | None:
    """The offer of insurance has one index for all hands, so it settles no observation."""
    situations = game.tables.situations
    if any(situation.row == "insurance" for situation in situations):
        return None
    pairs = product(zip(situations, game.tables.examples, strict=True), game.labels)
    usual = [encode(game, hand, up, situation.legal) for (situation, hand), up in pairs]
    return np.hstack([usual, _details_by_index(game)])
