"""The solver's values at the table: what each decision gives up against best play off the top.

Summed over a round, these charges have the same mean as the player's regret and a small part of
the variance of counting money. A split hand is held against one-hand values with the pair cards
out, which ignores only the other hands' cards.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.blackjack.engine import END, NO_CARD, BlackjackEngine
from oddsmith.blackjack.exact.layouts import PLAYS
from oddsmith.blackjack.exact.optimal import NodeFinder, Optimal, node_finder
from oddsmith.blackjack.exact.strategies import TIE, best_action, value_piece
from oddsmith.blackjack.exact.weights import Pair, WeightedHands
from oddsmith.blackjack.rules import MAX_HANDS
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    DECLINE,
    INSURE,
    INSURING,
    SPLIT,
    SURRENDER,
    UNSPLIT,
    insurance_value,
)
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, State


@compiled
class DecisionValues(NamedTuple):
    """Values are conditional on the hand, the up card and any peek. A node is one of the unsplit round."""

    finder: NodeFinder
    openings: Array  # [first rank, second rank] node
    unsplit: Array  # [node, action, up]
    early: Array  # [opening, action, up] before the peek
    insurance: Array  # [opening, up] what taking it adds
    rows: Array  # [split rank, node] in `split`
    split: Array  # [row, hands - 2, action, up] with the other hands' pair cards out
    pending: Array  # [split rank, hands waiting for a card, hands, up] what those are worth together

    def appraise(self, engine: BlackjackEngine, state: State, values: Array) -> int:
        """Fill `values[action]` for the legal actions. Returns what best play does."""
        turn, up, legal = state.turn, state.up_column, engine.legal(state)
        first, hands = state.first[turn], state.hands[state.owner[turn]]
        node = self.openings[first, state.second[turn]]
        if state.context == INSURING:
            values[INSURE], values[DECLINE] = self.insurance[node, up], 0.0
            return INSURE if values[INSURE] > 0 else DECLINE
        if state.context == BEFORE_PEEK:
            play = best_action(self.early, node, up, engine.legal_at[UNSPLIT, state.hand[turn], up], 1.0)
            values[SURRENDER], values[DECLINE] = self.early[node, SURRENDER, up], self.early[node, play, up]
            return SURRENDER if values[SURRENDER] > values[DECLINE] + TIE else DECLINE
        if hands > 1 or state.held.sum() > 2:
            node = self.finder.node_in_play(state)
        for action in range(PLAYS):
            after_split = self.split[self.rows[first, node], max(hands - 2, 0), action, up]
            values[action] = self.unsplit[node, action, up] if hands == 1 else after_split
        if hands == 1 or not legal >> SPLIT & 1:
            return best_action(self.unsplit, node, up, legal, 1.0)
        waiting, branch = 0, state.after[turn]
        while branch != END and state.second[branch] == NO_CARD:
            waiting, branch = waiting + 1, state.after[branch]
        values[SPLIT] = self.pending[first, waiting + 2, hands + 1, up] - self.pending[first, waiting, hands, up]
        return SPLIT

    def situation(self, engine: BlackjackEngine, state: State) -> int:
        return engine.table_index(state)


def build_decision_values(weighted: WeightedHands, optimal: Optimal) -> DecisionValues:
    main, ranks, ups = weighted.main, len(weighted.columns), len(weighted.counts)
    count, actions = len(main.starts), optimal.valued.actions
    finder = node_finder(weighted, main.layout.keys)
    node_of_hand = np.zeros(len(weighted.hands.state) + 1, np.int64)
    node_of_hand[main.layout.hand[finder.nodes]] = finder.nodes  # the last of equals, as the finder has it

    rows = np.zeros((ranks, len(actions)), np.int32)
    split, pending = [np.zeros((1, MAX_HANDS - 1, PLAYS, ups))], np.zeros((ranks, MAX_HANDS + 2, MAX_HANDS + 2, ups))
    for pair in weighted.pairs:
        hands, values, pending[weighted.ranks_of(pair)] = _split_hands(weighted, optimal, pair)
        listed = hands >= 0
        rows[np.ix_(np.array(weighted.ranks_of(pair)), node_of_hand[hands[listed]])] = sum(
            map(len, split)
        ) + np.flatnonzero(listed)
        split.append(values)
    return DecisionValues(
        finder=finder,
        openings=np.array([[weighted.opening(first, second) for second in range(ranks)] for first in range(ranks)]),
        unsplit=_ratio(actions, (main.mass - main.naturals * weighted.tables.peeks)[:, None]),
        early=_ratio(actions[:count] + weighted.peeked[:count, None], main.mass[:count, None]),
        insurance=insurance_value(_ratio(main.naturals[:count], main.mass[:count])),
        rows=rows,
        split=np.concatenate(split),
        pending=pending,
    )


def _split_hands(weighted: WeightedHands, optimal: Optimal, pair: Pair) -> tuple[Array, Array, Array]:
    """The hands that follow this split, their action values, and the worth of those still waiting."""
    most, ups = weighted.most_hands(pair), len(weighted.counts)
    pending = np.zeros((MAX_HANDS + 2, MAX_HANDS + 2, ups))
    by_hands = []
    for hands in range(most, 1, -1):
        pieces, same_rank = weighted.one_split_hand(pair, hands - 2)
        valued = [value_piece(piece, optimal.choices(piece.layout)) for piece in pieces]
        masses = [piece.mass - piece.naturals * weighted.tables.peeks for piece in pieces]
        by_hands.append(
            np.concatenate([_ratio(v.actions, mass[:, None]) for v, mass in zip(valued, masses, strict=True)])
        )
        whole = sum(mass[: len(piece.starts)].sum(axis=0) for piece, mass in zip(pieces, masses, strict=True))
        again = same_rank * (hands < most)
        kept, chance = (
            _ratio(valued[0].total + (1 - again) * valued[1].total, whole),
            _ratio(again * masses[1][0], whole),
        )
        for waiting in range(1, hands + 1):
            resplit = pending[waiting + 1, hands + 1]
            pending[waiting, hands] = kept + (1 - chance) * pending[waiting - 1, hands] + chance * resplit
    by_hands = by_hands[::-1] + by_hands[:1] * (MAX_HANDS - most)
    return np.concatenate([piece.layout.hand for piece in pieces]), np.stack(by_hands, axis=1), pending


def _ratio(top: Array, bottom: Any) -> Array:
    return np.divide(top, bottom, out=np.zeros(np.broadcast_shapes(np.shape(top), np.shape(bottom))), where=bottom > 0)
