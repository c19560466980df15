"""Grading by decision: play rounds, and add up what each choice gave away.

In a contest, the player takes each seat in turn. Best play has the other, and gives nothing away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import bound, compiled, kernel
from oddsmith.core.executor import Chunk, chunks
from oddsmith.core.judge import Appraiser, Judge, Mistake, ranked_mistakes
from oddsmith.core.policies import seat
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import Moments
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sampling.budgets import any_user_player, chunk_size, default_rounds, executor_for
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.sampling.mistake_sums import MistakeSums
from oddsmith.workbench.sampling.simulation import policies_of, rotated

LOG_SIZE = 2_000_000  # mistakes. It is emptied between rounds once half full, and takes memory only as it fills
LOGGED = np.dtype([("situation", "i8"), ("action", "i4"), ("best", "i4"), ("cost", "f8")], align=True)


@compiled
class MistakeCounter(NamedTuple):
    appraiser: Appraiser
    values: Array  # [action] scratch
    log: Array  # [mistake] LOGGED; once it is full, mistakes are charged but not named
    logged: Array  # [1] how many it holds

    def charge(self, engine: Engine, state: State, action: int) -> float:
        """What the action gives up against the best one."""
        best = self.appraiser.appraise(engine, state, self.values)
        cost = self.values[best] - self.values[action]
        if action != best and self.logged[0] < len(self.log):
            entry = self.log[self.logged[0]]
            entry["situation"] = self.appraiser.situation(engine, state)
            entry["action"] = action
            entry["best"] = best
            entry["cost"] = cost
            self.logged[0] += 1
        return cost


def new_mistake_counter(game: Game, appraiser: Appraiser, log_size: int = 0) -> MistakeCounter:
    return MistakeCounter(appraiser, np.zeros(len(game.actions)), np.zeros(log_size, LOGGED), np.zeros(1, np.int64))


def _take_log(counter: MistakeCounter) -> MistakeSums:
    log = counter.log[: counter.logged[0]]
    counter.logged[0] = 0
    return MistakeSums.of(log["situation"], log["action"], log["best"], log["cost"], np.ones(len(log)))


def table_for_grading(judge: Judge, bot: Bot) -> list[Bot]:
    """One for each seat."""
    if judge.game.seats == 1:
        return [bot]
    return [bot, Bot.of("optimal", judge.best_policy())]


@kernel
def _grade_rounds(
    engine: Engine, state: State, policy: Policy, counter: MistakeCounter, luck: Stream, choices: Stream, losses: Array
) -> int:
    """Returns how many rounds it played, which is fewer than all if the log must be emptied."""
    for played in range(len(losses)):
        if counter.logged[0] > LOG_SIZE // 2:
            return played
        engine.start(state)
        decisions = 0
        while True:
            engine.advance(state, luck)
            if engine.mover(state) == NOBODY:
                break
            decisions += 1
            engine.check_length(state, decisions)
            action = policy.choose(engine, state, choices)
            losses[played] += counter.charge(engine, state, action)
            engine.apply(state, action)
    return len(losses)


def _grade_rounds_in_python(runner: Runner, counter: MistakeCounter, losses: Array) -> int:
    charge = bound(counter).charge
    for played in range(len(losses)):
        if counter.logged[0] > LOG_SIZE // 2:
            return played
        runner.begin()
        while not runner.over:
            action = runner.choice()
            losses[played] += charge(runner.game.engine, runner.round.state, action)
            runner.act(action)
    return len(losses)


@dataclass(frozen=True)
class _Grading:
    """Grades one chunk of rounds."""

    kit: Kit
    appraiser: Appraiser
    bots: Sequence[Bot]
    seed: int

    def __call__(self, chunk: Chunk) -> list[object]:
        seats = self.kit.game.seats
        losses = np.zeros(chunk.size)
        sums = MistakeSums()
        for turn in range(seats):
            own_losses = np.zeros(len(losses[turn::seats]))
            sums += self._grade(rotated(self.bots, turn), chunk.number * seats + turn, own_losses)
            losses[turn::seats] = own_losses
        return [Moments.of(losses), sums]

    def _grade(self, seated: Sequence[Bot], number: int, losses: Array) -> MistakeSums:
        game = self.kit.game
        counter = new_mistake_counter(game, self.appraiser, LOG_SIZE)
        if any_user_player(seated):
            play = partial(_grade_rounds_in_python, Runner(self.kit, seated, self.seed, number), counter)
        else:
            luck = stream(self.seed, number, 0)
            choices = stream(self.seed, number, 1)
            policy = seat(policies_of(seated))
            play = partial(_grade_rounds, game.engine, game.new_states()[0], policy, counter, luck, choices)
        sums = MistakeSums()
        played = 0
        while played < len(losses):
            played += play(losses[played:])
            sums += _take_log(counter)
        return sums


def sample_regret(kit: Kit, judge: Judge, bot: Bot, sampling: Sampling) -> tuple[Moments, list[Mistake]]:
    """What the player gives up in a round, and where."""
    sampling = sampling.suited_to([bot])
    kit = kit.with_game(judge.game)
    game = kit.game
    n = sampling.n or default_rounds(game, [bot], judge)
    work = _Grading(kit, judge.appraiser(), table_for_grading(judge, bot), sampling.seed)
    executor = executor_for(game, [bot], sampling.executor)
    parts = chunks(n, chunk_size(game, [bot]))
    totals = sampling.journal.add_up(f"Grading {bot.name}", executor, work, parts, n, [Moments(), MistakeSums()])
    losses, sums = cast(tuple[Moments, MistakeSums], totals)

    mistakes = []
    for situation, action, best, cost, times in sums.listed():
        hand, up = judge.situation(situation)
        mistakes.append(Mistake(hand, up, game.actions[action], game.actions[best], cost / n, times / n))
    return losses, ranked_mistakes(mistakes)
