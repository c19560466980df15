"""Deep Q-learning (Mnih et al., 2015), with double Q-learning and masks for illegal actions.

Work goes in blocks: play, draw some batches with their targets, and descend on them. JAX descends on
one block while the kernels make the next, so play and targets use weights that are one block old.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.extras import missing_extra
from oddsmith.core.learner import Learner
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import MAX_ONE_HOT, Array, Game, Policy
from oddsmith.core.rng import stream
from oddsmith.methods.dqn.experience import DECISION, NONE, Lanes, Memory, Opponents, PastSelves, collect, draw_batch
from oddsmith.methods.dqn.network import EFFORT, Network, Shape, new_network
from oddsmith.methods.dqn.senses import sense_for
from oddsmith.methods.dqn.settings import DeepSettings
from oddsmith.methods.rewards import REWARDS, Rewards

BLOCK_SAMPLES = 8192
SELVES, SELF_EVERY = 8, 250  # past selves kept, and blocks between them
WINDOW = 0.05  # the share of all blocks so far that the running average spans
LARGEST = 1e6  # a target beyond it means divergence
MOST_BLOCKS = 10_000  # with no budget


class DeepQ(Learner):
    """`rivals` are the opponents' policies, with None for past selves."""

    settings_class = DeepSettings
    effort = EFFORT

    def __init__(self, game: Game, settings: Any, seed: int, rivals: Sequence[Policy | None]) -> None:
        from oddsmith.methods.dqn import gradients  # JAX is slow to import

        self.game, self.settings, self.rng, self.blocks = game, settings, stream(seed), 0
        afterstates = settings.net == "afterstate"
        parts, features = sense_for(game, afterstates)[1]
        hidden = list(map(int, settings.hidden.split("x"))) if settings.hidden else [features, max(features // 2, 1)]
        widths = (features, *hidden, 1 if afterstates else len(game.actions))
        self.shape = Shape(afterstates, widths, max(len(hidden) - 1, 1) * afterstates, settings.activation)

        self.weights: Any = gradients.first_weights(self.shape, settings.initialiser, seed % 2**32)
        self.moments = gradients.first_moments(settings.optimiser, self.weights)
        self.descend = gradients.descent(self.shape, settings.optimiser)
        self.net = new_network(game, self.shape, self.weights)
        self.frozen, self.average = self.net.weights.copy(), self.net.weights.copy()
        self.pool = np.tile(self.net.weights, (SELVES, 1))
        self.rewards = Rewards(
            REWARDS.index(settings.reward),
            float(game.score_unit),
            game.contest,
            float(settings.win),
            float(settings.tie),
        )
        self._seat_opponents(rivals)
        self._lay_tables([game, *game.relatives() * settings.all_tables])

        self.batches = max(BLOCK_SAMPLES // settings.batch, 1)  # in a block
        self.samples = (self.batches * settings.batch, parts, features)
        self.steps = max(round(self.samples[0] / settings.reuse / len(self.lanes.states)), 1)
        self.step = max(int(10_000 / game.effort**1.3), 1)
        self.quick_budget = self.step * (40 if game.compiled else 5)
        self.first_review = min(self.step, 1000)

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if not game.features and game.table_masks() is None and not 0 < game.table_size <= MAX_ONE_HOT:
            return "it gives no features"
        return missing_extra("deep", "jax", "optax")

    @property
    def kind(self) -> str:  # type: ignore[override]
        return "network" if self.game.table_masks() is None else "table"

    def learn(self, amount: int) -> None:
        if not amount:
            self._play(0)
            self.descend(self.weights, self.moments, 0.0, self._draw(0))[0].block_until_ready()
        self.n += amount
        while self.memory.counts[1] < self.n:
            self._block()

    def _block(self) -> None:
        settings, updates = self.settings, self.blocks * self.batches
        self._play(self.steps)
        if not self.blocks and (self.memory.decisions["waiting"][: self.memory.counts[0]] > 0).mean() > 0.5:
            return  # too few are complete yet
        batches = self._draw(self.samples[0])

        self.net.weights[: self.shape.size] = self.weights  # waits for the last descent
        if not (np.isfinite(self.net.weights).all() and np.abs(batches[2]).max() < LARGEST):
            raise InputError(
                f"dqn diverged after {updates:,} updates. Lower rate from {settings.rate:g}, or the rewards."
            )
        if updates % settings.target_every < self.batches:
            self.frozen[:] = self.net.weights
        if self.blocks % SELF_EVERY == 0:
            self.pool[self.blocks // SELF_EVERY % SELVES] = self.net.weights
        self.average += (self.net.weights - self.average) / (1 + WINDOW * self.blocks * settings.averaging)

        rate = settings.rate / (1 + updates / (settings.rate_halving or np.inf))
        self.weights, self.moments = self.descend(self.weights, self.moments, float(rate), batches)
        self.blocks += 1

    def _play(self, steps: int) -> None:
        players = self.net, self.opponents, self.draws
        collect(
            self.engines, self.lanes, self.memory, *players, self.rewards, float(self.settings.epsilon), steps, self.rng
        )

    def _draw(self, count: int) -> tuple[Array, ...]:
        """Inputs, outputs and targets, by batch and sample."""
        inputs, outputs, targets = (
            np.zeros(self.samples, "f4"),
            np.zeros(self.samples[0], "i4"),
            np.zeros(self.samples[0], "f4"),
        )
        how = self.frozen, float(self.settings.discount), self.settings.double
        draw_batch(self.engines, self.memory, self.net, *how, self.rng, inputs, outputs, targets[:count])
        return tuple(array.reshape(self.batches, -1, *array.shape[1:]) for array in (inputs, outputs, targets))

    def _seat_opponents(self, rivals: Sequence[Policy | None]) -> None:
        fixed = list({id(rival): rival for rival in rivals if rival is not None}.values())
        self.opponents: Any = PastSelves(self.net, self.pool)
        for policy in reversed(fixed):
            self.opponents = Opponents(policy, self.opponents)
        numbers = {id(policy): number for number, policy in enumerate(fixed)}
        self.draws = np.array([numbers.get(id(rival), len(fixed) + past) for rival in rivals for past in range(SELVES)])

    def _lay_tables(self, games: list[Game]) -> None:
        size, longest = self.settings.memory, max(game.max_decisions for game in games)
        count = min(self.settings.games, max(size // longest, 1))  # no row may be overwritten while it waits
        tables = np.array([lane // 3 % len(games) * (lane % 3 == 1) for lane in range(count)])
        seats = max(game.seats for game in games)
        rows = np.full((count, seats + self.game.max_branches), NONE - 1)
        self.engines = tuple(game.engine for game in games)
        self.lanes = Lanes(
            states=self.game.new_states(count),
            tables=tables,
            seats=np.array([games[table].seats for table in tables]),
            players=np.zeros((count, seats), np.int64),
            last=rows,
            opener=rows.copy(),
            before=np.zeros((*rows.shape, 2)),
            lengths=np.zeros(count, np.int64),
        )
        size = max(size, longest)
        self.memory = Memory(np.zeros(2, np.int64), self.game.new_states(size), np.zeros(size, DECISION))

    def _player(self) -> Network:
        return new_network(self.game, self.shape, self.average[: self.shape.size])

    def _table(self) -> Array | None:
        """[table index, action] values, where the game can list its situations."""
        if (masks := self.game.table_masks()) is None:
            return None
        net, values = self._player(), np.zeros((len(masks), len(self.game.actions)))
        net.run_all(net.senses.vectors[:, None].copy(), values)
        return np.where(masks[:, None] >> np.arange(values.shape[1]) & 1, values, -np.inf)

    def policy(self) -> Policy:
        table = self._table()
        return self._player() if table is None else Lookup(table.argmax(axis=1))

    def state_values(self) -> Array | None:
        table = self._table()
        return None if table is None else table.max(axis=1)

    def remarks(self) -> dict[str, float]:
        return {"updates": self.blocks * self.batches}

    def reason_to_stop(self) -> str | None:
        enough = self.blocks >= MOST_BLOCKS * (1 if self.game.compiled else 0.01)
        return f"it passed the default limit, with {self.blocks * self.batches:,} updates" if enough else None

    def facts(self) -> dict[str, Any]:
        return {"shape": self.shape._asdict(), "rewards": self.rewards._asdict(), "family": self.game.family}

    def player_arrays(self) -> dict[str, Array]:
        table = self._table()
        tabled = {} if table is None else {"actions": table.argmax(axis=1), "value": table}
        return {"weights": self.average[: self.shape.size], **tabled}

    def arrays(self) -> dict[str, Array]:
        descent = {"online": self.weights, **{f"moment {at}": moment for at, moment in enumerate(self.moments)}}
        kept = {name: array.reshape(-1).view(np.uint8) for name, array in self._kept().items()}
        return (
            self.player_arrays()
            | kept
            | {k: np.asarray(v) for k, v in descent.items()}
            | {"blocks": np.array(self.blocks)}
        )

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        for name, array in self._kept().items():
            array.reshape(-1).view(np.uint8)[:] = arrays[name]
        self.moments = [arrays[f"moment {at}"].reshape(np.shape(moment)) for at, moment in enumerate(self.moments)]
        self.weights, self.blocks, self.n = arrays["online"], int(arrays["blocks"].item()), n

    def _kept(self) -> dict[str, Array]:
        """The arrays that are changed in place."""
        weights = {"acting": self.net.weights, "frozen": self.frozen, "average": self.average, "pool": self.pool}
        lanes = {f"lane {name}": array for name, array in self.lanes._asdict().items()}
        del lanes["lane lengths"]  # only a guard reads it, and it may start again from 0
        return {"rng": self.rng, **weights, **lanes, **self.memory._asdict()}
