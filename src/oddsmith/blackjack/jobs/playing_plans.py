"""Playing a counter's plan: first a pilot run that settles the ramp, then the rounds that are reported."""

from collections.abc import Iterable

from oddsmith.blackjack.charts import chart_actions
from oddsmith.blackjack.counting.counter import flat_player
from oddsmith.blackjack.counting.ramps import Pilot
from oddsmith.blackjack.counting.simulator import (
    COUNTING_ROUNDS,
    CountSimulation,
    CountTally,
    TableSimulation,
    simulation_of,
)
from oddsmith.blackjack.players.plans import Plan
from oddsmith.blackjack.specs import DEFAULT_ROUNDS
from oddsmith.core.executor import Chunk, chunks
from oddsmith.core.policies import Lookup
from oddsmith.workbench.sampling.journals import Sampling

FIRST_PILOT_CHUNK = 2**40  # far beyond any that a reported run reaches


def refine_ramp(plan: Plan, n: int, sampling: Sampling) -> Pilot | None:
    """Correct the model's ramp by a pilot run on other shoes than the `n` rounds', so that those are not flattered."""
    if plan.given_ramp or plan.asked.sizing.follows_bankroll:
        return None
    n = min(n // 4, DEFAULT_ROUNDS)
    parts = (Chunk(FIRST_PILOT_CHUNK + number, size) for number, size in chunks(n, COUNTING_ROUNDS))
    pilot = Pilot(*_play("Finding the ramp", plan, parts, n, sampling).seated)
    plan.choose_ramp(pilot)
    sampling.journal.forget_old_ramp("Counting")
    return pilot


def play_plan(plan: Plan, n: int, sampling: Sampling) -> CountTally:
    return _play("Counting", plan, chunks(n, COUNTING_ROUNDS), n, sampling)


def simulation_for(plan: Plan, seed: int) -> CountSimulation | TableSimulation:
    counter = plan.counter()
    if not plan.others:
        return simulation_of(plan.game, [counter], seed)
    basic = flat_player(plan.game, Lookup(chart_actions(plan.model.effects.chart, plan.game, "basic")))
    return simulation_of(plan.game, [*[basic] * plan.others, counter], seed)


def _play(label: str, plan: Plan, parts: Iterable[Chunk], n: int, sampling: Sampling) -> CountTally:
    work = simulation_for(plan, sampling.seed)
    work(Chunk(0, 1))  # compile before the clock starts
    (tally,) = sampling.journal.add_up(label, sampling.executor, work.listed, parts, n, [CountTally()])
    return tally
