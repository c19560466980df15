"""The gradient step, which is the part of deep Q-learning that JAX does.

The loss on a minibatch is the mean of ½ (y − Q(s, a; θ))². The TD targets y come ready-made, so no gradient flows
through them. Unlike Mnih et al. (2015), we do not clip the error.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

import jax
import jax.numpy as jnp
import numpy as np
import optax

from oddsmith.core.protocol import Array
from oddsmith.methods.dqn.network import Shape
from oddsmith.methods.dqn.targets import Examples

Tensor = jax.Array | Array  # JAX takes NumPy's arrays as well as its own
Moments = Sequence[Tensor]  # the optimiser's state, such as Adam's running averages of the gradient and its square
GradientSteps = Callable[[Tensor, Moments, float, Examples], tuple[jax.Array, Moments]]

_ACTIVATIONS: dict[str, Callable[[Tensor], jax.Array]] = {
    "relu": jax.nn.relu,
    "sigmoid": jax.nn.sigmoid,
    "tanh": jnp.tanh,
}
_INITIALISERS = {
    "he-uniform": jax.nn.initializers.he_uniform,
    "lecun-uniform": jax.nn.initializers.lecun_uniform,
    "glorot-uniform": jax.nn.initializers.glorot_uniform,
}
_OPTIMISERS = {"adam": optax.scale_by_adam, "rmsprop": optax.scale_by_rms, "sgd": optax.identity}


def forward(shape: Shape, weights: Tensor, inputs: Tensor) -> Tensor:
    """From [sample, part, feature] to [sample, output]. It is the compiled pass of `network`, for differentiating."""
    samples, _, features = inputs.shape
    x = inputs.reshape(-1, features)
    for number, layer in enumerate(shape.layers):
        if number == shape.shared:
            x = x.reshape(samples, -1, layer.inputs).sum(axis=1)  # over the parts
        matrix = weights[layer.start : layer.bias_start].reshape(layer.inputs, layer.outputs)
        x = x @ matrix + weights[layer.bias_start : layer.end]
        if number < len(shape.layers) - 1:
            x = _ACTIVATIONS[shape.activation](x)
    return x


def loss(weights: Tensor, shape: Shape, minibatch: Examples) -> Tensor:
    values = forward(shape, weights, minibatch.inputs)  # Q(s, ·; θ)
    taken = jax.nn.one_hot(minibatch.outputs, values.shape[1])
    predictions = (values * taken).sum(axis=1)  # Q(s, a; θ)
    return (0.5 * (predictions - minibatch.targets) ** 2).mean()


@lru_cache(maxsize=8)
def compile_gradient_steps(shape: Shape, optimiser_name: str) -> GradientSteps:
    """A function that takes a step on each of a stack of minibatches. It returns before it has finished."""
    optimiser = _OPTIMISERS[optimiser_name]()

    def gradient_steps(weights: Tensor, moments: Moments, rate: float, minibatches: Examples) -> tuple[Tensor, Moments]:
        def step(carried: tuple[Tensor, object], minibatch: Examples) -> tuple[tuple[Tensor, object], None]:
            weights, optimiser_state = carried
            gradient = jax.grad(loss)(weights, shape, minibatch)
            direction, optimiser_state = optimiser.update(gradient, optimiser_state)
            weights = weights - rate * direction
            return (weights, optimiser_state), None

        # Optax nests its state, but a checkpoint needs a flat list of arrays.
        nesting = jax.tree.structure(optimiser.init(weights))
        optimiser_state = jax.tree.unflatten(nesting, moments)
        (weights, optimiser_state), _ = jax.lax.scan(step, (weights, optimiser_state), minibatches)
        return weights, jax.tree.leaves(optimiser_state)

    return jax.jit(gradient_steps)


def initial_weights(shape: Shape, initialiser: str, seed: int) -> Array:
    """Random matrices, and biases of zero."""
    draw_matrix = _INITIALISERS[initialiser]()
    keys = jax.random.split(jax.random.key(seed), len(shape.layers))
    weights = np.zeros(shape.size, np.float32)
    for key, layer in zip(keys, shape.layers, strict=True):
        weights[layer.start : layer.bias_start] = np.ravel(draw_matrix(key, (layer.inputs, layer.outputs)))
    weights[shape.layers[-1].start :] /= 10  # so that the first values are near zero
    return weights


def initial_moments(optimiser_name: str, weights: Tensor) -> Moments:
    optimiser_state = _OPTIMISERS[optimiser_name]().init(weights)
    return [np.asarray(moment) for moment in jax.tree.leaves(optimiser_state)]
