"""`evolve`: a whole run, from the user's arguments to the result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oddsmith.core import progress as watching
from oddsmith.core.bars import Bars
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.frames import columns_of, frame_of
from oddsmith.core.notebook import NotebookPage
from oddsmith.core.pages import Figure
from oddsmith.core.protocol import Array
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike, make_folder
from oddsmith.core.storage.saved import Checkpoints
from oddsmith.methods.genetic.crossover import Crossover
from oddsmith.methods.genetic.evolution import Evolution, Generation
from oddsmith.methods.genetic.files import edition_of_defaults, load_earlier_run, start_checkpoints, write_generation
from oddsmith.methods.genetic.fitness import Fitness
from oddsmith.methods.genetic.genome import Alleles, Gene, Genome
from oddsmith.methods.genetic.parameters import Mutation, MutationRate, Parameters
from oddsmith.methods.genetic.real_genome import AnyGenome, Bounds, RealGenome
from oddsmith.methods.genetic.selection import Selection
from oddsmith.methods.genetic.stopping import StoppingRules

if TYPE_CHECKING:
    import altair as alt

Callback = Callable[[Generation], object]  # it stops the run by returning something true


@dataclass
class Evolved:
    """What `evolve` returns: the best individual that it found, and the history of the run."""

    best: Array  # its genes' labels
    best_fitness: float
    chromosomes: dict[str, list[Any]] = field(repr=False)  # of the best; labels are of the user's own types
    history: list[Generation] = field(repr=False)
    population: Array = field(repr=False)  # the last generation
    stopped: str  # generations, seconds, target, stagnation or callback
    seed: int

    def plot(self, path: PathLike | None = None, force: bool = False) -> "alt.VConcatChart":
        """Fitness and diversity by generation, as an Altair chart. `path` saves it as SVG or PNG."""
        from oddsmith.methods.genetic.plot import history_plot  # Altair is slow to import

        return history_plot(self.history, path, force)

    def to_frame(self) -> Any:
        """A row for each generation."""
        return frame_of(columns_of([generation._asdict() for generation in self.history]))

    def _repr_html_(self) -> str:
        from oddsmith.core.plotting import to_svg  # slow to import

        page = NotebookPage()
        page.say(f"Best fitness {self.best_fitness:g}, after {len(self.history):,} generations", "bold")
        page.say(f"Best: {self.best}")
        page.plots(lambda: [Figure(to_svg(self.plot()), "Fitness and diversity by generation")])
        page.say(f"Stopped by {self.stopped}, with seed {self.seed}.")
        return page.html()


def evolve(
    fitness: Callable[..., object],
    alleles: Alleles | None = None,
    *,
    permutation: Gene | None = None,
    bounds: Bounds | None = None,
    population: int = 200,
    initial: Sequence[Iterable[object]] | None = None,
    selection: str | Selection = "tournament",
    tournament: int = 3,
    crossover: str | Crossover | None = None,
    crossover_rate: float = 1.0,
    mutation: MutationRate | None = None,
    mutate: str | Mutation | None = None,
    clones: int = 1,
    newcomers: int = 0,
    batched: bool = True,
    noisy: bool = False,
    generations: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    stagnation: int | None = None,
    callback: Callback | None = None,
    progress: bool = False,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    problem: Mapping[str, object] | None = None,
    save_generations: PathLike | None = None,
    force: bool = False,
    seed: int | None = None,
    threads: int = 1,
) -> Evolved:
    """Search for the genes that make `fitness` highest, with a genetic algorithm.

    `fitness` takes an array with a row of genes for each individual, and returns a score for each row. One of
    `alleles`, `permutation` and `bounds` says what the genes may be. docs/python.md describes each argument.
    """
    rules = StoppingRules(generations, seconds, target, stagnation)
    genome = _genome_of(alleles, permutation, bounds)
    earlier = load_earlier_run(checkpoint, resume, force)
    if seed is None and earlier is not None:
        seed = earlier.header.get("seed")
    seed = choose_seed(seed)
    parameters = Parameters(
        population=population,
        selection=selection,
        tournament=tournament,
        crossover=crossover,
        crossover_rate=crossover_rate,
        mutation=mutation,
        mutate=mutate,
        clones=clones,
        newcomers=newcomers,
        defaults=edition_of_defaults(earlier, genome),
    )

    evolution = _new_evolution(genome, parameters, Fitness(fitness, batched, noisy, Executor(threads)), seed)
    if initial is not None:
        _place_initial(evolution, initial)
    checkpoints = start_checkpoints(evolution, checkpoint, problem or {}, earlier)
    folder = None
    if save_generations is not None:
        folder = make_folder(save_generations, "generation-*.txt", force or resume)

    with watching.watched_by(Bars()) if progress else nullcontext():
        stopped = _run(evolution, rules, checkpoints, folder, callback)
    return _result(evolution, stopped)


def _genome_of(alleles: Alleles | None, permutation: Gene | None, bounds: Bounds | None) -> AnyGenome:
    given = [genes for genes in (alleles, permutation, bounds) if genes is not None]
    if len(given) != 1:
        raise InputError(
            "Give one of alleles, such as [2] * 30, permutation, such as 10, and bounds, such as [(-5, 5)] * 10."
        )
    return Genome(alleles, permutation) if bounds is None else RealGenome(bounds)


def _new_evolution(genome: AnyGenome, parameters: Parameters, fitness: Fitness, seed: int) -> Evolution:
    def evaluate(genes: Array, sample_seed: int) -> Array:
        return fitness.scores(genome.decode(genes), sample_seed, evolution.next_generation)

    evolution = Evolution(genome, parameters, evaluate, fitness.noisy, seed)
    return evolution


def _place_initial(evolution: Evolution, initial: Sequence[Iterable[object]]) -> None:
    """The user's individuals replace the first of the random ones."""
    if len(initial) > evolution.parameters.population:
        raise InputError(f"initial has {len(initial)} individuals. Raise population to hold them.")
    evolution.genes[: len(initial)] = evolution.genome.encode(initial)


def _run(
    evolution: Evolution, rules: StoppingRules, checkpoints: Checkpoints, folder: Path | None, callback: Callback | None
) -> str:
    """One generation after another. Returns why it stopped."""
    with watching.task("Evolving", rules.generations) as reached, checkpoints:
        stopped = rules.reason_to_stop(evolution)  # a resumed run may be over already
        while stopped is None:
            record = evolution.step()
            if folder is not None:
                write_generation(folder, evolution)
            checkpoints.offer()
            reached(record.generation)
            callback_asked = bool(callback(record)) if callback else False
            stopped = rules.reason_to_stop(evolution, callback_asked)
    checkpoints.save()
    return stopped


def _result(evolution: Evolution, stopped: str) -> Evolved:
    genome = evolution.genome
    champion, fitness = evolution.champion()
    best = genome.decode(champion)
    return Evolved(
        best=best,
        best_fitness=fitness,
        chromosomes=genome.chromosomes(best),
        history=evolution.history,
        population=genome.decode(evolution.genes),
        stopped=stopped,
        seed=evolution.seed,
    )
