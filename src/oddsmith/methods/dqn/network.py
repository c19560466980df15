"""A small network's forward pass, compiled, so that search and simulation can call it without JAX.

Layers are dense. The first `shared` of them run on each part of the input, and their results are summed.
All weights lie in one vector: for each layer a matrix [input, output], then the biases.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, add_product, load, store
from oddsmith.core.protocol import Array, Game, State
from oddsmith.core.rng import Stream
from oddsmith.methods.dqn.senses import sense_for

ACTIVATIONS = ("relu", "sigmoid", "tanh")
EFFORT = 40  # of a decision, in rounds of plain play
RELU, SIGMOID, TANH, LINEAR = range(4)


class Shape(NamedTuple):
    """All that a saved network needs beside its weights."""

    afterstates: bool
    widths: Sequence[int]  # of the input and of each layer
    shared: int
    activation: str

    @property
    def layers(self) -> list[tuple[int, int, int]]:
        """Where each starts among the weights, and its inputs and outputs."""
        sizes = [(inputs + 1) * outputs for inputs, outputs in pairwise(self.widths)]
        return [(sum(sizes[:at]), *pair) for at, pair in enumerate(pairwise(self.widths))]

    @property
    def size(self) -> int:
        start, inputs, outputs = self.layers[-1]
        return start + (inputs + 1) * outputs


@compiled
class Network(NamedTuple):
    """Its last three arrays are scratch space, so each thread needs a network of its own."""

    senses: Any
    layers: Array  # [layer, 3] as in `Shape`
    shared: int
    activation: int
    weights: Array  # padded, since `_dense` reads whole vectors
    inputs: Array  # [action, part, feature]; only the first is used unless the sense is per action
    signals: Array  # [layer, unit], and then the sum over parts
    values: Array  # [action]

    def choose(self, engine: Any, state: State, rng: Stream) -> int:
        legal = engine.legal(state)
        if legal & (legal - 1):
            return self.rank(engine, state, self.weights)
        return int(math.log2(legal))

    def rank(self, engine: Any, state: State, weights: Array) -> int:
        """Fill `values`, with illegal actions masked, and return the best action."""
        legal, best, last = engine.legal(state), 0, len(self.layers) - 1
        if not self.senses.per_action:
            self.senses.sense(engine, state, 0, self.inputs[0])
            _forward(self, weights, self.inputs[0])
        for action in range(len(self.values)):
            self.values[action] = -math.inf
            if legal >> action & 1:
                if self.senses.per_action:
                    self.senses.sense(engine, state, action, self.inputs[action])
                    _forward(self, weights, self.inputs[action])
                self.values[action] = self.signals[last, 0 if self.senses.per_action else action]
                best = action if self.values[action] > self.values[best] or not legal >> best & 1 else best
        return best

    def value_again(self, action: int, weights: Array) -> float:
        """An action of the state just ranked, by other weights."""
        _forward(self, weights, self.inputs[action if self.senses.per_action else 0])
        return self.signals[len(self.layers) - 1, 0 if self.senses.per_action else action]

    def run_all(self, inputs: Array, out: Array) -> None:
        for row in range(len(inputs)):
            _forward(self, self.weights, inputs[row])
            for unit in range(out.shape[1]):
                out[row, unit] = self.signals[len(self.layers) - 1, unit]


@kernel
def _forward(net: Network, weights: Array, parts: Array) -> None:
    _run_layers(net.layers, net.shared, net.activation, weights, parts, net.signals)


@outlined_kernel
def _run_layers(layers: Array, shared: int, activation: int, weights: Array, parts: Array, signals: Array) -> None:
    total = signals[len(layers)]
    for unit in range(layers[shared, 1]):
        total[unit] = 0
    for part in range(len(parts)):
        signal = parts[part]
        for layer in range(shared):
            _dense(weights, layers[layer], activation, signal, signals[layer])
            signal = signals[layer]
        for unit in range(layers[shared, 1]):
            total[unit] += signal[unit]
    for layer in range(shared, len(layers)):
        _dense(weights, layers[layer], activation if layer < len(layers) - 1 else LINEAR, total, signals[layer])
        total = signals[layer]


@kernel
def _dense(weights: Array, layer: Array, activation: int, signal: Array, out: Array) -> None:
    start, inputs, outputs, one = layer[0], layer[1], layer[2], np.float32(1)
    for first in range(0, outputs, WIDTH):  # it may read and write up to WIDTH numbers too many
        # Two sums take turns, so that one need not wait for the other's last step.
        even = load(weights, (start + inputs * outputs + first,))
        odd = 0 * even
        for row in range(0, inputs - 1, 2):
            even = add_product(even, signal[unsigned(row)], load(weights, (start + row * outputs + first,)))
            odd = add_product(odd, signal[unsigned(row + 1)], load(weights, (start + (row + 1) * outputs + first,)))
        if inputs % 2:
            even = add_product(even, signal[inputs - 1], load(weights, (start + (inputs - 1) * outputs + first,)))
        store(out, (first,), even + odd)
    if activation == RELU:
        for unit in range(outputs):
            out[unit] = max(out[unit], np.float32(0))
    elif activation == SIGMOID:
        for unit in range(outputs):
            out[unit] = one / (one + math.exp(-out[unit]))
    elif activation == TANH:
        for unit in range(outputs):
            out[unit] = math.tanh(out[unit])


def padded(weights: Array) -> Array:
    return np.pad(np.asarray(weights, np.float32), (0, WIDTH))


def new_network(game: Game, shape: Shape, weights: Array) -> Network:
    (senses, inputs), actions = sense_for(game, shape.afterstates), len(game.actions)
    return Network(
        senses=senses,
        layers=np.array(shape.layers, np.int64),
        shared=shape.shared,
        activation=ACTIVATIONS.index(shape.activation),
        weights=padded(weights),
        inputs=np.zeros((actions, *inputs), np.float32),
        signals=np.zeros((len(shape.widths), max(shape.widths) + WIDTH), np.float32),
        values=np.zeros(actions),
    )
