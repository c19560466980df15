"""Best play's conditional values, for charging each decision of a real round with what it gives up.

The charge is V(h) − Q(h, the action taken), as in `mistakes`, but on the hands that are actually dealt. Summed
over a round, the charges have the same mean as the player's regret and a small part of the variance of counting
money. A split hand is held against one-hand values with the pair cards out, which ignores only the other
hands' cards.

A resplit is valued by what it does to the hands that still wait for a second card. With w of them in a seat of
n hands, and p the chance that the next one pairs up and may be split again, together they are worth

    W(w, n) = (the next hand, where it is played) + (1 − p) W(w − 1, n) + p W(w + 1, n + 1)

Each W goes by the wager of its next hand. Those that wait behind it were all added by splits.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.constants import MAY_SPLIT, NONE, PLAYS
from oddsmith.blackjack.exact.openings import Pair
from oddsmith.blackjack.exact.optimal import NodeFinder, Optimal, node_finder
from oddsmith.blackjack.exact.splits import OTHER_CARD, SAME_CARD
from oddsmith.blackjack.exact.strategies import TIE, best_action, evaluate
from oddsmith.blackjack.exact.weights import WeightedHands
from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, DECLINE, INSURE, INSURING, SPLIT, SURRENDER, UNSPLIT
from oddsmith.blackjack.rulebook.payoffs import insurance_value
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.rules import MAX_HANDS
from oddsmith.blackjack.state import END, NO_CARD
from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.protocol import Array, State

_CONDITIONAL = 1.0  # the weight of a conditional value
_HAND_COUNTS = MAX_HANDS + 2  # along an axis of W: from none to one over the limit


@compiled
class DecisionValues(NamedTuple):
    """Values are conditional on the hand, the up card and any peek. A node is one of the unsplit graph."""

    finder: NodeFinder
    openings: Array  # [first rank, second rank] node
    unsplit: Array  # [node, action, up]
    early: Array  # [opening, action, up] before the peek
    insurance: Array  # [opening, up] what taking it adds
    split_row: Array  # [split rank, wager, plain node] the row of `split` for a split hand with those cards
    split: Array  # [row, hands - 2, action, up] with the other hands' pair cards out
    waiting: Array  # [split rank, next hand's wager, hands waiting for a card, hands, up] W

    def appraise(self, engine: BlackjackEngine, state: State, values: Array) -> int:
        """Fill `values[action]` for the legal actions. Returns what best play does."""
        turn = state.turn
        up = signed(state.up_column)
        first = state.first[turn]
        node = self.openings[first, state.second[turn]]

        if state.context == INSURING:
            values[INSURE] = self.insurance[node, up]
            values[DECLINE] = 0.0
            return INSURE if values[INSURE] > 0 else DECLINE

        if state.context == BEFORE_PEEK:  # to decline is to make the best play after the peek
            plays = signed(engine.choices[UNSPLIT, FIRST_BET, state.hand[turn], up]["legal"])
            play = best_action(self.early, node, up, plays, _CONDITIONAL)
            values[SURRENDER] = self.early[node, SURRENDER, up]
            values[DECLINE] = self.early[node, play, up]
            return SURRENDER if values[SURRENDER] > values[DECLINE] + TIE else DECLINE

        legal = engine.legal(state)
        hands = state.hands[state.owner[turn]]
        if hands > 1 or state.held.sum() > 2:
            node = self.finder.plain_node_in_play(state)
        wager = state.wager[turn]
        row = self.split_row[first, wager, node]
        node = signed(self.finder.node_with[wager, node])
        for action in range(PLAYS):
            if hands == 1:
                values[action] = self.unsplit[node, action, up]
            else:
                values[action] = self.split[row, hands - 2, action, up]
        if hands == 1 or not legal & MAY_SPLIT:
            return best_action(self.unsplit, node, up, legal, _CONDITIONAL)

        # A resplit turns this hand into two more that wait for a card.
        others = 0
        branch = state.after[turn]
        while branch != END and state.second[branch] == NO_CARD:
            others += 1
            branch = state.after[branch]
        added = engine.staked[wager, state.hand[turn]]["added"]
        with_resplit = self.waiting[first, wager, others + 2, hands + 1, up]
        values[SPLIT] = with_resplit - self.waiting[first, added, others, hands, up]
        return SPLIT

    def situation(self, engine: BlackjackEngine, state: State) -> int:
        return engine.table_index(state)


class _SplitHand(NamedTuple):
    """One hand of a split, in a seat of some number of hands. Its values are conditional."""

    hand: Array  # [node of its graphs, one after the other] in the hand list
    wager: Array  # [the same node]
    actions: Array  # [the same node, action, up] Q
    played: Array  # [up] its value before its second card, counting nothing where it is split again
    resplit: Array  # [up] p


class _SplitTables(NamedTuple):
    """The fields of `DecisionValues` with these names."""

    split_row: Array
    split: Array
    waiting: Array


def build_decision_values(weighted: WeightedHands, optimal: Optimal) -> DecisionValues:
    unsplit = weighted.unsplit
    openings = unsplit.graph.openings
    actions = optimal.values.actions
    before_peek = actions[:openings] + weighted.peeked[:openings, None]
    natural = _conditional(unsplit.naturals[:openings], unsplit.weight[:openings])
    finder = node_finder(weighted)
    splits = _split_tables(weighted, optimal, finder)
    return DecisionValues(
        finder=finder,
        openings=_opening_nodes(weighted),
        unsplit=_conditional(actions, weighted.weight_after_peek(unsplit)[:, None]),
        early=_conditional(before_peek, unsplit.weight[:openings, None]),
        insurance=insurance_value(natural),
        split_row=splits.split_row,
        split=splits.split,
        waiting=splits.waiting,
    )


def _opening_nodes(weighted: WeightedHands) -> Array:
    ranks = len(weighted.game.shoe.ranks)
    nodes = np.zeros((ranks, ranks), np.int64)
    for first, second in np.ndindex(ranks, ranks):
        nodes[first, second] = weighted.openings.node(first, second)
    return nodes


def _split_tables(weighted: WeightedHands, optimal: Optimal, finder: NodeFinder) -> _SplitTables:
    graph = weighted.unsplit.graph
    ranks = len(weighted.game.shoe.ranks)
    wagers = len(weighted.tables.wagers)
    node_of_hand = np.zeros(len(weighted.hands.keys) + 1, np.int64)
    node_of_hand[graph.hand[finder.nodes]] = finder.nodes  # the last of equals, as the finder has it

    split_row = np.zeros((ranks, wagers, len(graph.keys)), np.int32)
    blocks = [np.zeros((1, MAX_HANDS - 1, PLAYS, weighted.ups))]  # row 0 is for hands that no split makes
    waiting = np.zeros((ranks, wagers, _HAND_COUNTS, _HAND_COUNTS, weighted.ups))
    for pair in weighted.openings.pairs:
        most = weighted.splits.most_hands(pair)
        first_wager, added_wager = weighted.splits.wagers(pair)
        behind = None
        for wager in dict.fromkeys((added_wager, first_wager)):
            in_seat_of = {hands: _split_hand(weighted, optimal, pair, hands, wager) for hands in range(2, most + 1)}
            behind = _waiting_values(in_seat_of, behind, weighted.ups)
            waiting[pair.ranks, wager] = behind

            nodes = in_seat_of[most]  # the same in a seat of any size
            listed = np.flatnonzero(nodes.hand != NONE)
            rows_so_far = sum(len(block) for block in blocks)
            for rank in pair.ranks:
                split_row[rank, nodes.wager[listed], node_of_hand[nodes.hand[listed]]] = rows_so_far + listed
            by_hands = [in_seat_of[min(hands, most)].actions for hands in range(2, MAX_HANDS + 1)]
            blocks.append(np.stack(by_hands, axis=1))
    return _SplitTables(split_row, np.concatenate(blocks), waiting)


def _split_hand(weighted: WeightedHands, optimal: Optimal, pair: Pair, hands: int, wager: int) -> _SplitHand:
    """In a seat of so many `hands`."""
    splits = weighted.splits
    resplits = hands - 2
    graphs = [weighted.weigh(graph) for graph in splits.one_hand(pair, resplits, wager)]
    actions, totals, opening_weights = [], [], []
    for second_card in graphs:
        values = evaluate(second_card, optimal.choices(second_card.graph))
        weight = weighted.weight_after_peek(second_card)
        actions.append(_conditional(values.actions, weight[:, None]))
        totals.append(second_card.total(values.nodes))
        opening_weights.append(weight[: second_card.graph.openings].sum(axis=0))

    # `fits` is the share of the pair's own card that makes a resplit.
    fits = splits.chance_of_fitting(pair, resplits) if hands < splits.most_hands(pair) else 0.0
    whole_weight = opening_weights[OTHER_CARD] + opening_weights[SAME_CARD]
    return _SplitHand(
        hand=np.concatenate([second_card.graph.hand for second_card in graphs]),
        wager=np.concatenate([second_card.graph.wager for second_card in graphs]),
        actions=np.concatenate(actions),
        played=_conditional(totals[OTHER_CARD] + (1 - fits) * totals[SAME_CARD], whole_weight),
        resplit=_conditional(fits * opening_weights[SAME_CARD], whole_weight),
    )


def _waiting_values(in_seat_of: dict[int, _SplitHand], behind: Array | None, ups: int) -> Array:
    """[hands waiting for a card, hands, up] W, given that of the hands `behind` the next, unless they are like it."""
    values = np.zeros((_HAND_COUNTS, _HAND_COUNTS, ups))
    if behind is None:
        behind = values
    for hands in sorted(in_seat_of, reverse=True):
        next_hand = in_seat_of[hands]
        for waiting in range(1, hands + 1):
            if_played = (1 - next_hand.resplit) * behind[waiting - 1, hands]
            if_resplit = next_hand.resplit * values[waiting + 1, hands + 1]
            values[waiting, hands] = next_hand.played + if_played + if_resplit
    return values


def _conditional(values: Array, weight: Array) -> Array:
    """The values divided by their weight, or 0 for what cannot happen."""
    return np.divide(values, weight, out=np.zeros(values.shape), where=weight > 0)
