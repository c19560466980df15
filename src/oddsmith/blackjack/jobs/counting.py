"""`count`: what a count system wins and risks in one game."""

import inspect
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from oddsmith.blackjack.counting import betting
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.systems import COUNTS
from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.jobs.playing_plans import DEFAULT_ROUNDS, counting_game, run_plan
from oddsmith.blackjack.players.counters import CounterSettings, Plan, check_bankroll, make_plan
from oddsmith.blackjack.shoes import Counts
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_amount, parse_count
from oddsmith.core.protocol import Array
from oddsmith.core.stats import Z95
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results import GameResult, about, plain
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.journals import open_journal

ENOUGH_ROUNDS = 50_000  # at one count, for its advantage to within about 1%


@dataclass
class AtCount:
    count: int
    rounds: int
    frequency: float
    advantage: float | None  # of one spot; None where `rare`
    ci95: float | None
    variance: float | None
    bet: float
    rare: bool  # too rare to estimate


@dataclass(kw_only=True)
class CountResult(GameResult):
    system: str
    tags: dict[str, float]
    balanced: bool  # else counts are running counts, from `initial_count`
    initial_count: float
    n: int
    seed: int
    seconds: float
    win_per_round: float  # in money, like the bets
    sd_per_round: float
    ci95: float
    win_per_hour: float
    sd_per_hour: float
    average_bet: float
    advantage: float
    n0: float | None
    score: float | None
    bankroll: float
    risk_of_ruin: float
    trip_rounds: int
    trip_risk: float
    goal: float
    risk_before_goal: float
    risk: float
    bankroll_for_risk: float | None
    correlations: dict[str, float]
    effects_of_removal: dict[str, float] = field(repr=False)
    ramp: dict[int, float]  # the first and last steps stand for all counts beyond them
    by_count: list[AtCount] = field(repr=False)
    indices: list[Index] = field(repr=False)
    report: str | None
    rounding: str  # of the true count
    estimate: str  # of the decks left
    spots: dict[int, float]  # by count, as `ramp` is
    rounds_per_hour: float


@recording()
def count(
    game: GameLike,
    *,
    system: PathLike = "hi-lo",
    tags: str | Sequence[float] | None = None,
    bets: str | Sequence[float] | None = None,
    bankroll: float | str | None = None,
    ramp: betting.Ramp | None = None,
    chip: float | str | None = None,
    indices: Any = None,
    insurance: bool = True,
    rounding: str = "floor",
    estimate: str = "exact",
    wong: int | None = None,
    spots: int | str | Sequence[int] = 1,
    rounds_per_hour: float = 100,
    trip: int | str = 10_000,
    goal: float | str | None = None,
    risk: float = 0.05,
    n: int | float | str | None = None,
    out: PathLike | None = None,
    force: bool = False,
    checkpoint: PathLike | bool | None = None,
    resume: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
) -> CountResult:
    """Simulate `n` rounds of a counter with the best ramp, or the one given. `out` is an HTML report."""
    options = dict(locals())
    rounds, trip = parse_count(DEFAULT_ROUNDS if n is None else n, "number of rounds", 1000), parse_count(trip, "trip")
    executor = executor_on(threads, cluster)
    for name in ("bankroll", "chip", "goal"):
        if options[name] is not None:
            options[name] = parse_amount(options[name], name)
    given = {name: options[name] for name in CounterSettings.model_fields} | {"system": str(system)}
    settings = CounterSettings.parse("count", given)
    for name, most in (("rounds_per_hour", math.inf), ("goal", math.inf), ("risk", 1)):
        if options[name] is not None and not (isinstance(options[name], int | float) and 0 < options[name] < most):
            raise InputError(
                f"The {name} cannot be {quoted(options[name])}. Give over 0{' and under 1' * (most == 1)}."
            )
    if out is not None:
        check_report(out, force)
    load = partial(load_game, game, deck, shoe, seen)
    journal, loaded, seed = open_journal("count", checkpoint, resume, seed, load, {"n": rounds, **plain(given)})
    table = counting_game(loaded)
    plan = make_plan(table, settings)
    money = 400 * plan.stakes.low if bankroll is None else options["bankroll"]
    check_bankroll(money, plan.stakes.low)

    with journal, executor:
        tally = run_plan(plan, rounds, seed, executor, journal)
    mean, sd, target = tally.money.moments.mean, tally.money.moments.sd, options["goal"] or money
    average = float(plan.bets * plan.spots @ tally.sums[0]) / rounds
    if not average:
        raise InputError("The count never came high enough to bet. Lower --wong, or the ramp's first count.")
    if not sd:
        raise InputError("Every round of this shoe ended alike, so it has no risk to measure. Check the shoe.")
    result = CountResult(
        **about(table),
        system=plan.system.name,
        tags=dict(zip(table.labels, plan.system.tags, strict=True)),
        balanced=not plan.system.imbalance(table),
        initial_count=plan.system.meter(table).start,
        n=rounds,
        seed=seed,
        seconds=journal.seconds,
        win_per_round=mean,
        sd_per_round=sd,
        ci95=tally.money.ci95,
        win_per_hour=mean * rounds_per_hour,
        sd_per_hour=sd * math.sqrt(rounds_per_hour),
        average_bet=average,
        advantage=mean / average,
        n0=(sd / mean) ** 2 if mean > 0 else None,
        score=1e6 * (mean / sd) ** 2 if mean > 0 else None,
        bankroll=money,
        risk_of_ruin=betting.risk_of_ruin(mean, sd, money),
        trip_rounds=trip,
        trip_risk=betting.trip_risk(mean, sd, money, trip),
        goal=target,
        risk_before_goal=betting.risk_before_goal(mean, sd, money, target),
        risk=risk,
        bankroll_for_risk=betting.bankroll_for(mean, sd, risk),
        correlations=plan.model.correlations(),
        effects_of_removal=dict(zip(table.labels, plan.model.effects.on_round.tolist(), strict=True)),
        ramp=betting.steps_of(plan.bets, tally.sums[0]),
        by_count=[_at_count(plan, at, tally.sums, rounds) for at in np.flatnonzero(tally.sums[0]).tolist()],
        indices=plan.indices,
        report=None if out is None else str(out),
        rounding=rounding,
        estimate=estimate,
        spots=betting.steps_of(plan.spots, tally.sums[0]),
        rounds_per_hour=rounds_per_hour,
    )
    if out is not None:
        from oddsmith.blackjack.reports.counting import count_report  # plots are slow to import

        command = _command(options | {"trip": trip, "seed": seed})
        save_report(count_report(result, plan, command), out)
    return result


def _command(options: dict[str, Any]) -> str:
    """It names only what differs from the defaults and bears on the result."""
    usual = {name: str(value) for name, value in inspect.unwrap(count).__kwdefaults__.items()}
    aside = ("out", "force", "checkpoint", "resume", "threads", "cluster", "insurance")
    changed = {name: options[name] for name in usual if name not in aside and str(options[name]) != usual[name]}
    return command_line("count", options["game"], **changed, no_insurance=not options["insurance"])


def _at_count(plan: Plan, at: int, sums: Array, n: int) -> AtCount:
    rounds, total, squares = sums[:, at].tolist()
    known, spots = (int(COUNTS[at]), int(rounds), rounds / n), int(plan.spots[at])
    if rounds < ENOUGH_ROUNDS:
        return AtCount(*known, None, None, None, float(plan.bets[at]), True)
    variance = squares / rounds - (total / rounds) ** 2
    interval = Z95 * math.sqrt(variance / rounds) / spots
    return AtCount(*known, total / rounds / spots, interval, variance / spots, float(plan.bets[at]), False)
