"""Counting strategies bred by the genetic engine, under limits that make them easy to memorise.

The genes are the tags, and whether each question of the chart gets an index. Given the tags, the
model says where each index belongs. Fitness is the model's SCORE with the best ramp.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from oddsmith.blackjack.counting.betting import Stakes, best_ramp
from oddsmith.blackjack.counting.effects import effects_for
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.model import CountModel
from oddsmith.blackjack.counting.systems import COUNTS, System
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Array
from oddsmith.core.stats import expected_excess

CANDIDATES = 100  # questions that may get an index: those on which perfect tracking gains most
TRIES = 40


@dataclass(frozen=True)
class Memory:
    level: int  # the highest tag
    balanced: bool
    indices: int
    index_values: tuple[int, ...] | None  # the only counts that may be indices
    one_switch: bool  # all of a row's indices are the same count


def model_score(model: CountModel, stakes: Stakes, advantage: Array) -> float:
    """Negative in a losing game, so that less bad is still better."""
    bets = best_ramp(stakes, model.frequency, advantage, model.variance, TRIES)
    mean = float(bets @ (model.frequency * advantage))
    return 1e6 * mean * abs(mean) / max(model.variance * float(bets**2 @ model.frequency), 1e-300)


class CountBreeder:
    def __init__(self, game: Blackjack, stakes: Stakes, memory: Memory) -> None:
        self.game, self.stakes, self.memory, self.effects = game, stakes, memory, effects_for(game)
        effects = self.effects
        halfway = np.sqrt(effects.on_margin**2 @ effects.counts)  # a margin's SD with half the shoe dealt
        promise = effects.frequency * expected_excess(np.abs(effects.margin), halfway)
        self.questions = np.argsort(-promise, kind="stable")[:CANDIDATES]
        self.rows = np.unique([effects.questions[at][0] for at in self.questions], return_inverse=True)[1]
        self.allowed = np.isin(COUNTS, memory.index_values or COUNTS)
        self.alleles: dict[str, list[Any]] = {
            "tags": [range(-memory.level, memory.level + 1)] * len(game.labels),
            "indices": [2] * len(self.rows),
        }
        # Tags change often, since a balanced system can only change two at once.
        self.rates = [0.15] * len(game.labels) + [0.002] * len(self.rows)
        self._modelled = cache(self._model)

    def founders(self, count: int, seed: int) -> list[list[int]]:
        """Random tags. Every index starts switched on, or good ones are lost while the tags are still poor."""
        level = self.memory.level
        tags = np.random.default_rng(seed).integers(-level, level + 1, (count, len(self.game.labels)))
        return [[*row, *[1] * len(self.rows)] for row in tags.tolist()]

    def fitness(self, genes: Array) -> float:
        system = self._system(genes)
        imbalance = abs(system.imbalance(self.game)) * self.memory.balanced
        if imbalance or len(set(system.tags)) == 1:
            return -1e6 * (1 + imbalance)
        model, gains = self._modelled(system)
        chosen, at = self._chosen(genes, gains)
        questions = self.questions[chosen]
        holds = (np.arange(len(COUNTS)) >= at[:, None]) == (model.slopes[questions, None] > 0)
        changes = model.yes[questions] * (holds * 1.0 - self.effects.said[questions, None])
        return model_score(model, self.stakes, model.advantage + changes.sum(axis=0))

    def strategy(self, genes: Array) -> tuple[System, list[Index]]:
        model, gains = self._modelled(system := self._system(genes))
        found = [
            model.index(self.questions[c], at, gains[c, at]) for c, at in zip(*self._chosen(genes, gains), strict=True)
        ]
        return replace(system, name="evolved"), found

    def _system(self, genes: Array) -> System:
        """Tags and their negatives tell the same, so they are turned to make a high count good."""
        tags = genes[: len(self.game.labels)].astype(int)
        upright = tags @ (self.effects.on_round * self.effects.counts) >= 0
        return System("", tuple(map(float, tags if upright else -tags)))

    def _model(self, system: System) -> tuple[CountModel, Array]:
        model = CountModel(self.game, self.effects, system)
        bets = best_ramp(self.stakes, model.frequency, model.advantage, model.variance, TRIES) / self.stakes.low
        return model, model.switch_gains(bets)[self.questions] * self.allowed

    def _chosen(self, genes: Array, gains: Array) -> tuple[Array, Array]:
        """The candidates that get an index, best first, and the count bin of each."""
        gains = np.maximum(gains, 0) * genes[len(self.game.labels) :, None]
        at = gains.argmax(axis=1)
        if self.memory.one_switch:
            by_row = np.zeros((len(self.rows), len(COUNTS)))
            np.add.at(by_row, self.rows, gains)
            at = by_row.argmax(axis=1)[self.rows]
        gained = gains[np.arange(len(at)), at]
        chosen = np.argsort(-gained, kind="stable")[: min(self.memory.indices, int((gained > 0).sum()))]
        return chosen, at[chosen]
