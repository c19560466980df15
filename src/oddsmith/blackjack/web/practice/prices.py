"""What a counter's errors cost, by the count's model, if each is made whenever it can be.

Too large a bet wins more money on average, and is an error all the same. So bets are priced by their *worth*, as in
`sizing`: the win μ, less Q / 2B for the risk. B is the bankroll that the ramp suits best, which is Q / μ.
"""

import math
from dataclasses import replace

import numpy as np

from oddsmith.blackjack.counting.bands import Yields
from oddsmith.blackjack.counting.bins import BINS, bin_of
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.indices import question_of
from oddsmith.blackjack.counting.ramps import expected_yields
from oddsmith.blackjack.players.plans import Plan
from oddsmith.core.protocol import Array

DEPTHS = 8  # in the shoe, at which an error in the running count is priced


class Prices:
    """Each is in money an hour."""

    def __init__(self, plan: Plan, rounds_per_hour: float) -> None:
        self.plan = plan
        self.rounds_per_hour = rounds_per_hour
        self.yields = expected_yields(plan.model, plan.indices, plan.spots)
        self.average_bet = float(plan.bets @ self.yields.shares)
        mean, variance = self.yields.mean_and_variance(plan.bets.tolist())
        self.bankroll = (variance + mean**2) / mean if mean > 0 else math.inf  # in a losing game, only money counts
        self.index_gains = plan.model.index_gains(plan.bets)
        self._by_true_error: dict[int, float] = {}

    def of_bet(self, count_bin: int, bet: float) -> float:
        bets = self.plan.bets.copy()
        bets[count_bin] = bet
        return self._shortfall(bets, self.yields)

    def of_count_used(self, error: int) -> float:
        """Of a count to bet and play by that is too high by so much."""
        if error not in self._by_true_error:
            believed = np.clip(np.arange(BINS) + error, 0, BINS - 1)
            indices = [replace(index, index=index.index - error) for index in self.plan.indices]
            yields = expected_yields(self.plan.model, indices, self.plan.spots)
            self._by_true_error[error] = self._shortfall(self.plan.bets[believed], yields)
        return self._by_true_error[error]

    def of_running_count(self, error: float) -> float:
        """It matters more as the shoe runs down. Half a point of true count moves the whole count half of the time."""
        game = self.plan.game
        scale = self.plan.system.count_rule(game).scale
        costs = []
        for depth in range(DEPTHS):
            unseen = game.shoe.size - round(game.engine.cut * (depth + 0.5) / DEPTHS)
            whole, fraction = divmod(error * scale[unseen], 1)
            lower, higher = self.of_count_used(int(whole)), self.of_count_used(int(whole) + 1)
            costs.append(lower + fraction * (higher - lower))
        return float(np.mean(costs))

    def of_index(self, index: Index, count: int) -> float:
        """Of an index that is remembered just far enough out to give the wrong play at this count."""
        remembered = count + 1 if count >= index.index else count
        gains = self.index_gains[self.plan.model.effects.questions.index(question_of(index))]
        lost = gains[bin_of(index.index)] - gains[min(bin_of(remembered), BINS - 1)]
        return max(float(lost), 0.0) * self.rounds_per_hour

    def of_play(self, loss_a_round: float) -> float:
        """From a loss in bets."""
        return max(loss_a_round, 0.0) * self.average_bet * self.rounds_per_hour

    def _shortfall(self, bets: Array, yields: Yields) -> float:
        lost = self._worth(self.plan.bets, self.yields) - self._worth(bets, yields)
        return max(lost, 0.0) * self.rounds_per_hour

    def _worth(self, bets: Array, yields: Yields) -> float:
        return float(bets @ yields.means - bets**2 @ yields.squares / (2 * self.bankroll))
