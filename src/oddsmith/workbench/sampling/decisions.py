"""Grading by decision: play rounds, and add up what each choice gave away."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.executor import Chunk, chunks
from oddsmith.core.judge import Appraiser, Judge, Mistake, ranked_mistakes
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import Moments
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sampling.budgets import chunk_size, default_rounds, executor_for
from oddsmith.workbench.sampling.journals import Sampling

COST, TIMES = range(2)


@compiled
class MistakeCounter(NamedTuple):
    appraiser: Appraiser
    values: Array  # [action] scratch
    sums: Array  # [situation, action taken, best action, COST or TIMES]

    def charge(self, engine: Engine, state: State, action: int) -> float:
        """What the action gives up against the best one."""
        best = self.appraiser.appraise(engine, state, self.values)
        cost = self.values[best] - self.values[action]
        if action != best:
            entry = self.sums[self.appraiser.situation(engine, state), action, best]
            entry[COST] += cost
            entry[TIMES] += 1
        return cost


def new_mistake_counter(game: Game, appraiser: Appraiser, situations: int) -> MistakeCounter:
    actions = len(game.actions)
    return MistakeCounter(appraiser, np.zeros(actions), np.zeros((situations, actions, actions, 2)))


@kernel
def _grade_rounds(
    engine: Engine, state: State, policy: Policy, counter: MistakeCounter, luck: Stream, choices: Stream, losses: Array
) -> None:
    for played in range(len(losses)):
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


@dataclass(frozen=True)
class _Grading:
    """Grades one chunk of rounds."""

    kit: Kit
    appraiser: Appraiser
    situations: int
    bot: Bot
    seed: int

    def __call__(self, chunk: Chunk) -> list[object]:
        game = self.kit.game
        counter = new_mistake_counter(game, self.appraiser, self.situations)
        losses = np.zeros(chunk.size)
        if self.bot.is_users:
            self._grade_in_python(chunk, counter, losses)
        else:
            luck = stream(self.seed, chunk.number, 0)
            choices = stream(self.seed, chunk.number, 1)
            _grade_rounds(game.engine, game.new_states()[0], self.bot.policy(), counter, luck, choices, losses)
        return [Moments.of(losses), counter.sums]

    def _grade_in_python(self, chunk: Chunk, counter: MistakeCounter, losses: Array) -> None:
        runner = Runner(self.kit, [self.bot], self.seed, chunk.number)
        for played in range(chunk.size):
            runner.begin()
            while not runner.over:
                action = runner.choice()
                losses[played] += counter.charge(runner.game.engine, runner.round.state, action)
                runner.act(action)


def sample_regret(kit: Kit, judge: Judge, bot: Bot, sampling: Sampling) -> tuple[Moments, list[Mistake]]:
    """What the player gives up in a round, and where."""
    kit = kit.with_game(judge.game)
    game = kit.game
    situations = judge.situations()
    n = sampling.n or default_rounds(game, [bot], judge)
    work = _Grading(kit, judge.appraiser(), len(situations), bot, sampling.seed)
    executor = executor_for(game, [bot], sampling.executor)
    parts = chunks(n, chunk_size(game, [bot]))
    zeros = [Moments(), np.zeros(1)]
    totals = sampling.journal.add_up(f"Grading {bot.name}", executor, work, parts, n, zeros)
    losses, sums = cast(tuple[Moments, Array], totals)

    mistakes = []
    for situation, action, best in np.argwhere(sums[..., TIMES]).tolist():
        hand, up = situations[situation]
        cost, frequency = sums[situation, action, best] / n
        mistakes.append(Mistake(hand, up, game.actions[action], game.actions[best], cost, frequency))
    return losses, ranked_mistakes(mistakes)
