"""Our crossovers and mutations by name, which kind of genome each suits, and which are used if none is named."""

from typing import NamedTuple

from oddsmith.methods.genetic import blending, crossover, mutation, permuting

CROSSOVERS: dict[str, crossover.Crossover] = {
    "uniform": crossover.uniform,
    "one-point": crossover.one_point,
    "cyclic": crossover.cyclic,
    "cycle": permuting.cycle,
    "order": permuting.order,
    "edge": permuting.edge,
    "blend": blending.blend,
    "sbx": blending.simulated_binary,
    "differential": blending.differential,
    "mixed": blending.mixed,
}

MUTATIONS: dict[str, mutation.InPlace] = {
    "reset": mutation.reset,
    "reverse": mutation.reverse,
    "swap": mutation.swap,
    "move": mutation.move,
    "mixed": mutation.mixed,
    "gaussian": mutation.gaussian,
    "polynomial": mutation.polynomial,
}

# By kind of genome.
SUITABLE_CROSSOVERS = {
    "alleles": ("uniform", "one-point", "cyclic"),
    "permutation": ("order", "edge", "cycle"),
    "bounds": ("mixed", "differential", "blend", "sbx", "uniform", "one-point", "cyclic"),
}
SUITABLE_MUTATIONS = {
    "alleles": ("reset",),
    "permutation": ("mixed", "reverse", "swap", "move"),
    "bounds": ("polynomial", "gaussian"),
}


class Defaults(NamedTuple):
    crossover: str
    mutate: str
    mutations: float  # in a child, on average


# A checkpoint names its edition, so that a run goes on as it began. To change a default, add an edition.
_FIRST_EDITION = {
    "alleles": Defaults("uniform", "reset", 1),
    "permutation": Defaults("cycle", "reverse", 1),
}
_SECOND_EDITION = _FIRST_EDITION | {
    # Nearly every mutation spoils a good order or a fine-tuned number, so most children have none.
    "permutation": Defaults("order", "mixed", 0.22),
    "bounds": Defaults("mixed", "polynomial", 0.15),
}
DEFAULTS = {1: _FIRST_EDITION, 2: _SECOND_EDITION}
NEWEST_EDITION = max(DEFAULTS)
