"""`evolve-count`: breed a counting strategy that is easy to memorise, and try it on fresh shoes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from oddsmith.blackjack.counting.betting import Stakes, usual_chip
from oddsmith.blackjack.counting.indices import Index
from oddsmith.blackjack.counting.systems import HIGHEST, MAX_TAG
from oddsmith.blackjack.decks import Cards, ace_first
from oddsmith.blackjack.evolution.counts import CountBreeder, Memory, model_score
from oddsmith.blackjack.jobs.playing_plans import DEFAULT_ROUNDS, counting_game, run_plan
from oddsmith.blackjack.players.counters import CounterSettings, make_plan
from oddsmith.blackjack.shoes import Counts
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import parse_count, parse_range
from oddsmith.core.rng import choose_seed
from oddsmith.core.stats import Z95
from oddsmith.core.storage import records, saved
from oddsmith.core.storage.files import PathLike, remove
from oddsmith.methods.genetic.running import evolve
from oddsmith.workbench.jobs.training import prepare_checkpoint
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.players.trained import identity
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import check_report, save_report
from oddsmith.workbench.results import GameResult, about, plain
from oddsmith.workbench.sampling.journals import Journal


@dataclass(kw_only=True)
class EvolvedCount(GameResult):
    tags: dict[str, float]
    indices: list[Index] = field(repr=False)
    n: int
    seed: int
    scores: list[dict[str, Any]]  # simulated: system, indices, score, ci95
    curve: list[dict[str, Any]] = field(repr=False)  # by the model: system, indices, score
    out: str | None
    report: str | None
    balanced: bool
    initial_count: float


def evolve_count(
    game: GameLike,
    *,
    out: PathLike | None = None,
    level: int = 1,
    balanced: bool = True,
    indices: int = 22,
    index_values: str | Sequence[int] | None = None,
    one_switch: bool = False,
    bets: str | Sequence[float] = "1-12",
    generations: int = 100,
    n: int | float | str | None = None,
    report: PathLike | None = None,
    resume: bool = False,
    force: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> EvolvedCount:
    """Evolve tags and indices, then play `n` rounds with them and, on the same shoes, with Hi-Lo."""
    rounds = parse_count(DEFAULT_ROUNDS if n is None else n, "number of rounds", 1000)
    checkpoint, source = prepare_checkpoint(out, resume, force)
    source = source if source == checkpoint else None
    seed = choose_seed(saved.load(source).header.get("seed") if source and seed is None else seed)
    executor, (low, high) = Executor(threads), parse_range(bets, "bets")
    if parse_count(level, "level") > MAX_TAG:
        raise InputError(f"The level {level} is too high. Give 1 to {MAX_TAG}.")
    memory = Memory(level, balanced, parse_count(indices, "number of indices", 0), _values(index_values), one_switch)
    if report is not None:
        check_report(report, force or resume)
    table = counting_game(load_game(game, deck, shoe, seen, seed))
    breeder = CountBreeder(table, Stakes(low, high, usual_chip(low)), memory)
    options: dict[str, Any] = {
        "population": 300,
        "tournament": 6,
        "clones": 60,
        "mutation": breeder.rates,
        "generations": generations,
    }
    settings = plain({**identity(table), **vars(memory), "bets": [low, high]})
    options |= {"checkpoint": checkpoint, "resume": bool(source), "force": True, "problem": settings}
    best = evolve(
        breeder.fitness, breeder.alleles, initial=breeder.founders(300, seed), batched=False, seed=seed, **options
    )
    if best.best_fitness <= -1e6:
        raise InputError("No balanced tags were found for this deck. Add --unbalanced, or raise --level.")
    system, found = breeder.strategy(best.best)
    tags = dict(zip(table.labels, system.tags, strict=True))
    if out is not None:
        record = {"game": table.name, "seed": seed, "settings": {**vars(memory), "bets": [low, high]}}
        records.save(out, "count system", plain(record | {"tags": tags, "indices": found}))

    rivals: dict[str, dict[str, Any]] = {"evolved": {"tags": [tags[up] for up in ace_first(tags)], "indices": found}}
    if table.shoe.has_usual_values:
        rivals["Hi-Lo"] = {"indices": memory.indices}
    scores, curve, plans = [], [], {}
    for name, given in rivals.items():
        plans[name] = plan = make_plan(table, CounterSettings.parse("count", {**given, "bets": bets}))
        for known in range(len(plan.indices) + 1):
            modelled = model_score(plan.model, plan.stakes, plan.model.advantage_with(plan.indices[:known]))
            curve.append({"system": name, "indices": known, "score": max(modelled, 0)})
        money = run_plan(plan, rounds, seed, executor, Journal()).money
        ratio, error = max(money.moments.mean, 0) / money.moments.sd, money.ci95 / money.moments.sd
        interval = 2e6 * max(ratio, error / Z95) * error
        scores.append({"system": name, "indices": len(plan.indices), "score": 1e6 * ratio**2, "ci95": interval})
    if checkpoint:
        remove(checkpoint)
    paths: dict[str, Any] = {
        "out": None if out is None else str(out),
        "report": None if report is None else str(report),
    }
    start: dict[str, Any] = {"balanced": not system.imbalance(table), "initial_count": system.meter(table).start}
    result = EvolvedCount(
        **about(table), tags=tags, indices=found, n=rounds, seed=seed, scores=scores, curve=curve, **paths, **start
    )
    if report is not None:
        from oddsmith.blackjack.reports.counting import evolved_count_report  # plots are slow to import

        limits = {"level": level, "unbalanced": not balanced, "indices": indices, "index_values": index_values}
        command = command_line("evolve-count", game, deck=deck, **limits, one_switch=one_switch, bets=bets, seed=seed)
        save_report(evolved_count_report(result, plans["evolved"], command), report)
    return result


def _values(typed: str | Sequence[int] | None) -> tuple[int, ...] | None:
    if typed is None:
        return None
    words = re.findall(r"[^\s,;]+", typed) if isinstance(typed, str) else list(map(str, typed))
    if not words or not all(
        re.fullmatch(r"[+-]?\d{1,3}", word, re.ASCII) and abs(int(word)) <= HIGHEST for word in words
    ):
        raise InputError(f"Cannot read the index values {quoted(typed)}. Give whole counts, like 0,3,6.")
    return tuple(map(int, words))
