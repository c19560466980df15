"""The method `self-play`: temporal-difference learning of win chances, in a league. Over and over:

1. Play a *block* of games with the network's present weights (`line_ups`, `games`).
2. Give each position a target for every seat's chance, from the chances later in its game.
3. Shuffle the positions, and take gradient steps toward the targets (`gradients`).

A network that met only itself could learn habits that only it fails to punish. So training goes in *seasons*. As each
ends, a copy of the network joins a pool. A *rival* then starts from that copy and trains only to beat a table of it,
and joins the pool too. Some seats of later games are played from the pool.

Other games seat greedy and random players, and the network is told so. `strong` never uses what it learns there, since
it expects good play. `master` does, once it has inferred who is who.
"""

from typing import TYPE_CHECKING, cast

import numpy as np
from pydantic import Field

from oddsmith.core.errors import InputError
from oddsmith.core.extras import missing_extra
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.rng import stream
from oddsmith.core.settings import Count, Settings
from oddsmith.core.storage.records import Json
from oddsmith.core.trainer import Trainer
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.strong.games import LineUps, Players, examples_from, new_record, play_games
from oddsmith.lasvegas.strong.line_ups import learners_line_ups, rivals_line_ups
from oddsmith.lasvegas.strong.network import padded
from oddsmith.lasvegas.strong.player import EFFORT, KIND, new_strong
from oddsmith.methods.dqn.settings import Widths

if TYPE_CHECKING:
    from oddsmith.lasvegas.strong.students import Student

BLOCK_GAMES = 128
BLOCK_SAMPLES = 12_288  # positions learned from, which is about as many as a block has
RIVALS_SHARE = 0.08  # of a season's games
SEASONS_KEPT = 4  # the pool holds a past self and a rival from each
MOST_GAMES = 500_000  # with no budget


class SelfPlaySettings(Settings):
    hidden: Widths = Field("96x64", description="the widths of the layers that read a casino")
    rate: float = Field(0.003, gt=0, le=1, description="the first learning rate")
    rate_halving: Count = Field(30_000, ge=1, description="games after which the rate has halved")
    batch: Count = Field(512, ge=16, le=BLOCK_SAMPLES, description="positions in an update")
    trace: float = Field(0.7, ge=0, le=1, description="λ: 0 learns from the next position, and 1 from the result")
    epsilon: float = Field(0.06, ge=0, le=1, description="the chance of trying a random face")
    season: Count = Field(100_000, description="games between a past self and the next; 0 trains with no league")
    all_tables: bool = Field(True, description="play half of the games with any number of seats, and neutral dice")

    space = (("rate", "0.0005..0.02"), ("trace", "0.0..0.9"), ("epsilon", "0.01..0.2"))


class SelfPlay(Trainer):
    settings_class = SelfPlaySettings
    kind = KIND
    effort = EFFORT
    chunk_size = BLOCK_GAMES
    quick_budget = 15_000

    def __init__(self, game: Game, settings: SelfPlaySettings, seed: int) -> None:
        from oddsmith.lasvegas.strong.students import Student  # JAX is slow to import

        self.settings = settings
        self.seed = seed
        self.hidden = tuple(int(width) for width in settings.hidden.split("x"))
        variants = [game, *game.relatives()] if settings.all_tables else [game]
        self.engines = tuple(cast(LasVegas, variant).engine for variant in variants)
        self.record = new_record(BLOCK_GAMES * max(variant.max_decisions for variant in variants))

        self.learner = Student(self.hidden, seed)
        self.rival = Student(self.hidden, seed)
        self.strong = new_strong(self.hidden, self.learner.average)
        self.pool = np.tile(self.strong.weights, (2 * SEASONS_KEPT, 1))  # [player, weight]
        self.blocks = 0  # done so far

        self.season_blocks = max(settings.season // BLOCK_GAMES, 2) if settings.season else 0
        self.rivals_blocks = max(round(RIVALS_SHARE * self.season_blocks), 1)

    def learn(self, amount: int) -> None:
        self.n += amount
        while self.blocks * BLOCK_GAMES < self.n:
            self._train_a_block()
            self.blocks += 1

    def _train_a_block(self) -> None:
        random = np.random.default_rng([self.seed, self.blocks])
        seats = [engine.seats for engine in self.engines]
        seasons_done, block = divmod(self.blocks, self.season_blocks) if self.season_blocks else (0, self.blocks)

        if seasons_done == 0 or block >= self.rivals_blocks:
            pool = list(range(2 * min(seasons_done, SEASONS_KEPT)))
            self._teach(self.learner, learners_line_ups(BLOCK_GAMES, seats, pool, random), random)
            return

        past_self = 2 * ((seasons_done - 1) % SEASONS_KEPT)  # its place in the pool, and the rival's is the next
        if block == 0:
            self.pool[past_self] = padded(self.learner.average)
            self.rival.start_from(self.learner.average)
        self._teach(self.rival, rivals_line_ups(BLOCK_GAMES, seats, past_self, random), random)
        self.pool[past_self + 1] = padded(self.rival.average)

    def _teach(self, student: "Student", line_ups: LineUps, random: np.random.Generator) -> None:
        settings = self.settings
        players = Players(self.strong, padded(student.acting), self.pool, Greedy(), settings.epsilon, settings.trace)
        positions = play_games(self.engines, line_ups, players, self.record, stream(self.seed, self.blocks))

        samples = BLOCK_SAMPLES // settings.batch * settings.batch
        rows = np.resize(random.permutation(positions), samples)
        examples = examples_from(self.engines, line_ups, self.record, rows)

        rate = settings.rate / (1 + self.blocks * BLOCK_GAMES / settings.rate_halving)
        student.take_steps(examples, settings.batch, rate)
        if not np.isfinite(student.acting).all():
            games = self.blocks * BLOCK_GAMES
            raise InputError(f"self-play diverged after {games:,} games. Lower rate from {settings.rate:g}.")

    # The rest is what the workbench asks of every learner.

    @classmethod
    def objection(cls, game: Game) -> str | None:
        if not isinstance(game, LasVegas):
            return "its network is made for Las Vegas"
        return missing_extra("deep", "jax", "optax")

    def policy(self) -> Policy:
        return new_strong(self.hidden, self.learner.average)

    def reason_to_stop(self) -> str | None:
        return f"it passed the default limit of {MOST_GAMES:,} games" if self.n >= MOST_GAMES else None

    def facts(self) -> Json:
        return {"hidden": self.hidden}

    def player_arrays(self) -> dict[str, Array]:
        return {"weights": self.learner.average}

    def arrays(self) -> dict[str, Array]:
        arrays = self.player_arrays() | {"pool": self.pool, "blocks": np.array(self.blocks)}
        return arrays | self.learner.arrays("learner") | self.rival.arrays("rival")

    def restore(self, arrays: dict[str, Array], n: int) -> None:
        self.learner.restore(arrays, "learner")
        self.rival.restore(arrays, "rival")
        self.pool[:] = arrays["pool"]
        self.blocks = int(arrays["blocks"].item())
        self.n = n
