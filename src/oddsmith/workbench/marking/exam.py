"""The rounds that every submission plays, and what is noted of them.

Luck starts afresh at each deal, so all meet the same cards whatever they chose before. A round is not scored by the
money won, which is mostly luck, but by what the judge says that its bet and its choices were worth.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import bound
from oddsmith.core.judge import Appraiser, Judge, Mistake, ranked_mistakes
from oddsmith.core.player import Limits
from oddsmith.core.policies import Uniform
from oddsmith.core.rng import bits, stream
from oddsmith.core.stats import ShoeSums, allowing_for_rare_events
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sampling.decisions import table_for_grading
from oddsmith.workbench.sampling.simulation import rotated
from oddsmith.workbench.scoring import COSTLY_MISTAKE
from oddsmith.workbench.studies.deals import Winnings


class Slip(NamedTuple):
    situation: int
    action: int
    best: int


# A wrong bet is filed as a slip too, under a situation that no game has.
BETTING = -1
TOO_LITTLE = Slip(BETTING, 0, 1)
TOO_MUCH = Slip(BETTING, 1, 0)
_BET_WORDS = {TOO_LITTLE: ("too little", "the most"), TOO_MUCH: ("a stake", "nothing")}


class PlayedRound(NamedTuple):
    is_new_deal: bool
    worth: float
    regret: float
    slips: list[tuple[Slip, float]]  # each with its cost


@dataclass(frozen=True)
class Exam:
    kit: Kit  # as it is dealt here
    judge: Judge | None
    n: int
    seed: int
    limits: Limits | None  # with them a shoe is dealt to the cut, and each round has a judge of its own

    def rounds(self, bot: Bot) -> Iterator[PlayedRound]:
        game = self.kit.game
        turns = game.seats if game.contest else 1
        bets_vary = self.limits is not None and self.limits.high > self.limits.low
        limits = self.limits if bets_vary else None
        runners = [Runner(self.kit, rotated(self._table(bot), turn), self.seed, limits=limits) for turn in range(turns)]
        dealing = bound(self.kit.scorekeeper(bot, Uniform()) or Winnings(0))
        appraiser = bound(self.judge.appraiser()) if self.judge else None
        deals = stream(self.seed, 0, 0)

        for number in range(self.n):
            seat = number % turns
            runner = runners[seat]
            is_new_deal = dealing.is_new_deal(game.engine, runner.states[0])
            if is_new_deal:
                runner.luck[0] = bits(deals)
                runner.choices[0] = bits(deals)
            judge = self.judge
            if self.limits is not None:
                judge = self.kit.judge_of_next_round(runner.states[0])
                appraiser = bound(judge.appraiser()) if judge else None
            slips = _play(runner, seat, appraiser)
            yield _scored(runner, seat, judge, slips, bool(is_new_deal))

    def _table(self, bot: Bot) -> list[Bot]:
        if self.judge is not None:
            return table_for_grading(self.judge, bot)
        return [bot] + [Bot.of("random", Uniform())] * (self.kit.game.seats - 1)


def _play(runner: Runner, seat: int, appraiser: Appraiser | None) -> list[tuple[Slip, float]]:
    """Returns the seat's slips, and what each costs for a bet of one."""
    engine = runner.game.engine
    values = np.zeros(len(runner.game.actions))
    slips = []
    runner.begin()
    while not runner.over:
        action = runner.choice()
        if appraiser is not None and runner.round.mover == seat:
            state = runner.round.state
            best = appraiser.appraise(engine, state, values)
            if action != best:
                slip = Slip(int(appraiser.situation(engine, state)), action, int(best))
                slips.append((slip, float(values[best] - values[action])))
        runner.act(action)
    return slips


def _scored(
    runner: Runner, seat: int, judge: Judge | None, slips: list[tuple[Slip, float]], is_new_deal: bool
) -> PlayedRound:
    if judge is None:
        return PlayedRound(is_new_deal, runner.winnings()[seat], 0.0, [])
    bet = runner.bets[seat]
    best_bet = 1.0
    if runner.limits is not None:  # the most when the cards favour the player, and else nothing
        best_bet = runner.limits.high if judge.par > 0 else 0.0
    slips = [(slip, bet * cost) for slip, cost in slips if bet]
    given_away = sum(cost for _, cost in slips)
    if bet != best_bet:
        slips.append((TOO_LITTLE if bet < best_bet else TOO_MUCH, (best_bet - bet) * judge.par))
    regret = sum(cost for _, cost in slips)
    return PlayedRound(is_new_deal, bet * judge.par - given_away, regret, slips)


@dataclass
class ScoreSheet:
    """The rounds of one deal go together, so each deal is one sample."""

    n: int = 0
    rounds: list[int] = field(default_factory=list)  # [deal]
    worths: list[float] = field(default_factory=list)
    regrets: list[float] = field(default_factory=list)
    costs: dict[Slip, float] = field(default_factory=dict)
    times: Counter[Slip] = field(default_factory=Counter)

    def add(self, played: PlayedRound) -> None:
        if played.is_new_deal or not self.rounds:
            self.rounds.append(0)
            self.worths.append(0.0)
            self.regrets.append(0.0)
        self.n += 1
        self.rounds[-1] += 1
        self.worths[-1] += played.worth
        self.regrets[-1] += played.regret
        for slip, cost in played.slips:
            self.costs[slip] = self.costs.get(slip, 0.0) + cost
            self.times[slip] += 1

    def a_round(self, by_deal: list[float]) -> tuple[float, float]:
        """The mean, and its interval."""
        ci95 = ShoeSums.of(by_deal, self.rounds).ci95
        return sum(by_deal) / self.n, allowing_for_rare_events(ci95, self.n, COSTLY_MISTAKE)

    def play_regret(self) -> float:
        return sum(cost for slip, cost in self.costs.items() if slip.situation != BETTING) / self.n

    def mistakes(self, judge: Judge) -> list[Mistake]:
        names = judge.game.actions
        mistakes = []
        for slip, cost in self.costs.items():
            if slip.situation == BETTING:
                hand, up = "the bet", ""
                action, best = _BET_WORDS[slip]
            else:
                hand, up = judge.situation(slip.situation)
                action, best = names[slip.action], names[slip.best]
            mistakes.append(Mistake(hand, up, action, best, cost / self.n, self.times[slip] / self.n))
        return ranked_mistakes(mistakes)
