"""A bot's score: its grade where the game has a judge, and what it wins against `random`.

The bot must have been made for `kit.as_graded()`.
"""

import math
from dataclasses import replace

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.executor import Executor
from oddsmith.core.judge import ExactGrade, Judge, NotExact, Payoffs
from oddsmith.core.stats import Tally, allowing_for_rare_events
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.players.users import for_one_run, seeded
from oddsmith.workbench.results.scores import Grade, Score, SeatResult
from oddsmith.workbench.sampling.budgets import FEWEST_BY_DEFAULT, default_rounds
from oddsmith.workbench.sampling.decisions import sample_regret
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.sampling.simulation import simulate_bots

COSTLY_MISTAKE = 1.0  # in bets: what the interval allows a mistake to cost that the sample did not meet
TOO_FEW_MISTAKES = "Too few mistakes were met to tell their cost, so the interval allows for rare ones. Raise -n."
STILL_LEARNING = "This is its regret while it learned. An exact grade needs self.fixed = True within its -n rounds."


def score(kit: Kit, bot: Bot, seed: int, executor: Executor, share: float = 1, n: int | None = None) -> Score:
    """Whatever must be sampled gets `n` rounds, or else that `share` of the usual number."""
    judge = kit.judge
    n = n or max(int(default_rounds(kit.game, [bot], judge) * share), FEWEST_BY_DEFAULT)
    sampling = Sampling(n, seed, executor)
    (bot,) = for_one_run([bot], seed)
    if judge is None:
        return Score(None, _play_random(kit, bot, sampling))

    grade, exact = _graded(kit, judge, bot, sampling)
    if exact is not None and exact.against_random is not None:
        return Score(grade, _exact_result(kit, bot, exact.against_random()))
    if judge.game.seats > 1:  # the grade is then against best play
        return Score(grade, _play_random(kit, bot, sampling))
    return Score(grade, None)


def grade_bot(kit: Kit, bot: Bot, sampling: Sampling | None = None, by_decision: bool = False) -> Grade:
    """Exactly if the judge can, and else by decision."""
    sampling = sampling or Sampling()
    (bot,) = for_one_run([bot], sampling.seed)
    if by_decision:
        return _grade_by_decision(kit, bot, sampling)
    grade, _ = _graded(kit, kit.require_judge("grade"), bot, sampling)
    return grade


def _graded(kit: Kit, judge: Judge, bot: Bot, sampling: Sampling) -> tuple[Grade, ExactGrade | None]:
    """A player that learns plays its rounds, and is then graded exactly if it has become fixed."""
    if exact := exact_grade_of(seeded(bot, sampling.seed), judge):
        return _exact_grade(kit, judge, bot, exact), exact
    sampled = _grade_by_decision(kit, bot, sampling)
    if not bot.learns:
        return sampled, None
    if exact := exact_grade_of(bot, judge):
        return replace(_exact_grade(kit, judge, bot, exact), n=sampled.n, seed=sampled.seed), exact
    return replace(sampled, notes=[*sampled.notes, STILL_LEARNING]), None


def exact_grade_of(bot: Bot, judge: Judge) -> ExactGrade | None:
    """Even a judge that can value no player knows what its own best play is worth."""
    try:
        exact = judge.exact_grade(bot)
    except NotExact as reason:
        progress.note(str(reason))
        return None
    if exact is None and bot.is_best:
        return ExactGrade(judge.par)
    return exact


def _grade_by_decision(kit: Kit, bot: Bot, sampling: Sampling) -> Grade:
    judge = kit.require_judge("grade")
    losses, mistakes = sample_regret(kit, judge, bot, sampling)
    ci95 = allowing_for_rare_events(losses.ci95, losses.n, COSTLY_MISTAKE)
    notes = bot.notes
    if ci95 > 2 * losses.ci95:
        notes = [*notes, TOO_FEW_MISTAKES]
    return Grade(
        **kit.about(),
        player=bot.name,
        ev=judge.par - losses.mean,
        regret=losses.mean,
        exact=False,
        ci95=ci95,
        n=losses.n,
        seed=sampling.seed,
        notes=notes,
        _find_mistakes=lambda: mistakes,
    )


def _exact_grade(kit: Kit, judge: Judge, bot: Bot, exact: ExactGrade) -> Grade:
    grade = Grade(
        **kit.about(),
        player=bot.name,
        ev=exact.ev,
        regret=judge.par - exact.ev,
        exact=True,
        ci95=0.0,
        notes=[*bot.notes, *exact.notes] if exact.notes else bot.notes,
        _find_mistakes=exact.mistakes,
        _find_exploitability=exact.exploitability,
    )
    if exact.chart is None:
        return grade
    return replace(grade, chart=exact.chart.cells, chart_regret=exact.chart.regret, _find_played=exact.chart.as_played)


def _play_random(kit: Kit, bot: Bot, sampling: Sampling) -> SeatResult:
    others = [player_named("random", kit)] * (kit.game.seats - 1)
    return simulate_bots(kit, [bot, *others], sampling).players[0]


def _exact_result(kit: Kit, bot: Bot, payoffs: Payoffs) -> SeatResult:
    """What `simulate` would give after endless rounds."""
    amounts, probabilities = payoffs
    mean = payoffs.mean
    outcomes = dict(zip(amounts.tolist(), probabilities.tolist(), strict=True))
    return SeatResult(
        player=bot.name,
        ev=mean,
        sd=math.sqrt((amounts - mean) ** 2 @ probabilities),
        ci95=0.0,
        win_rate=mean if kit.game.contest else None,
        wins=float(probabilities[amounts > 0].sum()),
        pushes=float(probabilities[amounts == 0].sum()),
        losses=float(probabilities[amounts < 0].sum()),
        outcomes=outcomes if len(outcomes) <= Tally.MAX_OUTCOMES else None,
    )
