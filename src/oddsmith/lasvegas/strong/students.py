"""A network in training: its weights, its optimiser's state, and a running average of the weights.

JAX takes one block's gradient steps while the next block is being played, so games are played by weights that are one
block old. Targets are mostly luck, and the weights never settle but wander around good ones. Their average lies nearer
to those, so it is the finished player.
"""

from collections.abc import Sequence

import numpy as np

from oddsmith.core.protocol import Array
from oddsmith.lasvegas.strong import gradients
from oddsmith.lasvegas.strong.games import Examples

AVERAGED_SHARE = 0.05  # of all blocks so far, which the running average spans


class Student:
    weights: gradients.Tensor  # on which JAX may still be at work
    moments: gradients.Moments
    acting: Array  # the weights as they were a block ago
    average: Array
    blocks: int

    def __init__(self, hidden: Sequence[int], seed: int) -> None:
        self.hidden = tuple(hidden)
        self.start_from(gradients.initial_weights(hidden, seed))

    def start_from(self, weights: Array) -> None:
        self.weights = weights.copy()
        self.moments = gradients.initial_moments(self.hidden, weights)
        self.acting = weights.copy()
        self.average = weights.copy()
        self.blocks = 0

    def take_steps(self, examples: Examples, batch: int, rate: float) -> None:
        """Collect the result of the last block's gradient steps, and start this block's."""
        self.acting = np.array(self.weights)
        self.average += (self.acting - self.average) / (1 + AVERAGED_SHARE * self.blocks)
        self.blocks += 1
        minibatches = Examples(*[array.reshape(-1, batch, *array.shape[1:]) for array in examples])
        self.weights, self.moments = gradients.take_steps(self.hidden, self.weights, self.moments, rate, minibatches)

    def arrays(self, name: str) -> dict[str, Array]:
        arrays = {
            f"{name} weights": np.asarray(self.weights),
            f"{name} acting": self.acting,
            f"{name} average": self.average,
            f"{name} blocks": np.array(self.blocks),
        }
        for number, moment in enumerate(self.moments):
            arrays[f"{name} moment {number}"] = np.asarray(moment)
        return arrays

    def restore(self, arrays: dict[str, Array], name: str) -> None:
        self.weights = arrays[f"{name} weights"]
        self.acting = arrays[f"{name} acting"]
        self.average = arrays[f"{name} average"]
        self.blocks = int(arrays[f"{name} blocks"].item())
        shapes = [moment.shape for moment in self.moments]
        self.moments = [arrays[f"{name} moment {number}"].reshape(shape) for number, shape in enumerate(shapes)]
