"""What a count says, worked out without simulation (after Griffin, *The Theory of Blackjack*).

Take the value of a round, and the margin of each question in the chart, as linear in the cards that are
gone. Let p be the shares of the card values in a shoe of N cards, and t the tags less their mean. Then:

- After n cards the running count is about normal, with variance Σ p·t² · n (N − n) / (N − 1).
- For each point that it lies above its mean, the cards most likely gone are p·t / Σ p·t².
- Their effects of removal count (N − 1) / (N − n) times as much as they did in the full shoe.

Averaging over the depths at which rounds begin gives each count's frequency, advantage and margins. An
*index* is the count from which a question's answer should change.

The model generates indices, first ramps and correlations. Figures of money come from simulation instead.
"""

import math

import numpy as np

from oddsmith.blackjack.counting.effects import INSURANCE, Effects
from oddsmith.blackjack.counting.indices import Index, Question
from oddsmith.blackjack.counting.systems import COUNTS, DECK, System
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import ACTIONS, DOUBLE, STAND
from oddsmith.blackjack.rulebook.situations import ChartRow
from oddsmith.core.protocol import Array
from oddsmith.core.stats import expected_excess

DEPTHS = 40  # of the shoe, at which the count's distribution is worked out
REACH = 5  # standard deviations of the running count, either way
RARE = 2e-4  # an index that applies to a smaller share of rounds is not worth learning
LEAST_GAIN = 1e-6  # of an index, in minimum bets a round
GRIFFINS_DEPTH = 20  # cards left of one deck


def round_variance(game: Blackjack) -> float:
    """Near enough for sizing bets."""
    return 1.3 if game.tables.ever_allows(DOUBLE) else 1.0


class CountModel:
    effects: Effects
    variance: float  # of a round
    shares: Array  # [value] p
    centred: Array  # [value] t
    frequency: Array  # [count bin] the share of rounds that begin there
    advantage: Array  # [count bin] of the chart, with no index
    high_counts_are_good: bool
    slopes: Array  # [question] what a point of the count adds to its margin
    gain_of_yes: Array  # [question, count bin] what answering yes gains over no, in a round

    def __init__(self, game: Blackjack, effects: Effects, system: System) -> None:
        self.effects = effects
        self.variance = round_variance(game)
        self.shares = effects.counts / effects.counts.sum()
        tags = np.array(system.tags)
        self.centred = tags - self.shares @ tags
        tag_variance = float(self.shares @ self.centred**2) or 1.0
        gone_per_point = self.shares * self.centred / tag_variance
        self.frequency, points = _count_distribution(game, system, self.shares @ tags, tag_variance)

        advantage_per_point = effects.on_round @ gone_per_point
        self.advantage = effects.chart_ev + advantage_per_point * points
        self.high_counts_are_good = bool(advantage_per_point >= 0)

        # The cards in sight are part of the count, and the margin has them out already.
        points_in_sight = effects.held @ self.centred
        self.slopes = effects.on_margin @ gone_per_point
        margins = effects.margin[:, None] + self.slopes[:, None] * (points - points_in_sight[:, None])
        self.gain_of_yes = effects.frequency[:, None] * margins

    def index_gains(self, bets: Array) -> Array:
        """[question, count bin] what an index at that count gains over the chart, in the direction of the slope."""
        gain_at = self.gain_of_yes * self.frequency * bets
        yes_at_or_above = np.cumsum(gain_at[:, ::-1], axis=1)[:, ::-1]
        always_yes = yes_at_or_above[:, :1]
        yes_below = always_yes - yes_at_or_above
        by_index = np.where(self.slopes[:, None] > 0, yes_at_or_above, yes_below)
        by_chart = np.where(self.effects.chart_answers[:, None], always_yes, 0.0)

        share_below = np.cumsum(self.frequency) - self.frequency
        worth_learning = (share_below > RARE) & (share_below < 1 - RARE)
        return np.where(worth_learning, by_index - by_chart, 0.0)

    def index(self, question: int, at: int, gain: float) -> Index:
        """The question's index, put at the count bin `at`."""
        row, up, action = self.effects.questions[question]
        direction = ">=" if self.slopes[question] > 0 else "<"
        return Index(row, up, ACTIONS[action], int(COUNTS[at]), direction, float(gain))

    def indices(self, bets: Array) -> list[Index]:
        """Every index that gains anything with these bets, best first."""
        found = []
        for question, gains in enumerate(self.index_gains(np.maximum(bets, 1e-6))):
            if gains.max() > LEAST_GAIN:
                found.append(self.index(question, gains.argmax(), gains.max()))
        return sorted(found, key=lambda index: index.gain or 0, reverse=True)

    def advantage_with(self, indices: list[Index]) -> Array:
        """[count bin] of the chart with these indices."""
        numbers = {question: number for number, question in enumerate(self.effects.questions)}
        advantage = self.advantage.copy()
        for index in indices:
            number = numbers.get(index.question)
            if number is not None:
                # +1 where the index turns the chart's no into a yes, and -1 where it turns a yes into a no.
                change = index.holds().astype(float) - self.effects.chart_answers[number]
                advantage += self.gain_of_yes[number] * change
        return advantage

    def correlations(self) -> dict[str, float]:
        return {
            "betting": self._correlation(self.effects.on_round),
            "playing": self._playing_efficiency(),
            "insurance": self._correlation(self.effects.on_margin[INSURANCE]),
        }

    def _correlation(self, effect: Array) -> float:
        """Of the tags with `effect[value]`, over the cards of the shoe."""
        effect = effect - self.shares @ effect
        scale = math.sqrt((self.shares @ effect**2) * (self.shares @ self.centred**2))
        return float(self.shares @ (effect * self.centred) / scale) if scale else 0.0

    def _playing_efficiency(self) -> float:
        """Griffin's: the share of perfect play's gain that the count captures, with 20 cards of one deck left.

        A margin is then about normal, and a player gains by as much as it crosses zero. A count sees only a
        part of its spread: the SD times its correlation with the margin's effects of removal.
        """
        effects = self.effects
        counted = [_counts_for_efficiency(question) for question in effects.questions]
        changes = effects.on_margin[counted]  # [question, value]
        changes = changes - (changes @ self.shares)[:, None]
        sampling_error = math.sqrt((DECK - GRIFFINS_DEPTH) / ((DECK - 1) * GRIFFINS_DEPTH))
        sd = np.sqrt(changes**2 @ self.shares) * (effects.counts.sum() - 1) * sampling_error
        from_cards_in_sight = (changes * effects.held[counted]).sum(axis=1)
        gaps = np.abs(effects.margin[counted] - from_cards_in_sight)

        def gain(spread: Array) -> float:
            return float(effects.frequency[counted] @ expected_excess(gaps, spread))

        perfect = gain(sd)
        if not perfect:
            return math.nan
        correlations = [self._correlation(change) for change in changes]
        return gain(sd * np.abs(correlations)) / perfect


def _counts_for_efficiency(question: Question) -> bool:
    """Insurance, and standing with hard 10 to 16."""
    if question.row == "insurance":
        return True
    row = ChartRow.of(question.row)
    return row.kind == "hard" and 10 <= float(row.label) <= 16 and question.action == STAND


def _count_distribution(game: Blackjack, system: System, mean_tag: float, tag_variance: float) -> tuple[Array, Array]:
    """[count bin] how often a round begins there, and the points off a full shoe that would tell as much."""
    cards = game.shoe.size
    dealt = np.unique(np.linspace(0, game.engine.cut - 1, DEPTHS).astype(int))[:, None]  # [depth, 1]
    mean = dealt * mean_tag
    sd = np.sqrt(tag_variance * dealt * (cards - dealt) / (cards - 1)) + 1e-6

    # These are all [depth, running count].
    running = _possible_running_counts(np.array(system.tags), dealt, mean, REACH * sd.max())
    unseen = np.broadcast_to(cards - dealt, running.shape)
    squared_z = np.minimum(((running - mean) / sd) ** 2, 600)  # held back from underflow
    chances = np.exp(-0.5 * squared_z)
    chances /= chances.sum(axis=1, keepdims=True) * len(dealt)
    points = (running - mean) * (cards - 1) / unseen

    count_rule = system.count_rule(game)
    bins = np.zeros(running.size, np.int64)
    count_rule.bins(running.ravel() + count_rule.start, unseen.flatten(), bins)
    frequency = np.bincount(bins, chances.ravel(), len(COUNTS))
    total_points = np.bincount(bins, (chances * points).ravel(), len(COUNTS))
    occurs = frequency > 1e-12
    return frequency, np.interp(COUNTS, COUNTS[occurs], total_points[occurs] / frequency[occurs])


def _possible_running_counts(tags: Array, dealt: Array, mean: Array, reach: float) -> Array:
    """[depth, running count] the sums that so many tags can make, as far as `reach` either side of the mean.

    They are all a whole number of steps from the sum in which every card had the first tag.
    """
    hundredths = np.round(100 * (tags - tags[0])).astype(int)
    step = np.gcd.reduce(hundredths) / 100 or 1
    origin = dealt * tags[0]
    steps_to_mean = np.round((mean - origin) / step)
    steps_out = math.ceil(reach / step)
    return origin + step * (steps_to_mean + np.arange(-steps_out, steps_out + 1))
