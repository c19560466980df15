"""Deep Q-learning (Mnih et al., 2015, Algorithm 1), with double DQN (van Hasselt, Guez and Silver, 2016).

A network Q(s, a; θ) learns what each action is worth. Over and over:

1. Act ε-greedily by Q, and store each transition (s, a, r, s') in the replay memory.
2. Sample a minibatch of transitions from the memory.
3. Compute their TD targets with the target network θ⁻:  y = r + γ · Q(s', argmax Q(s', a'; θ); θ⁻).
4. Take a gradient step on the loss, the mean of ½ (y − Q(s, a; θ))².
5. Every so often, copy the weights to the target network:  θ⁻ ← θ.

Where we depart from the papers:

- Each pass through the loop does a *block* of many actions and many minibatches, which share the cost of one call
  into JAX. It works on one block while the next is being prepared, so acting and targets use weights that are one
  block old.
- Only legal actions are chosen or maximised over. ε is constant, and the learning rate falls.
- The finished player uses a running average of θ. Rewards in a game of chance are mostly luck, so θ never settles,
  but wanders around good weights. Its average lies nearer to them.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.extras import missing_extra
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import MAX_ONE_HOT, Array, Engine, Game, Policy
from oddsmith.core.rng import stream
from oddsmith.core.settings import Settings
from oddsmith.core.trainer import Opponents, Trainer
from oddsmith.methods.dqn.acting import Actor, Environments, act_and_store, new_environments
from oddsmith.methods.dqn.encoders import LookupEncoder, encoding_for
from oddsmith.methods.dqn.network import EFFORT, Network, Shape, new_network
from oddsmith.methods.dqn.opponents import PastSelves, new_pool
from oddsmith.methods.dqn.replay import ROUNDS_FINISHED, ReplayMemory, is_mostly_incomplete, new_memory, sample_rows
from oddsmith.methods.dqn.settings import DeepSettings, FilledSettings
from oddsmith.methods.dqn.targets import Examples, TargetRule, blank_examples, into_minibatches, with_td_targets
from oddsmith.methods.rewards import REWARDS, Rewards

if TYPE_CHECKING:
    from oddsmith.methods.dqn.gradients import GradientSteps, Moments, Tensor

BLOCK_SAMPLES = 8192  # transitions learned from in a block, as nearly as whole minibatches allow
PAST_SELVES = 8
BLOCKS_BETWEEN_SELVES = 250
AVERAGED_SHARE = 0.05  # of all blocks so far, which the running average spans
LARGEST_TARGET = 1e6  # one beyond it means divergence
MOST_BLOCKS = 10_000  # with no budget
MOST_INTERPRETED_BLOCKS = 100  # the same for a game in plain Python


class DeepQ(Trainer):
    settings_class = DeepSettings
    effort = EFFORT

    weights: "Tensor"  # θ, on which JAX may still be at work
    moments: "Moments"  # the optimiser's state
    gradient_steps: "GradientSteps"
    net: Network  # acts, with θ as it was a block ago
    target_weights: Array  # θ⁻
    target_rule: TargetRule
    average_weights: Array  # the finished player's
    past_weights: Array  # [past self, weight] for the opponent pool
    engines: tuple[Engine, ...]  # [variant of the game]
    envs: Environments
    memory: ReplayMemory

    def __init__(self, game: Game, settings: FilledSettings, seed: int, opponents: Sequence[Policy | None]) -> None:
        """Among `opponents`, None stands for a past self."""
        self.game = game
        self.settings = settings
        self.rng = stream(seed)
        self._set_up_networks(seed)
        self._set_up_acting(opponents)

        self.blocks = 0  # done so far
        self.updates_per_block = max(BLOCK_SAMPLES // settings.batch, 1)
        self.samples_per_block = self.updates_per_block * settings.batch
        actions_per_block = self.samples_per_block / settings.reuse
        self.steps_per_block = max(round(actions_per_block / len(self.envs.states)), 1)  # in each environment

        self.chunk_size = max(int(10_000 / game.effort**1.3), 1)
        self.quick_budget = self.chunk_size * (40 if game.compiled else 5)
        self.first_review = min(self.chunk_size, 1000)

    def learn(self, amount: int) -> None:
        if amount == 0:
            self._compile()
        self.n += amount
        while self.memory.counts[ROUNDS_FINISHED] < self.n:
            # 1. Act ε-greedily, and store the transitions.
            self._act_and_store(self.steps_per_block)
            if self.blocks == 0 and is_mostly_incomplete(self.memory):
                continue

            # 2. Sample transitions for all the block's minibatches.
            rows = sample_rows(self.memory, self.samples_per_block, self.rng)

            # 3. Compute their TD targets.
            examples = with_td_targets(self.engines, self.memory, rows, self.target_rule)
            minibatches = into_minibatches(examples, self.settings.batch)

            # 4. Collect the result of the last block's gradient steps, and start this block's.
            self.net.weights[: self.shape.size] = self.weights
            self._check_for_divergence(examples)
            rate = self._learning_rate()
            self.weights, self.moments = self.gradient_steps(self.weights, self.moments, rate, minibatches)

            # 5. Copy to the target network, once in every `target_every` updates.
            if self.updates % self.settings.target_every < self.updates_per_block:
                self.target_weights[:] = self.net.weights

            self._update_past_selves()
            self._update_average()
            self.blocks += 1

    @property
    def updates(self) -> int:
        """Gradient steps so far."""
        return self.blocks * self.updates_per_block

    def _act_and_store(self, steps: int) -> None:
        act_and_store(self.engines, self.envs, self.actor, self.opponents, self.memory, steps, self.rng)

    def _learning_rate(self) -> float:
        if self.settings.rate_halving == 0:
            return float(self.settings.rate)
        return self.settings.rate / (1 + self.updates / self.settings.rate_halving)

    def _check_for_divergence(self, examples: Examples) -> None:
        if np.isfinite(self.net.weights).all() and np.abs(examples.targets).max() < LARGEST_TARGET:
            return
        raise InputError(
            f"dqn diverged after {self.updates:,} updates. Lower rate from {self.settings.rate:g}, or the rewards."
        )

    def _update_past_selves(self) -> None:
        """Now and then, the network takes the place of its oldest copy in the opponent pool."""
        if self.blocks % BLOCKS_BETWEEN_SELVES == 0:
            copies_made = self.blocks // BLOCKS_BETWEEN_SELVES
            self.past_weights[copies_made % PAST_SELVES] = self.net.weights

    def _update_average(self) -> None:
        """The average spans more blocks as training goes on, so it forgets the poor early weights."""
        span = 1 + AVERAGED_SHARE * self.blocks if self.settings.averaging else 1.0
        self.average_weights += (self.net.weights - self.average_weights) / span

    def _set_up_networks(self, seed: int) -> None:
        from oddsmith.methods.dqn import gradients  # JAX is slow to import

        settings = self.settings
        self.shape = _network_shape(self.game, settings)
        weights = gradients.initial_weights(self.shape, settings.initialiser, seed % 2**32)
        self.weights = weights
        self.moments = gradients.initial_moments(settings.optimiser, weights)
        self.gradient_steps = gradients.compile_gradient_steps(self.shape, settings.optimiser)

        self.net = new_network(self.game, self.shape, weights)
        self.target_weights = self.net.weights.copy()
        self.average_weights = self.net.weights.copy()
        self.past_weights = np.tile(self.net.weights, (PAST_SELVES, 1))
        self.target_rule = TargetRule(self.net, self.target_weights, float(settings.discount), settings.double)

    def _set_up_acting(self, opponents: Sequence[Policy | None]) -> None:
        settings = self.settings
        rewards = Rewards(
            kind=REWARDS.index(settings.reward),
            unit=float(self.game.score_unit),
            contest=self.game.contest,
            win=float(settings.win),
            tie=float(settings.tie),
        )
        self.actor = Actor(self.net, float(settings.epsilon), rewards)
        self.opponents = new_pool(opponents, PastSelves(self.net, self.past_weights))

        variants = [self.game]
        if settings.all_tables:
            variants += self.game.relatives()
        self.engines = tuple(variant.engine for variant in variants)

        # The memory must hold a whole round of every environment, or an incomplete transition might be overwritten.
        longest_round = max(variant.max_decisions for variant in variants)
        capacity = max(settings.memory, longest_round)
        self.memory = new_memory(self.game, capacity)
        self.envs = new_environments(variants, min(settings.games, capacity // longest_round))

    def _compile(self) -> None:
        """Run each step on nothing."""
        self._act_and_store(0)
        with_td_targets(self.engines, self.memory, sample_rows(self.memory, 0, self.rng), self.target_rule)
        blank = into_minibatches(blank_examples(self.net, self.samples_per_block), self.settings.batch)
        weights, _ = self.gradient_steps(self.weights, self.moments, 0.0, blank)
        weights.block_until_ready()

    # The rest is what the workbench asks of every learner.

    @classmethod
    def against(cls, opponents: Opponents, game: Game, settings: Settings, seed: int) -> "DeepQ":
        filled = cast(DeepSettings, settings).for_game(game, opponents.usual)
        names = [name.strip() for name in filled.opponents.split("+")]
        policies = {name: opponents.policy(name, "dqn") for name in names if name != "self"}
        return cls(game, filled, seed, [policies.get(name) for name in names])

    @classmethod
    def objection(cls, game: Game) -> str | None:
        fits_one_hot = 0 < game.table_size <= MAX_ONE_HOT
        if not game.features and game.table_masks() is None and not fits_one_hot:
            return "it gives no features"
        return missing_extra("deep", "jax", "optax")

    @property
    def kind(self) -> str:  # type: ignore[override]
        return "network" if self.game.table_masks() is None else "table"

    def policy(self) -> Policy:
        q_table = self._q_table()
        if q_table is None:
            return self._averaged_network()
        return Lookup(q_table.argmax(axis=1))

    def state_values(self) -> Array | None:
        q_table = self._q_table()
        return None if q_table is None else q_table.max(axis=1)

    def remarks(self) -> dict[str, float]:
        return {"updates": self.updates}

    def reason_to_stop(self) -> str | None:
        limit = MOST_BLOCKS if self.game.compiled else MOST_INTERPRETED_BLOCKS
        if self.blocks >= limit:
            return f"it passed the default limit, with {self.updates:,} updates"
        return None

    def facts(self) -> dict[str, object]:
        return {"shape": self.shape._asdict(), "rewards": self.actor.rewards._asdict(), "family": self.game.family}

    def player_arrays(self) -> dict[str, Array]:
        arrays = {"weights": self.average_weights[: self.shape.size]}
        q_table = self._q_table()
        if q_table is not None:
            arrays["actions"] = q_table.argmax(axis=1)
            arrays["value"] = q_table
        return arrays

    def arrays(self) -> dict[str, Array]:
        arrays = self.player_arrays() | self._raw_bytes()
        arrays["online"] = np.asarray(self.weights)
        for number, moment in enumerate(self.moments):
            arrays[f"moment {number}"] = np.asarray(moment)
        arrays["blocks"] = np.array(self.blocks)
        arrays["state version"] = np.array(self.game.state_version)
        return arrays

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        for name, raw in self._raw_bytes().items():
            raw[:] = arrays[name]
        version = int(arrays["state version"].item()) if "state version" in arrays else 1
        for states in (self.envs.states, self.memory.states):
            self.game.upgrade_states(states, version)
        self.weights = arrays["online"]
        self.moments = [arrays[f"moment {number}"].reshape(old.shape) for number, old in enumerate(self.moments)]
        self.blocks = int(arrays["blocks"].item())
        self.n = n

    def _averaged_network(self) -> Network:
        return new_network(self.game, self.shape, self.average_weights[: self.shape.size])

    def _q_table(self) -> Array | None:
        """[table index, action] the averaged network's values, if the game can list its situations."""
        masks = self.game.table_masks()
        if masks is None:
            return None
        net = self._averaged_network()
        features = cast(LookupEncoder, net.encoder).features
        inputs = features[:, None].copy()  # [table index, part, feature]
        values = np.zeros((len(masks), len(self.game.actions)))
        net.run_all(inputs, values)
        is_legal = masks[:, None] >> np.arange(len(self.game.actions)) & 1
        return np.where(is_legal, values, -np.inf)

    def _raw_bytes(self) -> dict[str, Array]:
        """Views of the arrays that change in place, under their names in a checkpoint.

        `envs.decisions` is left out: only a guard reads it, and it may start again from 0.
        """
        arrays = {
            "rng": self.rng,
            "acting": self.net.weights,
            "frozen": self.target_weights,
            "average": self.average_weights,
            "pool": self.past_weights,
            "lane states": self.envs.states,
            "lane tables": self.envs.variants,
            "lane seats": self.envs.seats,
            "lane players": self.envs.players,
            "lane last": self.envs.last_row,
            "lane opener": self.envs.opener_row,
            "lane before": self.envs.last_progress,
            "counts": self.memory.counts,
            "states": self.memory.states,
            "decisions": self.memory.transitions,
        }
        return {name: array.reshape(-1).view(np.uint8) for name, array in arrays.items()}


def _network_shape(game: Game, settings: FilledSettings) -> Shape:
    afterstates = settings.net == "afterstate"
    features = encoding_for(game, afterstates).features
    if settings.hidden:
        hidden = [int(width) for width in settings.hidden.split("x")]
    else:
        hidden = [features, max(features // 2, 1)]

    if afterstates:  # the parts are summed before the last hidden layer, or after it if it is the only one
        return Shape(afterstates, (features, *hidden, 1), max(len(hidden) - 1, 1), settings.activation)
    return Shape(afterstates, (features, *hidden, len(game.actions)), 0, settings.activation)
