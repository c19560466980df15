"""Where one strategy loses to another, cell by cell.

Each decision is charged how often the player meets it, times what the choice gives up if the reference
plays on from there. With the player's paths and choices π, and the reference's values V and Q,

    reference's value − player's value = Σ over hands h and actions a of  paths(h) π(a | h) (V(h) − Q(h, a))

exactly, because the sum telescopes: the Q of a hit holds the V of the hands that follow, and their charges
take those away again. In reinforcement learning this is the performance difference lemma.
"""

from collections.abc import Iterator

import numpy as np

from oddsmith.blackjack.exact.cells import Cells, add_by_cell
from oddsmith.blackjack.exact.constants import MAY_SPLIT
from oddsmith.blackjack.exact.openings import Pair
from oddsmith.blackjack.exact.strategies import Strategy, Values, evaluate, paths_through, resplit_chances, split_value
from oddsmith.blackjack.exact.weights import WeightedGraph, WeightedHands
from oddsmith.blackjack.rulebook.choices import SPLIT
from oddsmith.core.protocol import Array


def compare_strategies(weighted: WeightedHands, player: Strategy, reference: Strategy) -> Cells:
    cells = Cells(weighted.game)
    unsplit = weighted.unsplit
    choices = player.choices(unsplit.graph)
    values = _reference_values(weighted, reference)
    for pair in weighted.possible_pairs:
        splitting = choices[pair.node, SPLIT]  # [up]
        if not splitting.any():
            continue
        # How the split hands are played is charged to them. The split itself is charged with the rest, so it
        # is valued as if the player chose how many hands to make, and the reference played them.
        total = np.zeros(weighted.ups)
        for hands, played, hand_values in _split_hands(weighted, pair, player, reference):
            _charge(cells, hands, played, splitting, hand_values)
            openings = hands.graph.openings
            not_resplit = played[:openings].sum(axis=1)
            total += (hand_values.nodes[:openings] * not_resplit).sum(axis=0)
        values.actions[pair.node, SPLIT] = total / unsplit.opening_paths[pair.node]
    _charge(cells, unsplit, choices, np.ones(weighted.ups), values)
    return cells


def _reference_values(weighted: WeightedHands, reference: Strategy) -> Values:
    """Of the unsplit graph. Once the reference has split a pair, it splits it again whenever it may."""
    unsplit = weighted.unsplit
    choices = reference.choices(unsplit.graph)
    splits = np.zeros((unsplit.graph.openings, weighted.ups))
    for pair in weighted.possible_pairs:
        splits[pair.node] = split_value(weighted, reference, pair, weighted.always_resplit)
    return evaluate(unsplit, choices, splits)


def _split_hands(
    weighted: WeightedHands, pair: Pair, player: Strategy, reference: Strategy
) -> Iterator[tuple[WeightedGraph, Array, Values]]:
    """Each graph of the player's split, with the player's choices and the reference's values.

    Resplits are in the weights already, so here they are no choice of the player's and give nothing up.
    """
    splits = weighted.splits
    for hands in weighted.weigh_split(pair, resplit_chances(weighted, player, pair)):
        played = player.choices(hands.graph)
        played[:, SPLIT] = 0
        # A pair that the player keeps is held against the reference's play of one that cannot be split.
        as_if = hands.graph
        if (as_if.legal & MAY_SPLIT).any():
            as_if = splits.pair_again(pair, splits.most_hands(pair), int(as_if.wager[0]))
        values = evaluate(hands, reference.choices(as_if))
        values.actions[:, SPLIT] = values.nodes
        yield hands, played, values


def _charge(cells: Cells, hands: WeightedGraph, choices: Array, entering: Array, reference: Values) -> None:
    """Add the decisions of one graph, which the player enters with the chance `entering[up]`."""
    paths = paths_through(hands, choices) * entering
    places = hands.graph.cell
    add_by_cell(cells.values, places, paths, reference.actions)
    add_by_cell(cells.costs, places, paths, choices * (reference.nodes[:, None] - reference.actions))
    add_by_cell(cells.taken, places, paths * hands.weight, choices)
