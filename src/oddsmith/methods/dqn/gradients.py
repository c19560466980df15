"""The part of deep Q-learning that JAX does: moving the network's values toward their targets."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from oddsmith.core.protocol import Array
from oddsmith.methods.dqn.network import Shape

_ACTIVATIONS: dict[str, Any] = {"relu": jax.nn.relu, "sigmoid": jax.nn.sigmoid, "tanh": jnp.tanh}
_OPTIMISERS: dict[str, Any] = {"adam": optax.scale_by_adam, "rmsprop": optax.scale_by_rms, "sgd": optax.identity}


def first_weights(shape: Shape, initialiser: str, seed: int) -> Array:
    draw, parts = getattr(jax.nn.initializers, initialiser.replace("-", "_"))(), []
    for key, (_, inputs, outputs) in zip(
        jax.random.split(jax.random.key(seed), len(shape.layers)), shape.layers, strict=True
    ):
        parts += [np.ravel(draw(key, (inputs, outputs))), np.zeros(outputs)]
    parts[-2] = parts[-2] / 10  # so that the first values are near zero
    return np.concatenate(parts).astype(np.float32)


def forward(shape: Shape, weights: Any, inputs: Any) -> Any:
    """[sample, part, feature] to [sample, output]: the twin of the compiled pass."""
    signal = inputs.reshape(-1, inputs.shape[-1])
    for layer, (start, rows, width) in enumerate(shape.layers):
        if layer == shape.shared:
            signal = signal.reshape(len(inputs), -1, rows).sum(axis=1)
        biases = start + rows * width
        signal = signal @ weights[start:biases].reshape(rows, width) + weights[biases : biases + width]
        signal = _ACTIVATIONS[shape.activation](signal) if layer < len(shape.layers) - 1 else signal
    return signal


def first_moments(optimiser: str, weights: Array) -> list[Array]:
    return [np.asarray(leaf) for leaf in jax.tree.leaves(_OPTIMISERS[optimiser]().init(weights))]


@lru_cache(maxsize=8)
def descent(shape: Shape, optimiser: str) -> Callable[..., Any]:
    """(weights, moments, rate, batches) to (weights, moments). One call takes a step on each batch."""
    rule = _OPTIMISERS[optimiser]()

    def loss(weights: Any, inputs: Any, outputs: Any, targets: Any) -> Any:
        values = forward(shape, weights, inputs)
        return optax.l2_loss((values * jax.nn.one_hot(outputs, values.shape[1])).sum(axis=1), targets).mean()

    def descend(weights: Any, moments: Any, rate: Any, batches: Any) -> Any:
        def step(carried: Any, batch: Any) -> Any:
            weights, state = carried
            change, state = rule.update(jax.grad(loss)(weights, *batch), state)
            return (weights - rate * change, state), None

        state = jax.tree.unflatten(jax.tree.structure(rule.init(weights)), moments)
        weights, state = jax.lax.scan(step, (weights, state), batches)[0]
        return weights, jax.tree.leaves(state)

    return jax.jit(descend)
