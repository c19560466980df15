"""The Q-network's forward pass, compiled, so that search and simulation can call it without JAX.

Each layer is dense: y = activation(x·W + b), with no activation on the last. An input may have several parts. The
first `shared` layers then run on each part with the same weights, and the other layers run on the sum of their
results. So the order of the parts cannot matter, and what is learned of one holds for all.

All weights lie in one vector: for each layer the matrix W[input, output], then the biases b[output].
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, add_product, load, store
from oddsmith.core.masks import first_of
from oddsmith.core.protocol import Array, Engine, Game, State
from oddsmith.core.rng import Stream
from oddsmith.methods.dqn.encoders import Encoder, encoding_for

ACTIVATIONS = ("relu", "sigmoid", "tanh")
RELU, SIGMOID, TANH, LINEAR = range(4)
EFFORT = 40  # of a decision, in rounds of plain play


class Layer(NamedTuple):
    start: int  # of its matrix, among all the weights
    inputs: int
    outputs: int

    @property
    def bias_start(self) -> int:
        return self.start + self.inputs * self.outputs

    @property
    def end(self) -> int:
        return self.bias_start + self.outputs


LAYER = np.dtype([(name, "i8") for name in Layer._fields], align=True)  # a Layer, for kernels


class Shape(NamedTuple):
    """All that a saved network needs beside its weights."""

    afterstates: bool
    widths: Sequence[int]  # of the input and of each layer
    shared: int  # how many layers run on each part of the input
    activation: str

    @property
    def layers(self) -> list[Layer]:
        layers = []
        start = 0
        for inputs, outputs in pairwise(self.widths):
            layer = Layer(start, inputs, outputs)
            layers.append(layer)
            start = layer.end
        return layers

    @property
    def size(self) -> int:
        """The number of weights."""
        return self.layers[-1].end


@compiled
class Network(NamedTuple):
    """Q(s, a), and the policy that is greedy by it.

    Its methods can run on other weights than its own, such as the target network's.
    The last three arrays are scratch space, so each thread needs a network of its own.
    """

    encoder: Encoder
    layers: Array  # [layer] LAYER
    shared: int
    activation: int
    weights: Array  # [weight] padded
    inputs: Array  # [action, part, feature]; only the first is used unless the encoder is per action
    units: Array  # [layer, unit] each layer's output; one more row holds the sum over parts
    values: Array  # [action] Q(s, ·) of the state last valued

    @property
    def fixed(self) -> bool:
        return True

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        legal = engine.legal(state)
        first = first_of(legal)
        if legal == 1 << first:  # it is the only one
            return first
        return self.best_action(engine, state, self.weights)

    def best_action(self, engine: Engine, state: State, weights: Array) -> int:
        """Fill `values` with Q(s, ·), and return its argmax. An illegal action has the value -∞."""
        legal = engine.legal(state)
        output = self.units[len(self.layers) - 1]
        if not self.encoder.per_action:
            self.encoder.encode(engine, state, 0, self.inputs[0])
            _forward(self, weights, self.inputs[0])

        best = first_of(legal)
        for action in range(len(self.values)):
            is_legal = legal >> action & 1
            if not is_legal:
                self.values[action] = -math.inf
                continue
            if self.encoder.per_action:
                self.encoder.encode(engine, state, action, self.inputs[action])
                _forward(self, weights, self.inputs[action])
                self.values[action] = output[0]
            else:
                self.values[action] = output[action]
            if self.values[action] > self.values[best]:
                best = action
        return best

    def revalue(self, action: int, weights: Array) -> float:
        """Q(s, action) by other weights, for the state last valued, which need not be encoded again."""
        encoded = self.inputs[action if self.encoder.per_action else 0]
        _forward(self, weights, encoded)
        output = self.units[len(self.layers) - 1]
        return output[0 if self.encoder.per_action else action]

    def run_all(self, inputs: Array, out: Array) -> None:
        """From `inputs[sample, part, feature]`, fill `out[sample, output]`."""
        for sample in range(len(inputs)):
            _forward(self, self.weights, inputs[sample])
            for unit in range(out.shape[1]):
                out[sample, unit] = self.units[len(self.layers) - 1, unit]


def new_network(game: Game, shape: Shape, weights: Array) -> Network:
    encoding = encoding_for(game, shape.afterstates)
    actions = len(game.actions)
    # `_dense` works on whole vectors, and so reads and writes up to WIDTH numbers past a layer's end.
    return Network(
        encoder=encoding.encoder,
        layers=np.array(shape.layers, LAYER),
        shared=shape.shared,
        activation=ACTIVATIONS.index(shape.activation),
        weights=np.pad(np.asarray(weights, np.float32), (0, WIDTH)),
        inputs=np.zeros((actions, encoding.parts, encoding.features), np.float32),
        units=np.zeros((len(shape.layers) + 1, max(shape.widths) + WIDTH), np.float32),
        values=np.zeros(actions),
    )


@kernel
def _forward(net: Network, weights: Array, parts: Array) -> None:
    """The result is left in the last layer's row of `net.units`."""
    _run_layers(net.layers, net.shared, net.activation, weights, parts, net.units)


@outlined_kernel
def _run_layers(layers: Array, shared: int, activation: int, weights: Array, parts: Array, units: Array) -> None:
    """It takes no `Network`, so that networks with any encoder share one compiled copy."""
    total = units[len(layers)]
    total_width = layers[shared]["inputs"]
    for unit in range(total_width):
        total[unit] = 0

    for part in range(len(parts)):
        x = parts[part]
        for layer in range(shared):
            _dense(weights, layers[layer], activation, x, units[layer])
            x = units[layer]
        for unit in range(total_width):
            total[unit] += x[unit]

    x = total
    for layer in range(shared, len(layers)):
        is_last = layer == len(layers) - 1
        _dense(weights, layers[layer], LINEAR if is_last else activation, x, units[layer])
        x = units[layer]


@kernel
def _dense(weights: Array, layer: Array, activation: int, x: Array, y: Array) -> None:
    """y = activation(x·W + b), for WIDTH outputs at a time."""
    inputs = layer["inputs"]
    outputs = layer["outputs"]
    for first_output in range(0, outputs, WIDTH):
        column = layer["start"] + first_output  # W[row, first_output] is at column + row · outputs
        # Even and odd rows have a sum each, so that no addition waits for the one before.
        even = load(weights, (column + inputs * outputs,))  # the biases, which follow the last row
        odd = 0 * even
        for row in range(0, inputs - 1, 2):
            even = add_product(even, x[unsigned(row)], load(weights, (column + row * outputs,)))
            odd = add_product(odd, x[unsigned(row + 1)], load(weights, (column + (row + 1) * outputs,)))
        if inputs % 2 == 1:
            even = add_product(even, x[inputs - 1], load(weights, (column + (inputs - 1) * outputs,)))
        store(y, (first_output,), even + odd)

    if activation == RELU:
        for unit in range(outputs):
            y[unit] = max(y[unit], np.float32(0))
    elif activation == SIGMOID:
        one = np.float32(1)  # a plain 1 would make the arithmetic 64 bits wide
        for unit in range(outputs):
            y[unit] = one / (one + math.exp(-y[unit]))
    elif activation == TANH:
        for unit in range(outputs):
            y[unit] = math.tanh(y[unit])
