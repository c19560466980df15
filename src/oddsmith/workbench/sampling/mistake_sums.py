"""The mistakes met while grading by decision, added up. Only those that were made take room."""

from dataclasses import dataclass, field

import numpy as np

from oddsmith.core.protocol import MAX_ACTIONS, Array

MOST_KEPT = 50_000  # the costliest, so that a checkpoint stays small
CODES = MAX_ACTIONS + 1  # for each action in a key


def _none() -> Array:
    return np.zeros(0)


@dataclass(frozen=True)
class MistakeSums:
    keys: Array = field(default_factory=_none)  # [mistake] its situation, action and best action, as one number
    costs: Array = field(default_factory=_none)
    times: Array = field(default_factory=_none)

    @classmethod
    def of(cls, situations: Array, actions: Array, best: Array, costs: Array, times: Array) -> "MistakeSums":
        return cls() + cls((situations * CODES + actions) * CODES + best, costs, times)

    def __add__(self, other: "MistakeSums") -> "MistakeSums":
        keys, which = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        costs = np.bincount(which, np.concatenate([self.costs, other.costs]))
        times = np.bincount(which, np.concatenate([self.times, other.times]))
        kept = np.sort(np.argsort(-costs, kind="stable")[:MOST_KEPT])
        return MistakeSums(keys[kept], costs[kept], times[kept])

    def listed(self) -> list[tuple[int, int, int, float, float]]:
        """Each as its situation, action, best action, cost and times."""
        rest, best = np.divmod(self.keys.astype(np.int64), CODES)
        situations, actions = np.divmod(rest, CODES)
        columns = (situations, actions, best, self.costs, self.times)
        return list(zip(*(column.tolist() for column in columns), strict=True))

    @classmethod
    def from_checkpoint(cls, kept: dict[str, list[float]] | list[object]) -> "MistakeSums":
        """Version 0.2 kept one array, [situation, action, best action, cost or times]."""
        if isinstance(kept, dict):
            return cls(**{name: np.array(column, float) for name, column in kept.items()})
        sums = np.array(kept, float)
        if not sums.any():
            return cls()
        situations, actions, best = made = np.nonzero(sums[..., 1])
        return cls.of(situations, actions, best, *sums[made].T)
