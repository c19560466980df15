"""The gradient steps of self-play, which are the part that JAX does.

The loss is the cross-entropy between each seat's chance of winning and its target. It is least when the chances are
right on average, which is what makes them calibrated.
"""

from collections.abc import Sequence
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax

from oddsmith.core.protocol import Array
from oddsmith.lasvegas.strong.games import Examples
from oddsmith.lasvegas.strong.network import REPORT, SEAT_LAYERS, layers_of
from oddsmith.methods.dqn.gradients import Moments, Tensor

Layers = list[tuple[Tensor, Tensor]]  # each layer's matrix and biases

TINY = 1e-6  # keeps logarithms finite

# Muon moves a matrix about equally far in all directions, and learns here much sooner than Adam does.
OPTIMISER = optax.contrib.muon(learning_rate=1.0, beta=0.9, weight_decay=0.01, consistent_rms=0.2)


def forward(layers: Layers, examples: Examples) -> Tensor:
    """[sample, seat] chances. It is the compiled pass of `network`, for differentiating."""
    *hidden, reporting = layers[:-SEAT_LAYERS]
    first, second, last = layers[-SEAT_LAYERS:]
    samples, seats = examples.seated.shape

    x: Tensor = examples.casinos.reshape(-1, examples.casinos.shape[-1])
    for layer in hidden:
        x = jax.nn.relu(_dense(layer, x))
    reports = _dense(reporting, x).reshape(samples, -1, REPORT)  # [sample, casino · place, number]
    summed = examples.places @ reports  # [sample, seat, number]

    alone = jax.nn.relu(_dense(first, jnp.concatenate([summed, examples.colours], axis=2)))
    seated = examples.seated[:, :, None]
    mean = (alone * seated).sum(axis=1, keepdims=True) / seated.sum(axis=1, keepdims=True)
    together = jax.nn.relu(_dense(second, jnp.concatenate([alone, jnp.repeat(mean, seats, axis=1)], axis=2)))
    scores = _dense(last, together)[:, :, 0]
    return jax.nn.softmax(scores, where=examples.seated > 0)


def _dense(layer: tuple[Tensor, Tensor], x: Tensor) -> Tensor:
    matrix, biases = layer
    return x @ matrix + biases


def loss(layers: Layers, examples: Examples) -> Tensor:
    chances = forward(layers, examples)
    targets = examples.targets
    surprise = -targets * jnp.log(chances + TINY) - (1 - targets) * jnp.log(1 - chances + TINY)
    return (surprise * examples.counted).sum(axis=1).mean()


@partial(jax.jit, static_argnames="hidden")
def take_steps(
    hidden: tuple[int, ...], weights: Tensor, moments: Moments, rate: float, minibatches: Examples
) -> tuple[jax.Array, Moments]:
    """A step on each of a stack of minibatches. It returns before it has finished."""

    def step(carried: tuple[Layers, object], minibatch: Examples) -> tuple[tuple[Layers, object], None]:
        layers, optimiser_state = carried
        gradient = jax.grad(loss)(layers, minibatch)
        change, optimiser_state = OPTIMISER.update(gradient, optimiser_state, layers)
        layers = jax.tree.map(lambda weight, step: weight + rate * step, layers, change)
        return (layers, optimiser_state), None

    # Optax nests its state, but a checkpoint needs a flat list of arrays.
    layers = as_layers(hidden, weights)
    optimiser_state = jax.tree.unflatten(jax.tree.structure(OPTIMISER.init(layers)), moments)
    (layers, optimiser_state), _ = jax.lax.scan(step, (layers, optimiser_state), minibatches)
    new_weights = jnp.concatenate([part.ravel() for part in jax.tree.leaves(layers)])
    return new_weights, jax.tree.leaves(optimiser_state)


def initial_moments(hidden: Sequence[int], weights: Array) -> Moments:
    optimiser_state = OPTIMISER.init(as_layers(hidden, weights))
    return [np.asarray(moment) for moment in jax.tree.leaves(optimiser_state)]


def as_layers(hidden: Sequence[int], weights: Tensor) -> Layers:
    layers = []
    for layer in layers_of(hidden):
        matrix = weights[layer.start : layer.bias_start].reshape(layer.inputs, layer.outputs)
        layers.append((matrix, weights[layer.bias_start : layer.end]))
    return layers


def initial_weights(hidden: Sequence[int], seed: int) -> Array:
    """He's uniform matrices, and biases of zero."""
    random = np.random.default_rng(seed)
    layers = layers_of(hidden)
    weights = np.zeros(layers[-1].end, np.float32)
    for layer in layers:
        reach = np.sqrt(6 / layer.inputs)
        weights[layer.start : layer.bias_start] = random.uniform(-reach, reach, layer.inputs * layer.outputs)
    for quiet in (layers[-SEAT_LAYERS - 1], layers[-1]):  # so that the first chances are nearly equal
        weights[quiet.start : quiet.end] /= 10
    return weights
