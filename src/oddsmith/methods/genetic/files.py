"""What a run writes: checkpoints to resume from, and a text file for each generation."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import PathLike, check_writable, is_file, write_atomically
from oddsmith.methods.genetic.evolution import Evolution
from oddsmith.methods.genetic.operators import DEFAULTS, NEWEST_EDITION
from oddsmith.methods.genetic.real_genome import AnyGenome

KIND = "evolution"


def load_earlier_run(checkpoint: PathLike | None, resume: bool, force: bool) -> saved.Saved | None:
    """The run to resume, if there is one. It also checks that the checkpoint may be written."""
    if checkpoint is None:
        if resume:
            raise InputError("resume needs the run's file. Give it as checkpoint.")
        return None
    check_writable(checkpoint, force or resume)
    if resume and is_file(checkpoint):
        earlier = saved.load(checkpoint)
        earlier.header.setdefault("defaults", 1)  # checkpoints of the first edition do not name it
        return earlier
    return None


def edition_of_defaults(earlier: saved.Saved | None, genome: AnyGenome) -> int:
    """A resumed run keeps its own."""
    if earlier is not None and genome.kind in DEFAULTS.get(earlier.header["defaults"], {}):
        return int(earlier.header["defaults"])
    return NEWEST_EDITION  # if the file is another problem's, `start_checkpoints` will say so


def start_checkpoints(
    evolution: Evolution, path: PathLike | None, problem: Mapping[str, object], earlier: saved.Saved | None
) -> saved.Checkpoints:
    """If there is an `earlier` run, `evolution` goes on from it."""
    header = {} if path is None else _header(evolution, problem)
    if earlier is not None:
        saved.check_same(path, {"kind": earlier.kind, **earlier.header}, {"kind": KIND, **header})
        evolution.restore(earlier.arrays)
    return saved.Checkpoints(path, lambda: saved.Saved(KIND, header, evolution.arrays()))


def _header(evolution: Evolution, problem: Mapping[str, object]) -> dict[str, object]:
    """All that must be the same when a run is resumed."""
    digest = hashlib.sha256(evolution.genome.identity().encode()).hexdigest()[:8]
    header: dict[str, object] = {"seed": evolution.seed, "noisy": evolution.noisy}
    header["bounds" if evolution.genome.kind == "bounds" else "alleles"] = digest
    for name, value in vars(evolution.parameters).items():
        if callable(value):  # functions can be told apart only by name
            header[name] = getattr(value, "__name__", "a function")
        else:
            header[name] = np.asarray(value).tolist()
    header.update(problem)
    return header


def write_generation(folder: Path, evolution: Evolution) -> None:
    """The latest generation, fittest first: a line for each individual, and a column for each chromosome."""
    genome = evolution.genome
    record = evolution.history[-1]
    summary = ", ".join(f"{name} {value:g}" for name, value in record._asdict().items())
    lines = [f"# Oddsmith generation, format 1: {summary}", "\t".join(["fitness", *genome.lengths])]
    for row in np.argsort(-evolution.scores, kind="stable"):
        columns = [f"{evolution.scores[row]:.9g}"]
        individual = genome.decode(evolution.genes[row])
        for labels in genome.chromosomes(individual).values():
            columns.append(" ".join(map(str, labels)))
        lines.append("\t".join(columns))
    write_atomically(folder / f"generation-{record.generation:05}.txt", "\n".join(lines) + "\n")
