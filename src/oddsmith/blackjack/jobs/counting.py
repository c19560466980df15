"""`count`: what a count system wins and risks in one game."""

import math

from oddsmith.blackjack.count_results import CountResult
from oddsmith.blackjack.count_specs import Outputs, RiskSpec, Sizing
from oddsmith.blackjack.counting.bands import Yields
from oddsmith.blackjack.counting.ramps import Pilot, expected_yields
from oddsmith.blackjack.counting.simulator import CountTally
from oddsmith.blackjack.jobs.answering import answer, bankroll_of
from oddsmith.blackjack.jobs.playing_plans import play_plan, refine_ramp
from oddsmith.blackjack.players.plans import CounterSettings, Plan, counting_game, make_plan
from oddsmith.blackjack.saved_counts import SavedCount, Simulated, Sums, save_count
from oddsmith.blackjack.specs import parse_counted_rounds
from oddsmith.core.errors import InputError
from oddsmith.core.intervals import Z95
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.reports.saving import check_report
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.journals import Sampling, open_journal
from oddsmith.workbench.specs import GameSpec, Number, Output, RunSpec


@recording()
def count(
    game: GameSpec,
    counter: CounterSettings,
    sizing: Sizing,
    risk: RiskSpec,
    n: Number | None,
    outputs: Outputs,
    run: RunSpec,
) -> CountResult:
    rounds = parse_counted_rounds(n)
    executor = executor_on(run)
    check_report(outputs.report)
    outputs.check_saved()
    journal, kit, seed = open_journal("count", game, run, {"n": rounds, **plain(dict(counter))})
    plan = make_plan(counting_game(kit.game), counter, sizing)
    bankroll_of(risk, plan.stakes)  # refuses one that is too small, before any work

    sampling = Sampling(rounds, seed, executor, journal)
    with journal, executor:
        pilot = refine_ramp(plan, rounds, sampling)
        tally = play_plan(plan, rounds, sampling)
        # A question may have no answer. Then the rounds are kept, in their file or else in a long run's checkpoint.
        finished = SavedCount(_simulated(plan, tally, pilot, sampling), plan.asked, risk)
        result = _save_and_answer(finished, outputs.saved)
    if outputs.report.path is not None:
        from oddsmith.blackjack.reports.counting import save_count_report  # plots are slow to import

        options = {**_unusual(counter, sizing, risk), "n": n, **game.cards.options(), "seed": seed}
        save_count_report(result, ["count", game.text], options, outputs.report)
    return result


def _save_and_answer(finished: SavedCount, saved: Output) -> CountResult:
    if saved.path is None:
        return answer(finished, CountResult)
    save_count(saved.path, finished)
    try:
        result = answer(finished, CountResult)
    except InputError as refusal:
        raise InputError(f"{refusal} The rounds are saved in {saved.name}, for `oddsmith ask`.") from None
    result.saved = saved.name
    return result


def _simulated(plan: Plan, tally: CountTally, pilot: Pilot | None, sampling: Sampling) -> Simulated:
    game = plan.game
    system = plan.system
    moments = tally.money.moments
    facts = {
        "rules": game.name,
        "deck": game.shoe.name,
        "system": system.name,
        "tags": dict(zip(game.labels, system.tags, strict=True)),
        "balanced": not system.imbalance(game),
        "imbalance": system.imbalance(game),
        "initial_count": system.count_rule(game).start,
        "rounding": system.rounding,
        "estimate": system.estimate,
        "side_count": "ace" if system.ace_weight else None,
        "ace_weight": system.ace_weight,
        "others": plan.others,
        "correlations": plan.model.correlations(),
        "effects_of_removal": dict(zip(game.labels, plan.model.effects.on_round.tolist(), strict=True)),
        "n": moments.n,
        "seed": sampling.seed,
        "seconds": sampling.journal.seconds,
    }
    if_independent = Z95 * moments.sd / math.sqrt(moments.n)
    has_interval = if_independent > 0 and not math.isnan(tally.money.ci95)
    frequency, advantage, variance = plan.model.forecast_with(plan.indices)
    return Simulated(
        facts=facts,
        indices=plan.indices,
        cards=[(rank.name, rank.value, rank.copies) for rank in game.shoe.ranks],
        chart=plan.model.effects.chart.copy(),
        spots=plan.spots.tolist(),
        high_counts_are_good=plan.model.high_counts_are_good,
        every_round=Sums(*tally.sums.tolist()),
        seated=Sums(*tally.seated.tolist()),
        widening=tally.money.ci95 / if_independent if has_interval else None,
        expected=expected_yields(plan.model, plan.indices, plan.spots, pilot or Pilot(*tally.seated)),
        modelled=Yields(frequency.tolist(), (frequency * advantage).tolist(), (frequency * variance).tolist()),
    )


def _unusual(counter: CounterSettings, sizing: Sizing, risk: RiskSpec) -> dict[str, object]:
    """The options that differ from their defaults, for the command that makes a report again."""
    given = dict(counter) | sizing._asdict() | risk._asdict()
    usual = dict(CounterSettings.parse("count", {})) | Sizing()._asdict() | RiskSpec()._asdict()
    options = {name: value for name, value in given.items() if str(value) != str(usual[name])}
    return options | {"no_insurance": not counter.insurance}
