"""Counting strategies evolved by the genetic engine, under limits that make them easy to memorise.

An individual has two chromosomes. The first holds each card's tag. The second has a gene for each *candidate*, a
question of the chart such as "stand on 16 against a ten?", which says whether it may get an index. The indices
themselves are not evolved: given the tags, the count model says at which count each one gains most.

Fitness is the model's SCORE with the best ramp of bets:  SCORE = 10⁶ · mean² / variance, of a round's result.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.betting import Stakes, best_ramp
from oddsmith.blackjack.counting.effects import Effects, effects_for
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.model import CountModel
from oddsmith.blackjack.counting.systems import COUNTS, System
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Array
from oddsmith.core.stats import expected_excess
from oddsmith.methods.genetic.genome import Gene

CANDIDATES = 100
RAMPS_TRIED = 40
TAG_MUTATION_RATE = 0.15  # high, since a balanced system can only change two tags at once
INDEX_MUTATION_RATE = 0.002
PENALTY = -1e6  # the highest fitness of tags that are not allowed


@dataclass(frozen=True)
class MemoryLimits:
    """Limits on what the player has to memorise."""

    level: int  # the highest tag
    balanced: bool
    indices: int
    index_values: tuple[int, ...] | None  # the only counts that may be indices
    one_switch: bool  # all of a row's indices are the same count


class ChosenIndices(NamedTuple):
    """Best first."""

    candidates: Array  # [index]
    bins: Array  # [index] the place in COUNTS at which the answer changes


def model_score(model: CountModel, stakes: Stakes, advantage: Array) -> float:
    """SCORE, but negative in a losing game, so that less bad is still better."""
    bets = best_ramp(stakes, model.frequency, advantage, model.variance, RAMPS_TRIED)
    mean = float(bets @ (model.frequency * advantage))
    variance = model.variance * float(bets**2 @ model.frequency)
    return 1e6 * mean * abs(mean) / max(variance, 1e-300)


class CountProblem:
    """The problem, in the terms that `evolve` needs: alleles, mutation rates, a first population and fitness."""

    def __init__(self, game: Blackjack, stakes: Stakes, memory: MemoryLimits) -> None:
        self.game = game
        self.stakes = stakes
        self.memory = memory
        self.effects = effects_for(game)
        self.questions = _most_promising_questions(self.effects)  # [candidate]
        row_names = [self.effects.questions[question][0] for question in self.questions]
        _, self.rows = np.unique(row_names, return_inverse=True)  # [candidate] a number for its row of the chart
        self.is_allowed = np.isin(COUNTS, memory.index_values or COUNTS)  # [bin] as an index

        self.tag_genes = len(game.labels)
        self.index_genes = len(self.questions)
        self.alleles: dict[str, list[Gene]] = {
            "tags": [range(-memory.level, memory.level + 1)] * self.tag_genes,
            "indices": [2] * self.index_genes,
        }
        self.mutation_rates = [TAG_MUTATION_RATE] * self.tag_genes + [INDEX_MUTATION_RATE] * self.index_genes
        self._model_and_gains = cache(self._compute_model_and_gains)  # many individuals share their tags

    def first_population(self, count: int, seed: int) -> list[list[int]]:
        """Random tags. Every index starts switched on, or good ones are lost while the tags are still poor."""
        level = self.memory.level
        random_tags = np.random.default_rng(seed).integers(-level, level + 1, (count, self.tag_genes))
        all_switched_on = [1] * self.index_genes
        return [tags + all_switched_on for tags in random_tags.tolist()]

    def fitness(self, genes: Array) -> float:
        system = self._system(genes)
        imbalance = abs(system.imbalance(self.game)) if self.memory.balanced else 0.0
        tells_nothing = len(set(system.tags)) == 1
        if imbalance or tells_nothing:
            return PENALTY * (1 + imbalance)  # graded, to lead the search toward balance

        model, gains = self._model_and_gains(system)
        chosen = self._choose_indices(genes, gains)
        return model_score(model, self.stakes, self._advantage(model, chosen))

    def strategy(self, genes: Array) -> tuple[System, list[Index]]:
        system = self._system(genes)
        model, gains = self._model_and_gains(system)
        chosen = self._choose_indices(genes, gains)
        indices = []
        for candidate, count_bin in zip(chosen.candidates, chosen.bins, strict=True):
            indices.append(model.index(self.questions[candidate], count_bin, gains[candidate, count_bin]))
        return replace(system, name="evolved"), indices

    def _system(self, genes: Array) -> System:
        """Tags and their negatives tell the same, so they are turned to make a high count good."""
        tags = genes[: self.tag_genes].astype(int)
        if tags @ (self.effects.on_round * self.effects.counts) < 0:
            tags = -tags
        return System("", tuple(map(float, tags)))

    def _compute_model_and_gains(self, system: System) -> tuple[CountModel, Array]:
        """The gains are [candidate, bin]: what an index at that count would add to the chart."""
        model = CountModel(self.game, self.effects, system)
        bets = best_ramp(self.stakes, model.frequency, model.advantage, model.variance, RAMPS_TRIED)
        gains = model.index_gains(bets / self.stakes.low)[self.questions]
        return model, np.where(self.is_allowed, gains, 0.0)

    def _choose_indices(self, genes: Array, gains: Array) -> ChosenIndices:
        """Of the candidates that the genes switch on, as many of the most gainful as may be memorised."""
        gains = np.maximum(gains, 0)
        is_switched_off = genes[self.tag_genes :] == 0
        gains[is_switched_off] = 0

        if self.memory.one_switch:
            gains_by_row = np.zeros((len(self.rows), len(COUNTS)))
            np.add.at(gains_by_row, self.rows, gains)
            best_bins = gains_by_row.argmax(axis=1)[self.rows]
        else:
            best_bins = gains.argmax(axis=1)

        best_gains = gains[np.arange(len(gains)), best_bins]
        count = min(self.memory.indices, int(np.count_nonzero(best_gains > 0)))
        candidates = np.argsort(-best_gains, kind="stable")[:count]
        return ChosenIndices(candidates, best_bins[candidates])

    def _advantage(self, model: CountModel, chosen: ChosenIndices) -> Array:
        """[bin] the player's advantage, when these indices overrule the chart."""
        questions = self.questions[chosen.candidates]
        is_at_or_above = np.arange(len(COUNTS)) >= chosen.bins[:, None]  # [index, bin]
        high_count_favours_yes = model.slopes[questions, None] > 0
        index_says_yes = is_at_or_above == high_count_favours_yes
        chart_says_yes = self.effects.chart_answers[questions, None]
        change_of_answer = index_says_yes.astype(float) - chart_says_yes  # +1 from no to yes, −1 from yes to no
        return model.advantage + (model.gain_of_yes[questions] * change_of_answer).sum(axis=0)


def _most_promising_questions(effects: Effects) -> Array:
    """Those on which perfect tracking of the cards would gain most, with half the shoe dealt."""
    margin_sd = np.sqrt(effects.on_margin**2 @ effects.counts)
    gains = effects.frequency * expected_excess(np.abs(effects.margin), margin_sd)
    return np.argsort(-gains, kind="stable")[:CANDIDATES]
