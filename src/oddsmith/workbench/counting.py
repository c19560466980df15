"""`count`: what a count system wins and risks in one game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.files import PathLike
from oddsmith.core.parsing import parse_count
from oddsmith.core.protocol import Array
from oddsmith.core.stats import Z95
from oddsmith.games.blackjack.counting import betting
from oddsmith.games.blackjack.counting.indices import Index
from oddsmith.games.blackjack.counting.simulator import COUNTING_ROUNDS, CountSimulation, CountTally
from oddsmith.games.blackjack.counting.systems import COUNTS
from oddsmith.games.blackjack.decks import Cards
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.shoes import Counts
from oddsmith.players.counters import CounterSettings, Plan, check_bankroll, make_plan
from oddsmith.players.games import GameLike, load_game, require_blackjack
from oddsmith.players.trained import identity
from oddsmith.workbench.cluster import executor_on
from oddsmith.workbench.journals import Journal
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results import GameResult, about, plain

DEFAULT_ROUNDS = 200_000_000
ENOUGH_ROUNDS = 50_000  # at one count, for its advantage to within about 1%
MODEL_ROUNDS = 2_000_000  # the weight of the model's advantage against a pilot run's, as if it were so many rounds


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


def count(
    game: GameLike,
    *,
    system: PathLike = "hi-lo",
    tags: str | Sequence[float] | None = None,
    bets: str | Sequence[float] | None = None,
    bankroll: float | None = None,
    ramp: betting.Ramp | None = None,
    chip: float | None = None,
    indices: Any = None,
    insurance: bool = True,
    rounding: str = "floor",
    estimate: str = "exact",
    wong: int | None = None,
    spots: int | str | Sequence[int] = 1,
    rounds_per_hour: float = 100,
    trip: int | str = 10_000,
    goal: float | None = None,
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
    given = {name: options[name] for name in CounterSettings.model_fields} | {"system": str(system)}
    settings = CounterSettings.parse("count", given)
    for name, most in (("rounds_per_hour", math.inf), ("goal", math.inf), ("risk", 1)):
        if options[name] is not None and not (isinstance(options[name], int | float) and 0 < options[name] < most):
            raise InputError(
                f"The {name} cannot be {quoted(options[name])}. Give over 0{' and under 1' * (most == 1)}."
            )
    if out is not None:
        check_report(out, force)
    fixed = {"n": rounds, **plain(given)}
    journal = Journal.open(
        "count", checkpoint, resume, seed, lambda s: identity(load_game(game, deck, shoe, seen, s)) | fixed
    )
    seed = journal.header["seed"]
    table = counting_game(load_game(game, deck, shoe, seen, seed))
    plan = make_plan(table, settings)
    bankroll = 400 * plan.stakes.low if bankroll is None else bankroll
    check_bankroll(bankroll, plan.stakes.low)

    with journal, executor:
        tally = run_plan(plan, rounds, seed, executor, journal)
    mean, sd, goal = tally.money.moments.mean, tally.money.moments.sd, goal or bankroll
    average = float(plan.bets * plan.spots @ tally.sums[0]) / rounds
    if not average:
        raise InputError("The count never came high enough to bet. Lower --wong, or the ramp's first count.")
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
        bankroll=bankroll,
        risk_of_ruin=betting.risk_of_ruin(mean, sd, bankroll),
        trip_rounds=trip,
        trip_risk=betting.trip_risk(mean, sd, bankroll, trip),
        goal=goal,
        risk_before_goal=betting.risk_before_goal(mean, sd, bankroll, goal),
        risk=risk,
        bankroll_for_risk=betting.bankroll_for(mean, sd, risk),
        correlations=plan.model.correlations(),
        effects_of_removal=dict(zip(table.labels, plan.model.effects.on_round.tolist(), strict=True)),
        ramp=_steps(plan.bets, tally.sums[0]),
        by_count=[_at_count(plan, at, tally.sums, rounds) for at in np.flatnonzero(tally.sums[0]).tolist()],
        indices=plan.indices,
        report=None if out is None else str(out),
    )
    if out is not None:
        from oddsmith.workbench.reports.counting import count_report  # plots are slow to import

        usual = (count.__kwdefaults__ or {}) | {"spots": spots if str(spots) == "1" else 1, "trip": 10_000}
        changed = {key: value for key, value in (options | {"trip": trip}).items() if value != usual.get(key, value)}
        command = command_line(
            "count",
            game,
            **changed
            | {
                "seed": seed,
                "out": None,
                "force": None,
                "threads": None,
                "checkpoint": None,
                "resume": None,
                "cluster": None,
            },
        )
        save_report(count_report(result, plan.model.effects.chart, command), out)
    return result


def counting_game(game: Any) -> Blackjack:
    table = require_blackjack(game, "Counting")
    if not table.engine.removal:
        raise InputError("An infinite deck (INF) has nothing to count. Give a number of decks, such as 6D.")
    return table


def run_plan(plan: Plan, n: int, seed: int, executor: Executor, journal: Journal) -> CountTally:
    refine_ramp(plan, n, seed, executor, journal)
    return _play("Counting", plan, chunks(n, COUNTING_ROUNDS), n, seed, executor, journal)


def refine_ramp(plan: Plan, n: int, seed: int, executor: Executor, journal: Journal) -> None:
    """Correct the model's ramp by a pilot run on other shoes than the `n` rounds', so that those are not flattered."""
    if plan.given_ramp:
        return
    n, model, spots = min(n // 4, DEFAULT_ROUNDS), plan.model, plan.spots
    pilot = (Chunk(2**40 + number, size) for number, size in chunks(n, COUNTING_ROUNDS))
    rounds, sums, squares = _play("Finding the ramp", plan, pilot, n, seed, executor, journal).sums
    advantage = (sums + MODEL_ROUNDS * spots * model.advantage_with(plan.indices)) / (rounds + MODEL_ROUNDS)
    squares = (squares + 1e4 * spots * squares.sum() / (rounds @ spots)) / (rounds + 1e4)
    rising = 1 if model.advantage[-1] >= model.advantage[0] else -1
    advantage = np.maximum.accumulate((advantage / squares)[::rising])[::rising] * squares
    plan.bets = betting.best_ramp(plan.stakes, rounds / rounds.sum(), advantage, squares)


def _play(label: str, plan: Plan, parts: Any, n: int, seed: int, executor: Executor, journal: Journal) -> CountTally:
    work = CountSimulation.of(plan.game, plan.counter(), seed)
    work(Chunk(0, 1))  # compile before the clock starts
    return journal.add_up(label, executor, work.listed, parts, n, [CountTally()])[0]


def _steps(bets: Array, rounds: Array) -> dict[int, float]:
    met = np.flatnonzero(rounds)
    changes = met[0] + np.flatnonzero(np.diff(bets[met[0] : met[-1] + 1]))
    span = range(changes[0], changes[-1] + 2) if len(changes) else [rounds.argmax()]
    return {int(COUNTS[at]): float(bets[at]) for at in span}


def _at_count(plan: Plan, at: int, sums: Array, n: int) -> AtCount:
    rounds, total, squares = sums[:, at].tolist()
    known, spots = (int(COUNTS[at]), int(rounds), rounds / n), int(plan.spots[at])
    if rounds < ENOUGH_ROUNDS:
        return AtCount(*known, None, None, None, float(plan.bets[at]), True)
    variance = squares / rounds - (total / rounds) ** 2
    interval = Z95 * math.sqrt(variance / rounds) / spots
    return AtCount(*known, total / rounds / spots, interval, variance / spots, float(plan.bets[at]), False)
