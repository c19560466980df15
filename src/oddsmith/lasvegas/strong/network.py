"""The network that gives every seat's chance of winning, compiled so that it plays without JAX.

1. A few dense layers read each casino's row, with the same weights for all six. They end in a short *report* on each
   place at that casino, which goes to the colour in that place.
2. Each seat adds up its six reports, and one layer reads the sum together with the seat's own row.
3. A second layer reads that beside the mean over all seats, and the last gives the seat a score.
4. A softmax turns the scores into chances, which add up to one.

No weight belongs to one casino or to one seat, so what is learned of one holds for all, at a table of any size.
All weights lie in one vector: for each layer the matrix W[input, output], then the biases b[output].
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, add_product, aligned, at_least, load, store
from oddsmith.core.protocol import Array, State
from oddsmith.lasvegas.engine import CASINOS, MAX_SEATS, OVER, LasVegasEngine
from oddsmith.lasvegas.strong.inputs import CASINO_INPUTS, COLOUR_INPUTS, Inputs, encode, is_between_rounds, new_inputs
from oddsmith.methods.dqn.network import LAYER, Layer

REPORT = 12  # numbers about one colour at one casino
SEAT_WIDTH = 32
SEAT_LAYERS = 3
ROWS = CASINOS  # that go through a layer together; the seats leave one idle

# A layer's activation, as the floor of its outputs.
RELU = np.float32(0)
LINEAR = np.float32(-np.inf)


def layers_of(hidden: Sequence[int]) -> list[Layer]:
    """The casinos' layers, whose hidden widths are given, and then the seats'."""
    sizes = list(pairwise([CASINO_INPUTS, *hidden, MAX_SEATS * REPORT]))
    sizes += [(REPORT + COLOUR_INPUTS, SEAT_WIDTH), (2 * SEAT_WIDTH, SEAT_WIDTH), (SEAT_WIDTH, 1)]
    layers = []
    start = 0
    for inputs, outputs in sizes:
        layers.append(Layer(start, inputs, outputs))
        start = layers[-1].end
    return layers


@compiled
class WinNetwork(NamedTuple):
    """All but its weights, which are passed in. It is scratch space, so each thread needs one of its own."""

    layers: Array  # [layer] LAYER
    inputs: Inputs
    units: Array  # [layer, row, unit] each layer's output
    seat_rows: Array  # [row, unit] the input of the seats' first layer

    def estimate(self, engine: LasVegasEngine, state: State, styles: Array, weights: Array, chances: Array) -> None:
        """Fill `chances[seat]` for a state in which nobody has rolled yet. `styles[seat]` says how each plays."""
        _estimate(self, engine, state, styles, weights, chances)


def new_win_network(hidden: Sequence[int]) -> WinNetwork:
    layers = layers_of(hidden)
    # `_dense` works on whole vectors, and so reads and writes up to WIDTH numbers past a layer's end.
    widest = WIDTH * math.ceil(max(*hidden, 2 * SEAT_WIDTH, MAX_SEATS * REPORT) / WIDTH)
    return WinNetwork(
        layers=np.array(layers, LAYER),
        inputs=new_inputs(),
        units=aligned((len(layers), ROWS, widest), np.float32),
        seat_rows=aligned((ROWS, REPORT + COLOUR_INPUTS), np.float32),
    )


def padded(weights: Array) -> Array:
    """A copy that `_dense` can read to the end."""
    copy = aligned((len(weights) + WIDTH,), np.float32)
    copy[: len(weights)] = weights
    return copy


@outlined_kernel
def _estimate(
    net: WinNetwork, engine: LasVegasEngine, state: State, styles: Array, weights: Array, chances: Array
) -> None:
    if state.phase == OVER:
        for seat in range(engine.seats):
            chances[seat] = engine.payoff(state, seat)
        return

    encode(engine, state, styles, net.inputs)
    for seat in range(engine.seats):
        for number in range(REPORT):
            net.seat_rows[seat, number] = 0
        for number in range(COLOUR_INPUTS):
            net.seat_rows[seat, REPORT + number] = net.inputs.colours[seat, number]
    if not is_between_rounds(state):
        _add_reports(net, weights)
    _score_seats(net, engine.seats, weights)

    scores = net.units[len(net.layers) - 1]
    highest = -math.inf
    for seat in range(engine.seats):
        highest = max(highest, scores[seat, 0])
    total = 0.0
    for seat in range(engine.seats):
        chances[seat] = math.exp(scores[seat, 0] - highest)
        total += chances[seat]
    for seat in range(engine.seats):
        chances[seat] /= total


@kernel
def _add_reports(net: WinNetwork, weights: Array) -> None:
    last = len(net.layers) - SEAT_LAYERS - 1
    rows = net.inputs.casinos
    for layer in range(last + 1):
        _dense(weights, net.layers[layer], LINEAR if layer == last else RELU, rows, net.units[layer])
        rows = net.units[layer]

    for casino in range(CASINOS):
        for place in range(MAX_SEATS):
            colour = net.inputs.ranking[casino, place]
            for number in range(REPORT):
                net.seat_rows[colour, number] += rows[casino, REPORT * place + number]


@kernel
def _score_seats(net: WinNetwork, seats: int, weights: Array) -> None:
    """The scores are left in the last layer's units."""
    first = len(net.layers) - SEAT_LAYERS
    alone = net.units[first]
    _dense(weights, net.layers[first], RELU, net.seat_rows, alone)

    total = load(alone, (0, 0))
    for seat in range(1, seats):
        total = total + load(alone, (seat, 0))
    for seat in range(seats):
        store(alone, (seat, SEAT_WIDTH), total * np.float32(1 / seats))

    together = net.units[first + 1]
    _dense(weights, net.layers[first + 1], RELU, alone, together)
    _dense(weights, net.layers[first + 2], LINEAR, together, net.units[first + 2])


@outlined_kernel
def _dense(weights: Array, layer: Array, floor: np.float32, x: Array, y: Array) -> None:
    """y = max(x·W + b, floor) for six rows at once, so that each weight is read once and used six times."""
    inputs = layer["inputs"]
    outputs = layer["outputs"]
    for first_output in range(0, outputs, WIDTH):
        column = layer["start"] + first_output  # W[number, first_output] is at column + number · outputs
        biases = load(weights, (column + inputs * outputs,))
        y0 = y1 = y2 = y3 = y4 = y5 = biases  # variables stay in registers, and an array would not
        for number in range(inputs):
            w = load(weights, (column + number * outputs,))
            y0 = add_product(y0, x[0, unsigned(number)], w)
            y1 = add_product(y1, x[1, unsigned(number)], w)
            y2 = add_product(y2, x[2, unsigned(number)], w)
            y3 = add_product(y3, x[3, unsigned(number)], w)
            y4 = add_product(y4, x[4, unsigned(number)], w)
            y5 = add_product(y5, x[5, unsigned(number)], w)
        store(y, (0, first_output), at_least(y0, floor))
        store(y, (1, first_output), at_least(y1, floor))
        store(y, (2, first_output), at_least(y2, floor))
        store(y, (3, first_output), at_least(y3, floor))
        store(y, (4, first_output), at_least(y4, floor))
        store(y, (5, first_output), at_least(y5, floor))
