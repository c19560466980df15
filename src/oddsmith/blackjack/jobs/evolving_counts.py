"""`evolve-count`: evolve a counting strategy that is easy to memorise, and try it on fresh shoes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oddsmith.blackjack.count_results import EvolvedCount, ModelledScore, SimulatedScore
from oddsmith.blackjack.counting.bins import HIGHEST_COUNT
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.sizing import score_and_interval
from oddsmith.blackjack.counting.stakes import stakes_for
from oddsmith.blackjack.counting.systems import MAX_TAG, System
from oddsmith.blackjack.decks import ace_first
from oddsmith.blackjack.evolution.counts import PENALTY, CountProblem, MemoryLimits
from oddsmith.blackjack.jobs.measuring_scores import score_by_batch
from oddsmith.blackjack.jobs.playing_plans import play_plan, refine_ramp
from oddsmith.blackjack.kit import BlackjackKit
from oddsmith.blackjack.players.plans import CounterSettings, Plan, counting_game, make_plan
from oddsmith.blackjack.specs import EvolutionSpec, parse_counted_rounds, words_of
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import parse_count, parse_range
from oddsmith.core.rng import choose_seed
from oddsmith.core.stats import mean_interval
from oddsmith.core.storage import records, saved
from oddsmith.core.storage.files import remove
from oddsmith.methods.genetic.running import evolve
from oddsmith.workbench.document import command_line
from oddsmith.workbench.learning.checkpoints import prepare_checkpoint
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.results.studies import BATCHES
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.specs import GameSpec, Number, Output, RunSpec

POPULATION = 300
TOURNAMENT = 6
CLONES = 60
FINALISTS = 3
FEWEST_IN_A_RACE = 10_000_000  # rounds; fewer could tell no two finalists apart


def evolve_count(
    game: GameSpec, wanted: EvolutionSpec, n: Number | None, out: Output, report: Output, run: RunSpec
) -> EvolvedCount:
    rounds = parse_counted_rounds(n)
    checkpoint, resume_from = prepare_checkpoint(out, run.resume)
    stopped_run = checkpoint if resume_from == checkpoint else None  # a finished system is nothing to go on from
    seed = run.seed
    if stopped_run and seed is None:
        seed = saved.load(stopped_run).header.get("seed")
    seed = choose_seed(seed)
    executor = Executor(run.threads)
    low, high = parse_range(wanted.bets, "bets")
    memory = _memory_limits(wanted)
    check_report(report)
    kit = BlackjackKit(counting_game(load_kit(game, seed).game))
    settings = plain({**vars(memory), "bets": [low, high]})
    if not memory.side_count:  # as in the checkpoints of versions that had none
        del settings["side_count"]

    problem = CountProblem(kit.game, stakes_for((low, high)), memory)
    evolved = evolve(
        problem.fitness,
        problem.alleles,
        population=POPULATION,
        initial=problem.first_population(POPULATION, seed),
        tournament=TOURNAMENT,
        mutation=problem.mutation_rates,
        clones=CLONES,
        batched=False,
        generations=wanted.generations,
        checkpoint=checkpoint,
        resume=stopped_run is not None,
        problem=plain(kit.identity()) | settings,
        force=True,
        seed=seed,
    )
    if evolved.best_fitness <= PENALTY:
        raise InputError("No balanced tags were found for this deck. Add --unbalanced, or raise --level.")
    finalists = [problem.strategy(genes) for genes in problem.finalists(np.array(evolved.best), FINALISTS)]
    plan = _race([_plan_of(kit, *finalist, wanted) for finalist in finalists], rounds, seed, executor)
    system, indices = plan.system, plan.indices
    tags = dict(zip(kit.game.labels, system.tags, strict=True))
    if out.path is not None:
        record = {"game": kit.name, "seed": seed, "settings": settings, "tags": tags, "indices": indices}
        if system.ace_weight:
            record["ace_weight"] = system.ace_weight
        records.save(out.path, "count system", plain(record))

    plans = {"evolved": plan}
    if kit.game.shoe.has_usual_values:
        hi_lo = {"indices": memory.indices, "bets": wanted.bets}
        plans["Hi-Lo"] = make_plan(kit.game, CounterSettings.parse("count", hi_lo))
    result = EvolvedCount(
        **kit.about(),
        tags=tags,
        indices=indices,
        n=rounds,
        seed=seed,
        scores=[_simulated(name, plan, rounds, Sampling(rounds, seed, executor)) for name, plan in plans.items()],
        curve=[point for name, plan in plans.items() for point in _modelled(name, plan)],
        out=out.name,
        report=report.name,
        balanced=not system.imbalance(kit.game),
        initial_count=system.count_rule(kit.game).start,
        side_count="ace" if system.ace_weight else None,
        ace_weight=system.ace_weight,
    )
    if checkpoint:
        remove(checkpoint)
    if report.path is not None:
        from oddsmith.blackjack.reports.counting import evolved_count_report  # plots are slow to import

        save_report(evolved_count_report(result, plans["evolved"], _command(game, wanted, seed)), report.path)
    return result


def _memory_limits(wanted: EvolutionSpec) -> MemoryLimits:
    if parse_count(wanted.level, "level") > MAX_TAG:
        raise InputError(f"The level {wanted.level} is too high. Give 1 to {MAX_TAG}.")
    indices = parse_count(wanted.indices, "number of indices", 0)
    values = None if wanted.index_values is None else _index_values(wanted.index_values)
    if wanted.side_count not in (None, "ace"):
        raise unknown("side count", wanted.side_count, ["ace"])
    return MemoryLimits(wanted.level, wanted.balanced, indices, values, wanted.one_switch, bool(wanted.side_count))


def _index_values(typed: str | Sequence[int]) -> tuple[int, ...]:
    words = words_of(typed)
    if not words or not all(map(_is_a_count, words)):
        raise InputError(f"Cannot read the index values {quoted(typed)}. Give whole counts, like 0,3,6.")
    return tuple(map(int, words))


def _is_a_count(word: str) -> bool:
    return re.fullmatch(r"[+-]?\d{1,3}", word, re.ASCII) is not None and abs(int(word)) <= HIGHEST_COUNT


def _plan_of(kit: BlackjackKit, system: System, indices: list[Index], wanted: EvolutionSpec) -> Plan:
    tags = dict(zip(kit.game.labels, system.tags, strict=True))
    given = {
        "tags": [tags[card] for card in ace_first(tags)],
        "side_count": "ace" if system.ace_weight else None,
        "indices": indices,
        "bets": wanted.bets,
    }
    return replace(make_plan(kit.game, CounterSettings.parse("count", given)), indices=indices)  # with their gains


def _race(finalists: list[Plan], rounds: int, seed: int, executor: Executor) -> Plan:
    """The model's favourite comes first. Another takes its place by winning more, beyond their paired interval."""
    if rounds < FEWEST_IN_A_RACE:
        return finalists[0]
    batches = []
    with progress.task("Racing the best systems", len(finalists)) as reached:
        for plan in finalists:  # on other shoes than those that are reported
            batches.append(np.array(score_by_batch(plan, rounds, seed, executor, first_batch=BATCHES).batches))
            reached(len(batches))
    leader = 0
    for rival in range(1, len(finalists)):
        lead, ci95 = mean_interval(batches[rival] - batches[leader])
        if lead > ci95:
            leader = rival
    return finalists[leader]


def _modelled(name: str, plan: Plan) -> list[ModelledScore]:
    """The SCORE with none of its indices, with the best one, and so on."""
    points = []
    for known in range(len(plan.indices) + 1):
        score = plan.model.forecast_with(plan.indices[:known]).best_score(plan.stakes)
        points.append(ModelledScore(system=name, indices=known, score=max(score, 0)))
    return points


def _simulated(name: str, plan: Plan, rounds: int, sampling: Sampling) -> SimulatedScore:
    refine_ramp(plan, rounds, sampling)
    money = play_plan(plan, rounds, sampling).money
    score, ci95 = score_and_interval(money.moments.mean, money.moments.sd, money.ci95)
    return SimulatedScore(system=name, indices=len(plan.indices), score=score, ci95=ci95)


def _command(game: GameSpec, wanted: EvolutionSpec, seed: int) -> str:
    options = {
        "deck": game.cards.deck,
        "level": wanted.level,
        "unbalanced": not wanted.balanced,
        "indices": wanted.indices,
        "index_values": wanted.index_values,
        "one_switch": wanted.one_switch,
        "side_count": wanted.side_count,
        "bets": wanted.bets,
        "seed": seed,
    }
    return command_line(["evolve-count", game.text], options)
