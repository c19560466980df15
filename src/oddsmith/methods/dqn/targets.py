"""The TD target y of a transition (s, a, r, s'), toward which Q(s, a) is moved.

    y = r                                             if the episode ended
    y = r + γ · max Q(s', a'; θ⁻)                     DQN (Mnih et al., 2015, Algorithm 1)
    y = r + γ · Q(s', argmax Q(s', a'; θ); θ⁻)        double DQN (van Hasselt, Guez and Silver, 2016)

θ are the online network's weights and θ⁻ the target network's, and a' runs over the legal actions. A maximum of
noisy values is too high on average. Double DQN lessens that bias: one network picks a' and the other values it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.core.compiling.intrinsics import signed
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.protocol import Array, Engine
from oddsmith.methods.dqn.network import Network
from oddsmith.methods.dqn.replay import TERMINAL, ReplayMemory


@compiled
class TargetRule(NamedTuple):
    online: Network  # with the weights θ
    target_weights: Array  # [weight] θ⁻
    discount: float  # γ
    double: bool


@compiled
class Examples(NamedTuple):
    """Transitions in the form that the loss needs."""

    inputs: Array  # [sample, part, feature] s, encoded
    outputs: Array  # [sample] which of the network's outputs is Q(s, a)
    targets: Array  # [sample] y


def into_minibatches(examples: Examples, size: int) -> Examples:
    """The same arrays, as [minibatch, sample, …]."""
    return Examples(*[array.reshape(-1, size, *array.shape[1:]) for array in examples])


def blank_examples(net: Network, count: int) -> Examples:
    _, parts, features = net.inputs.shape
    return Examples(
        inputs=np.zeros((count, parts, features), np.float32),
        outputs=np.zeros(count, np.int32),
        targets=np.zeros(count, np.float32),
    )


def with_td_targets(engines: Sequence[Engine], memory: ReplayMemory, rows: Array, rule: TargetRule) -> Examples:
    """The transitions in these rows of the memory, each with its target."""
    examples = blank_examples(rule.online, len(rows))
    _fill_examples(engines, memory, rows, rule, examples)
    return examples


@kernel
def _fill_examples(
    engines: Sequence[Engine], memory: ReplayMemory, rows: Array, rule: TargetRule, examples: Examples
) -> None:
    net = rule.online
    for sample in range(len(rows)):
        state = memory.states[rows[sample]]
        transition = memory.transitions[rows[sample]]
        engine = engines[transition["variant"]]
        action = signed(transition["action"])
        net.encoder.encode(engine, state, action, examples.inputs[sample])
        examples.outputs[sample] = 0 if net.encoder.per_action else action

        if transition["next_row"] == TERMINAL:
            examples.targets[sample] = transition["reward"]
            continue
        next_state = memory.states[transition["next_row"]]
        next_action = net.best_action(engine, next_state, net.weights if rule.double else rule.target_weights)
        next_value = net.revalue(next_action, rule.target_weights) if rule.double else net.values[next_action]
        examples.targets[sample] = transition["reward"] + rule.discount * next_value
