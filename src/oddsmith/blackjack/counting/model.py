"""What a count says, worked out without simulation (after Griffin, *The Theory of Blackjack*).

Values are taken as linear in the cards removed, and the running count at each depth as normal. The
model generates indices, first ramps and correlations. Figures of money come from simulation instead.
"""

import math

import numpy as np

from oddsmith.blackjack.counting.effects import Effects
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.systems import COUNTS, System
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import ACTIONS, DOUBLE, STAND
from oddsmith.core.protocol import Array
from oddsmith.core.stats import expected_excess

DEPTHS = 40
RARE = 2e-4  # an index that applies to a smaller share of rounds is not worth learning
LEAST_GAIN = 1e-6  # of an index, in minimum bets a round
GRIFFINS_DEPTH = 20  # cards left of one deck


def round_variance(game: Blackjack) -> float:
    """Near enough for sizing bets."""
    return 1.3 if (game.tables.legal >> DOUBLE & 1).any() else 1.0


class CountModel:
    def __init__(self, game: Blackjack, effects: Effects, system: System) -> None:
        self.effects, self.variance = effects, round_variance(game)
        shares, cards = effects.counts / effects.counts.sum(), game.shoe.size
        tags = np.array(system.tags)
        self.centred, self.shares = tags - shares @ tags, shares
        spread = float(shares @ self.centred**2) or 1.0
        removal = shares * self.centred / spread  # the cards most likely gone, for one point of the count

        meter, step = system.meter(game), np.gcd.reduce(np.round(100 * (tags - tags[0])).astype(int)) / 100 or 1
        dealt = np.unique(np.linspace(0, game.engine.cut - 1, DEPTHS).astype(int))[:, None]
        sd = np.sqrt(spread * dealt * (cards - dealt) / (cards - 1)) + 1e-6
        drift = dealt * (shares @ tags)
        reach = math.ceil(5 * sd.max() / step)
        running = dealt * tags[0] + step * (np.round((drift - dealt * tags[0]) / step) + np.arange(-reach, reach + 1))
        weights = np.exp(-0.5 * np.minimum(((running - drift) / sd) ** 2, 600))
        weights /= weights.sum(axis=1, keepdims=True) * len(dealt)
        bins, unseen = np.zeros(running.size, np.int64), np.broadcast_to(cards - dealt, running.shape)
        meter.bins(running.ravel() + meter.start, unseen.flatten(), bins)
        # The count as if it had come off a full shoe, where the effects were measured.
        strength = (running - drift) * (cards - 1) / unseen
        self.frequency = np.bincount(bins, weights.ravel(), len(COUNTS))
        seen = self.frequency > 1e-12
        points = np.interp(
            COUNTS,
            COUNTS[seen],
            np.bincount(bins, (weights * strength).ravel(), len(COUNTS))[seen] / self.frequency[seen],
        )
        self.advantage = effects.chart_ev + (effects.on_round @ removal) * points
        self.high_counts_are_good = bool(effects.on_round @ removal >= 0)
        self.slopes = effects.on_margin @ removal
        # The cards in sight are part of the count, and the margin has them out already.
        margins = effects.margin[:, None] + self.slopes[:, None] * (points - (effects.held @ self.centred)[:, None])
        self.yes = effects.frequency[:, None] * margins  # [question, bin] what yes gains a round

    def switch_gains(self, bets: Array) -> Array:
        """[question, bin] what an index at that count gains over the chart, in the direction of the slope."""
        weighted = self.yes * self.frequency * bets
        above = np.cumsum(weighted[:, ::-1], axis=1)[:, ::-1]
        gains = (
            np.where(self.slopes[:, None] > 0, above, above[:, :1] - above) - self.effects.said[:, None] * above[:, :1]
        )
        below = np.cumsum(self.frequency) - self.frequency
        return np.where((below > RARE) & (below < 1 - RARE), gains, 0.0)

    def index(self, question: int, at: int, gain: float) -> Index:
        row, up, action = self.effects.questions[question]
        return Index(row, up, ACTIONS[action], int(COUNTS[at]), ">=" if self.slopes[question] > 0 else "<", float(gain))

    def indices(self, bets: Array) -> list[Index]:
        """Every index that gains anything with these bets, best first."""
        gains = self.switch_gains(np.maximum(bets, 1e-6))
        found = [
            self.index(question, row.argmax(), row.max())
            for question, row in enumerate(gains)
            if row.max() > LEAST_GAIN
        ]
        return sorted(found, key=lambda index: -(index.gain or 0))

    def advantage_with(self, indices: list[Index]) -> Array:
        numbers = {(row, up, ACTIONS[action]): at for at, (row, up, action) in enumerate(self.effects.questions)}
        advantage = self.advantage.copy()
        for index in indices:
            if (at := numbers.get((index.hand, index.up, index.action))) is not None:
                advantage += self.yes[at] * (index.holds() * 1.0 - self.effects.said[at])
        return advantage

    def correlations(self) -> dict[str, float]:
        """`playing` is Griffin's playing efficiency: the share of perfect play's gain that the count captures,
        on insurance and on standing with hard 10 to 16, with 20 cards of one deck left."""
        effects, cards = self.effects, self.effects.counts.sum()
        counted = [
            row.startswith("hard") and 10 <= float(row[5:]) <= 16 and a == STAND for row, _, a in effects.questions
        ]
        counted[0] = True
        changes = effects.on_margin[counted] - (effects.on_margin[counted] @ self.shares)[:, None]
        sd = np.sqrt(changes**2 @ self.shares) * (cards - 1) * math.sqrt((52 - GRIFFINS_DEPTH) / (51 * GRIFFINS_DEPTH))
        margins = effects.margin[counted] - (changes * effects.held[counted]).sum(axis=1)  # the cards in sight put back

        def gain(spread: Array) -> float:
            return float(effects.frequency[counted] @ expected_excess(np.abs(margins), spread))

        perfect = gain(sd)
        return {
            "betting": self._correlation(effects.on_round),
            "playing": gain(sd * np.abs([self._correlation(row) for row in changes])) / perfect
            if perfect
            else math.nan,
            "insurance": self._correlation(effects.on_margin[0]),
        }

    def _correlation(self, effect: Array) -> float:
        effect = effect - self.shares @ effect
        scale = math.sqrt((self.shares @ effect**2) * (self.shares @ self.centred**2))
        return float(self.shares @ (effect * self.centred) / scale) if scale else 0.0
