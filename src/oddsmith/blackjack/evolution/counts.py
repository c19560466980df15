"""Counting strategies evolved by the genetic engine, under limits that make them easy to memorise.

An individual has two chromosomes. The first holds each card's tag. The second has a gene for each *candidate*, a
question of the chart such as "stand on 16 against a ten?", which says whether it may get an index. The indices
themselves are not evolved: given the tags, the count model says at which count each one gains most.
Where a side count is allowed, one more gene says whether the aces are counted apart.

Fitness is the model's SCORE with the best ramp of bets:  SCORE = 10⁶ · mean² / variance, of a round's result.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.effects import Effects, effects_for
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.model import CountModel, best_ace_weight
from oddsmith.blackjack.counting.stakes import Stakes
from oddsmith.blackjack.counting.systems import COUNTS, System
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Array
from oddsmith.core.stats import expected_excess
from oddsmith.methods.genetic.genome import Gene

CANDIDATES = 100
MODELS_KEPT = 200
TAG_MUTATION_RATE = 0.15  # high, since a balanced system can only change two tags at once
INDEX_MUTATION_RATE = 0.002
SIDE_COUNT_MUTATION_RATE = 0.1
PENALTY = -1e6  # the highest fitness of tags that are not allowed


@dataclass(frozen=True)
class MemoryLimits:
    """Limits on what the player has to memorise."""

    level: int  # the highest tag
    balanced: bool
    indices: int
    index_values: tuple[int, ...] | None  # the only counts that may be indices
    one_switch: bool  # all of a row's indices are the same count
    side_count: bool = False  # whether the aces may be counted apart


class ChosenIndices(NamedTuple):
    """Best first."""

    candidates: Array  # [index]
    bins: Array  # [index] the place in COUNTS at which the answer changes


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
        if memory.side_count:
            self.alleles["side count"] = [2]
            self.mutation_rates.append(SIDE_COUNT_MUTATION_RATE)
        self._model_and_gains = lru_cache(MODELS_KEPT)(self._compute_model_and_gains)  # many share their tags

    def first_population(self, count: int, seed: int) -> list[list[int]]:
        """Random tags. Every index starts switched on, or good ones are lost while the tags are still poor."""
        level = self.memory.level
        random_tags = np.random.default_rng(seed).integers(-level, level + 1, (count, self.tag_genes))
        all_switched_on = [1] * (len(self.mutation_rates) - self.tag_genes)
        return [tags + all_switched_on for tags in random_tags.tolist()]

    def fitness(self, genes: Array) -> float:
        system = self._system(genes)
        imbalance = abs(system.imbalance(self.game)) if self.memory.balanced else 0.0
        tells_nothing = len(set(system.tags)) == 1
        if imbalance or tells_nothing:
            return PENALTY * (1 + imbalance)  # graded, to lead the search toward balance

        model, gains = self._model_and_gains(system)
        chosen = self._choose_indices(genes, gains)
        questions = self.questions[chosen.candidates]
        is_at_or_above = np.arange(len(COUNTS)) >= chosen.bins[:, None]  # [index, bin]
        answers = is_at_or_above == model.rises[questions, None]
        return model.forecast(questions, answers).best_score(self.stakes)

    def finalists(self, genes: Array, count: int) -> list[Array]:
        """Climb from these genes to the best nearby. Returns that and its best neighbours, each another system."""
        while True:
            distinct = {one.tobytes(): one for one in self._neighbours(genes)}
            ranked = sorted([genes, *distinct.values()], key=self.fitness, reverse=True)
            if ranked[0] is genes:
                break
            genes = ranked[0]
        by_system: dict[System, Array] = {}
        for one in ranked:
            if len(by_system) < count and self.fitness(one) > PENALTY:
                by_system.setdefault(self._system(one), one)
        return list(by_system.values())

    def _neighbours(self, genes: Array) -> Iterator[Array]:
        """Up to two tags are one more or less, with any side count on or off. Every index is switched on."""
        switched_on = genes.copy()
        switched_on[self.tag_genes : self.tag_genes + self.index_genes] = 1
        for cards in combinations(range(self.tag_genes), 2):
            for steps in product((-1, 0, 1), repeat=2):
                changed = switched_on.copy()
                changed[list(cards)] += steps
                if np.abs(changed[: self.tag_genes]).max() > self.memory.level:
                    continue
                yield changed
                if self.memory.side_count:
                    yield np.append(changed[:-1], 1 - changed[-1])

    def strategy(self, genes: Array) -> tuple[System, list[Index]]:
        system = self._system(genes)
        model, gains = self._model_and_gains(system)
        chosen = self._choose_indices(genes, gains)
        indices = []
        for candidate, count_bin in zip(chosen.candidates, chosen.bins, strict=True):
            indices.append(model.index(self.questions[candidate], count_bin, gains[candidate, count_bin]))
        return replace(model.system, name="evolved"), indices

    def _system(self, genes: Array) -> System:
        """Tags and their negatives tell the same, so they are turned to make a high count good.

        A side count gets its proper weight with the model.
        """
        tags = genes[: self.tag_genes].astype(int)
        if tags @ (self.effects.on_round * self.effects.counts) < 0:
            tags = -tags
        counts_aces = self.memory.side_count and genes[-1]
        return System("", tuple(map(float, tags)), ace_weight=float(counts_aces))

    def _compute_model_and_gains(self, system: System) -> tuple[CountModel, Array]:
        """The gains are [candidate, bin]: what an index at that count would add to the chart."""
        if system.ace_weight:
            system = replace(system, ace_weight=best_ace_weight(self.game, self.effects, system))
        model = CountModel(self.game, self.effects, system)
        bets = model.by_chart.rough_ramp(self.stakes)
        gains = model.index_gains(bets / self.stakes.low)[self.questions]
        return model, np.where(self.is_allowed, gains, 0.0)

    def _choose_indices(self, genes: Array, gains: Array) -> ChosenIndices:
        """Of the candidates that the genes switch on, as many of the most gainful as may be memorised."""
        gains = np.maximum(gains, 0)
        is_switched_off = genes[self.tag_genes : self.tag_genes + self.index_genes] == 0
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


def _most_promising_questions(effects: Effects) -> Array:
    """Those on which perfect tracking of the cards would gain most, with half the shoe dealt."""
    margin_sd = np.sqrt(effects.on_margin**2 @ effects.counts)
    gains = effects.frequency * expected_excess(np.abs(effects.margin), margin_sd)
    return np.argsort(-gains, kind="stable")[:CANDIDATES]
