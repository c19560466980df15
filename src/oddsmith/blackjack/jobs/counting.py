"""`count`: what a count system wins and risks in one game."""

import math

import numpy as np

from oddsmith.blackjack.counting import betting
from oddsmith.blackjack.counting.simulator import CountTally
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.jobs.playing_plans import counting_game, run_plan
from oddsmith.blackjack.kit import BlackjackKit
from oddsmith.blackjack.players.plans import CounterSettings, Plan, check_bankroll, make_plan
from oddsmith.blackjack.results import AtCount, CountResult
from oddsmith.blackjack.specs import RiskSpec, parse_counted_rounds
from oddsmith.core.errors import InputError
from oddsmith.core.stats import Z95
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.document import command_line
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.journals import Sampling, open_journal
from oddsmith.workbench.specs import GameSpec, Number, Output, RunSpec

ENOUGH_ROUNDS = 50_000  # at one count, for its advantage to within about 1%
USUAL_BANKROLL = 400  # minimum bets
_IN_A_COMMAND = (
    "system tags bets bankroll ramp chip indices rounding estimate wong spots rounds_per_hour trip goal risk"
)


@recording()
def count(
    game: GameSpec, counter: CounterSettings, risk: RiskSpec, n: Number | None, out: Output, run: RunSpec
) -> CountResult:
    rounds = parse_counted_rounds(n)
    executor = executor_on(run)
    check_report(out)
    journal, kit, seed = open_journal("count", game, run, {"n": rounds, **plain(dict(counter))})
    plan = make_plan(counting_game(kit.game), counter)
    check_bankroll(_bankroll(plan, risk), plan.stakes.low)

    sampling = Sampling(rounds, seed, executor, journal)
    with journal, executor:
        tally = run_plan(plan, rounds, sampling)
    result = _result(plan, tally, risk, sampling)
    if out.path is not None:
        from oddsmith.blackjack.reports.counting import count_report  # plots are slow to import

        result.report = out.name
        options = {**_unusual(counter, risk), "n": n, **game.cards.options(), "seed": seed}
        options["no_insurance"] = not counter.insurance
        save_report(count_report(result, plan, command_line(["count", game.text], options)), out.path)
    return result


def _bankroll(plan: Plan, risk: RiskSpec) -> float:
    return USUAL_BANKROLL * plan.stakes.low if risk.bankroll is None else risk.bankroll


def _result(plan: Plan, tally: CountTally, risk: RiskSpec, sampling: Sampling) -> CountResult:
    game = plan.game
    rounds_at = tally.rounds  # [count bin]
    rounds = tally.money.moments.n
    mean = tally.money.moments.mean
    sd = tally.money.moments.sd
    average_bet = float(plan.bets * plan.spots @ rounds_at) / rounds
    if not average_bet:
        raise InputError("The count never came high enough to bet. Lower --wong, or the ramp's first count.")
    if not sd:
        raise InputError("Every round of this shoe ended alike, so it has no risk to measure. Check the shoe.")
    bankroll = _bankroll(plan, risk)
    goal = risk.goal or bankroll
    return CountResult(
        **BlackjackKit(game).about(),
        system=plan.system.name,
        tags=dict(zip(game.labels, plan.system.tags, strict=True)),
        balanced=not plan.system.imbalance(game),
        initial_count=plan.system.count_rule(game).start,
        n=rounds,
        seed=sampling.seed,
        seconds=sampling.journal.seconds,
        win_per_round=mean,
        sd_per_round=sd,
        ci95=tally.money.ci95,
        win_per_hour=mean * risk.rounds_per_hour,
        sd_per_hour=sd * math.sqrt(risk.rounds_per_hour),
        average_bet=average_bet,
        advantage=mean / average_bet,
        n0=(sd / mean) ** 2 if mean > 0 else None,
        score=1e6 * (mean / sd) ** 2 if mean > 0 else None,
        bankroll=bankroll,
        risk_of_ruin=betting.risk_of_ruin(mean, sd, bankroll),
        trip_rounds=risk.trip,
        trip_risk=betting.trip_risk(mean, sd, bankroll, risk.trip),
        goal=goal,
        risk_before_goal=betting.risk_before_goal(mean, sd, bankroll, goal),
        risk=risk.risk,
        bankroll_for_risk=betting.bankroll_for(mean, sd, risk.risk),
        correlations=plan.model.correlations(),
        effects_of_removal=dict(zip(game.labels, plan.model.effects.on_round.tolist(), strict=True)),
        ramp=betting.steps_of(plan.bets, rounds_at),
        by_count=[_at_count(plan, tally, at) for at in np.flatnonzero(rounds_at).tolist()],
        indices=plan.indices,
        report=None,
        rounding=plan.system.rounding,
        estimate=plan.system.estimate,
        spots=betting.steps_of(plan.spots, rounds_at),
        rounds_per_hour=risk.rounds_per_hour,
        imbalance=plan.system.imbalance(game),
    )


def _at_count(plan: Plan, tally: CountTally, at: int) -> AtCount:
    rounds, total, squares = tally.sums[:, at].tolist()
    row = AtCount(
        count=int(COUNTS[at]),
        rounds=int(rounds),
        frequency=rounds / tally.money.moments.n,
        advantage=None,
        ci95=None,
        variance=None,
        bet=float(plan.bets[at]),
        rare=rounds < ENOUGH_ROUNDS,
    )
    if not row.rare:
        spots = int(plan.spots[at])
        variance = squares / rounds - (total / rounds) ** 2
        row.advantage = total / rounds / spots
        row.ci95 = Z95 * math.sqrt(variance / rounds) / spots
        row.variance = variance / spots
    return row


def _unusual(counter: CounterSettings, risk: RiskSpec) -> dict[str, object]:
    """The options that differ from their defaults, for the command that makes a report again."""
    given = dict(counter) | risk._asdict()
    usual = dict(CounterSettings.parse("count", {})) | RiskSpec()._asdict()
    return {name: given[name] for name in _IN_A_COMMAND.split() if str(given[name]) != str(usual[name])}
