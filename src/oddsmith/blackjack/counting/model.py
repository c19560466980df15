"""What a count says, worked out without playing a round (after Griffin, *The Theory of Blackjack*).

`distribution` gives the cards that are gone at each count. Take the margin of each question in the chart as
linear in those. An *index* is the count from which a question's answer should change.

A forecast adds what the indices gain to the chart's advantage at each count. An index goes by the count after the
deal, and the bet by the count before it, so the cards in sight are allowed for. The variance of a round, and its
length, follow from how often it is doubled, split or surrendered.

The model generates indices, first ramps and correlations, and is the fitness of evolved systems. Figures of
money come from simulation instead.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.distribution import cards_in_a_round, distribution_of, signals_of
from oddsmith.blackjack.counting.effects import INSURANCE, Effects
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.indices import Question, question_of, says_yes
from oddsmith.blackjack.counting.stakes import Stakes
from oddsmith.blackjack.counting.systems import COUNTS, DECK, MAX_TAG, System
from oddsmith.blackjack.decks import are_aces
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import ACTIONS, DOUBLE, SPLIT, STAND, SURRENDER
from oddsmith.blackjack.rulebook.situations import ChartRow
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array
from oddsmith.core.stats import expected_excess

RARE = 2e-4  # an index that applies to a smaller share of rounds is not worth learning
NEVER = 1e-12  # a count that is rarer does not occur
LEAST_GAIN = 1e-6  # of an index, in minimum bets a round
GRIFFINS_DEPTH = 20  # cards left of one deck
RAMPS_TRIED = 100

# These are rough figures, checked against simulations of one, two and six decks.
PLAIN_VARIANCE = 1.0  # of a round that is only hit or stood
ADDED_VARIANCE = {DOUBLE: 2.7, SPLIT: 2.4, SURRENDER: -0.65}  # by each such play
ADDED_CARDS = {STAND: -0.6, DOUBLE: -0.3, SPLIT: 3.0, SURRENDER: -1.7}  # to a round, likewise
DEALERS_CARDS = 2.4  # of a round, that no choice has seen
VARIANCE_FALL = 2.2  # for each unit of advantage, since a rich shoe brings more ties and fewer doubles


def round_variance(game: Blackjack) -> float:
    """Near enough for sizing bets."""
    return 1.3 if game.tables.ever_allows(DOUBLE) else 1.0


class Forecast(NamedTuple):
    """What a bet of one wins, by the count at which it is made."""

    frequency: Array  # [count bin] the share of rounds that begin there
    advantage: Array  # [count bin]
    variance: Array  # [count bin]

    def score(self, bets: Array) -> Array:
        """Of `bets[..., count bin]`. It is negative in a losing game, so that less bad is still better."""
        mean = bets @ (self.frequency * self.advantage)
        variance = bets**2 @ (self.frequency * self.variance)
        return 1e6 * mean * np.abs(mean) / np.maximum(variance, 1e-300)

    def rough_ramp(self, stakes: Stakes) -> Array:
        """[count bin] about the bets with the highest SCORE. It is quick, and leaves whole chips to `sizing`."""
        bankrolls = stakes.high * np.geomspace(2, 2e4, RAMPS_TRIED)[:, None]
        kelly_bets = bankrolls * self.advantage / self.variance  # [try, count bin]
        bets = np.clip(kelly_bets, stakes.low, stakes.high) * stakes.plays()
        return bets[self.score(bets).argmax()]

    def best_score(self, stakes: Stakes) -> float:
        return float(self.score(self.rough_ramp(stakes)))


class CountModel:
    """A signal is the running count, or the side count's aces. Bets and plays each go by a count bin."""

    effects: Effects
    shares: Array  # [value] p
    frequency: Array  # [bet bin] the share of rounds that begin there
    swing: Array  # [bet bin] s
    by_chart: Forecast  # with no index
    high_counts_are_good: bool
    slopes: Array  # [question, signal] what a point adds to its margin
    margins: Array  # [question] at no points

    def __init__(self, game: Blackjack, effects: Effects, system: System, seats: int = 1) -> None:
        self.effects = effects
        self.system = system
        self.shares = effects.counts / effects.counts.sum()
        self.signals = signals_of(game, system, self.shares)
        self.distribution = distribution_of(game, system, effects, self.signals, seats)
        self.frequency = self.distribution.rounds.sum(axis=1)
        self.betting_tags = np.array(system.betting_tags(game))
        self.colour_variance = float(self.shares @ system.red_extra(game) ** 2)

        self.high_counts_are_good = bool(self._correlation(effects.on_round, self.betting_tags) >= 0)
        self.swing = self._mean_by_bet_bin(self.distribution.swing)

        # The cards in sight are part of the count, and the margin has them out already.
        self.points_in_sight = effects.held @ self.signals.tags.T  # [question, signal]
        self.slopes = effects.on_margin @ self.signals.gone.T
        self.margins = effects.margin - (self.slopes * self.points_in_sight).sum(axis=1)

        added = [ADDED_VARIANCE.get(question.action, 0.0) for question in effects.questions]
        self.variance_of_yes = effects.frequency * added  # [question]
        added = [ADDED_CARDS.get(question.action, 0.0) for question in effects.questions]
        self.length_of_yes = effects.frequency * added / cards_in_a_round(game, seats)  # [question] as a share
        if game.engine.rounds:  # then shorter rounds do not make room for more
            self.length_of_yes[:] = 0.0
        # The cards of the round itself swing the count further, which gives an index more to gain.
        self.extra_gain = (cards_in_a_round(game, seats) - DEALERS_CARDS) / game.shoe.size
        usual_variance = PLAIN_VARIANCE + self.variance_of_yes @ effects.chart_answers
        variance = usual_variance - VARIANCE_FALL * np.clip(self.swing, -0.1, 0.1)
        self.by_chart = Forecast(self.frequency, self._mean_by_bet_bin(self.distribution.advantage), variance)

    def index_gains(self, bets: Array) -> Array:
        """[question, play bin] what an index at that count gains over the chart, in the direction of the slope."""
        staked = bets @ self.distribution.rounds  # [play bin]
        staked_points = bets @ self.distribution.points  # [signal, play bin]
        margins = self.margins[:, None] * staked + self.slopes @ staked_points
        gain_at = self.effects.frequency[:, None] * margins

        yes_at_or_above = np.cumsum(gain_at[:, ::-1], axis=1)[:, ::-1]
        always_yes = yes_at_or_above[:, :1]
        yes_below = always_yes - yes_at_or_above
        by_index = np.where(self.rises[:, None], yes_at_or_above, yes_below)
        by_chart = np.where(self.effects.chart_answers[:, None], always_yes, 0.0)

        frequency = self.distribution.rounds.sum(axis=0)
        share_below = np.cumsum(frequency) - frequency
        worth_learning = (share_below > RARE) & (share_below < 1 - RARE)
        return np.where(worth_learning, by_index - by_chart, 0.0)

    @property
    def rises(self) -> Array:
        """[question] whether a high count favours yes."""
        return self.slopes[:, 0] > 0

    def index(self, question: int, at: int, gain: float) -> Index:
        """The question's index, put at the count bin `at`."""
        row, up, action = self.effects.questions[question]
        direction = ">=" if self.rises[question] else "<"
        return Index(row, up, ACTIONS[action], int(COUNTS[at]), direction, float(gain))

    def indices(self, bets: Array) -> list[Index]:
        """Every index that gains anything with these bets, best first."""
        found = []
        for question, gains in enumerate(self.index_gains(np.maximum(bets, 1e-6))):
            if gains.max() > LEAST_GAIN:
                found.append(self.index(question, gains.argmax(), gains.max()))
        return sorted(found, key=lambda index: index.gain or 0, reverse=True)

    def forecast_with(self, indices: Sequence[Index]) -> Forecast:
        numbers = {question: number for number, question in enumerate(self.effects.questions)}
        asked = [index for index in indices if question_of(index) in numbers]
        questions = np.array([numbers[question_of(index)] for index in asked], int)
        answers = np.array([says_yes(index) for index in asked], bool).reshape(-1, len(COUNTS))
        return self.forecast(questions, answers)

    def forecast(self, questions: Array, answers: Array) -> Forecast:
        """When `answers[index, play bin]` to these questions overrule the chart's."""
        # From here on a play bin is that of the count before the deal, which the cards in sight then move.
        moved = self.points_in_sight[questions, 0] * self.distribution.magnification  # [index] points
        yes = _shifted(answers, moved * self._counts_per_point())
        margins = self.margins[questions] + self.slopes[questions, 0] * moved

        change = yes - self.effects.chart_answers[questions, None]  # +1 from no to yes, −1 back
        asked = self.effects.frequency[questions, None] * change
        gain = self.distribution.rounds @ (margins @ asked)
        for points, slopes in zip(self.distribution.points, self.slopes[questions].T, strict=True):
            gain += points @ (slopes @ asked)
        added_variance = self.distribution.rounds @ (self.variance_of_yes[questions] @ change)
        added_length = self.distribution.rounds @ (self.length_of_yes[questions] @ change)
        frequency = self.frequency / (1 + self._mean_by_bet_bin(added_length))  # shorter rounds come more often
        return Forecast(
            frequency=frequency / frequency.sum(),
            advantage=self.by_chart.advantage + (1 + self.extra_gain) * self._mean_by_bet_bin(gain),
            variance=self.by_chart.variance + self._mean_by_bet_bin(added_variance),
        )

    def cards_gone(self, play_bin: int, in_sight: Array) -> Array | None:
        """[value] those off a full shoe that, with `in_sight[value]`, tell as much as this count, if it ever occurs."""
        frequency = self.distribution.rounds[:, play_bin].sum()
        if frequency <= NEVER:
            return None
        points = self.distribution.points[:, :, play_bin].sum(axis=1) / frequency  # [signal]
        return (points - self.signals.tags @ in_sight) @ self.signals.gone

    def correlations(self) -> dict[str, float]:
        return {
            "betting": self._correlation(self.effects.on_round, self.betting_tags),
            "playing": self._playing_efficiency(),
            "insurance": self._correlation(self.effects.on_margin[INSURANCE], self.signals.tags[0]),
        }

    def _counts_per_point(self) -> float:
        frequency = self.distribution.rounds.sum(axis=0)
        centred = COUNTS - frequency @ COUNTS
        covariance = self.distribution.points[0].sum(axis=0) @ centred
        return float(frequency @ centred**2 / covariance) if covariance > NEVER else 0.0

    def _mean_by_bet_bin(self, totals: Array) -> Array:
        """A count that never occurs takes after its neighbours."""
        occurs = self.frequency > NEVER
        return np.interp(COUNTS, COUNTS[occurs], totals[occurs] / self.frequency[occurs])

    def _correlation(self, effect: Array, tags: Array) -> float:
        """Of the two, by value, over the cards of the shoe."""
        effect = effect - self.shares @ effect
        tags = tags - self.shares @ tags
        scale = math.sqrt((self.shares @ effect**2) * (self.shares @ tags**2 + self.colour_variance))
        return float(self.shares @ (effect * tags) / scale) if scale else 0.0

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
        correlations = [self._correlation(change, self.signals.tags[0]) for change in changes]
        return gain(sd * np.abs(correlations)) / perfect


def _shifted(answers: Array, counts: Array) -> Array:
    """[index, count bin] the share of yeses once each index's count has moved by so much, which need not be whole."""
    yes = np.zeros(answers.shape)
    for at, shift in enumerate(counts):
        yes[at] = np.interp(COUNTS + shift, COUNTS, answers[at])
    return yes


def _counts_for_efficiency(question: Question) -> bool:
    """Insurance, and standing with hard 10 to 16."""
    if question.row == "insurance":
        return True
    row = ChartRow.of(question.row)
    return row.kind == "hard" and 10 <= float(row.label) <= 16 and question.action == STAND


def best_ace_weight(game: Blackjack, effects: Effects, system: System) -> float:
    """For a side count: what is missing from the ace's tag, if it is to match its effect as the other tags do theirs.

    It is a whole number, or a half where the tags have halves.
    """
    is_ace = np.array(are_aces(game.labels))
    if not is_ace.any():
        raise InputError("This deck has no ace to count. Drop --side-count.")
    tags = np.array(system.tags)
    if len(set(tags[~is_ace])) < 2:
        return 0.0
    slope, intercept = np.polyfit(tags[~is_ace], effects.on_round[~is_ace], 1, w=np.sqrt(effects.counts[~is_ace]))
    missing = tags[is_ace][0] - (effects.on_round[is_ace][0] - intercept) / slope
    has_halves = np.any((tags + system.red_extra(game)) % 1)
    step = 0.5 if has_halves else 1.0
    return float(np.clip(round(missing / step) * step, -MAX_TAG, MAX_TAG))
