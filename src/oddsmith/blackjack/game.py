"""Blackjack as a `Game`: rules and a shoe, with their tables and engine."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, cast

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS, Card, Deck
from oddsmith.blackjack.engine import CARD, CHOICE, DEALERS_HAND, OUT_OF_CARDS, STAKED_HAND, BlackjackEngine
from oddsmith.blackjack.rulebook.choices import ACTIONS, DOUBLE, INSURE, INSURING, SPLIT, describe_legal
from oddsmith.blackjack.rulebook.dealer import DRAWS
from oddsmith.blackjack.rulebook.hands import BLACKJACK
from oddsmith.blackjack.rules import EVERY_ROUND, MAX_SEATS, Rules, Shuffling
from oddsmith.blackjack.shoes import cards_to_finish
from oddsmith.blackjack.shorthand import format_rules
from oddsmith.blackjack.state import DEAL, DEALER_DRAW, NO_CARD, OVER, STATE, STATE_VERSION, SUITING
from oddsmith.blackjack.tables import Tables, tables_for
from oddsmith.blackjack.upgrading import upgrade
from oddsmith.core.errors import InputError, needs_game
from oddsmith.core.protocol import Array, Engine, Game, State

MAX_HAND_CARDS = 250  # a state counts a hand's cards in bytes

# A signature holds every field of the state that it is not told to pass over, so a new one cannot be forgotten.
_OF_THE_SHOE = ("left", "left_at_start", "remaining", "before_cut", "rounds_left")
_IMPLIED = ("mover", "turn", "up", "owner", "after", "hands")  # by the others, with one seat and up to a split
_ONLY_AT_TIMES = ("hole", "up_column", "context", "held", "first", "second")
_ALWAYS = [name for name in STATE.names or () if name not in (*_OF_THE_SHOE, *_IMPLIED, *_ONLY_AT_TIMES)]


if TYPE_CHECKING:

    class CompleteBlackjackEngine(BlackjackEngine, Engine):
        """With the protocol's default verbs, which `Game` adds."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Blackjack(Game):
    engine: "CompleteBlackjackEngine"
    rules: Rules
    shoe: Deck  # after a shuffle
    tables: Tables
    shuffling: Shuffling  # of the table as the user gave it

    @property
    def labels(self) -> tuple[str, ...]:
        return self.shoe.labels

    @property
    def longest_round(self) -> int:
        """In cards. Each takes a decision, or is one of the dealer's."""
        return 2 * self.max_decisions + 4

    @cached_property
    def cards(self) -> list[Card]:
        """By rank, as users' players are shown them."""
        return [Card.of(rank) for rank in self.shoe.ranks]

    @cached_property
    def off_the_top(self) -> "Blackjack":
        """The game that is graded and learned: one seat, a fresh shoe every round, no insurance."""
        rules = replace(self.rules.with_shuffling(EVERY_ROUND), insurance=False)
        if rules == self.rules and self.seats == 1:
            return self
        return replace(blackjack(rules, self.shoe), shuffling=self.shuffling)

    @cached_property
    def dealt_to_cut(self) -> "Blackjack":
        """For a game off the top, the same with its cut card back."""
        return blackjack(self.rules.with_shuffling(self.shuffling), self.shoe)

    def with_seats(self, seats: int) -> "Blackjack":
        return self if seats == self.seats else blackjack(self.rules, self.shoe, seats)

    def outcomes(self, state: State) -> list[tuple[int, float]]:
        if state["phase"] == SUITING:
            turn = state["turn"]
            chances = self.tables.suitings[state["wager"][turn], state["hand"][turn]].tolist()
            return [(suiting, chance) for suiting, chance in enumerate(chances) if chance]
        remaining = int(state["remaining"])
        if not remaining:
            raise InputError(OUT_OF_CARDS)
        return [(rank, left / remaining) for rank, left in enumerate(state["left"].tolist()) if left]

    def signatures(self, states: Array, by_cards: bool = False) -> list[bytes]:
        """For one seat and an infinite deck, up to a split. `by_cards` tells apart hands of one total."""
        playing = (states["phase"] < OVER) & (states["phase"] != DEALER_DRAW)
        dealing = states["phase"] == DEAL
        column_of = np.zeros(NO_CARD + 1, np.uint8)  # [rank]
        column_of[: len(self.engine.column)] = self.engine.column
        parts = [states[name] if states[name].ndim == 1 else states[name][:, 0] for name in _ALWAYS]
        parts.append(column_of[states["hole"]])
        parts += [np.where(playing, states[name], 0) for name in ("up_column", "context")]
        if by_cards:
            parts += list(np.where(playing, states["held"].T, 0))
            parts += [np.where(dealing, states[name][:, 0], 0) for name in ("first", "second")]
        if self.rules.split_by_rank and self.rules.hands > 2:  # the odds of splitting again are those of one rank
            is_pair = np.array([hand.cards == 2 and hand.pair != "" for hand in self.tables.hands])
            may_split_again = is_pair[states["hand"][:, 0]] | (states["opened"] > 0)
            parts.append(np.where(playing & may_split_again, states["first"][:, 0], 0))
        rows = np.stack(parts, axis=1).astype(np.uint16)
        as_bytes = rows.view(f"V{rows.shape[1] * rows.itemsize}")
        return list(as_bytes.ravel().tolist())

    def table_features(self) -> Array:
        """The chart's row, the up card, the legal actions and the total as a number; then any `details`."""
        rows = [situation.row for situation in self.tables.situations]
        ups = len(self.labels)
        names, row_numbers = np.unique(rows, return_inverse=True)
        which_row = np.eye(len(names))[np.repeat(row_numbers, ups)]
        which_up = np.tile(np.eye(ups), (len(rows), 1))
        is_legal = self.table_masks()[:, None] >> np.arange(DOUBLE, INSURE) & 1
        totals = []
        for row, hand in zip(rows, self.tables.examples, strict=True):
            totals.append([hand.total / BLACKJACK if row.endswith(hand.row) else 0.0])
        scaled_details = self.details / self.details.max(axis=0).clip(min=1)
        by_situation = np.hstack([totals, scaled_details])
        return np.hstack([which_row, which_up, is_legal, np.repeat(by_situation, ups, axis=0)])

    @cached_property
    def details(self) -> Array:
        """[situation, detail] its cards, own stake, free stake and whether it is an open run.

        A game in which none of them ever matters has no details.
        """
        situations = self.tables.situations
        if all(situation.name == situation.row for situation in situations):
            return np.zeros((len(situations), 0))
        return np.array([[one.cards, one.wager.own, one.wager.free, one.run != ""] for one in situations], float)

    def table_masks(self) -> Array:
        return np.repeat([situation.legal for situation in self.tables.situations], len(self.labels)).astype(np.int64)

    def situations(self) -> list[str]:
        pairs = product(self.tables.situations, self.labels)
        return [f"{situation.name} v {up}: {describe_legal(situation.legal)}" for situation, up in pairs]

    @property
    def state_version(self) -> int:
        return STATE_VERSION

    def upgrade_states(self, states: Array, version: int) -> None:
        upgrade(states, version, self.tables, self.seats)


def no_choice_before_last_card(game: Blackjack) -> str:
    charlie = f", or won with {game.rules.charlie} cards," if game.rules.charlie else ""
    return f"That hand is bust, or would have stood on 21{charlie} already. Check the cards."


def require_blackjack(game: Game, job: str) -> Blackjack:
    if not isinstance(game, Blackjack):
        raise needs_game(job, "blackjack", game.name)
    return game


def blackjack(rules: Rules, shoe: Deck, seats: int = 1) -> Blackjack:
    if not 1 <= seats <= MAX_SEATS:
        raise InputError(f"Blackjack has 1 to {MAX_SEATS} seats, not {seats}. Give one player a seat.")
    if rules.decks is not None and cards_to_finish(shoe, seats) > shoe.size:
        raise InputError(
            f"A shoe of these {shoe.size} cards cannot always finish a round. "
            f"Use more cards{' or fewer seats' if seats > 1 else ''}."
        )
    smallest = min(rank.low_value for rank in shoe.ranks)
    if BLACKJACK // smallest >= MAX_HAND_CARDS:
        raise InputError(f"A hand of this deck could hold {MAX_HAND_CARDS} cards. Use card values of 0.1 or more.")
    tables = tables_for(rules, shoe)
    if not tables.situations:
        raise InputError("Any two cards of this deck make 21 or more, so no hand has a choice. Add smaller cards.")
    copies = np.array([rank.copies for rank in shoe.ranks])
    ranks = np.repeat(np.arange(len(copies)), copies)
    places = np.arange(shoe.size) - (np.cumsum(copies) - copies)[ranks]
    full = np.zeros(MAX_RANKS, np.int16)
    full[: len(copies)] = copies
    engine = BlackjackEngine(
        seats=seats,
        removal=int(rules.decks is not None),
        cut=_cards_before_cut(rules, shoe),
        rounds=rules.rounds if rules.rounds and rules.decks else 0,
        hole_cards=int(rules.deals_hole_card),
        offers=_offers(tables),
        full=full,
        cards=np.stack([ranks, places], axis=1).astype(np.uint16).view(CARD).ravel(),
        column=np.array(shoe.columns, np.uint8),
        add=tables.add,
        staked=_staked_hands(tables),
        dealer=_dealers_hands(tables),
        peeks=tables.peeks,
        pay=tables.pay,
        choices=_choices(tables),
        after_split=tables.after_split,
    )
    return Blackjack(
        name=format_rules(rules),
        engine=cast("CompleteBlackjackEngine", engine),
        state=STATE,
        actions=ACTIONS,
        seats=seats,
        table_size=len(tables.situations) * len(shoe.labels),
        max_branches=seats * (rules.hands - 1),
        max_decisions=seats * (rules.hands * (BLACKJACK // smallest + 2) + 2),
        markov=rules.decks is None,
        rules=rules,
        shoe=shoe,
        tables=tables,
        shuffling=rules.shuffling,
    )


def _cards_before_cut(rules: Rules, shoe: Deck) -> int:
    """Less those that are burnt. A shoe that is shuffled after every round still deals that round."""
    cut = math.ceil(rules.penetration * shoe.size)
    if rules.decks and rules.burnt >= (cut or shoe.size):
        raise InputError(f"BURN{rules.burnt} leaves no card to play before the next shuffle. Burn fewer.")
    return max(1, cut - rules.burnt)


@lru_cache(maxsize=8)
def _offers(tables: Tables) -> int:
    eventful = tables.peeks | tables.legal[INSURING:].any(axis=(0, 1, 2))
    return sum(1 << column for column in np.flatnonzero(eventful).tolist())


@lru_cache(maxsize=8)
def _choices(tables: Tables) -> Array:
    choices = np.zeros(tables.legal.shape, CHOICE)
    choices["index"] = tables.index
    choices["legal"] = tables.legal
    return choices


@lru_cache(maxsize=8)
def _staked_hands(tables: Tables) -> Array:
    staked = np.zeros(tables.pay.shape[:2], STAKED_HAND)
    staked["live"] = tables.live
    staked["has_suits"] = tables.suitings.any(axis=2)
    staked["doubled"] = tables.wager_after[:, DOUBLE]
    staked["added"] = tables.wager_after[:, SPLIT]
    staked["gave_up"] = tables.gave_up[:, None]
    staked["suitings"] = tables.suitings
    return staked


@lru_cache(maxsize=8)
def _dealers_hands(tables: Tables) -> Array:
    hands, ranks = tables.dealer_add.shape
    dealer = np.zeros(hands, DEALERS_HAND)
    dealer["result"] = tables.dealer
    dealer["add"][:, :ranks] = tables.dealer_add
    dealer["stops"][:, :ranks] = tables.dealer[tables.dealer_add] != DRAWS
    return dealer
