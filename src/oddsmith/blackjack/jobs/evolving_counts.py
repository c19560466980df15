"""`evolve-count`: evolve a counting strategy that is easy to memorise, and try it on fresh shoes."""

import re
from collections.abc import Sequence

from oddsmith.blackjack.counting.betting import Stakes, usual_chip
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.systems import HIGHEST_COUNT, MAX_TAG
from oddsmith.blackjack.decks import ace_first
from oddsmith.blackjack.evolution.counts import PENALTY, CountProblem, MemoryLimits, model_score
from oddsmith.blackjack.jobs.playing_plans import counting_game, run_plan
from oddsmith.blackjack.kit import BlackjackKit
from oddsmith.blackjack.players.plans import CounterSettings, Plan, make_plan
from oddsmith.blackjack.results import EvolvedCount, ModelledScore, SimulatedScore
from oddsmith.blackjack.specs import EvolutionSpec, parse_counted_rounds, words_of
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import parse_count, parse_range
from oddsmith.core.rng import choose_seed
from oddsmith.core.stats import Z95
from oddsmith.core.storage import records, saved
from oddsmith.core.storage.files import remove
from oddsmith.core.storage.records import Json
from oddsmith.methods.genetic.running import evolve
from oddsmith.workbench.document import command_line
from oddsmith.workbench.learning.checkpoints import prepare_checkpoint
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.specs import GameSpec, Number, Output, RunSpec

POPULATION = 300
TOURNAMENT = 6
CLONES = 60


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

    problem = CountProblem(kit.game, Stakes(low, high, usual_chip(low)), memory)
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
    system, indices = problem.strategy(evolved.best)
    tags = dict(zip(kit.game.labels, system.tags, strict=True))
    if out.path is not None:
        record = {"game": kit.name, "seed": seed, "settings": settings, "tags": tags, "indices": indices}
        records.save(out.path, "count system", plain(record))

    plans = _evolved_and_hi_lo(kit, tags, indices, wanted)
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
    return MemoryLimits(wanted.level, wanted.balanced, indices, values, wanted.one_switch)


def _index_values(typed: str | Sequence[int]) -> tuple[int, ...]:
    words = words_of(typed)
    if not words or not all(map(_is_a_count, words)):
        raise InputError(f"Cannot read the index values {quoted(typed)}. Give whole counts, like 0,3,6.")
    return tuple(map(int, words))


def _is_a_count(word: str) -> bool:
    return re.fullmatch(r"[+-]?\d{1,3}", word, re.ASCII) is not None and abs(int(word)) <= HIGHEST_COUNT


def _evolved_and_hi_lo(
    kit: BlackjackKit, tags: dict[str, float], indices: list[Index], wanted: EvolutionSpec
) -> dict[str, Plan]:
    """Hi-Lo gets as many indices, and is left out where the deck has other cards than it has tags for."""
    counters: dict[str, Json] = {"evolved": {"tags": [tags[card] for card in ace_first(tags)], "indices": indices}}
    if kit.game.shoe.has_usual_values:
        counters["Hi-Lo"] = {"indices": parse_count(wanted.indices, least=0)}
    plans = {}
    for name, given in counters.items():
        plans[name] = make_plan(kit.game, CounterSettings.parse("count", {**given, "bets": wanted.bets}))
    return plans


def _modelled(name: str, plan: Plan) -> list[ModelledScore]:
    """The SCORE with none of its indices, with the best one, and so on."""
    points = []
    for known in range(len(plan.indices) + 1):
        score = model_score(plan.model, plan.stakes, plan.model.advantage_with(plan.indices[:known]))
        points.append(ModelledScore(system=name, indices=known, score=max(score, 0)))
    return points


def _simulated(name: str, plan: Plan, rounds: int, sampling: Sampling) -> SimulatedScore:
    """SCORE is a million times the square of mean over SD, so its error is twice that ratio times the ratio's."""
    money = run_plan(plan, rounds, sampling).money
    ratio = max(money.moments.mean, 0) / money.moments.sd
    error = money.ci95 / money.moments.sd
    ci95 = 2e6 * max(ratio, error / Z95) * error
    return SimulatedScore(system=name, indices=len(plan.indices), score=1e6 * ratio**2, ci95=ci95)


def _command(game: GameSpec, wanted: EvolutionSpec, seed: int) -> str:
    options = {
        "deck": game.cards.deck,
        "level": wanted.level,
        "unbalanced": not wanted.balanced,
        "indices": wanted.indices,
        "index_values": wanted.index_values,
        "one_switch": wanted.one_switch,
        "bets": wanted.bets,
        "seed": seed,
    }
    return command_line(["evolve-count", game.text], options)
