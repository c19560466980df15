"""`evolve`: a whole run, with its stopping rules, checkpoints and records."""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from oddsmith.core import progress as watching
from oddsmith.core.bars import Bars
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import check_seconds, parse_count
from oddsmith.core.protocol import Array
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import PathLike, check_writable, is_file, make_folder, write_atomically
from oddsmith.methods.genetic.evolution import Breeding, Evolution, Generation
from oddsmith.methods.genetic.genome import Alleles, Gene, Genome

DEFAULT_GENERATIONS = 200


@dataclass
class Evolved:
    best: Array  # its genes' labels
    best_fitness: float
    chromosomes: dict[str, list[Any]] = field(repr=False)  # of the best
    history: list[Generation] = field(repr=False)
    population: Array = field(repr=False)  # the last generation
    stopped: str  # generations, seconds, target, stagnation or callback
    seed: int

    def plot(self, path: PathLike | None = None, force: bool = False) -> Any:
        """Fitness and diversity by generation, as an Altair chart. `path` saves it as SVG or PNG."""
        from oddsmith.methods.genetic.plot import history_plot

        return history_plot(self.history, path, force)


def evolve(
    fitness: Callable[..., Any],
    alleles: Alleles | None = None,
    *,
    permutation: Gene | None = None,
    population: int = 200,
    initial: Sequence[Any] | None = None,
    selection: str | Callable[..., Any] = "tournament",
    tournament: int = 3,
    crossover: str | Callable[..., Any] | None = None,
    crossover_rate: float = 1.0,
    mutation: float | Sequence[float] | Callable[[int], Any] | None = None,
    mutate: Callable[..., Any] | None = None,
    clones: int = 1,
    newcomers: int = 0,
    batched: bool = True,
    noisy: bool = False,
    generations: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    stagnation: int | None = None,
    callback: Callable[[Generation], Any] | None = None,
    progress: bool = False,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    problem: dict[str, Any] | None = None,
    save_generations: PathLike | None = None,
    force: bool = False,
    seed: int | None = None,
    threads: int = 1,
) -> Evolved:
    """Search for the genes that make `fitness` highest. docs/genetic.md describes each setting."""
    stops = _Stops(generations, seconds, target, stagnation)
    if resume and checkpoint is None:
        raise InputError("resume needs the run's file. Give it as checkpoint.")
    if checkpoint is not None:
        check_writable(checkpoint, force or resume)
    earlier = saved.load(checkpoint) if checkpoint is not None and resume and is_file(checkpoint) else None
    seed = choose_seed(earlier.header.get("seed") if earlier and seed is None else seed)
    genome, executor = Genome(alleles, permutation), Executor(threads)
    how = Breeding(population, selection, tournament, crossover, crossover_rate, mutation, mutate, clones, newcomers)

    def score(genes: Array, sample: int) -> Array:
        return _scored(fitness, genome.decode(genes), [sample] * noisy, batched, executor, len(run.history) + 1)

    run = Evolution(genome, how, score, noisy, seed)
    if initial is not None:
        if len(initial) > population:
            raise InputError(f"initial has {len(initial)} individuals. Raise population to hold them.")
        run.genes[: len(initial)] = genome.encode(initial)
    alleles_key = hashlib.sha256(repr(genome.labels).encode()).hexdigest()[:8] if checkpoint else None
    header = {"seed": seed, "noisy": noisy, "alleles": alleles_key, **{k: _described(v) for k, v in vars(how).items()}}
    header |= problem or {}
    if earlier:
        saved.check_same(checkpoint, {"kind": earlier.kind, **earlier.header}, {"kind": "evolution", **header})
        run.restore(earlier.arrays)
    folder = None if save_generations is None else make_folder(save_generations, "generation-*.txt", force or resume)

    checkpoints = saved.Checkpoints(checkpoint, lambda: saved.Saved("evolution", header, run.arrays()))
    bars = watching.watched_by(Bars()) if progress else nullcontext()
    with bars, watching.task("Evolving", stops.generations) as reached, checkpoints:
        while not (stopped := stops.reason(run)):
            record = run.step()
            if folder:
                _write_generation(folder, run)
            checkpoints.offer()
            reached(record.generation)
            stops.asked = bool(callback and callback(record))
    checkpoints.save()
    genes, best_fitness = run.champion()
    best = genome.decode(genes)
    return Evolved(best, best_fitness, genome.chromosomes(best), run.history, genome.decode(run.genes), stopped, seed)


class _Stops:
    def __init__(self, generations: Any, seconds: float | None, target: float | None, stagnation: Any) -> None:
        check_seconds(seconds)
        if target is not None and not (isinstance(target, int | float | np.number) and math.isfinite(target)):
            raise InputError(f"target cannot be {quoted(target)}. Give a number.")
        if generations is None and seconds is None and stagnation is None:  # a target alone may never be met
            generations = DEFAULT_GENERATIONS if target is None else 50 * DEFAULT_GENERATIONS
        self.generations = None if generations is None else parse_count(generations, "number of generations")
        self.stagnation = None if stagnation is None else parse_count(stagnation, "stagnation")
        self.deadline, self.target, self.asked = time.monotonic() + (seconds or math.inf), target, False

    def reason(self, run: Evolution) -> str:
        if not run.history:
            return ""
        last = run.history[-1]
        met = {
            "target": self.target is not None and (last.mean if run.noisy else last.best) >= self.target,
            "callback": self.asked,
            "generations": self.generations is not None and last.generation >= self.generations,
            "stagnation": self.stagnation is not None and run.stagnant_for() >= self.stagnation,
            "seconds": time.monotonic() >= self.deadline,
        }
        return next((name for name, holds in met.items() if holds), "")


def _scored(fitness: Any, rows: Array, sample: list[int], batched: bool, executor: Executor, number: int) -> Array:
    where = f"In generation {number}, the fitness function"
    try:
        found = fitness(rows, *sample) if batched else list(executor.map(lambda row: fitness(row, *sample), rows))
    except Exception as error:
        raise InputError(f"{where} raised {type(error).__name__}: {error}") from error
    try:
        scores = np.array(found, float)
    except (ValueError, TypeError):
        raise InputError(f"{where} returned {quoted(found)}. Return numbers.") from None
    if scores.shape != (len(rows),):
        fix = "Return one score a row, or set batched=False." if batched else "Return one number."
        raise InputError(f"{where} returned the shape {scores.shape}, not {(len(rows),)}. {fix}")
    if not np.isfinite(scores).all():
        row = int(np.isfinite(scores).argmin())
        kind = "NaN" if np.isnan(scores[row]) else "infinity"
        raise InputError(f"{where} returned {kind} for {quoted(rows[row].tolist())}. Return finite numbers.")
    return scores


def _described(setting: Any) -> Any:
    """For telling whether a resumed run has the same settings. Functions can only be told by name."""
    return getattr(setting, "__name__", "a function") if callable(setting) else np.asarray(setting).tolist()


def _write_generation(folder: Path, run: Evolution) -> None:
    record, genome = run.history[-1], run.genome
    summary = ", ".join(f"{name} {value:g}" for name, value in record._asdict().items())
    lines = [
        f"# Oddsmith generation, format 1: {summary}",
        "\t".join(["fitness", *genome.lengths]),
    ]
    for row in np.argsort(-run.scores, kind="stable"):
        parts = genome.chromosomes(genome.decode(run.genes[row])).values()
        lines.append("\t".join([f"{run.scores[row]:.9g}", *(" ".join(map(str, part)) for part in parts)]))
    write_atomically(folder / f"generation-{record.generation:05}.txt", "\n".join(lines) + "\n")
