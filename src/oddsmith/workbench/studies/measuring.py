"""Measuring one cell."""

import math
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.lazy import imported
from oddsmith.core.storage.fingerprint import Fingerprint, recording
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Measure, Measurement
from oddsmith.workbench.learning.trials import trained_bot
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.names import is_method
from oddsmith.workbench.players.users import for_one_run, seeded
from oddsmith.workbench.results.studies import BATCHES, Outcome
from oddsmith.workbench.sampling.budgets import default_rounds
from oddsmith.workbench.sampling.decisions import table_for_grading
from oddsmith.workbench.scoring import exact_grade_of
from oddsmith.workbench.specs import Budget, MethodSpec, PlayerSpec
from oddsmith.workbench.studies.cells import Cell, check_player
from oddsmith.workbench.studies.deals import Deals


@dataclass(frozen=True)
class ReadyCell:
    """A cell with its files read, so that it can run anywhere."""

    cell: Cell
    measurement: Measurement
    fingerprint: Fingerprint = field(default_factory=Fingerprint)


class LatestKit:
    """The cells of one game follow one another. With one kit between them, a user's game is solved only once."""

    def __init__(self) -> None:
        self.kits: dict[str, Kit] = {}

    def for_cell(self, cell: Cell) -> Kit:
        kit = cell.load_kit()  # always, so that each cell's fingerprint has the game's files
        if kit.game.built_in:
            return kit
        self.kits = {cell.game: self.kits.get(cell.game, kit)}
        return self.kits[cell.game]


def make_ready(cell: Cell, checkpoint: Path | None, latest: LatestKit) -> ReadyCell:
    try:
        with recording() as fingerprint:
            measurement = _measurement_of(cell, latest.for_cell(cell), checkpoint)
    except Exception as error:  # the other cells must go on
        return ReadyCell(cell, partial(_failed, _worded(error)))
    return ReadyCell(cell, measurement, fingerprint)


def measure(ready: ReadyCell) -> tuple[Outcome, Fingerprint]:
    """With all that the outcome depends on."""
    started = time.perf_counter()
    try:
        with progress.quietly(), recording(ready.fingerprint):
            outcome = ready.measurement(ready.cell.n, ready.cell.seed)
    except Exception as error:
        outcome = Outcome(error=_worded(error))
    outcome.seconds = time.perf_counter() - started
    return outcome, ready.fingerprint


def _measurement_of(cell: Cell, kit: Kit, checkpoint: Path | None) -> Measurement:
    player = cell.player_spec(cell.name, kit)
    if cell.measure in kit.measures:
        own: Measure = imported(kit.measures[cell.measure])
        return own.prepare(kit.game, player)
    if cell.measure == "solve":
        check_player(player, kit)
        return partial(_solved, kit)

    graded = cell.measure == "grade"
    subject: Bot | _ToTrain
    if is_method(player, kit):
        check_player(player, kit)
        subject = _ToTrain(player.as_method(), Budget(n=cell.train), checkpoint)
    else:
        subject = _loaded(player, kit.as_graded() if graded else kit)
    others = _loaded(cell.player_spec(cell.against, kit), kit) if cell.against else None
    return _PlayerMeasurement(kit, graded, subject, others)


def _loaded(player: PlayerSpec, kit: Kit) -> Bot:
    """A user's player may read files as it is made, and a cluster must be sent those."""
    bot = load_player(player, kit)
    if bot.is_users:
        bot.make()
    return bot


@dataclass(frozen=True)
class _ToTrain:
    method: MethodSpec
    budget: Budget
    checkpoint: Path | None


@dataclass(frozen=True)
class _PlayerMeasurement:
    """A player's regret if it is `graded`, and else what it wins."""

    kit: Kit
    graded: bool
    subject: Bot | _ToTrain
    others: Bot | None

    def __call__(self, n: int | None, seed: int) -> Outcome:
        kit = self.kit
        bot = self.subject
        if isinstance(bot, _ToTrain):
            bot = trained_bot(kit, bot.method, bot.budget, seed, bot.checkpoint)
        if self.graded:
            return _regret(kit, bot, n, seed)
        if bot.spots > 1:
            raise InputError('simulate gives a player one seat here. Use measure = "count" for several spots.')
        others = [self.others or bot] * (kit.game.seats - 1)
        bots = for_one_run([bot, *others], seed)
        outcome = _sampled("win_rate" if kit.game.contest else "ev", Deals(kit, bots, seed), n)
        outcome.regret = _exact_regret(kit, seeded(bots[0], seed))
        return outcome


def _regret(kit: Kit, bot: Bot, n: int | None, seed: int) -> Outcome:
    """A player that learns plays its rounds, and is then graded exactly if it has become fixed."""
    judge = kit.require_judge("grade")
    (bot,) = for_one_run([bot], seed)
    exact = exact_grade_of(seeded(bot, seed), judge)
    if exact is None:
        sampled = _sampled("regret", Deals(kit.with_game(judge.game), table_for_grading(judge, bot), seed, judge), n)
        exact = exact_grade_of(bot, judge) if bot.learns else None
        if exact is None:
            return sampled
    regret = judge.par - exact.ev
    return Outcome("regret", [regret], regret=regret)


def _exact_regret(kit: Kit, bot: Bot) -> float | None:
    """Only where the game is played as it is graded."""
    if kit.takes_bets or kit.judge is None:
        return None
    exact = exact_grade_of(bot, kit.judge)
    return None if exact is None else kit.judge.par - exact.ev


def _sampled(metric: str, deals: Deals, n: int | None) -> Outcome:
    game = deals.kit.game
    n = n or default_rounds(game, deals.bots, deals.judge)
    size = math.ceil(n / (BATCHES * game.seats)) * game.seats
    return Outcome(metric, [deals.mean(batch, size) for batch in range(BATCHES)], size * BATCHES)


def _solved(kit: Kit, n: int | None, seed: int) -> Outcome:
    return Outcome("ev", [kit.require_judge("solve").optimum])


def _failed(error: str, n: int | None, seed: int) -> Outcome:
    return Outcome(error=error)


def _worded(error: Exception) -> str:
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return text[:400]
